"""Combining two sets of corrections to the same scan, such as those of two copies of a video."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from overtext.archive.corrections.matching import coincide
from overtext.archive.store.database import transaction
from overtext.archive.store.entries import (
    Conflict,
    Correction,
    Entry,
    Presence,
    in_order,
    linked_groups,
    set_fields,
)
from overtext.archive.store.files import Store
from overtext.archive.store.steps import inherited_step


def add_corrections(store: Store, file_id: int, given: Sequence[Entry], *, own_first: bool) -> bool:
    """Add corrections that were made on the file's present scan. False if it had them all.

    Each line, or each set of lines that were split or merged, is a step that can be undone.
    """
    with transaction(store.connection, write=True):
        lines, steps, added = store.lines(file_id), store.steps(file_id), False
        own = lines.all()
        known = {entry.reading.identity for entry in own if _is_overruled(entry)}
        for mine, theirs in _same_lines(own, [replace(entry, number=None) for entry in given]):
            combined = _combined(mine, theirs, own_first, known)
            if set(combined) != set(mine):
                steps.append(inherited_step(mine, lines.swap(mine, combined)))
                added = True
    return added


def _same_lines(own: Sequence[Entry], given: Sequence[Entry]) -> Iterator[tuple[list[Entry], list[Entry]]]:
    """The smallest sets of lines that stand for the same text on both sides. Twins get the same number."""
    found = {entry.reading.identity: entry for entry in own if entry.presence == Presence.FOUND}
    absent = [entry for entry in own if entry.presence != Presence.FOUND]
    numbered = []
    for entry in in_order(given):
        if entry.presence == Presence.FOUND:
            twin = found.pop(entry.reading.identity, None)
        elif twin := _twin_among(absent, entry):
            absent.remove(twin)
        numbered.append(replace(entry, number=twin.number) if twin else entry)

    def links(sided: tuple[bool, Entry]) -> Iterator[object]:
        _, entry = sided
        yield from entry.correction.ties or ()
        if entry.number is not None:
            yield entry.number
        if entry.presence == Presence.FOUND:
            yield from (piece.identity for piece in entry.reading.pieces or [entry.reading])

    both = [(False, entry) for entry in numbered] + [(True, entry) for entry in own]
    for group in linked_groups(both, links):
        yield [entry for is_own, entry in group if is_own], [entry for is_own, entry in group if not is_own]


def _twin_among(absent: Sequence[Entry], entry: Entry) -> Entry | None:
    """For a line that the scan does not have."""
    alike = [
        other
        for other in absent
        if (other.reading.text or other.shown.text) == (entry.reading.text or entry.shown.text)
        and _is_overruled(other) == _is_overruled(entry)
        and coincide(other.reading, entry.reading)
    ]
    return min(alike, key=lambda other: other.correction != entry.correction, default=None)


def _combined(
    mine: list[Entry], theirs: list[Entry], own_first: bool, known: set[tuple[object, ...]]
) -> list[Entry]:
    """A correction that must give way is kept as a dropped conflict, unless it is `known` as one."""
    if not any(entry.correction for entry in theirs):
        return mine
    if not any(entry.correction for entry in mine):
        return theirs
    first, second = (mine, theirs) if own_first else (theirs, mine)
    if len(mine) == len(theirs) == 1 and not (mine[0].correction.ties or theirs[0].correction.ties):
        fields = set_fields(second[0].correction) | set_fields(first[0].correction)
        kept = [replace(mine[0], correction=Correction(**fields), anchor=first[0].anchor or second[0].anchor)]
        lost = [] if set_fields(second[0].correction).items() <= fields.items() else second
    else:
        # Mixing the fields of split or merged lines would lose or double words, so one side wins whole.
        kept, shown = first, {(entry.shown.identity, entry.dropped) for entry in first}
        lost = [
            entry
            for entry in second
            if entry.correction
            and not entry.correction.merged
            and (entry.shown.identity, entry.dropped) not in shown
        ]
    return kept + [_overruled(entry) for entry in lost if entry.shown.identity not in known]


def _overruled(entry: Entry) -> Entry:
    line = replace(entry.shown, pieces=())
    correction = replace(entry.correction, dropped=True, conflict=Conflict.OVERRULED, ties=None)
    return Entry(line, correction, line, Presence.MISSED)


def _is_overruled(entry: Entry) -> bool:
    return entry.correction.conflict == Conflict.OVERRULED
