"""The evidence for each text that a line may say."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from overtext.media import Pixels
from overtext.reading.alphabets import HAN_CHARACTERS, STOCK_SCRIPTS, WRITABLE, to_symbols
from overtext.reading.languages import is_letter, script_of
from overtext.reading.look_alikes import ENDINGS, any_size, letter_shape, plain, same, with_endings
from overtext.reading.ngrams import Ngrams
from overtext.reading.proposals import MOST_TEXTS, Narrowing, propose
from overtext.reading.recogniser import Recognition

MILD, STRONG = 3.0, 12.0
"""Nats behind the best candidate. A head's dislike counts up to each apart, so that its weight can wane."""
DOUBT_SCALE = 1.5
"""Nats that a head's own favourite costs when the head is two thirds in doubt."""
ACRONYM = 2.3
"""Nats in favour of a short word in capitals among small letters, and as much again within a sentence.

The n-grams know nothing of case, and far more such words are acronyms than names.
"""
VOICES = "head", "stock", "stock's shapes"
"""The last is the stock head's vote on the letters alone, with look-alikes as one."""
_PAIRED = "()", "[]", "{}", "«»", "<>", '„"', "'", "*", "「」", "『』", "《》", "【】"


def _matches(pattern: str) -> Callable[[str], int]:
    return lambda text: len(re.findall(pattern, text))


def _case_changes(text: str) -> int:
    pairs = (pair for word in text.split() if not word[1:].islower() for pair in pairwise(word))
    return sum(a.islower() and b.isupper() for a, b in pairs) + len(re.findall("[A-Z]{2}[a-z]", text))


def _acronyms(text: str) -> int:
    found = re.findall(r"([a-z],? )?\b[A-Z]{2,3}\b", text) if re.search("[a-z]{2}", text) else []
    return len(found) + sum(map(bool, found))


def _script_changes(text: str) -> int:
    """Within words, and between simplified and traditional characters. Japanese has both of those."""
    if text.isascii():
        return len(re.findall(r"(?<=\d)[A-Za-z]|(?<=[A-Za-z])\d", text))
    changes = sum(a != b for word in re.findall(r"[^\W_]+", text) for a, b in pairwise(map(script_of, word)))
    han = [] if re.search("[ぁ-ヶ]", text) else HAN_CHARACTERS.findall(text)
    return changes + min(
        sum(not each.encode(forms, "ignore") for each in han) for forms in ("gb2312", "big5")
    )


def _unpaired_marks(text: str) -> int:
    marks = same(re.sub(r"\w+(?:['’]\w+)*| ", "", text))
    return sum(sum(map(marks.count, pair)) % 2 for pair in _PAIRED if marks)


COUNTS = {
    "letters": lambda text: sum(map(is_letter, text)),
    "accented letters": _matches("[À-ÖØ-öø-ɏḀ-ỿ]"),
    "digits": _matches(r"\d"),
    "spaces": _matches(" "),
    "marks": lambda text: sum(not is_letter(each) for each in re.findall(r"[^\w ]|_", text)),
    "odd opening mark": _matches(r"^[^\w\-–—♪♫¡¿•]"),
    "final stop": _matches("[.?!。？！]$"),
    "case changes": _case_changes,
    "script changes": _script_changes,
    "unpaired marks": _unpaired_marks,
    "letters for digits": _matches(r"(?<=\d)[OolI]|[OolI](?=\d)"),
}
"""What is counted in a text itself."""
CODE = re.compile(r"[=_{}<>|\\]|^[$#] |\w[(\[]|[a-z]{2}\.[a-z]{2}|[a-z] -[a-zA-Z1]\b")
"""What gives away a line of a program or a terminal."""
IN_CODE = "head strong", "spelling mild", "spelling strong", "marks", "odd opening mark", "case changes"
"""Code keeps to other habits than speech does, so this evidence has a further weight there."""
EVIDENCE = (
    *(f"{voice} {reach}" for voice in (*VOICES, "spelling") for reach in ("mild", "strong")),
    *(f"{voice} if {other} doubts" for voice in VOICES[:2] for other in VOICES[:2]),
    "spelling whole",
    *COUNTS,
    "unknown to head",
    *(f"{name} in code" for name in IN_CODE),
)


@dataclass(frozen=True)
class Candidates:
    script: str
    texts: list[str]
    """In logical order."""
    evidence: Pixels
    """A row for each text, and a column for each of `EVIDENCE`."""
    votes: Pixels
    """The log probability of each text: by look, by each of `VOICES`, and by text."""
    spelling: Pixels
    """Minus the log probability of each text in its language."""


def gather(
    looks: Sequence[Recognition],
    script: str,
    ngrams: Ngrams,
    stock_characters: frozenset[str],
    narrowing: Narrowing,
) -> Candidates | None:
    """None if no head sees anything."""
    if not (texts := propose(looks, script, narrowing)):
        return None
    written, known = [to_symbols(text, script) for text in texts], WRITABLE[script]
    drawn, drawable = written, known
    if script == "Arab":
        drawn, drawable = list(map(with_endings, written)), known.union(ENDINGS.values())
    votes = np.zeros((len(looks), len(VOICES), len(texts)))
    for vote, look in zip(votes, looks, strict=True):
        vote[0] = look.head(script, narrowing.barred(script)).log_probabilities(drawn, any_size, drawable)
        if script in STOCK_SCRIPTS:
            vote[1:] = [
                look.stock.log_probabilities(texts, fold, stock_characters) for fold in (plain, letter_shape)
            ]
    costs = ngrams.costs(written, script, narrowing.language) - ACRONYM * np.array(
        list(map(_acronyms, texts))
    )
    # A name or a new word costs many nats, so spelling is heard out twice as far as the heads are.
    behind = [*np.mean([_behind(vote) for vote in votes], axis=0), *_behind(-costs[None] / 2)]
    # On lettering unlike any that it has seen, a head is both unsure and wrong.
    doubts = 1 - np.exp(votes[:, :2].mean(axis=0).max(axis=1) / DOUBT_SCALE)
    behind += [behind[EVIDENCE.index(f"{voice} strong")] * doubt for voice in VOICES[:2] for doubt in doubts]
    behind.append((costs.min() - costs) / STRONG)
    unknown = [sum(symbol not in known for symbol in symbols) for symbols in written]
    evidence = np.column_stack([*behind, list(map(_counts, texts)), unknown])
    is_code = script == "Latn" and bool(CODE.search(texts[0]))
    in_code = evidence[:, list(map(EVIDENCE.index, IN_CODE))] * is_code
    return Candidates(script, texts, np.hstack([evidence, in_code]), votes, costs)


def _behind(votes: Pixels) -> Pixels:
    """For each voice two rows: how far each text is behind its favourite, up to `MILD` and to `STRONG`."""
    behind = votes - votes.max(axis=1, keepdims=True)
    return behind[:, None].clip(-np.array([[MILD], [STRONG]])).reshape(-1, votes.shape[1])


@lru_cache(maxsize=4 * MOST_TEXTS)
def _counts(text: str) -> tuple[int, ...]:
    """A second look proposes most texts again."""
    return tuple(count(text) for count in COUNTS.values())
