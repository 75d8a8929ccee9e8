import pytest
from shelf import CORNER, LOWER_ROW, UPPER_ROW, in_turn, line

import overtext as library
from overtext.archive.store.files import open_store
from overtext.geometry import Box
from overtext.results import Role

STORY = ["The ferry is late.", "Wbere is the captain?", "Asleep, I think.", "Then wake him."]
MISREAD, RIGHT = STORY[1], "Where is the captain?"


@pytest.fixture
def film(shelf):
    """Its second cue, from 4 to 6 seconds, is corrected."""
    path = shelf.add("film.mp4", in_turn(*STORY))
    shelf.correct(path, MISREAD, text=RIGHT)
    return path


def test_a_correction_is_searched_and_exported_but_kept_apart(shelf, film):
    [hit] = library.search("where", db=shelf.db)
    assert (hit.text, hit.corrected, shelf.texts("wbere")) == (RIGHT, True, [])
    assert shelf.cues(film)[1] == (4, 6, RIGHT)
    with open_store(shelf.db) as store:
        assert [track.text for track in store.scan(store.file_at(film)).tracks] == STORY
    shelf.do(film, "revert", RIGHT)
    assert (shelf.texts("wbere"), shelf.texts("where")) == ([MISREAD], [])


def test_times_roles_and_drops_survive_a_rescan(shelf, film):
    shelf.correct(film, STORY[0], start=0.5, end=3.5)
    shelf.correct(film, STORY[2], role=Role.CAPTION)
    shelf.correct(film, STORY[3], dropped=True)
    shelf.rescan(film, [line("New.", 0, 0.4), *in_turn("The ferry is late!", *STORY[1:], start=1.04)])
    assert shelf.cues(film) == [(0, 0.4, "New."), (0.5, 3.5, "The ferry is late!"), (4.04, 6.04, RIGHT)]
    assert (shelf.texts("asleep", roles=["caption"]), shelf.texts("wake")) == ([STORY[2]], [])


@pytest.mark.parametrize(
    ("reading", "times"),
    [
        ([line("VVhere is tbe captain", 4.08, 5.96, box=LOWER_ROW.grow(3, 2))], (4.08, 5.96)),
        ([line(None, 4)], (4, 6)),
        ([line(MISREAD, 4, role=Role.CAPTION)], (4, 6)),
        ([line(MISREAD, 4, 4.8), line(RIGHT, 4.9, 6)], (4, 6)),
        ([], (4, 6)),
    ],
    ids=["read otherwise", "not read", "another role", "split in two", "not found"],
)
def test_a_correction_is_exported_once_whatever_the_rescan_finds(shelf, film, reading, times):
    for _ in range(2):
        shelf.rescan(film, [line(STORY[0], 1), *reading, line(STORY[2], 7)])
        assert shelf.cues(film) == [(1, 3, STORY[0]), (*times, RIGHT), (7, 9, STORY[2])]
    shelf.rescan(film, in_turn(*STORY))
    assert [text for _, _, text in shelf.cues(film)] == [STORY[0], RIGHT, *STORY[2:]]


def test_a_correction_stays_off_other_lines(shelf, film):
    logo = line("Orbit", 4, role=Role.WATERMARK, box=CORNER)
    shelf.rescan(film, [logo, line(MISREAD, 40)])
    assert shelf.cues(film) == [(4, 6, RIGHT), (40, 42, MISREAD)] and shelf.texts("orbit") == ["Orbit"]


def test_reverting_a_line_that_no_scan_has_removes_it(shelf, film):
    shelf.rescan(film, [line(STORY[0], 1)])
    shelf.do(film, "revert", RIGHT)
    assert shelf.cues(film) == [(1, 3, STORY[0])] and shelf.texts("captain") == []


def test_a_correction_follows_a_trimmed_and_enlarged_video(shelf, film):
    large = [line(text, 21 + 3 * n, box=Box(240, 610, 1040, 660)) for n, text in enumerate(STORY)]
    shelf.add(film.name, large, size=(1280, 720))
    assert shelf.cues(film) == [(21, 23, STORY[0]), (24, 26, RIGHT), (27, 29, STORY[2]), (30, 32, STORY[3])]


def test_a_corrected_line_that_was_cut_out_is_kept_but_not_exported(shelf, film):
    shelf.add(film.name, in_turn(STORY[0], *STORY[2:]))
    assert shelf.cues(film) == [(1, 3, STORY[0]), (4, 6, STORY[2]), (7, 9, STORY[3])]
    shelf.index(rescan=True)
    assert shelf.texts("captain") == [] and shelf.texts("asleep") == [STORY[2]]
    shelf.add(film.name, in_turn(*STORY))
    assert [text for _, _, text in shelf.cues(film)] == [STORY[0], RIGHT, *STORY[2:]]


def test_a_corrected_line_that_is_missed_in_a_new_encoding_is_exported(shelf, film):
    shelf.add(film.name, [line(STORY[0], 1), *in_turn(*STORY[2:], start=7)])
    assert shelf.cues(film)[1] == (4, 6, RIGHT)


def test_a_correction_moves_with_its_file(shelf, film):
    moved = film.rename(film.with_name("renamed.mp4"))
    shelf.index()
    assert shelf.cues(moved)[1] == (4, 6, RIGHT)


@pytest.mark.parametrize("other", [["Good evening.", "Here is the news.", "Rain again."], ["Hello."], []])
def test_another_video_at_the_same_path_gets_no_corrections_and_destroys_none(shelf, film, other):
    content = film.read_bytes()
    shelf.add(film.name, in_turn(*other))
    assert [text for _, _, text in shelf.cues(film)] == other and shelf.texts("captain") == []
    film.with_name("back.mp4").write_bytes(content)
    assert shelf.index()["back.mp4"] == "moved"
    assert shelf.names("where") == ["back.mp4"]


def test_rows_made_subtitles_become_one_cue(shelf):
    rows = [line("one", role=Role.CAPTION, box=UPPER_ROW), line("two", role=Role.CAPTION), line(None, 5)]
    path = shelf.add("a.mp4", rows)
    shelf.correct(path, "one", role=Role.SUBTITLE)
    shelf.correct(path, "two", role=Role.SUBTITLE)
    shelf.correct(path, None, text="typed in")
    assert shelf.cues(path) == [(1, 3, "one\ntwo"), (5, 7, "typed in")]


@pytest.mark.parametrize("change", [{"text": " \n"}, {"start": 7}, {"end": 1e300}, {"start": -1}])
def test_impossible_corrections_are_refused(shelf, film, change):
    with pytest.raises(library.UsageError):
        shelf.correct(film, RIGHT, **change)
