"""No sequence of steps, rescans, exports and imports loses or doubles a word, and all of it can be undone."""

import itertools
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from shelf import UPPER_ROW, Shelf, action, line, scan_of, seen

import overtext
from overtext.archive.corrections.export import indexed_scan
from overtext.archive.store.entries import Conflict
from overtext.archive.store.files import open_store
from overtext.export.scan_formats import ScanFormat

SENTENCES = [
    "ferries never leave punctually",
    "where might our captain hide",
    "asleep below deck perhaps",
    "then wake him quickly",
    "gulls circle overhead crying",
    "fog thickens around midnight",
]
EXTRA_WORDS = "zebra quartz violin jumbo yacht oxygen kiwi puzzle waffle nymph sphinx igloo".split()  # noqa: SIM905
LINE = st.integers(0, 9)
"""Which of the listed lines, counted round and round."""


def words(texts) -> Counter:
    """Retyping only adds marks, so a word stays the same word."""
    return Counter(word for text in texts for word in re.findall(r"\w+", text or ""))


class Reviewing(RuleBasedStateMachine):
    def __init__(self, patch):
        super().__init__()
        self.shelf = Shelf(Path(tempfile.mkdtemp()).resolve())
        patch.setattr("overtext.jobs.batch.scan_files", self.shelf.scan_files)
        patch.setattr("overtext.archive.indexing.saved_scans._fits", lambda *_: True)
        self.start, self.names = 30.0, itertools.count()
        self.spare_words, self.was_regrouped = list(EXTRA_WORDS), False
        self.film = self.shelf.add("film.mp4", self.tracks())
        self.scanned = self.tracks()
        self.earlier: list[list] = []
        """What was listed before each step since the last rescan."""

    def teardown(self):
        shutil.rmtree(self.shelf.folder.parent)

    def tracks(self, jitter=0.0, broken=None, joined=None):
        """As a scan finds them: one may be broken in two, or joined to the next."""
        tracks = [
            line(text, round(self.start + 3 * place + jitter, 3), confidence=0.6 if place == 2 else 0.99)
            for place, text in enumerate(SENTENCES)
        ]
        if broken is not None:
            whole, parts = tracks[broken], SENTENCES[broken].split()
            tracks[broken : broken + 1] = [
                replace(whole, text=" ".join(parts[:2]), end=whole.start + 1),
                replace(whole, text=" ".join(parts[2:]), start=whole.start + 1),
            ]
        elif joined is not None:
            one, two = tracks[joined : joined + 2]
            tracks[joined : joined + 2] = [replace(one, text=f"{one.text} {two.text}", end=two.end)]
        return tracks

    def listed(self):
        entries = [entry for entry in self.shelf.entries(self.film) if not entry.correction.merged]
        return sorted(entries, key=lambda entry: (entry.shown.start, entry.shown.text))

    def view(self):
        return [(*seen(entry).values(), entry.doubtful) for entry in self.listed()]

    def in_use(self):
        return [entry for entry in self.listed() if not entry.dropped]

    def words_in_use(self):
        return words(entry.shown.text for entry in self.in_use())

    def pick(self, which):
        lines = self.in_use()
        return lines[which % len(lines)]

    def step(self, *actions, keeps_words=True):
        view, before = self.view(), self.words_in_use()
        try:
            self.shelf.step(self.film, *actions)
        except overtext.UsageError:
            assert self.view() == view
        else:
            self.earlier.append(view)
        assert not keeps_words or self.words_in_use() == before

    @rule(which=LINE)
    def retype(self, which):
        entry = self.pick(which)
        self.step(action("retype", entry, text=f"{entry.shown.text}!"))

    @rule(which=LINE, edge=st.sampled_from(["start", "end"]), by=st.sampled_from([-0.4, 0.4, 1.6]))
    def retime(self, which, edge, by):
        entry = self.pick(which)
        self.step(action("retime", entry, **{edge: round(getattr(entry.shown, edge) + by, 3)}))

    @precondition(lambda self: self.spare_words)
    @rule(after=st.sampled_from([-4, 2.1, 6, 20]), above=st.booleans())
    def add(self, after, above):
        text, start = f"{self.spare_words.pop()} {self.spare_words.pop()}", round(self.start + after, 3)
        fields = {"text": text, "start": start, "end": start + 0.8, "role": "subtitle"}
        self.step({"kind": "add", "box": UPPER_ROW if above else line("").box, **fields}, keeps_words=False)
        assert words([text]) <= self.words_in_use()

    @precondition(lambda self: len(self.in_use()) > 2)
    @rule(which=LINE)
    def drop(self, which):
        entry, before = self.pick(which), self.words_in_use()
        self.step(action("drop", entry), keeps_words=False)
        assert self.words_in_use() == before - words([entry.shown.text])

    @rule(which=LINE, kept=st.integers(1, 3))
    def split(self, which, kept):
        entry = self.pick(which)
        first = "".join(re.findall(r"\S+\s*", entry.shown.text)[:kept])
        self.step(
            action("split", entry, time=round((entry.shown.start + entry.shown.end) / 2, 3), first=first)
        )

    @rule(which=LINE)
    def merge(self, which):
        entry, other = self.pick(which), self.pick(which + 1)
        self.step(action("merge", entry, other=other.number, other_seen=seen(other)))

    @rule(letter=st.sampled_from("sy"))
    def replace(self, letter):
        texts = ((one, re.sub(rf"{letter}\b", f"{letter},", one.shown.text)) for one in self.in_use())
        if actions := [action("replace", one, text=text) for one, text in texts if text != one.shown.text]:
            self.step(*actions)

    @rule(which=LINE)
    def revert(self, which):
        self.step(action("revert", self.pick(which)), keeps_words=False)

    @rule()
    def undo(self):
        undone = self.shelf.undo(self.film)
        if self.earlier:
            assert undone and self.view() == self.earlier.pop()

    @rule(jitter=st.sampled_from([0, 0.04]), trim=st.sampled_from([0, 0.2, 4]))
    def rescan(self, jitter, trim):
        before, plain = self.in_use(), not self.was_regrouped
        self.start = round(self.start - (trim := trim if self.start > 10 else 0), 3)
        self.scan(self.tracks(jitter), trimmed=bool(trim))
        if plain:
            after = {entry.shown.text: entry.shown for entry in self.in_use()}
            assert sorted(after) == sorted(entry.shown.text for entry in before)
            for was in (entry.shown for entry in before):
                moved = after[was.text].start - was.start, after[was.text].end - was.end
                assert moved == pytest.approx((-trim, -trim), abs=0.081)

    @rule(how=st.sampled_from(["broken", "joined"]), place=st.integers(0, 4))
    def rescan_into_other_cues(self, how, place):
        before, self.was_regrouped = self.words_in_use(), True
        dropped = words(entry.shown.text for entry in self.listed() if entry.dropped)
        self.scan(self.tracks(**{how: place}), trimmed=False)
        # Dropped words are left in while a scan joins them to others, and go again once it parts them.
        assert before - dropped <= self.words_in_use()

    def scan(self, tracks, *, trimmed):
        if trimmed:
            self.shelf.put(self.film.name, tracks)
        self.shelf.rescan(self.film, tracks)
        self.scanned, self.earlier = tracks, []

    @rule(elsewhere=st.booleans())
    def export_and_import(self, elsewhere):
        view, saved = self.view(), self.shelf.folder.with_name("exported.json")
        saved.write_text(indexed_scan(self.film, ScanFormat.JSON, db=self.shelf.db)[1])
        cues = [(cue.start, cue.end, cue.text) for cue in overtext.subtitles(saved).cues]
        assert sorted(cues) == sorted(self.shelf.cues(self.film))
        if elsewhere:
            self.shelf.db, self.earlier = self.shelf.db.with_name(f"{next(self.names)}.db"), []
        [file] = overtext.index(saved, db=self.shelf.db)
        assert (file.status, self.view()) == ("imported" if elsewhere else "unchanged", view)

    @rule()
    def undo_and_redo_everything(self):
        before, count = self.words_in_use(), 0
        while self.shelf.undo(self.film):
            count += 1
        machine = overtext.subtitles(scan_of(self.scanned)).cues
        assert self.shelf.cues(self.film) == [(cue.start, cue.end, cue.text) for cue in machine]
        assert not any(entry.correction for entry in self.shelf.entries(self.film))
        assert all(self.shelf.undo(self.film, redo=True) for _ in range(count))
        assert self.was_regrouped or self.words_in_use() == before
        self.earlier = []

    @invariant()
    def each_word_is_there_once(self):
        listed = [one for one in self.listed() if one.correction.conflict != Conflict.OVERRULED]
        in_use = words(one.shown.text for one in listed if not one.dropped)
        assert max(in_use.values(), default=1) == 1
        assert set(words(SENTENCES)) <= set(words(one.shown.text for one in listed))
        assert words(text for *_, text in self.shelf.cues(self.film)) == in_use
        with open_store(self.shelf.db) as store:
            assert store.file_at(self.film).line_count == sum(not one.dropped for one in listed)
            searched = store.connection.execute("SELECT words FROM terms").fetchall()
        assert words(text for (text,) in searched) == in_use


def test_no_sequence_of_steps_loses_or_doubles_a_word(monkeypatch):
    examples = settings(max_examples=15, stateful_step_count=20)
    run_state_machine_as_test(lambda: Reviewing(monkeypatch), settings=examples)
