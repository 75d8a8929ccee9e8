"""Counting each language's n-grams, smoothed as in Witten and Bell, "The zero-frequency problem", 1991."""

from collections import Counter
from pathlib import Path

import numpy as np

from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.reading.alphabets import HEADS, WIDE, to_symbols
from overtext.reading.ngrams import LEVELS_PER_NAT, ORDER, Table, code_points, hashes, spelling
from overtext.training.synthesis.words import SCRIPT_OF, is_elided, vocabulary

WORDS_DRAWN = 400_000
WORDS_PER_LISTED = 12
"""A short list is not drawn from more often than this, or its gaps would pass for the language's."""
FLATTENING = 0.85
"""Power of a word's frequency. Subtitles have more names and fewer particles than the lists."""
ENTRIES = {"Latn": 24_000, "Cyrl": 40_000, WIDE: 10_000}
MOST_ENTRIES = 70_000
"""For English, and for the languages of the other scripts, whose heads have no second opinion."""
JOINED = {"th": 0.85, "zh": 0.9, "ja": 0.9, "ko": 0.5}
"""How often no space follows a listed word."""
RAREST_LETTER = 2e-5
"""Share of a language's letters from which one belongs to it."""


def count_ngrams(path: Path, seed: int) -> None:
    languages = {language: script for language, script in SCRIPT_OF.items() if script in HEADS}
    arrays = {"languages": np.array(list(languages.items()))}
    for language, script in languages.items():
        entries = MOST_ENTRIES if language == "en" else ENTRIES.get(script, MOST_ENTRIES)
        table = _table(_sample(language, np.random.default_rng(seed)), entries)
        arrays |= {f"{language}/{part}": values for part, values in table._asdict().items()}
        # Any Chinese character or Korean syllable may come up.
        if script not in (WIDE, "Hang"):
            arrays[f"{language}/letters"] = np.array(_letters(language))
    with atomic_output(path, force=True) as partial:
        np.savez_compressed(partial, allow_pickle=False, **arrays)


def _sample(language: str, rng: np.random.Generator) -> str:
    listed, script = vocabulary(language), SCRIPT_OF[language]
    words = [spelling(to_symbols(word, script)).strip() for word in listed.words]
    odds = np.array(listed.frequencies, float) ** FLATTENING
    drawn = rng.choice(len(words), min(WORDS_DRAWN, WORDS_PER_LISTED * len(words)), p=odds / odds.sum())
    joints = np.where(rng.random(len(drawn)) < JOINED.get(language, 0), "", " ")
    joints[np.array([is_elided(word, language) for word in words])[drawn]] = "'"
    return " " + "".join(
        words[word] + joint for word, joint in zip(drawn.tolist(), joints.tolist(), strict=True)
    )


def _table(text: str, entries: int) -> Table:
    """The commonest n-grams that do not reach across a space."""
    codes = code_points(text)
    orders, is_space = hashes(codes), codes == ord(" ")
    whole = np.ones(len(codes), bool)
    levels: list[tuple[Pixels, ...]] = []
    for order in range(ORDER):
        whole &= ~np.roll(is_space, order - 1) if order > 1 else True
        keys, first, counts = np.unique(orders[order][whole], return_index=True, return_counts=True)
        if not order:
            contexts, shorter, probabilities = (
                np.zeros(len(keys), int),
                np.zeros(len(keys)),
                counts / counts.sum(),
            )
        else:
            places, (shorter_keys, _, shorter_probabilities, *_) = np.flatnonzero(whole)[first], levels[-1]
            contexts, endings = (
                shorter_keys.searchsorted(orders[order - 1][at]) for at in (places - 1, places)
            )
            shorter = shorter_probabilities[endings.clip(max=len(shorter_keys) - 1)]
            total, kinds = np.bincount(contexts, counts)[contexts], np.bincount(contexts)[contexts]
            probabilities = (counts + kinds * shorter) / (total + kinds)
        levels.append((keys, counts, probabilities, contexts, shorter))
    all_counts = np.sort(np.concatenate([level[1] for level in levels]))
    least = all_counts[-entries] + 1 if len(all_counts) > entries else 1
    parts = []
    for order, (keys, counts, probabilities, *_) in enumerate(levels):
        backoffs = _backoffs(len(keys), levels[order + 1], least) if order + 1 < ORDER else np.ones(len(keys))
        parts.append(np.array([keys, probabilities, backoffs])[:, (counts >= least) | (order == 0)])
    keys, *values = np.hstack(parts)
    ranks = keys.argsort()
    costs = (np.rint(-np.log(each[ranks]) * LEVELS_PER_NAT).clip(0, 255).astype(np.uint8) for each in values)
    return Table(keys[ranks].astype(np.uint32), *costs)


def _backoffs(size: int, longer: tuple[Pixels, ...], least: int) -> Pixels:
    """What each context leaves to the symbols that are not listed after it, over what a shorter one does."""
    _, counts, probabilities, contexts, shorter = longer
    kept = counts >= least
    left, left_shorter = (
        1 - np.bincount(contexts[kept], each[kept], size)[:size] for each in (probabilities, shorter)
    )
    return np.maximum(left, 1e-6) / np.maximum(left_shorter, 1e-6)


def _letters(language: str) -> str:
    listed = vocabulary(language)
    shares: Counter[str] = Counter()
    for word, frequency in zip(listed.words, listed.frequencies, strict=True):
        for letter in word:
            shares[letter] += frequency  # type: ignore[assignment]
    common = {letter for letter, share in shares.items() if share > RAREST_LETTER * shares.total()}
    # The lists fold ß into ss, and leave out Arabic's vowels.
    unlisted = {"de": "ßẞ", "ar": "".join(map(chr, range(0x64B, 0x653)))}.get(language, "")
    return "".join(sorted(common)) + unlisted
