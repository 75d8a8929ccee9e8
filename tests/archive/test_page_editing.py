"""Correcting a film in Chromium. No edit is lost, doubled or misplaced."""

import re
from dataclasses import replace

import pytest
from pages import Held, download, drag, press, retype, review, saved, selected
from playwright.sync_api import expect
from shelf import CORNER, LOWER_ROW, in_turn, line, unreadable

from overtext.results import NearMiss, Role, Span

TEXT, YELLOW = "textarea", "#FFE628"
LANE = 0.25
"""The middle of a timeline's only lane, as a share of its height."""


@pytest.fixture
def film(shelf):
    cues = [replace(cue, colour=YELLOW) for cue in in_turn("One.", "Tw0.", "Three and more.")]
    return shelf.add("a.mp4", cues, duration=20)


def test_reviewing_from_the_keyboard(shelf, page):
    logo = line("Orbit", 0, 20, role=Role.WATERMARK, box=CORNER)
    shelf.add(
        "a.mp4", [logo, *in_turn("One.", "Two.", "Three."), line("F0ur.", 10, confidence=0.6)], duration=20
    )
    review(page)
    expect(page.locator(".line .text")).to_have_text(["F0ur.", "Orbit", "One.", "Two.", "Three."])
    expect(page.locator(".lanes .role")).to_have_text(["subtitle", "watermark"])
    retype(page, "Four.")
    expect(page.locator(".check h2")).to_contain_text("Nothing left to check")

    press(page, "j", "Enter", "Tab")
    page.keyboard.type("9")
    press(page, "Enter")
    expect(page.locator(".problem")).to_contain_text("must end after")
    page.get_by_label("Start").fill("0:00.5")
    press(page, "Enter")
    expect(selected(page)).to_contain_text("Two.")
    press(page, "2", "j", "d")
    assert download(page, "v") == [(500, 3000, "One."), (10_000, 12_000, "Four.")]
    expect(page.locator(".lanes .role")).to_have_text(["subtitle", "caption", "watermark"])

    press(page, "u")
    expect(page.locator("#toast")).to_have_text("Undone: dropped")
    press(page, "]")  # The playhead is in the middle of the line.
    assert download(page, "x") == [(500, 3000, "One."), (7000, 8000, "Three."), (10_000, 12_000, "Four.")]


def test_lines_are_added_split_merged_and_slanted(shelf, page, film):
    review(page)
    press(page, "i", "End", "c")
    expect(page.locator(".line .text")).to_have_text(["One.", "Tw0.", "Three and", "more."])
    press(page, "Home", "m", "Enter", "End", "ArrowRight", "n")
    page.keyboard.type("dad said so")
    press(page, "Enter", "Enter", "ArrowLeft", "ArrowLeft", "Control+Enter", "n", "Escape")
    saved(page)
    assert shelf.cues(film) == [
        (1, 6, "One.\nTw0."),
        (7, 8, "Three and"),
        (8, 9, "more."),
        (10.48, 11.48, "dad said"),
        (11.48, 12.48, "so"),
    ]
    assert shelf.entries(film)[0].shown.italic and {one.shown.colour for one in shelf.entries(film)} == {
        YELLOW
    }
    press(page, *"uuuuu")
    expect(page.locator(".line .text")).to_have_text(["One.", "Tw0.", "Three and more."])
    saved(page)
    assert not any(entry.correction for entry in shelf.entries(film))
    press(page, *"yy")
    saved(page)
    assert [text for *_, text in shelf.cues(film)] == ["One.", "Tw0.", "Three and", "more."]


def test_times_are_dragged_and_overlaps_are_pointed_out(shelf, page, film):
    review(page)
    drag(page, "canvas", (3 / 20, LANE), (4.5 / 20, LANE))
    expect(page.locator(".line", has_text="overlaps")).to_have_count(2)
    expect(page.locator(".check h2")).to_contain_text("2 to check")
    drag(page, "canvas", (2 / 20, LANE), (1.2 / 20, LANE))
    expect(page.locator(".line", has_text="overlaps")).to_have_count(0)
    saved(page)
    assert shelf.cues(film)[0][:2] == pytest.approx((0.2, 3.7), abs=0.09)
    assert shelf.entries(film)[0].correction.text is None


