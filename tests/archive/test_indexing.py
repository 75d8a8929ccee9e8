import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from clips import SIZE, Text, background, make_clip
from shelf import in_turn, line, scan_of

import overtext as library
from overtext.archive.store import lines as lines_module
from overtext.results import Span


def test_only_new_and_changed_files_are_scanned(shelf):
    shelf.put("a.mp4", [line("apples")])
    touched = shelf.put("b.mp4", [line("bread")])
    assert shelf.index() == {"a.mp4": "scanned", "b.mp4": "scanned"}
    shelf.put("a.mp4", [line("grapes")])
    os.utime(shelf.folder / "a.mp4", (5, 5))
    os.utime(touched, (5, 5))
    assert shelf.index() == {"a.mp4": "scanned", "b.mp4": "unchanged"}
    assert (shelf.names("apples"), shelf.names("grapes"), shelf.names("bread")) == ([], ["a.mp4"], ["b.mp4"])
    assert shelf.texts("apples", fuzzy=True) == []
    assert set(shelf.index().values()) == {"unchanged"} and len(shelf.scanned) == 3


def test_moved_copied_and_swapped_files_need_no_scan(shelf):
    a, b = shelf.add("a.mp4", [line("apples")]), shelf.add("b.mp4", [line("bread")])
    c = a.rename(shelf.folder / "c.mp4")
    assert shelf.index() == {"b.mp4": "unchanged", "c.mp4": "moved"}
    c.rename(a), b.rename(c), a.rename(b)
    assert shelf.index() == {"b.mp4": "moved", "c.mp4": "moved"}
    shutil.copy(b, a)
    assert shelf.index()["a.mp4"] == "copied"
    assert (sorted(shelf.names("apples")), shelf.names("bread")) == (["a.mp4", "b.mp4"], ["c.mp4"])
    assert len(shelf.scanned) == 2


def test_a_file_moved_over_another_takes_its_hits_away(shelf):
    a, b = shelf.add("a.mp4", [line("apples")]), shelf.add("b.mp4", [line("bread")])
    a.replace(b)
    shelf.index()
    assert (shelf.names("apples"), shelf.names("bread")) == (["b.mp4"], [])


def test_a_link_is_the_file_that_it_leads_to(shelf):
    (shelf.folder / "link.mp4").symlink_to(shelf.add("a.mp4", [line("apples")]))
    assert shelf.index() == {"a.mp4": "unchanged"}


def test_an_unplugged_drive_loses_nothing(shelf, overtext):
    shelf.add("drive/a.mp4", [line("apples")])
    shelf.add("b.mp4", [line("bread")])
    shutil.rmtree(shelf.folder / "drive")
    assert shelf.index() == {"b.mp4": "unchanged"}
    assert overtext("index", shelf.folder / "drive", "--db", shelf.db).returncode == 3
    assert shelf.names("apples") == ["a.mp4"]


def test_a_file_keeps_its_language(shelf):
    korean = shelf.add("ko.mp4", [line("서울")])
    shelf.add("en.mp4", [line("Seoul")])
    library.index(korean, db=shelf.db, lang="ko")
    assert shelf.scanned[-1] == ("ko.mp4", "ko")
    assert set(shelf.index().values()) == {"unchanged"}
    shelf.index(rescan=True)
    assert sorted(shelf.scanned[-2:]) == [("en.mp4", None), ("ko.mp4", "ko")]


def store_options(shelf, **choices):
    with closing(sqlite3.connect(shelf.db)) as connection, connection:
        connection.execute("UPDATE files SET options = ?", [json.dumps(choices)])


def test_an_entry_made_with_a_folder_of_recognisers_stays_and_keeps_its_language(shelf):
    korean = shelf.add("ko.mp4", [line("서울")])
    store_options(shelf, lang="ko", models="/recognisers")
    assert shelf.names("서울") == ["ko.mp4"]
    assert [file.status for file in library.index(korean, db=shelf.db, lang="ko")] == ["unchanged"]
    shelf.index(rescan=True)
    assert shelf.scanned[-1] == ("ko.mp4", "ko")


