"""What the commands tell a person, on stderr."""

import logging
import re
import sys
from collections.abc import Sequence

from overtext.errors import OvertextError
from overtext.results import Line, Span, Track

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
SPANS_LISTED = 8
"""More time ranges than this no longer fit a line that anyone reads."""
USUAL_ENGINE = "Overtext"
"""How the name of the shipped reader begins."""


def harmless(text: str) -> str:
    """One line that a terminal shows and does not obey. Give it to Rich as `Text`, never as markup."""
    return CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text.replace("\n", " "))


def say(message: str) -> None:
    print(harmless(message), file=sys.stderr)


def complain(error: OvertextError) -> None:
    say(f"overtext: {error}")
    for note in getattr(error, "__notes__", ()):  # the traceback of a bug
        for line in note.splitlines():
            say(line)


class Warnings(logging.Handler):
    """The library only logs; the command shows it."""

    def emit(self, record: logging.LogRecord) -> None:
        say(f"overtext: {record.getMessage()}")


def clock(seconds: float) -> str:
    """A time as `1:02.50`, or `1:01:02.50` past the hour; `--start` and `--end` take the same form."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    hours, minutes = divmod(minutes, 60)
    rest = f"{hundredths / 100:05.2f}"
    return f"{hours}:{minutes:02}:{rest}" if hours else f"{minutes}:{rest}"


def time_ranges(spans: Sequence[Span]) -> str:
    listed = ", ".join(f"{clock(start)}-{clock(end)}" for start, end in spans[:SPANS_LISTED])
    return listed + (f" and {len(spans) - SPANS_LISTED} more" if len(spans) > SPANS_LISTED else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def read_by(engine: str | None) -> str:
    """The end of a summary. It names the first of the readers, unless that is the shipped one."""
    return "" if not engine or engine.startswith(USUAL_ENGINE) else f", read by {engine.partition(';')[0]}"


def lines_summary(lines: Sequence[Line | Track], engine: str | None) -> str:
    if not lines:
        return "no text found"
    unreadable = sum(line.unreadable for line in lines)
    hint = f" ({unreadable} in a script that needs --lang)" if unreadable else ""
    return f"{counted(len(lines), 'line')}{read_by(engine)}{hint}"