def test_a_drag_past_the_edge_of_the_close_up_stops_there(shelf, page):
    shelf.add("a.mp4", [line("One.")], duration=3600)
    review(page)
    drag(page, "canvas >> nth=1", (0.5, 0.9), (1.6, 0.9))
    expect(page.locator(".transport b")).to_have_text("0:20.00")


def test_replacing_has_a_preview_and_one_undo_and_checks_nothing(shelf, page):
    film = shelf.add(
        "a.mp4", [*in_turn("l think l can.", "Well, l.", "l (sic)"), line("l do.", 10, confidence=0.6)]
    )
    review(page)
    press(page, "f")
    page.get_by_label("Find", exact=True).fill("l")
    page.get_by_label("Replace with").fill("$I")
    page.get_by_label("Whole words").check()
    expect(page.locator(".preview ins")).to_have_count(5)
    page.locator(".preview input").nth(2).uncheck()
    page.get_by_role("button", name="Replace in 3 lines").click()
    saved(page)
    assert [text for *_, text in shelf.cues(film)] == ["$I think $I can.", "Well, $I.", "l (sic)", "$I do."]
    expect(page.locator(".check h2")).to_have_text("1 to check0 of 4 lines checked")
    press(page, "Control+z")
    expect(page.locator("#toast")).to_have_text("Undone: replaced in 3 lines")
    assert not any(entry.correction for entry in shelf.entries(film))


def test_a_review_counts_down_to_its_end_and_a_reload_keeps_the_place(shelf, page):
    misses = [NearMiss(10, 12, "Hush.", LOWER_ROW), NearMiss(13, 15, None, LOWER_ROW)]
    film = shelf.add(
        "a.mp4", [*in_turn("One.", "Two."), line("Three.", 7, confidence=0.6)], near_misses=misses
    )
    review(page)
    press(page, "o", "Home", "g", "a")
    expect(page.locator(".check h2")).to_have_text("2 to check1 of 5 lines checked")
    saved(page)
    page.reload()
    expect(selected(page)).to_contain_text("may be a subtitle")
    expect(page.locator(".line .text").first).to_have_text("One.")
    expect(page.locator(".transport b")).to_have_text("0:11.00")
    press(page, "A", "D")  # as with Caps Lock
    expect(page.locator(".check h2")).to_have_text("Nothing left to check3 of 5 lines checked")
    saved(page)
    assert shelf.cues(film)[3:] == [(10, 12, "Hush.")] and not any(
        one.doubtful for one in shelf.entries(film)
    )


def test_typing_runs_ahead_of_slow_saves_and_leaving_gets_a_warning(shelf, page, film):
    review(page)
    saves, warnings = Held(page), []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    for _ in range(3):
        press(page, "Enter")
        page.keyboard.type(" did")
        press(page, "Enter")
    expect(page.locator(".saved")).to_have_text("Saving…")
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    saves.release()
    saved(page)
    assert warnings == ["beforeunload"]
    assert [text for *_, text in shelf.cues(film)] == ["One. did", "Tw0. did", "Three and more. did"]


def test_a_save_waits_while_the_server_is_away_or_has_another_index(shelf, page, film):
    review(page)
    page.route("**/steps", lambda route: route.abort())
    retype(page, "First.")
    expect(page.locator(".unsaved")).to_contain_text("does not answer")
    original = shelf.db.rename(shelf.db.with_name("original.db"))
    shelf.index()
    page.unroute("**/steps")
    press(page, "s")
    expect(page.locator(".unsaved")).to_contain_text("another index")
    assert shelf.texts("first") == []
    original.replace(shelf.db)
    assert download(page, "s")[0] == (1000, 3000, "First.")


