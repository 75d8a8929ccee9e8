import io
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import httpx
import numpy as np
import pysubs2
import pytest
from clips import Text, make_clip
from PIL import Image
from shelf import line
from system import OVERTEXT

from overtext.web.app import PAGE_SIZE

CORRECT = "/api/files/1/lines/0?revision=1"


@pytest.fixture
def client(shelf, address, tokens):
    shelf.add("a.mp4", [line("apples")])
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        client.get("/", params={"token": tokens.lasting})
        yield client


def test_nothing_is_served_without_the_token(shelf, client, tokens):
    [cookie] = client.cookies
    client.cookies.clear()
    for proof in {}, {"params": {"token": "é"}}, {"headers": {"Cookie": f"{cookie}=0"}}:
        for path in "/", "/main.js", "/api/files", "/api/files/1/video", "/api/files/1/subtitles.srt":
            assert client.get(path, **proof).status_code == 403
    assert client.put(CORRECT, json={"text": "pears"}).status_code == 403
    assert shelf.texts("apples") == ["apples"]


def test_the_token_works_on_the_other_port_of_a_tunnel(client, tokens):
    client.cookies.clear()
    client.headers["Host"] = "localhost:9000"
    cookie = client.get("/", params={"token": tokens.lasting}).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert client.get("/api/files", headers={"Cookie": cookie.split(";")[0]}).status_code == 200


def test_the_token_on_a_browsers_command_line_works_once(client, tokens):
    once = {"token": tokens.single_use()}
    for status in 200, 403:
        client.cookies.clear()
        assert client.get("/", params=once).status_code == status
        assert client.get("/api/files").status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8437"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_only_the_page_itself_is_answered(shelf, client, address, headers):
    for path in "/api/search?q=apples", "/api/files/1/video":
        assert client.get(path, headers=headers).status_code == 403
    assert client.put(CORRECT, json={"text": "pears"}, headers=headers).status_code == 403
    assert shelf.texts("apples") == ["apples"]
    assert client.put(CORRECT, json={"text": "pears"}, headers={"Origin": address}).json()["text"] == "pears"


def test_only_indexed_files_are_served(shelf, client):
    video, other = shelf.folder / "a.mp4", shelf.put("not-indexed.mp4", [])
    part = client.get("/api/files/1/video", headers={"Range": "bytes=2-5"})
    assert (part.status_code, part.content) == (206, video.read_bytes()[2:6])
    for path in "/api/files/2/video", "/%2e%2e/app.py", str(other):
        assert client.get(path).status_code == 404
    video.unlink()
    video.symlink_to(other)
    assert client.get("/api/files/1/video").status_code == 404


def test_a_file_is_never_served_as_a_page(shelf, client):
    shelf.add("b.html", [])
    headers = client.get("/api/files/2/video").headers
    assert (headers["content-type"], headers["x-content-type-options"]) == ("video/mp4", "nosniff")


@pytest.mark.parametrize(
    "body",
    [
        '{"text": ""}',
        '{"text": "\\ud800"}',
        '{"times": [3, 1]}',
        '{"times": [1, NaN]}',
        '{"role": "x"}',
        "[]",
        "{",
    ],
)
def test_a_bad_correction_changes_nothing(shelf, client, body):
    assert client.put(CORRECT, content=body, headers={"Content-Type": "application/json"}).status_code == 422
    assert shelf.cues(shelf.folder / "a.mp4") == [(1, 3, "apples")]


@pytest.mark.parametrize("suffix", ["srt", "vtt", "ass"])
def test_downloads_hold_the_corrections(client, suffix):
    client.put(CORRECT, json={"text": "苹果\npears", "times": [2, 4.5]})
    [cue] = pysubs2.SSAFile.from_string(client.get(f"/api/files/1/subtitles.{suffix}").content.decode())
    assert (cue.start, cue.end, cue.plaintext) == (2000, 4500, "苹果\npears")


def test_hits_come_a_page_at_a_time(shelf, client):
    shelf.add("b.mp4", [line(f"pear {n}", 3 * n) for n in range(PAGE_SIZE + 2)])
    pages = [client.get("/api/search", params={"q": "pear", "offset": n}).json() for n in (0, PAGE_SIZE)]
    assert [(len(page["items"]), page["more"]) for page in pages] == [(PAGE_SIZE, True), (2, False)]
    assert client.get("/api/search", params={"q": "\0", "name": "\0"}).json()["items"] == []


def test_frames_are_those_of_the_time_asked_for(shelf, client):
    text = Text("Hello there", 0.4, 0.8)
    shelf.rescan(make_clip(shelf.folder / "b.mp4", [text], seconds=1), [])

    def whiteness(time):
        crop = ",".join(map(str, text.boxes()[0]))
        response = client.get("/api/files/2/frame", params={"time": time, "crop": crop})
        return (np.asarray(Image.open(io.BytesIO(response.content)).convert("L")) > 225).sum()

    assert [whiteness(time) > 50 for time in (0.39, 0.4, 0.79, 0.8, 99)] == [False, True, True, False, False]


def test_the_command_listens_on_loopback_until_interrupted(shelf):
    shelf.add("a.mp4", [line("apples")])
    command = [*OVERTEXT, "serve", "--db", shelf.db, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert urlsplit(address).hostname == "127.0.0.1"
            search = address.replace("/?", "/api/search?q=apples&")
            assert "apples" in httpx.get(search, trust_env=False, timeout=60).text
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
            assert server.returncode == 130
        finally:
            server.kill()


def test_a_port_in_use_gets_a_message(shelf, client, overtext):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = overtext("serve", "--db", shelf.db, "--port", taken.getsockname()[1])
    assert done.returncode == 2 and "--port" in done.stderr


def test_without_the_extra_the_command_says_what_to_install(shelf, overtext, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    done = overtext("serve", "--db", shelf.db)
    assert done.returncode == 4 and "[serve]" in done.stderr
