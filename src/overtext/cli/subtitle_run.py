"""A run of `subtitles`: each file's picture or streams, and an output for each stream and language."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from overtext.cli import subtitle_notices as notices
from overtext.cli.destinations import STDOUT, tagged
from overtext.cli.messages import complain, counted, say
from overtext.cli.video_run import VideoRun
from overtext.errors import InputError, MissingError, OvertextError, UsageError
from overtext.export.saved_scan import is_saved_scan
from overtext.export.saving import choose_format, save
from overtext.export.subtitle_files import SubtitleFormat, check_plain, render
from overtext.export.wishes import Wishes
from overtext.files import true_path
from overtext.jobs.batch import Outcome
from overtext.jobs.subtitle_streams import scan_streams, stand_in, wanted_streams
from overtext.jobs.task import as_bug
from overtext.media.subtitles import SUBTITLE_SUFFIXES
from overtext.media.video import VIDEO_SUFFIXES
from overtext.options import Options
from overtext.results import Scan, Subtitles, SubtitleStream
from overtext.streams.catalogue import catalogue, main_file
from overtext.streams.choice import ALL, NONE, as_choice, tags_of


class SubtitleRun(VideoRun):
    suffixes = VIDEO_SUFFIXES | SUBTITLE_SUFFIXES

    def __init__(
        self,
        named: Sequence[Path],
        wishes: Wishes,
        stream: str | None,
        output: str | None,
        format: SubtitleFormat | None,
        *,
        plain: bool,
        force: bool,
    ) -> None:
        self._wishes, self._plain = wishes, plain
        self._choice = None if stream is None else as_choice(stream)
        super().__init__(list(dict.fromkeys(map(main_file, named))), force=force)
        if output == STDOUT and (len(self.sources) > 1 or wishes.parts_languages or self._choice == ALL):
            raise UsageError("-o - takes one video, and one stream and language of it")
        if self._choice and (saved := next(filter(is_saved_scan, self.sources), None)):
            raise UsageError(f"{saved}: --stream cannot change a scan that is already made")
        file = None if output == STDOUT else self.single_file(output)
        self._format = choose_format(SubtitleFormat, file, format) if file else format or SubtitleFormat.SRT
        check_plain(self._format, plain)
        self._plain_names = {} if output == STDOUT else self.outputs(output, f".{self._format}")
        is_named = self._choice not in (None, NONE) or wishes.forced
        self._names_streams = self._choice == ALL or (is_named and not file and output != STDOUT)
        """Each stream's output has its language in its name."""
        self._written: dict[Path, Path] = {}
        """The source of each output."""

    def deliver(self, source: Path, scan: Scan) -> None:
        try:
            self._deliver(source, scan)
        except (InputError, MissingError) as error:
            if not self._names_streams or is_saved_scan(source) or len(self._streams(source)) < 2:
                raise
            complain(error)  # The file's other streams still count.
            self.partial = True

    def _deliver(self, source: Path, scan: Scan) -> None:
        results, name = self._wishes.subtitles(scan), notices.subject(source, scan)
        if not any(result.cues for result in results) and results[0].unreadable:
            raise MissingError(notices.needs_language(source, results[0]))
        for result in results:
            self._write(source, name, result)
            if len(results) == 1:
                notices.report_languages(name, result)
            self.partial |= notices.is_unfinished(result)
        notices.report(source, replace(results[0], cues=tuple(cue for each in results for cue in each.cues)))
        forced = sum(cue.forced for cue in results[0].cues)
        if 0 < forced < len(results[0].cues):
            say(f"{name}: has {counted(forced, 'forced cue')}; --forced writes only those")

    def _write(self, source: Path, name: str, result: Subtitles) -> None:
        path = self._path(source, result.stream, result.language)
        if not result.cues:
            wanted = (
                "forced " * self._wishes.forced
                + "subtitles"
                + f" in {result.language}" * bool(result.language)
            )
            kept = f"; the earlier {path} remains" if path and path.exists() else ""
            say(f"{name}: no {wanted} found, so nothing was written{kept}")
        elif path is None:
            print(render(result, self._format, plain=self._plain), end="", flush=True)
            say(f"{name}: {notices.summary(result)}")
        elif (owner := self._written.get(true_path(path))) is not None:
            raise InputError(f"{name}: not saved, as {path} was just written for {owner}")
        elif self._batch and path.exists() and not self._force:
            say(f"{name}: skipped, as {path} exists; --force overwrites it")
        else:
            save(result, path, format=self._format, plain=self._plain, force=self._force)
            self._written[true_path(path)] = source
            say(f"{name}: {notices.summary(result)}, saved as {path}")

    def _path(self, source: Path, stream: SubtitleStream | None, language: str | None) -> Path | None:
        if not self._plain_names:
            return None
        tags = []
        if stream and self._names_streams:
            streams = [stream] if is_saved_scan(source) else catalogue(source).streams
            tags = tags_of(stream, streams, forced=self._wishes.forced)
        if language and self._wishes.parts_languages:
            # Two streams may both give this language, so each keeps its number.
            tags = [str(stream.number), language] if stream and tags else [language]
        return tagged(self._plain_names[source], tags)

    def _paths_of(self, source: Path) -> list[Path]:
        if self._wishes.every_language:
            return []
        streams: Sequence[SubtitleStream | None] = [None]
        if self._names_streams and not is_saved_scan(source):
            try:
                streams = self._streams(source)
            except OvertextError:  # It is reported in its turn.
                return []
        codes: Sequence[str | None] = self._wishes.keep or (None,)
        paths = (self._path(source, stream, code) for stream in streams for code in codes)
        return list(filter(None, paths))

    def _outputs_free(self, source: Path) -> bool:
        """A batch goes on with a file of which only some streams or languages are written."""
        paths = self._paths_of(source)
        is_begun = self._batch and 0 < sum(path.is_file() for path in paths) < len(paths)
        return is_begun or super()._outputs_free(source)

    def _is_saved(self, source: Path) -> bool:
        return not self._wishes.every_language and super()._is_saved(source)

    def _streams(self, source: Path) -> list[SubtitleStream]:
        return wanted_streams(source, self._choice, self._wishes, several=self._names_streams)

    def _scan(
        self, videos: Iterable[Path], options: Options, jobs: int | None, cluster: str | None
    ) -> Generator[Outcome, None, None]:
        """Streams are read here, after the videos, which may be shared out among workers."""
        direct: list[Path] = []
        with closing(super()._scan(self._to_scan(videos, direct), options, jobs, cluster)) as scans:
            for source, burned in scans:
                stream = None
                if isinstance(burned, Scan) and not self._choice:
                    stream = stand_in(source, burned, self._wishes, options)
                if stream:
                    say(f"{source}: has no burned-in subtitles, so {stream.label} is read")
                    yield from self._read(source, [stream], replace(options, region=None), jobs)
                else:
                    yield source, burned
        for source in direct:
            try:
                streams = self._streams(source)
            except Exception as error:
                yield source, error if isinstance(error, OvertextError) else as_bug(source, error)
                continue
            if len(every := catalogue(source).streams) > len(streams) and self._is_open_choice(every):
                notices.list_streams(source, every)
            yield from self._read(source, streams, options, jobs)

    def _is_open_choice(self, streams: Sequence[SubtitleStream]) -> bool:
        """Whether the user may have meant another stream than the one that is read."""
        return self._choice is None or sum(stream.language == self._choice for stream in streams) > 1

    def _to_scan(self, sources: Iterable[Path], direct: list[Path]) -> Iterator[Path]:
        """The videos whose picture is wanted. The other files are added to `direct`, failures too."""
        for source in sources:
            is_video = False
            with suppress(Exception):
                is_video = not self._streams(source)
            if not is_video:
                direct.append(source)
                continue
            if not self._choice and (streams := catalogue(source).streams):
                notices.list_streams(source, streams)
            yield source

    def _read(
        self, source: Path, streams: list[SubtitleStream], options: Options, jobs: int | None
    ) -> Iterator[Outcome]:
        """A file has failed only if all of its streams have."""
        if self._batch and not self._force and not self._wishes.parts_languages:
            streams = [
                each for each in streams if not ((path := self._path(source, each, None)) and path.exists())
            ]
        errors = []
        for result in scan_streams(source, streams, options, jobs=jobs, progress=self.bars.update):
            if isinstance(result, Scan):
                yield source, result
            else:
                errors.append(result)
        if errors and len(errors) == len(streams):
            yield source, errors[0]
        elif errors:
            self.partial = True
            for error in errors:
                complain(error)
