"""A contact sheet of every stage between a picture and its lines, after the figures of the papers."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from overtext.detection import Detector
from overtext.detection.classical.cascade import Cascade
from overtext.detection.classical.stages import Stage
from overtext.detection.ink.detector import InkDetector
from overtext.geometry import Box
from overtext.media import Pixels

PANEL_SIDE = 720
"""Pixels, of a panel's longer side."""
LEAST_PANEL_WIDTH, TITLE_HEIGHT, GUTTER = 480, 26, 8
"""Pixels. A panel of a tall picture is still wide enough for its title."""
SHEET_ASPECT = 1.5
NETWORK_SIDE = 1280
"""Pixels. The longest side on which the network's map is shown."""
YELLOW, GREEN, RED, PAPER, INK = (0, 220, 255), (60, 255, 60), (90, 90, 255), (40, 40, 40), (255, 255, 255)


def explain(image: Pixels, detector: Detector) -> Pixels:
    steps = (
        detector.explain(image)
        if isinstance(detector, Cascade | InkDetector)
        else _network_stages(image, detector)
    )
    stages = [Stage("The picture"), *steps]
    panels = [_panel(image, stage, number) for number, stage in enumerate(stages, 1)]
    height, width = panels[0].shape[:2]
    columns = min(len(panels), max(1, round(math.sqrt(SHEET_ASPECT * len(panels) * height / width))))
    panels += [np.full_like(panels[0], PAPER)] * (-len(panels) % columns)
    return np.vstack([np.hstack(panels[start : start + columns]) for start in range(0, len(panels), columns)])


def _network_stages(image: Pixels, detector: Detector) -> list[Stage]:
    from overtext.networks import DETECTOR_STRIDE, DetectionNetwork

    factor = min(1.0, NETWORK_SIDE / max(image.shape))
    height, width = (DETECTOR_STRIDE * math.ceil(side * factor / DETECTOR_STRIDE) for side in image.shape[:2])
    cores = DetectionNetwork(threads=1)(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA))
    return [
        Stage(f"Cores of lines, as the network sees them at x{factor:.2g}", cores),
        Stage("Lines", accepted=detector.detect(image)),
    ]


def _panel(image: Pixels, stage: Stage, number: int) -> Pixels:
    factor = PANEL_SIDE / max(image.shape[:2])
    height, width = (max(1, round(side * factor)) for side in image.shape[:2])
    pixels = image if stage.pixels is None else _visible(stage.pixels)
    panel = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    if stage.boxes or stage.accepted or stage.rejected:
        panel = cv2.convertScaleAbs(panel, alpha=0.6)
    _frame(panel, [box.scale(factor) for box in stage.boxes], YELLOW)
    for lines, colour in ((stage.rejected, RED), (stage.accepted, GREEN)):
        boxes = [line.box.scale(factor) for line in lines]
        _frame(panel, boxes, colour)
        _write_scores(panel, boxes, [line.confidence for line in lines], colour)
    beside = GUTTER + max(0, LEAST_PANEL_WIDTH - width)
    panel = cv2.copyMakeBorder(panel, TITLE_HEIGHT, GUTTER, GUTTER, beside, cv2.BORDER_CONSTANT, value=PAPER)
    _write(panel, f"{number}. {stage.title}", GUTTER, TITLE_HEIGHT - 8, 0.5, INK)
    return panel


def _visible(values: Pixels) -> Pixels:
    """The map in grey, with its largest value white."""
    return cv2.cvtColor(
        cv2.convertScaleAbs(values, alpha=255 / max(1.0, float(values.max()))), cv2.COLOR_GRAY2BGR
    )


def _frame(panel: Pixels, boxes: Sequence[Box], colour: tuple[int, int, int]) -> None:
    for box in boxes:
        cv2.rectangle(panel, box[:2], box[2:], colour)


def _write_scores(panel: Pixels, boxes: list[Box], scores: list[float], colour: tuple[int, int, int]) -> None:
    """The highest first, each along the top of its box at the first place that is still free."""
    taken: list[Box] = []
    for score, box in sorted(zip(scores, boxes, strict=True), reverse=True):
        places = (Box(0, 0, 30, 12).shift(x, max(0, box.top - 12)) for x in range(box.left, box.right, 15))
        if tag := next((p for p in places if not any(p.intersect(other).area for other in taken)), None):
            taken.append(tag)
            panel[tag.slices] = 0
            _write(panel, f"{score:.2f}", tag.left + 1, tag.bottom - 2, 0.38, colour)


def _write(panel: Pixels, text: str, left: int, base: int, size: float, colour: tuple[int, int, int]) -> None:
    cv2.putText(panel, text, (left, base), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
