"""Carrying corrections over to a new scan, whose boxes, times and readings may all differ a little."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz

from overtext.archive.entries import Entry, Presence, Reading
from overtext.geometry import Box, enclose
from overtext.results import Role, Span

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
"""Share of a line's time and box that lies within a corrected line when it is a piece of that line."""
LINES_TO_TELL_VIDEOS_APART = 3
SHARED_BY_OTHER_VIDEOS = 0.1
"""Share of their lines that unrelated videos may have in common: a logo, a title, "Yes."."""


class Landmark(NamedTuple):
    """A sentence that both scans hold once, and how many seconds later the new scan has it."""

    time: float
    shift: float


def carry_over(
    before: Sequence[Entry], readings: Sequence[Reading], duration: float, *, same_footage: bool
) -> list[Entry]:
    """The new readings in order of time, with every correction of `before` on its line or standing alone."""
    corrected = [entry for entry in before if entry.correction]
    landmarks = [] if same_footage else _landmarks(before, readings)
    # Another sentence may have the time and place of a line that was cut, so only its text can find it.
    by_place = [same_footage and entry.presence != Presence.CUT for entry in corrected]
    candidates = [
        (score, which, place, shift)
        for which, entry in enumerate(corrected)
        for shift in (0.0, *_neighbours_shifts(entry.reading.start, landmarks))
        for place, score in _scores(_shifted(entry, shift), readings, by_place[which])
    ]
    free = dict(enumerate(readings))
    matches: dict[int, tuple[float, list[Reading]]] = {}
    for _, which, place, shift in sorted(candidates, reverse=True):
        if which not in matches and place in free:
            matches[which] = shift, [free.pop(place)]

    entries = []
    for which, entry in enumerate(corrected):
        shifts = _neighbours_shifts(entry.reading.start, landmarks) or [0.0]
        shift, found = matches.get(which, (shifts[0], []))
        moved = _shifted(entry, shift)
        found += [free.pop(place) for place in list(free) if _is_piece(free[place], moved, by_place[which])]
        if found:
            entries.append(_on_line(moved, _joined(found)))
        elif entry.presence == Presence.CUT or (
            not same_footage and _was_cut(entry.reading, shifts, readings, duration)
        ):
            entries.append(replace(entry, presence=Presence.CUT))
        else:
            entries.append(replace(moved, presence=Presence.MISSED))
    entries += [Entry(reading) for reading in free.values()]
    return sorted(entries, key=lambda entry: (entry.reading.start, entry.reading.box.top))


def resized(entry: Entry, across: float, down: float) -> Entry:
    """The entry as it would be in the same video at another size."""

    def scale(box: Box) -> Box:
        return Box(*(round(edge * factor) for edge, factor in zip(box, (across, down) * 2, strict=True)))

    def resize(line: Reading) -> Reading:
        path = tuple(point._replace(box=scale(point.box)) for point in line.path)
        return replace(line, box=scale(line.box), path=path)

    return replace(entry, reading=resize(entry.reading), anchor=entry.anchor and resize(entry.anchor))


def is_another_video(before: Sequence[Entry], readings: Sequence[Reading], carried: Sequence[Entry]) -> bool:
    """Next to none of the text is shared; where there is little text, no corrected line was found either."""
    old = {entry.reading.text for entry in before if entry.presence == Presence.FOUND} - {None}
    new = {reading.text for reading in readings} - {None}
    fewer = min(len(old), len(new))
    recognised = any(entry.correction and entry.presence == Presence.FOUND for entry in carried)
    if fewer < LINES_TO_TELL_VIDEOS_APART and recognised:
        return False
    return len(old & new) <= SHARED_BY_OTHER_VIDEOS * fewer


def _landmarks(before: Sequence[Entry], readings: Sequence[Reading]) -> list[Landmark]:
    def starts(lines: Sequence[Reading]) -> dict[str, float]:
        uses = Counter(line.text for line in lines)
        return {line.text: line.start for line in lines if line.text and uses[line.text] == 1}

    old, new = starts([one.reading for one in before if one.presence == Presence.FOUND]), starts(readings)
    return sorted(Landmark(old[text], new[text] - old[text]) for text in old.keys() & new.keys())


def _neighbours_shifts(time: float, landmarks: list[Landmark]) -> list[float]:
    """How far a trim or a cut has moved the sentences on either side, the nearest first."""
    place = bisect(landmarks, (time, 0.0))
    neighbours = sorted(landmarks[max(0, place - 1) : place + 1], key=lambda mark: abs(mark.time - time))
    return [mark.shift if abs(mark.shift) > TIME_SLACK else 0.0 for mark in neighbours]


