"""Reading a line in whatever script it is in."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import fmean

import numpy as np

from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.networks import RECOGNISER
from overtext.reading import NOTHING, Reader, Reading, Rival
from overtext.reading.alphabets import CLASSES, COLUMNS, HEADS, SCENERY, STOCK_SCRIPTS, WIDE
from overtext.reading.alternatives import weigh
from overtext.reading.candidates import Candidates, gather
from overtext.reading.judge import Judge
from overtext.reading.languages import Language, is_wide, script_of_line
from overtext.reading.ngrams import Ngrams
from overtext.reading.orientation import Row, best_pose
from overtext.reading.prior import choose, is_weak
from overtext.reading.proposals import Narrowing
from overtext.reading.recogniser import (
    FIRST_LOOK,
    MODELS,
    SECOND_LOOK,
    Framing,
    Recogniser,
    Recognition,
    softmax,
)
from overtext.reading.shapes import run_on

SURE = 0.93
"""Confidence from which another look would hardly change a reading."""
SMALL_PRINT = 9
"""Pixels. A lower line is read once: no other framing shows any more of it."""
WORTH_READING, MOST_SCRIPTS = 0.05, 3
"""From this probability a line is read in a script, up to so many, for its neighbours to decide."""
WELL_EXPLAINED, STOCK_CLEAR, STOCK_SHARE = 0.8, 0.75, 0.1
"""The stock head has seen real signs and logos. Where no script's share reaches the first and its clarity the
second, its script is given the third as a probability."""
DISTINCT_LETTERS = 4
TELLING_LENGTH = 6
"""Characters. A script explains a line as well as it reads this many of them, so long lines lose nothing."""
UNREAD_FIT = 0.5
"""The same for a script that no head reads: neither for it nor against."""
NAMED_SCRIPT = 6.0
"""Nats in favour of the script of `--lang`: it takes every line that is not plainly in another."""
NAMED_LINES = 24
"""Among rivals, it counts as if all the lines around were in it."""
LEGIBLE = 0.5
"""Clarity under which the letters are guesswork."""
HANGING, HANGING_REACH = ("Telu", "Knda"), 0.3
"""Scripts whose second consonants hang below the line, and the line heights of them that a box may lack."""
LONGEST_LINE = 300
"""Line heights. A longer box is a rule or a border, and reading it would take gigabytes."""


class HeadsReader:
    """`language` narrows the choice. `outside` names a reader that takes the lines of its script."""

    def __init__(
        self,
        language: Language | None = None,
        outside: Mapping[str, Reader] | None = None,
        *,
        models: Path = MODELS,
        threads: int = 1,
    ) -> None:
        self._language, self._outside, self._models = language, outside or {}, models
        self._recogniser = Recogniser(models, threads=threads)
        own = f"Overtext heads on {RECOGNISER.name}"
        self.engine = "; other scripts by ".join([*(reader.engine for reader in self._outside.values()), own])
        self._scripts = {*STOCK_SCRIPTS, language.script} & {*HEADS} if language else {*HEADS}

    def read(self, views: Iterable[Pixels], box: Box, quad: Quad | None = None) -> Reading:
        return best_pose(self._read_level, views, box, quad)

    def candidates(self, looks: list[Recognition], script: str) -> Candidates | None:
        named = self._language is not None and self._language.script == script
        narrowing = self._narrowing if named else Narrowing()
        return gather(looks, script, self._ngrams, self._recogniser.stock_characters, narrowing)

    def look(self, row: Row, framing: Framing = FIRST_LOOK) -> Recognition:
        return self._recogniser.look(framing.cut(*row))

    def _read_level(self, given: Iterable[Row]) -> Reading:
        rows = list(given)
        image, box = rows[0]
        if box.width > LONGEST_LINE * box.height:
            return NOTHING
        reading = self._read_within(rows)
        if not reading.text or box.height < SMALL_PRINT:
            return reading
        wider = run_on(image, box)
        if reading.script in HANGING:
            wider = wider._replace(bottom=min(len(image), box.bottom + round(HANGING_REACH * box.height)))
        if wider == box:
            return reading
        other = self._read_within([(view, wider) for view, _ in rows])
        gains = len(other.text or "") - len(reading.text)
        return other if gains >= 0 and other.confidence > reading.confidence / (1 + gains / 2) else reading

    def _read_within(self, rows: list[Row]) -> Reading:
        looks = [self.look(rows[0])]
        shares = self._script_shares(looks)
        script = next(iter(shares))
        if script in self._outside:
            reading = self._outside[script].read([view for view, _ in rows], rows[0][1])
            return replace(reading, script=script_of_line(reading.text or "", script))
        reading = self._judged(looks, shares)
        if reading.text and reading.confidence < SURE and rows[0][1].height >= SMALL_PRINT:
            looks.append(self.look(rows[-1], SECOND_LOOK))
            reading = self._judged(looks, self._script_shares(looks))
        if reading.text and script in COLUMNS:
            reading = replace(reading, places=looks[0].places(script, rows[0][1]))
        return NOTHING if reading.text and reading.clarity < LEGIBLE else reading

    def _judged(self, looks: list[Recognition], shares: dict[str, float]) -> Reading:
        stock = looks[0].stock
        # Railings and lamps repeat one shape, so they give the stock head few distinct letters.
        is_word = (
            stock.clarity > STOCK_CLEAR and len(set(filter(str.isalnum, stock.greedy))) >= DISTINCT_LETTERS
        )
        if next(iter(shares)) == SCENERY and not is_word:
            return NOTHING
        found = {s: rival for s, share in shares.items() if (rival := self._rival(looks, s, share))}
        own = WIDE if any(map(is_wide, stock.greedy)) else "Latn"
        is_explained = any(rival.share > WELL_EXPLAINED for rival in found.values())
        if not is_explained and stock.clarity > STOCK_CLEAR and shares.get(own, 0) < STOCK_SHARE:
            found |= {own: rival} if (rival := self._rival(looks, own, STOCK_SHARE)) else {}
        if not found:
            return NOTHING
        rivals = weigh(list(found.values()), self._scripts, self._ngrams)
        seen: Counter[str | None] = Counter([self._language.script] * NAMED_LINES if self._language else ())
        reading = choose(replace(NOTHING, italic=sum(look.slant for look in looks) > 0, rivals=rivals), seen)
        chosen = next(rival for rival in rivals if rival.text == reading.text)
        clarity = fmean(self._clarity(look, chosen.script) for look in looks)
        is_open = is_weak(chosen) or any(rival.text != chosen.text for rival in rivals)
        is_named = self._language is not None and self._language.script == chosen.script
        return replace(reading, clarity=clarity, rivals=rivals if is_open and not is_named else ())

    def _rival(self, looks: list[Recognition], script: str, share: float) -> Rival | None:
        if script == SCENERY:
            return None
        if script not in self._scripts:
            return Rival(script, None, 0.0, share * UNREAD_FIT)
        if not (candidates := self.candidates(looks, script)):
            return None
        text, confidence, others = self._judge.choose(candidates)
        fit = self._clarity(looks[0], script) * confidence ** min(1, TELLING_LENGTH / len(text))
        return Rival(script, text, confidence, share * fit, others) if fit else None

    def _script_shares(self, looks: list[Recognition]) -> dict[str, float]:
        """The probabilities of the likely scripts, and of scenery, the greatest first."""
        logits = self._judge.class_logits(looks)
        if self._language:
            scripts = logits[:-1]
            whole = np.logaddexp.reduce(scripts)
            scripts[CLASSES.index(self._language.script)] += NAMED_SCRIPT
            scripts += whole - np.logaddexp.reduce(scripts)
        shares = softmax(logits)
        return {
            CLASSES[n]: float(shares[n])
            for n in np.argsort(-shares)[:MOST_SCRIPTS]
            if shares[n] >= min(WORTH_READING, shares.max())
        }

    def _clarity(self, look: Recognition, script: str) -> float:
        if script not in self._scripts:
            return 0.0
        own = look.head(script).clarity
        return {WIDE: look.stock.clarity, "Latn": (own + look.stock.clarity) / 2}.get(script, own)

    @cached_property
    def _narrowing(self) -> Narrowing:
        assert self._language is not None
        letters = self._ngrams.letters(self._language.model) or ""
        return Narrowing(self._language.model, frozenset(letters + letters.upper() + "İ" * ("ı" in letters)))

    @cached_property
    def _ngrams(self) -> Ngrams:
        return Ngrams(self._models)

    @cached_property
    def _judge(self) -> Judge:
        return Judge.load(self._models)
