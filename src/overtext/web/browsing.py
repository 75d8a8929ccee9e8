"""Requests for the library and for searches."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from overtext.archive.search.hits import find
from overtext.archive.store.database import index_command
from overtext.archive.store.paths import files_matching
from overtext.files import printable
from overtext.results import Role
from overtext.web.requests import db_of, index_name, json_response, opened
from overtext.web.views import file_view, hit_view

PAGE_SIZE = 48
"""Files or hits sent at a time: several screens of them."""

Offset = Annotated[int, Query(ge=0, lt=2**31)]
Count = Annotated[int, Query(ge=1, lt=2**31)]
Order = Literal["name", "doubtful", "recent"]

router = APIRouter()


@router.get("/index")
def describe_index(request: Request) -> Response:
    with opened(request) as store:
        return json_response(
            {"name": index_name(request, store), "command": printable(index_command(db_of(request)))}
        )


@router.get("/files")
def list_files(
    request: Request, name: str = "", order: Order = "name", offset: Offset = 0, count: Count = PAGE_SIZE
) -> Response:
    with opened(request) as store:
        files = store.files()
        if name:
            named = set(files_matching(store, name))
            files = [file for file in files if file.id in named]
    totals = {"files": len(files), "lines": sum(file.line_count for file in files)}
    files.sort(key=lambda file: (file.path.name.casefold(), file.id))
    if order != "name":
        files.sort(key=lambda file: -(file.doubtful_count if order == "doubtful" else file.id))
    page = [file_view(file) for file in files[offset : offset + count]]
    return json_response(
        {"items": page, "more": len(files) > offset + count, "totals": totals, "noFiles": not files}
    )


@router.get("/search")
def search(
    request: Request,
    q: str,
    role: Role | None = None,
    name: str = "",
    fuzzy: bool = False,
    offset: Offset = 0,
    count: Count = PAGE_SIZE,
) -> Response:
    with opened(request) as store:
        files = files_matching(store, name) if name else None
        hits = find(
            store, q, roles=[role] if role else [], files=files, fuzzy=fuzzy, limit=offset + count + 1
        )
        page = [hit_view(store, hit) for hit in hits[offset : offset + count]]
        no_files = not files if name else store.is_empty()
    return json_response({"items": page, "more": len(hits) > offset + count, "noFiles": no_files})
