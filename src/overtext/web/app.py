"""The page's HTTP interface. Files are named by their number in the index, never by a path."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from overtext.archive.corrections.editing import ConflictError
from overtext.archive.store.files import NotIndexedError
from overtext.errors import OvertextError, UsageError
from overtext.files import printable
from overtext.web import browsing, correcting, watching
from overtext.web.guard import OwnerOnly
from overtext.web.requests import OtherIndexError, json_response
from overtext.web.tokens import Tokens

PAGE = Path(__file__).with_name("page")
STATUS_OF = {NotIndexedError: 404, ConflictError: 409, OtherIndexError: 412, UsageError: 422}


def make_app(db: Path, tokens: Tokens) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.db = db
    app.state.converters = watching.converter_slots()
    app.add_middleware(OwnerOnly, tokens=tokens)

    @app.exception_handler(OvertextError)
    def explain(request: Request, error: OvertextError) -> Response:
        return json_response({"detail": printable(str(error))}, STATUS_OF.get(type(error), 503))

    @app.exception_handler(RequestValidationError)
    def explain_address(request: Request, error: RequestValidationError) -> Response:
        name = str(error.errors()[0]["loc"][-1]).removesuffix("_id")
        return json_response({"detail": f"this address has no valid {name} in it"}, STATUS_OF[UsageError])

    for part in browsing, correcting, watching:
        app.include_router(part.router, prefix="/api")
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return app
