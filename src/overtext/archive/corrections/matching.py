"""Finding the lines of one scan in another, whose boxes, times and readings may all differ a little."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import NamedTuple

from rapidfuzz import fuzz

from overtext.archive.store.entries import Entry, Presence, StoredLine, machine_entries
from overtext.geometry import Box
from overtext.results import DOUBTFUL_BELOW

TIME_SLACK = 0.25
"""Seconds added to both ends before times are compared, so that a few frames matter little in a short cue."""
SAME_TIME = 0.5
"""Shared part of two spans (over their union) from which they can be one line's."""
SAME_PLACE = 0.5
"""The same for boxes. A single row against a cue of two rows stays under it."""
RELATED_TEXT = 60
"""Likeness, of 100, that tells a misreading from another sentence when the footage may have changed."""
SAME_TEXT = 80
"""Likeness, of 100, that makes up for a box or a span of quite another size."""
PIECE_INSIDE = 0.8
"""Share of a line's time and box that lies within another line when it is a piece of that line."""
MISREAD_LENGTH = 1.15
"""Misreading makes a text longer by up to this factor, and by one character. The rest is more text."""
LANDMARKS_POLLED = 2
"""On either side of a landmark. Their median tells a trim of a few frames from one line's jitter."""


class Landmark(NamedTuple):
    """A sentence that both scans hold once, and how many seconds later the new scan has it."""

    time: float
    shift: float


@dataclass
class Claim:
    """A corrected line, and the places of the new readings that it has become or is a part of."""

    before: Entry
    shifts: list[float]
    """How far its neighbours have moved, the nearest first."""
    same_pixels: bool
    """Then its time and place are enough to find it, whatever is read there."""
    entry: Entry
    """On the new scan's clock."""
    shift: float
    """The seconds by which it was moved to that clock."""
    places: list[int] = field(default_factory=list)


class Matching(NamedTuple):
    unchanged: dict[int, Entry]
    """By place, the earlier line that a reading plainly is."""
    claims: list[Claim]
    """The other corrected lines."""
    uncorrected: list[StoredLine]
    """The other lines that were in use, on the new scan's clock."""
    found_before: list[StoredLine]
    """The earlier scan's own readings, on the new scan's clock."""


def match(
    before: Sequence[Entry], readings: Sequence[StoredLine], landmarks: list[Landmark], *, same_footage: bool
) -> Matching:
    unchanged = _unchanged(before, readings)
    settled = set(map(id, unchanged.values()))
    claims, uncorrected = [], []
    found_before = [entry.reading for entry in unchanged.values()]
    for entry in (entry for entry in before if id(entry) not in settled):
        shifts = neighbours_shifts(entry.reading.start, landmarks)
        if entry.presence == Presence.FOUND:
            found_before.append(shifted(entry, shifts[0]).reading)
        if entry.correction:
            # Another sentence may have the time and place of a line that was cut, or that was added.
            same_pixels = same_footage and entry.presence not in (Presence.CUT, Presence.ADDED)
            claims.append(Claim(entry, shifts, same_pixels, shifted(entry, shifts[0]), shifts[0]))
        elif not entry.dropped:
            uncorrected.append(shifted(entry, shifts[0]).reading)
    free = {place: reading for place, reading in enumerate(readings) if place not in unchanged}
    _stake(claims, free, uncorrected, found_before)
    unclaimed = free.keys() - {place for claim in claims for place in claim.places}
    for place, entry in list(unchanged.items()):
        # The line itself is as it was, but the scan may now have a row or a stretch that the user supplied.
        line = entry.shown
        near = (one for one in unclaimed if free[one].start <= line.end and line.start <= free[one].end)
        if entry.correction.text and (
            pieces := [one for one in near if _is_piece(free[one], entry, same_footage)]
        ):
            claims.append(
                Claim(unchanged.pop(place), [0.0], same_footage, entry, 0.0, [place, *sorted(pieces)])
            )
            unclaimed -= set(pieces)
    return Matching(unchanged, claims, uncorrected, found_before)


