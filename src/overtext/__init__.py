"""Find the text in videos and pictures: where it is, when it shows and what it says."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

from overtext.errors import InputError, MissingError, OutputError, OvertextError, UsageError
from overtext.geometry import Box
from overtext.options import Method, Options
from overtext.results import (
    Block,
    Coverage,
    Cue,
    Line,
    NearMiss,
    Picture,
    Role,
    Scan,
    Span,
    Subtitles,
    Track,
    Waypoint,
)

if TYPE_CHECKING:
    from overtext.api import detect, evaluate, index, scan, scan_many, subtitles, train
    from overtext.archive.exporting import indexed_subtitles
    from overtext.archive.forgetting import forget
    from overtext.archive.searching import Hit, search
    from overtext.export.saved_scan import load_scan
    from overtext.export.saving import save
    from overtext.web.server import serve

__all__ = [
    "Block",
    "Box",
    "Coverage",
    "Cue",
    "Hit",
    "InputError",
    "Line",
    "Method",
    "MissingError",
    "NearMiss",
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
    "evaluate",
    "forget",
    "index",
    "indexed_subtitles",
    "load_scan",
    "save",
    "scan",
    "scan_many",
    "search",
    "serve",
    "subtitles",
    "train",
]

_HOMES = {
    "Hit": "overtext.archive.searching",
    "forget": "overtext.archive.forgetting",
    "indexed_subtitles": "overtext.archive.exporting",
    "search": "overtext.archive.searching",
    "serve": "overtext.web.server",
    "load_scan": "overtext.export.saved_scan",
    "save": "overtext.export.saving",
}

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    """Functions load on first use, from `api` or `_HOMES`, so that importing the package is instant."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "overtext.api")), name)


def __dir__() -> list[str]:
    return __all__
