"""However a video is cut into segments, its lines come out the same."""

from dataclasses import replace
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overtext.assembly.linking import join_seams, link_moving, link_still
from overtext.assembly.repeats import tell_once
from overtext.geometry import Box
from overtext.reading import Reading
from overtext.results import Waypoint
from overtext.strokes import Ink
from overtext.tracking.engine import LEAD, TAIL
from overtext.tracklets import Origin, Segment, Tracklet

RATE = 25
LOOK = Ink(235, 220)


def line(text, start, end, *, row=0, confidence=1.0):
    half = 10 * len(text)
    return Tracklet(
        start,
        end,
        Box(320 - half, 40 * row, 320 + half, 40 * row + 24),
        Reading(text, confidence, clarity=confidence),
        LOOK,
    )


@st.composite
def rows(draw):
    """Lines in two rows, with and without gaps; some repeat the one before."""
    lines = []
    for row in range(2):
        lengths = draw(st.lists(st.tuples(st.sampled_from([0, 2, 30]), st.integers(8, 200)), max_size=6))
        frames = list(accumulate(frames for pair in lengths for frames in pair))
        for first, stop in zip(frames[::2], frames[1::2], strict=True):
            lines.append(
                line(draw(st.sampled_from(["Yes.", "No.", "Room 101"])), first / RATE, stop / RATE, row=row)
            )
    return lines


def segment(lines, start, end):
    seen = (
        replace(each, start=max(each.start, start - LEAD), end=min(each.end, end + TAIL)) for each in lines
    )
    return Segment(
        start, end, tuple(each for each in seen if each.end > start and each.start < end), (), None, ()
    )


def in_order(lines):
    return sorted(lines, key=lambda each: (each.start, each.box))


@given(rows(), st.data())
def test_seams_change_nothing(lines, data):
    on_a_change = st.sampled_from([1, *(each.end for each in lines)])
    seams = data.draw(st.sets(on_a_change | st.integers(1, 4000).map(lambda n: n / 100), max_size=8))
    edges = [0, *sorted(seams), 100]
    assert in_order(join_seams([segment(lines, *span) for span in pairwise(edges)])) == in_order(lines)


@given(rows())
def test_mending_loses_no_time_and_is_done_in_one_pass(lines):
    mended = in_order(link_still(lines, RATE))
    assert in_order(link_still(mended, RATE)) == mended
    assert abs(sum(each.duration for each in mended) - sum(each.duration for each in lines)) < 1e-6


def test_two_sure_readings_are_two_lines_however_alike():
    lines = [line("Room 101 is locked", 0, 1), line("Room 107 is locked", 1, 2)]
    assert in_order(link_still(lines, RATE)) == lines


def test_a_doubtful_sliver_joins_the_line_that_it_interrupts():
    lines = [line("Good night", 0, 1), line("Good nighl", 1, 1.2, confidence=0.6), line("Good night", 1.2, 2)]
    assert link_still(lines, RATE) == [line("Good night", 0, 2)]


def test_a_gap_of_three_frames_parts_equal_lines_at_any_rate():
    lines = [line("Again!", 0, 1), line("Again!", 1.05, 2)]
    assert in_order(link_still(lines, 60)) == lines


@pytest.mark.parametrize(
    "texts", [("First Assistant Camera", "Second Assistant Camera"), ("Himself", "Himself")]
)
def test_neighbouring_rows_of_credits_stay_apart(texts):
    def rolling(text, start):
        still = line(text, start, start + 4, row=8)
        return replace(
            still,
            origin=Origin.MOVING,
            path=(Waypoint(start, still.box), Waypoint(start + 4, still.box.shift(0, -320))),
        )

    lines = [rolling(texts[0], 0), rolling(texts[1], 0.35)]
    assert in_order(link_moving(lines)) == lines


def test_a_sign_is_joined_across_a_jerk_of_the_camera_but_not_with_its_like_far_away():
    def piece(start, left):
        still = replace(line("TICKETS", start, start + 2), origin=Origin.MOVING)
        boxes = (still.box.shift(left + 40 * step, 50 * (step % 2)) for step in range(5))
        return replace(still, path=tuple(Waypoint(start + step / 2, box) for step, box in enumerate(boxes)))

    assert len(link_moving([piece(0, 0), piece(2.2, 90)])) == 1
    assert len(link_moving([piece(0, 0), piece(2.2, -200)])) == 2


def story(text, start, end):
    return replace(line("a band", start, end), reading=Reading(text, 1.0), origin=Origin.STORY)


@pytest.mark.parametrize(
    "texts",
    [
        ("The home side leads 2-1 at half time", "The home side leads 3-1 at half time"),
        ("Heavy snow is expected tonight in North Dakota", "Heavy snow is expected tonight in South Dakota"),
    ],
)
def test_stories_that_differ_in_a_digit_or_a_word_are_both_told(texts):
    stories = [story(text, 3 * n, 3 * n + 5) for n, text in enumerate(texts * 2)]
    assert tell_once([stories]) == stories[:2]


