"""Finding and reading the lines of still pictures."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from overtext.detection import Detector, load_detector
from overtext.detection.explanation import explain
from overtext.files import printable
from overtext.jobs.cores import available_cores
from overtext.media import Pixels
from overtext.media.images import read_image
from overtext.options import Options
from overtext.reading import Reader
from overtext.reading.engines import load_reader
from overtext.results import Line, Picture

LEAST_CONFIDENCE = 0.5
"""A reading under this is more likely wrong than right, and is not reported."""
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
    return Picture(source, width, height, tuple(_read(lines, image, reader)), reader.engine)


def explain_pixels(image: Pixels, options: Options) -> Pixels:
    """A contact sheet of the detector's stages."""
    return explain(image, _engines(options)[0])


@lru_cache(maxsize=2)
def _engines(options: Options) -> tuple[Detector, Reader | None]:
    threads = available_cores()
    reader = load_reader(options, threads=threads) if options.read else None
    return load_detector(options, threads=threads), reader


def _read(lines: list[Line], image: Pixels, reader: Reader) -> Iterator[Line]:
    for line in lines:
        reading = reader.read([image], line.box, line.quad)
        if reading.text and reading.confidence >= LEAST_CONFIDENCE:
            confidence = round(reading.confidence, 4)
            yield replace(line, text=reading.text, confidence=confidence, quad=reading.quad or line.quad)
        elif reading.unreadable or line.confidence >= SURELY_TEXT:
            yield replace(line, unreadable=reading.unreadable)
