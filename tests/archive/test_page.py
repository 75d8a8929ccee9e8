"""The page, used in Chromium as a person would use it."""

import shutil

import pysubs2
import pytest
from clips import SIZE, Text, make_clip
from playwright.sync_api import Page, expect, sync_playwright
from shelf import CORNER, Shelf, in_turn, line, unreadable
from system import require

import overtext
from overtext.geometry import Box
from overtext.results import Role, Span

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MILLISECONDS = 60_000
expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="module")
def browser():
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, address, tokens):
    """A script error, or a request to anywhere else, fails the test."""
    problems = []
    with browser.new_context(base_url=address) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.request.get(f"/?token={tokens.lasting}")
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: address in request.url or problems.append(request.url))
        yield page
    assert not problems


def press(page: Page, *keys: str) -> None:
    for key in keys:
        page.keyboard.press(key)


def retype(page: Page, text: str) -> None:
    press(page, "Enter", "ControlOrMeta+a")
    page.keyboard.insert_text(text)
    press(page, "Enter")
    expect(page.locator(".editor")).to_have_count(0)


def download(page: Page, key: str) -> list[tuple[int, int, str]]:
    with page.expect_download() as started:
        press(page, key)
    cues = pysubs2.SSAFile.from_string(started.value.path().read_text(encoding="utf-8"))
    return [(cue.start, cue.end, cue.plaintext) for cue in cues]


def review(page: Page, address: str = "#?file=1") -> None:
    page.goto(address)
    expect(selected(page)).to_be_visible()


def selected(page: Page):
    return page.locator('.line[aria-current="true"]')


def test_a_cue_is_found_played_and_corrected_and_the_correction_outlives_a_rescan(page, tmp_path):
    texts = [Text("The ferry is late again.", 0.4, 1.6), Text("Where is the captain?", 2.0, 3.6)]
    video, db = make_clip(tmp_path / "ferry.mp4", texts), Shelf(tmp_path).db
    overtext.index(video, db=db, jobs=1)

    page.goto("/")
    page.get_by_label("Search", exact=True).fill("captain")
    expect(page.locator(".hit mark")).to_have_text(["captain"])
    expect(page.locator(".hit img")).to_be_visible()
    # Held at the moment that it starts to play, however slow the machine is.
    page.evaluate("addEventListener('play', ({target}) => { target.pause(); window.played = true }, true)")
    page.locator(".hit").click()
    page.wait_for_function("() => window.played && document.querySelector('video').readyState > 1")
    assert 2.0 <= page.locator("video").evaluate("video => video.currentTime") < 3.6
    frame, box = page.locator("video").bounding_box(), page.locator(".boxes .box.subtitle").bounding_box()
    left, top = box["x"] - frame["x"], box["y"] - frame["y"]
    drawn = Box(left, top, left + box["width"], top + box["height"]).scale(SIZE[0] / frame["width"])
    assert drawn.iou(texts[1].boxes()[0]) > 0.6

    retype(page, "Where is Captain Ødegård?")
    [rescanned] = overtext.index(video, db=db, rescan=True, jobs=1)
    assert rescanned.status == "scanned"
    page.reload()
    expect(selected(page)).to_contain_text("corrected")
    assert download(page, "s") == [(400, 1600, texts[0].text), (2000, 3600, "Where is Captain Ødegård?")]
    press(page, "/")
    page.keyboard.insert_text("odegard")
    expect(page.locator(".hit mark")).to_have_text(["Ødegård"])


def test_reviewing_from_the_keyboard(shelf, page):
    logo = line("Orbit", 0, 20, role=Role.WATERMARK, box=CORNER)
    shelf.add(
        "a.mp4", [logo, *in_turn("One.", "Two.", "Three."), line("F0ur.", 10, confidence=0.6)], duration=20
    )
    review(page)
    expect(page.locator(".line .text")).to_have_text(["F0ur.", "Orbit", "One.", "Two.", "Three."])
    expect(page.locator(".lanes .role")).to_have_text(["subtitle", "watermark"])
    retype(page, "Four.")
    expect(page.locator(".check h2")).to_contain_text("none doubtful")

    press(page, "j", "Enter", "Tab")
    page.keyboard.type("9")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("must end after")
    page.get_by_label("Start").fill("0:00.5")
    press(page, "Enter")
    expect(selected(page)).to_contain_text("Two.")
    press(page, "2", "j", "d")
    assert download(page, "v") == [(500, 3000, "One."), (10_000, 12_000, "Four.")]
    expect(page.locator(".lanes .role")).to_have_text(["subtitle", "caption", "watermark"])

    press(page, "u")
    expect(page.locator("#toast")).to_have_text("Undone")
    press(page, "]")  # The playhead is in the middle of the line.
    assert download(page, "x") == [(500, 3000, "One."), (7000, 8000, "Three."), (10_000, 12_000, "Four.")]


