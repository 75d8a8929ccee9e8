"""What the index holds for one line: the machine's reading, and apart from it the user's correction."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any, TypeVar

from overtext.errors import UsageError
from overtext.geometry import Box
from overtext.results import DOUBTFUL_BELOW, Role, Track

LONGEST_CORRECTION = 10_000
"""Characters. Far more than fits on a screen."""
_OVERRIDES = ("text", "start", "end", "box", "role", "italic", "confidence")

Item = TypeVar("Item")


class Presence(StrEnum):
    """What the latest scan made of a line. Only a correction keeps one that was not found."""

    FOUND = "found"
    MISSED = "missed"
    """A person saw it in this footage, so it still counts."""
    ADDED = "added"
    """No scan has had it."""
    CUT = "cut"
    """The video has been edited, and no longer has it."""


class Conflict(StrEnum):
    """Why a correction could not simply be carried over. The line is listed until a person has seen it."""

    NOT_DROPPED = "not dropped"
    """A dropped line is now part of this one, or this other text is in its place."""
    MORE_TEXT = "more text"
    """The correction covers only a part of the line."""
    OTHER_TEXT = "other text"
    """The scan reads several different lines where the correction has one."""
    OVERRULED = "overruled"
    """Two copies of the video were corrected differently, and this is the one that gave way."""


@dataclass(frozen=True)
class StoredLine(Track):
    """A cue, or a line that is in no cue. `text` is None when nothing could be read."""

    top: bool = False
    colours: tuple[str | None, ...] = ()
    """Of each row of a cue that has several."""
    near_miss: bool = False
    """It may be a subtitle. If it has that role, it is only a suggestion, since it is in no cue."""
    passage: int | None = None
    """Shared by the rows of a block that has several. They are searched as one text."""
    row: int = 0
    """Its place in the passage."""
    pieces: tuple["StoredLine", ...] = ()
    """The scan's own readings, where a rescan broke a retyped line up and they were joined again."""

    @property
    def identity(self) -> tuple[object, ...]:
        return self.start, self.end, self.box, self.role, self.text


@dataclass(frozen=True)
class Correction:
    """What the user changed. A field left at None follows the machine, also after a rescan."""

    text: str | None = None
    """The machine's own text here means that the user checked it and found it right."""
    start: float | None = None
    end: float | None = None
    box: Box | None = None
    role: Role | None = None
    italic: bool | None = None
    dropped: bool | None = None
    """False keeps a line that would be left out: a suggestion, or one that was cut."""
    unchecked: bool | None = None
    """The text was changed with no look at the picture, as by find and replace, so a doubt remains."""
    conflict: Conflict | None = None
    confidence: float | None = None
    """Of the least sure line that was merged into this one."""
    untimed: bool | None = None
    """It was added with times that are only a guess."""
    overlap_accepted: bool | None = None
    merged: bool | None = None
    """It is dropped because its words are now in another line."""
    ties: tuple[str, ...] | None = None
    """The splits and merges that it took part in. Lines that share one are reverted together."""

    def __post_init__(self) -> None:
        if self.text is not None and not self.text.strip():
            raise UsageError("the text is empty; drop the line instead")
        if self.text is not None and len(self.text) > LONGEST_CORRECTION:
            raise UsageError(f"the text is longer than {LONGEST_CORRECTION:,} characters")
        if not all(0 <= time < math.inf for time in (self.start, self.end) if time is not None):
            raise UsageError("a line must start at 0 or later")

    def __bool__(self) -> bool:
        return self != _NO_CORRECTION


_NO_CORRECTION = Correction()


@dataclass(frozen=True)
class Entry:
    reading: StoredLine
    correction: Correction = _NO_CORRECTION
    anchor: StoredLine | None = None
    """The reading that the user corrected, which may be from an earlier scan."""
    presence: Presence = Presence.FOUND
    number: int | None = None
    """Given when it is stored. It stays while rescans find the same line, and never passes to another."""

    @property
    def shown(self) -> StoredLine:
        """The reading with its correction applied."""
        if not self.correction:
            return self.reading
        changes = {
            name: value for name in _OVERRIDES if (value := getattr(self.correction, name)) is not None
        }
        if self.checked:
            changes |= {"confidence": 1.0, "unreadable": False}
        if "italic" in changes or changes.get("text", self.reading.text) != self.reading.text:
            changes["slanted"] = ()
        if "role" in changes:
            changes["role_confidence"] = 1.0
        return replace(self.reading, **changes)

    @property
    def checked(self) -> bool:
        """A person has compared its text with the picture."""
        return self.correction.text is not None and not self.correction.unchecked

    @property
    def suggested(self) -> bool:
        return self.reading.near_miss and self.reading.role == Role.SUBTITLE

    @property
    def dropped(self) -> bool:
        """It is neither searched nor exported."""
        if self.correction.dropped is not None:
            return self.correction.dropped
        return self.suggested or self.presence == Presence.CUT

    @property
    def doubtful(self) -> bool:
        """It deserves a look. Scene text is often half hidden, and would bury the lines that matter."""
        line, change = self.shown, self.correction
        if change.conflict or (change.untimed and not self.dropped):
            return True
        if line.near_miss and not self.checked and (change.role, change.dropped) == (None, None):
            return True
        unsure = line.text is None or line.confidence < DOUBTFUL_BELOW
        return unsure and not self.dropped and line.role != Role.SCENE

    def corrected(self, **changes: Any) -> "Entry":
        correction = replace(self.correction, **changes)
        anchor = self.anchor or replace(self.reading, pieces=())
        return replace(self, correction=correction, anchor=anchor if correction else None)


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.reading.start, entry.reading.box.top))


def machine_entries(entries: Iterable[Entry]) -> list[Entry]:
    """What the latest scan has of these lines, with no corrections."""
    return [
        Entry(reading, number=None if place else entry.number)
        for entry in entries
        if entry.presence == Presence.FOUND
        for place, reading in enumerate(entry.reading.pieces or [entry.reading])
    ]


def joined_ties(entries: Iterable[Entry], *more: str) -> tuple[str, ...] | None:
    return tuple(sorted({*more, *(tie for entry in entries for tie in entry.correction.ties or ())})) or None


def tied_groups(entries: Sequence[Entry]) -> list[list[Entry]]:
    """The lines that splits and merges have connected. Any other line is a group of its own."""
    return linked_groups(entries, lambda entry: entry.correction.ties or ())


def linked_groups(items: Sequence[Item], links: Callable[[Item], Iterable[object]]) -> list[list[Item]]:
    """Items that share a link are in one group, also through other items. The order is kept."""
    parents = list(range(len(items)))

    def root(place: int) -> int:
        while parents[place] != place:
            parents[place] = parents[parents[place]]
            place = parents[place]
        return place

    holders: dict[object, int] = {}
    for place, item in enumerate(items):
        for link in links(item):
            parents[root(place)] = root(holders.setdefault(link, place))
    groups: dict[int, list[Item]] = {}
    for place, item in enumerate(items):
        groups.setdefault(root(place), []).append(item)
    return list(groups.values())


def entry_document(entry: Entry) -> dict[str, Any]:
    """For JSON, without the fields that are at their default. It is decoded as an `Entry`."""
    return {
        name: set_fields(value) if isinstance(value, StoredLine | Correction) else value
        for name, value in set_fields(entry).items()
    }


def set_fields(value: StoredLine | Correction | Entry) -> dict[str, Any]:
    """Those that are not at their default."""
    return {one.name: set_to for one in fields(value) if (set_to := getattr(value, one.name)) != one.default}
