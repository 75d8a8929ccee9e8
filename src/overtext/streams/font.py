"""Learning a stream's font from the rows that the reader has read.

Each row that is read votes on what its glyphs say. The majority then mends the reader's slips, and a row
whose glyphs are all known needs no reading at all.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from overtext.reading import Reading
from overtext.reading.languages import script_of
from overtext.reading.look_alikes import letter_shape
from overtext.streams.alignment import Piece, align, is_one_letter, letter_widths, one_to_one, written
from overtext.streams.glyphs import Glyph
from overtext.streams.spacing import Gap, Spacing

SCRIPTS = frozenset({"Latn", "Cyrl", "Grek", "Armn", "Geor", "Thai", "Laoo"})
"""Those whose letters stand apart, and in the order in which they are written. Other rows are all read."""
STACKING = frozenset({"Thai", "Laoo"})
"""Those in which any mark may go on any letter. Elsewhere, a letter with an accent is learnt whole."""
LEAST_WEIGHT = 0.4
"""A vote weighs its row's confidence, but at least this: a doubtful row is right in most of its glyphs."""
FIRM_LEAD, FIRM_SHARE = 1.5, 0.7
"""By which a text must lead all others together, and its share of the votes. That takes two sure rows."""
SURE, SURE_RIVALS, RIVAL_SHARE = 0.95, 2, 0.15
"""A glyph stands for two texts if so many rows this sure, and this share of such rows, give the second."""
NATS_PER_VOTE = 2.5
"""A lead of one sure row leaves a doubt of 8%, and a lead of two less than 1%."""
CONTENDING_SHARE = 0.3
"""Of a shape's votes, from which a letter that has no other shape takes it."""
TWO_FACED = re.compile("[Il]")
"""Many fonts draw these alike. After a small letter it is an l, and elsewhere its word must be known."""
TELLING_GLYPHS, PLAIN_SIGHTS = 4, 6
"""Of a word, from such a letter on; and the sure rows that show a glyph to be only one of the two."""


class Known(NamedTuple):
    """What a piece says. `text` is None if the votes do not settle that."""

    text: str | None
    certainty: float


class Spelling(NamedTuple):
    text: str
    confidence: float
    italic: bool
    needs: frozenset[Hashable]
    """What the font must still learn for this row. With any, the text holds only if the row was read."""


@dataclass
class Sample:
    """A row that was read."""

    glyphs: Sequence[Glyph]
    reading: Reading
    pieces: list[Piece] = field(default_factory=list)


@dataclass
class Tally:
    weights: dict[str, float] = field(default_factory=dict)
    sure: Counter[str] = field(default_factory=Counter)
    slant: float = 0.0
    """Votes from italic rows, less those from upright ones."""

    def add(self, text: str, reading: Reading, sign: int) -> None:
        weight = sign * max(LEAST_WEIGHT, reading.confidence)
        self.sure[text] += sign * (reading.confidence >= SURE)
        self.slant += weight if reading.italic else -weight
        self.weights[text] = self.weights.get(text, 0) + weight
        if self.weights[text] < LEAST_WEIGHT / 2:
            del self.weights[text]

    def verdict(self, least_lead: float = FIRM_LEAD) -> Known:
        text = max(self.weights, key=self.weights.__getitem__, default="")
        lead = 2 * self.weights.get(text, 0) - sum(self.weights.values())
        rivals = self.sure.total() - self.sure[text]
        is_two_faced = rivals >= max(SURE_RIVALS, RIVAL_SHARE * self.sure.total())
        is_firm = lead >= least_lead and self.share(text) >= FIRM_SHARE and not is_two_faced
        return Known(text, 1 - math.exp(-NATS_PER_VOTE * lead)) if is_firm else Known(None, 0.0)

    def share(self, text: str) -> float:
        return self.weights.get(text, 0) / sum(self.weights.values()) if self.weights else 1.0

    @property
    def leaning(self) -> float:
        """From -1 for a glyph that was only seen upright, to 1 for one in italics."""
        return self.slant / sum(self.weights.values()) if self.weights else 0.0


NO_VOTES = Tally()


