"""The page's HTTP interface. Files are named by their number in the index, never by a path."""

import mimetypes
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import msgspec
from fastapi import Body, FastAPI, Query, Request, Response
from fastapi import Path as PathPart
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from overtext.archive.database import transaction
from overtext.archive.entries import Correction
from overtext.archive.exporting import subtitles_of
from overtext.archive.identity import Stamp, stamp_of
from overtext.archive.searching import files_matching, find
from overtext.archive.store import NotIndexedError, RescannedError, StoredFile, open_store
from overtext.errors import OvertextError, UsageError
from overtext.export.subtitle_files import SubtitleFormat, render
from overtext.files import printable
from overtext.geometry import Box
from overtext.media.layout import read_layout
from overtext.results import Role
from overtext.web.frames import jpeg
from overtext.web.guard import OwnerOnly
from overtext.web.tokens import Tokens
from overtext.web.views import file_view, hit_view, line_view

PAGE = Path(__file__).with_name("page")
PAGE_SIZE = 48
"""Files or hits sent at a time: several screens of them."""
WIDEST_PICTURE = 3840
STATUS_OF = {NotIndexedError: 404, RescannedError: 409, UsageError: 422}

Number = Annotated[int, PathPart(ge=0, lt=2**63)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]
Order = Literal["name", "doubtful", "recent"]


def make_app(db: Path, tokens: Tokens) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(OwnerOnly, tokens=tokens)
    decoders = threading.Semaphore(os.cpu_count() or 1)

    @app.exception_handler(OvertextError)
    def explain(request: Request, error: OvertextError) -> Response:
        return _json({"detail": printable(str(error))}, STATUS_OF.get(type(error), 503))

    @app.get("/api/files")
    def list_files(name: str = "", order: Order = "name", offset: Offset = 0) -> Response:
        with open_store(db) as store, transaction(store.connection, write=False):
            files = store.files()
            totals = {"files": len(files), "lines": sum(file.line_count for file in files)}
            if name:
                named = set(files_matching(store, name))
                files = [file for file in files if file.id in named]
        files.sort(key=lambda file: (file.path.name.casefold(), file.id))
        if order != "name":
            files.sort(key=lambda file: -(file.doubtful_count if order == "doubtful" else file.id))
        page = [file_view(file) for file in files[offset : offset + PAGE_SIZE]]
        return _json({"items": page, "more": len(files) > offset + PAGE_SIZE, "totals": totals})

    @app.get("/api/search")
    def search(
        q: str, role: Role | None = None, name: str = "", fuzzy: bool = False, offset: Offset = 0
    ) -> Response:
        with open_store(db) as store, transaction(store.connection, write=False):
            files = files_matching(store, name) if name else None
            roles = [role] if role else []
            hits = find(store, q, roles=roles, files=files, fuzzy=fuzzy, limit=offset + PAGE_SIZE + 1)
            page = [hit_view(store, hit) for hit in hits[offset : offset + PAGE_SIZE]]
        return _json({"items": page, "more": len(hits) > offset + PAGE_SIZE})

    @app.get("/api/files/{file_id}")
    def show_file(file_id: Number) -> Response:
        with open_store(db) as store, transaction(store.connection, write=False):
            file = store.file(file_id)
            lost = store.scan(file).lost
            lines = [line_view(number, entry) for number, entry in enumerate(store.entries(file_id))]
        return _json({**file_view(file), **_timing(file), "lost": lost, "lines": lines})

    @app.put("/api/files/{file_id}/lines/{number}")
    def correct(
        file_id: Number, number: Number, revision: int, change: Annotated[dict[str, object], Body()]
    ) -> Response:
        try:
            correction = msgspec.convert(change, Correction)
            msgspec.json.encode(correction)  # Half of a surrogate pair passes for JSON, but is no text.
        except (msgspec.ValidationError, UnicodeError) as error:
            raise UsageError(f"not a correction: {error}") from error
        with open_store(db) as store:
            return _json(line_view(number, store.correct(file_id, number, correction, revision=revision)))

    @app.get("/api/files/{file_id}/subtitles.{suffix}")
    def download(file_id: Number, suffix: SubtitleFormat) -> Response:
        with open_store(db) as store, transaction(store.connection, write=False):
            file = store.file(file_id)
            subtitles = subtitles_of(store, file)
        name = quote(f"{printable(file.path.stem)}.{suffix.value}", safe="")
        disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
        return Response(render(subtitles, suffix), media_type="application/octet-stream", headers=disposition)

    @app.get("/api/files/{file_id}/video")
    def video(file_id: Number) -> Response:
        with open_store(db) as store:
            file = store.file(file_id)
        _reach(file)
        # Whatever its name, the file is never offered as something that a browser would run.
        guess = mimetypes.guess_type(f"video{file.path.suffix}")[0] or ""
        return FileResponse(file.path, media_type=guess if guess.startswith("video/") else "video/mp4")

    @app.get("/api/files/{file_id}/frame")
    def frame(
        file_id: Number,
        time: Annotated[float, Query(ge=0, allow_inf_nan=False)] = 0.0,
        width: Annotated[int, Query(ge=1, le=WIDEST_PICTURE)] = WIDEST_PICTURE,
        crop: Annotated[str | None, Query(pattern=r"^-?[0-9]{1,6}(,-?[0-9]{1,6}){3}$")] = None,
    ) -> Response:
        with open_store(db) as store:
            file = store.file(file_id)
        box = Box(*map(int, crop.split(","))) if crop else None
        with decoders:
            picture = jpeg(file.path, _reach(file), None if file.picture else time, box, width)
        # Another index may be served on this port tomorrow, and frames should not linger on disk.
        return Response(picture, media_type="image/jpeg", headers={"Cache-Control": "no-store"})

    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return app


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def _reach(file: StoredFile) -> Stamp:
    """Indexed paths hold no links, so one that now does leads to a file that was never indexed."""
    stamp = None if file.replaced else stamp_of(file.path)
    if stamp is None or (stamp != file.stamp and file.path.resolve() != file.path):
        raise NotIndexedError(f"{file.path}: the file is not there now")
    return stamp


def _timing(file: StoredFile) -> dict[str, float]:
    """The frame rate, and the file's own timestamp at the start of playback, which a browser counts in."""
    if not file.picture:
        with suppress(OvertextError):
            _reach(file)
            layout = read_layout(file.path)
            return {
                "frameRate": layout.info.frame_rate,
                "origin": layout.timeline.origin * layout.timeline.tick,
            }
    return {}
