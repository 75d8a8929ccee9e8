"""Bringing the index up to date with files and folders."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from pathlib import Path

from overtext.archive.indexing.copies import adopt_orphans, inherit
from overtext.archive.indexing.parts import Parts
from overtext.archive.indexing.plan import Plan, reconcile
from overtext.archive.indexing.rescans import record
from overtext.archive.indexing.saved_scans import import_corrections, read_saved_scan
from overtext.archive.store.database import transaction
from overtext.archive.store.files import NotIndexedError, Store, StoredFile, open_store
from overtext.archive.store.identity import (
    Choices,
    Provenance,
    Stamp,
    choices_of,
    digest_of,
    stamp_of,
    was_scanned_with,
    with_language,
)
from overtext.archive.store.readings import as_scan
from overtext.errors import InputError, OvertextError, UsageError
from overtext.export.saved_scan import is_saved_scan
from overtext.files import check_readable, true_path
from overtext.jobs.sources import expand
from overtext.media.images import IMAGE_SUFFIXES
from overtext.media.subtitles import SUBTITLE_SUFFIXES
from overtext.media.video import VIDEO_SUFFIXES
from overtext.options import Options
from overtext.results import Picture, Scan, Span, SubtitleStream
from overtext.streams.catalogue import main_file
from overtext.streams.choice import as_choice

NO_STAMP = Stamp(0, 0)

Progress = Callable[[Path, float, float], None]


class Status(StrEnum):
    SCANNED = "scanned"
    IMPORTED = "imported"
    """From a saved scan."""
    UNCHANGED = "unchanged"
    MOVED = "moved"
    COPIED = "copied"
    FAILED = "failed"


@dataclass(frozen=True)
class Indexed:
    """What became of one file. `unreadable` and `lost` are told by the run that scans it."""

    path: Path
    status: Status
    lines: int = 0
    doubtful: int = 0
    unreadable: int = 0
    """Lines in a script that the reader does not know."""
    lost: tuple[Span, ...] = ()
    error: OvertextError | None = None
    conflicts: int = 0
    """Lines that wait for review, since a correction could not simply be carried over to them."""
    stream: SubtitleStream | None = None
    """The subtitle stream of the file that this tells of, unless it tells of its picture."""


def find_sources(named: Sequence[Path]) -> list[Path]:
    """The videos, pictures and subtitle streams among files and folders. A link keeps its own name."""
    if len(named) == 1 and not named[0].is_dir():
        check_readable(named[0])
    found = []
    for path in map(main_file, named):
        top = path if path.is_dir() else path.parent
        files = expand([path], VIDEO_SUFFIXES | IMAGE_SUFFIXES | SUBTITLE_SUFFIXES)
        true_top = true_path(top)
        found += [true_top / file.relative_to(top) for file in files]
    if not found:
        raise InputError(f"{', '.join(map(str, named))}: holds no videos or pictures")
    return list(dict.fromkeys(found))


def index_files(
    db: Path,
    paths: Sequence[Path],
    options: Options,
    *,
    rescan: bool = False,
    stream: int | str | None = None,
    method_named: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Generator[Indexed, None, None]:
    """Yield each file, and each subtitle stream of it, once the index is up to date with that."""
    if options.start or options.end or options.region or not options.read:
        raise UsageError("the index holds whole files, read: start, end, region and read cannot be set")
    choice = None if stream is None else as_choice(stream)
    names: dict[Path, list[Path]] = {}
    for name in paths:
        names.setdefault(true_path(name), []).append(name)
    with open_store(db, create=True) as store:
        yield from (_import(store, path) for path in names if is_saved_scan(path))
        parts = Parts(store, [path for path in names if not is_saved_scan(path)], choice)
        yield from (Indexed(path, Status.FAILED, error=error) for path, error in parts.failed.items())
        run = _Run(store, parts, options, rescan, method_named)
        for number in parts.numbers:
            yield from run.plan(number, names)
        parts.retire_the_gone()
        yield from run.scan_pictures(jobs, cluster, progress)
        yield from run.read_streams(jobs, progress)
        run.finish()


class _Run:
    """One run of the indexer over the `Parts` of its files, each of which is an entry."""

    def __init__(
        self, store: Store, parts: Parts, options: Options, rescan: bool, method_named: bool
    ) -> None:
        self._store, self._parts, self._options = store, parts, options
        self._rescan, self._method_named = rescan, method_named
        self._plans: dict[int, Plan] = {}
        self._waiting: dict[int, dict[Path, Options]] = {}
        self._digest = cache(lambda path, stamp: digest_of(path))
        """A film with thirty streams is still read only once for this."""

    def plan(self, number: int, names: dict[Path, list[Path]]) -> Iterator[Indexed]:
        """Yield those that need no scan. A part that was not asked for still follows its file's moves."""
        store, options = self._store.of_stream(number), self._options
        plan = reconcile(store, self._parts.having(number), lambda path: self._digest(path, stamp_of(path)))
        plan.links = {path: [name for name in names[path] if name != path] for path in plan.stamps}
        yield from (Indexed(path, Status.FAILED, error=error) for path, error in plan.failed.items())
        self._plans[number], known = plan, _settle_known(store, plan)
        chosen = self._choices(number, options)
        for path in (path for path in plan.stamps if self._parts.is_wanted(path, number)):
            file = store.file_at(path)
            # The default method is stored as no choice, so asking for it by name is a case of its own.
            other_method = (
                file and not number and file.options.get("method", Options.method) != options.method
            )
            is_stale = self._rescan or (self._method_named and other_method)
            if file and path in known and was_scanned_with(chosen, file.options) and not is_stale:
                yield _outcome(store, file.id, known[path])
            else:
                self._waiting.setdefault(number, {})[path] = with_language(
                    options, file.options if file else {}
                )

    def scan_pictures(
        self, jobs: int | None, cluster: str | None, progress: Progress | None
    ) -> Iterator[Indexed]:
        groups: dict[Options, list[Path]] = {}
        for path, options in self._waiting.get(0, {}).items():
            groups.setdefault(options, []).append(path)
        for options, paths in groups.items():
            with closing(_scan(paths, options, jobs, cluster, progress)) as results:
                yield from (self._stored(path, None, result, options) for path, result in results)

    def read_streams(self, jobs: int | None, progress: Progress | None) -> Iterator[Indexed]:
        groups: dict[tuple[Path, Options], list[SubtitleStream]] = {}
        for number, waiting in self._waiting.items():
            for path, options in waiting.items() if number else ():
                groups.setdefault((path, options), []).append(self._parts.stream(path, number))
        for (path, options), streams in groups.items():
            from overtext.jobs.subtitle_streams import scan_streams

            results = scan_streams(path, streams, options, jobs=jobs, progress=progress)
            yield from (self._stored(path, *pair, options) for pair in zip(streams, results, strict=True))

    def finish(self) -> None:
        for number in self._waiting:
            adopt_orphans(self._store.of_stream(number), self._plans[number].stamps)
        self._parts.remember()

    def _stored(
        self,
        path: Path,
        stream: SubtitleStream | None,
        result: Scan | Picture | OvertextError,
        options: Options,
    ) -> Indexed:
        if isinstance(result, OvertextError):
            return Indexed(path, Status.FAILED, error=result, stream=stream)
        number = stream.number if stream else 0
        store, plan = self._store.of_stream(number), self._plans[number]
        digest = _digest_if_unchanged(path, plan.stamps[path], self._digest)
        with transaction(store.connection, write=True):
            file_id = record(
                store, Provenance(path, plan.stamps[path], digest, self._choices(number, options)), result
            )
            _settle(store, path, plan)
        return _outcome(store, file_id, Status.SCANNED, result)

    @staticmethod
    def _choices(number: int, options: Options) -> Choices:
        """No detector has a part in reading a stream."""
        no_detector = replace(options, method=Options.method, as_published=False, model=None)
        return choices_of(no_detector if number else options)