def versions(entry: Entry) -> list[StoredLine]:
    """A line is known by what the user saw, by its latest reading, and by what the user made of it."""
    return [entry.anchor or entry.reading, entry.reading, entry.shown]


def says_more(reading: StoredLine, *entries: Entry) -> bool:
    """It has text beyond that of these lines, such as another row."""
    known = [max((line.text or "" for line in versions(entry)), key=len) for entry in entries]
    text, length = reading.text or "", sum(map(len, known)) + len(known)
    more_rows = text.count("\n") >= sum(one.count("\n") + 1 for one in known)
    return len(text) > length * (1 if more_rows else MISREAD_LENGTH)


def coincide(one: StoredLine, other: StoredLine) -> bool:
    """One of them lies mostly within the other, in time and in place."""
    during = max(_share_during(one, other), _share_during(other, one))
    inside = max(one.box.share_inside(other.box), other.box.share_inside(one.box))
    return during >= SAME_TIME and inside >= SAME_PLACE


def time_overlap(one: StoredLine, other: StoredLine) -> float:
    shared = min(one.end, other.end) - max(one.start, other.start) + 2 * TIME_SLACK
    return shared / (max(one.end, other.end) - min(one.start, other.start) + 2 * TIME_SLACK)


def resized(entry: Entry, across: float, down: float) -> Entry:
    """The entry as it would be in the same video at another size."""

    def scale(box: Box) -> Box:
        return Box(*(round(edge * factor) for edge, factor in zip(box, (across, down) * 2, strict=True)))

    def resize(line: StoredLine) -> StoredLine:
        path = tuple(point._replace(box=scale(point.box)) for point in line.path)
        return replace(line, box=scale(line.box), path=path, quad=None)

    if across == down == 1:
        return entry
    change = replace(entry.correction, box=entry.correction.box and scale(entry.correction.box))
    return replace(
        entry, reading=resize(entry.reading), correction=change, anchor=entry.anchor and resize(entry.anchor)
    )


def _unchanged(before: Sequence[Entry], readings: Sequence[StoredLine]) -> dict[int, Entry]:
    """A corrected line must be read exactly as before; any other, with its text at about its time."""
    exact = {entry.reading.identity: entry for entry in before if entry.presence == Presence.FOUND}
    found = {place: exact.pop(one.identity) for place, one in enumerate(readings) if one.identity in exact}
    by_text: dict[str | None, list[Entry]] = {}
    for entry in exact.values():
        if not entry.correction:
            by_text.setdefault(entry.reading.text, []).append(entry)
    settled = set(map(id, found.values()))
    corrected = [one for one in before if one.correction and not one.dropped and id(one) not in settled]
    spans = [(entry.shown.start, entry.shown.end, entry) for entry in corrected]
    for place, reading in enumerate(readings):
        alike = [] if place in found else by_text.get(reading.text, [])
        same = next((one for one in alike if _is_about_the_same(one.reading, reading)), None)
        during = (entry for start, end, entry in spans if start < reading.end and reading.start < end)
        # It may have swallowed a short neighbour that was corrected.
        if same and not any(_holds(reading, entry) for entry in during):
            found[place] = same
            alike.remove(same)
    return found


def _is_about_the_same(one: StoredLine, other: StoredLine) -> bool:
    return time_overlap(one, other) >= PIECE_INSIDE and coincide(one, other)


def _is_again(reading: StoredLine, earlier: StoredLine) -> bool:
    alike = fuzz.ratio(reading.text or "", earlier.text or "") >= SAME_TEXT
    return alike and _is_about_the_same(reading, earlier) and not says_more(reading, Entry(earlier))


