"""Keeping the user's splits and merges where a rescan cuts the same words into other lines.

Say the user merged B and C, and the new scan reads "A B" and "C". No line of the new scan can take that
correction without losing or doubling words. So A and "B C" stay as they were shown, and the new readings
are hidden behind them, to come back on Revert.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz

from overtext.archive.corrections.matching import (
    MISREAD_LENGTH,
    RELATED_TEXT,
    SAME_PLACE,
    SAME_TEXT,
    TIME_SLACK,
    Landmark,
    neighbours_shifts,
    shifted,
)
from overtext.archive.store.entries import Entry, Presence, StoredLine, in_order, joined_ties, linked_groups

TIME_SLOTS = 1000
"""A video is cut into so many, and a line is compared only with the readings in its own."""


class Recut(NamedTuple):
    """Earlier lines and new readings that hold the same words, by their places in their lists."""

    lines: list[int]
    readings: list[int]
    entries: list[Entry]
    """What stands for them all."""


def find_recuts(
    before: Sequence[Entry], readings: Sequence[StoredLine], landmarks: list[Landmark]
) -> list[Recut]:
    """Only where the corrections cannot follow the new lines.

    That is so for splits and merges, and for a typed or dropped text whose boundary has moved.
    """
    if not any(map(_sets_words, before)):
        return []
    old = [shifted(entry, neighbours_shifts(entry.reading.start, landmarks)[0]) for entry in before]
    partners = _partners(old, readings)
    recuts = []
    for lines in linked_groups(
        range(len(old)), lambda one: [*partners[one], *(old[one].correction.ties or ())]
    ):
        places = sorted({place for one in lines for place in partners[one]})
        linked = [old[one] for one in lines if partners[one]]
        one_to_one = len(linked) == len(places) == sum(len(partners[one]) for one in lines)
        tied = any(old[one].correction.ties for one in lines)
        crossed = min(len(linked), len(places)) > 1 and any(map(_sets_words, linked))
        if (
            not one_to_one
            and (tied or crossed)
            and all(old[one].presence != Presence.CUT for one in lines)
            and all(partners[one] or old[one].presence != Presence.FOUND for one in lines)
            and _same_words([entry.reading for entry in in_order(linked)], [readings[one] for one in places])
        ):
            entries = _kept([old[one] for one in lines], [readings[one] for one in places])
            recuts.append(Recut(lines, places, list(entries)))
    return recuts


def _sets_words(entry: Entry) -> bool:
    return bool(entry.correction.text or entry.correction.dropped)


def _partners(old: Sequence[Entry], readings: Sequence[StoredLine]) -> list[list[int]]:
    """For each earlier line, the readings that share words with it at the same time and place."""
    longest = max((line.end for line in (*readings, *(entry.reading for entry in old))), default=0.0)

    def slots(line: StoredLine) -> range:
        return range(
            int(line.start / (longest + 1) * TIME_SLOTS), int(line.end / (longest + 1) * TIME_SLOTS) + 1
        )

    by_slot: dict[int, list[int]] = {}
    for place, reading in enumerate(readings):
        for slot in slots(reading):
            by_slot.setdefault(slot, []).append(place)
    partners = []
    for entry in old:
        near = {place for slot in slots(entry.reading) for place in by_slot.get(slot, ())}
        partners.append([place for place in sorted(near) if _share_words(entry.reading, readings[place])])
    # A line that the earlier scan lacked gets only what none of that scan's lines accounts for.
    taken = {
        one
        for entry, own in zip(old, partners, strict=True)
        if entry.presence == Presence.FOUND
        for one in own
    }
    return [
        own if entry.presence == Presence.FOUND else [one for one in own if one not in taken]
        for entry, own in zip(old, partners, strict=True)
    ]


def _share_words(one: StoredLine, other: StoredLine) -> bool:
    shortest = min(one.end - one.start, other.end - other.start)
    return (
        min(one.end, other.end) - max(one.start, other.start) > min(TIME_SLACK, shortest / 2)
        and max(one.box.share_inside(other.box), other.box.share_inside(one.box)) >= SAME_PLACE
        and bool(one.text and other.text)
        and fuzz.partial_ratio(one.text or "", other.text or "") >= RELATED_TEXT
    )


def _same_words(old: Sequence[StoredLine], new: Sequence[StoredLine]) -> bool:
    """The new text is no longer than a misreading of one line would make it."""
    was, now = (["".join((line.text or "").split()) for line in lines] for lines in (old, new))
    was, now = (
        list(dict.fromkeys(was)),
        list(dict.fromkeys(now)),
    )  # A line may be read in pieces that repeat it.
    extra = sum(map(len, now)) - sum(map(len, was))
    return (
        extra <= 1 + (MISREAD_LENGTH - 1) * min(map(len, was))
        and fuzz.ratio("".join(was), "".join(now)) >= SAME_TEXT
    )


def tie_of(reading: StoredLine) -> str:
    """For lines that a rescan has made into parts of this reading."""
    return f"rescan-{reading.start}-{reading.box.left}-{reading.box.top}"


def _kept(old: Sequence[Entry], readings: Sequence[StoredLine]) -> Iterator[Entry]:
    ties = joined_ties(old, tie_of(readings[0]))
    for reading in readings:
        yield Entry(reading).corrected(dropped=True, merged=True, ties=ties)
    for entry in old:
        if entry.presence != Presence.FOUND:
            yield entry.corrected(ties=ties)
        elif not entry.correction.merged:
            line = entry.shown
            fixed = entry.corrected(
                **{name: getattr(line, name) for name in ("text", "start", "end", "box", "role")},
                unchecked=None if entry.checked else True,
                ties=ties,
            )
            # Like the second half of a split, it has no reading of its own.
            reading = replace(line, text=None, pieces=(), passage=None)
            yield replace(fixed, reading=reading, anchor=reading, presence=Presence.ADDED)
