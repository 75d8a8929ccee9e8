"""Joining captions that show a word or two at a time into cues that can be read."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from statistics import median, mode

from overtext.export.colours import shades
from overtext.geometry import Box
from overtext.reading.languages import is_wide
from overtext.results import Cue, Subtitles

LONGEST_ROW, MOST_ROWS, LONGEST_SECONDS = 42, 2, 7.0
"""The usual limits of subtitlers. A row is in Latin characters."""
WIDE_CHARACTER = 42 / 16
"""Latin characters that one of Chinese, Japanese or Korean counts for."""
MOST_WORDS, LONGEST_FRAGMENT = 4, 28
"""A cue with more words, or more characters, is readable as it is."""
LONGEST_PAUSE = 1.0
"""Seconds. Captions that are further apart are never joined."""
CUE_COST, MID_PHRASE, AFTER_SHORT_WORD = 1.0, 2.0, 2.0
"""Costs: of a cue, of a break with no comma, and of one after a word such as "of"."""
PAUSE_WORTH = 10.0
"""What a second of pause takes off the cost of a break."""
SHORT_WORD = 3
"""Letters. In any language such a word mostly leads into the next."""
LETTER_WIDTH, WIDEST = 0.62, 0.9
"""Of a capital, in row heights; and of a row, as a share of the picture."""
SENTENCE_END = re.compile(r"""(?:[!?。！？؟۔।]|(?<!\.)\.)["'”’»」』)]*$""")
TITLE = re.compile(r"(?i)(?:^|\s)(?:mrs?|ms|dr|st|sra?|mme|prof|(?:\w\.)+\w)\.$")
"""Ends in a stop, and ends no sentence."""
PHRASE_END = re.compile(r"""(?:[,;:…—–，、；：،؛]|\.\.)["'”’»」』)]*$""")
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words."""


def as_sentences(subtitles: Subtitles) -> Subtitles:
    """Other cues stay as they are."""
    cues = [cue for cue in subtitles.cues if not _is_fragment(cue)]
    for sentence in _sentences([cue for cue in subtitles.cues if _is_fragment(cue)], cues):
        cues += [_joined(part, subtitles) for part in _parts(sentence)]
    return replace(subtitles, cues=tuple(sorted(cues, key=lambda cue: (cue.start, cue.box.top))))


def _is_fragment(cue: Cue) -> bool:
    return len(cue.text.split()) <= MOST_WORDS and _length(cue.text) <= LONGEST_FRAGMENT


def _sentences(fragments: list[Cue], others: list[Cue]) -> list[list[Cue]]:
    """Those of the top and of the bottom are followed apart, as are those that show at once."""
    sentences: list[list[Cue]] = []
    unfinished: list[list[Cue]] = []
    whole = set(others)
    for cue in sorted([*fragments, *others], key=lambda cue: cue.start):
        unfinished = [each for each in unfinished if cue.start - each[-1].end <= LONGEST_PAUSE]
        before = [each for each in unfinished if _may_follow(each[-1], cue)]
        own = min(before, key=lambda each: abs(each[-1].box.centre[1] - cue.box.centre[1]), default=None)
        unfinished = [each for each in unfinished if each is not own]
        if cue in whole:
            continue
        if own is None or cue.text.startswith(("-", "–", ">>")):  # A dash opens another speaker's words.
            sentences.append(own := [])
        own.append(cue)
        if not SENTENCE_END.search(cue.text) or TITLE.search(cue.text):
            unfinished.append(own)
    return sentences


def _may_follow(earlier: Cue, later: Cue) -> bool:
    return earlier.top == later.top and later.start > (earlier.start + earlier.end) / 2


def _parts(sentence: list[Cue]) -> Iterator[list[Cue]]:
    """The cheapest way to break it within the limits, which favours commas, pauses and even lengths."""
    best: list[tuple[float, int]] = [(0.0, 0)]
    for stop in range(1, len(sentence) + 1):
        ways: list[tuple[float, int]] = []
        for first in range(stop - 1, -1, -1):
            part = sentence[first:stop]
            rows = _rows(part)
            fits = max(map(_length, rows)) <= LONGEST_ROW and part[-1].end - part[0].start <= LONGEST_SECONDS
            if ways and not fits:
                break
            unused = 1 - sum(map(_length, rows)) / (MOST_ROWS * LONGEST_ROW)
            cost = CUE_COST + unused**2 + (_break_cost(*sentence[first - 1 : first + 1]) if first else 0)
            ways.append((best[first][0] + cost, first))
        best.append(min(ways))
    stop, parts = len(sentence), []
    while stop:
        parts.append(sentence[best[stop][1] : stop])
        stop = best[stop][1]
    return reversed(parts)


def _break_cost(before: Cue, after: Cue) -> float:
    if PHRASE_END.search(before.text):
        return 0.0
    is_short = _length(before.text.split()[-1]) <= SHORT_WORD and not UNSPACED.match(before.text[-1])
    return max(
        0.0, MID_PHRASE + AFTER_SHORT_WORD * is_short - PAUSE_WORTH * max(0.0, after.start - before.end)
    )


def _rows(part: Sequence[Cue]) -> list[str]:
    """One row if that fits. Otherwise two, of like lengths, and best parted after a comma."""
    words = [word for cue in part for word in cue.text.split()]
    pieces = [
        words[0],
        *(" " * _is_spaced(*words[at - 1 : at + 1]) + words[at] for at in range(1, len(words))),
    ]
    *heads, whole = accumulate(map(_length, pieces))
    if whole <= LONGEST_ROW or not heads:
        return ["".join(pieces)]

    def cost(at: int) -> float:
        longer, word = max(heads[at], whole - heads[at] - pieces[at + 1].startswith(" ")), words[at]
        awkward = (
            0 if PHRASE_END.search(word) else MID_PHRASE + AFTER_SHORT_WORD * (_length(word) <= SHORT_WORD)
        )
        return longer + 3 * awkward if longer <= LONGEST_ROW else math.inf

    at = min(range(len(heads)), key=cost) + 1
    return ["".join(pieces[:at]), "".join(pieces[at:]).lstrip()]


def _is_spaced(before: str, after: str) -> bool:
    return not (UNSPACED.match(before[-1]) and UNSPACED.match(after[0]))


def _length(text: str) -> float:
    return sum(WIDE_CHARACTER if is_wide(character) else 1 for character in text)


def _joined(part: list[Cue], subtitles: Subtitles) -> Cue:
    """In the place and the usual style of its words, but no wider than the picture."""
    if len(part) == 1:
        return part[0]
    rows = _rows(part)
    letters = max(map(_length, rows)) * LETTER_WIDTH
    pitch = min(
        median(cue.box.height / len(cue.text.splitlines()) for cue in part),
        WIDEST * subtitles.width / letters,
    )
    half, height = round(letters * pitch / 2), round(pitch * len(rows))
    x = min(max(half, round(median(cue.box.centre[0] for cue in part))), subtitles.width - half)
    top = (
        median(cue.box.top for cue in part)
        if part[0].top
        else median(cue.box.bottom for cue in part) - height
    )
    return Cue(
        part[0].start,
        max(cue.end for cue in part),
        "\n".join(rows),
        Box(x - half, 0, x + half, height).shift(0, max(0, round(top))),
        min(cue.confidence for cue in part),
        part[0].top,
        mode(cue.script for cue in part),
        all(cue.italic for cue in part),
        _usual_colour(part),
        language=mode(cue.language for cue in part),
        forced=any(cue.forced for cue in part),
    )


def _usual_colour(part: list[Cue]) -> str | None:
    shade = shades(cue.colour for cue in part)
    return mode(cue.colour and shade[cue.colour] for cue in part)
