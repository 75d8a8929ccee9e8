"""Find the text in videos and pictures: where it is, when it shows and what it says."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

from overtext.errors import InputError, MissingError, OutputError, OvertextError, UsageError
from overtext.geometry import Box
from overtext.options import Method, Options
from overtext.results import Cue, Line, Picture, Role, Scan, Span, Subtitles, Track, Waypoint

if TYPE_CHECKING:
    from overtext.api import detect, scan, scan_many, subtitles
    from overtext.export.saved_scan import load_scan
    from overtext.export.saving import save

__all__ = [
    "Box",
    "Cue",
    "InputError",
    "Line",
    "Method",
    "MissingError",
    "Options",
    "OutputError",
    "OvertextError",
    "Picture",
    "Role",
    "Scan",
    "Span",
    "Subtitles",
    "Track",
    "UsageError",
    "Waypoint",
    "detect",
    "load_scan",
    "save",
    "scan",
    "scan_many",
    "subtitles",
]

_HOMES = {"load_scan": "overtext.export.saved_scan", "save": "overtext.export.saving"}

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    """Functions load on first use, from `api` or `_HOMES`, so that importing the package is instant."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "overtext.api")), name)


def __dir__() -> list[str]:
    return __all__
