"""How likely a text is in a language, by back-off character n-grams (Katz, 1987) in hashed tables."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overtext.media import Pixels

NGRAMS_FILE = "ngrams.npz"
ORDER = 5
LEVELS_PER_NAT = 16
"""Costs are stored in a byte each."""
UNSEEN_COST = 12.0
"""Nats, for a letter that the language never showed."""
CONTENDERS = 3
"""Languages that are asked about every text, once all have been asked about the first."""
OPENING_MARKS, OPENED_IN = frozenset("¡¿"), ("es", "ca")
"""Unlike other marks, these belong to a language as its letters do."""
_UNSPELT = re.compile("[\u064b-\u0652՛՜՞]|(?<=i)\u0307")
"""Arabic vowels are optional, Armenian has marks within words, and lower-casing İ leaves a second dot."""
_NO_LETTERS = re.compile(r"[\d\s!-&(-@\[-`{-¿×،؛؟۔।॥՝։৳\u2010-\u2bff、-】・！-～]+")
_ASCII_WORDS = re.compile("[a-z]+(?:'[a-z]+)?")


class Table(NamedTuple):
    keys: Pixels
    """Sorted hashes of n-grams."""
    costs: Pixels
    """Minus the log probability of an n-gram's last symbol, given the others."""
    backoffs: Pixels
    """What it costs when an n-gram is followed by a symbol that the table does not list."""


def spelling(symbols: str) -> str:
    """Only the letters count: in lower case, with one space for whatever parts the words."""
    letters = _NO_LETTERS.sub(" ", _UNSPELT.sub("", symbols.replace("’", "'").casefold()))
    return " ".join(["", *(word.strip("'") for word in letters.split()), ""])


def hashes(codes: Pixels) -> Pixels:
    """For each order from 1, the hash of the n-gram that ends at each of the code points."""
    orders, previous = [], np.zeros(len(codes), np.uint32)
    for _ in range(ORDER):
        mixed = (np.append(previous[-1:], previous[:-1]) ^ codes) * np.uint32(0x9E3779B1)
        orders.append(previous := mixed ^ (mixed >> np.uint32(15)))
    return np.array(orders)


def code_points(text: str) -> Pixels:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


class Ngrams:
    def __init__(self, folder: Path) -> None:
        self._stored = np.load(folder / NGRAMS_FILE)
        self._table = cache(self._load)
        self._languages: dict[str, list[str]] = {}
        for language, script in self._stored["languages"].tolist():
            self._languages.setdefault(script, []).append(language)

    def letters(self, language: str) -> str | None:
        """Those of a language, in lower case. None if it has no table."""
        name = f"{language}/letters"
        return str(self._stored[name]) if name in self._stored else None

    def costs(self, texts: Sequence[str], script: str, language: str | None = None) -> Pixels:
        """Minus the log probability of each text, in a head's symbols, in the language that suits it."""
        spelt = [spelling(text) for text in texts]
        borrowed: Pixels = np.zeros(len(spelt))
        if script != "Latn" and any(map(_ASCII_WORDS.search, spelt)):
            borrowed = self._costs(
                [" ".join(["", *_ASCII_WORDS.findall(text), ""]) for text in spelt], ["en"]
            )[0]
            spelt = [spelling(_ASCII_WORDS.sub(" ", text)) for text in spelt]
        languages = self._languages[script]
        if language in languages:
            languages = [language]
        opened = [not OPENING_MARKS.isdisjoint(text) for text in texts]
        if len(languages) > CONTENDERS and len(spelt) > 1:
            ranked = self._costs(spelt[:1], languages)[:, 0].argsort()[:CONTENDERS]
            languages = [
                each
                for n, each in enumerate(languages)
                if n in ranked or each == "en" or (any(opened) and each in OPENED_IN)
            ]
        misplaced = 2 * UNSEEN_COST * np.outer([each not in OPENED_IN for each in languages], opened)
        return borrowed + (self._costs(spelt, languages) + misplaced).min(axis=0)

    def by_language(self, texts: Sequence[str], script: str) -> dict[str, Pixels]:
        """The same for each language of a script that has a table, with borrowed words left out."""
        spelt = [
            spelling(text if script == "Latn" else _ASCII_WORDS.sub(" ", text.lower())) for text in texts
        ]
        languages = self._languages.get(script, [])
        return dict(zip(languages, self._costs(spelt, languages), strict=True)) if languages else {}

    def _costs(self, spelt: list[str], languages: list[str]) -> Pixels:
        """A row for each language. No n-gram reaches across a space, so the texts can lie end to end."""
        wanted = hashes(code_points("".join(spelt)))
        starts = np.cumsum([0, *map(len, spelt[:-1])])
        entries = []
        for table in map(self._table, languages):
            places = table.keys.searchsorted(wanted)
            entries.append([part.take(places, mode="clip") for part in table])
        keys, listed, backoffs = (np.stack(part, axis=1) for part in zip(*entries, strict=True))
        found = keys == wanted[:, None]
        missed = np.roll(backoffs * found, 1, axis=-1)
        cost = np.where(found[0], listed[0], UNSEEN_COST * LEVELS_PER_NAT)
        for order in range(1, ORDER):
            cost = np.where(found[order], listed[order], cost + missed[order - 1])
        cost[:, starts] = 0
        return np.add.reduceat(cost, starts, axis=1) / LEVELS_PER_NAT

    def _load(self, language: str) -> Table:
        return Table(*(self._stored[f"{language}/{part}"] for part in Table._fields))