def _settle_known(store: Store, plan: Plan) -> dict[Path, Status]:
    """Give the files whose content the index already held their links and corrections."""
    known = {
        **dict.fromkeys(plan.unchanged, Status.UNCHANGED),
        **dict.fromkeys(plan.moved, Status.MOVED),
        **dict.fromkeys(plan.copied, Status.COPIED),
    }
    with transaction(store.connection, write=True):
        for path in known:
            _settle(store, path, plan)
    adopt_orphans(store, known)
    return known


def _import(store: Store, saved: Path) -> Indexed:
    try:
        video, scan, corrections = read_saved_scan(store, saved)
    except InputError as error:
        return Indexed(saved, Status.FAILED, error=error)
    store = store.of_stream(scan.stream.number if scan.stream else 0)
    plan = reconcile(store, [video])
    known, earlier = _settle_known(store, plan), store.file_at(video)
    with transaction(store.connection, write=True):
        if (
            earlier
            and (known or plan.failed)
            and replace(scan, source="") == replace(store.scan(earlier), source="")
        ):
            file_id, changed = earlier.id, False
        else:
            made_from = corrections.video_sha256 if corrections else None
            origin = _origin_of_import(video, plan.stamps.get(video), earlier, made_from)
            file_id, changed = record(store, origin, scan), True
        if corrections:
            changed |= import_corrections(store, file_id, corrections)
    return (
        _outcome(store, file_id, Status.IMPORTED, scan)
        if changed
        else _outcome(store, file_id, Status.UNCHANGED)
    )


