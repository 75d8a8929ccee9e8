"""Each thing that the user does is one step, which can be taken back whatever has happened since."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from shelf import CORNER, LOWER_ROW, UPPER_ROW, action, in_turn, line, scan_of

import overtext as library
from overtext.results import Role

STORY = ["The ferry is late.", "Where is the captain?", "Asleep, I think.", "Then wake him."]
AS_READ = [(1 + 3 * place, 3 + 3 * place, text) for place, text in enumerate(STORY)]
BOTH = f"{STORY[0]}\n{STORY[1]}"


@pytest.fixture
def film(shelf):
    return shelf.add("film.mp4", in_turn(*STORY))


@pytest.fixture
def exported(shelf, film, overtext, tmp_path, monkeypatch):
    """Exports the film as JSON when it is called."""

    def export() -> Path:
        assert overtext("export", film, "--db", shelf.db, "-o", tmp_path / "film.json", "-f").returncode == 0
        return tmp_path / "film.json"

    monkeypatch.setattr("overtext.archive.indexing.saved_scans._fits", lambda *_: True)
    return export


def to_check(shelf, path):
    return [entry.shown.text for entry in shelf.entries(path) if entry.doubtful]


def undo_all(shelf, path):
    while shelf.undo(path):
        pass


def test_reverting_a_merged_cue_gives_both_back_whatever_its_end_is_now(shelf, film):
    shelf.merge(film, *STORY[:2])
    shelf.correct(film, BOTH, end=3.5)
    shelf.do(film, "revert", BOTH)
    assert shelf.cues(film) == AS_READ and shelf.texts("captain") == [STORY[1]]
    shelf.undo(film)
    assert shelf.cues(film)[:2] == [(1, 3.5, BOTH), AS_READ[2]]


@pytest.mark.parametrize("half", ["Where is", "the captain?"])
@pytest.mark.parametrize("rescanned", [False, True])
def test_reverting_either_half_of_a_split_gives_the_machines_cue(shelf, film, half, rescanned):
    shelf.do(film, "split", STORY[1], time=5, first="Where is")
    if rescanned:
        shelf.rescan(film, in_turn(*STORY, start=1.04))
    shelf.do(film, "revert", half)
    assert [text for *_, text in shelf.cues(film)] == STORY


def test_reverting_keeps_the_words_of_an_added_line_that_was_split_and_merged(shelf, film):
    shelf.insert(film, "Aye aye, sir.", 13, 15)
    shelf.do(film, "split", "Aye aye, sir.", time=14, first="Aye aye,")
    shelf.merge(film, STORY[3], "Aye aye,")
    shelf.do(film, "revert", "sir.")
    assert shelf.cues(film) == [*AS_READ, (13, 15, "Aye aye, sir.")]


def test_reverting_a_text_that_stands_for_several_lines_gives_them_all(shelf):
    film = shelf.add("a.mp4", [line("I can't do lt.", 4, 8)])
    shelf.correct(film, "I can't do lt.", text="I can't do it.")
    shelf.rescan(film, [line("I can't do it.", 4, 7), line("I can do it.", 7, 8)])
    shelf.do(film, "revert", "I can't do it.")
    assert shelf.cues(film) == [(4, 7, "I can't do it."), (7, 8, "I can do it.")]


def test_a_step_is_undone_and_redone_after_a_trim(shelf, film):
    shelf.correct(film, STORY[3], end=12.5)
    shelf.step(film, *(action("replace", one, text=one.shown.text.upper()) for one in shelf.entries(film)))
    shelf.add(film.name, in_turn(*STORY, start=0.5))
    numbers, replaced = [entry.number for entry in shelf.entries(film)], shelf.cues(film)
    shelf.undo(film)
    assert shelf.cues(film)[2:] == [(6.5, 8.5, STORY[2]), (9.5, 12, STORY[3])]
    assert [entry.number for entry in shelf.entries(film)] == numbers
    shelf.undo(film, redo=True)
    assert shelf.cues(film) == replaced


def test_the_steps_of_one_video_are_never_undone_into_another(shelf, film):
    shelf.correct(film, STORY[0], text="A private word.")
    shelf.do(film, "revert", "A private word.")
    shelf.add(film.name, in_turn("Good evening.", "Here is the news.", "Rain again."))
    assert not shelf.undo(film)


def test_splits_and_merges_hold_when_a_rescan_misreads_their_lines(shelf, film):
    shelf.do(film, "split", STORY[1], time=5, first="Where is")
    shelf.merge(film, *STORY[2:])
    before = [text for *_, text in shelf.cues(film)]
    shelf.rescan(film, in_turn(STORY[0], *(text.replace("h", "b", 1) for text in STORY[1:]), start=1.04))
    assert [text for *_, text in shelf.cues(film)] == before and shelf.conflicts(film) == []


def test_a_merge_holds_when_a_rescan_joins_one_of_its_lines_to_another(shelf, film):
    shelf.merge(film, *STORY[1:3])
    before, recut = shelf.cues(film), [line(f"{STORY[0]} {STORY[1]}", 1, 6), *in_turn(*STORY[2:], start=7)]
    shelf.rescan(film, recut)
    assert shelf.cues(film) == before
    shelf.do(film, "revert", STORY[0])
    assert shelf.cues(film) == [(one.start, one.end, one.text) for one in recut]


@pytest.mark.parametrize("under", ["NORTH PIER", "All aboard!"])
def test_a_trim_of_a_few_frames_moves_added_and_split_cues_with_the_rest(shelf, under):
    def lines(start):
        return [*in_turn(*STORY, start=start), line(under, start + 12, role=Role.CAPTION)]

    film = shelf.add("film.mp4", lines(1))
    shelf.correct(film, under, role="scene")
    shelf.insert(film, "All aboard!", 13, 15)
    shelf.do(film, "split", STORY[1], time=5, first="Where is")
    before = shelf.cues(film)
    shelf.add(film.name, lines(0.8))
    assert shelf.cues(film) == [
        (pytest.approx(a - 0.2), pytest.approx(b - 0.2), text) for a, b, text in before
    ]
    assert shelf.texts(under, roles=["scene"]) == [under]


def test_one_lines_jitter_in_a_new_encoding_moves_no_time_that_was_set(shelf, film):
    shelf.correct(film, STORY[1], end=6.5)
    shelf.add(film.name, [line(STORY[0], 1), line(STORY[1], 4.12, 6), *in_turn(*STORY[2:], start=7)])
    assert shelf.cues(film)[1] == (4.12, 6.5, STORY[1])


def test_a_doubt_outlives_a_split_and_a_merge(shelf):
    film = shelf.add("a.mp4", [line(STORY[0]), line(STORY[1], 4, confidence=0.6)])
    shelf.do(film, "split", STORY[1], time=5, first="Where is")
    assert to_check(shelf, film) == ["Where is", "the captain?"]
    shelf.merge(film, STORY[0], "Where is")
    assert to_check(shelf, film) == [f"{STORY[0]}\nWhere is", "the captain?"]
    shelf.do(film, "accept", "the captain?")
    shelf.do(film, "split", "the captain?", time=5.5, first="the")
    assert to_check(shelf, film) == [f"{STORY[0]}\nWhere is"]


def test_guessed_times_are_to_check_until_they_are_set_or_accepted(shelf, film):
    for text, start in ("Aye.", 20), ("Nay.", 30):
        shelf.insert(film, text, start, start + 2, untimed=True)
    assert to_check(shelf, film) == ["Aye.", "Nay."]
    shelf.correct(film, "Aye.", end=21)
    shelf.do(film, "accept", "Nay.")
    assert to_check(shelf, film) == []


@pytest.mark.parametrize(
    "other", [line("Later.", 93), line("Above.", 3, box=CORNER)], ids=["late", "at the top"]
)
def test_a_distant_cue_is_not_merged(shelf, other):
    film = shelf.add("a.mp4", [line("Here."), other])
    with pytest.raises(library.UsageError, match=r"apart|different parts"):
        shelf.merge(film, "Here.", other.text)
    assert len(shelf.cues(film)) == 2


def test_a_line_that_is_added_twice_is_two_lines(shelf, film):
    for _ in range(2):
        shelf.insert(film, "Aye.", 20, 22)
    shelf.correct(film, "Aye.", dropped=True)
    for _ in range(2):
        assert shelf.cues(film) == [*AS_READ, (20, 22, "Aye.")]
        shelf.index(rescan=True)


@pytest.mark.parametrize("elsewhere", [False, True])
def test_an_export_that_is_indexed_and_rescanned_stays_as_corrected(shelf, film, exported, elsewhere):
    shelf.correct(film, STORY[0], end=5)
    shelf.correct(film, STORY[3], dropped=True)
    saved, corrected = exported(), [(1, 5, STORY[0]), *AS_READ[1:3]]
    assert [(cue.start, cue.end, cue.text) for cue in library.subtitles(saved).cues] == corrected
    shelf.db = shelf.db.with_name("other.db") if elsewhere else shelf.db
    library.index(saved, db=shelf.db)
    assert shelf.cues(film) == corrected
    shelf.index(rescan=True)
    assert shelf.cues(film) == corrected and shelf.conflicts(film) == []
    undo_all(shelf, film)
    assert shelf.cues(film) == AS_READ


def test_an_import_wins_over_another_cut_of_the_same_words_and_loses_nothing(shelf, film, exported):
    shelf.merge(film, *STORY[:2])
    saved = exported()
    shelf.undo(film)
    shelf.do(film, "split", STORY[1], time=5, first="Where is")
    shelf.correct(film, STORY[3], text="Let him sleep.")
    before = shelf.cues(film)
    assert [file.status for _ in range(2) for file in library.index(saved, db=shelf.db)] == [
        "imported",
        "unchanged",
    ]
    assert [text for *_, text in shelf.cues(film)] == [BOTH, STORY[2], "Let him sleep."]
    assert shelf.conflicts(film) == [("Where is", "overruled"), ("the captain?", "overruled")]
    shelf.undo(film)
    assert shelf.cues(film) == before


def test_an_export_from_before_a_trim_is_moved_by_the_next_run(shelf, film, exported):
    shelf.correct(film, STORY[0], end=3.5)
    saved, shelf.db = exported(), shelf.db.with_name("other.db")
    shelf.put(film.name, in_turn(*STORY, start=0.5))
    library.index(saved, db=shelf.db)
    assert shelf.index() == {film.name: "scanned"} and shelf.cues(film)[0] == (0.5, 3, STORY[0])


def test_an_export_that_was_edited_by_hand_is_indexed_as_it_stands(shelf, film, exported, caplog):
    shelf.correct(film, STORY[0], end=5)
    saved, shelf.db = exported(), shelf.db.with_name("other.db")
    saved.write_text(saved.read_text().replace("captain", "cook", 1))
    library.index(saved, db=shelf.db)
    assert (
        shelf.cues(film)[:2] == [(1, 5, STORY[0]), (4, 6, "Where is the cook?")] and "edited" in caplog.text
    )


@pytest.mark.parametrize(
    ("part", "fields"),
    [("reading", {"colour": "}{\\b1"}), ("correction", {"text": ""}), ("correction", {"end": 1e300})],
)
def test_impossible_corrections_in_a_saved_scan_are_refused(shelf, film, exported, part, fields):
    shelf.insert(film, "Aye.", 20, 22, UPPER_ROW)
    saved, shelf.db = exported(), shelf.db.with_name("other.db")
    document = json.loads(saved.read_text())
    document["corrections"]["lines"][0][part] |= fields
    saved.write_text(json.dumps(document))
    [file] = library.index(saved, db=shelf.db)
    assert "corrections are not valid" in str(file.error) and shelf.texts("ferry") == []


@pytest.mark.parametrize("source", ["<bytes>", "upload.mp4"])
def test_scans_of_videos_with_no_name_of_their_own_are_all_searchable(shelf, tmp_path, source):
    saved = [tmp_path / "a.json", tmp_path / "b.json"]
    for path, text in zip(saved, ("red apples", "green apples"), strict=True):
        library.save(replace(scan_of([line(text, box=LOWER_ROW)]), source=source), path)
    for status in "imported", "unchanged":
        assert [file.status for file in library.index(saved, db=shelf.db)] == [status] * 2
        assert shelf.texts("apples") == ["red apples", "green apples"]
    assert shelf.names("green") == ["b.json"]
    library.forget(saved[1], db=shelf.db)
    assert shelf.texts("apples") == ["red apples"]


def test_a_copy_has_its_splits_and_can_take_them_back_one_by_one(shelf, film):
    shelf.do(film, "split", STORY[1], time=5, first="Where is")
    shelf.correct(film, STORY[3], dropped=True)
    copy = Path(shutil.copy(film, film.with_name("copy.mp4")))
    shelf.index()
    assert shelf.cues(copy) == shelf.cues(film)
    shelf.undo(copy)
    assert len(shelf.cues(copy)) == 5
    shelf.do(copy, "revert", "the captain?")
    assert shelf.cues(copy) == AS_READ != shelf.cues(film)
