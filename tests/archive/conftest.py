import socket
import threading

import pytest
import uvicorn
from shelf import Shelf

from overtext.web.app import make_app
from overtext.web.tokens import Tokens


@pytest.fixture(autouse=True)
def no_index_of_the_user(monkeypatch):
    monkeypatch.delenv("OVERTEXT_DB", raising=False)


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    shelf = Shelf(tmp_path)
    monkeypatch.setattr("overtext.jobs.batch.scan_files", shelf.scan_files)
    return shelf


@pytest.fixture
def tokens():
    return Tokens()


@pytest.fixture
def address(tmp_path, tokens):
    """Of a server on the index that a `Shelf` in `tmp_path` has."""
    server = uvicorn.Server(uvicorn.Config(make_app(Shelf(tmp_path).db, tokens), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
