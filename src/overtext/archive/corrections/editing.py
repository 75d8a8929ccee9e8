"""Making a step: its actions are checked against what the user saw, applied, and recorded."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from overtext.archive.corrections import effects
from overtext.archive.corrections.actions import Action, Add, LineAction, LineName, Merge, Revert, Seen, Split
from overtext.archive.store.database import transaction
from overtext.archive.store.entries import Entry, StoredLine, tied_groups
from overtext.archive.store.files import Store, StoredFile
from overtext.archive.store.steps import Step
from overtext.errors import InputError, UsageError
from overtext.export.saved_scan import LARGEST_NUMBER

OVERRUN_SECONDS = 1.0
"""How far a corrected line may outlast its video, whose length the page shows in whole seconds."""


class ConflictError(InputError):
    """What the user saw has changed since."""


class Outcome(NamedTuple):
    """What became of a file's lines."""

    changed: list[Entry]
    removed: list[int]

    @classmethod
    def between(cls, before: Sequence[Entry], after: Sequence[Entry]) -> "Outcome":
        old, kept = set(before), {entry.number for entry in after}
        removed = [entry.number for entry in before if entry.number is not None and entry.number not in kept]
        return cls([entry for entry in after if entry not in old], removed)


def make_step(store: Store, file_id: int, step_id: str, actions: Sequence[Action], *, revision: int) -> Step:
    """Apply all of the actions or none. A step that was made before is only returned."""
    with transaction(store.connection, write=True):
        steps = store.steps(file_id)
        if earlier := steps.get(step_id):
            return earlier
        editor = _Editor(store, store.file(file_id), step_id)
        if revision != editor.file.revision and any(isinstance(action, Add) for action in actions):
            raise ConflictError("the file has been scanned again")
        for action in actions:
            editor.apply(action)
        before = [entry for entry in editor.before.values() if entry]
        after = [entry for number in editor.before if (entry := editor.lines.get(number))]
        step = Step(step_id, msgspec.to_builtins(actions), before, after)
        steps.append(step)
        return step


class _Editor:
    def __init__(self, store: Store, file: StoredFile, step_id: str) -> None:
        self.file, self.lines, self._steps = file, store.lines(file.id), store.steps(file.id)
        self._step_id = step_id
        self.before: dict[int, Entry | None] = {}
        """Each line that the step has touched, as it was at first."""

    def apply(self, action: Action) -> None:
        if isinstance(action, Add):
            like = None if action.like is None else self._find(action.like)
            colour = like.reading.colour if like else None
            self._swap([], [effects.added(action, colour, self.file.height)])
            return
        entry = self._line(action.line)
        if isinstance(action, Split | Merge | Revert):
            _check_seen(entry, action.seen, action.rests_on())
        match action:
            case Split():
                self._swap([entry], effects.split(entry, action, self._step_id))
            case Merge():
                other = self._line(action.other)
                _check_seen(other, action.other_seen, LineAction.RESTS_ON)
                self._swap([entry, other], effects.merged(entry, other, self._step_id))
            case Revert():
                groups = tied_groups(self.lines.tied()) if entry.correction.ties else [[entry]]
                group = next(group for group in groups if entry in group)
                self._swap(group, [line for one in group for line in effects.reverted(one)])
            case _:
                changed = effects.changed(entry, action)
                if changed.correction != entry.correction:  # Two tabs may agree.
                    _check_seen(entry, action.seen, action.rests_on())
                self._swap([entry], [changed])

    def _find(self, name: LineName) -> Entry | None:
        if isinstance(name, int):
            return self.lines.get(name)
        step = self._steps.get(name)
        return None if step is None or step.made is None else self.lines.get(step.made)

    def _line(self, name: LineName) -> Entry:
        entry = self._find(name)
        if entry is None:
            raise ConflictError("the file no longer has this line; it may have been scanned again")
        if entry.correction.merged:
            raise ConflictError("this line has been merged into another")
        return entry

    def _swap(self, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        earlier = {entry.number: entry for entry in old}
        for entry in new:
            if entry.correction:
                _check_fit(self.file, entry, [one.shown for one in old])
        for entry in (*old, *self.lines.swap(old, new)):
            assert entry.number is not None
            self.before.setdefault(entry.number, earlier.get(entry.number))


def _check_seen(entry: Entry, seen: Seen, names: Sequence[str]) -> None:
    for name in names:
        if getattr(seen, name) != getattr(entry if name == "dropped" else entry.shown, name):
            raise ConflictError("this line has been changed elsewhere")


def _check_fit(file: StoredFile, entry: Entry, before: Sequence[StoredLine]) -> None:
    line = entry.shown
    if not file.picture and all((line.start, line.end) != (one.start, one.end) for one in before):
        if line.start >= line.end:
            raise UsageError("the line must end after it starts")
        own_end = entry.reading.end if before else 0
        if line.end > max(file.duration + OVERRUN_SECONDS, own_end, *(one.end for one in before)):
            raise UsageError("the line would end after the video does")
    if not before and not (
        line.box.clip(file.width, file.height).area and max(map(abs, line.box)) < LARGEST_NUMBER
    ):
        raise UsageError("the box lies outside the picture")