def test_two_tabs_keep_both_changes_or_show_the_conflict(shelf, page, film):
    other = page.context.new_page()
    for tab in page, other:
        review(tab)
    saves = Held(other)
    press(other, "]", "j")
    retype(other, "Two.")
    retype(page, "First.")
    retype(page, "Second.")
    saved(page)
    saves.release()
    expect(other.locator(".refused")).to_contain_text("changed elsewhere. Yours: Two.")
    expect(other.locator(".line .text").nth(1)).to_have_text("Second.")
    assert shelf.cues(film)[:2] == [(1, 2, "First."), (4, 6, "Second.")]
    other.get_by_role("button", name="Use mine").click()
    saved(other)
    assert shelf.cues(film)[1] == (4, 6, "Two.")


def test_typing_outlives_a_click_a_download_and_a_rescan(shelf, page, film):
    review(page)
    press(page, "Enter")
    page.locator(TEXT).fill("First")
    page.locator(".folder").click()
    page.keyboard.type("d")
    expect(page.locator(TEXT)).to_have_value("Firstd")
    page.locator(TEXT).fill("First.")
    page.locator(".line").nth(2).click()
    press(page, "Enter")
    page.locator(TEXT).fill("Third.")
    assert [text for *_, text in download(page)] == ["First.", "Tw0.", "Third."]
    press(page, "k", "Enter")
    page.locator(TEXT).fill("Second.")
    shelf.rescan(film, [line("New.", 0, 0.5), *in_turn("One.", "TwO.", "Three and more.")], duration=20)
    press(page, "Enter")
    expect(page.locator(".line", has_text="New.")).to_be_visible()
    page.get_by_role("button", name="Use mine").click()
    saved(page)
    assert [text for *_, text in shelf.cues(film)] == ["New.", "First.", "Second.", "Third."]


def test_messages_say_what_became_of_a_line_that_a_rescan_missed_or_cut(shelf, page):
    story = ["Ahoy there.", "Missed.", "Land ho.", "Cut.", "Drop anchor.", "The end."]
    film = shelf.add("a.mp4", in_turn(*story))
    shelf.correct(film, "Missed.", dropped=True)
    shelf.correct(film, "Cut.", text="Cut!")
    shelf.add("a.mp4", [line(story[0]), *in_turn(story[2], *story[4:], start=7)])
    review(page, "#?file=1&line=1")

    def step(key, says, cue, counts):
        press(page, key)
        expect(page.locator("#toast")).to_have_text(re.compile(says))
        assert (cue in [text for *_, text in shelf.cues(film)]) == counts

    step("d", "^Brought back", "Missed.", True)
    step("r", "The line is removed", "Missed.", False)
    step("u", "^Undone: reverted$", "Missed.", True)
    page.locator(".line", has_text="Cut!").click()
    step("d", "^Brought back", "Cut!", True)
    step("u", "still left out", "Cut!", False)


def test_a_download_says_what_it_lacks(shelf, page):
    shelf.add("a.mp4", [line("Ahoy."), unreadable(4)], lost=[Span(10, 20)])
    review(page)
    assert download(page, "s") == [(1000, 3000, "Ahoy.")]
    expect(page.locator("#toast")).to_contain_text("lost at 0:10–0:20. 1 subtitle could not be read")


def test_reverting_a_merged_line_brings_back_its_other_half(shelf, page, film):
    before = shelf.cues(film)
    review(page)
    press(page, "Home", "m", "m")
    saved(page)
    press(page, "r")
    expect(page.locator(".line .text")).to_have_text([text for *_, text in before])
    saved(page)
    assert shelf.cues(film) == before


def test_an_end_past_the_video_keeps_the_editor_open(shelf, page, film):
    review(page)
    press(page, "Enter", "ControlOrMeta+a")
    page.keyboard.insert_text("Typed with care.")
    page.get_by_label("End", exact=True).fill("9999")
    press(page, "Enter")
    expect(page.locator(".editor .problem")).to_contain_text("The video ends at")
    expect(page.get_by_label("Text", exact=True)).to_have_value("Typed with care.")


def test_enter_in_the_find_field_goes_on_to_the_replacement(shelf, page, film):
    review(page)
    press(page, "f", "0", "Enter", "o", "Enter")
    expect(page.locator(".line .text")).to_have_text(["One.", "Two.", "Three and more."])


