import json
import os
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from shelf import LOWER_ROW, line
from system import run_overtext

import overtext as library
from overtext.archive.store import schema
from overtext.archive.store.database import locate, uri_of
from overtext.archive.store.entries import Correction, Presence
from overtext.archive.store.files import open_store
from overtext.archive.store.lines import Lines
from overtext.results import Role

VERSION_1 = Path(__file__).with_name("index-version-1.db")
"""Written by the first release. Never write it again: a new schema version adds a file of its own."""
VERSION_2 = Path(__file__).with_name("index-version-2.db")
VERSION_3 = Path(__file__).with_name("index-version-3.db")
FILM = Path("/videos/film.mp4")


def dump(db: Path) -> list[str]:
    with closing(sqlite3.connect(db)) as connection:
        return [*connection.iterdump(), *connection.execute("PRAGMA user_version")]


def execute(db: Path, sql: str) -> list[tuple]:
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def old_index(tmp_path):
    return Path(shutil.copy(VERSION_1, tmp_path))


def test_an_index_of_version_1_opens_with_its_corrections(old_index):
    def first(query, **options):
        hit = library.search(query, db=old_index, **options)[0]
        return Path(hit.source).name, hit.start, hit.text

    assert first("fenetre") == ("film.mp4", 1, "Ouvre la\nfenêtre")
    assert first("北京") == ("film.mp4", 10, "北京的天气")
    assert first("서울", roles=["ticker"]) == ("film.mp4", 20, "서울에서 만나요")
    assert first("festivel", fuzzy=True) == ("poster.png", None, "Harbour festival")
    cues = library.indexed_subtitles("/videos/film.mp4", db=old_index).cues
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [
        (1, 3, "Ouvre la\nfenêtre"),
        (4.5, 6.5, "Where is the captain?"),
        (10, 12, "北京的天气"),
        (13, 15, "Missed, but kept."),
    ]
    with open_store(old_index) as store:
        entries = store.lines(store.file_at(Path("/videos/film.mp4")).id).all()
    assert Presence.MISSED in {entry.presence for entry in entries}


def test_an_upgrade_keeps_every_line_and_correction_and_finds_the_new_spellings(old_index):
    before = execute(old_index, "SELECT id, line_count, doubtful_count, corrected_count FROM files")
    assert [hit.line_number for hit in library.search("天氣 OR 1120 OR captain", db=old_index)] == [2, 4]
    assert execute(old_index, "PRAGMA user_version") == [(schema.VERSION,)]
    assert execute(old_index, "SELECT id, line_count, doubtful_count, corrected_count FROM files") == before
    with open_store(old_index) as store:
        entries = store.lines(1).all()
    assert {entry.number: entry.correction for entry in entries if entry.correction} == {
        2: Correction("Where is the captain?", 4.5, 6.5),
        3: Correction(dropped=True),
        5: Correction("Missed, but kept."),
        6: Correction(role=Role.TICKER),
    }
    assert len(entries) == 9 and entries[2].anchor.text == "Wbere is the captain?"


def test_an_interrupted_upgrade_changes_nothing(old_index, monkeypatch):
    def interrupt(lines, entries):
        if len(entries) == 1:  # the second file
            raise KeyboardInterrupt
        replace_all(lines, entries)

    replace_all, before = Lines.replace_all, dump(old_index)
    monkeypatch.setattr(Lines, "replace_all", interrupt)
    with pytest.raises(KeyboardInterrupt):
        library.search("captain", db=old_index)
    assert dump(old_index) == before


def test_an_index_of_version_2_opens_with_its_corrections(tmp_path):
    db = Path(shutil.copy(VERSION_2, tmp_path))
    cues = library.indexed_subtitles("/videos/film.mp4", db=db).cues
    assert [(cue.start, cue.end, cue.text, cue.italic, cue.colour) for cue in cues] == [
        (1, 3, "Don't cross the\nBrücke", False, "#FFE628"),
        (4.5, 6, "Where is the captain?", True, None),
        (7, 9.4, "這位醫生", False, None),
        (13, 15, "Added by a person.", False, None),
    ]
    for query in "dont bruecke", "医生", '"harbour festival"', "10000":
        assert len(library.search(query, db=db, file="/library")) == 1
    with open_store(db) as store:
        assert store.lines(1).count_conflicts() == 1
        words = execute(db, "SELECT rowid, words FROM terms")
        store.lines(1).refresh_terms()
    assert execute(db, "SELECT rowid, words FROM terms") == words, "words are no longer worked out as stored"


def test_an_index_of_version_3_opens_with_its_history(shelf):
    shutil.copy(VERSION_3, shelf.db)
    assert shelf.undo(FILM, redo=True)
    assert shelf.cues(FILM) == [
        (1, 2, "The ferry"),
        (2, 3, "is late."),
        (4, 6, "Where is the captain?"),
        (7, 12, "Asleep, I think.\nThen wake him."),
        (13, 15, "Added by a person."),
    ]
    assert all(shelf.undo(FILM) for _ in range(3))
    assert shelf.cues(FILM)[1:] == [
        (4, 6, "Where is the captain?"),
        (7, 9, "Asleep, I think."),
        (10, 12, "Then wake him."),
    ]


@pytest.mark.parametrize("old", [VERSION_1, VERSION_2])
def test_the_corrections_of_an_old_index_can_be_undone_and_redone(shelf, old):
    shutil.copy(old, shelf.db)
    corrected = shelf.entries(FILM)
    while shelf.undo(FILM):
        pass
    assert [entry.reading for entry in corrected if entry.presence == Presence.FOUND] == [
        entry.shown for entry in shelf.entries(FILM)
    ]
    while shelf.undo(FILM, redo=True):
        pass
    assert shelf.entries(FILM) == corrected


