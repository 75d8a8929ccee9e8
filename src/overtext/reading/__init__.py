"""Turning the picture of one line into text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from overtext.geometry import Box, Quad
from overtext.media import Pixels

Others = tuple[tuple[str, float], ...]
"""What else a line may say in its script, each with its odds against the likeliest text."""


@dataclass(frozen=True)
class Rival:
    script: str
    text: str | None
    """None in a script that no head reads."""
    confidence: float
    """If the line is in this script."""
    share: float
    """How well this script explains the line's pixels, from 0 to 1."""
    others: Others = ()


@dataclass(frozen=True)
class Reading:
    text: str | None
    confidence: float
    """The probability that the text is exactly right."""
    unreadable: bool = False
    """It is text, but in a script that the reader does not know; `text` is None."""
    quad: Quad | None = None
    """Of a column, the corners in the order that its writing proved to run."""
    script: str | None = None
    """ISO 15924, as "Latn" or "Cyrl". None for a line of digits and marks alone."""
    italic: bool = False
    rivals: tuple[Rival, ...] = ()
    """Where the pixels fit several scripts, what the line says in each. `prior.settle` chooses."""
    others: Others = ()
    clarity: float = 0.0
    """The mean probability of the characters: whether this is writing at all, not whether it is exact."""
    places: tuple[int, ...] = ()
    """The columns of the picture at which a level line's characters were seen, if the reader can tell."""


NOTHING = Reading(None, 0.0)
UNREADABLE = Reading(None, 0.0, unreadable=True)


class Reader(Protocol):
    engine: str

    def read(self, views: Iterable[Pixels], box: Box, quad: Quad | None = None) -> Reading:
        """Read the line whose ink fills `box`.

        `views` are 8-bit pictures of one size that show the same line, grey or BGR, the best first.
        Later ones are only drawn on when the first leaves doubt.
        """
        ...
