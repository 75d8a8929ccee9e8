"""Carrying corrections over to a new scan: none is lost, none gives its text twice, none hides other text."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from rapidfuzz import fuzz

from overtext.archive.corrections.matching import (
    RELATED_TEXT,
    SAME_PLACE,
    SAME_TEXT,
    SAME_TIME,
    TIME_SLACK,
    Claim,
    Landmark,
    coincide,
    find_landmarks,
    match,
    says_more,
    shifted,
    time_overlap,
    versions,
)
from overtext.archive.corrections.partial_text import spliced
from overtext.archive.corrections.recuts import find_recuts, tie_of
from overtext.archive.store.entries import (
    Conflict,
    Correction,
    Entry,
    Presence,
    StoredLine,
    in_order,
    joined_ties,
    linked_groups,
    set_fields,
)
from overtext.geometry import enclose
from overtext.results import DOUBTFUL_BELOW, Role

LINES_TO_TELL_VIDEOS_APART = 3
SHARED_BY_OTHER_VIDEOS = 0.1
"""Share of their lines that unrelated videos may have in common: a logo, a title, "Yes."."""


def carry_over(
    before: Sequence[Entry], readings: Sequence[StoredLine], duration: float, *, same_footage: bool
) -> list[Entry]:
    """The new readings in order of time, with every correction of `before` on its line or standing alone."""
    landmarks = [] if same_footage else find_landmarks(before, readings)
    recuts = find_recuts(before, readings, landmarks)
    settled_lines = {place for recut in recuts for place in recut.lines}
    settled_readings = {place for recut in recuts for place in recut.readings}
    others = _line_by_line(
        [entry for place, entry in enumerate(before) if place not in settled_lines],
        [reading for place, reading in enumerate(readings) if place not in settled_readings],
        landmarks,
        duration,
        same_footage,
    )
    return in_order([*others, *(entry for recut in recuts for entry in recut.entries)])


def _line_by_line(
    before: Sequence[Entry],
    readings: Sequence[StoredLine],
    landmarks: list[Landmark],
    duration: float,
    same_footage: bool,
) -> list[Entry]:
    unchanged, claims, uncorrected, found_before = match(
        before, readings, landmarks, same_footage=same_footage
    )
    entries = [_on_line(entry, readings[place]) for place, entry in unchanged.items()]
    fresh = {place: reading for place, reading in enumerate(readings) if place not in unchanged}
    claimants: dict[int, list[Entry]] = {}
    claim_counts = Counter(place for claim in claims for place in claim.places)
    for claim in claims:
        if claim.entry.correction.text:
            _join_pieces(claim, fresh, [place for place in claim.places if claim_counts[place] == 1])
        for place, entry in _spread(claim, fresh):
            claimants.setdefault(place, []).append(entry)
    lost = [claim for claim in claims if not claim.places and replace(claim.entry.correction, conflict=None)]
    cut = [] if same_footage else [one for one in lost if _was_cut(one, readings, found_before, duration)]
    entries += _standing(claims, lost, cut)
    drops = [
        one.entry for one in lost if one.entry.correction.dropped and one.entry.presence == Presence.FOUND
    ]
    for place, reading in fresh.items():
        entries += _settle(reading, claimants[place], uncorrected) if place in claimants else [Entry(reading)]
    known = {entry.reading.identity for entry in before if entry.presence == Presence.FOUND}
    entries = _in_turn(entries, known)
    return [entry if entry.reading.identity in known else _beside(entry, drops) for entry in entries]


def is_another_video(
    before: Sequence[Entry], readings: Sequence[StoredLine], carried: Sequence[Entry]
) -> bool:
    """Next to none of the text is shared; where there is little text, no corrected line was found either."""
    old = {entry.reading.text for entry in before if entry.presence == Presence.FOUND} - {None}
    new = {reading.text for reading in readings} - {None}
    fewer = min(len(old), len(new))
    found = [entry.correction for entry in carried if entry.presence == Presence.FOUND]
    if fewer < LINES_TO_TELL_VIDEOS_APART and any(replace(change, conflict=None) for change in found):
        return False
    return len(old & new) <= SHARED_BY_OTHER_VIDEOS * fewer


def _in_turn(entries: list[Entry], known: Collection[object]) -> list[Entry]:
    """A newly read line makes way for the same words, where they now overlap a time that the user chose."""
    chosen = [(entry, entry.shown) for entry in entries if entry.correction and not entry.dropped]
    for place, entry in enumerate(entries):
        if entry.dropped or entry.presence != Presence.FOUND or entry.reading.identity in known:
            continue
        line = entry.shown
        for other, taken in chosen:
            if taken.start < line.end and line.start < taken.end and other is not entry:
                entries[place] = _making_way(entries[place], other)
    return entries


def _making_way(entry: Entry, other: Entry) -> Entry:
    """It keeps its longer part outside the other's time, unless it reads more than the other does."""
    line, taken, alone = entry.shown, other.shown, other.presence != Presence.FOUND
    earlier, later = taken.start - line.start, line.end - taken.end
    edge, facing = ("start", "end") if later > earlier else ("end", "start")
    if (
        max(earlier, later) > 0
        and getattr(entry.correction, edge) is None
        and (alone or getattr(other.correction, facing) is not None)
        and line.role == taken.role
        and line.box.shared_rows(taken.box) > -line.box.height
        and _share_words(line, taken)
        and not says_more(entry.reading, other)
    ):
        if entry.reading.text and not _share_words(entry.reading, taken):
            entry = entry.corrected(conflict=Conflict.MORE_TEXT)  # Only its typed row was doubled.
        return entry.corrected(**{edge: getattr(taken, facing)})
    return entry


