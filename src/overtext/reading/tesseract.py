"""Reading with the Tesseract program."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from itertools import cycle, groupby
from statistics import fmean

import cv2
import numpy as np
from PIL import Image
from rapidfuzz.distance import Indel

from overtext.errors import MissingError
from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.reading import NOTHING, Reading
from overtext.reading.orientation import Row, best_pose
from overtext.reading.shapes import Shapes
from overtext.reading.strips import cut

PROGRAM = "tesseract"
ONE_LINE = "7"
"""Tesseract's page segmentation mode."""
SETTINGS = "tessedit_do_invert=0", "tessedit_create_txt=1", "tessedit_create_tsv=1"
MARGIN = 0.25
"""Line heights above and below the ink."""
PAGES = (60, 1.0), (48, 1.15), (72, 0.9)
"""Height in pixels and stretch. Starting the program costs more than reading a line three ways."""
SPLIT_WORDS = ("kor", "tha", "lao", "khm", "mya")
"""Tesseract parts the words of these at every syllable, unless told to keep the spaces that it saw."""
PATIENCE = 120
"""Seconds, after which the program is taken to have hung."""
DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


def installed_languages() -> list[str] | None:
    """None if the program itself is missing."""
    if not shutil.which(PROGRAM):
        return None
    return _run("--list-langs").splitlines()[1:]


class TesseractReader:
    def __init__(self, language: str) -> None:
        self.engine = f"Tesseract {language}"
        self._language = language

    def read(self, views: Iterable[Pixels], box: Box, quad: Quad | None = None) -> Reading:
        return best_pose(lambda rows: self._read_level(list(rows)), views, box, quad)

    def _read_level(self, rows: list[Row]) -> Reading:
        looks = [
            Shapes(cut(*row, height=height, margin=MARGIN, stretch=stretch))
            for row, (height, stretch) in zip(cycle(rows), PAGES)
        ]
        if not looks[0].letters:
            return NOTHING
        first, *rest = (Image.fromarray(_as_printed(shapes)) for shapes in looks)
        pages = io.BytesIO()
        first.save(pages, "TIFF", save_all=True, append_images=rest, dpi=(300, 300))
        options = ["-l", self._language, "--psm", ONE_LINE]
        for setting in (*SETTINGS, f"preserve_interword_spaces={int(self._language in SPLIT_WORDS)}"):
            options += ["-c", setting]
        output = _run("stdin", "stdout", *options, given=pages.getvalue())
        return _vote(_parse(output), len(looks))


def _as_printed(shapes: Shapes) -> Pixels:
    """Black on white, as Tesseract learnt it: no outline, no shadow and no picture behind."""
    strokes = shapes.strokes
    near_ink = cv2.dilate(shapes.ink.view(np.uint8), np.ones((3, 3), np.uint8))
    rim = shapes.size // 4
    near_ink[:, : max(0, shapes.box.left - rim)] = near_ink[:, shapes.box.right + rim :] = 0
    ink = np.clip((strokes.patch.astype(np.float32) - strokes.fill) / (0.8 * strokes.contrast) + 1, 0, 1)
    page = (255 * (1 - ink * near_ink)).astype(np.uint8)
    return np.pad(page, rim, constant_values=255)


def _parse(output: str) -> list[Reading]:
    """Each page comes as a table, which has the confidences, then as text, which has the true spaces."""
    readings, confidences = [], []
    for is_table, lines in groupby(filter(str.strip, output.split("\n")), key=lambda line: "\t" in line):
        if is_table:
            words = (line.split("\t") for line in lines if line.startswith("5\t"))
            confidences = [float(word[10]) / 100 for word in words for _ in word[11].strip()]
        elif confidences:
            text = " ".join(DIRECTION_MARKS.sub("", " ".join(lines)).split())
            readings.append(Reading(text, fmean(confidences)))
    return readings


def _vote(readings: list[Reading], looks: int) -> Reading:
    """The reading that is most like the others, with less confidence the more they differ."""

    def support(reading: Reading) -> float:
        likeness = (Indel.normalized_similarity(reading.text or "", other.text or "") for other in readings)
        return sum(alike * other.confidence for alike, other in zip(likeness, readings, strict=True)) / looks

    if not readings:
        return NOTHING
    best = max(readings, key=lambda reading: (support(reading), reading.confidence))
    return Reading(best.text, support(best), clarity=best.confidence)


def _run(*arguments: str, given: bytes = b"") -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            [PROGRAM, *arguments],
            input=given,
            capture_output=True,
            env=environment,
            timeout=PATIENCE,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MissingError(f"Tesseract does not run: {error}") from error
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split()[:40]) or f"exit code {done.returncode}"
        raise MissingError(f"Tesseract failed: {cause}")
    return done.stdout.decode(errors="replace")
