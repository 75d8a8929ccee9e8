"""Choosing between the picture of a video and its subtitle streams, and reading those streams."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from overtext.errors import MissingError, OvertextError, UsageError
from overtext.export.wishes import Wishes
from overtext.files import printable
from overtext.jobs.cores import MOST_THREADS, allowance
from overtext.jobs.job import Progress
from overtext.jobs.task import as_bug
from overtext.media.subtitles.demuxing import demux
from overtext.options import Options
from overtext.reading.languages import language
from overtext.results import Scan, SubtitleStream
from overtext.streams.catalogue import catalogue
from overtext.streams.choice import ALL, NONE, chosen, default_stream, foremost

DEMUXING_SHARE = 0.3
"""Of the work, for the progress bar. It is more for a large video on a slow disk, and none for a `.sup`."""


def wanted_streams(path: Path, choice: str | None, wishes: Wishes, *, several: bool) -> list[SubtitleStream]:
    """Empty if the video is to be scanned. A language gives all its streams only with `several`."""
    has_video, streams = catalogue(path)
    if choice == NONE and wishes.forced:
        raise UsageError(f"only a stream has forced cues, so --forced cannot go with --stream {NONE}")
    if choice == NONE or (choice is None and not wishes.forced and (has_video or not streams)):
        return []
    found = chosen(path, streams, choice or ALL)
    if choice is None:
        return list(filter(None, [default_stream(found, languages=wishes.keep, forced=wishes.forced)]))
    if choice == ALL and not wishes.forced:
        return found
    by_language = dict.fromkeys(stream.language for stream in found)
    best = [foremost([s for s in found if s.language == each], forced=wishes.forced) for each in by_language]
    return found if several and not wishes.forced else best


def stand_in(path: Path, burned: Scan, wishes: Wishes, options: Options) -> SubtitleStream | None:
    """The stream to read instead, if a video has no subtitles in its picture."""
    if any(track.role in wishes.roles and (track.text or track.unreadable) for track in burned.tracks):
        return None
    languages = [*wishes.keep, *([language(options.lang).code] if options.lang else [])]
    return default_stream(catalogue(path).streams, languages=languages)


def scan_streams(
    path: Path,
    streams: Sequence[SubtitleStream],
    options: Options,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Scan | OvertextError]:
    """A scan of each stream in turn, or why it failed. The file is read once for all of them.

    A MissingError would strike every file, so it is raised.
    """
    threads = min(MOST_THREADS, allowance(jobs)[0])

    def tell(share: float) -> None:
        if progress:
            progress(path, share, 1.0)

    try:
        taken = demux(path, streams, lambda share: tell(DEMUXING_SHARE * share)) if streams else []
    except Exception as error:
        yield from [error if isinstance(error, OvertextError) else as_bug(path, error)] * len(streams)
        return
    # Imported here, since a run that reads no stream should not pay for the reader.
    from overtext.export.bilingual import with_languages
    from overtext.streams.scans import scan_stream

    for done in range(len(streams)):

        def advance(share: float, done: int = done) -> None:
            tell(DEMUXING_SHARE + (1 - DEMUXING_SHARE) * (done + share) / len(streams))

        outcome: Scan | OvertextError
        try:
            scan = scan_stream(taken.pop(0), printable(path), options, threads=threads, progress=advance)
            outcome = with_languages(scan)
        except MissingError:
            raise
        except Exception as error:
            outcome = error if isinstance(error, OvertextError) else as_bug(path, error)
        yield outcome
