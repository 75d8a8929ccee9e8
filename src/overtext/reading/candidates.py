"""The texts that a line may say in one script, and the evidence for each."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise, product, zip_longest

import numpy as np
from rapidfuzz.distance import Levenshtein

from overtext.media import Pixels
from overtext.reading.alphabets import (
    ALPHABETS,
    AS_ARABIC_DIGITS,
    HAN,
    HAN_CHARACTERS,
    STOCK_SCRIPTS,
    WIDE,
    WRITABLE,
    to_symbols,
    to_text,
)
from overtext.reading.languages import is_wide
from overtext.reading.look_alikes import shape_of, swaps
from overtext.reading.looks import Look
from overtext.reading.ngrams import Ngrams

MOST_CANDIDATES = 48
MOST_BLENDS = 8
"""Of one pair of texts: every way to settle three differences."""
MILD, STRONG = 3.0, 12.0
"""Nats behind the best candidate. A head's dislike counts up to each apart, so that its weight can wane."""
DOUBT_SCALE = 1.5
"""Nats that a head's own favourite costs when the head is two thirds in doubt."""
VOICES = "head", "head's shapes", "stock", "stock's shapes"
"""Each head votes on the text, and on its letters alone with look-alikes as one."""
EVIDENCE = (
    *(f"{voice} {reach}" for voice in (*VOICES, "spelling") for reach in ("mild", "strong")),
    *(f"{voice} if {other} doubts" for voice in VOICES[::2] for other in VOICES[::2]),
    "spelling whole",
    *("letters", "digits", "spaces", "marks", "case changes", "joined words", "script changes"),
    *(
        "capitals within",
        "opens in lower case",
        "odd spacing",
        "unpaired marks",
        "unknown to head",
        "unknown to stock",
    ),
)
_PAIRED = "()", "[]", "{}", "«»", "<>", '„"', "'", "*", "「」", "『』", "《》", "【】"
_LARGE_KANA = str.maketrans("ぁぃぅぇぉっゃゅょァィゥェォッャュョ", "あいうえおつやゆよアイウエオツヤユヨ")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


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


@dataclass(frozen=True)
class Narrowing:
    """What naming a language rules out."""

    language: str | None = None
    letters: frozenset[str] = frozenset()
    """Those that it has. Empty if any will do."""

    def allows(self, text: str) -> bool:
        return not self.letters or all(c.isascii() or not c.isalpha() or c in self.letters for c in text)

    def barred(self, script: str) -> str:
        own = to_symbols("".join(self.letters), script)
        return "".join(
            s for s in ALPHABETS[script] if own and _is_letter(s) and not s.isascii() and s not in own
        )


@cache
def plain(character: str) -> str:
    """One name for the forms that pixels barely tell apart, such as ? and ？."""
    return unicodedata.normalize("NFKC", character).translate(_PLAIN_QUOTES | AS_ARABIC_DIGITS)


def same(text: str) -> str:
    """Equal for two texts that differ only in such forms."""
    return "".join(map(plain, text))


def gather(
    looks: Sequence[Look], script: str, ngrams: Ngrams, stock_characters: frozenset[str], narrowing: Narrowing
) -> Candidates | None:
    """None if no head sees anything."""
    heads = [look.head(script, narrowing.barred(script)) for look in looks]
    proposed = [[to_text(symbols, script) for symbols in head.likeliest()] for head in heads]
    if script in STOCK_SCRIPTS:
        proposed = [
            _with_stock(own, look.stock.likeliest(), script)
            for own, look in zip(proposed, looks, strict=True)
        ]
    ranked = [text for texts in zip_longest(*proposed) for text in texts if text]
    ranked[1:1] = swaps(ranked[0], script) if ranked else ()
    distinct: dict[str, str] = {}
    for text in list(filter(narrowing.allows, ranked)) or ranked:
        distinct.setdefault(same(text), text)
    texts = list(distinct.values())[:MOST_CANDIDATES]
    if not texts:
        return None
    written = [to_symbols(text, script) for text in texts]
    known, has_stock = WRITABLE[script], script in STOCK_SCRIPTS
    votes = np.zeros((len(looks), len(VOICES), len(texts)))
    for vote, look, head in zip(votes, looks, heads, strict=True):
        vote[0] = head.log_probabilities(written, _any_size, known.__contains__)
        vote[1] = head.log_probabilities(written, _letter_shape, known.__contains__)
        if has_stock:
            vote[2] = look.stock.log_probabilities(texts, plain, stock_characters.__contains__)
            vote[3] = look.stock.log_probabilities(texts, _letter_shape, stock_characters.__contains__)
    costs = ngrams.costs(written, script, narrowing.language)
    unknown = [
        (
            sum(s not in known for s in symbols),
            has_stock * sum(c.isalpha() and c not in stock_characters for c in text),
        )
        for text, symbols in zip(texts, written, strict=True)
    ]
    # A name or a new word costs many nats, so spelling is heard out further than the heads are.
    behind = [*np.mean([_behind(vote) for vote in votes], axis=0), *_behind(-costs[None] / 2)]
    # On lettering unlike any that it has seen, a head is both unsure and wrong.
    doubts = 1 - np.exp(votes[:, ::2].mean(axis=0).max(axis=1) / DOUBT_SCALE)
    behind += [behind[EVIDENCE.index(f"{voice} strong")] * doubt for voice in VOICES[::2] for doubt in doubts]
    behind.append((costs.min() - costs) / STRONG)
    return Candidates(
        script, texts, np.column_stack([*behind, list(map(_counts, texts)), unknown]), votes, costs
    )