def _stake(
    claims: list[Claim],
    free: dict[int, StoredLine],
    uncorrected: list[StoredLine],
    found_before: list[StoredLine],
) -> None:
    """Give each claim its likeliest reading, then its pieces. One with none may share a longer reading."""

    def nearby(entry: Entry) -> Iterator[tuple[int, StoredLine]]:
        first = min(line.start for line in versions(entry)) - TIME_SLACK
        last = max(line.end for line in versions(entry)) + TIME_SLACK
        near = {place: one for place, one in free.items() if one.end >= first and one.start <= last}
        if entry.presence in (Presence.ADDED, Presence.MISSED):
            # It stood beside the earlier scan's lines, so it is none of those that were only read again.
            beside = [one for one in found_before if one.end >= first and one.start <= last]
            near = {
                place: one for place, one in near.items() if not any(_is_again(one, old) for old in beside)
            }
        yield from (_droppable(near, entry, uncorrected) if entry.correction.dropped else near).items()

    candidates = [
        (not entry.dropped, score, which, place, -rank, shift, entry)
        for which, claim in enumerate(claims)
        for rank, shift in enumerate(dict.fromkeys([*claim.shifts, 0.0]))
        for entry in [shifted(claim.before, shift)]
        for place, reading in nearby(entry)
        if (score := _score(reading, entry, claim.same_pixels)) is not None
    ]
    taken: set[int] = set()
    for _, _, which, place, _, shift, entry in sorted(candidates, key=lambda one: one[:5], reverse=True):
        if not claims[which].places and place not in taken:
            claims[which].entry, claims[which].shift, claims[which].places = entry, shift, [place]
            taken.add(place)
    # A dropped line comes first here: its reading may also be a piece of the line that it was merged into.
    for claim in sorted(claims, key=lambda claim: not claim.entry.correction.dropped):
        for place, reading in nearby(claim.entry):
            if place not in taken and _is_piece(reading, claim.entry, claim.same_pixels):
                claim.places.append(place)
                taken.add(place)
    for claim in claims:
        if not claim.entry.correction.dropped:
            claim.places += [
                place
                for place, reading in nearby(claim.entry)
                if not (claim.places and place in taken) and _holds(reading, claim.entry)
            ]


def _score(reading: StoredLine, entry: Entry, same_pixels: bool) -> float | None:
    known = versions(entry)
    time = max(time_overlap(line, reading) for line in known)
    box = max(line.box.iou(reading.box) for line in known)
    text = max(fuzz.ratio(line.text or "", reading.text) if reading.text else 0 for line in known)
    in_place = box >= SAME_PLACE and (same_pixels or text >= RELATED_TEXT or reading.text is None)
    if time >= SAME_TIME and (in_place or (text >= SAME_TEXT and (box > 0 or not same_pixels))):
        return time + box + text / 100
    if text >= SAME_TEXT and box >= SAME_PLACE and _share_during(known[0], reading) >= PIECE_INSIDE:
        return time  # The earlier scan had caught only a part of the line's time.
    return None


def _may_drop(reading: StoredLine, dropped: Entry, uncorrected: list[StoredLine]) -> bool:
    """It is the dropped text and no more, and stands for no line that the user left in."""
    line = dropped.anchor or dropped.reading
    if reading.text is None:
        return True
    return (
        _share_during(reading, line) >= PIECE_INSIDE
        and not says_more(reading, dropped)
        and _likeness(reading, dropped) >= SAME_TEXT
        and not any(coincide(other, reading) for other in uncorrected)
    )


def _droppable(
    near: dict[int, StoredLine], dropped: Entry, uncorrected: list[StoredLine]
) -> dict[int, StoredLine]:
    """Where the scan has the dropped text itself, a sure reading that is only like it is another line."""
    alike = {place: one for place, one in near.items() if _may_drop(one, dropped, uncorrected)}
    text = (dropped.anchor or dropped.reading).text
    if not text or all(one.text != text for one in alike.values()):
        return alike
    return {
        place: one
        for place, one in alike.items()
        if one.confidence < DOUBTFUL_BELOW or (one.text or "") in text
    }