def test_a_story_that_a_seam_cuts_is_whole():
    halves = (
        [story("The harbour bridge will stay", 0, 5.4)],
        [story("bridge will stay shut until May", 4.5, 9)],
    )
    assert tell_once(halves) == [story("The harbour bridge will stay shut until May", 0, 9)]


def test_an_unread_ticker_is_one_line_across_seams():
    assert tell_once([[story(None, 0, 5.4)], [story(None, 4.5, 9)]]) == [story(None, 0, 9)]


@pytest.mark.parametrize("seconds", [0.2, 0.36])
def test_a_brief_sure_reading_is_not_taken_for_a_slip(seconds):
    lines = [line("We shan't be there.", 0, 2), line("We shall be there.", 2, 2 + seconds)]
    assert in_order(link_still(lines, RATE)) == lines


def test_the_pieces_of_a_sign_are_one_line_with_its_best_reading():
    def piece(text, start, end, confidence):
        return replace(
            line("FISH MARKET", start, end), reading=Reading(text, confidence), origin=Origin.MOVING
        )

    [sign] = link_moving(
        [piece("FISH MA", 0, 1, 0.8), piece("FISH MARKET", 1.5, 3, 0.95), piece("FLSH MARKFT", 3, 5, 0.4)]
    )
    assert (sign.text, sign.start, sign.end) == ("FISH MARKET", 0, 5)
    assert len(link_moving([piece("Lot 14", 0, 1, 1), piece("Lot 140", 1.5, 3, 1)])) == 2


@pytest.mark.parametrize(("later", "cut_off"), [(3000, False), (20, False), (3000, True)])
def test_a_story_that_begins_like_another_is_told(later, cut_off):
    short = replace(story("Ferries are cancelled", 0, 5), open_ends=(False, cut_off))
    stories = [short, story("Ferries are cancelled for a second day", later, later + 6)]
    assert tell_once([stories]) == stories
    assert tell_once([stories[::-1]]) == stories


def test_the_part_of_a_story_that_the_video_cuts_off_is_not_told_again():
    whole = story("Ferries are cancelled for a second day", 0, 6)
    assert tell_once([[whole, replace(story("Ferries are", 40, 42), open_ends=(False, True))]]) == [whole]


def test_a_word_that_pops_in_is_one_line_and_a_word_said_twice_is_two():
    def popping(start):
        small = replace(line("NOW", start, start + 0.08), box=Box(302, 5, 338, 19))
        return [small, line("NOW", start + 0.08, start + 0.5)]

    assert sorted((each.start, each.end) for each in link_still(popping(1) + popping(1.5), RATE)) == [
        (1, 1.5),
        (1.5, 2),
    ]


def test_a_cue_that_was_read_with_a_scrap_of_a_sign_is_not_that_sign():
    cue = line("BA We are nearly there", 1, 3, confidence=0.2)
    scrap = replace(line("BA", 3, 6, confidence=0.3), box=cue.box._replace(right=140), origin=Origin.MOVING)
    assert set(link_moving([cue, scrap])) == {cue, scrap}


def test_a_misread_piece_does_not_leave_a_sign_in_two_lines():
    texts = ["NORTH LANDING", "NORTH LAND", "RTH LANDING", "NORTH LANDING"]
    pieces = [
        replace(line(texts[0], start, start + 1), reading=Reading(text, confidence), origin=Origin.MOVING)
        for start, (text, confidence) in enumerate(zip(texts[1:], (0.5, 0.6, 0.8), strict=True))
    ]
    assert [(sign.text, sign.start, sign.end) for sign in link_moving(pieces)] == [(texts[0], 0, 3)]


def test_a_logo_keeps_its_text_when_a_sign_passes_over_it():
    logo = line("KB NEWS", 0, 20)
    sign = replace(line("OPEN LATE KB NEWS", 19.6, 20.6, confidence=0.45), origin=Origin.MOVING)
    assert set(link_moving([logo, sign])) == {logo, sign}


def test_a_typed_line_goes_on_though_its_first_mark_was_found_late():
    half = replace(line("Shut the", 1, 1.6), box=Box(118, 0, 290, 24), typed=True)
    whole = replace(line("Shut the gate behind you.", 1.6, 4), box=Box(100, 0, 600, 24))
    assert [(each.text, each.start, each.end) for each in link_still([half, whole], RATE)] == [
        (whole.text, 1, 4)
    ]


def test_a_sign_that_rests_half_hidden_and_then_pans_in_is_one_line():
    whole = replace(line("CHANDLER AND ROPES", 3, 5, confidence=0.8), origin=Origin.MOVING)
    assert [each.text for each in link_moving([line("CHA", 0, 3), whole])] == [whole.text]


def test_a_typed_word_is_not_the_start_of_the_next_centred_line():
    lines = [replace(line("No", 1, 1.9), typed=True), line("Nobody came here.", 1.9, 4)]
    assert set(link_still(lines, RATE)) == set(lines)
