"""Cutting a ticker's running text into stories."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from overtext import strokes
from overtext.detection.ink.network import MID_GREY, InkNetwork
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import Planes, crop, resized
from overtext.reading import Reader, Reading
from overtext.results import runs_leftward
from overtext.strokes import Ink
from overtext.tracking.change import ink_and_ground
from overtext.tracking.looks import Canvas, Patch
from overtext.tracking.portrait import BEST_HEIGHT
from overtext.tracking.tickers import Ticker
from overtext.tracklets import Origin, Tracklet

# Gaps and widths are in line heights.
WORD_GAP, PHRASE_GAP, STORY_GAP = 0.22, 0.6, 1.5
WIDEST_PIECE = 16
"""The recogniser grows slow, and then careless, on longer pictures."""
WIDEST_SEPARATOR, LONGEST_WORD = 0.8, 8
LONGEST_PASS = 200
"""Of the ink network, which bounds the memory that it takes."""
INKED = 110
"""Of 255."""
SEPARATOR = re.compile(r"[|｜•●■◆★▪►▶]+|(?:\+ ?){3}|/{2,}|\*{3}")


@dataclass(frozen=True)
class Piece:
    left: float
    right: float
    text: str
    reading: Reading


class Band(NamedTuple):
    """A ticker's strip, in which the line is `height` high with `margin` rows above and below."""

    luma: Pixels
    height: int
    margin: int


def read_stories(ticker: Ticker, canvas: Canvas, reader: Reader | None) -> Iterator[Tracklet]:
    """In the order in which they came."""
    luma, showing = ticker.strip()
    band = Band(luma, ticker.height, ticker.margin)
    ink = _ink(band, canvas.network)
    level, ground = ink_and_ground(Patch(ink, luma[band.margin : -band.margin]))
    stories = list(_stories(band, ink.max(axis=0) > INKED, reader))[:: 1 if ticker.speed < 0 else -1]
    for pieces in stories:
        texts = [piece.text.strip() for piece in pieces]
        spaces = [" " * piece.text.startswith(" ") for piece in pieces[1:]]
        words = [part for pair in zip_longest(texts, spaces, fillvalue="") for part in pair]
        text = "".join(words[::-1] if runs_leftward("".join(texts)) else words).strip()
        reading = replace(
            min((piece.reading for piece in pieces), key=lambda each: each.confidence), rivals=(), others=()
        )
        unreadable = 2 * sum(piece.reading.unreadable for piece in pieces) >= len(pieces)
        if text or unreadable or reader is None:
            yield Tracklet(
                *showing(pieces[0].left, pieces[-1].right),
                canvas.box_in_frame(ticker.extent),
                replace(reading, text=None if unreadable else text or None, unreadable=unreadable),
                Ink(round(level), round(abs(level - ground))),
                Origin.STORY,
                open_ends=(pieces is stories[0], pieces is stories[-1]),
            )


def _ink(band: Band, network: InkNetwork) -> Pixels:
    """Of the line's own rows."""
    parts, context, scale = [], 2 * band.height, BEST_HEIGHT / band.height
    for left in range(0, band.luma.shape[1], LONGEST_PASS * band.height):
        right = min(band.luma.shape[1], left + LONGEST_PASS * band.height)
        luma = crop(band.luma, Box(left - context, 0, right + context, len(band.luma)))
        height, width = (2 * max(1, round(side * scale / 2)) for side in luma.shape)
        grey = np.full((height // 2, width // 2), MID_GREY, np.uint8)
        ink = network(Planes(resized(luma, (width, height)), grey, grey)).ink(Box(0, 0, width, height))
        parts.append(resized(ink, luma.shape[::-1])[band.margin : -band.margin, context:-context])
    return np.hstack(parts)


def _stories(band: Band, inked: Pixels, reader: Reader | None) -> Iterator[list[Piece]]:
    """From left to right."""
    height = band.height
    story: list[Piece] = []
    for phrase in _split(_whole_glyphs(inked, height), PHRASE_GAP * height):
        left, right = phrase[0, 0], phrase[-1, 1]
        lone_mark = right - left < WIDEST_SEPARATOR * height
        if story and (lone_mark or left - story[-1].right > STORY_GAP * height):
            yield story
            story = []
        for piece in () if lone_mark else _read_phrase(band, phrase, reader):
            if piece is not None:
                story.append(piece)
            elif story:
                yield story
                story = []
    if story:
        yield story


def _whole_glyphs(inked: Pixels, height: int) -> Pixels:
    """Runs of inked columns, as rows of (left, right), less a word that the strip's end cuts off."""
    words = _split(np.array(strokes.runs(inked.tolist()), int).reshape(-1, 2), WORD_GAP * height)
    for index, edge in ((0, 0), (-1, inked.size)):
        if words and abs(words[index][index, index] - edge) < WORD_GAP * height:
            word = words[index]
            # A script without spaces makes one long word; then only the last glyph goes.
            spaced = word[-1, 1] - word[0, 0] < LONGEST_WORD * height
            words[index] = word[:0] if spaced else word[np.abs(word.mean(axis=1) - edge) > height]
            words = [word for word in words if word.size]
    return np.vstack(words) if words else np.empty((0, 2), int)


def _split(runs: Pixels, gap: float) -> list[Pixels]:
    return np.split(runs, np.flatnonzero(runs[1:, 0] - runs[:-1, 1] >= gap) + 1) if runs.size else []


def _read_phrase(band: Band, runs: Pixels, reader: Reader | None) -> Iterator[Piece | None]:
    """The phrase piece by piece, with None where a separator stands."""
    height, lead = band.height, " "
    while runs.size:
        count = max(1, int(np.count_nonzero(runs[:, 1] - runs[0, 0] <= WIDEST_PIECE * height)))
        gaps = runs[1:, 0] - runs[:-1, 1]
        if count < len(runs):
            count = count // 2 + int(gaps[count // 2 : count].argmax()) + 1
        left, right = int(runs[0, 0]), int(runs[count - 1, 1])
        if reader is None:
            yield Piece(left, right, "", Reading(None, 1.0))
        else:
            alone = np.pad(band.luma[:, max(0, left - 2) : right + 2], ((0, 0), (height, height)), "edge")
            box = Box(height, band.margin, alone.shape[1] - height, band.margin + height)
            reading = reader.read([alone], box)
            piece = Piece(left, right, lead + (reading.text or ""), reading)
            yield from _between_separators(piece)
        lead = " " if count < len(runs) and gaps[count - 1] >= WORD_GAP * height else ""
        runs = runs[count:]


def _between_separators(piece: Piece) -> Iterator[Piece | None]:
    """From left to right, in whichever direction it is written."""
    lead, parts = " " * piece.text.startswith(" "), SEPARATOR.split(piece.text)
    parts = parts[::-1] if runs_leftward(piece.text) else parts
    edges = np.cumsum([0, *(len(part) + 1 for part in parts)])
    columns = np.interp(edges, edges[[0, -1]], (piece.left, piece.right)).tolist()
    for index, part in enumerate(parts):
        if index:
            yield None
        yield replace(piece, left=columns[index], right=columns[index + 1], text=lead + part.strip())
