"""Searching and watching, in Chromium."""

import re

import pytest
from clips import SIZE, Text, make_clip
from films import BEEP, SECONDS, beeping_film
from films import SIZE as FILM_SIZE
from pages import download, drag, press, retype, review, saved, selected
from playwright.sync_api import expect
from shelf import Shelf, in_turn, line

import overtext
from overtext.geometry import Box
from overtext.results import Role

IS_WHITE = """() => {
    const shown = document.querySelector(".stage video, .stage img");
    if (!(shown.readyState > 1 || shown.naturalWidth)) return false;
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.drawImage(shown, 0, 0);
    return pen.getImageData(0, 0, 1, 1).data[0] > 200;
}"""


def test_a_cue_is_found_played_and_corrected_and_the_correction_outlives_a_rescan(page, tmp_path):
    texts = [Text("The ferry is late again.", 0.4, 1.6), Text("Where is the captain?", 2.0, 3.6)]
    video, db = make_clip(tmp_path / "ferry.mp4", texts), Shelf(tmp_path).db
    overtext.index(video, db=db, jobs=1)

    page.goto("./")
    page.get_by_label("Search", exact=True).fill("captain")
    expect(page.locator(".hit mark")).to_have_text(["captain"])
    expect(page.locator(".hit img")).to_be_visible()
    page.locator(".hit").click()
    page.wait_for_function("() => document.querySelector('video')?.currentTime > 2")
    assert page.locator("video").evaluate("video => video.paused && video.currentTime < 3.6")
    frame, box = page.locator("video").bounding_box(), page.locator(".boxes .box.subtitle").bounding_box()
    left, top = box["x"] - frame["x"], box["y"] - frame["y"]
    drawn = Box(left, top, left + box["width"], top + box["height"]).scale(SIZE[0] / frame["width"])
    assert drawn.iou(texts[1].boxes()[0]) > 0.6

    press(page, "F2")
    retype(page, "Where is Captain Ødegård?")
    saved(page)
    [rescanned] = overtext.index(video, db=db, rescan=True, jobs=1)
    assert rescanned.status == "scanned"
    page.reload()
    expect(selected(page)).to_contain_text("corrected")
    assert download(page, "s") == [(400, 1600, texts[0].text), (2000, 3600, "Where is Captain Ødegård?")]

    press(page, "k", "d")
    drag(page, ".stage .frame", (0.2, 0.8), (0.8, 0.95))
    expect(page.get_by_label("Text", exact=True)).to_have_value(texts[0].text)
    expect(page.get_by_label("Start")).to_have_value("0:00.400")
    assert download(page)[0] == (400, 1600, texts[0].text)
    expect(page.locator(".check h2")).to_contain_text("Nothing left to check")
    press(page, "/")
    page.keyboard.insert_text("odegard")
    expect(page.locator(".hit mark")).to_have_text(["Ødegård"])


@pytest.mark.parametrize("name", ["hevc.mkv", "late.mp4"])
def test_any_file_plays_with_sound_from_the_right_frame_to_its_end(shelf, page, name):
    lines = [line("Before", 0.4, 1), line("Flash", *BEEP), line("After", 5.4, 5.9)]
    shelf.rescan(beeping_film(shelf.folder / name), lines, size=FILM_SIZE, duration=SECONDS)
    review(page)
    press(page, "j", "l")
    page.wait_for_function(IS_WHITE)
    press(page, " ")
    page.wait_for_function("() => document.querySelector('video').ended")
    assert page.locator("video").evaluate("video => video.webkitAudioDecodedByteCount") > 0
    assert [path.name for path in shelf.folder.iterdir()] == [name]


def test_the_list_follows_playback_and_frames_stand_in_where_nothing_plays(shelf, page):
    lines = [line("Before", 0.2, 0.4), line("After", 0.4, SECONDS)]
    shelf.rescan(beeping_film(shelf.folder / "old.avi"), lines, size=FILM_SIZE, duration=SECONDS)
    review(page)
    press(page, "l", " ")
    expect(selected(page)).to_contain_text("After")
    page.add_init_script("delete window.MediaSource")
    page.reload()
    expect(page.locator(".stage img")).to_have_js_property("naturalWidth", FILM_SIZE[0])
    expect(page.locator(".transport")).to_contain_text("single frames")


