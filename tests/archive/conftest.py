import shutil
import socket
import threading

import pytest
import uvicorn
from pages import PATIENCE_MILLISECONDS, QUIET
from playwright.sync_api import sync_playwright
from shelf import Shelf
from system import require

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


@pytest.fixture(scope="module")
def browser():
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, address, tokens, request):
    """A script error, or a request to anywhere else, fails the test. A parameter sets up the browser."""
    problems = []
    with browser.new_context(
        base_url=f"{address}/{tokens.lasting}/", **getattr(request, "param", {})
    ) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.on("weberror", lambda failure: problems.append(failure.error.stack))
        context.on("request", lambda request: address in request.url or problems.append(request.url))
        yield context.new_page()
    assert not problems
