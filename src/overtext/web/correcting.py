"""Requests for one file's lines: to show, change and download them."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Depends, Request, Response

from overtext.archive.corrections.actions import Edit, apply_edits
from overtext.archive.corrections.export import subtitles_of
from overtext.archive.store.database import index_command
from overtext.archive.store.files import StoredFile
from overtext.errors import OvertextError, UsageError
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.files import printable
from overtext.media.layout import read_layout
from overtext.media.playable import GRID_SECONDS, playback_of
from overtext.web.requests import FileId, db_of, json_response, opened, reach
from overtext.web.views import View, file_view, line_view

router = APIRouter(prefix="/files/{file_id}")


@dataclass(frozen=True)
class Change:
    """Edits that are made together or not at all."""

    revision: int
    edits: list[Edit]


async def _change(request: Request) -> Change:
    try:
        return msgspec.json.decode(await request.body(), type=Change)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"not a correction: {error}") from error


@router.get("")
def show_file(request: Request, file_id: FileId) -> Response:
    with opened(request) as store:
        file = store.file(file_id)
        lost = store.scan(file).lost if file.partial else ()
        lines = [line_view(entry) for entry in store.lines(file_id).all()]
    view = file_view(file)
    command = index_command(db_of(request), "ITS_NEW_PATH" if view["missing"] else file.path)
    return json_response(
        {**view, **_playback(file), "command": printable(command), "lost": lost, "lines": lines}
    )


@router.post("/edits")
def correct(request: Request, file_id: FileId, change: Annotated[Change, Depends(_change)]) -> Response:
    with opened(request, write=True) as store:
        entries = apply_edits(store, file_id, change.edits, revision=change.revision)
        revision = store.file(file_id).revision
    return json_response({"revision": revision, "lines": list(map(line_view, entries))})


@router.get("/subtitles.{suffix}")
def download(request: Request, file_id: FileId, suffix: SubtitleFormat) -> Response:
    with opened(request) as store:
        file = store.file(file_id)
        subtitles = subtitles_of(store, file)
    name = quote(f"{printable(file.path.stem)}.{suffix.value}", safe="")
    disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(render(subtitles, suffix), media_type="application/octet-stream", headers=disposition)


def _playback(file: StoredFile) -> View:
    """Browsers disagree on how to count in a file whose timestamps start late, so such a one is converted."""
    if not file.picture:
        with suppress(OvertextError):
            reach(file)
            layout, playback = read_layout(file.path), playback_of(file.path)
            return {
                "frameRate": layout.info.frame_rate,
                "direct": playback.direct and -layout.timeline.step < layout.timeline.origin <= 0,
                "pieces": {"type": playback.piece_type, "grid": GRID_SECONDS},
            }
    return {}
