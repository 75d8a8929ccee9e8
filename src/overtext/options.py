"""The choices that change what a scan finds. None is ever required."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from overtext.errors import UsageError
from overtext.geometry import Box


class Method(StrEnum):
    NEURAL = "neural"
    ADABOOST = "adaboost"
    SVM = "svm"


@dataclass(frozen=True)
class Options:
    method: Method = Method.NEURAL
    as_published: bool = False
    """Run a paper's constants and nothing else."""
    model: Path | None = None
    """A classifier made by `overtext train`, in place of the shipped one."""
    read: bool = True
    lang: str | None = None
    """ISO 639-1. It forces a language's script and letters; none is needed."""
    models: Path | None = None
    """A folder of RapidOCR recognisers, used for `lang` in place of the shipped heads."""
    start: float = 0.0
    end: float | None = None
    region: Box | None = None
    tesseract: bool = False
    """Read `lang` with Tesseract, even where a shipped head reads it."""
    scene: bool = True
    """Search every shot for filmed text. `subtitles` turns it off unless another role is asked for."""

    def __post_init__(self) -> None:
        if self.method == Method.NEURAL and (self.as_published or self.model):
            raise UsageError("--as-published and --model go with --method adaboost or --method svm")
        if self.tesseract and not self.lang:
            raise UsageError("--tesseract needs the language, as in --lang bn")
        if not self.start >= 0:
            raise UsageError("--start must be 0 or later")
        if self.end is not None and not self.end > self.start:
            raise UsageError("--end must be later than --start")
        if self.region is not None and not self.region.area:
            raise UsageError("--region is LEFT,TOP,RIGHT,BOTTOM, with RIGHT past LEFT and BOTTOM past TOP")

    def window(self, width: int, height: int) -> Box:
        """The part to scan of a picture of this size."""
        window = (self.region or Box(0, 0, width, height)).clip(width, height)
        if not window.area:
            raise UsageError(f"--region lies outside the picture, which is {width} x {height}")
        return window
