"""Find the text in videos and pictures: where it is, when it shows and what it says."""

# The command passes through here before it can answer Ctrl-C, so nothing is imported until it is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from overtext.api import detect, evaluate, index, scan, scan_many, subtitle_streams, subtitles, train
    from overtext.archive.corrections.export import indexed_subtitles
    from overtext.archive.indexing.removal import forget
    from overtext.archive.search.hits import Hit, search
    from overtext.errors import InputError, MissingError, OutputError, OvertextError, UsageError
    from overtext.export.saved_scan import load_scan
    from overtext.export.saving import save
    from overtext.geometry import Box
    from overtext.masking.verb import masks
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
        StreamKind,
        Subtitles,
        SubtitleStream,
        Track,
        Waypoint,
    )
    from overtext.screening.rows import ClipCoverage
    from overtext.screening.verb import coverage
    from overtext.web.server import serve

__all__ = [
    "Block",
    "Box",
    "ClipCoverage",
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
    "StreamKind",
    "SubtitleStream",
    "Subtitles",
    "Track",
    "UsageError",
    "Waypoint",
    "coverage",
    "detect",
    "evaluate",
    "forget",
    "index",
    "indexed_subtitles",
    "load_scan",
    "masks",
    "save",
    "scan",
    "scan_many",
    "search",
    "serve",
    "subtitle_streams",
    "subtitles",
    "train",
]

_HOMES = {
    "api": "detect evaluate index scan scan_many subtitle_streams subtitles train",
    "archive.corrections.export": "indexed_subtitles",
    "archive.indexing.removal": "forget",
    "archive.search.hits": "Hit search",
    "errors": "InputError MissingError OutputError OvertextError UsageError",
    "export.saved_scan": "load_scan",
    "export.saving": "save",
    "geometry": "Box",
    "masking.verb": "masks",
    "options": "Method Options",
    "results": "Block Coverage Cue Line NearMiss Picture Role Scan Span Subtitles Track Waypoint"
    " StreamKind SubtitleStream",
    "screening.rows": "ClipCoverage",
    "screening.verb": "coverage",
    "web.server": "serve",
}

if not TYPE_CHECKING:  # or an editor would take any misspelt name for one that exists

    def __getattr__(name: str) -> object:
        from importlib import import_module

        from overtext.calls import checked

        home = next((home for home, names in _HOMES.items() if name in names.split()), None)
        if home is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = getattr(import_module(f"{__name__}.{home}"), name)
        return globals().setdefault(name, found if isinstance(found, type) else checked(found))


def __dir__() -> list[str]:
    return __all__