def _origin_of_import(
    video: Path, stamp: Stamp | None, earlier: StoredFile | None, made_from: str | None
) -> Provenance:
    """A scan of other content than the video has now gets no stamp, so the next run scans the video."""
    if stamp:
        digest = _digest_if_unchanged(video, stamp)
    else:
        stamp, digest = (earlier.stamp, earlier.sha256) if earlier else (NO_STAMP, None)
    return (
        Provenance(video, stamp, digest, {})
        if made_from in (None, digest)
        else Provenance(video, NO_STAMP, made_from, {})
    )


def _outcome(store: Store, file_id: int, status: Status, result: Scan | Picture | None = None) -> Indexed:
    file = store.file(file_id)
    scan = as_scan(result) if isinstance(result, Picture) else result
    unreadable, lost = (sum(track.unreadable for track in scan.tracks), scan.lost) if scan else (0, ())
    conflicts = store.lines(file_id).count_conflicts() if file.corrected_count else 0
    counts = file.line_count, file.doubtful_count, unreadable
    return Indexed(file.path, status, *counts, lost, conflicts=conflicts, stream=file.stream)


def _settle(store: Store, path: Path, plan: Plan) -> None:
    store.add_links(path, plan.links.get(path, ()))
    # A film that moved away took its corrections along, but they also suit the same film in its place.
    if path in plan.corrected and (heir := store.file_at(path)) and heir.id != plan.corrected[path]:
        with suppress(NotIndexedError):  # Its copies have adopted its corrections.
            inherit(store, heir, store.file(plan.corrected[path]))


def _scan(
    paths: list[Path],
    options: Options,
    jobs: int | None,
    cluster: str | None,
    progress: Progress | None,
) -> Generator[tuple[Path, Scan | Picture | OvertextError], None, None]:
    # Imported here, so that a run with nothing to scan ends at once.
    from overtext.jobs.batch import scan_files
    from overtext.jobs.pictures import scan_pictures

    pictures = [path for path in paths if path.suffix.lower() in IMAGE_SUFFIXES]
    videos = [path for path in paths if path.suffix.lower() not in IMAGE_SUFFIXES]
    if videos:
        yield from scan_files(videos, options, jobs=jobs, cluster=cluster, progress=progress)
    if pictures:
        yield from scan_pictures(pictures, options, jobs=jobs)


def _digest_if_unchanged(
    path: Path, stamp: Stamp, digest: Callable[[Path, Stamp], str] = lambda path, stamp: digest_of(path)
) -> str | None:
    """A file that was written to meanwhile gets none, and so is scanned again by the next run."""
    try:
        found = digest(path, stamp)
    except InputError:
        return None
    return found if stamp_of(path) == stamp else None
