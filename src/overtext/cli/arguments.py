"""Options that several commands share. Each default is that of `Options`, or None, or False."""

from pathlib import Path
from typing import Annotated, TypedDict

import typer

from overtext.options import Method, Region, as_region, as_seconds

DETECTORS = "Other detectors, and the papers' methods"
"""The heading in help for the options that few people need."""

MethodOption = Annotated[
    Method,
    typer.Option(
        "--method", help="The detector. adaboost and svm are the papers'.", rich_help_panel=DETECTORS
    ),
]
AsPublishedOption = Annotated[
    bool,
    typer.Option(
        "--as-published",
        help="Run the paper's constants and nothing else (adaboost, svm).",
        rich_help_panel=DETECTORS,
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        "--model", metavar="FILE", help="A classifier made by `overtext train`.", rich_help_panel=DETECTORS
    ),
]
NoReadOption = Annotated[bool, typer.Option("--no-read", help="Locate the lines without reading them.")]
LangOption = Annotated[
    str | None,
    typer.Option("--lang", metavar="CODE", help="Read as this language: ko, kor or korean. Seldom needed."),
]
TesseractOption = Annotated[bool, typer.Option("--tesseract", help="Read --lang with Tesseract.")]
StartOption = Annotated[
    str | None,
    typer.Option("--start", metavar="TIME", help="Begin here: seconds or [HH:]MM:SS."),
]
EndOption = Annotated[str | None, typer.Option("--end", metavar="TIME", help="Stop here.")]
RegionOption = Annotated[
    str | None,
    typer.Option("--region", metavar="L,T,R,B", help="Look only here: pixels, or as in 0%,70%,100%,100%."),
]
TraceOption = Annotated[
    Path | None,
    typer.Option("--trace", metavar="DIR", help="Write each track's events and scores here, as JSON Lines."),
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Cores to use. [default: what the machine allows]"),
]
ClusterOption = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler, as in tcp://host:8786."),
]
StreamOption = Annotated[
    str | None,
    typer.Option(
        "--stream",
        metavar="WHICH",
        help="Read this subtitle stream instead of the picture: a number, a language, all or none.",
    ),
]
SLIDES_NEED = "--slides needs notes of their own for each video: -o NAME.md, or a folder with --format md"
SlidesOption = Annotated[
    bool,
    typer.Option("--slides", help="With notes in Markdown, save a picture of each slide, and link to it."),
]
ForceOption = Annotated[bool, typer.Option("--force", "-f", help="Overwrite outputs that exist.")]


class Narrowing(TypedDict):
    start: float
    end: float | None
    region: Region | None


def narrowing(start: str | None, end: str | None, region: str | None) -> Narrowing:
    """`--start`, `--end` and `--region`, as `Options` takes them."""
    return Narrowing(
        start=0.0 if start is None else as_seconds(start, "--start"),
        end=None if end is None else as_seconds(end, "--end"),
        region=None if region is None else as_region(region, "--region"),
    )
