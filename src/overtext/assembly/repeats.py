"""Telling each story of a ticker once, however often it comes round and wherever a seam cuts it."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from overtext.results import DOUBTFUL_BELOW
from overtext.tracking.segment import Tracklet, digits, squeezed

ALIKE_ABOVE = 85
"""Percent of likeness between two readings of the same words."""
SPLICE_CHARACTERS = 6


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
    return [*told.values(), *_runs([each for group in by_segment for each in group if not each.text])]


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
    if length < min(SPLICE_CHARACTERS, len(head), len(tail)) or not _alike(*overlap, first, second):
        return None
    opening = head[:at_head] if at_head >= at_tail else tail[:at_tail]
    text = opening + max(head[at_head:], tail[at_tail:], key=len)
    confidence = min(first.confidence, second.confidence)
    return length, replace(first, end=max(first.end, second.end), text=text, confidence=confidence)


def _repeats(story: Tracklet, other: Tracklet) -> bool:
    """Whether `story` is `other` again, or the part of it that showed as the video began or ended."""
    text, whole = story.text or "", other.text or ""
    parts = whole, whole[: len(text)], whole[-len(text) :]
    return len(text) <= len(whole) + 2 and any(_alike(text, part, story, other) for part in parts)


def _alike(one: str, other: str, *readings: Tracklet) -> bool:
    """Sure readings may differ by a slip, but not by a word: "North" for "South" is another story."""
    if digits(one) != digits(other) or fuzz.ratio(one, other) < ALIKE_ABOVE:
        return False
    doubtful = min(reading.confidence for reading in readings) < DOUBTFUL_BELOW
    return doubtful or Levenshtein.distance(squeezed(one), squeezed(other)) <= 1


def _runs(unread: list[Tracklet]) -> list[Tracklet]:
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