def test_a_replace_keeps_to_the_role_shows_every_match_and_is_undone_in_a_later_visit(shelf, page):
    banner = line("l am a banner", 0, 5, role=Role.CAPTION, box=CORNER)
    film = shelf.add("a.mp4", [banner, *in_turn(*(f"l say {n}" for n in range(320)))], duration=1000)
    film.unlink()
    before = shelf.cues(film)
    review(page)
    page.get_by_role("button", name="Subtitle", exact=True).click()
    press(page, "f", "l", "Enter", "I")
    page.locator(".preview li").last.scroll_into_view_if_needed()
    expect(page.locator(".preview li")).to_have_count(320)
    page.get_by_role("button", name="Replace in 320 lines").click()
    saved(page)
    assert shelf.cues(film)[-1][2] == "I say 319" and shelf.texts("banner") == [banner.text]
    page.goto("#?q=banner")
    expect(page.locator(".hit")).to_have_count(1)
    page.go_back()
    expect(selected(page)).to_be_visible()
    press(page, "u")
    expect(page.locator("#toast")).to_have_text("Undone: replaced in 320 lines")
    expect(selected(page).locator(".text")).to_have_text("l say 0")
    assert shelf.cues(film) == before


def test_an_overlap_that_is_meant_can_be_accepted_until_a_time_changes(shelf, page, film):
    shelf.correct(film, "One.", end=5)
    review(page)
    press(page, "a", "a")
    saved(page)
    page.reload()
    expect(page.locator(".check h2")).to_have_text("Nothing left to check2 of 3 lines checked")
    press(page, "Home", "ArrowRight", ".", ".", "]")
    expect(page.locator(".check h2")).to_contain_text("1 to check")


def test_a_merge_shows_both_lines_first_and_a_distant_line_is_refused(shelf, page):
    lines = [
        line("One.", confidence=0.6),
        line("At the top.", 3, box=CORNER),
        line("Two.", 4),
        line("Far.", 96),
    ]
    film = shelf.add("a.mp4", lines)
    review(page)
    press(page, "m")
    expect(page.locator(".merge .text")).to_have_text(["One.", "Two.", "One.\nTwo."])
    press(page, "Escape")
    expect(page.locator(".merge")).to_have_count(0)
    expect(page.locator(".line")).to_have_count(4)
    press(page, "m", "Enter")
    saved(page)
    press(page, "m")
    expect(page.locator("#toast")).to_contain_text("at 1:36, too far away")
    assert [text for *_, text in shelf.cues(film)] == ["One.\nTwo.", "At the top.", "Far."]
    press(page, "c")
    expect(page.locator(".check h2")).to_contain_text("2 to check")
    saved(page)
    expect(page.locator(".check h2")).to_contain_text("2 to check")


def test_a_line_added_twice_is_listed_as_it_is_downloaded_and_guessed_times_are_to_check(shelf, page, film):
    review(page)
    press(page, "End", "ArrowRight")
    for _ in range(2):
        press(page, "n")
        page.keyboard.insert_text("Again.")
        press(page, "Enter")
    press(page, "d")
    assert [text for *_, text in download(page, "s")].count("Again.") == 1
    expect(page.locator(".line:not(.dropped)", has_text="Again.")).to_contain_text("times guessed")
    expect(page.locator(".check h2")).to_contain_text("1 to check")


def test_times_that_are_found_after_a_drawn_line_was_saved_reach_it(shelf, page, film):
    asked = []
    page.route("**/reading?*", lambda route: route.fulfill(json={"text": "Ahoy.", "box": CORNER}))
    page.route("**/times?*", lambda route: asked.append(route))
    review(page)
    with page.expect_request("**/times?*"):
        drag(page, ".stage .frame", (0.8, 0.02), (0.99, 0.1))
    press(page, "Enter")
    saved(page)
    expect(selected(page)).to_contain_text("times guessed")
    asked[0].fulfill(json=[1.52, 2.6])
    expect(page.locator(".check h2")).to_contain_text("Nothing left to check")
    assert (1520, 2600, "Ahoy.") in download(page, "s")
