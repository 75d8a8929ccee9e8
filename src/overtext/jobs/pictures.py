"""Finding and reading the lines of still pictures."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from overtext.assembly.picture import arrange
from overtext.detection import Detector, is_row, load_detector
from overtext.detection.explanation import explain
from overtext.detection.neural import is_faint
from overtext.errors import MissingError, OvertextError, UsageError
from overtext.files import printable
from overtext.jobs.cores import MOST_THREADS, allowance, available_cores
from overtext.jobs.pool import Pool
from overtext.jobs.task import Advance, InProcess, as_bug, finished
from overtext.media import Pixels
from overtext.media.images import read_image
from overtext.options import Method, Options
from overtext.reading import Reader, Reading
from overtext.reading.engines import load_reader
from overtext.reading.prior import settle
from overtext.rectify import corners_of, is_column, turned
from overtext.results import Line, Picture

PICTURES_PER_WORKER = 8
"""A worker takes about as long to start as these take to read."""
LEAST_CLARITY = 0.5
"""A reading under this has more wrong characters than right ones, and is not reported."""
UPRIGHT_ENOUGH, CONVINCING = 0.25, 0.8
"""Confidences. A line under the first is tried upside down, where it must reach the second."""
CLEAR_WORD, SHORTEST_WORD = 0.7, 3
"""The clarity, and the characters, that scenery is hardly ever read with."""
SURELY_TEXT = 0.85
"""The detector's confidence from which a line that cannot be read is tried upside down, and still listed."""


@dataclass(frozen=True)
class PictureTask:
    path: Path
    options: Options
    threads: int

    @property
    def subject(self) -> str:
        return str(self.path)

    def run(self, advance: Advance | None = None) -> Picture:
        try:
            return scan_pixels(read_image(self.path), printable(self.path), self.options, self.threads)
        except OvertextError:
            raise
        except Exception as error:
            raise as_bug(self.path, error) from error


def scan_pictures(
    paths: Sequence[Path], options: Options, *, jobs: int | None = None
) -> Generator[tuple[Path, Picture | OvertextError], None, None]:
    """Each picture, in order, with its lines or with why it failed. What would strike them all is raised."""
    cores, workers = allowance(jobs)
    workers = max(1, min(workers, len(paths) // (1 if jobs else PICTURES_PER_WORKER)))
    runner = Pool(workers) if workers > 1 else InProcess()
    tasks = (PictureTask(path, options, min(MOST_THREADS, cores // workers)) for path in paths)
    submitted = (runner.submit(task, lambda seconds: None) for task in tasks)
    ahead: deque[Future[Picture]] = deque()
    with closing(runner):
        for path in paths:
            ahead.extend(islice(submitted, runner.capacity() - len(ahead)))
            [future] = finished([ahead.popleft()], runner.watch)
            try:
                outcome: Picture | OvertextError = future.result()
            except (MissingError, UsageError):
                raise
            except OvertextError as error:
                outcome = error
            yield path, outcome


def scan_pixels(image: Pixels, source: str, options: Options, threads: int | None = None) -> Picture:
    """The lines of an 8-bit BGR picture, in reading order."""
    detector, reader = _engines(options, threads or _all_threads())
    lines = detector.detect(image)
    height, width = image.shape[:2]
    if reader is None:
        return Picture(source, width, height, tuple(lines))
    faint = list(filter(is_faint, lines)) if options.method == Method.NEURAL else []
    read = _read(lines, faint, image, reader)
    return Picture(source, width, height, arrange(read, image), reader.engine)


def explain_pixels(image: Pixels, options: Options) -> Pixels:
    """A contact sheet of the detector's stages."""
    return explain(image, _engines(options, _all_threads())[0])


@cache
def _all_threads() -> int:
    return min(MOST_THREADS, available_cores())


@lru_cache(maxsize=2)
def _engines(options: Options, threads: int) -> tuple[Detector, Reader | None]:
    reader = load_reader(options, threads=threads) if options.read else None
    return load_detector(options, threads=threads), reader


def _either_way_up(line: Line, image: Pixels, reader: Reader) -> Reading:
    reading = reader.read([image], line.box, line.quad)
    if (
        reading.confidence >= UPRIGHT_ENOUGH
        or not _is_surely_a_row(line)
        or (line.quad and is_column(line.quad))
    ):
        return reading
    quad = turned(line.quad or corners_of(line.box), 2)
    flipped = reader.read([image], line.box, quad)
    convincing = flipped.confidence >= CONVINCING and sum(map(str.isalpha, flipped.text or "")) > 3
    return replace(flipped, quad=quad) if convincing else reading


def _is_surely_a_row(line: Line) -> bool:
    return is_row(line) and line.confidence >= SURELY_TEXT


def _is_a_word(reading: Reading) -> bool:
    return reading.clarity >= CLEAR_WORD and sum(map(str.isalnum, reading.text or "")) >= SHORTEST_WORD


def _read(
    lines: list[Line], faint: list[Line], image: Pixels, reader: Reader
) -> Iterator[tuple[Line, Reading]]:
    """Those of the lines that are `faint` count only if they prove to be words."""
    read = [
        reader.read([image], line.box, line.quad) if line in faint else _either_way_up(line, image, reader)
        for line in lines
    ]
    readings = [
        (line, reading)
        for line, reading in zip(lines, settle(read), strict=True)
        if line not in faint or _is_a_word(reading)
    ]
    # An icon is no less strange than a foreign character, so only a whole row proves another script.
    foreign = any(reading.unreadable and is_row(line) for line, reading in readings)
    for line, reading in readings:
        if reading.text and reading.clarity >= LEAST_CLARITY:
            confidence = round(reading.confidence, 4)
            quad = reading.quad or line.quad
            yield (
                replace(line, text=reading.text, confidence=confidence, quad=quad, script=reading.script),
                reading,
            )
        elif reading.unreadable and foreign:
            yield replace(line, unreadable=True, script=reading.script), reading
        elif _is_surely_a_row(line):
            yield line, reading
