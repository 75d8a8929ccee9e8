"""Bringing the index up to date with files and folders."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from overtext.archive.indexing.copies import adopt_orphans, inherit
from overtext.archive.indexing.plan import Plan, reconcile
from overtext.archive.indexing.rescans import record
from overtext.archive.indexing.saved_scans import import_corrections, read_saved_scan
from overtext.archive.store.database import transaction
from overtext.archive.store.files import NotIndexedError, Store, StoredFile, open_store
from overtext.archive.store.identity import Provenance, Stamp, choices_of, digest_of, stamp_of, with_language
from overtext.archive.store.readings import as_scan
from overtext.errors import InputError, OvertextError, UsageError
from overtext.export.saved_scan import is_saved_scan
from overtext.files import check_readable, true_path
from overtext.jobs.sources import expand
from overtext.media.images import IMAGE_SUFFIXES
from overtext.media.video import VIDEO_SUFFIXES
from overtext.options import Options
from overtext.results import Picture, Scan, Span

NO_STAMP = Stamp(0, 0)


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


def find_sources(named: Sequence[Path]) -> list[Path]:
    """The videos and pictures among files and folders. A link keeps its own name."""
    if len(named) == 1 and not named[0].is_dir():
        check_readable(named[0])
    found = []
    for path in named:
        top = path if path.is_dir() else path.parent
        files = expand([path], VIDEO_SUFFIXES | IMAGE_SUFFIXES)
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
    method_named: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Callable[[Path, float, float], None] | None = None,
) -> Generator[Indexed, None, None]:
    """Yield each file once the index is up to date with it."""
    if options.start or options.end or options.region or not options.read:
        raise UsageError("the index holds whole files, read: start, end, region and read cannot be set")
    names: dict[Path, list[Path]] = {}
    for name in paths:
        names.setdefault(true_path(name), []).append(name)
    with open_store(db, create=True) as store:
        yield from (_import(store, path) for path in names if is_saved_scan(path))
        plan = reconcile(store, [path for path in names if not is_saved_scan(path)])
        plan.links = {path: [name for name in names[path] if name != path] for path in plan.stamps}
        yield from (Indexed(path, Status.FAILED, error=error) for path, error in plan.failed.items())
        known = _settle_known(store, plan)
        chosen = choices_of(options).items()
        waiting: dict[Options, list[Path]] = {}
        for path in plan.stamps:
            file = store.file_at(path)
            # The default method is stored as no choice, so asking for it by name is a case of its own.
            overruled = file and method_named and file.options.get("method", Options.method) != options.method
            if file and path in known and chosen <= file.options.items() and not (rescan or overruled):
                yield _outcome(store, file.id, known[path])
            else:
                waiting.setdefault(with_language(options, file.options if file else {}), []).append(path)
        for shared, group in waiting.items():
            with closing(_scan(group, shared, jobs, cluster, progress)) as results:
                yield from _store_all(store, results, plan, shared)
        if waiting:
            adopt_orphans(store, plan.stamps)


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
    return Indexed(
        file.path, status, file.line_count, file.doubtful_count, unreadable, lost, conflicts=conflicts
    )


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
    progress: Callable[[Path, float, float], None] | None,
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


def _store_all(
    store: Store,
    results: Iterable[tuple[Path, Scan | Picture | OvertextError]],
    plan: Plan,
    options: Options,
) -> Iterator[Indexed]:
    choices, stamps = choices_of(options), plan.stamps
    for path, result in results:
        if isinstance(result, OvertextError):
            yield Indexed(path, Status.FAILED, error=result)
            continue
        origin = Provenance(path, stamps[path], _digest_if_unchanged(path, stamps[path]), choices)
        with transaction(store.connection, write=True):
            file_id = record(store, origin, result)
            _settle(store, path, plan)
        yield _outcome(store, file_id, Status.SCANNED, result)


def _digest_if_unchanged(path: Path, stamp: Stamp) -> str | None:
    """A file that was written to meanwhile gets none, and so is scanned again by the next run."""
    try:
        digest = digest_of(path)
    except InputError:
        return None
    return digest if stamp_of(path) == stamp else None