def _on_line(entry: Entry, reading: Reading) -> Entry:
    change = entry.correction
    if change and entry.shown.role == Role.SUBTITLE and reading.role != Role.SUBTITLE:
        # A cue that the user worked on must not slip out of the subtitles.
        change = replace(change, role=Role.SUBTITLE)
    return Entry(reading, change, entry.anchor)


def _was_cut(line: Reading, shifts: list[float], readings: Sequence[Reading], duration: float) -> bool:
    """Its neighbours have closed up, it falls outside the video, or something else shows in its place."""
    line = replace(line, start=line.start + shifts[0], end=line.end + shifts[0])
    return (
        max(shifts) - min(shifts) > TIME_SLACK
        or not 0 < (line.start + line.end) / 2 < duration
        or any(_time_overlap(line, other) >= SAME_TIME and line.box.iou(other.box) > 0 for other in readings)
    )


def _shifted(entry: Entry, seconds: float) -> Entry:
    def move(start: float, end: float) -> Span:
        later = max(seconds, -start) if end + seconds <= 0 else seconds
        return Span(round(max(0.0, start + later), 6), round(end + later, 6))

    def shift(line: Reading) -> Reading:
        start, end = move(line.start, line.end)
        return replace(line, start=start, end=end)

    if not seconds:
        return entry
    change = entry.correction
    if change and change.times:
        change = replace(change, times=move(*change.times))
    return Entry(shift(entry.reading), change, entry.anchor and shift(entry.anchor), entry.presence)


def _versions(entry: Entry) -> list[Reading]:
    """A line is known by what the user saw, by its latest reading, and by what the user made of it."""
    return [entry.anchor or entry.reading, entry.reading, entry.shown]


def _scores(entry: Entry, readings: Sequence[Reading], same_footage: bool) -> list[tuple[int, float]]:
    versions = _versions(entry)
    first = min(line.start for line in versions) - TIME_SLACK
    last = max(line.end for line in versions) + TIME_SLACK
    scores = []
    for place, reading in enumerate(readings):
        if reading.end < first or reading.start > last:
            continue
        time = max(_time_overlap(line, reading) for line in versions)
        box = max(line.box.iou(reading.box) for line in versions)
        text = max(fuzz.ratio(line.text or "", reading.text) if reading.text else 0 for line in versions)
        in_place = box >= SAME_PLACE and (same_footage or text >= RELATED_TEXT or reading.text is None)
        if time >= SAME_TIME and (in_place or (text >= SAME_TEXT and (box > 0 or not same_footage))):
            scores.append((place, time + box + text / 100))
        elif text >= SAME_TEXT and box >= SAME_PLACE and _share_during(versions[0], reading) >= PIECE_INSIDE:
            # The earlier scan had caught only a part of the line's time.
            scores.append((place, time))
    return scores


def _time_overlap(one: Reading, other: Reading) -> float:
    shared = min(one.end, other.end) - max(one.start, other.start) + 2 * TIME_SLACK
    return shared / (max(one.end, other.end) - min(one.start, other.start) + 2 * TIME_SLACK)


def _share_during(part: Reading, whole: Reading) -> float:
    if part.end == part.start:
        return float(whole.start <= part.start <= whole.end)
    return (min(part.end, whole.end) - max(part.start, whole.start)) / (part.end - part.start)


def _is_piece(reading: Reading, entry: Entry, same_footage: bool) -> bool:
    """The new scan broke the corrected line up, in time or into rows."""
    whole = entry.anchor or entry.reading
    if reading.start > whole.end or _share_during(reading, whole) < PIECE_INSIDE:
        return False
    if reading.box.share_inside(whole.box) < PIECE_INSIDE:
        return False
    if reading.text is None or whole.text is None:
        return same_footage
    return any(fuzz.partial_ratio(line.text or "", reading.text) >= RELATED_TEXT for line in _versions(entry))


def _joined(pieces: list[Reading]) -> Reading:
    if len(pieces) == 1:
        return pieces[0]
    rows: list[Reading] = []
    for piece in sorted(pieces, key=lambda line: (line.text is None, -line.box.area, -line.confidence)):
        if all(piece.box.share_inside(row.box) < SAME_PLACE for row in rows):
            rows.append(piece)
    return replace(
        rows[0],
        start=min(piece.start for piece in pieces),
        end=max(piece.end for piece in pieces),
        box=enclose(piece.box for piece in pieces),
        text="\n".join(row.text for row in sorted(rows, key=lambda row: row.box.top) if row.text) or None,
    )
