"""overtext train"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from overtext import api
from overtext.cli import arguments
from overtext.cli.messages import counted, say
from overtext.cli.picture_bar import picture_bar


class Trainable(StrEnum):
    ADABOOST = "adaboost"
    SVM = "svm"


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The model to write (.npz).")
    ],
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[FOLDER]", help="Labelled pictures. With none, frames are synthesised."),
    ] = None,
    method: Annotated[
        Trainable, typer.Option(help="Whose classifier to fit.", rich_help_panel=arguments.DETECTORS)
    ] = Trainable.ADABOOST,
    as_published: arguments.AsPublishedOption = False,
    frames: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Frames to synthesise. [default: 4000, or 0 with a folder]"),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same model.")] = 1,
    force: arguments.ForceOption = False,
) -> None:
    """Fit the classifier of a paper's detector, for use with --model."""
    with picture_bar("Collecting blocks", afterwards="Fitting") as progress:
        trained = api.train(
            output,
            folder,
            method=method.value,
            as_published=as_published,
            frames=frames,
            seed=seed,
            force=force,
            progress=progress,
        )
    say(
        f"{output}: fitted on {trained.text_blocks} text and {trained.non_text_blocks} non-text blocks from "
        f"{counted(trained.pictures, 'picture')}; use it with --method {method}"
        f"{' --as-published' if as_published else ''} --model {output}"
    )
