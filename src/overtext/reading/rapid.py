"""Reading with RapidOCR's recognisers."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import cv2

from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.networks import SHIPPED_RECOGNISER, STEP_WIDTH, STRIP_HEIGHT, RecognitionNetwork
from overtext.reading import NOTHING, UNREADABLE, Reading
from overtext.reading.foreign import is_beside_scenery, is_imitation, unread_share
from overtext.reading.lattice import Glyph, Lattice, spelled
from overtext.reading.marks import DOTS, restore_marks
from overtext.reading.poses import Row, best_pose
from overtext.reading.shapes import Shapes
from overtext.reading.sizes import choose_sizes
from overtext.reading.spelling import choose_look_alikes, tidy
from overtext.reading.strips import Strip, cut


class Framing(NamedTuple):
    margin: float
    """Line heights above and below the ink."""
    stretch: float


FIRST_LOOK = Framing(0.22, 1.0)
"""Any narrower, and thin letters such as the ll of "I'll" share a step and are lost."""
FURTHER_LOOKS = Framing(0.3, 1.3), Framing(0.15, 1.1)
NARROWEST_INPUT = 128
"""Pixels. The recogniser learnt short words with grey beside them, and misreads a lone glyph without."""
SURE = 0.7
"""Probability of the whole text, from which another look would not change it."""
MOSTLY_UNREAD = 0.3
"""Share of the ink. An icon or a note beside the words stays under this."""
GUESSWORK, CLEAR, VERY_CLEAR = 0.7, 0.85, 0.93
"""Mean chances of the characters. Bold writing in a known script is nearly always very clear."""
DOUBT_WEIGHT = 0.3
"""How much of its confidence a line of clear characters loses when its text as a whole is unlikely."""
MISSED_GLYPH = 1.4
"""Line heights that are added where a box ends in the middle of a word: room for a W."""
LONGEST_LINE = 300
"""Line heights. A longer box is a rule or a border, and reading it would take gigabytes."""


class RapidReader:
    def __init__(self, model: Path, *, threads: int = 1) -> None:
        self.engine = f"RapidOCR {model.stem}"
        self._model, self._threads = model, threads

    @cached_property
    def _network(self) -> RecognitionNetwork:
        return RecognitionNetwork(self._model, threads=self._threads)

    def read(self, views: Iterable[Pixels], box: Box, quad: Quad | None = None) -> Reading:
        return best_pose(self._read_level, views, box, quad)

    def glance(self, image: Pixels, box: Box) -> Reading:
        box = box.clip(image.shape[1], image.shape[0])
        if not box.area or box.width > LONGEST_LINE * box.height:
            return NOTHING
        glyphs = self._look(image, box, FIRST_LOOK)[1].glyphs
        return (
            Reading(_text(glyphs), _clarity(glyphs), clarity=_clarity(glyphs)) if _text(glyphs) else NOTHING
        )

    def _look(self, image: Pixels, box: Box, framing: Framing) -> tuple[Strip, Lattice]:
        strip = cut(
            image, box, height=STRIP_HEIGHT, step=STEP_WIDTH, margin=framing.margin, stretch=framing.stretch
        )
        width = strip.pixels.shape[1]
        spare = max(0, NARROWEST_INPUT - width)
        padded = cv2.copyMakeBorder(strip.pixels, 0, 0, 0, spare, cv2.BORDER_CONSTANT, value=(128, 128, 128))
        return strip, Lattice(self._network(padded), self._network.alphabet, width // STEP_WIDTH)

    def _read_level(self, rows: Iterable[Row]) -> Reading:
        rows = list(rows)
        image, box = rows[0]
        if box.width > LONGEST_LINE * box.height:
            return NOTHING
        reading, shapes = self._read_within(rows)
        before, after = (round(MISSED_GLYPH * box.height) * cut_off for cut_off in shapes.run_on)
        if (
            not reading.text
            or not (before or after)
            or (reading.confidence < GUESSWORK and not shapes.are_bold)
        ):
            return reading
        wider = box._replace(left=max(0, box.left - before), right=min(image.shape[1], box.right + after))
        other = self._read_within([(view, wider) for view, _ in rows])[0]
        gains = sum(map(str.isalnum, other.text or "")) - sum(map(str.isalnum, reading.text))
        return (
            other
            if gains >= 0 and other.confidence > max(CLEAR, reading.confidence - 0.05 * gains)
            else reading
        )

    def _read_within(self, rows: list[Row]) -> tuple[Reading, Shapes]:
        strip, lattice = self._look(*rows[0], FIRST_LOOK)
        shapes, lattices = Shapes(strip), [lattice]
        agreement = lattice.chance_of(lattice.glyphs)
        written = shapes.look_like_writing or shapes.may_be_one_glyph
        scenery = not written and _clarity(lattice.glyphs) < GUESSWORK
        if lattice.glyphs and not scenery and unread_share(lattice.glyphs, shapes) < 2 * MOSTLY_UNREAD:
            # The first view is the best, so it gets a second look before any other.
            for row, framing in zip((rows[0], rows[-1]), FURTHER_LOOKS, strict=True):
                if agreement < SURE:
                    lattices.append(self._look(*row, framing)[1])
                    lattice, agreement = _vote(lattices)
        return self._judge(lattice, agreement, shapes), shapes

    def _judge(self, lattice: Lattice, agreement: float, shapes: Shapes) -> Reading:
        glyphs = restore_marks(_trimmed(lattice.glyphs), lattice, shapes)
        glyphs = choose_look_alikes(choose_sizes(glyphs, shapes))
        clarity, unread = _clarity(glyphs), unread_share(glyphs, shapes)
        unknown = UNREADABLE if shapes.look_like_words else NOTHING
        if not glyphs or (clarity < GUESSWORK and shapes.are_bold):
            return unknown
        suspect = clarity < (VERY_CLEAR if shapes.are_bold else GUESSWORK)
        if unread > (MOSTLY_UNREAD / 3 if suspect else MOSTLY_UNREAD):
            if clarity < VERY_CLEAR or not is_beside_scenery(glyphs, shapes):
                return unknown
            unread = MOSTLY_UNREAD / 2
        if self._model.name == SHIPPED_RECOGNISER and is_imitation(glyphs, shapes, unread):
            return UNREADABLE
        confidence = clarity * (1 - DOUBT_WEIGHT * (1 - agreement)) * (1 - unread)
        return Reading(_text(glyphs), confidence, clarity=confidence)


def _vote(lattices: Sequence[Lattice]) -> tuple[Lattice, float]:
    """The look whose text is likeliest over all of them, and how likely."""
    chances = [fmean(judge.chance_of(look.glyphs) for judge in lattices) for look in lattices]
    return lattices[chances.index(max(chances))], max(chances)


def _trimmed(glyphs: list[Glyph]) -> list[Glyph]:
    shown = [index for index, glyph in enumerate(glyphs) if not glyph.character.isspace()]
    return glyphs[shown[0] : shown[-1] + 1] if shown else []


def _clarity(glyphs: list[Glyph]) -> float:
    shown = [glyph for glyph in glyphs if not glyph.character.isspace()]
    letters = [glyph for glyph in shown if glyph.character not in DOTS]
    return min(1.0, fmean([glyph.chance for glyph in letters or shown] or [0]))


def _text(glyphs: list[Glyph]) -> str:
    """In logical order: the recogniser works from left to right whatever the script."""
    text = spelled(glyphs).strip()
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        from bidi import get_display

        return str(get_display(text, base_dir="R"))
    return tidy(text)