def test_typing_outlives_a_stray_click_and_a_rescan(shelf, page):
    path = shelf.add("a.mp4", in_turn("One.", "Tw0."))
    review(page, "#?file=1&line=1")
    press(page, "Enter")
    page.get_by_label("Text", exact=True).fill("Two.")
    page.locator(".line").first.click()
    page.get_by_label("All files").click()
    expect(page.get_by_label("Text", exact=True)).to_be_focused()
    shelf.rescan(path, [line("New.", 0, 0.5), *in_turn("One.", "Tw0.")])
    press(page, "Enter")
    expect(page.locator("#toast")).to_have_text("Saved")
    assert [text for _, _, text in shelf.cues(path)] == ["New.", "One.", "Two."]


def test_a_frame_stands_in_for_a_video_that_the_browser_cannot_play(shelf, page):
    shelf.folder.mkdir()
    video = make_clip(shelf.folder / "tape.mpg", seconds=2, codec="mpeg2video")
    shelf.rescan(video, [line("Old tape", 0.4, 1.6)], duration=2)
    review(page, "#?file=1&line=0")
    expect(page.locator(".stage img")).to_have_js_property("naturalWidth", SIZE[0])
    expect(page.locator(".transport")).to_contain_text("0:01.00")
    expect(page.locator(".boxes .box")).to_be_visible()
    expect(page.locator(".crop img")).to_be_visible()


@pytest.mark.parametrize("suffix", ["mkv", "mp4"])
def test_the_right_moment_shows_when_timestamps_start_late(shelf, page, suffix):
    def flash(frame, time):
        frame.paste((255, 255, 255) if 3 <= time < 3.8 else (0, 0, 0), (0, 0, *frame.size))

    shelf.folder.mkdir()
    times = [2 + number / 10 for number in range(20)]
    video = make_clip(shelf.folder / f"late.{suffix}", size=(160, 90), rate=10, times=times, paint=flash)
    shelf.rescan(video, [line("Flash", 1.0, 1.8)], size=(160, 90), duration=2)
    review(page)
    page.wait_for_function("""() => {
        const shown = document.querySelector(".stage video, .stage img");
        if (!(shown.readyState > 1 || shown.naturalWidth)) return false;
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.drawImage(shown, 0, 0);
        return pen.getImageData(0, 0, 1, 1).data[0] > 200;
    }""")


def test_text_and_names_stay_text(shelf, page):
    markup = "<img src=x class=made> &amp; <b class=made>"
    shelf.add(f"{markup}/{markup}.mp4", [line(f"😀 {markup} bold")])
    page.goto("/")
    expect(page.locator(".file strong")).to_have_text(f"{markup}.mp4")
    page.get_by_label("Search", exact=True).fill("bold")
    expect(page.locator(".hit .text")).to_have_text(f"😀 {markup} bold")
    expect(page.locator(".hit mark")).to_have_text("bold")
    assert page.locator(".made").count() == 0
    press(page, "ArrowDown", "Enter")
    expect(page.locator(".line .text")).to_have_text(f"😀 {markup} bold")
    expect(page.locator("h1")).to_have_text(f"{markup}.mp4")
    assert page.locator(".made").count() == 0
    page.go_back()
    expect(page.locator(".hit")).to_be_focused()


def test_a_long_film_opens_at_its_line_even_when_the_file_is_gone(shelf, page):
    shelf.add("film.mp4", in_turn(*(f"Line {n}" for n in range(1500))), duration=4600).unlink()
    review(page, "#?file=1&line=1200")
    expect(selected(page)).to_contain_text("Line 1200")
    expect(selected(page)).to_be_in_viewport()
    expect(page.locator(".notice")).to_contain_text("not where it was indexed")
    assert page.locator(".line").count() < 300
    press(page, "End")
    expect(selected(page)).to_contain_text("Line 1499")


def test_a_download_says_what_it_lacks(shelf, page):
    shelf.add("a.mp4", [line("Ahoy."), unreadable(4)], lost=[Span(10, 20)])
    review(page)
    assert download(page, "s") == [(1000, 3000, "Ahoy.")]
    expect(page.locator("#toast")).to_contain_text("lost at 0:10–0:20. 1 subtitle could not be read")
