"""Giving each line its language, and keeping one language of subtitles that show two.

Spelling tells a long line's language. A short one, such as "No.", follows the lines that share its place and
style: a hidden Markov model runs down each stack of rows, and is fitted on the video itself.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from overtext.export.colours import shades
from overtext.export.sentences import SENTENCE_END
from overtext.media import Pixels
from overtext.reading.identifying import spelling_evidence
from overtext.results import Role, Scan, Track

ROUNDS = 4
"""Of fitting. The first goes by spelling alone."""
UNSEEN = 0.05
"""Lines that a language is credited with in each style, and after each language, before any is seen."""
RUNS_ON = 5.0
"""How much likelier it is beforehand that a row which ends no sentence is followed in its own language."""

Stack = Sequence[Track]
"""Rows that show together."""


class Guess(NamedTuple):
    language: str
    probability: float


def with_languages(scan: Scan) -> Scan:
    """Each track that has letters gets its language. Each role is judged apart from the others."""
    expected = [scan.stream.language] if scan.stream and scan.stream.language else []
    guesses: dict[Track, Guess] = {}
    for role in Role:
        stacks = [[row for row in block.tracks if row.text] for block in scan.blocks if block.role == role]
        guesses |= guess_languages(stacks, scan.height, expected)
    return replace(scan, tracks=tuple(_labelled(track, guesses.get(track)) for track in scan.tracks))


def in_language(stacks: list[list[Track]], guesses: dict[Track, Guess], language: str) -> list[list[Track]]:
    """Of each stack, the rows in `language`. They are no surer than the parting of their stack."""
    kept = []
    for stack in stacks:
        sureness = round(min((guesses[row].probability for row in stack if row in guesses), default=1.0), 4)
        own = [row for row in stack if row not in guesses or guesses[row].language == language]
        kept.append(
            [
                replace(_labelled(row, guesses.get(row)), confidence=min(row.confidence, sureness))
                for row in own
            ]
        )
    return kept


def guess_languages(
    stacks: Sequence[Stack], height: int, expected: Collection[str] = ()
) -> dict[Track, Guess]:
    """For every row, even one of digits; or for none, if no row has letters."""
    stacks = [sorted(stack, key=lambda row: (row.box.top, row.start)) for stack in stacks if stack]
    rows = [row for stack in stacks for row in stack]
    languages, spelling = spelling_evidence([row.text or "" for row in rows], expected)
    if len(languages) < 2:
        return {row: Guess(language, 1.0) for language in languages for row in rows}
    shade = shades([row.colour for row in rows])
    styles = _numbered([(shade[row.colour], row.italic, 2 * row.box.centre[1] < height) for row in rows])
    seams = np.cumsum([len(stack) for stack in stacks[:-1]], dtype=int)
    is_closed = np.array([_is_closed(row.text or "") for row in rows], int)
    # Steps from language to language, after an open row and after a closed one. The last is a stack's edge.
    prior = np.full((2, len(languages) + 1, len(languages) + 1), UNSEEN)
    prior[0, :-1, :-1] += UNSEEN * RUNS_ON * np.eye(len(languages))
    counts, by_style = np.zeros((len(stacks), *prior.shape)), np.ones((styles.max() + 1, len(languages)))
    for _ in range(ROUNDS):
        # Each stack goes by the others alone, or it would confirm its own first guess.
        steps = prior + counts.sum(axis=0) - counts
        steps /= steps.sum(axis=-1, keepdims=True)
        odds, counts = np.split(np.exp(spelling) * by_style[styles], seams), np.zeros_like(counts)
        shares = np.concatenate(list(map(_posteriors, odds, np.split(is_closed, seams), steps, counts)))
        by_style = np.full_like(by_style, UNSEEN)
        np.add.at(by_style, styles, shares)
        by_style /= by_style.sum(axis=0)
    return {
        row: Guess(languages[own.argmax()], float(own.max())) for row, own in zip(rows, shares, strict=True)
    }


def _posteriors(odds: Pixels, is_closed: Pixels, steps: Pixels, counts: Pixels) -> Pixels:
    """The forward-backward algorithm on one stack. It adds the steps that it expects to `counts`."""
    inner = steps[is_closed, :-1, :-1]
    forward, backward = [_normalised(steps[1, -1, :-1] * odds[0])], [steps[is_closed[-1], :-1, -1]]
    for row in range(1, len(odds)):
        forward.append(_normalised(forward[-1] @ inner[row - 1] * odds[row]))
        backward.append(_normalised(inner[-row - 1] @ (odds[-row] * backward[-1])))
    backward.reverse()
    for row in range(1, len(odds)):
        pairs = np.outer(forward[row - 1], odds[row] * backward[row]) * inner[row - 1]
        counts[is_closed[row - 1], :-1, :-1] += _normalised(pairs)
    shares = np.array([_normalised(ahead * behind) for ahead, behind in zip(forward, backward, strict=True)])
    counts[1, -1, :-1] += shares[0]
    counts[is_closed[-1], :-1, -1] += shares[-1]
    return shares


def _is_closed(text: str) -> bool:
    return bool(SENTENCE_END.search(text)) or not any(map(str.isalpha, text))


def _normalised(weights: Pixels) -> Pixels:
    return weights / weights.sum()


def _numbered(values: list[Hashable]) -> Pixels:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _labelled(track: Track, guess: Guess | None) -> Track:
    has_letters = any(map(str.isalpha, track.text or ""))
    return replace(track, language=guess.language) if guess and has_letters else track
