"""Cutting a ticker's running text into stories."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from overtext import strokes
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.reading import Reader, Reading
from overtext.tracking.segment import Origin, Tracklet
from overtext.tracking.ticker import TickerTrack

# Gaps and widths are in line heights.
WORD_GAP, PHRASE_GAP, STORY_GAP = 0.22, 0.6, 1.5
WIDEST_PIECE = 16
"""The recogniser grows slow, and then careless, on longer pictures."""
WIDEST_SEPARATOR, LONGEST_WORD = 0.8, 8
STEM_CONTRAST, STEM_HEIGHT = 0.35, 0.45
"""Shares of the line's. A small i or l that falls between two pixels never reaches the shade of the ink."""
SEPARATOR = re.compile(r"[|｜•●■◆★▪►▶]+|(?:\+ ?){3}|/{2,}|\*{3}")


@dataclass(frozen=True)
class Piece:
    left: float
    right: float
    text: str
    reading: Reading


def read_stories(ticker: TickerTrack, reader: Reader | None) -> Iterator[Tracklet]:
    strip = ticker.strip()
    stories = list(_stories(strip, ticker, reader))
    for pieces in stories:
        text = "".join(piece.text for piece in pieces).strip()
        reading = replace(
            min((piece.reading for piece in pieces), key=lambda each: each.confidence), rivals=()
        )
        unreadable = 2 * sum(piece.reading.unreadable for piece in pieces) >= len(pieces)
        if text or unreadable or reader is None:
            yield Tracklet(
                *ticker.on_screen(pieces[0].left, pieces[-1].right),
                ticker.box,
                replace(reading, text=None if unreadable else text or None, unreadable=unreadable),
                ticker.template.ink,
                Origin.STORY,
                open_ends=(pieces is stories[0], pieces is stories[-1]),
            )


def _stories(strip: Pixels, ticker: TickerTrack, reader: Reader | None) -> Iterator[list[Piece]]:
    height = ticker.box.height
    inked = _inked_columns(strip, ticker)
    story: list[Piece] = []
    for phrase in _split(_whole_glyphs(inked, height), PHRASE_GAP * height):
        left, right = phrase[0, 0], phrase[-1, 1]
        lone_mark = right - left < WIDEST_SEPARATOR * height
        if story and (lone_mark or left - story[-1].right > STORY_GAP * height):
            yield story
            story = []
        for piece in () if lone_mark else _read_phrase(strip, phrase, ticker, reader):
            if piece is not None:
                story.append(piece)
            elif story:
                yield story
                story = []
    if story:
        yield story


def _inked_columns(strip: Pixels, ticker: TickerTrack) -> Pixels:
    rows, template = slice(ticker.margin, -ticker.margin), ticker.template
    pale = template.top_hat_of(strip)[rows] > STEM_CONTRAST * template.ink.contrast
    return template.ink_in(strip)[rows].max(axis=0) | (pale.mean(axis=0) > STEM_HEIGHT)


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


def _read_phrase(
    strip: Pixels, runs: Pixels, ticker: TickerTrack, reader: Reader | None
) -> Iterator[Piece | None]:
    """The phrase piece by piece, with None where a separator stands."""
    height, lead = ticker.box.height, " "
    while runs.size:
        count = max(1, int(np.count_nonzero(runs[:, 1] - runs[0, 0] <= WIDEST_PIECE * height)))
        gaps = runs[1:, 0] - runs[:-1, 1]
        if count < len(runs):
            count = count // 2 + int(gaps[count // 2 : count].argmax()) + 1
        left, right = int(runs[0, 0]), int(runs[count - 1, 1])
        if reader is None:
            yield Piece(left, right, "", Reading(None, 1.0))
        else:
            alone = np.pad(strip[:, max(0, left - 2) : right + 2], ((0, 0), (height, height)), "edge")
            box = Box(height, ticker.margin, alone.shape[1] - height, ticker.margin + height)
            reading = reader.read([alone], box)
            piece = Piece(left, right, lead + (reading.text or ""), reading)
            yield from _between_separators(piece)
        lead = " " if count < len(runs) and gaps[count - 1] >= WORD_GAP * height else ""
        runs = runs[count:]


def _between_separators(piece: Piece) -> Iterator[Piece | None]:
    columns = np.linspace(piece.left, piece.right, len(piece.text) + 1)
    begin = 0
    for mark in SEPARATOR.finditer(piece.text):
        yield replace(
            piece, left=columns[begin], right=columns[mark.start()], text=piece.text[begin : mark.start()]
        )
        yield None
        begin = mark.end()
    yield replace(piece, left=columns[begin], text=piece.text[begin:])
