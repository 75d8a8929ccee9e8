"""What every request to the page's interface needs."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
from fastapi import Path as PathPart
from fastapi import Request, Response

from overtext.archive.store.database import transaction
from overtext.archive.store.files import NotIndexedError, Store, StoredFile, open_store
from overtext.archive.store.identity import Stamp, stamp_of
from overtext.errors import InputError

INDEX_HEADER = "Overtext-Index"

FileId = Annotated[int, PathPart(ge=0, lt=2**63)]


class OtherIndexError(InputError):
    """The page was loaded from another index, whose numbers mean other files."""


def db_of(request: Request) -> Path:
    return request.app.state.db


def index_name(request: Request, store: Store) -> str:
    """The same whenever this index is served, and another for any other, even a copy."""
    return hashlib.sha256(os.fsencode(db_of(request).resolve()) + store.identity().encode()).hexdigest()


@contextmanager
def opened(request: Request, *, write: bool = False) -> Iterator[Store]:
    """One consistent view of the index. A request that writes must name the index that it means."""
    with open_store(db_of(request)) as store, transaction(store.connection, write=write):
        meant = request.headers.get(INDEX_HEADER)
        if (meant or write) and meant != index_name(request, store):
            raise OtherIndexError("this tab shows another index than the one that is served now")
        yield store


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def reach(file: StoredFile) -> Stamp:
    """Indexed paths hold no links, so one that now does leads to a file that was never indexed."""
    stamp = None if file.replaced else stamp_of(file.path)
    if stamp is None or (stamp != file.stamp and file.path.resolve() != file.path):
        raise NotIndexedError(f"{file.path}: the file is not there now")
    return stamp