def test_a_language_is_stored_as_its_short_code_and_no_spelling_causes_a_scan(shelf):
    korean = shelf.add("ko.mp4", [line("서울")])
    library.index(korean, db=shelf.db, lang="Korean")
    with closing(sqlite3.connect(shelf.db)) as connection:
        [(stored,)] = connection.execute("SELECT options FROM files")
    assert json.loads(stored) == {"lang": "ko"}
    store_options(shelf, lang="ko-KR")
    statuses = [library.index(korean, db=shelf.db, lang=each)[0].status for each in ("kor", "ko-KR", "ja")]
    assert statuses == ["unchanged", "unchanged", "scanned"]


def test_a_file_written_to_during_its_scan_is_scanned_again(shelf, monkeypatch):
    def scan_then_write(paths, options, **_):
        results = list(shelf.scan_files(paths, options))
        shelf.put("a.mp4", [line("a later version")])
        yield from results

    shelf.put("a.mp4", [line("first")])
    with monkeypatch.context() as patch:
        patch.setattr("overtext.jobs.batch.scan_files", scan_then_write)
        shelf.index()
    assert shelf.index() == {"a.mp4": "scanned"} and shelf.names("later") == ["a.mp4"]


def test_a_file_lands_whole_and_searches_go_on_meanwhile(shelf, monkeypatch):
    shelf.add("a.mp4", in_turn("old one", "old two"))
    shelf.put("a.mp4", in_turn("new one"))
    seen = []
    update_terms = lines_module.update_terms

    def interrupt(*arguments):
        update_terms(*arguments)
        seen.append(shelf.texts("one"))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lines_module, "update_terms", interrupt)
        shelf.index()
    assert seen == [["old one"]]
    assert shelf.texts("old") == ["old one", "old two"]
    assert shelf.index() == {"a.mp4": "scanned"} and shelf.texts("one") == ["new one"]


def test_a_bad_file_is_named_and_keeps_its_earlier_lines(shelf, overtext):
    shelf.add("bad.mp4", [line("apples")]).write_text("no longer a video")
    shelf.put("good.mp4", [line("bread")])
    (shelf.folder / "bad.png").write_text("no picture")
    done = overtext("index", shelf.folder, "--db", shelf.db)
    assert (done.returncode, done.stdout) == (5, "")
    assert "bad.mp4: is not a video" in done.stderr and "1 scanned, 2 failed" in done.stderr
    assert shelf.names("apples") + shelf.names("bread") == ["bad.mp4", "good.mp4"]


