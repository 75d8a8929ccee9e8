"""The things that a user can do to lines. A step of the history is one or more of them."""

from typing import Annotated, ClassVar

import msgspec

from overtext.geometry import Box
from overtext.results import Role

StepId = Annotated[str, msgspec.Meta(pattern=r"^[\w-]{1,64}\Z")]
"""Chosen by the sender, so that a step which arrives twice counts once."""
LineName = Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | StepId
"""A line's number, or the step that made it if the sender does not know the number yet."""


class Seen(msgspec.Struct, frozen=True):
    """A line as the user saw it."""

    text: str | None
    start: float
    end: float
    role: Role
    italic: bool
    dropped: bool


class _Action(msgspec.Struct, tag_field="kind", tag=str.lower, forbid_unknown_fields=True, frozen=True):
    pass


class Add(_Action, frozen=True):
    text: str
    start: float
    end: float
    box: Box
    role: Role
    italic: bool = False
    untimed: bool = False
    """Its times are a guess."""
    like: LineName | None = None
    """The line whose colour it takes."""


class LineAction(_Action, frozen=True):
    line: LineName
    seen: Seen

    RESTS_ON: ClassVar[tuple[str, ...]] = ("text", "start", "end", "dropped")

    def rests_on(self) -> tuple[str, ...]:
        """The action is refused if one of these fields is no longer as it was seen."""
        return self.RESTS_ON


class Retype(LineAction, frozen=True):
    text: str

    RESTS_ON = ("text",)


class Replace(LineAction, frozen=True):
    """New text with no look at the picture, so a doubt about the line remains."""

    text: str

    RESTS_ON = ("text",)


class Accept(LineAction, frozen=True):
    overlap: bool = False
    """It shows at the same time as another subtitle, and is meant to."""

    RESTS_ON = ("text",)


class Retime(LineAction, frozen=True):
    start: float | None = None
    end: float | None = None

    def rests_on(self) -> tuple[str, ...]:
        return tuple(edge for edge in ("start", "end") if getattr(self, edge) is not None)


class SetRole(LineAction, tag="role", frozen=True):
    role: Role

    RESTS_ON = ("role",)


class SetItalic(LineAction, tag="italic", frozen=True):
    italic: bool

    RESTS_ON = ("italic",)


class Drop(LineAction, frozen=True):
    pass


class Restore(LineAction, frozen=True):
    """Bring back a line that is dropped, suggested or cut."""


class Split(LineAction, frozen=True):
    time: float
    first: str
    """The beginning of the line's text, which stays before `time`."""


class Merge(LineAction, frozen=True):
    other: LineName
    other_seen: Seen


class Revert(LineAction, frozen=True):
    """Back to the machine's reading, together with the lines that it was split into or merged with."""


Action = (
    Add | Retype | Replace | Accept | Retime | SetRole | SetItalic | Drop | Restore | Split | Merge | Revert
)
