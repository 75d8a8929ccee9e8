"""Running the page on loopback."""

import mimetypes
import os
import socket
import threading
import webbrowser
from collections.abc import Callable

from overtext.archive.database import locate
from overtext.archive.store import open_store
from overtext.errors import MissingError, UsageError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8437
CLOSING_SECONDS = 1
"""A paused video keeps its download open for ever, so Ctrl-C does not wait for downloads."""


def serve(
    *,
    db: str | os.PathLike[str] | None = None,
    port: int | None = None,
    ready: Callable[[str], object] = webbrowser.open,
) -> None:
    """Serve the page on loopback until interrupted. `ready` gets its address; by default, to open it."""
    try:
        import uvicorn

        from overtext.web.app import make_app
    except ModuleNotFoundError as error:
        raise MissingError('the page needs FastAPI and Uvicorn: pip install ".[serve]"') from error
    db = locate(db)
    with open_store(db):
        pass
    # The Windows registry often calls scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    config = uvicorn.Config(
        make_app(db), log_level="error", ws="none", timeout_graceful_shutdown=CLOSING_SECONDS
    )
    with _listen(port) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        # Opening a browser can block until it closes, while it waits for the page.
        threading.Thread(target=ready, args=[address], daemon=True).start()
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