def test_splits_and_merges_of_version_2_are_reverted_whole(shelf):
    def store(number, reading, presence, correction):
        values = ", ".join(f"'{json.dumps(value)}'" for value in (reading, correction, reading))
        columns = "file, number, presence, reading, correction, anchor"
        execute(shelf.db, f"INSERT INTO lines ({columns}) VALUES (1, {number}, '{presence}', {values})")

    def cue(start, end, **more):
        return {"start": start, "end": end, "box": LOWER_ROW, "role": "subtitle", **more}

    shutil.copy(VERSION_2, shelf.db)
    merged = {"text": "One.\nTwo.", "end": 102.5, "box": LOWER_ROW}
    store(20, cue(100, 102, text="One.", confidence=1), "found", merged)
    store(21, cue(103, 105, text="Two.", confidence=1), "found", {"dropped": True})
    store(22, cue(106, 108, text="Not wanted.", confidence=1), "found", {"dropped": True})
    store(23, cue(110, 114, text="Three four.", confidence=1), "found", {"text": "Three", "end": 112})
    store(24, cue(112, 114, confidence=1), "added", cue(112, 114, text="four."))
    store(25, cue(114, 116, confidence=1), "added", cue(114, 116, text="Added."))
    store(26, cue(120, 122, confidence=1), "added", None)
    execute(shelf.db, "UPDATE lines SET correction = NULL, anchor = NULL WHERE number = 26")
    for text in "One.\nTwo.", "four.":
        shelf.do(FILM, "revert", text)
    assert [text for *_, text in shelf.cues(FILM)[4:]] == ["One.", "Two.", "Three four.", "Added."]
    assert shelf.entries(FILM)[-1].number == 25


def test_an_upgrade_that_is_interrupted_in_its_last_part_changes_nothing(old_index, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = dump(old_index)
    monkeypatch.setattr("overtext.archive.store.steps.Steps.append", interrupt)
    with pytest.raises(KeyboardInterrupt):
        library.search("captain", db=old_index)
    assert dump(old_index) == before


def test_a_new_index_has_the_tables_of_an_old_one(shelf, old_index):
    def columns(db):
        sql = "SELECT m.name, c.name, c.type FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2"
        return execute(db, sql)

    shelf.add("a.mp4", [])
    library.index(shelf.folder, db=old_index)
    assert columns(shelf.db) == columns(old_index)


def refusals(overtext, video: Path, db: Path):
    before = db.read_bytes()
    for command in ("search", "apples"), ("index", video), ("forget", video), ("serve", "--port", 0):
        done = overtext(*command, "--db", db)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (3, "", 1)
        yield done.stderr
    assert db.read_bytes() == before


def test_a_newer_index_is_refused_untouched(shelf, overtext):
    video = shelf.add("a.mp4", [line("apples")])
    execute(shelf.db, f"PRAGMA user_version = {schema.VERSION + 1}")
    assert all("upgrade Overtext" in message for message in refusals(overtext, video, shelf.db))


def test_other_files_are_refused_untouched(shelf, overtext):
    video = shelf.put("a.mp4", [line("apples")])
    execute(shelf.db, "CREATE TABLE recipes (name)")
    for db in shelf.db, video:
        assert all("not an Overtext index" in message for message in refusals(overtext, video, db))


def test_a_cut_off_index_gets_a_message(shelf, overtext):
    video = shelf.add("a.mp4", [line("apples")])
    os.truncate(shelf.db, 9000)
    assert all("cannot be used" in message for message in refusals(overtext, video, shelf.db))


def test_searching_makes_no_index(shelf, overtext):
    done = overtext("search", "apples", "--db", shelf.db)
    assert done.returncode == 3 and "overtext index" in done.stderr and not shelf.db.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a test move the data folder")
def test_the_default_index_is_private(shelf, overtext, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    overtext("index", shelf.put("a.mp4", [line("apples")]))
    assert "apples" in overtext("search", "apples").stdout
    assert locate(None) == tmp_path / "data/overtext/index.db"
    assert stat.S_IMODE(locate(None).parent.stat().st_mode) == 0o700


@pytest.mark.skipif(sys.platform == "win32", reason="only POSIX lets a test forbid writing")
def test_a_full_disk_does_not_stop_reading(shelf, old_index):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    video = shelf.add("a.mp4", [line("apples")])
    for command in ("search", "apples"), ("export", video, "-o", "-"):
        done = run_overtext(*command, "--db", shelf.db, preexec_fn=fill_disk)
        assert done.returncode == 0 and "apples" in done.stdout, done.stderr
    done = run_overtext("search", "captain", "--db", old_index, preexec_fn=fill_disk)
    assert "Where is the captain?" in done.stdout, done.stderr


def test_an_index_on_a_network_share_has_an_address_that_sqlite_takes(tmp_path):
    assert uri_of(PureWindowsPath(r"\\nas\share\my index.db")) == "file:////nas/share/my%20index.db"
    assert uri_of(PureWindowsPath(r"C:\index.db")) == "file:///C:/index.db"


def test_an_old_sqlite_is_named(shelf, overtext, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    done = overtext("index", shelf.put("a.mp4", []), "--db", shelf.db)
    assert done.returncode == 4 and "SQLite 3.35" in done.stderr and not shelf.db.exists()


def test_an_empty_index_and_a_moved_file_say_what_to_run(shelf, overtext):
    video = shelf.add("a.mp4", [line("apples")])
    moved = video.rename(video.with_name("b.mp4"))
    assert f"overtext index {moved} --db {shelf.db}" in overtext("export", moved, "--db", shelf.db).stderr
    library.forget(video, db=shelf.db)
    assert f"overtext index FOLDER --db {shelf.db}" in overtext("search", "apples", "--db", shelf.db).stderr