def _share_words(one: StoredLine, other: StoredLine) -> bool:
    return bool(one.text) and fuzz.partial_ratio(one.text or "", other.text or "") >= SAME_TEXT


def _beside(entry: Entry, drops: list[Entry]) -> Entry:
    """A new line is listed for review if it shows where one was dropped."""
    line = entry.reading
    if (
        entry.correction
        or entry.dropped
        or not line.text
        or not any(coincide(one.reading, line) for one in drops)
    ):
        return entry
    return entry.corrected(conflict=Conflict.NOT_DROPPED)


def _join_pieces(claim: Claim, fresh: dict[int, StoredLine], own_places: list[int]) -> None:
    """A text that was typed once is given once, so the pieces of its line become one reading."""
    places = [place for place in own_places if not says_more(fresh[place], claim.entry)]
    if len(places) < 2:
        return
    pieces = [fresh.pop(place) for place in places]
    claim.places = [place for place in claim.places if place not in places[1:]]
    rows: list[StoredLine] = []
    for piece in sorted(pieces, key=lambda line: (line.text is None, -line.box.area, -line.confidence)):
        if not any(_repeats(piece, row) for row in rows):
            rows.append(piece)
    fresh[places[0]] = replace(
        rows[0],
        start=min(piece.start for piece in pieces),
        end=max(piece.end for piece in pieces),
        box=enclose(piece.box for piece in pieces),
        pieces=tuple(pieces),
        text="\n".join(row.text for row in sorted(rows, key=partial(_reading_order, rows)) if row.text)
        or None,
    )
    known = [" ".join((line.text or "").split()) for line in versions(claim.entry)]
    sure = {
        " ".join(piece.text.split()) for piece in pieces if piece.text and piece.confidence >= DOUBTFUL_BELOW
    }
    if (
        len(sure) > 1
        and not claim.entry.dropped
        and any(all(text not in one for one in known) for text in sure)
    ):
        claim.entry = claim.entry.corrected(conflict=Conflict.OTHER_TEXT)


def _repeats(piece: StoredLine, other: StoredLine) -> bool:
    """It is another reading of the same words, not another row or the words that follow."""
    in_place = piece.box.share_inside(other.box) >= SAME_PLACE
    return in_place and (not piece.text or fuzz.partial_ratio(piece.text, other.text or "") >= RELATED_TEXT)


def _reading_order(rows: list[StoredLine], row: StoredLine) -> tuple[int, float]:
    """From the top down, and in turn within a row."""
    return min(
        other.box.top for other in rows if other.box.shared_rows(row.box) > 0 or other is row
    ), row.start


def _spread(claim: Claim, fresh: dict[int, StoredLine]) -> Iterator[tuple[int, Entry]]:
    """The entry once for each of its readings. Its start goes to the first, and its end to the last."""
    readings = [fresh[place] for place in claim.places]
    for place, reading in zip(claim.places, readings, strict=True):
        entry = claim.entry if place == claim.places[0] else replace(claim.entry, number=None)
        middle = (reading.start + reading.end) / 2
        if any(other.end < middle for other in readings):
            entry = _within(entry.corrected(start=None), reading.start, math.inf)
        if any(other.start > middle for other in readings):
            entry = _within(entry.corrected(end=None), 0.0, reading.end)
        yield place, entry


def _within(entry: Entry, earliest: float, latest: float) -> Entry:
    """Its old times may be fixed where it shares a reading, and must not reach into its other pieces."""
    start, end = max(entry.reading.start, earliest), min(entry.reading.end, latest)
    return replace(entry, reading=replace(entry.reading, start=start, end=end)) if start < end else entry


def _settle(reading: StoredLine, claimants: list[Entry], uncorrected: list[StoredLine]) -> list[Entry]:
    """What becomes of the corrected lines that the new scan has as this one reading."""
    kept = [entry for entry in claimants if not entry.correction.dropped]
    drops = [replace(one, presence=_absent(one)) for one in claimants if kept and one.correction.dropped]
    claimants = kept or claimants
    claimants.sort(key=lambda entry: (entry.shown.start, entry.shown.box.top))
    if any(_stay_apart(reading, *pair) for pair in combinations(claimants, 2)):
        # They are now parts of one reading, like the halves of a split.
        ties = joined_ties(claimants, tie_of(reading))
        host, *guests = (
            one.corrected(start=one.shown.start, end=one.shown.end, ties=ties) for one in claimants
        )
        if says_more(reading, host) and not host.correction.text:
            host = host.corrected(text=host.shown.text, unchecked=True, conflict=Conflict.MORE_TEXT)
        entry, others = _on_line(host, reading), [replace(one, presence=_absent(one)) for one in guests]
    else:
        entry, others = _folded(reading, claimants), []
        entry = _without_inner_edges(entry, uncorrected)
    if says_more(reading, *claimants) and (entry.correction.text or entry.shown.role != reading.role):
        entry = entry.corrected(conflict=Conflict.MORE_TEXT)
    return [entry, *others, *drops]