def test_a_hit_opens_where_its_words_show_and_never_at_another_line(shelf, page):
    story = line("Gales " + "and more " * 20 + "ferries", 10, 40, role=Role.TICKER, box=Box(0, 330, 640, 350))
    film = shelf.add("a.mp4", [story, line("The ferries stop.", 50)])
    film.unlink()
    page.goto("#?q=ferries")
    page.locator(".hit", has_text="Gales").click()
    expect(page.locator(".transport b")).to_have_text(re.compile(r"0:3[56]"))
    page.go_back()
    expect(page.locator(".hit")).to_have_count(2)
    shelf.add("a.mp4", [story, line("Another line.", 45)])
    page.locator(".hit", has_text="stop").click()
    expect(page.locator("#toast")).to_contain_text("scanned again")
    expect(page.locator(".transport b")).to_have_text("0:51.00")
    expect(selected(page)).to_have_count(0)


def test_filters_keep_each_other_and_the_focus_and_back_retraces_them(shelf, page):
    for name in "[Gulls] Été.mp4", "b.mp4":
        shelf.add(name, [line("storm"), line("storm warning", 5, role=Role.CAPTION)])
    page.goto("#?q=storm")
    name, caption = page.get_by_label("File or folder"), page.get_by_role("button", name="Caption")
    name.press_sequentially("[gulls] ete")
    caption.click()
    expect(page.locator(".hit strong")).to_have_text(["[Gulls] Été.mp4"])
    name.press_sequentially("zz")
    expect(page.locator(".empty h2")).to_contain_text("No file matches")
    expect(name).to_be_focused()
    page.go_back()
    page.reload()
    expect(page.locator(".hit")).to_have_count(1)
    expect(name).to_have_value("[gulls] ete")
    expect(page.get_by_label("Search", exact=True)).to_have_value("storm")
    page.get_by_role("button", name="All", exact=True).press("Enter")
    expect(page.locator(".hit")).to_have_count(2)
    expect(page.get_by_role("button", name="All", exact=True)).to_be_focused()


def test_a_long_list_can_be_loaded_again_and_keeps_its_place(shelf, page):
    shelf.add("a.mp4", in_turn(*(f"pear {n}" for n in range(90)))).unlink()
    page.route("**/search?*offset=*", lambda route: route.abort(), times=1)
    page.goto("#?q=pear")
    page.locator(".hit").nth(47).scroll_into_view_if_needed()
    page.get_by_role("button", name="Try again").click()
    far = page.locator(".hit").nth(80)
    far.click()
    expect(selected(page)).to_contain_text("pear 80")
    for step in page.go_back, page.reload:
        step()
        expect(far).to_be_in_viewport()
        expect(far).to_be_focused()


def test_an_input_method_is_left_to_compose(shelf, page):
    shelf.add("a.mp4", [line("北京")]).unlink()
    review(page)
    keyboard = page.context.new_cdp_session(page)
    press(page, "Enter")
    keyboard.send("Input.imeSetComposition", {"text": "shi", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    keyboard.send("Input.insertText", {"text": "市"})
    expect(page.get_by_label("Text", exact=True)).to_have_value("北京市")
    press(page, "Enter", "/")
    keyboard.send("Input.imeSetComposition", {"text": "shi", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send("Input.insertText", {"text": "市"})
    expect(page.locator(".hit mark")).to_have_text("市")


def test_dead_ends_say_what_to_do(shelf, page):
    film = shelf.add("a.mp4", [line("apples")])
    film.unlink()
    review(page)
    expect(page.locator(".notice code")).to_have_text(f"overtext index ITS_NEW_PATH --db {shelf.db}")
    for address, says in (
        ("#?file=x", "no valid file"),
        ("#?file=9", "not in the index"),
        ("#?q=a&role=x", "no valid role"),
    ):
        page.goto(address)
        expect(page.locator(".empty p")).to_contain_text(says)
    overtext.forget(film, db=shelf.db)
    for address in "#?q=apples", "#":
        page.goto(address)
        expect(page.locator(".empty code")).to_have_text(f"overtext index FOLDER --db {shelf.db}")


def test_text_and_names_stay_text(shelf, page):
    markup = "<img src=x class=made> &amp; <b class=made>"
    shelf.add(f"{markup}/{markup}.mp4", [line(f"😀 {markup} bold")])
    page.goto("./")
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
    expect(page.locator(".watch .notice")).to_contain_text("not where it was indexed")
    assert page.locator(".line").count() < 300
    press(page, "End")
    expect(selected(page)).to_contain_text("Line 1499")
