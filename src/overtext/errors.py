"""Failures that a user can act on. Each carries the command's exit code."""

import logging
import warnings

PARTIAL_EXIT_CODE = 5
INTERRUPTED_EXIT_CODE = 130

# Lesser troubles are logged, and the library prints none of them unasked.
logging.getLogger("overtext").addHandler(logging.NullHandler())


def ignore_pillows_warnings() -> None:
    """Of odd metadata, and of sizes that our own limit judges. Only for a process that is all ours.

    The filters are shared by all threads, so in another program they cannot be changed even for a moment.
    """
    warnings.filterwarnings("ignore", module=r"PIL\.")


class OvertextError(Exception):
    """A failure whose one-line message names the cause."""

    exit_code = 1


class UsageError(OvertextError):
    """The options contradict each other, or an output would be overwritten."""

    exit_code = 2


class OutputExistsError(UsageError):
    """An output is in the way. A batch takes that for a video that is done."""


class InputError(OvertextError):
    """A file is missing, unreadable, of the wrong kind or past a stated limit."""

    exit_code = 3


class MissingError(OvertextError):
    """A model, program or optional package is not installed."""

    exit_code = 4


class OutputError(OvertextError):
    """A result or saved progress could not be written, as on a full disk."""

    exit_code = 3


def how_to_install(what: str, debian_packages: str) -> str:
    """Advice for a `MissingError` that fits this system."""
    from shutil import which

    return f"run `apt-get install {debian_packages}`" if which("apt-get") else f"install {what}"