def _stay_apart(reading: StoredLine, first: Entry, second: Entry) -> bool:
    """The user has set the time between them, or given different texts to the same words."""
    in_turn = second.shown.start >= first.shown.end - TIME_SLACK and reading.end > reading.start
    if in_turn and (first.correction.end is not None or second.correction.start is not None):
        return True
    texts = {first.correction.text, second.correction.text} - {None}
    return len(texts) > 1 and not (says_more(reading, first) and says_more(reading, second))


def _folded(reading: StoredLine, claimants: list[Entry]) -> Entry:
    """One line with the corrections of all. Each typed text replaces the part that it was typed for."""
    changes = {
        name: value for one in reversed(claimants) for name, value in set_fields(one.correction).items()
    }
    changes["ties"] = joined_ties(claimants)
    changes["start"] = claimants[0].correction.start
    changes["end"] = max(claimants, key=lambda entry: entry.shown.end).correction.end
    text = reading.text
    for typed, entry in {one.correction.text: one for one in claimants if one.correction.text}.items():
        text = changes["text"] = spliced(text, entry) if text and says_more(reading, entry) else typed
    entry = replace(claimants[0], correction=Correction(**changes))
    if says_more(reading, claimants[0]):
        entry = replace(entry.corrected(box=None), anchor=reading)
    return _on_line(entry, reading)


def _without_inner_edges(entry: Entry, uncorrected: list[StoredLine]) -> Entry:
    """A time that was set next to another line would cut that one off, now that the two are joined."""
    line = entry.shown
    for other in (other for other in uncorrected if coincide(other, entry.reading)):
        if entry.correction.start is not None and other.end <= line.start + TIME_SLACK:
            entry = entry.corrected(start=None, conflict=Conflict.MORE_TEXT)
        if entry.correction.end is not None and other.start >= line.end - TIME_SLACK:
            entry = entry.corrected(end=None, conflict=Conflict.MORE_TEXT)
    return entry


def _on_line(entry: Entry, reading: StoredLine) -> Entry:
    before, moved = entry.shown, replace(entry, reading=reading, presence=Presence.FOUND)
    if not entry.correction:
        return moved
    if before.role == Role.SUBTITLE and not entry.dropped:
        # A cue that the user worked on must not slip out of the subtitles.
        if moved.shown.role != Role.SUBTITLE:
            moved = moved.corrected(role=Role.SUBTITLE)
        if moved.dropped:
            moved = moved.corrected(dropped=False)
    if moved.shown.start >= moved.shown.end and before.start < before.end:
        moved = moved.corrected(start=before.start, end=before.end)
    return moved


def _standing(claims: list[Claim], lost: list[Claim], cut: list[Claim]) -> Iterator[Entry]:
    """The corrected lines that the new scan does not have. Split or merged ones move, or go, together."""
    lost_ids, cut_ids = set(map(id, lost)), set(map(id, cut))
    for group in linked_groups(claims, lambda claim: claim.before.correction.ties or ()):
        found = next((claim for claim in group if claim.places), None)
        for claim in (claim for claim in group if id(claim) in lost_ids):
            entry = claim.before
            if found:
                yield replace(shifted(entry, found.shift), presence=_absent(entry))
            elif entry.presence == Presence.CUT:
                yield entry
            elif not cut_ids.isdisjoint(map(id, group)):
                entry = entry.corrected(dropped=entry.correction.dropped or None)
                if entry.correction:
                    yield replace(entry, presence=Presence.CUT)
            else:
                yield replace(claim.entry, presence=_absent(entry))


def _absent(entry: Entry) -> Presence:
    return Presence.ADDED if entry.presence == Presence.ADDED else Presence.MISSED


def _was_cut(
    claim: Claim, readings: Sequence[StoredLine], found_before: list[StoredLine], duration: float
) -> bool:
    """Its neighbours have closed up, it falls outside the video, or something new shows in its place."""
    line, shifts = claim.before.reading, claim.shifts
    line = replace(line, start=line.start + shifts[0], end=line.end + shifts[0])

    def in_its_place(lines: Sequence[StoredLine], least: float) -> int:
        return sum(time_overlap(line, other) >= least and line.box.iou(other.box) > 0 for other in lines)

    # The lower bar for earlier lines keeps one that has moved by a frame from counting as new.
    company = in_its_place(found_before, SAME_TIME / 2) - (claim.before.presence == Presence.FOUND)
    return (
        max(shifts) - min(shifts) > TIME_SLACK
        or not 0 <= (line.start + line.end) / 2 <= duration
        or (company <= 0 and in_its_place(readings, SAME_TIME) > 0)
    )