def _is_piece(reading: StoredLine, entry: Entry, same_pixels: bool) -> bool:
    """The new scan broke the line up, in time or into rows, or found a part that the user had supplied."""
    whole, shown = entry.anchor or entry.reading, entry.shown
    if says_more(reading, entry) and whole.text:
        return False
    if _share_during(reading, whole) >= PIECE_INSIDE and reading.box.share_inside(whole.box) >= PIECE_INSIDE:
        return (
            same_pixels
            if reading.text is None or whole.text is None
            else _likeness(reading, entry) >= RELATED_TEXT
        )
    return (
        _share_during(reading, shown) >= PIECE_INSIDE
        and reading.box.shared_rows(shown.box) > -reading.box.height
        and _likeness(reading, entry) >= SAME_TEXT
    )


def _holds(reading: StoredLine, entry: Entry) -> bool:
    """The new scan joined the line to another, or found more of it."""
    shown = entry.shown
    # A text that the user typed may have a row that the box lacks.
    known = [
        *versions(entry),
        replace(shown, box=shown.box.grow(0, reading.box.height * bool(entry.correction.text))),
    ]
    return any(coincide(line, reading) for line in known) and _likeness(reading, entry) >= SAME_TEXT


def _likeness(reading: StoredLine, entry: Entry) -> float:
    """Of 100, between the shorter text and the best part of the longer."""
    known = (line.text for line in versions(entry) if line.text)
    return max((fuzz.partial_ratio(text, reading.text or "") for text in known), default=0.0)


def _share_during(part: StoredLine, whole: StoredLine) -> float:
    if part.end == part.start:
        return float(whole.start <= part.start <= whole.end)
    return (min(part.end, whole.end) - max(part.start, whole.start)) / (part.end - part.start)


def find_landmarks(before: Sequence[Entry], readings: Sequence[StoredLine]) -> list[Landmark]:
    def unique(lines: Sequence[StoredLine]) -> dict[str, StoredLine]:
        uses = Counter(line.text for line in lines)
        return {line.text: line for line in lines if line.text and uses[line.text] == 1}

    def shift(one: StoredLine, other: StoredLine) -> float:
        # The trim may have cut into the first line.
        return round(other.start - one.start if one.start and other.start else other.end - one.end, 6)

    old, new = unique([one.reading for one in machine_entries(before)]), unique(readings)
    marks = sorted(Landmark(old[text].start, shift(old[text], new[text])) for text in old.keys() & new.keys())

    def steadied(place: int, own: float) -> float:
        near = marks[max(0, place - LANDMARKS_POLLED) : place + LANDMARKS_POLLED + 1]
        return median_low(mark.shift for mark in near if abs(mark.shift - own) <= TIME_SLACK)

    return [Landmark(mark.time, steadied(place, mark.shift)) for place, mark in enumerate(marks)]


def neighbours_shifts(time: float, landmarks: list[Landmark]) -> list[float]:
    """How far a trim or a cut has moved the sentences on either side, the nearest first."""
    place = bisect(landmarks, time, key=lambda mark: mark.time)
    neighbours = sorted(landmarks[max(0, place - 1) : place + 1], key=lambda mark: abs(mark.time - time))
    return [mark.shift for mark in neighbours] or [0.0]


def shifted(entry: Entry, seconds: float) -> Entry:
    if not seconds:
        return entry
    if min(line.end for line in versions(entry)) + seconds <= 0:
        seconds = -min(line.start for line in versions(entry))

    def moved(time: float) -> float:
        return round(max(0.0, time + seconds), 6)

    def shift(line: StoredLine) -> StoredLine:
        return replace(line, start=moved(line.start), end=moved(line.end))

    start, end = (
        None if time is None else moved(time) for time in (entry.correction.start, entry.correction.end)
    )
    change = replace(entry.correction, start=start, end=end)
    return replace(
        entry, reading=shift(entry.reading), correction=change, anchor=entry.anchor and shift(entry.anchor)
    )
