"""Finding and reading the lines of still pictures."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from overtext.detection import Detector, is_row, load_detector
from overtext.detection.explanation import explain
from overtext.files import printable
from overtext.jobs.cores import available_cores
from overtext.media import Pixels
from overtext.media.images import read_image
from overtext.options import Options
from overtext.reading import Reader, Reading
from overtext.reading.engines import load_reader
from overtext.reading.languages import is_wide
from overtext.rectify import corners_of, is_column, turned
from overtext.results import Line, Picture

LEAST_CONFIDENCE = 0.5
"""A reading under this is more likely wrong than right, and is not reported."""
UPRIGHT_ENOUGH, CONVINCING = 0.75, 0.95
"""A line that reads worse than the first is tried upside down, where it must reach the second."""
SURELY_TEXT = 0.85
"""The detector's confidence from which a line is listed even though nothing could be read."""


def scan_picture(path: Path, options: Options) -> Picture:
    return scan_pixels(read_image(path), printable(path), options)


def scan_pixels(image: Pixels, source: str, options: Options) -> Picture:
    """The lines of an 8-bit BGR picture, from the top down."""
    detector, reader = _engines(options)
    lines = detector.detect(image)
    height, width = image.shape[:2]
    if reader is None:
        return Picture(source, width, height, tuple(lines))
    return Picture(
        source, width, height, tuple(_columns_from_right(_read(lines, image, reader))), reader.engine
    )


def explain_pixels(image: Pixels, options: Options) -> Pixels:
    """A contact sheet of the detector's stages."""
    return explain(image, _engines(options)[0])


@lru_cache(maxsize=2)
def _engines(options: Options) -> tuple[Detector, Reader | None]:
    threads = available_cores()
    reader = load_reader(options, threads=threads) if options.read else None
    return load_detector(options, threads=threads), reader


def _either_way_up(line: Line, image: Pixels, reader: Reader) -> Reading:
    reading = reader.read([image], line.box, line.quad)
    if reading.confidence >= UPRIGHT_ENOUGH or not is_row(line) or (line.quad and is_column(line.quad)):
        return reading
    quad = turned(line.quad or corners_of(line.box), 2)
    flipped = reader.read([image], line.box, quad)
    convincing = flipped.confidence >= CONVINCING and sum(map(str.isalpha, flipped.text or "")) > 3
    return replace(flipped, quad=quad) if convincing else reading


def _columns_from_right(lines: Iterable[Line]) -> Iterator[Line]:
    """Chinese and Japanese columns follow each other leftward."""

    def is_wide_column(line: Line) -> bool:
        return bool(line.quad and is_column(line.quad) and any(map(is_wide, line.text or "")))

    for are_columns, group in groupby(lines, is_wide_column):
        run = list(group)
        yield from sorted(run, key=lambda line: -line.box.right) if are_columns else run


def _read(lines: list[Line], image: Pixels, reader: Reader) -> Iterator[Line]:
    readings = [(line, _either_way_up(line, image, reader)) for line in lines]
    # An icon is no less strange than a foreign character, so only a whole row proves another script.
    foreign = any(reading.unreadable and is_row(line) for line, reading in readings)
    for line, reading in readings:
        if reading.text and reading.confidence >= LEAST_CONFIDENCE:
            confidence = round(reading.confidence, 4)
            yield replace(line, text=reading.text, confidence=confidence, quad=reading.quad or line.quad)
        elif reading.unreadable and foreign:
            yield replace(line, unreadable=True)
        elif is_row(line) and line.confidence >= SURELY_TEXT:
            yield line
