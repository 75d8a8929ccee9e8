"""A rescan that cuts the lines up otherwise loses no correction, doubles no text and hides none."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shelf import LOWER_ROW, UPPER_ROW, Shelf, in_turn, line

import overtext as library
from overtext.geometry import Box
from overtext.results import NearMiss, Role

MISREAD, RIGHT = "Wbere is the captain?", "Where is the captain?"
SECOND_ROW = "Asleep below, I think."
LEFT, RIGHT_HALF = Box(20, 305, 200, 330), Box(420, 305, 620, 330)


def test_a_dropped_repeat_does_not_take_the_whole_cue_with_it(shelf, overtext):
    pieces = [line(RIGHT, 4, 6), line(RIGHT, 6.1, 6.5)]
    film = shelf.add("a.mp4", pieces)
    shelf.correct(film, RIGHT, at=6.1, dropped=True)
    shelf.rescan(film, [line(RIGHT, 4, 6.5)])
    assert shelf.cues(film) == [(4, 6.5, RIGHT)] and shelf.conflicts(film) == [(RIGHT, "not dropped")]
    assert "1 conflict" in overtext("index", film, "--rescan", "--db", shelf.db).stderr
    shelf.do(film, "accept", RIGHT, at=4)
    assert "conflict" not in overtext("index", film, "--rescan", "--db", shelf.db).stderr
    shelf.rescan(film, pieces)
    assert shelf.cues(film) == [(4, 6, RIGHT)]


@pytest.mark.parametrize(
    ("dropped", "found"),
    [
        ([line("|||", 4)], [line(RIGHT, 4)]),
        ([line(None, 4)], [line(RIGHT, 4)]),
        ([line("Orbit TV", 4, box=UPPER_ROW)], [line("Orbit TV", 4, box=UPPER_ROW), line("Go!", 4)]),
    ],
    ids=["other text", "unread", "another row"],
)
def test_a_drop_never_hides_other_text(shelf, dropped, found):
    film = shelf.add("a.mp4", dropped)
    shelf.correct(film, dropped[0].text, dropped=True)
    shelf.rescan(film, found)
    text = "\n".join(one.text for one in found)
    assert shelf.cues(film) == [(4, 6, text)] and shelf.conflicts(film) == [(text, "not dropped")]


@pytest.mark.parametrize("confidence", [0.6, 0.99])
def test_a_drop_does_not_take_a_sure_line_that_is_only_like_it(shelf, confidence):
    film = shelf.add("a.mp4", [line("We have 15 boats.", 4, 8, confidence=confidence)])
    shelf.correct(film, "We have 15 boats.", dropped=True)
    shelf.rescan(film, [line("We have 15 boats.", 4, 7), line("We have 16 boats.", 7, 8)])
    assert shelf.cues(film) == [(7, 8, "We have 16 boats.")]


def test_a_drop_follows_its_own_text_into_pieces_and_back(shelf):
    film = shelf.add("a.mp4", [line(MISREAD, 4)])
    shelf.correct(film, MISREAD, dropped=True)
    for found in [line(RIGHT, 4.04, 5), line(RIGHT, 5.1, 6)], [line(MISREAD, 4, 6.04)]:
        shelf.rescan(film, found)
        assert shelf.cues(film) == shelf.conflicts(film) == []


def test_a_corrected_row_takes_its_place_in_a_cue_that_has_gained_another(shelf):
    film = shelf.add("a.mp4", [line(MISREAD, 4, box=UPPER_ROW)])
    shelf.correct(film, MISREAD, text=RIGHT)
    for start in 4, 4.04:
        shelf.rescan(film, [line(MISREAD, start, 6, box=UPPER_ROW), line(SECOND_ROW, start, 6)])
        assert shelf.cues(film) == [(start, 6, f"{RIGHT}\n{SECOND_ROW}")]
        assert shelf.conflicts(film) == [(f"{RIGHT}\n{SECOND_ROW}", "more text")]


@pytest.mark.parametrize("role", [Role.SUBTITLE, Role.CAPTION])
def test_a_row_that_was_typed_in_is_not_doubled_when_a_rescan_finds_it(shelf, role):
    film = shelf.add("a.mp4", [line(MISREAD, 4, box=UPPER_ROW)])
    shelf.correct(film, MISREAD, text=f"{RIGHT}\n{SECOND_ROW}")
    shelf.rescan(film, [line(MISREAD, 4, box=UPPER_ROW), line(SECOND_ROW, 4, role=role)])
    assert shelf.cues(film) == [(4, 6, f"{RIGHT}\n{SECOND_ROW}")] and len(shelf.texts("asleep")) == 1
    assert shelf.conflicts(film) == []


def test_two_corrected_halves_in_time_become_one_cue(shelf):
    film = shelf.add("a.mp4", [line(MISREAD, 4, 5), line("Where is tbe captain?", 5, 6)])
    shelf.correct(film, MISREAD, text=RIGHT)
    shelf.correct(film, "Where is tbe captain?", text=RIGHT, end=6.5)
    shelf.rescan(film, [line(MISREAD, 4, 6)])
    assert shelf.cues(film) == [(4, 6.5, RIGHT)] and shelf.conflicts(film) == []


def test_the_correction_of_a_short_piece_goes_to_the_whole_cue(shelf):
    film = shelf.add("a.mp4", [line(MISREAD, 4, 7), line(MISREAD, 7, 7.4)])
    shelf.correct(film, MISREAD, at=7, text=RIGHT)
    shelf.rescan(film, [line(MISREAD, 4, 7.4)])
    assert shelf.cues(film) == [(4, 7.4, RIGHT)]


def test_two_corrected_halves_of_a_row_become_one_cue(shelf):
    film = shelf.add(
        "a.mp4", [line("Tbe ferry is late,", 4, box=LEFT), line("and so arn I.", 4, box=RIGHT_HALF)]
    )
    shelf.correct(film, "Tbe ferry is late,", text="The ferry is late,")
    shelf.correct(film, "and so arn I.", text="and so am I.")
    shelf.rescan(film, [line("Tbe ferry is late, and so arn I.", 4, box=Box(20, 305, 620, 330))])
    assert shelf.cues(film) == [(4, 6, "The ferry is late, and so am I.")] and shelf.conflicts(film) == []


def test_a_time_that_was_set_leaves_the_text_to_the_machine(shelf):
    film = shelf.add("a.mp4", [line(MISREAD, 4, confidence=0.6)])
    shelf.correct(film, MISREAD, end=7)
    assert shelf.entries(film)[0].doubtful
    shelf.rescan(film, [line(RIGHT, 3.9, 6)])
    assert shelf.cues(film) == [(3.9, 7, RIGHT)]
    shelf.rescan(film, [line("Where is", 3.9, 5), line("the captain?", 5, 6)])
    assert shelf.cues(film) == [(3.9, 5, "Where is"), (5, 7, "the captain?")]


def test_a_time_set_between_two_halves_does_not_cut_their_whole_short(shelf):
    film = shelf.add("a.mp4", [line(RIGHT, 4, 6), line(RIGHT, 6.1, 8)])
    shelf.correct(film, RIGHT, at=4, end=5.9)
    shelf.rescan(film, [line(RIGHT, 4, 8)])
    assert shelf.cues(film) == [(4, 8, RIGHT)] and len(shelf.conflicts(film)) == 1


@pytest.mark.parametrize(
    ("at", "change", "seam", "cues"),
    [(4, {"end": 6.9}, 6, [(4, 6.9), (6.9, 9)]), (7, {"start": 7.1}, 7.6, [(4, 7.1), (7.1, 9)])],
)
def test_a_time_set_between_two_halves_holds_when_a_rescan_moves_their_seam(shelf, at, change, seam, cues):
    film = shelf.add("a.mp4", [line(RIGHT, 4, 7), line(MISREAD, 7, 9)])
    shelf.correct(film, RIGHT if at == 4 else MISREAD, **change)
    for _ in range(2):
        shelf.rescan(film, [line(RIGHT, 4, seam), line(MISREAD, seam, 9)])
        assert [cue[:2] for cue in shelf.cues(film)] == cues


def test_other_words_keep_their_time_beside_one_that_was_set(shelf):
    film = shelf.add("a.mp4", [line(RIGHT, 4, 7), line(SECOND_ROW, 7, 9)])
    shelf.correct(film, RIGHT, end=6.9)
    shelf.rescan(film, [line(RIGHT, 4, 6), line(SECOND_ROW, 6, 9)])
    assert shelf.cues(film) == [(4, 6.9, RIGHT), (6, 9, SECOND_ROW)]


def test_a_row_that_a_rescan_missed_is_not_doubled_by_its_corrected_neighbour(shelf):
    film = shelf.add("a.mp4", [line(SECOND_ROW, 4, 6), line("Asleep be1ow, I think.", 6, 8)])
    shelf.correct(film, SECOND_ROW, text=SECOND_ROW)
    shelf.correct(film, "Asleep be1ow, I think.", text=f"{RIGHT}\n{SECOND_ROW}")
    shelf.rescan(film, [line(MISREAD, 4, 8, box=UPPER_ROW)])
    assert shelf.cues(film) == [(4, 6, SECOND_ROW), (6, 8, f"{RIGHT}\n{SECOND_ROW}")]
    assert shelf.conflicts(film) == [(f"{RIGHT}\n{SECOND_ROW}", "more text")]


def test_a_corrected_line_that_shares_one_of_its_new_pieces_shows_once(shelf):
    both = f"{RIGHT}\n{SECOND_ROW}"
    film = shelf.add("a.mp4", [line("Asleep be1ow, I think.", 4, 6.4), line(SECOND_ROW, 6.4, 7)])
    shelf.correct(film, SECOND_ROW, text=SECOND_ROW)
    shelf.correct(film, "Asleep be1ow, I think.", text=both)
    rows = (RIGHT, UPPER_ROW), (SECOND_ROW, LOWER_ROW)
    shelf.rescan(film, [line(text, *span, box=box) for span in ((4, 5.2), (5.2, 7)) for text, box in rows])
    assert shelf.cues(film) == [(4, 5.2, both), (5.2, 6.4, both), (6.4, 7, SECOND_ROW)]


WHOLE = [line(f"{RIGHT} {SECOND_ROW}", 4.04, 8)]
HALVES = [line(RIGHT, 4.04, 6), line(SECOND_ROW, 6, 8)]


@pytest.mark.parametrize("found", [WHOLE, HALVES, []])
def test_a_split_outlives_a_rescan(shelf, found):
    film = shelf.add("a.mp4", [replace(WHOLE[0], start=4)])
    shelf.do(film, "split", WHOLE[0].text, time=6, first=RIGHT)
    shelf.rescan(film, found)
    assert [cue[1:] for cue in shelf.cues(film)] == [(6, RIGHT), (8, SECOND_ROW)] and shelf.conflicts(
        film
    ) == []


@pytest.mark.parametrize("found", [WHOLE, HALVES, []])
def test_a_merge_outlives_a_rescan(shelf, found):
    film = shelf.add("a.mp4", [line(RIGHT, 4, 6), line(SECOND_ROW, 6, 7.96)])
    shelf.merge(film, RIGHT, SECOND_ROW)
    shelf.correct(film, f"{RIGHT}\n{SECOND_ROW}", end=8)
    shelf.rescan(film, found)
    assert [cue[1:] for cue in shelf.cues(film)] == [(8, f"{RIGHT}\n{SECOND_ROW}")] and shelf.conflicts(
        film
    ) == []


def test_an_added_line_is_given_once_when_a_rescan_finds_it_and_hides_no_other(shelf):
    film = shelf.add("a.mp4", [line("Ahoy.")])
    shelf.insert(film, RIGHT, 4.2, 6.2)
    shelf.insert(film, "[a gull cries]", 10, 12)
    shelf.rescan(film, [line("Ahoy."), line(MISREAD, 4), line(SECOND_ROW, 10)])
    assert sorted(text for *_, text in shelf.cues(film)) == ["Ahoy.", SECOND_ROW, RIGHT, "[a gull cries]"]


def test_different_sure_lines_under_one_correction_are_listed(shelf):
    film = shelf.add("a.mp4", [line("I can't do lt.", 4, 8)])
    shelf.correct(film, "I can't do lt.", text="I can't do it.")
    shelf.rescan(film, [line("I can't do it.", 4, 7), line("I can do it.", 7, 8)])
    assert shelf.conflicts(film) == [("I can't do it.", "other text")]


def test_a_near_miss_is_listed_until_it_is_kept_or_dropped(shelf):
    misses = [
        NearMiss(4, 6, "Hush.", LOWER_ROW),
        NearMiss(7, 9, None, LOWER_ROW),
        NearMiss(10, 12, "Go!", LOWER_ROW),
    ]
    tracks = [line("Ahoy."), line("Go!", 10, role=Role.CAPTION)]
    film = shelf.add("a.mp4", tracks, near_misses=misses)
    assert [entry.doubtful for entry in shelf.entries(film)] == [False, True, True, True]
    assert (
        library.indexed_subtitles(film, db=shelf.db).near_misses == tuple(misses)
        and shelf.texts("hush") == []
    )
    shelf.do(film, "accept", "Hush.")
    shelf.correct(film, None, dropped=True)
    shelf.correct(film, "Go!", role="subtitle")
    shelf.rescan(film, tracks, near_misses=[replace(miss, end=miss.end + 0.04) for miss in misses])
    assert [text for *_, text in shelf.cues(film)] == ["Ahoy.", "Hush.", "Go!"]
    assert not any(entry.doubtful for entry in shelf.entries(film))


def test_a_lines_number_never_passes_to_another(shelf):
    film = shelf.add("a.mp4", in_turn("One.", "Two."))
    shelf.rescan(film, [line("New.", 0, 0.5), line("Three.", 1), line("Two.", 4.04)])
    assert [(entry.number, entry.shown.text) for entry in shelf.entries(film)] == [
        (2, "New."),
        (3, "Three."),
        (1, "Two."),
    ]


TEXTS = ["Yes.", "Yes, sir.", MISREAD, RIGHT, SECOND_ROW]
CHANGES = [{"text": "Retyped."}, {"dropped": True}, {"italic": True}, {"role": "caption"}]


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(TEXTS), st.sampled_from([0.4, 1, 3]), st.none() | st.sampled_from(CHANGES)),
        max_size=6,
    )
)
def test_a_rescan_that_differs_by_a_frame_changes_no_text(script):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        shelf, tracks = Shelf(Path(folder).resolve()), []
        patch.setattr("overtext.jobs.batch.scan_files", shelf.scan_files)
        for text, seconds, _ in script:
            start = tracks[-1].end if tracks else 1
            tracks.append(line(text, start, start + seconds))
        film = shelf.add("a.mp4", tracks)
        for track, (*_, change) in zip(tracks, script, strict=True):
            if change:
                shelf.correct(film, track.text, at=track.start, **change)
        before = [text for *_, text in shelf.cues(film)]
        shelf.rescan(
            film, [replace(track, start=track.start + 0.04, end=track.end + 0.04) for track in tracks]
        )
        assert [text for *_, text in shelf.cues(film)] == before and shelf.conflicts(film) == []
