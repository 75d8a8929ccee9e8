"""Options that several commands share. Each default is that of `Options`, or None, or False."""

import re
from pathlib import Path
from typing import Annotated

import typer

from overtext.geometry import Box
from overtext.options import Method


def parse_time(text: str) -> float:
    if not re.fullmatch(r"(\d+:){0,2}(\d+\.?\d*|\.\d+)", text):
        raise typer.BadParameter("give seconds, MM:SS or HH:MM:SS, as in 90, 1:30 or 0:01:30.5")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(text.split(":"))))


def parse_region(text: str | None) -> Box | None:
    if text is None:
        return None
    if not re.fullmatch(r"\d+(, *\d+){3}", text):
        raise typer.BadParameter(
            "give LEFT,TOP,RIGHT,BOTTOM in pixels, as in 0,540,1280,720", param_hint="--region"
        )
    return Box(*map(int, text.split(",")))


MethodOption = Annotated[Method, typer.Option("--method", help="The detector that locates lines.")]
AsPublishedOption = Annotated[
    bool, typer.Option("--as-published", help="Run the paper's constants and nothing else (adaboost, svm).")
]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="FILE", help="A classifier made by `overtext train`.")
]
NoReadOption = Annotated[bool, typer.Option("--no-read", help="Locate the lines without reading them.")]
LangOption = Annotated[
    str | None,
    typer.Option(
        "--lang", metavar="CODE", help="Force a language's script and letters, as in ko. None is needed."
    ),
]
ModelsOption = Annotated[
    Path | None,
    typer.Option("--models", metavar="DIR", help="A folder of RapidOCR recognisers, to read --lang with."),
]
TesseractOption = Annotated[bool, typer.Option("--tesseract", help="Read --lang with Tesseract.")]
StartOption = Annotated[
    float | None,
    typer.Option("--start", parser=parse_time, metavar="TIME", help="Begin here: seconds or [HH:]MM:SS."),
]
EndOption = Annotated[
    float | None, typer.Option("--end", parser=parse_time, metavar="TIME", help="Stop here.")
]
# Typer would take a Box for four separate values, so commands pass this text to `parse_region`.
RegionOption = Annotated[
    str | None,
    typer.Option("--region", metavar="L,T,R,B", help="Look only here: left, top, right, bottom, in pixels."),
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Cores to use. [default: what the machine allows]"),
]
ClusterOption = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler, as in tcp://host:8786."),
]
ForceOption = Annotated[bool, typer.Option("--force", "-f", help="Overwrite outputs that exist.")]
