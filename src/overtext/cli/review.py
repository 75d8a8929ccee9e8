"""overtext review"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from overtext.cli import arguments
from overtext.cli.index import DbOption, run_index
from overtext.cli.messages import say
from overtext.cli.serve import NoBrowserOption, PortOption, run_server
from overtext.cli.subtitle_notices import list_streams
from overtext.errors import InputError, UsageError
from overtext.options import Options

if TYPE_CHECKING:
    from overtext.archive.indexing.indexer import Indexed


def review(
    video: Annotated[
        Path,
        typer.Argument(metavar="VIDEO", help="A video, a picture, a .sup, .idx or .mks, or a saved scan."),
    ],
    db: DbOption = None,
    stream: Annotated[
        str | None,
        typer.Option("--stream", metavar="WHICH", help="Open this subtitle stream: a number or a language."),
    ] = None,
    lang: arguments.LangOption = None,
    jobs: arguments.JobsOption = None,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Correct a video's subtitles in your browser. It is scanned first, if need be."""
    from overtext.reading.languages import language
    from overtext.streams.catalogue import catalogue, main_file
    from overtext.streams.choice import ALL, NONE, as_choice, chosen, default_stream, foremost
    from overtext.web.server import require_extra

    if video.is_dir():
        raise UsageError(
            f"{video}: is a folder; name one video, or use `overtext index` and `overtext serve`"
        )
    require_extra()  # Before the scan, which may take long.
    choice = None if stream is None else as_choice(stream)
    if choice == ALL:
        raise UsageError("--stream: name one stream; for them all, use `overtext index` and `overtext serve`")
    video = main_file(video)

    def indexed(part: int | str | None) -> "Indexed":
        [file] = run_index([video], db, Options(lang=lang), jobs=jobs, stream=part)
        if file.error:
            raise typer.Exit(file.error.exit_code)
        return file

    try:
        has_video, streams = catalogue(video)
    except InputError:  # It is a picture or a saved scan, or else indexing it will say what is wrong.
        if choice not in (None, NONE):
            raise
        has_video, streams = True, ()
    if streams and not choice and (has_video or len(streams) > 1):
        list_streams(video, streams)
    default = None if choice else default_stream(streams, languages=[language(lang).code] if lang else ())
    if choice not in (None, NONE):
        file = indexed(foremost(chosen(video, streams, choice or "")).number)
    elif default and not has_video:
        file = indexed(default.number)
    else:
        file = indexed(NONE)
        if default and not _has_subtitles(file.path, db):
            say(f"{video}: has no burned-in subtitles, so {default.label} is read")
            file = indexed(default.number)
    run_server(db, port, no_browser, file.path, file.stream.number if file.stream else NONE)


def _has_subtitles(video: Path, db: Path | None) -> bool:
    from overtext.archive.store.database import locate
    from overtext.archive.store.files import open_store
    from overtext.archive.store.paths import has_subtitles

    with open_store(locate(db)) as store:
        file = store.file_at(video)
        return file is not None and has_subtitles(store, file)
