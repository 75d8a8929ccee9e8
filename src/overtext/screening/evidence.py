"""The lines in a few frames of a clip, each with what tells an overlay from a sign or from scenery."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from overtext.boxes import share_a_font
from overtext.detection.ink.lines import find_lines
from overtext.detection.ink.network import MID_GREY, InkMap, InkNetwork
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import Planes, crop, resized
from overtext.rectify import thickness_of
from overtext.results import Line

SAMPLE_PIXELS = 640 * 360
"""The size at which each frame is looked at. Their mean is looked at twice as wide and high."""
FAINTEST_LINE = 0.35
"""The ink network's confidence."""
SAME = 0.6
"""Correlation from which a place shows the same strokes in two frames."""
STIRRED = 10
"""Levels of luma. A smaller change is noise."""
DRIFT = 40
"""Pixels by which a line is sought around its place in another frame."""
MATCHED_LENGTH = 6
"""Line heights. The middle of a line is enough to find it by."""


@dataclass(frozen=True)
class Candidate:
    box: Box
    """In pixels of a sample."""
    shown: tuple[int, ...]
    """The samples that have it."""
    features: dict[str, float]


def sample_size(width: int, height: int) -> tuple[int, int]:
    scale = math.sqrt(SAMPLE_PIXELS / (width * height))
    return 2 * max(1, round(width * scale / 2)), 2 * max(1, round(height * scale / 2))


def find_candidates(frames: Sequence[Planes], network: InkNetwork) -> list[Candidate]:
    """From a handful of frames of one size, in order."""
    width, height = sample_size(*frames[0].luma.shape[::-1])
    samples = [frame.scaled(width, height) for frame in frames]
    maps = [network(sample) for sample in samples]
    clip = _Clip(samples, [find_lines(seen, FAINTEST_LINE) for seen in maps])
    found = [
        clip.candidate(line, maps[number], number)
        for number, lines in enumerate(clip.lines)
        for line in lines
    ]
    # In the mean a moving picture is smeared, so that even a small or faint logo stands out.
    mean = network(Planes(*map(_mean, zip(*frames, strict=True))).scaled(2 * width, 2 * height))
    return found + [clip.candidate(line, mean, None) for line in find_lines(mean, FAINTEST_LINE)]


