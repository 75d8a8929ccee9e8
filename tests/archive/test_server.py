import io
import json
import queue
import re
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
from shelf import LOWER_ROW, in_turn, line
from system import OVERTEXT, wait_until

from overtext import UsageError, serve
from overtext.archive.store import database
from overtext.web.browsing import PAGE_SIZE

EDITS = "/api/files/1/edits"
SEEN = {"text": "apples", "start": 1, "end": 3, "role": "subtitle"}


def correct(client, changes, seen=SEEN, *, number=0, file=1, **request):
    edit = {"number": number, "changes": changes, "seen": {name: seen.get(name) for name in changes}}
    return client.post(f"/api/files/{file}/edits", json={"revision": 1, "edits": [edit]}, **request)


@pytest.fixture
def client(shelf, address, tokens):
    shelf.add("a.mp4", [line("apples")])
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        client.get("/", params={"token": tokens.lasting})
        client.headers["Overtext-Index"] = client.get("/api/index").json()["name"]
        yield client


def test_nothing_is_served_without_the_token(shelf, client, tokens):
    [cookie] = client.cookies
    client.cookies.clear()
    for proof in {}, {"params": {"token": "é"}}, {"headers": {"Cookie": f"{cookie}=0"}}:
        for path in "/", "/main.js", "/api/files", "/api/files/1/video", "/api/files/1/subtitles.srt":
            assert client.get(path, **proof).status_code == 403
    assert correct(client, {"text": "pears"}).status_code == 403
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
    assert correct(client, {"text": "pears"}, headers=headers).status_code == 403
    assert shelf.texts("apples") == ["apples"]
    assert correct(client, {"text": "pears"}, headers={"Origin": address}).status_code == 200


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
        '{"start": 5}',
        '{"end": NaN}',
        '{"box": [900, 900, 999, 999]}',
        '{"role": "x"}',
        "[]",
        "{",
    ],
)
def test_a_bad_correction_changes_nothing(shelf, client, body):
    seen = json.dumps(SEEN | {"box": list(LOWER_ROW)})
    good = '{"number": 0, "changes": {"italic": true}, "seen": {"italic": false}}'
    edits = f'[{good}, {{"number": 0, "changes": {body}, "seen": {seen}}}]'
    assert client.post(EDITS, content=f'{{"revision": 1, "edits": {edits}}}').status_code == 422
    assert not shelf.entries(shelf.folder / "a.mp4")[0].correction
    assert shelf.cues(shelf.folder / "a.mp4") == [(1, 3, "apples")]


@pytest.mark.parametrize("suffix", ["srt", "vtt", "ass"])
def test_downloads_hold_the_corrections(client, suffix):
    correct(client, {"text": "苹果\npears", "start": 2, "end": 4.5})
    [cue] = pysubs2.SSAFile.from_string(client.get(f"/api/files/1/subtitles.{suffix}").content.decode())
    assert (cue.start, cue.end, cue.plaintext) == (2000, 4500, "苹果\npears")


def test_two_tabs_may_change_different_fields_but_not_the_same(shelf, client):
    answers = [correct(client, change) for change in ({"text": "pears"}, {"end": 4}, {"text": "plums"})]
    assert [answer.status_code for answer in answers] == [200, 200, 409]
    assert shelf.cues(shelf.folder / "a.mp4") == [(1, 4, "pears")]


def test_an_edit_that_is_sent_twice_counts_once(shelf, client):
    new = {"text": "plums", "start": 5, "end": 6, "box": LOWER_ROW, "role": "subtitle"}
    for _ in range(2):
        assert correct(client, {"text": "pears"}).is_success and correct(client, new, number=None).is_success
    assert shelf.cues(shelf.folder / "a.mp4") == [(1, 3, "pears"), (5, 6, "plums")]


def test_an_edit_of_a_line_that_a_rescan_replaced_is_refused(shelf, client):
    shelf.rescan(shelf.folder / "a.mp4", [line("bread")])
    assert correct(client, {"end": 2}).status_code == 409
    assert shelf.cues(shelf.folder / "a.mp4") == [(1, 3, "bread")]


def test_an_edit_meant_for_another_index_is_refused(shelf, client):
    shelf.db.unlink()
    shelf.add("a.mp4", [line("apples")])
    assert correct(client, {"text": "pears"}).status_code == 412
    del client.headers["Overtext-Index"]
    assert correct(client, {"text": "pears"}).status_code == 412 and shelf.texts("apples") == ["apples"]


def test_a_save_takes_no_more_steps_in_a_long_film(shelf, client, monkeypatch):
    def counting(*arguments):
        connection = open_file(*arguments)
        connection.set_progress_handler(lambda: steps.append(1), 10)
        return connection

    shelf.add("long.mp4", in_turn("apples", *(f"Line {n}" for n in range(2000))), duration=7000)
    open_file, steps, counts = database._open, [], []
    monkeypatch.setattr(database, "_open", counting)
    for file in 1, 2:
        assert correct(client, {"text": "pears"}, file=file).is_success
        counts.append(len(steps) - sum(counts))
    assert 0 < counts[1] < 2 * counts[0]


def test_the_file_filter_takes_text_and_knows_no_working_folder(shelf, client, monkeypatch):
    shelf.add("films/[Gulls] Été.mkv", [line("apples")])
    shelf.add("old films/b.mp4", [line("apples")])
    monkeypatch.chdir(shelf.folder)

    def found(name):
        answer = client.get("/api/search", params={"q": "apples", "name": name}).json()
        return len(answer["items"]), answer["noFiles"]

    assert [found(name) for name in ("[gulls] ete", "films", "[ab].mp4")] == [
        (1, False),
        (2, False),
        (0, True),
    ]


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


def test_review_scans_a_video_once_and_opens_its_page(shelf, overtext, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    shelf.add("a.mp4", [])
    video = shelf.put("b.mp4", [line("bread")])
    for _ in range(2):
        assert overtext("review", video, "--db", shelf.db, "--port", 0).returncode == 0
        assert re.fullmatch(r"http://127.0.0.1:\d+/\?token=\w{48}#\?file=2", opened.get(timeout=60))
    assert [name for name, _ in shelf.scanned] == ["a.mp4", "b.mp4"]
    video.write_text("no longer a video")
    assert overtext("review", video, "--db", shelf.db, "--port", 0).returncode == 3


def test_a_port_in_use_gets_a_message(shelf, client, overtext):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = overtext("serve", "--db", shelf.db, "--port", taken.getsockname()[1])
    assert done.returncode == 2 and "--port" in done.stderr
    with pytest.raises(UsageError, match="port must be"):
        serve(db=shelf.db, port=2**16)


def test_without_the_extra_the_command_says_what_to_install(shelf, overtext, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    done = overtext("serve", "--db", shelf.db)
    assert done.returncode == 4 and "[serve]" in done.stderr


def test_a_piece_that_the_page_lets_go_of_is_not_finished(shelf, client, monkeypatch):
    def endless(*_, **__):
        try:
            while True:
                yield b"fragment"
        finally:
            stopped.append(True)

    stopped = []
    monkeypatch.setattr("overtext.web.watching.convert_piece", endless)
    with client.stream("GET", "/api/files/1/piece?start=0&end=10") as answer:
        assert next(answer.iter_raw()) and answer.headers["cache-control"] == "no-store"
    wait_until(lambda: stopped)
