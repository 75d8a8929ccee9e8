"""Running the page on loopback."""

import mimetypes
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn

from overtext.archive.store import open_store
from overtext.errors import UsageError
from overtext.web.app import make_app

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8437
CLOSING_SECONDS = 1
"""A paused video keeps its download open for ever, so Ctrl-C does not wait for downloads."""


def serve(db: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the page's address once connections are accepted."""
    with open_store(db):
        pass
    # The Windows registry often calls scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    config = uvicorn.Config(
        make_app(db), log_level="error", ws="none", timeout_graceful_shutdown=CLOSING_SECONDS
    )
    with _listen(port) as listener:
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise UsageError(
            f"port {port} cannot be used: {error.strerror}; choose another with --port"
        ) from error
