"""Bringing the index up to date with files and folders."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from overtext.archive.database import transaction
from overtext.archive.identity import Origin, Stamp, choices_of, digest_of, stamp_of, with_language
from overtext.archive.inheriting import adopt_orphans, inherit
from overtext.archive.planning import Survey, reconcile
from overtext.archive.recording import record
from overtext.archive.store import NotIndexedError, Store, open_store
from overtext.errors import InputError, MissingError, OvertextError, UsageError
from overtext.files import check_readable
from overtext.jobs.sources import expand
from overtext.media.images import IMAGE_SUFFIXES
from overtext.media.video import VIDEO_SUFFIXES
from overtext.options import Options
from overtext.results import Picture, Scan, Span


class Status(StrEnum):
    SCANNED = "scanned"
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


def find_sources(named: Sequence[Path]) -> list[Path]:
    """The videos and pictures among files and folders, each by its one true path."""
    if len(named) == 1 and not named[0].is_dir():
        check_readable(named[0])
    if found := expand(named, VIDEO_SUFFIXES | IMAGE_SUFFIXES):
        return [Path(os.path.realpath(path)) for path in found]
    raise InputError(f"{', '.join(map(str, named))}: holds no videos or pictures")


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
    chosen = choices_of(options).items()
    with open_store(db, create=True) as store:
        survey = reconcile(store, paths)
        yield from (Indexed(path, Status.FAILED, error=error) for path, error in survey.failed.items())
        known = {
            **dict.fromkeys(survey.unchanged, Status.UNCHANGED),
            **dict.fromkeys(survey.moved, Status.MOVED),
            **dict.fromkeys(survey.copied, Status.COPIED),
        }
        for path in known:
            _keep_corrections(store, path, survey)
        adopt_orphans(store, known)
        waiting: dict[Options, list[Path]] = {}
        for path in survey.stamps:
            file = store.file_at(path)
            # The default method is stored as no choice, so asking for it by name is a case of its own.
            overruled = file and method_named and file.options.get("method", Options.method) != options.method
            if file and path in known and chosen <= file.options.items() and not (rescan or overruled):
                yield Indexed(path, known[path], file.line_count, file.doubtful_count)
            else:
                waiting.setdefault(with_language(options, file.options if file else {}), []).append(path)
        for shared, group in waiting.items():
            with closing(_scan(group, shared, jobs, cluster, progress)) as results:
                yield from _store_all(store, results, survey, shared)
        if waiting:
            adopt_orphans(store, survey.stamps)


def _keep_corrections(store: Store, path: Path, survey: Survey) -> None:
    """A film that moved away took its corrections along, but they also suit the same film in its place."""
    heir = store.file_at(path)
    if heir and (earlier := survey.corrected.get(path, heir.id)) != heir.id:
        with suppress(NotIndexedError):  # Its copies have adopted its corrections.
            inherit(store, heir, store.file(earlier))


def _scan(
    paths: list[Path],
    options: Options,
    jobs: int | None,
    cluster: str | None,
    progress: Callable[[Path, float, float], None] | None,
) -> Generator[tuple[Path, Scan | Picture | OvertextError], None, None]:
    # Imported here, so that a run with nothing to scan ends at once.
    from overtext.jobs.batch import scan_files
    from overtext.jobs.pictures import scan_picture
    from overtext.jobs.task import as_bug

    pictures = [path for path in paths if path.suffix.lower() in IMAGE_SUFFIXES]
    videos = [path for path in paths if path.suffix.lower() not in IMAGE_SUFFIXES]
    if videos:
        yield from scan_files(videos, options, jobs=jobs, cluster=cluster, progress=progress)
    for path in pictures:
        try:
            yield path, scan_picture(path, options)
        except MissingError:
            raise
        except Exception as error:
            yield path, error if isinstance(error, OvertextError) else as_bug(path, error)


def _store_all(
    store: Store,
    results: Iterable[tuple[Path, Scan | Picture | OvertextError]],
    survey: Survey,
    options: Options,
) -> Iterator[Indexed]:
    choices, stamps = choices_of(options), survey.stamps
    for path, result in results:
        if isinstance(result, OvertextError):
            yield Indexed(path, Status.FAILED, error=result)
            continue
        origin = Origin(path, stamps[path], _digest_if_unchanged(path, stamps[path]), choices)
        with transaction(store.connection, write=True):
            file_id = record(store, origin, result)
            _keep_corrections(store, path, survey)
        file = store.file(file_id)
        lines, lost = (result.tracks, result.lost) if isinstance(result, Scan) else (result.lines, ())
        unreadable = sum(line.unreadable for line in lines)
        yield Indexed(path, Status.SCANNED, file.line_count, file.doubtful_count, unreadable, lost)


def _digest_if_unchanged(path: Path, stamp: Stamp) -> str | None:
    """A file that was written to meanwhile gets none, and so is scanned again by the next run."""
    try:
        digest = digest_of(path)
    except InputError:
        return None
    return digest if stamp_of(path) == stamp else None
