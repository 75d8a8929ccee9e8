"""However files are moved, copied and replaced, a correction stays with its video."""

import itertools
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from shelf import Shelf, in_turn

from overtext.archive.store.files import open_store

FILMS = {
    "ferry": ["The ferry is late.", "Where is the captain?", "Asleep, I think.", "Then wake him."],
    "news": ["Good evening.", "Rain again tonight.", "Markets fell.", "And now, sport."],
}
STORY = FILMS["ferry"]
NAMES = st.sampled_from(["a.mp4", "b.mp4", "c.mp4"])


def texts(shelf, path):
    return [text for _, _, text in shelf.cues(path)]


@pytest.fixture
def film(shelf):
    return shelf.add("film.mp4", in_turn(*STORY))


@pytest.mark.parametrize("put", [os.replace, shutil.copy])
def test_an_indexed_new_encoding_put_over_a_film_takes_its_corrections(shelf, film, put):
    new = shelf.add("new.mp4", in_turn(*STORY, start=1.04))
    shelf.correct(film, STORY[0], text="The ferry is early.")
    shelf.correct(new, STORY[1], text="Where is the cook?")
    put(new, film)
    shelf.index()
    assert shelf.cues(film)[:2] == [(1.04, 3.04, "The ferry is early."), (4.04, 6.04, "Where is the cook?")]
    assert shelf.names("early") == ["film.mp4"] and len(shelf.scanned) == 2


def test_a_link_to_a_new_encoding_takes_the_corrections_of_the_film_that_it_replaces(shelf, film):
    new = shelf.put("../elsewhere/new.mp4", in_turn(*STORY, start=1.04))
    shelf.correct(film, STORY[0], text="The ferry is early.")
    film.unlink()
    film.symlink_to(new)
    shelf.index()
    assert shelf.cues(film)[0] == (1.04, 3.04, "The ferry is early.")
    assert len(shelf.texts("early")) == 1


def test_a_corrected_film_moved_over_its_copy_brings_its_corrections(shelf, film):
    copy = Path(shutil.copy(film, film.with_name("copy.mp4")))
    shelf.index()
    shelf.correct(film, STORY[0], text="The ferry is early.")
    shelf.correct(copy, STORY[0], text="The ferry is lost.")
    film.replace(copy)
    shelf.index()
    assert texts(shelf, copy) == ["The ferry is early.", *STORY[1:]] and shelf.names("wake") == ["copy.mp4"]
    assert [entry.shown.text for entry in shelf.entries(copy) if entry.dropped] == ["The ferry is lost."]


def test_a_film_put_aside_for_its_new_encoding_leaves_its_corrections_with_both(shelf, film):
    shelf.correct(film, STORY[0], text="The ferry is early.")
    film.rename(film.with_name("original.mp4"))
    shelf.put(film.name, in_turn(*STORY, start=1.04))
    shelf.index()
    assert sorted(shelf.names("early")) == ["film.mp4", "original.mp4"]


class Shuffling(RuleBasedStateMachine):
    """Each correction retypes a line of its own, so that none is meant to replace another."""

    def __init__(self, patch):
        super().__init__()
        self.shelf = Shelf(Path(tempfile.mkdtemp()).resolve())
        patch.setattr("overtext.jobs.batch.scan_files", self.shelf.scan_files)
        self.clock = itertools.count(1)
        self.film_of: dict[bytes, str] = {}
        self.untouched = {film: list(lines) for film, lines in FILMS.items()}
        self.holders: dict[str, dict[Path, bytes]] = {}
        """For each correction, the files that showed it after the last run, with their content."""

    def teardown(self):
        shutil.rmtree(self.shelf.folder.parent)

    def path(self, name):
        return self.shelf.folder / name

    def written(self, path):
        os.utime(path, (next(self.clock),) * 2)

    @initialize()
    def begin(self):
        for name, encoding in ("a.mp4", 0), ("b.mp4", 1):
            self.replace(name, "ferry", encoding)
        self.correct("a.mp4")

    @rule(name=NAMES, film=st.sampled_from(list(FILMS)), encoding=st.integers(0, 2))
    def replace(self, name, film, encoding):
        path = self.shelf.put(name, in_turn(*FILMS[film], start=1 + encoding / 25))
        self.film_of[path.read_bytes()] = film
        self.written(path)

    @rule(source=NAMES, to=NAMES)
    def copy(self, source, to):
        if source != to and self.path(source).exists():
            self.written(shutil.copy(self.path(source), self.path(to)))

    @rule(source=NAMES, to=NAMES)
    def move(self, source, to):
        if self.path(source).exists():
            self.path(source).replace(self.path(to))

    @rule(one=NAMES, other=NAMES)
    def swap(self, one, other):
        for source, to in (one, "spare"), (other, one), ("spare", other):
            self.move(source, to)

    @rule(name=NAMES)
    def delete(self, name):
        self.path(name).unlink(missing_ok=True)

    @rule(name=NAMES)
    def correct(self, name):
        self.index()
        path = self.path(name)
        if path.exists() and (lines := self.untouched[self.film_of[path.read_bytes()]]):
            line = lines.pop()
            self.shelf.correct(path, line, text=line.upper())
            self.holders[line.upper()] = {path: path.read_bytes()}

    @rule()
    def index(self):
        on_disk = {path: path.read_bytes() for path in self.shelf.folder.iterdir()}
        if not on_disk:
            return
        self.shelf.index()
        shown = {path: texts(self.shelf, path) for path in on_disk}
        with open_store(self.shelf.db) as store:
            stored = {entry.shown.text for file in store.files() for entry in store.lines(file.id).all()}
        for path, content in on_disk.items():
            film = FILMS[self.film_of[content]]
            assert [text.upper() for text in shown[path]] == [text.upper() for text in film]
        for text, holders in self.holders.items():
            now = {path: content for path, content in on_disk.items() if text in shown[path]}
            assert text in stored
            for path, content in holders.items():
                assert content in now.values() or content not in on_disk.values()
                assert path in now or self.film_of.get(on_disk.get(path)) != self.film_of[content]
            self.holders[text] = now or holders


def test_no_sequence_loses_a_correction(monkeypatch):
    examples = settings(max_examples=20, stateful_step_count=20)
    run_state_machine_as_test(lambda: Shuffling(monkeypatch), settings=examples)
