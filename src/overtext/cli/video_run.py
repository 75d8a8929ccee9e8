"""What `scan` and `subtitles` share: finding the videos, guarding the outputs, and the exit code."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

import typer

from overtext.cli.destinations import destinations, names_folder
from overtext.cli.messages import complain, counted, say
from overtext.cli.progress import Bars
from overtext.cli.subtitle_notices import report_damage
from overtext.errors import (
    INTERRUPTED_EXIT_CODE,
    PARTIAL_EXIT_CODE,
    InputError,
    MissingError,
    OutputExistsError,
    OvertextError,
    UsageError,
)
from overtext.export.saved_scan import is_saved_scan, load_scan
from overtext.files import check_readable, check_writable, true_path
from overtext.jobs import batch
from overtext.jobs.batch import Outcome
from overtext.jobs.resume import SavedProgress
from overtext.jobs.sources import expand
from overtext.media.video import VIDEO_SUFFIXES
from overtext.options import Options
from overtext.results import Scan


class VideoRun:
    suffixes = VIDEO_SUFFIXES
    """Of the files that are taken from a folder."""

    def __init__(self, named: Sequence[Path], *, force: bool) -> None:
        self._named, self._force = named, force
        self.sources = expand(named, self.suffixes)
        if not self.sources:
            raise InputError(f"{', '.join(map(str, named))}: holds no videos")
        self._batch = len(named) > 1 or named[0].is_dir()
        if not self._batch:
            check_readable(named[0])
        self._outputs: list[dict[Path, Path]] = []
        self._failures: list[OvertextError] = []
        self._unsaved: set[Path] = set()
        self._delivered: list[Path] = []
        self.partial = False
        self.bars = Bars(len(self.sources))

    def single_file(self, output: str | None) -> Path | None:
        """The file that `output` names, unless it names a folder."""
        return None if output is None or names_folder(output, self._named) else Path(output)

    def outputs(self, output: str | None, suffix: str) -> dict[Path, Path]:
        """Each source's output: the named file, one in the named folder, or one beside the source."""
        if file := self.single_file(output):
            found = {self.sources[0]: file}
        else:
            found = destinations(
                self.sources, self._named, Path(output) if output else None, suffix, VIDEO_SUFFIXES
            )
        taken = {
            true_path(path) for path in chain(self.sources, *(other.values() for other in self._outputs))
        }
        for path in found.values():
            if true_path(path) in taken:
                raise UsageError(f"{path}: is also an input or another output; choose another name")
        self._outputs.append(found)
        return found

    def each(
        self,
        deliver: Callable[[Path, Scan], None],
        options: Options,
        jobs: int | None,
        cluster: str | None,
        finish: Callable[[], None] | None = None,
    ) -> None:
        """Scan the sources and deliver each scan, then exit with the code that the whole run earned.

        `finish` writes one output for them all. Until it has, every video keeps its saved progress.
        """
        self._unsaved.update(self.sources if finish else ())
        waiting = [source for source in self.sources if self._outputs_free(source)]
        saved = [source for source in waiting if is_saved_scan(source)]
        if saved and options != Options(scene=options.scene):
            raise UsageError(f"{saved[0]}: options for scanning cannot change a scan that is already made")
        # Each is asked about again as its turn comes, since another run may have done it meanwhile.
        videos = (source for source in waiting if not is_saved_scan(source) and self._outputs_free(source))
        scans = self._scan(videos, options, jobs, cluster)
        try:
            with self.bars, closing(scans):
                self._deliver_all(chain(map(_load, saved), scans), deliver)
        except KeyboardInterrupt:
            say("overtext: interrupted; the same command continues from the finished parts")
            raise typer.Exit(INTERRUPTED_EXIT_CODE) from None
        if finish and len(self._failures) < len(self.sources):
            finish()
            for source in self._delivered:
                SavedProgress(source, options, ()).remove()
        self._exit()

    def _scan(
        self, videos: Iterable[Path], options: Options, jobs: int | None, cluster: str | None
    ) -> Generator[Outcome, None, None]:
        return batch.scan_files(
            videos, options, jobs=jobs, cluster=cluster, progress=self.bars.update, unsaved=self._unsaved
        )

    def _paths_of(self, source: Path) -> list[Path]:
        """Its outputs, as far as they are known before it is scanned."""
        return [outputs[source] for outputs in self._outputs]

    def _outputs_free(self, source: Path) -> bool:
        """A batch passes over finished videos, so that the same command continues an interrupted run."""
        paths = self._paths_of(source)
        if self._batch and paths and not self._force and all(path.is_file() for path in paths):
            self._skip(source)
            self.bars.finish(source)
            return False
        try:
            for path in paths:
                check_writable(path, force=self._force)
        except OvertextError as error:
            self._fail(error)
            return False
        return True

    def _deliver_all(self, outcomes: Iterable[Outcome], deliver: Callable[[Path, Scan], None]) -> None:
        last = None
        for source, scan in outcomes:
            if isinstance(scan, OvertextError):
                self._fail(scan)
            else:
                try:
                    deliver(source, scan)
                    self._delivered.append(source)
                except OutputExistsError:
                    if not self._batch:
                        raise
                    self._skip(source)
                # An OutputError ends the run instead, which keeps the saved progress for the next.
                except (InputError, MissingError) as error:
                    self._fail(error)
                # No output tells the next run of the batch that this one is done, so its progress must.
                if self._batch and not self._is_saved(source):
                    self._unsaved.add(source)
                self.partial |= bool(scan.lost)
                report_damage(source, scan)
            self.bars.finish(source, again=source == last)
            last = source

    def _is_saved(self, source: Path) -> bool:
        return all(path.exists() for path in self._paths_of(source))

    def _skip(self, source: Path) -> None:
        existing = " and ".join(str(path) for path in self._paths_of(source) if path.exists())
        say(f"{source}: skipped, as {existing} exists; --force overwrites it")

    def _fail(self, error: OvertextError) -> None:
        complain(error)
        self._failures.append(error)

    def _exit(self) -> None:
        failed = len(self._failures)
        if failed and len(self.sources) > 1:
            say(f"{failed} of {counted(len(self.sources), 'file')} failed")
        if failed == len(self.sources):
            raise typer.Exit(self._failures[0].exit_code)
        if failed or self.partial:
            raise typer.Exit(PARTIAL_EXIT_CODE)


def _load(path: Path) -> Outcome:
    try:
        return path, load_scan(path)
    except InputError as error:
        return path, error
