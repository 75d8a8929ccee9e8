"""The choices that change what a scan finds. None is ever required."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from overtext.errors import UsageError
from overtext.geometry import Box

NUMBER = r"(\d{1,9}\.?\d*|\.\d+)"
Edge = int | str
"""Pixels, or a percentage such as "70%"."""
Region = tuple[Edge, Edge, Edge, Edge]


class Method(StrEnum):
    NEURAL = "neural"
    INK = "ink"
    ADABOOST = "adaboost"
    SVM = "svm"

    @property
    def is_published(self) -> bool:
        """Whether it is one of the two papers' methods."""
        return self in (Method.ADABOOST, Method.SVM)


@dataclass(frozen=True, kw_only=True)
class Options:
    method: Method = Method.NEURAL
    as_published: bool = False
    """Run a paper's constants and nothing else."""
    model: Path | None = None
    """A classifier made by `overtext train`, in place of the shipped one."""
    read: bool = True
    lang: str | None = None
    """A code or a name, as in en, eng or english. It forces that script and its letters; none is needed."""
    start: float = 0.0
    end: float | None = None
    region: Region | None = None
    tesseract: bool = False
    """Read `lang` with Tesseract, even where a shipped head reads it."""
    scene: bool = True
    """Search every shot for filmed text, and read clocks every second. `subtitles` has no need to."""
    trace: Path | None = None
    """A folder for the events and scores of each track."""

    def __post_init__(self) -> None:
        if not self.method.is_published and (self.as_published or self.model):
            raise UsageError("--as-published and --model go with --method adaboost or --method svm")
        if self.tesseract and not self.lang:
            raise UsageError("--tesseract needs the language, as in --lang si")
        if not self.start >= 0:
            raise UsageError("--start must be 0 or later")
        if self.end is not None and not self.end > self.start:
            raise UsageError("--end must be later than --start")
        if self.region is not None and any(map(_is_reversed, self.region[:2], self.region[2:])):
            raise UsageError("--region is LEFT,TOP,RIGHT,BOTTOM, with RIGHT past LEFT and BOTTOM past TOP")

    def window(self, width: int, height: int) -> Box:
        """The part to scan of a picture of this size."""
        edges = map(_in_pixels, self.region or (0, 0, width, height), (width, height) * 2)
        if not (window := Box(*edges).clip(width, height)).area:
            raise UsageError(f"--region lies outside the picture, which is {width} x {height}")
        return window


def as_seconds(time: float | str, name: str) -> float:
    """From a number, or from text as the command takes it."""
    if not isinstance(time, str):
        return float(time)
    if not re.fullmatch(rf"(\d+:){{0,2}}{NUMBER}", time.strip()):
        raise UsageError(f"{name}: give seconds, MM:SS or HH:MM:SS, as in 90, 1:30 or 0:01:30.5")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(time.split(":"))))


def as_region(region: str | Iterable[float | str], name: str) -> Region:
    """From four edges, or from text that has commas between them. Each is pixels or a percentage."""
    edges = [str(edge).strip() for edge in (region.split(",") if isinstance(region, str) else region)]
    well_formed = len(edges) == 4 and all(re.fullmatch(rf"-?{NUMBER}%?", edge) for edge in edges)
    # Edges up to 1 are shares of the picture, mistaken for pixels.
    if not well_formed or all("%" not in edge and float(edge) <= 1 for edge in edges):
        examples = "0,540,1280,720 or 0%,70%,100%,100%"
        raise UsageError(f"{name}: give LEFT,TOP,RIGHT,BOTTOM in pixels or per cent, as in {examples}")
    left, top, right, bottom = (edge if "%" in edge else int(float(edge)) for edge in edges)
    return left, top, right, bottom


def _in_pixels(edge: Edge, whole: int) -> int:
    return round(float(edge.removesuffix("%")) * whole / 100) if isinstance(edge, str) else edge


def _is_reversed(near: Edge, far: Edge) -> bool:
    """Of edges in different units, only the picture's size can tell."""
    return isinstance(near, str) == isinstance(far, str) and _in_pixels(near, 10**6) >= _in_pixels(far, 10**6)
