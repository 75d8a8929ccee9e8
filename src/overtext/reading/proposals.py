"""The texts that a line may say in one script."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product, zip_longest

from rapidfuzz.distance import Levenshtein

from overtext.reading.alphabets import (
    ALPHABETS,
    HAN,
    HAN_CHARACTERS,
    STOCK_SCRIPTS,
    WIDE,
    to_symbols,
    to_text,
)
from overtext.reading.languages import is_letter, is_wide
from overtext.reading.look_alikes import same, swaps
from overtext.reading.recogniser import Recognition

MOST_TEXTS = 32
"""The right one is hardly ever further down."""
MOST_BLENDS = 8
"""Of the two heads' favourites: every way to settle three differences."""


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
            s for s in ALPHABETS[script] if own and is_letter(s) and not s.isascii() and s not in own
        )


def propose(looks: Sequence[Recognition], script: str, narrowing: Narrowing) -> list[str]:
    """In logical order, the likelier first. None differ only in the forms that `same` disregards."""
    proposed = []
    for look in looks:
        own = [to_text(symbols, script) for symbols in look.head(script, narrowing.barred(script)).likeliest]
        proposed.append(_with_stock(own, look.stock.likeliest, script) if script in STOCK_SCRIPTS else own)
    ranked = [text for texts in zip_longest(*proposed) for text in texts if text]
    ranked[1:1] = swaps(ranked[0], script) if ranked else ()
    distinct: dict[str, str] = {}
    for text in list(filter(narrowing.allows, ranked)) or ranked:
        distinct.setdefault(same(text), text)
    return list(distinct.values())[:MOST_TEXTS]


def _with_stock(own: list[str], stock: list[str], script: str) -> list[str]:
    """The texts of both heads, and those that take one part from each head's favourite."""
    texts = [*islice(_blends(own[0], stock[0], script), MOST_BLENDS), stock[0]]
    for ours, theirs in zip_longest(own[1:], stock[1:]):
        texts += [next(_blends(ours, stock[0], script))] if ours else []
        texts += [next(_blends(own[0], theirs, script)), theirs] if theirs else []
    if script != WIDE:
        # For a mark that it does not know, the stock head gives a Chinese one.
        texts = [text for text in texts if text.isascii() or not any(map(is_wide, same(text)))]
    return list(dict.fromkeys(" ".join(text.split()) for text in texts))


def _blends(own: str, stock: str, script: str) -> Iterator[str]:
    """From all ours to all the stock head's. Its Chinese characters fill the places that ours marks."""
    masked = HAN_CHARACTERS.sub(HAN, stock) if script == WIDE else stock
    parts = []
    for edit in Levenshtein.opcodes(own, masked):
        ours, theirs = own[edit.src_start : edit.src_end], stock[edit.dest_start : edit.dest_end]
        parts.append((theirs,) if edit.tag == "equal" or HAN in ours else (ours, theirs))
    return map("".join, product(*parts))
