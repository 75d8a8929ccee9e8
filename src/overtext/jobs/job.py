"""One video on its way from planned segments to a scan."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from overtext.errors import InputError, OvertextError
from overtext.files import check_readable, printable
from overtext.jobs.plan import joined_at_key_frames, plan_segments
from overtext.jobs.resume import SavedProgress
from overtext.jobs.task import as_bug
from overtext.media.layout import read_layout
from overtext.options import Options
from overtext.results import DOUBTFUL_BELOW, Scan, Span, Track
from overtext.tracklets import Segment

DAMAGED_CONFIDENCE = DOUBTFUL_BELOW / 2
"""The most for a line that begins or ends in damaged video, where stale pictures can pass for new ones."""

Progress = Callable[[Path, float, float], None]
"""Takes a video, the seconds of it that are done, and the seconds to do. Any thread may call it."""


class Job:
    def __init__(
        self, path: Path, options: Options, progress: Progress | None, resumable: bool = True
    ) -> None:
        self.path, self.options = path, options
        self._state = self._file_state()
        self.layout = read_layout(path)
        self._info = self.layout.info
        self.spans = joined_at_key_frames(path, plan_segments(path, self._info, options))
        self.saved = SavedProgress(path, options, self.spans)
        self.segments = self.saved.load()
        self._resumable = resumable
        self.failed = False
        self._progress = progress
        self._lengths = [max(0.0, min(end, self._info.duration) - start) for start, end in self.spans]
        self._done = [length * (number in self.segments) for number, length in enumerate(self._lengths)]

    @property
    def missing(self) -> list[int]:
        return [number for number in range(len(self.spans)) if number not in self.segments]

    def advance(self, number: int, seconds: float) -> None:
        # A segment that is run again after its worker died reports its beginning twice.
        self._done[number] = min(self._lengths[number], self._done[number] + seconds)
        if self._progress and not self.failed:
            self._progress(self.path, sum(self._done), sum(self._lengths))

    def finish(self, number: int, segment: Segment) -> None:
        self.segments[number] = segment
        if self._resumable:
            self.saved.save(number, segment)
        self.advance(number, self._lengths[number])

    def result(self) -> Scan | OvertextError:
        from overtext.assembly.video import assemble
        from overtext.export.bilingual import with_languages

        try:
            if self._file_state() != self._state:
                return InputError(f"{self.path}: changed while it was being scanned")
            segments = [self.segments[number] for number in range(len(self.spans))]
            scan = with_languages(assemble(printable(self.path), self._info, segments))
        except OvertextError as error:
            return error
        except Exception as error:
            return as_bug(self.path, error)
        # A header can understate the length.
        duration = max(
            [
                scan.duration,
                *(segment.end for segment in segments if segment.end > segment.start),
                *(gap.end for gap in scan.lost),
            ]
        )
        stretch = Span(self.options.start, min(duration, self.options.end or duration))
        region = self.options.window(scan.width, scan.height)
        return replace(
            scan,
            duration=duration,
            tracks=tuple(_wary(track, scan.lost) for track in scan.tracks),
            stretch=None if stretch == (0, duration) else stretch,
            region=None if region == (0, 0, scan.width, scan.height) else region,
        )

    def _file_state(self) -> tuple[int, int]:
        check_readable(self.path)
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns


def _wary(track: Track, lost: tuple[Span, ...]) -> Track:
    if any(start <= edge <= end for start, end in lost for edge in (track.start, track.end)):
        return replace(track, confidence=min(track.confidence, DAMAGED_CONFIDENCE))
    return track
