"""An index of made-up scans. Its "videos" hold their own scan as JSON, so indexing them costs nothing."""

import secrets
from pathlib import Path

import msgspec

import overtext
from overtext.archive.corrections.actions import Action
from overtext.archive.corrections.editing import make_step
from overtext.archive.corrections.undo import set_undone
from overtext.archive.store.entries import Entry, in_order
from overtext.archive.store.files import open_store
from overtext.errors import InputError
from overtext.geometry import Box
from overtext.results import Role, Scan, Track

LOWER_ROW, UPPER_ROW, CORNER = Box(120, 305, 520, 330), Box(120, 272, 520, 297), Box(540, 10, 630, 30)


def line(text, start=1.0, end=None, *, role=Role.SUBTITLE, box=LOWER_ROW, confidence=0.99) -> Track:
    return Track(start, start + 2 if end is None else end, box, role, confidence, text)


def unreadable(start: float) -> Track:
    return Track(start, start + 2, LOWER_ROW, Role.SUBTITLE, 0.0, unreadable=True)


def in_turn(*texts: str, start=1.0) -> list[Track]:
    return [line(text, start + 3 * place) for place, text in enumerate(texts)]


def scan_of(tracks, *, size=(640, 360), duration=600.0, lost=(), near_misses=()) -> Scan:
    return Scan("", *size, duration, tuple(tracks), "a reader", tuple(lost), tuple(near_misses))


def seen(entry: Entry) -> dict:
    shown = {name: getattr(entry.shown, name) for name in ("text", "start", "end", "role", "italic")}
    return shown | {"dropped": entry.dropped}


def action(kind: str, entry: Entry, **fields) -> dict:
    return {"kind": kind, "line": entry.number, "seen": seen(entry), **fields}


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder, self.db = folder / "videos", folder / "index.db"
        self.scanned: list[tuple[str, str | None]] = []
        """The name and language of each file that was scanned."""
        self.readings: dict[str, Scan] = {}
        """What the next scan of a file finds, in place of what the file holds."""

    def scan_files(self, paths, options, **_):
        for path in paths:
            self.scanned.append((path.name, options.lang))
            try:
                scan = self.readings.get(path.name) or msgspec.json.decode(path.read_bytes(), type=Scan)
            except msgspec.DecodeError:
                scan = InputError(f"{path}: is not a video")
            yield path, scan

    def put(self, name: str, tracks, **facts) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(scan_of(tracks, **facts)))
        return path

    def add(self, name: str, tracks, **facts) -> Path:
        path = self.put(name, tracks, **facts)
        overtext.index(path, db=self.db)
        return path

    def index(self, **options) -> dict[str, str]:
        return {file.path.name: file.status for file in overtext.index(self.folder, db=self.db, **options)}

    def rescan(self, path: Path, tracks, **facts) -> None:
        """Scan the same footage with another result, as a later release might."""
        self.readings[path.name] = scan_of(tracks, **facts)
        overtext.index(path, db=self.db, rescan=True)

    def texts(self, query: str, **options) -> list[str]:
        return [hit.text for hit in overtext.search(query, db=self.db, **options)]

    def names(self, query: str, **options) -> list[str]:
        return [Path(hit.source).name for hit in overtext.search(query, db=self.db, **options)]

    def entries(self, path: Path) -> list[Entry]:
        with open_store(self.db) as store:
            return in_order(store.lines(store.file_at(path).id).all())

    def entry(self, path: Path, shown: str | None, at: float | None = None) -> Entry:
        """The line that shows this text, and that starts `at` this time."""
        listed = (entry for entry in self.entries(path) if not entry.correction.merged)
        return next(one for one in listed if one.shown.text == shown and at in (None, one.shown.start))

    def correct(self, path: Path, shown: str | None, *, at: float | None = None, **changes) -> None:
        """Change fields of a line, in one step."""
        entry, actions = self.entry(path, shown, at), []
        if times := {edge: changes.pop(edge) for edge in ("start", "end") if edge in changes}:
            actions.append(action("retime", entry, **times))
        if changes.pop("dropped", False):
            actions.append(action("drop", entry))
        actions += [
            action("retype" if name == "text" else name, entry, **{name: to}) for name, to in changes.items()
        ]
        self.step(path, *actions)

    def do(self, path: Path, kind: str, shown: str | None, *, at: float | None = None, **fields) -> None:
        self.step(path, action(kind, self.entry(path, shown, at), **fields))

    def merge(self, path: Path, shown: str | None, other: str | None) -> None:
        entry = self.entry(path, other)
        self.do(path, "merge", shown, other=entry.number, other_seen=seen(entry))

    def insert(self, path: Path, text: str, start: float, end: float, box=LOWER_ROW, **more) -> None:
        self.step(
            path,
            {"kind": "add", "text": text, "start": start, "end": end, "box": box, "role": "subtitle", **more},
        )

    def step(self, path: Path, *actions: dict) -> None:
        with open_store(self.db) as store:
            file = store.file_at(path)
            make_step(
                store,
                file.id,
                secrets.token_hex(8),
                msgspec.convert(actions, list[Action]),
                revision=file.revision,
            )

    def undo(self, path: Path, *, redo: bool = False) -> bool:
        """False if there is nothing to undo, or to redo."""
        with open_store(self.db) as store:
            file = store.file_at(path)
            step = store.steps(file.id).first_undone() if redo else store.steps(file.id).last_done()
            return bool(step and set_undone(store, file.id, step.id, not redo))

    def conflicts(self, path: Path) -> list[tuple[str | None, str]]:
        return [
            (one.shown.text, one.correction.conflict) for one in self.entries(path) if one.correction.conflict
        ]

    def cues(self, path: Path) -> list[tuple[float, float, str]]:
        return [(cue.start, cue.end, cue.text) for cue in overtext.indexed_subtitles(path, db=self.db).cues]
