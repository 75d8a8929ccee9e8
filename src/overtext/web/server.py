"""Running the page on loopback."""

import mimetypes
import os
import socket
import threading
import webbrowser
from collections.abc import Callable
from importlib import import_module

from overtext.archive.store.database import locate
from overtext.archive.store.files import open_store
from overtext.archive.store.paths import entry_at
from overtext.errors import MissingError, UsageError
from overtext.web.tokens import Tokens

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8437
CLOSING_SECONDS = 1
"""A paused video keeps its download open for ever, so Ctrl-C does not wait for downloads."""


def serve(
    *,
    db: str | os.PathLike[str] | None = None,
    port: int | None = None,
    ready: Callable[[str], object] | None = None,
    browser: bool = False,
    video: str | os.PathLike[str] | None = None,
    stream: int | str | None = None,
) -> None:
    """Serve the page on loopback until interrupted. It begins at an indexed `video`, or else at the library.

    `stream` names one of the video's subtitle streams to begin at.
    `ready` gets its address, token included. With no `ready`, or with `browser`, a browser opens it.
    """
    require_extra()
    import uvicorn

    from overtext.web.app import make_app

    db = locate(db)
    with open_store(db) as store:
        file = entry_at(store, video, stream) if video else None
    # The Windows registry often calls scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    tokens = Tokens()
    config = uvicorn.Config(
        make_app(db, tokens), log_level="error", ws="none", timeout_graceful_shutdown=CLOSING_SECONDS
    )
    with _listen(port) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{{}}/" + (
            f"#?file={file.id}" if file else ""
        )
        # Either can block for as long as it waits for the page.
        if ready:
            threading.Thread(target=ready, args=[address.format(tokens.lasting)], daemon=True).start()
        if browser or not ready:
            threading.Thread(
                target=webbrowser.open, args=[address.format(tokens.single_use())], daemon=True
            ).start()
        uvicorn.Server(config).run([listener])


def require_extra() -> None:
    try:
        for module in "fastapi", "uvicorn":
            import_module(module)
    except ModuleNotFoundError as error:
        raise MissingError('the page needs FastAPI and Uvicorn: pip install ".[serve]"') from error


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OverflowError:
        raise UsageError(f"port must be from 0 to 65535, not {port}") from None
    except OSError as error:
        if port is None:
            return _listen(0)
        raise UsageError(
            f"port {port} cannot be used: {error.strerror}; choose another with --port"
        ) from error
