"""overtext evaluate"""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from overtext import api
from overtext.cli import arguments
from overtext.cli.messages import counted, say
from overtext.cli.picture_bar import picture_bar
from overtext.options import Options

MEASURES = {
    "recall": "lines of which a character or more was found",
    "precision": "boxes that hold text",
    "f": "their harmonic mean",
    "mdr": "found lines that lack over a fifth of their length",
    "detection_rate": "lines found whole",
    "false_alarm_rate": "false boxes, of those and the lines found whole",
    "iou_f": "strict: one box for one line, overlapping by half",
}


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


def evaluate(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Pictures, labelled in JSON or as ICDAR's gt_*.txt.")
    ],
    method: arguments.MethodOption = Options.method,
    as_published: arguments.AsPublishedOption = False,
    model: arguments.ModelOption = None,
    format: Annotated[Format, typer.Option(help="json also has the counts.")] = Format.TABLE,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each picture that has a miss or a false alarm.")
    ] = None,
    force: arguments.ForceOption = False,
) -> None:
    """Score a detector on labelled pictures."""
    with picture_bar("Detecting") as progress:
        scores = api.evaluate(
            folder,
            method=method,
            as_published=as_published,
            model=model,
            draw=draw,
            force=force,
            progress=progress,
        )
    if format == Format.JSON:
        print(json.dumps({name: round(getattr(scores, name), 4) for name in MEASURES} | asdict(scores)))
    else:
        for name, meaning in MEASURES.items():
            print(f"{name:17} {getattr(scores, name):.3f}  {meaning}")
    say(
        f"{counted(scores.pictures, 'picture')}, {counted(scores.lines, 'line')}: "
        f"{scores.lines - scores.found} missed, {scores.incomplete} partly found, "
        f"{counted(scores.false_blocks, 'false alarm')}"
    )
