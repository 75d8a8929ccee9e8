"""An index of made-up scans. Its "videos" hold their own scan as JSON, so indexing them costs nothing."""

from pathlib import Path

import msgspec

import overtext
from overtext.archive.corrections.actions import Edit, apply_edits
from overtext.archive.store.entries import Entry, in_order, values_of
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

    def correct(self, path: Path, shown: str | None, *, at: float | None = None, **changes) -> None:
        """Change the line that shows this text, or that starts `at` this time. No changes revert it."""
        entry = next(e for e in self.entries(path) if e.shown.text == shown and at in (None, e.shown.start))
        changes = changes or dict.fromkeys(values_of(entry.correction))
        now = msgspec.json.encode(
            values_of(entry.correction) | values_of(entry.shown) | {"dropped": entry.dropped}
        )
        self.edit(path, Edit(entry.number, changes, msgspec.json.decode(now)))

    def insert(self, path: Path, text: str, start: float, end: float, box=LOWER_ROW) -> None:
        self.edit(
            path, Edit(None, {"text": text, "start": start, "end": end, "box": box, "role": "subtitle"})
        )

    def edit(self, path: Path, edit: Edit) -> None:
        with open_store(self.db) as store:
            file = store.file_at(path)
            apply_edits(store, file.id, [edit], revision=file.revision)

    def conflicts(self, path: Path) -> list[tuple[str | None, str]]:
        return [
            (one.shown.text, one.correction.conflict) for one in self.entries(path) if one.correction.conflict
        ]

    def cues(self, path: Path) -> list[tuple[float, float, str]]:
        return [(cue.start, cue.end, cue.text) for cue in overtext.indexed_subtitles(path, db=self.db).cues]
