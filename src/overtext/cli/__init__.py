"""The overtext command.

Command modules import NumPy, OpenCV, PyAV and Rich only inside their functions, so that help is instant.
"""

import atexit
import gc
import logging
import sys
from typing import Annotated

import typer

from overtext.cli import (
    coverage,
    detect,
    evaluate,
    export,
    forget,
    index,
    mask,
    review,
    scan,
    search,
    serve,
    subtitles,
    train,
)
from overtext.cli.command import Command
from overtext.cli.group import Group
from overtext.cli.messages import Warnings, complain
from overtext.errors import InputError, OvertextError

CLOSED_PIPE_EXIT_CODE = 141
"""As the shell reports any program that `head` cuts short."""

app = typer.Typer(
    cls=Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"overtext {version('overtext')}")
        raise typer.Exit


@app.callback()
def overtext(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find the text in videos and pictures: where it is, when it shows and what it says."""


# Commands, in the order that help lists them.
app.command(cls=Command)(scan.scan)
app.command(cls=Command)(subtitles.subtitles)
app.command(cls=Command)(detect.detect)
app.command(cls=Command)(mask.mask)
app.command(cls=Command)(coverage.coverage)
app.command(cls=Command)(index.index)
app.command(cls=Command, context_settings=search.ANY_TEXT)(search.search)
app.command(cls=Command)(review.review)
app.command(cls=Command)(serve.serve)
app.command(cls=Command)(export.export)
app.command(cls=Command)(forget.forget)
app.command(cls=Command)(train.train)
app.command(cls=Command)(evaluate.evaluate)


def main() -> None:
    # Results are UTF-8 wherever they are piped, with the line ends of a saved file, whatever the system.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    # The interpreter's last sweep for garbage would take a tenth of a second, to no purpose.
    atexit.register(gc.freeze)
    logging.getLogger("overtext").addHandler(Warnings())
    try:
        app(prog_name="overtext", windows_expand_args=False)
    except OvertextError as error:
        complain(error)
        sys.exit(error.exit_code)
    except SystemExit as end:
        # Typer ends with 1 when the reader of a pipe has gone, and 1 is kept for bugs.
        if isinstance(end.__context__, BrokenPipeError):
            sys.exit(CLOSED_PIPE_EXIT_CODE)
        raise
    except OSError as error:  # as when stdout goes to a full disk
        complain(InputError(f"{error.filename or 'input or output failed'}: {error.strerror or error}"))
        sys.exit(InputError.exit_code)