class Font:
    def __init__(self) -> None:
        self._samples: list[Sample] = []
        self._tallies: dict[Hashable, Tally] = defaultdict(Tally)
        self._spacing = Spacing([])
        self._answers: dict[Hashable, Known] = {}
        """Worked out from the tallies, and dropped when they change."""
        self._widths: dict[str, float] = {}
        self._taken: set[str | None] = set()
        """The letters whose shape is settled."""
        self._slants_with_own_i: set[bool] = set()

    def learn(self, rows: Sequence[tuple[Sequence[Glyph], Reading]]) -> list[Sample]:
        """Take these readings into account. Rows in other scripts give samples with no pieces."""
        samples = [Sample(*row) for row in rows]
        taken = [sample for sample in samples if _is_alphabetic(sample.reading.text)]
        self._samples += taken
        for sample in taken:
            sample.pieces = one_to_one(sample.glyphs, sample.reading.text or "")
            self._vote(sample, 1)
        self._widths = letter_widths((sample.glyphs, sample.pieces) for sample in self._samples)
        disputed = [sample for sample in self._samples if self._is_disputed(sample)]
        # Only the other rows have a say in aligning them, or those with one fault would back each other.
        for sample in disputed:
            self._vote(sample, -1)
        for sample in disputed:
            sample.pieces = self._aligned(sample)
        for sample in disputed:
            self._vote(sample, 1)
        self._taken = {tally.verdict().text for tally in self._tallies.values()}
        tallies = (self._tally(_key(each.glyphs, piece)) for each in self._samples for piece in each.pieces)
        self._slants_with_own_i = {
            tally.leaning > 0
            for tally in tallies
            if len(tally.weights) == 1 and tally.sure["I"] >= PLAIN_SIGHTS
        }
        self._answers.clear()
        self._spacing = Spacing([gap for sample in self._samples for gap in _gaps(sample)])
        return samples

    def spell(self, glyphs: Sequence[Glyph], sample: Sample | None = None) -> Spelling:
        """What a row says by this font. Where the font cannot tell, its own `sample` does, if it has one."""
        pieces, unmeasured = self._spaced(glyphs, sample)
        known = [self._known(glyphs, piece) for piece in pieces]
        unknown: set[Hashable] = set()
        text, doubts = "", [sample.reading.confidence if sample else 0.0]
        for place, (piece, (said, _)) in enumerate(zip(pieces, known, strict=True)):
            text += " " * piece.spaced
            if not said:
                unknown.update(self._lacks(glyphs, piece))
                if not TWO_FACED.search(piece.text):
                    doubts.append(self._tally(_key(glyphs, piece)).share(piece.text))
            elif self._may_be_either(glyphs, piece, said) and not (said.islower() and text[-1:].islower()):
                said = self._tally(word := _within_word(glyphs, pieces, place)).verdict(SURE).text
                unknown.update([] if said else [word])
            elif sample and not _may_mend(piece.text, said, known[max(0, place - 1) : place + 2]):
                said = piece.text
            text += said or piece.text
        unknown.update(word for word in text.split() if len(set(map(script_of, word)) - {None}) > 1)
        # The gaps are learnt along with the glyphs, so they are asked for only when those are known.
        needs = frozenset(unknown or unmeasured)
        confidence = min(doubts) if needs else math.prod(certainty for _, certainty in known)
        slant = sum(self._tally(_key(glyphs, piece)).leaning for piece in pieces)
        return Spelling(written(text), confidence, slant > 0, needs)

    def _spaced(self, glyphs: Sequence[Glyph], sample: Sample | None) -> tuple[list[Piece], set[Hashable]]:
        """The pieces of a row, with the spaces that its gaps show; and the gaps that do not tell."""
        pieces, unmeasured = list(sample.pieces if sample else self._cut(glyphs)), set[Hashable]()
        for place, piece in enumerate(pieces[1:], 1):
            gap = _gap_before(glyphs, piece)
            spaced = self._spacing.is_space(gap, piece.spaced if sample else None)
            if spaced is None:
                unmeasured.add(gap)
            elif spaced != piece.spaced:
                pieces[place] = piece._replace(spaced=spaced)
        return pieces, unmeasured

    def _tally(self, key: Hashable) -> Tally:
        return self._tallies.get(key, NO_VOTES)

    def _lacks(self, glyphs: Sequence[Glyph], piece: Piece) -> list[Hashable]:
        """The parts of an unknown glyph that have not been seen, which other rows may have; else itself."""
        parts = [key for key in _part_keys(glyphs, piece) if not self._tally(key).weights]
        return parts or [_key(glyphs, piece)]

    def _may_be_either(self, glyphs: Sequence[Glyph], piece: Piece, said: str) -> bool:
        """An I and an l are one glyph, until an I of this slant has often been seen, and never as an l."""
        if not TWO_FACED.search(said):
            return False
        tally = self._tally(_key(glyphs, piece))
        is_plain = len(tally.weights) == 1 and tally.sure[said] >= PLAIN_SIGHTS
        return not (is_plain and (tally.leaning > 0) in self._slants_with_own_i)

    def _cut(self, glyphs: Sequence[Glyph]) -> Iterator[Piece]:
        first = 0
        while first < len(glyphs):
            is_pair = first + 1 < len(glyphs) and bool(
                self._tally(_key(glyphs, Piece(first, first + 2, ""))).weights
            )
            yield Piece(first, first + 1 + is_pair, "")
            first += 1 + is_pair

    def _known(self, glyphs: Sequence[Glyph], piece: Piece) -> Known:
        key = _key(glyphs, piece)
        if key not in self._answers:
            self._answers[key] = self._work_out(key, _part_keys(glyphs, piece))
        return self._answers[key]

    def _work_out(self, key: Hashable, part_keys: list[Hashable]) -> Known:
        """In Thai, a mark is known from all the letters that bear it, and a letter from all its marks."""
        tally = self._tally(key)
        if tally.weights.keys() == {"I", "l"}:  # Its word will tell which.
            return Known("l", SURE ** (1 / sum(tally.weights.values())))
        whole = tally.verdict()
        parts = [self._by_elimination(self._tally(each)) for each in part_keys]
        built = "".join(part.text or "" for part in parts)
        is_stack = len(parts) > 1 and script_of(built[:1] or " ") in STACKING
        if not (is_stack or len(parts) == 1) or len(built) != len(parts):
            return whole
        # If the whole has been read with a mark more, that was stuck to a neighbour, which it need not be.
        is_agreed = len(whole.text or built) == len(built)
        return Known(built, math.prod(part.certainty for part in parts)) if is_agreed else Known(None, 0.0)

    def _by_elimination(self, tally: Tally) -> Known:
        """A shape that is read now as one letter and now as another is the one that has no other shape."""
        verdict = tally.verdict()
        contenders = [text for text, weight in tally.weights.items() if weight >= FIRM_LEAD]
        free = [text for text in contenders if text not in self._taken]
        is_clear = len(free) == 1 < len(contenders) and tally.share(free[0]) >= CONTENDING_SHARE
        if verdict.text or not is_clear or any(map(TWO_FACED.search, contenders)):
            return verdict
        return Known(free[0], SURE) if len(set(map(script_of, contenders))) == 1 else verdict

    def _is_disputed(self, sample: Sample) -> bool:
        """Whether the row may be aligned wrongly."""
        known = ((self._known(sample.glyphs, piece)[0], piece.text) for piece in sample.pieces)
        return not sample.pieces or any(
            said != text if said else not is_one_letter(text) for said, text in known
        )

    def _vote(self, sample: Sample, sign: int) -> None:
        self._answers.clear()
        votes = []
        for place, piece in enumerate(sample.pieces):
            votes.append((_key(sample.glyphs, piece), piece.text))
            if TWO_FACED.search(piece.text):
                votes.append((_within_word(sample.glyphs, sample.pieces, place), piece.text))
            parts = _part_keys(sample.glyphs, piece)
            if len(parts) == len(piece.text) and is_one_letter(piece.text):
                votes += zip(parts, piece.text, strict=True)
        for key, text in dict.fromkeys(votes):  # A row is one witness, however often it has a glyph.
            self._tallies[key].add(text, sample.reading, sign)

    def _aligned(self, sample: Sample) -> list[Piece]:
        glyphs = sample.glyphs
        return align(
            glyphs, sample.reading.text or "", lambda piece: self._votes_for(glyphs, piece), self._widths
        )

    def _votes_for(self, glyphs: Sequence[Glyph], piece: Piece) -> dict[str, float]:
        votes: dict[str, float] = dict(self._tally(_key(glyphs, piece)).weights)
        if known := self._known(glyphs, piece)[0]:
            votes[known] = votes.get(known, 0) + FIRM_LEAD
        return votes


