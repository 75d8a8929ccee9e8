"""Reading the distinct rows of one picture stream, with as few passes of the reader as will do."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from overtext.errors import MissingError
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.options import Options
from overtext.reading import NOTHING, Reader, Reading
from overtext.reading.engines import load_reader
from overtext.reading.languages import LANGUAGES, is_wide, script_of_line, written_in
from overtext.reading.look_alikes import same
from overtext.reading.prior import settle
from overtext.rectify import corners_of
from overtext.results import DOUBTFUL_BELOW
from overtext.streams.following import Follower, Lettering
from overtext.streams.font import Font, Sample
from overtext.streams.glyphs import Glyph, dots_and_dashes, glyphs_of
from overtext.streams.ink import HALF
from overtext.streams.layout import bands
from overtext.text import POOR_BELOW

FIRST_QUOTA = 2
"""Rows that are read for each thing that the font lacks. It doubles with each round, so rounds are few."""
CERTAIN, MOST_CONTRADICTED = 0.99, 0.08
"""A reading this sure is not mended, and a font that contradicts more than this share of them is given up."""
MOST_MENDED, UNSETTLED = 0.15, 0.8
"""Where the font changes more than this share of a row, or disputes a sure one, it gets this confidence."""
GLOSS_HEIGHTS = 0.25, 0.7
"""Of a row of kanji: the least and the most for the furigana beside it."""


class Transcriber:
    def __init__(self, follower: Follower, options: Options, language: str | None, threads: int) -> None:
        """`language` is the one that the stream names, and may be wrong. That of `options` is trusted."""
        self._follower, self._options, self._threads = follower, options, threads
        self._named = LANGUAGES.get(language or "") if not options.lang else None
        self._reader = _reader(options, threads)
        self.engine = self._reader.engine

    def read(
        self, letterings: Sequence[Lettering], progress: Callable[[float], None]
    ) -> dict[Lettering, Reading]:
        """They are distinct, and in the order in which they show."""
        levels, letter = self._follower.levels, self._follower.letter
        readings = {
            each: Reading(text, 1.0, clarity=1.0)
            for each in letterings
            if (text := dots_and_dashes(levels(each), letter))
        }
        glyphs = {
            each: [] if each.is_column else glyphs_of(levels(each))
            for each in letterings
            if each not in readings
        }
        font, quota, is_sound = Font(), FIRST_QUOTA, True
        samples: dict[Lettering, Sample] = {}
        while unknown := {
            each: needs
            for each, own in glyphs.items()
            if each not in samples
            and (needs := font.spell(own).needs if own and is_sound else frozenset([each]))
        }:
            read = {}
            for each in _covering(unknown, quota):
                read[each] = self._read(each)
                progress((len(samples) + len(read)) / (len(samples) + len(unknown)))
            samples |= zip(read, font.learn([(glyphs[each], read[each]) for each in read]), strict=True)
            quota, is_sound = 2 * quota, _is_sound(font, samples.values())
        for each, own in glyphs.items():
            readings[each] = _by_font(font, own, samples.get(each)) if is_sound else samples[each].reading
        return dict(zip(letterings, settle([readings[each] for each in letterings]), strict=True))

    def _read(self, lettering: Lettering) -> Reading:
        levels, is_column = self._follower.levels(lettering), lettering.is_column
        reading = _read_alone(self._reader, levels, is_column)
        bare = (
            _without_gloss(levels, is_column)
            if reading.confidence < POOR_BELOW or _is_square(reading)
            else None
        )
        if bare is not None and min(bare.shape) >= self._follower.letter:
            other = _read_alone(self._reader, bare, is_column)
            levels, reading = (bare, other) if _is_square(other) else (levels, reading)
        return self._in_named_language(levels, is_column, reading)

    def _in_named_language(self, levels: Pixels, is_column: bool, reading: Reading) -> Reading:
        """For a doubtful row that seems to be in another script. It comes second, as many tags are wrong."""
        if (
            not self._named
            or reading.confidence >= DOUBTFUL_BELOW
            or written_in(reading.text or "", self._named.code)
        ):
            return reading
        try:
            reader = _reader(replace(self._options, lang=self._named.code), self._threads)
        except MissingError:  # Its rows stay unreadable, and the notice about those says what to do.
            self._named = None
            return reading
        other = _read_alone(reader, levels, is_column)
        if not other.text or other.confidence <= reading.confidence:
            return reading
        self.engine = reader.engine
        return other


@lru_cache(maxsize=2)
def _reader(options: Options, threads: int) -> Reader:
    return load_reader(options, threads=threads)


def _covering(unknown: dict[Lettering, frozenset[Hashable]], quota: int) -> Iterator[Lettering]:
    """Rows among which each need is met `quota` times. The rarest go first, as they meet common ones too."""
    rows_with: Counter[Hashable] = Counter(need for needs in unknown.values() for need in needs)
    met: Counter[Hashable] = Counter()
    for each in sorted(unknown, key=lambda each: min(rows_with[need] for need in unknown[each])):
        if any(met[need] < quota for need in unknown[each]):
            met.update(unknown[each])
            yield each


def _is_sound(font: Font, samples: Iterable[Sample]) -> bool:
    """Where letters fall to pieces or run together, a shape has many meanings, and the font is useless."""
    certain = [sample for sample in samples if sample.pieces and sample.reading.confidence >= CERTAIN]
    contradicted = sum(not _agrees(font.spell(each.glyphs, each).text, each.reading) for each in certain)
    return contradicted <= max(1, MOST_CONTRADICTED * len(certain))


def _agrees(text: str, reading: Reading) -> bool:
    """But for the forms of marks, and for spaces that the reader missed."""
    read = same(reading.text or "").replace("…", "...")
    return same(text).replace(" ", "") == read.replace(" ", "") and text.count(" ") >= read.count(" ")


def _by_font(font: Font, glyphs: list[Glyph], sample: Sample | None) -> Reading:
    # A reading that does not fit its glyphs, as when a stop was missed, has no pieces.
    fitted = sample if sample and sample.pieces else None
    text, confidence, italic, needs = font.spell(glyphs, fitted)
    spelt = Reading(text, confidence, script=script_of_line(text, ""), italic=italic, clarity=1.0)
    if sample is None:
        return spelt
    read = sample.reading
    if not fitted and (needs or not glyphs):
        return read
    if text == read.text and needs:
        return replace(
            read, confidence=read.confidence if read.confidence >= CERTAIN else confidence, italic=italic
        )
    if _agrees(text, read):
        return spelt if needs else replace(spelt, confidence=max(confidence, read.confidence))
    # The reader takes one letter for another far more often than it adds or drops one.
    is_recounted = _letters(text) != _letters(read.text or "")
    if read.confidence >= (DOUBTFUL_BELOW if is_recounted else CERTAIN):
        return replace(read, confidence=read.confidence if needs else UNSETTLED, italic=italic)
    is_much = Levenshtein.distance(text, read.text or "") > 1 + MOST_MENDED * len(glyphs)
    return replace(spelt, confidence=min(confidence, UNSETTLED)) if is_much else spelt


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _is_square(reading: Reading) -> bool:
    return any(map(is_wide, reading.text or ""))


def _read_alone(reader: Reader, levels: Pixels, is_column: bool) -> Reading:
    """Light on black, with room around it."""
    height, width = levels.shape
    room = max(min(height, width), 24)
    box = Box(0, 0, width, height).shift(room, room)
    reading = reader.read([np.pad(levels, room)], box, corners_of(box) if is_column else None)
    return replace(reading, quad=None, places=()) if reading.text or reading.unreadable else NOTHING


def _without_gloss(levels: Pixels, is_column: bool) -> Pixels | None:
    """The row less a band of small characters that runs along it. None if it has no such band."""
    lying = levels.T if is_column else levels
    top, bottom = max(bands(lying > HALF, 1), key=lambda band: band[1] - band[0])
    beside = max(top, len(lying) - bottom) / (bottom - top)
    if not GLOSS_HEIGHTS[0] <= beside <= GLOSS_HEIGHTS[1]:
        return None
    columns = np.flatnonzero((lying[top:bottom] > HALF).any(axis=0))
    bare = lying[top:bottom, columns[0] : columns[-1] + 1]
    return bare.T if is_column else bare
