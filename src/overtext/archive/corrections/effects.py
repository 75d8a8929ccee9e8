"""What each action makes of the lines that it acts on. Nothing here reads or writes the index."""

from dataclasses import replace

from overtext.archive.corrections import actions
from overtext.archive.store.entries import (
    Correction,
    Entry,
    Presence,
    StoredLine,
    joined_ties,
    machine_entries,
)
from overtext.errors import UsageError
from overtext.export.cues import TOP_SHARE
from overtext.geometry import enclose

MERGE_GAP_SECONDS = 3.0
"""A longer pause between two lines would leave their joined text on the screen with nothing being said."""
MERGE_GAP_HEIGHTS = 2.0
"""The furthest that two lines may be apart in the picture, in heights of the smaller one."""
_CHECKED = {"unchecked": None, "confidence": None, "conflict": None}


def added(action: actions.Add, colour: str | None, picture_height: int) -> Entry:
    top = action.box.centre[1] < TOP_SHARE * picture_height
    times = action.start, action.end
    reading = StoredLine(*times, action.box, action.role, 1.0, action.text, colour=colour, top=top)
    return _as_added(reading).corrected(italic=action.italic or None, untimed=action.untimed or None)


def changed(entry: Entry, action: actions.LineAction) -> Entry:
    """For the actions that concern one line only."""
    match action:
        case actions.Retype(text=text):
            return _wanted(entry).corrected(text=text, **_CHECKED)
        case actions.Replace(text=text):
            return entry.corrected(text=text, unchecked=None if entry.checked else True)
        case actions.Accept(overlap=overlap):
            if not entry.shown.text:
                raise UsageError("nothing was read here; type the line, or drop it")
            accepted = _wanted(entry).corrected(text=entry.shown.text, untimed=None, **_CHECKED)
            return accepted.corrected(overlap_accepted=True) if overlap else accepted
        case actions.Retime():
            times = {edge: getattr(action, edge) for edge in action.rests_on()}
            return entry.corrected(**times, untimed=None, overlap_accepted=None)
        case actions.SetRole(role=role):
            as_read = role == entry.reading.role and entry.presence == Presence.FOUND
            return _wanted(entry).corrected(role=None if as_read and not entry.reading.near_miss else role)
        case actions.SetItalic(italic=italic):
            return entry.corrected(italic=italic)
        case actions.Drop():
            return entry.corrected(dropped=True, conflict=None)
        case actions.Restore():
            in_use_as_read = entry.presence == Presence.FOUND and not entry.suggested
            return entry.corrected(dropped=None if in_use_as_read else False, conflict=None)
    raise TypeError(action)


def split(entry: Entry, action: actions.Split, step_id: str) -> tuple[Entry, Entry]:
    """Both halves are as doubtful as the whole was."""
    line = entry.shown
    if entry.dropped or not line.text:
        raise UsageError("only a line that is in use and has a text can be split")
    if not line.start < action.time < line.end:
        raise UsageError("a line is split at a time within it")
    first, second = action.first.strip(), line.text.removeprefix(action.first).strip()
    if not (line.text.startswith(action.first) and first and second):
        raise UsageError("a split must leave some of the line's text on either side")
    shared = entry.corrected(
        unchecked=None if entry.checked else True,
        overlap_accepted=None,
        ties=joined_ties([entry], step_id),
    )
    # No scan has the second half, so its reading has no text, and Revert removes it.
    rest = StoredLine(action.time, line.end, line.box, line.role, line.confidence)
    rest = replace(rest, path=line.path, script=line.script, colour=line.colour, top=line.top)
    later = replace(
        shared.correction,
        text=second,
        start=rest.start,
        end=rest.end,
        box=rest.box,
        role=rest.role,
        italic=line.italic or None,
    )
    return shared.corrected(text=first, end=action.time), Entry(rest, later, rest, Presence.ADDED)


def merged(entry: Entry, other: Entry, step_id: str) -> tuple[Entry, Entry]:
    """The line with the text of both, and the other one, hidden. A doubt about either remains."""
    one, two = entry.shown, other.shown
    if entry.number == other.number or entry.dropped or other.dropped or one.role != two.role:
        raise UsageError("only two lines that are in use and have the same role can be merged")
    if max(one.start, two.start) - min(one.end, two.end) > MERGE_GAP_SECONDS:
        raise UsageError(f"these lines are more than {MERGE_GAP_SECONDS:g} seconds apart")
    if -one.box.shared_rows(two.box) > MERGE_GAP_HEIGHTS * min(one.box.height, two.box.height):
        raise UsageError("these lines are in different parts of the picture")
    stacked = one.box.shared_rows(two.box) <= 0 and one.start < two.end and two.start < one.end
    parts = sorted((one, two), key=lambda line: line.box.top if stacked else line.start)
    checked, ties = entry.checked and other.checked, joined_ties([entry, other], step_id)
    whole = entry.corrected(
        # A line that was read in two pieces says the same in both.
        text="\n".join(dict.fromkeys(line.text for line in parts if line.text)) or None,
        start=two.start if two.start < one.start else entry.correction.start,
        end=max(one.end, two.end),
        box=enclose([one.box, two.box]),
        unchecked=None if checked else True,
        confidence=None if checked else min(line.confidence if line.text else 0.0 for line in parts),
        conflict=entry.correction.conflict or other.correction.conflict,
        untimed=entry.correction.untimed or other.correction.untimed,
        overlap_accepted=None,
        ties=ties,
    )
    return whole, other.corrected(dropped=True, merged=True, conflict=None, ties=ties)


def reverted(entry: Entry) -> list[Entry]:
    """The machine's reading, if there is one. An added line that was split or merged is whole again."""
    if entry.presence == Presence.ADDED and entry.correction.ties and entry.reading.text:
        return [replace(_as_added(entry.reading), number=entry.number)]
    return machine_entries([entry])


def _as_added(line: StoredLine) -> Entry:
    return Entry(line, Correction(line.text, line.start, line.end, line.box, line.role), line, Presence.ADDED)


def _wanted(entry: Entry) -> Entry:
    """A suggestion that the user works on is kept."""
    return entry.corrected(dropped=False) if entry.suggested and entry.correction.dropped is None else entry
