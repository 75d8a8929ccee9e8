"""overtext review"""

from pathlib import Path
from typing import Annotated

import typer

from overtext.cli import arguments
from overtext.cli.index import DbOption, run_index
from overtext.cli.serve import NoBrowserOption, PortOption, run_server
from overtext.errors import UsageError
from overtext.options import Options


def review(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", help="A video, a picture or a saved scan.")],
    db: DbOption = None,
    lang: arguments.LangOption = None,
    jobs: arguments.JobsOption = None,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Correct a video's subtitles in your browser. It is scanned first, if need be."""
    from overtext.web.server import require_extra

    if video.is_dir():
        raise UsageError(
            f"{video}: is a folder; name one video, or use `overtext index` and `overtext serve`"
        )
    require_extra()  # Before the scan, which may take long.
    [file] = run_index([video], db, Options(lang=lang), jobs=jobs)
    if file.error:
        raise typer.Exit(file.error.exit_code)
    run_server(db, port, no_browser, file.path)