class _Clip:
    def __init__(self, samples: list[Planes], lines: list[list[Line]]) -> None:
        self._lumas, self.lines = [sample.luma for sample in samples], lines
        self._height, self._width = self._lumas[0].shape
        self._bounds = Box(0, 0, self._width, self._height)

    def candidate(self, line: Line, seen: InkMap, sample: int | None) -> Candidate:
        """Of a line in one `sample`, or in the mean."""
        zoom = seen.width // self._width
        box, size = line.box.scale(1 / zoom), max(4.0, thickness_of(line) / zoom)
        area = box.grow(2, 2).intersect(self._bounds)
        ink = resized(seen.ink(area.scale(zoom)), (area.width, area.height))
        details = [_detail(luma[area.slices]) for luma in self._lumas]
        # Only the strokes and their rims count, since the picture between them may move.
        near = cv2.dilate(ink, np.ones((3, 3), np.uint8)).astype(np.float32) / 255
        total = np.sum(details, axis=0)
        if sample is None:
            likeness = [_correlation(each, total - each, near) for each in details]
        else:
            likeness = [_correlation(each, details[sample], near) for each in details]
        own = int(np.argmax(likeness)) if sample is None else sample
        same = [number for number, each in enumerate(likeness) if each > SAME and number != own]
        others = sorted((each for number, each in enumerate(likeness) if number != own), reverse=True) or [0]
        features = {
            "in_mean": float(sample is None),
            "confidence": -math.log(1.02 - line.confidence),
            **self._place(line, box, size),
            **_look(line.box, seen),
            "likest": others[0],
            "likeness": float(np.mean(others)),
            "stays": len(same) / len(others),
            "parallax": self._stir(box, size, own, same),
            "stir": self._stir(box, size, own, range(len(self._lumas))),
            "scene_stir": self._stir(box, self._width, own, same),
            "fixed_ground": self._ground_likeness(box, size, own, same),
            "drift": max(self._drifts(box, own, same), default=0.0),
            **self._company(box, own, same),
        }
        return Candidate(box, (own,) if sample is not None else (own, *same), features)

    def _place(self, line: Line, box: Box, size: float) -> dict[str, float]:
        x, y = box.centre[0] / self._width, box.centre[1] / self._height
        beside = min(box.left, self._width - box.right) / self._width
        above = min(box.top, self._height - box.bottom) / self._height
        return {
            "size": math.log(size),
            "length": math.log(max(box.width, box.height) / size),
            "tilted": float(line.quad is not None and box.width > box.height),
            "low": y,
            "centred": math.exp(-40 * abs(x - 0.5)),
            "from_side": math.sqrt(beside),
            "from_top_or_bottom": math.sqrt(above),
            "in_corner": math.exp(-5 * (beside + above)),
            "cut_off": float(min(beside, above) < 0.003),
        }

    def _stir(self, box: Box, reach: float, own: int, others: Sequence[int]) -> float:
        """The share of the picture around a line that differs in the `others`, at most."""
        rows, columns = box.grow(round(2 * reach), round(2 * reach)).intersect(self._bounds).slices
        step = 1 + round(reach) // 64
        around = [luma[rows, columns][::step, ::step] for luma in self._lumas]
        changes = (np.mean(cv2.absdiff(around[own], around[other]) > STIRRED) for other in others)
        return math.sqrt(max(changes, default=0.0))

    def _ground_likeness(self, box: Box, size: float, own: int, same: list[int]) -> float:
        """How much the detail around a line stays as the line does, whatever the light."""
        area = box.grow(round(2 * size), round(2 * size)).intersect(self._bounds)
        around = np.ones((area.height, area.width), np.float32)
        inner = box.grow(round(size / 2), round(size / 2)).intersect(area)
        around[inner.shift(-area.left, -area.top).slices] = 0
        details = [_detail(self._lumas[number][area.slices]) for number in (own, *same)]
        return min((_correlation(each, details[0], around) for each in details[1:]), default=0.5)

    def _drifts(self, box: Box, own: int, same: list[int]) -> Iterator[float]:
        """How well it is found in another place, in the frames before and after. A sign moves as they do."""
        middle = box.grow(-max(0, box.width - MATCHED_LENGTH * box.height) // 2, 0)
        for other in {own - 1, own + 1}.intersection(range(len(self._lumas))).difference(same):
            pattern = _detail(crop(self._lumas[own], middle))
            surroundings = _detail(crop(self._lumas[other], middle.grow(DRIFT, DRIFT)))
            yield float(cv2.matchTemplate(surroundings, pattern, cv2.TM_CCOEFF_NORMED).max())

    def _company(self, box: Box, own: int, same: list[int]) -> dict[str, float]:
        in_rows = [
            [line for line in lines if share_a_font(box, line.box) and box.shared_columns(line.box) > 0]
            for lines in self.lines
        ]
        others = [number for number in range(len(in_rows)) if number != own and number not in same]
        return {
            "found": sum(map(bool, in_rows)) / len(in_rows),
            "takes_turns": math.sqrt(sum(bool(in_rows[number]) for number in others)),
        }


def _look(box: Box, seen: InkMap) -> dict[str, float]:
    """Text that a program drew is bold, even and crisp, and often pure white within an outline."""
    area = box.grow(3, 3).clip(seen.width, seen.height)
    ink, luma = seen.ink(area), seen.luma[*area.slices, 0].astype(np.float32)
    strokes = ink >= 0.7 * ink.max()
    rim = cv2.dilate(strokes.view(np.uint8), np.ones((5, 5), np.uint8)).view(bool) & (ink < 0.3 * ink.max())
    fill, beside = luma[strokes], luma[rim] if rim.any() else luma
    level, ground = float(np.median(fill)), float(np.median(beside))
    tints = np.abs(seen.chroma[area.scale(0.5).slices].astype(np.float32) - MID_GREY).max(axis=2)
    tint = tints[: (area.height + 1) // 2, : (area.width + 1) // 2][strokes[::2, ::2]]
    return {
        "ink": float(np.quantile(ink, 0.97)) / 255,
        "level": level / 255,
        "whiteness": float(np.quantile(fill, 0.9) / 235) ** 6,
        "contrast": math.sqrt(abs(level - ground) / 255),
        "lighter": float(level > ground),
        "dark_rim": 1 - math.sqrt(np.quantile(beside, 0.2) / 255),
        "tint": math.sqrt(tint.mean() / MID_GREY) if tint.size else 0.0,
    }


def _mean(planes: Sequence[Pixels]) -> Pixels:
    total = np.zeros(planes[0].shape, np.uint16)
    for plane in planes:
        total += plane
    return (total // len(planes)).astype(np.uint8)


def _detail(luma: Pixels) -> Pixels:
    levels = luma.astype(np.float32)
    return levels - cv2.blur(levels, (5, 5))


def _correlation(one: Pixels, other: Pixels, weights: Pixels) -> float:
    weighted = one * weights
    spread = float(np.vdot(weighted, one) * np.vdot(other * weights, other))
    return float(np.vdot(weighted, other)) / math.sqrt(spread + 1)
