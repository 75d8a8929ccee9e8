"""Requests for one file's lines: to show, change and download them."""

from contextlib import suppress
from typing import Annotated
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Depends, Request, Response

from overtext.archive.corrections.actions import Action, StepId
from overtext.archive.corrections.editing import Outcome, make_step
from overtext.archive.corrections.effects import MERGE_GAP_HEIGHTS, MERGE_GAP_SECONDS
from overtext.archive.corrections.export import subtitles_of
from overtext.archive.corrections.undo import set_undone
from overtext.archive.store.database import index_command
from overtext.archive.store.files import Store, StoredFile
from overtext.errors import OvertextError, UsageError
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.files import printable
from overtext.media.layout import read_layout
from overtext.media.playable import GRID_SECONDS, playback_of
from overtext.streams.choice import tags_of
from overtext.web.frames import WIDEST_STRETCHED
from overtext.web.requests import FileId, db_of, json_response, opened, reach
from overtext.web.views import View, file_view, line_view

router = APIRouter(prefix="/files/{file_id}")


class Do(msgspec.Struct, tag_field="command", tag="do"):
    step: StepId
    revision: int
    actions: Annotated[list[Action], msgspec.Meta(min_length=1)]


class Undo(msgspec.Struct, tag_field="command", tag="undo"):
    step: StepId


class Redo(msgspec.Struct, tag_field="command", tag="redo"):
    step: StepId


Command = Do | Undo | Redo


async def _commands(request: Request) -> list[Command]:
    try:
        return msgspec.json.decode(await request.body(), type=list[Command])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"not a correction: {error}") from error


@router.get("")
def show_file(request: Request, file_id: FileId) -> Response:
    with opened(request) as store:
        file = store.file(file_id)
        lost = store.scan(file).lost if file.partial else ()
        lines = [line_view(entry) for entry in store.lines(file_id).all()]
        history = [
            {"id": name, "action": action, "count": count, "undone": undone}
            for name, action, count, undone in store.steps(file_id).outline()
        ]
    view = file_view(file) | _playback(file)
    command = index_command(db_of(request), "ITS_NEW_PATH" if view["missing"] else file.path)
    gap = {"seconds": MERGE_GAP_SECONDS, "heights": MERGE_GAP_HEIGHTS}
    return json_response(
        view
        | {"command": printable(command), "lost": lost, "lines": lines, "history": history, "mergeGap": gap}
    )


@router.post("/steps")
def correct(
    request: Request, file_id: FileId, commands: Annotated[list[Command], Depends(_commands)]
) -> Response:
    """All of the commands are carried out, or none. Each gets an answer."""
    with opened(request, write=True) as store:
        return json_response([_carry_out(store, file_id, command) for command in commands])


def _carry_out(store: Store, file_id: int, command: Command) -> View:
    """`revision` and `follows` tell the page whether a rescan or another tab has come between."""
    latest, made = store.steps(file_id).last_done(), None
    if isinstance(command, Do):
        step = make_step(store, file_id, command.step, command.actions, revision=command.revision)
        outcome, made = Outcome.between(step.before, step.after), step.made
    else:
        outcome = set_undone(store, file_id, command.step, isinstance(command, Undo))
    return {
        "revision": store.file(file_id).revision,
        "follows": latest and latest.id,
        "changed": list(map(line_view, outcome.changed)),
        "removed": outcome.removed,
        "made": made,
    }


@router.get("/subtitles.{suffix}")
def download(request: Request, file_id: FileId, suffix: SubtitleFormat) -> Response:
    with opened(request) as store:
        file = store.file(file_id)
        subtitles = subtitles_of(store, file)
    tags = tags_of(file.stream, [file.stream]) if file.stream else []
    name = quote(".".join([printable(file.path.stem), *tags, suffix.value]), safe="")
    disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(render(subtitles, suffix), media_type="application/octet-stream", headers=disposition)


def _playback(file: StoredFile) -> View:
    """Browsers disagree on how to count in a file whose timestamps start late, so such a one is converted."""
    if not file.picture:
        with suppress(OvertextError):
            reach(file)
            layout, playback = read_layout(file.path), playback_of(file.path)
            video_aspect = layout.info.width / layout.info.height
            return {
                "aspect": video_aspect if file.width <= WIDEST_STRETCHED else file.width / file.height,
                "frameRate": layout.info.frame_rate,
                "direct": playback.direct and -layout.timeline.step < layout.timeline.origin <= 0,
                "pieces": {"type": playback.piece_type, "grid": GRID_SECONDS},
            }
    return {}