def test_damage_is_named_and_the_rest_is_indexed(shelf, overtext):
    done = overtext("index", shelf.put("a.mp4", [line("apples")], lost=[Span(10, 20)]), "--db", shelf.db)
    assert done.returncode == 5 and "0:10.00-0:20.00" in done.stderr
    assert shelf.names("apples") == ["a.mp4"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names(shelf, overtext):
    shelf.db = shelf.db.with_name("索引 100%?#.db")
    path = shelf.add(os.fsdecode(b"caf\xe9 '100%'.mp4"), [line("apples")])
    assert shelf.index() == {path.name: "unchanged"} and shelf.names("apples") == [path.name]
    done = overtext("search", "apples", "--db", shelf.db, "--format", "jsonl")
    assert json.loads(done.stdout)["source"].endswith("caf� '100%'.mp4")


def test_pictures_are_indexed(tmp_path):
    picture, text = background(SIZE, 1), Text("Harbour festival\nopens tonight", 0, 1)
    text.draw(picture, 0)
    picture.save(tmp_path / "poster.png")
    library.index(tmp_path, db=tmp_path / "index.db")
    assert len(library.search('"festival opens"', db=tmp_path / "index.db")) == 1
    [hit] = library.search("festival", db=tmp_path / "index.db")
    assert (hit.source, hit.start) == (str(tmp_path / "poster.png"), None)
    assert hit.box.iou(text.boxes()[0]) > 0.6


def test_forgetting(shelf, overtext):
    here, gone = (
        shelf.add("a.mp4", [line("pear one")]),
        shelf.add("old/b.mp4", [line("pear top-confidential")]),
    )
    shelf.correct(shelf.add("c.mp4", [line("pear 3")]), "pear 3", text="pear three")
    shelf.index(rescan=True)
    gone.unlink()
    assert overtext("forget", shelf.folder, "--missing", "--db", shelf.db).returncode == 0
    assert shelf.names("pear") == ["a.mp4", "c.mp4"]
    assert b"confidential" not in shelf.db.read_bytes()
    assert overtext("forget", here, gone, "--db", shelf.db).returncode == 3
    assert shelf.names("pear") == ["a.mp4", "c.mp4"]
    done = overtext("forget", shelf.folder, "--db", shelf.db)
    assert done.returncode == 5 and "has corrections" in done.stderr and shelf.names("pear") == ["c.mp4"]
    assert overtext("forget", shelf.folder, "--force", "--db", shelf.db).returncode == 0
    assert here.exists()
    with closing(sqlite3.connect(shelf.db)) as connection:
        for table in (
            "files",
            "scans",
            "lines",
            "steps",
            "snapshots",
            "links",
            "terms",
            "vocabulary",
            "aliases",
        ):
            assert connection.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_a_part_of_a_video_is_refused(shelf):
    with pytest.raises(library.UsageError):
        library.index(shelf.put("a.mp4", []), db=shelf.db, end=10)


@pytest.mark.parametrize("link", ["b.mp4", "season"])
def test_a_folder_includes_what_its_links_lead_to(shelf, overtext, tmp_path, link):
    shelf.add("a.mp4", [line("pear one")])
    target = shelf.add("../elsewhere/b.mp4", [line("pear two")])
    (shelf.folder / link).symlink_to(target if link == "b.mp4" else target.parent)
    shelf.index()
    assert shelf.names("pear", file=shelf.folder) == ["a.mp4", "b.mp4"]
    assert overtext("export", shelf.folder, "--db", shelf.db).returncode == 0
    assert "pear two" in (shelf.folder / ("b.srt" if link == "b.mp4" else "season/b.srt")).read_text()
    (shelf.folder / link).unlink()
    library.forget(shelf.folder, db=shelf.db)
    assert shelf.names("pear") == []


def test_a_link_that_the_index_has_not_seen_is_forgotten_with_its_folder(shelf):
    shelf.add("a.mp4", [line("pear one")])
    (shelf.folder / "b.mp4").symlink_to(shelf.add("../elsewhere/b.mp4", [line("pear two")]))
    (shelf.folder / "up").symlink_to(shelf.folder.parent)
    shelf.add("../elsewhere/c.mp4", [line("pear three")])
    library.forget(shelf.folder, db=shelf.db)
    assert shelf.names("pear") == ["c.mp4"]


def test_a_saved_scan_is_indexed_for_its_video_without_a_scan(shelf, overtext):
    shelf.folder.mkdir()
    video, saved = make_clip(shelf.folder / "a.mp4", seconds=1, size=(64, 36)), shelf.folder / "scan.json"
    scan = replace(scan_of([line("app1es", 0, 1)], size=(64, 36), duration=1), source=r"D:\films\a.mp4")
    library.save(scan, saved)
    assert "1 imported" in overtext("index", saved, "--db", shelf.db).stderr
    shelf.correct(video, "app1es", text="apples")
    assert [file.status for file in library.index(saved, db=shelf.db)] == ["unchanged"]
    assert (
        shelf.index() == {"a.mp4": "unchanged"} and shelf.names("apples") == ["a.mp4"] and not shelf.scanned
    )

    library.save(replace(scan, duration=60), saved, force=True)
    done = overtext("index", saved, "--db", shelf.db)
    assert done.returncode == 3 and "is not a scan of" in done.stderr
    library.save(replace(scan, source="elsewhere.mp4"), saved, force=True)
    assert "is not here" in overtext("index", saved, "--db", shelf.db).stderr
    assert shelf.names("app1es") == ["elsewhere.mp4"]


def test_an_empty_path_does_not_forget_the_working_folder(shelf, overtext, monkeypatch):
    shelf.add("a.mp4", [line("Ahoy.")])
    monkeypatch.chdir(shelf.folder)
    assert "is empty" in overtext("forget", "", "--force", "--db", shelf.db).stderr
    assert shelf.texts("ahoy") == ["Ahoy."]
