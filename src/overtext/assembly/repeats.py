"""Telling each story of a ticker once, however often it comes round and wherever a seam cuts it."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process

from overtext.assembly.likeness import say_the_same
from overtext.results import DOUBTFUL_BELOW
from overtext.text import POOR_BELOW, squeezed
from overtext.tracklets import Tracklet

ALIKE_ABOVE = 85
"""Percent of likeness, under which two stories need no closer comparison."""
SPLICE_CHARACTERS = 6
"""The least that two halves of a story have in common."""
LONGEST_LOOP = 600.0
"""Seconds. A ticker comes round sooner, so a part of a story is not explained by a whole one further off."""


def tell_once(by_segment: Sequence[Sequence[Tracklet]]) -> list[Tracklet]:
    """The first whole showing of each story. What was not read is one line for each run of its ticker."""
    told: dict[int, Tracklet] = {}
    texts: dict[int, str] = {}
    for number, story in enumerate(_spliced([[each for each in group if each.text] for group in by_segment])):
        text = squeezed(story.text)
        near = process.extract(text, texts, scorer=fuzz.partial_ratio, score_cutoff=ALIKE_ABOVE, limit=None)
        if not any(_repeats(story, told[key]) for _, _, key in near):
            for key in [key for _, _, key in near if _repeats(told[key], story)]:
                del told[key], texts[key]
            told[number], texts[number] = story, text
    return [*told.values(), *_unread_runs([each for group in by_segment for each in group if not each.text])]


def _spliced(by_segment: Sequence[Sequence[Tracklet]]) -> list[Tracklet]:
    closed: list[Tracklet] = []
    earlier: list[Tracklet] = []
    for stories in by_segment:
        arrivals = []
        for story in stories:
            joins = [(found, first) for first in earlier if (found := _splice(first, story))]
            if joins:
                (_, story), first = max(joins, key=lambda join: join[0][0])
                earlier.remove(first)
            arrivals.append(story)
        closed, earlier = closed + earlier, arrivals
    return sorted(closed + earlier, key=lambda story: (story.start, story.end))


def _splice(first: Tracklet, second: Tracklet) -> tuple[float, Tracklet] | None:
    """How well the two agree where they overlap, and the story that they make."""
    if second.start >= first.end or not _in_one_band(first, second):
        return None
    head, tail = first.text or "", second.text or ""
    at_head, at_tail, length = SequenceMatcher(None, head, tail, autojunk=False).find_longest_match()
    lead, rest = min(at_head, at_tail), min(len(head) - at_head, len(tail) - at_tail)
    overlap = head[at_head - lead : at_head + rest], tail[at_tail - lead : at_tail + rest]
    # Both showed in one place at one time, so a slip is likelier than a second story.
    if length < min(SPLICE_CHARACTERS, len(head), len(tail)) or not say_the_same(*overlap, POOR_BELOW):
        return None
    opener = first if at_head >= at_tail else second
    closer = first if len(head) - at_head > len(tail) - at_tail else second
    text = max(head[:at_head], tail[:at_tail], key=len) + max(head[at_head:], tail[at_tail:], key=len)
    return length, replace(
        first,
        end=max(first.end, second.end),
        reading=replace(first.reading, text=text, confidence=_confidence(first, second)),
        open_ends=(opener.open_ends[0], closer.open_ends[1]),
    )


def _repeats(story: Tracklet, other: Tracklet) -> bool:
    """Whether `story` is `other` again, or the part of it that showed as the ticker came or went."""
    text, whole = squeezed(story.text), squeezed(other.text)
    parts = [whole]
    if abs(story.start - other.start) < LONGEST_LOOP:
        opened, unfinished = story.open_ends
        parts += [whole[-len(text) :]] * opened + [whole[: len(text)]] * unfinished
    # A headline is long, and one word makes it another: even a poor reading is allowed only a slip.
    confidence = _confidence(story, other)
    return any(say_the_same(text, part, POOR_BELOW if confidence < DOUBTFUL_BELOW else 1) for part in parts)


def _confidence(one: Tracklet, other: Tracklet) -> float:
    return min(one.reading.confidence, other.reading.confidence)


def _unread_runs(unread: list[Tracklet]) -> list[Tracklet]:
    runs: list[Tracklet] = []
    for story in sorted(unread, key=lambda story: story.start):
        for index, run in enumerate(runs):
            if story.start <= run.end and _in_one_band(run, story):
                runs[index] = replace(run, end=max(run.end, story.end))
                break
        else:
            runs.append(story)
    return runs


def _in_one_band(one: Tracklet, other: Tracklet) -> bool:
    return one.box.shared_rows(other.box) >= one.box.height / 2
