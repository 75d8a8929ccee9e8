"""A hit in Chromium: where it opens, what keys and fingers do there, and who gets the token."""

import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from films import SECONDS, SIZE, beeping_film
from pages import drag, press, retype, review, saved, selected
from PIL import Image
from playwright.sync_api import expect
from shelf import in_turn, line

import overtext
from overtext.geometry import Box
from overtext.results import Line, Picture, Role

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
NOTE_STARTS = (
    """addEventListener("play", ({ target }) => (window.starts ??= []).push(target.currentTime), true)"""
)


@pytest.fixture
def film(shelf):
    path = beeping_film(shelf.folder / "old.avi")
    box = Box(20, 70, 140, 84)
    lines = [line(f"gull {n}", n / 10, (n + 1) / 10, box=box) for n in range(20)]
    shelf.rescan(path, [*lines, line("harbour", 3, 9.5, box=box)], size=SIZE, duration=SECONDS)
    return path


def open_hit(page, query):
    page.goto(f"#?q={query}")
    page.locator(".hit").first.click()
    expect(selected(page)).to_be_attached()


def test_another_server_on_this_machine_never_gets_the_token(shelf, browser, address, tokens):
    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            self.send_error(404)

    heard = []
    shelf.add("a.mp4", [line("apples")]).unlink()
    with ThreadingHTTPServer(("127.0.0.1", 0), Other) as other, browser.new_context() as context:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page, elsewhere = context.new_page(), f"http://127.0.0.1:{other.server_port}/"
        review(page, f"{address}/{tokens.single_use()}/#?file=1")
        page.evaluate("address => void (location.href = address)", elsewhere)
        page.wait_for_url(elsewhere)
        other.shutdown()
    assert heard and tokens.lasting not in "".join(heard)


def test_changes_that_wait_are_saved_once_a_restarted_servers_address_is_opened(shelf, page, address, tokens):
    film = shelf.add("a.mp4", [line("apples")])
    review(page)
    tokens.lasting = tokens.lasting[::-1]
    retype(page, "pears")
    expect(page.locator(".saved")).to_have_text("Not saved")
    page.context.new_page().goto(f"{address}/{tokens.lasting}/")
    saved(page)
    assert shelf.cues(film) == [(1, 3, "pears")]


def test_a_long_line_plays_from_its_start_also_after_a_failed_piece(page, film):
    page.add_init_script(NOTE_STARTS)
    page.route("**/piece?*", lambda route: route.abort(), times=1)
    open_hit(page, "harbour")
    expect(page.locator(".transport")).to_contain_text("try again")
    for begin in lambda: press(page, " "), lambda: (page.go_back(), page.locator(".hit").click()):
        begin()
        page.wait_for_function("() => window.starts")
        assert page.evaluate("() => { const [first] = starts; starts = null; return first; }") >= 4


def test_typing_after_a_hit_is_the_next_search_until_the_user_chooses_to_edit(shelf, page, film):
    open_hit(page, "harbour")
    drag(page, ".stage .frame", (0.2, 0.2), (0.8, 0.5))
    press(page, "Enter", "Delete", "Control+z", "-")
    expect(page.locator("video")).to_have_js_property("muted", True)
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("() => document.fullscreenElement?.querySelector('video')")
    press(page, "+")
    page.wait_for_function("() => !document.fullscreenElement")
    press(page, "Escape")
    expect(page.locator(".hit")).to_be_focused()
    press(page, "Enter")
    expect(page.locator("video")).to_have_js_property("muted", True)
    page.keyboard.type("dark 12")
    expect(page.locator(".empty h2")).to_have_text("No line matches “dark 12”")
    assert not any(entry.correction for entry in shelf.entries(film))
    open_hit(page, "harbour")
    page.get_by_role("button", name="Edit F2").click()
    press(page, "d")
    saved(page)
    assert shelf.texts("harbour") == []


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_on_a_phone_the_video_stays_in_sight_and_only_a_chosen_swipe_draws(page, film):
    def swipe():
        area = page.locator(".stage .frame").bounding_box()
        for kind, step in ("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchEnd", None):
            points = [] if step is None else [{"x": area["x"] + 60 + step, "y": area["y"] + 100 - step}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    screen = page.context.new_cdp_session(page)
    page.route("**/reading?*", lambda route: route.fulfill(json={"text": None, "box": [1, 1, 50, 20]}))
    open_hit(page, "19")
    expect(page.locator(".stage")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0
    press(page, "F2")
    swipe()
    page.get_by_role("button", name="Draw a box").press("Enter")
    expect(page.locator(".editor")).to_have_count(0)
    swipe()
    expect(page.locator(".editor")).to_be_visible()


def test_a_hit_in_a_picture_marks_all_its_rows_and_is_enlarged(shelf, page, monkeypatch):
    shelf.folder.mkdir()
    Image.new("RGB", (2400, 3200), "white").save(path := shelf.folder / "page.png")
    row = Line(Box(1500, 2500, 1900, 2530), 0.99, block=1, role=Role.CAPTION)
    texts = "the harbour", "festival opens", "at noon"
    rows = tuple(replace(row, text=text, box=row.box.shift(0, 40 * n)) for n, text in enumerate(texts))
    found = (one for one in [(path, Picture("", 2400, 3200, rows, "a reader"))])
    monkeypatch.setattr("overtext.jobs.pictures.scan_pictures", lambda *_, **__: found)
    overtext.index(path, db=shelf.db)
    open_hit(page, '"harbour festival"')
    expect(page.locator(".line.found .text")).to_have_text(list(texts[:2]))
    spot = page.locator(".stage .spot")
    expect(spot).to_be_in_viewport(ratio=1)
    height = spot.bounding_box()["height"]
    assert height > 45
    press(page, "+")
    assert spot.bounding_box()["height"] > 1.3 * height
    page.get_by_title("Show the whole picture").click()
    expect(page.locator(".stage img")).to_be_in_viewport(ratio=0.99)


def test_the_library_opens_a_file_for_editing(shelf, page):
    shelf.add("a.mp4", in_turn("One.", "Two.")).unlink()
    page.goto("./")
    page.locator(".file").click()
    expect(selected(page).get_by_role("button", name="Drop")).to_be_visible()
