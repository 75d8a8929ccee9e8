"""Requests that open a file itself: to play it, to show a frame, or to read a box."""

import asyncio
import mimetypes
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.types import Receive, Scope, Send

from overtext.archive.store.files import StoredFile
from overtext.errors import UsageError
from overtext.geometry import Box
from overtext.jobs.cores import available_cores
from overtext.media.playable import convert_piece
from overtext.web.frames import Screen, jpeg, png
from overtext.web.requests import FileId, json_response, opened, reach

WIDEST_PICTURE = 8192
"""Pixels. A scanned page needs that many when it is zoomed."""
LONGEST_PIECE = 60.0
"""Seconds. The page asks for far less."""
MOST_THREADS = 4
"""For one piece. That converts 4K faster than it plays."""
PIECES_AT_ONCE = 2
"""Each holds a decoder and an encoder in memory. A tab asks for one at a time, and other requests wait."""
STALLED_SECONDS = 30
"""A browser that takes nothing of a piece for this long loses it, so that those waiting get their turn."""
NOT_STORED = {"Cache-Control": "no-store"}
"""Another index may be served on this port tomorrow, and no copy of a video should linger on disk."""

Time = Annotated[float, Query(ge=0, allow_inf_nan=False)]
BoxText = Query(pattern=r"^-?[0-9]{1,6}(,-?[0-9]{1,6}){3}$")

router = APIRouter(prefix="/files/{file_id}")
_decoders = threading.Semaphore(available_cores())
_reader = threading.Lock()
_timer = threading.Lock()


def converter_slots() -> asyncio.Semaphore:
    return asyncio.Semaphore(PIECES_AT_ONCE)


@router.get("/video")
def video(request: Request, file_id: FileId) -> Response:
    file = _present(request, file_id)
    # Whatever its name, the file is never offered as something that a browser would run.
    guess = mimetypes.guess_type(f"video{file.path.suffix}")[0] or ""
    return FileResponse(
        file.path, media_type=guess if guess.startswith("video/") else "video/mp4", headers=NOT_STORED
    )


@router.get("/piece")
def piece(request: Request, file_id: FileId, start: Time, end: Time) -> Response:
    file = _present(request, file_id)
    if not (start < end <= start + LONGEST_PIECE and start < file.duration):
        raise UsageError(f"a piece lies within the video, and lasts up to {LONGEST_PIECE:.0f} seconds")
    parts = convert_piece(file.path, start, end, threads=min(MOST_THREADS, available_cores()))
    return _Piece(parts, request.app.state.converters)


@router.get("/frame")
def frame(
    request: Request,
    file_id: FileId,
    time: Time = 0.0,
    width: Annotated[int, Query(ge=1, le=WIDEST_PICTURE)] = WIDEST_PICTURE,
    crop: Annotated[str | None, BoxText] = None,
) -> Response:
    file = _present(request, file_id)
    with _decoders:
        picture = jpeg(Screen.of(file), None if file.picture else time, _box(crop) if crop else None, width)
    return Response(picture, media_type="image/jpeg", headers=NOT_STORED)


@router.get("/subpicture")
def subpicture(request: Request, file_id: FileId, time: Time = 0.0) -> Response:
    """What a picture stream shows, to lay over the playing video."""
    screen = Screen.of(_present(request, file_id))
    with _decoders:
        return Response(png(screen, time), media_type="image/png", headers=NOT_STORED)


@router.get("/reading")
def reading(request: Request, file_id: FileId, box: Annotated[str, BoxText], time: Time = 0.0) -> Response:
    from overtext.web.boxes import read_box  # It loads the networks, which few visits need.

    file = _present(request, file_id)
    with _reader:
        text, found = read_box(Screen.of(file), None if file.picture else time, _box(box), file.options)
    return json_response({"text": text, "box": found})


@router.get("/times")
def times(request: Request, file_id: FileId, box: Annotated[str, BoxText], time: Time, text: str) -> Response:
    from overtext.web.boxes import times_of

    file = _present(request, file_id)
    with _timer:
        return json_response(None if file.picture else times_of(file, time, _box(box), text))


def _present(request: Request, file_id: int) -> StoredFile:
    with opened(request) as store:
        file = store.file(file_id)
    reach(file)
    return file


def _box(text: str) -> Box:
    return Box(*map(int, text.split(",")))


class _Piece(Response):
    """Converts when a slot is free. The page lets go of a piece when the user seeks, which stops it."""

    media_type = "video/mp4"

    def __init__(self, parts: Generator[bytes, None, None], slots: asyncio.Semaphore) -> None:
        super().__init__(headers=NOT_STORED)
        del self.headers["content-length"]
        self._parts, self._slots = parts, slots

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, started = Request(scope, receive), False
        async with self._slots:
            with closing(self._parts), suppress(TimeoutError):
                while not await request.is_disconnected():
                    part = await run_in_threadpool(next, self._parts, None)
                    async with asyncio.timeout(STALLED_SECONDS):
                        if not started:  # Only now, so that a file that cannot be opened gets an error.
                            await send(
                                {"type": "http.response.start", "status": 200, "headers": self.raw_headers}
                            )
                        await send(
                            {"type": "http.response.body", "body": part or b"", "more_body": bool(part)}
                        )
                    started = True
                    if not part:
                        break