def _behind(votes: Pixels) -> Pixels:
    """For each voice two rows: how far each text is behind its favourite, up to `MILD` and to `STRONG`."""
    behind = votes - votes.max(axis=1, keepdims=True)
    return behind[:, None].clip(-np.array([[MILD], [STRONG]])).reshape(-1, votes.shape[1])


def _with_stock(own: list[str], stock: list[str], script: str) -> list[str]:
    """The texts of both heads, and those that take one part from each."""
    pairs = [(own[0], stock[0])]
    for rank in range(1, max(len(own), len(stock))):
        pairs += [(text, stock[0]) for text in own[rank : rank + 1]]
        pairs += [(own[0], text) for text in stock[rank : rank + 1]]
    # Only the first pair is blended in every way. Of the others, each head's own version is enough.
    blends = [list(_blends(*pair, script)) for pair in pairs]
    texts = [*blends[0], *(text for each in blends[1:] for text in (each[0], each[-1]))]
    if script != WIDE:
        # For a mark that it does not know, the stock head gives a Chinese one.
        texts = [text for text in texts if not any(map(is_wide, same(text)))]
    return list(dict.fromkeys(" ".join(text.split()) for text in texts))


def _blends(own: str, stock: str, script: str) -> Iterator[str]:
    """From all ours to all the stock head's. Its Chinese characters fill the places that ours marks."""
    masked = HAN_CHARACTERS.sub(HAN, stock) if script == WIDE else stock
    parts = []
    for edit in Levenshtein.opcodes(own, masked):
        ours, theirs = own[edit.src_start : edit.src_end], stock[edit.dest_start : edit.dest_end]
        parts.append((theirs,) if edit.tag == "equal" or HAN in ours else (ours, theirs))
    yield from map("".join, islice(product(*parts), MOST_BLENDS))
    yield stock


def _counts(text: str) -> tuple[int, ...]:
    """What `EVIDENCE` names, from the letters to the unpaired marks."""
    letters, digits, spaces = sum(map(_is_letter, text)), sum(map(str.isdigit, text)), text.count(" ")
    within = [pair for word in re.findall(r"[^\W_]+", text) for pair in pairwise(word)]
    cases = sum(a.islower() and b.isupper() for a, b in within) + len(re.findall("[A-Z]{2}[a-z]", text))
    # A name or a brand may be two words in one. A misread letter seldom starts a whole word.
    joined = len(re.findall("(?<=[a-z])[A-Z][a-z]{3}", text))
    kinds = sum(_kind(a) != _kind(b) for a, b in within) + _mixed_forms(text)
    capitals = sum(
        word.istitle() for word in re.findall(r"(?<=[\w,] )\w+", text) if len(word) > 1 or not word.isascii()
    )
    odd = len(re.findall(r"[^\W\d][,.;:!?][^\W\d]|\w [,.]|^[,.;:'`_]\w", text))
    quoted = same(re.sub(r"(?<=\w)['’](?=\w)", "", text))
    unpaired = sum(sum(map(quoted.count, pair)) % 2 for pair in _PAIRED)
    marks = len(text) - letters - digits - spaces
    return (
        letters,
        digits,
        spaces,
        marks,
        cases - joined,
        joined,
        kinds,
        capitals,
        text[0].islower(),
        odd,
        unpaired,
    )


def _mixed_forms(text: str) -> int:
    """How many simplified characters stand among traditional ones, or the reverse. Japanese has both."""
    han = HAN_CHARACTERS.findall(text)
    if not han or re.search("[ぁ-ヶ]", text):
        return 0
    return min(sum(not each.encode(standard, "ignore") for each in han) for standard in ("gb2312", "big5"))


@cache
def _kind(character: str) -> str:
    return unicodedata.name(character, "?").split()[0].partition("-")[0]


def _is_letter(symbol: str) -> bool:
    return bool(symbol) and unicodedata.category(symbol)[0] in "LM"


@cache
def _any_size(character: str) -> str:
    """Our head tells small kana from large ones worse than the stock head and the n-grams do."""
    return plain(character).translate(_LARGE_KANA)


@cache
def _letter_shape(character: str) -> str:
    return shape_of(_any_size(character)) if character.isdigit() or _is_letter(character) else ""
