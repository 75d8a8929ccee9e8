"""Finding lines of text in one picture."""

from typing import Protocol

from overtext.media import Pixels
from overtext.options import Method, Options
from overtext.rectify import sides_of
from overtext.results import Line

ROW_SHAPE = 2.5
"""Length over thickness. Faces, wheels and icons pass for a character or two, but seldom for a row."""
THINNEST_ROW = 4
"""Pixels. Anything thinner is a stroke, and no row of glyphs."""


class Detector(Protocol):
    def detect(self, image: Pixels, *, scale: float | None = None) -> list[Line]:
        """The unread lines of an 8-bit BGR picture, each box tight on its ink.

        With no `scale` the detector chooses the sizes that suit a whole picture. A video scan passes
        a part of a frame, with the factor at which one quick search of it is enough.
        """
        ...


def is_row(line: Line) -> bool:
    sides = sides_of(line)
    return min(sides) >= THINNEST_ROW and max(sides) > ROW_SHAPE * min(sides)


def load_detector(options: Options, *, threads: int = 1) -> Detector:
    # Each method is imported on demand, so that none pays for another's libraries.
    match options.method:
        case Method.NEURAL:
            from overtext.detection.neural import NeuralDetector

            return NeuralDetector(threads=threads, with_faint=options.read)
        case Method.INK:
            from overtext.detection.ink.detector import InkDetector

            return InkDetector(threads=threads)
        case Method.ADABOOST:
            from overtext.detection.adaboost import AdaBoostDetector

            return AdaBoostDetector(model=options.model, as_published=options.as_published)
        case Method.SVM:
            from overtext.detection.svm import SvmDetector

            return SvmDetector(model=options.model, as_published=options.as_published)
