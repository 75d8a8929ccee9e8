import io
import json
import queue
import re
import secrets
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import numpy as np
import pysubs2
import pytest
from clips import SIZE, Text, make_clip
from PIL import Image
from shelf import LOWER_ROW, in_turn, line, scan_of
from system import OVERTEXT, wait_until

from overtext import UsageError, serve
from overtext.archive.store import database
from overtext.web.browsing import PAGE_SIZE
from overtext.web.watching import PIECES_AT_ONCE

STEPS = "/api/files/1/steps"
SEEN = {"text": "apples", "start": 1, "end": 3, "role": "subtitle", "italic": False, "dropped": False}


def do(*actions, step=None):
    return {"command": "do", "step": step or secrets.token_hex(8), "revision": 1, "actions": actions}


def act(kind, **fields):
    return {"kind": kind, "line": 0, "seen": SEEN, **fields}


def correct(client, changes, *, file=1, **request):
    """Retype or retime the first line."""
    step = do(act("retype" if "text" in changes else "retime", **changes))
    return client.post(f"/api/files/{file}/steps", json=[step], **request)


@pytest.fixture
def client(shelf, address, tokens):
    shelf.add("a.mp4", [line("apples")])
    with httpx.Client(base_url=f"{address}/{tokens.lasting}", trust_env=False, timeout=60) as client:
        client.headers["Overtext-Index"] = client.get("/api/index").json()["name"]
        yield client


def test_nothing_is_served_without_the_token(shelf, client, address, tokens):
    for prefix in "", "/é", f"/{tokens.lasting[:-1]}", f"/{tokens.lasting}0", f"/{tokens.single_use()}/x":
        client.base_url = address + prefix
        for path in "/", "/main.js", "/api/files", "/api/files/1/video", "/api/files/1/subtitles.srt":
            assert client.get(path).status_code == 403
        assert correct(client, {"text": "pears"}).status_code == 403
    assert shelf.texts("apples") == ["apples"]


def test_the_token_works_on_the_other_port_of_a_tunnel(client):
    assert client.get("/api/files", headers={"Host": "localhost:9000"}).status_code == 200


def test_the_token_on_a_browsers_command_line_works_once(client, address, tokens):
    once = f"{address}/{tokens.single_use()}/"
    assert client.get(f"{once}api/files").status_code == 403
    welcome = client.get(once, follow_redirects=True)
    assert (welcome.status_code, welcome.url.path) == (200, f"/{tokens.lasting}/")
    assert client.get(once).status_code == 403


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


NEW = {"kind": "add", "text": "plums", "start": 5, "end": 6, "box": LOWER_ROW, "role": "subtitle"}


@pytest.mark.parametrize(
    "bad",
    [
        act("retype", text=""),
        act("retype", text="\ud800"),
        act("retime", start=5),
        act("retime", end=float("nan")),
        act("role", role="x"),
        act("italic", italic=True, colour="red"),
        act("split", time=2, first="apples"),
        act("split", time=9, first="app"),
        act("split", time=2, first="pe"),
        act("merge", other=0, other_seen=SEEN),
        act("inherit"),
        NEW | {"box": [900, 900, 999, 999]},
        NEW | {"end": 1e6},
        [],
    ],
)
def test_a_bad_correction_changes_nothing(shelf, client, bad):
    body = json.dumps([do(act("italic", italic=True)), do(act("accept"), bad)])
    assert client.post(STEPS, content=body).status_code == 422
    assert client.get("/api/files/1").json()["history"] == []
    assert not shelf.entries(shelf.folder / "a.mp4")[0].correction
    assert shelf.cues(shelf.folder / "a.mp4") == [(1, 3, "apples")]


@pytest.mark.parametrize("suffix", ["srt", "vtt", "ass"])
def test_downloads_hold_the_corrections(client, suffix):
    correct(client, {"text": "苹果\npears"})
    correct(client, {"start": 2, "end": 4.5})
    [cue] = pysubs2.SSAFile.from_string(client.get(f"/api/files/1/subtitles.{suffix}").content.decode())
    assert (cue.start, cue.end, cue.plaintext) == (2000, 4500, "苹果\npears")


def test_two_tabs_may_change_different_fields_but_not_the_same(shelf, client):
    answers = [correct(client, change) for change in ({"text": "pears"}, {"end": 4}, {"text": "plums"})]
    assert [answer.status_code for answer in answers] == [200, 200, 409]
    assert shelf.cues(shelf.folder / "a.mp4") == [(1, 4, "pears")]


def test_a_step_or_an_undo_that_is_sent_twice_counts_once(shelf, client):
    seen = SEEN | {"text": "plums", "start": 5, "end": 6}
    steps = [do(NEW, step="a"), do(act("retype", line="a", seen=seen, text="pears"), step="b")]
    for commands, text in (steps, "pears"), ([{"command": "undo", "step": "b"}], "plums"):
        for _ in range(2):
            assert client.post(STEPS, json=commands).is_success
        assert shelf.cues(shelf.folder / "a.mp4") == [(1, 3, "apples"), (5, 6, text)]


def test_an_undo_does_not_wipe_out_a_later_step_of_another_tab(shelf, client):
    client.post(STEPS, json=[do(act("retype", text="pears"), step="a"), do(act("retime", end=4))])
    assert client.post(STEPS, json=[{"command": "undo", "step": "a"}]).status_code == 409
    assert shelf.cues(shelf.folder / "a.mp4") == [(1, 4, "pears")]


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
            search = f"{address}api/search?q=apples"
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
        assert re.fullmatch(r"http://127.0.0.1:\d+/\w{48}/#\?file=2", opened.get(timeout=60))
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


def test_only_a_few_pieces_are_converted_at_once_and_the_rest_wait(client, monkeypatch):
    def held(*_, **__):
        running.append(True)
        most.append(len(running))
        release.wait(60)
        running.pop()
        yield b"piece"

    def arriving(*_, **__):
        arrived.append(True)
        return held()

    arrived, running, most, release = [], [], [], threading.Event()
    monkeypatch.setattr("overtext.web.watching.convert_piece", arriving)
    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(client.get, "/api/files/1/piece?start=0&end=10") for _ in range(8)]
        wait_until(lambda: len(arrived) == 8 and len(running) >= PIECES_AT_ONCE)
        assert client.get("/api/files").is_success
        release.set()
    assert [answer.result().content for answer in answers] == [b"piece"] * 8 and max(most) == PIECES_AT_ONCE


def test_a_piece_of_a_file_that_is_no_video_gets_an_error_and_frees_its_slot(client):
    for _ in range(PIECES_AT_ONCE + 1):
        assert "a.mp4" in client.get("/api/files/1/piece?start=0&end=10").json()["detail"]


@pytest.mark.parametrize("missed_again", [False, True])
def test_a_drawn_box_gets_the_times_for_which_its_text_shows(shelf, client, monkeypatch, missed_again):
    texts = [Text("Good morning", 0.2, 0.6), Text("Where is the captain?", 0.6, 1.48)]
    video = make_clip(shelf.folder / "b.mp4", texts, seconds=2)
    shelf.rescan(video, [], size=SIZE, duration=2)
    monkeypatch.undo()
    if missed_again:
        monkeypatch.setattr("overtext.web.boxes.scan", lambda *_, **__: scan_of([]))
    asked = {"box": ",".join(map(str, texts[1].boxes()[0].grow(4, 4))), "text": texts[1].text}
    assert client.get("/api/files/2/times", params=asked | {"time": 1.1}).json() == pytest.approx([0.6, 1.48])
    assert client.get("/api/files/2/times", params=asked | {"time": 1.8}).json() is None