def _key(glyphs: Sequence[Glyph], piece: Piece) -> Hashable:
    own = glyphs[piece.first].key
    return own if piece.stop == piece.first + 1 else own + glyphs[piece.first + 1].key


def _part_keys(glyphs: Sequence[Glyph], piece: Piece) -> list[Hashable]:
    """A blob as a letter, or as a mark."""
    parts = glyphs[piece.first].parts if piece.stop == piece.first + 1 else ()
    return [(shape, place > 0) for place, shape in enumerate(parts)]


def _within_word(glyphs: Sequence[Glyph], pieces: Sequence[Piece], place: int) -> Hashable:
    """A piece by its place among the first glyphs of its word."""
    first = next(piece.first for piece in pieces[place::-1] if piece.spaced or not piece.first)
    stop = next((piece.first for piece in pieces[place + 1 :] if piece.spaced), len(glyphs))
    own = pieces[place].first
    return own - first, *(glyph.key for glyph in glyphs[first : min(stop, own + TELLING_GLYPHS)])


def _gap_before(glyphs: Sequence[Glyph], piece: Piece) -> Gap:
    return Gap.between(glyphs[piece.first - 1], glyphs[piece.first])


def _gaps(sample: Sample) -> Iterator[tuple[Gap, bool]]:
    return ((_gap_before(sample.glyphs, piece), piece.spaced) for piece in sample.pieces[1:])


def _is_alphabetic(text: str | None) -> bool:
    return bool(text) and all(script_of(each) in SCRIPTS for each in text or "" if each.isalpha())


def _may_mend(read: str, said: str, around: Sequence[Known]) -> bool:
    """A Latin and a Cyrillic o are one glyph. A mark that seems spare may be stuck to an unknown glyph."""
    are_twins = (
        script_of(read[0]) != script_of(said[0]) and letter_shape(read[0]) == letter_shape(said[0]) != ""
    )
    return not are_twins and (len(read) == len(said) or all(each.text for each in around))
