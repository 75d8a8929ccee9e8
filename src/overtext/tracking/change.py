"""The one decision of tracking: does a patch still show the same line?

A small network compares the two patches' ink and luma. `overtext.training.ink.change` fits it on drawn pairs.
"""

from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from overtext.media import Pixels
from overtext.media.planes import resized
from overtext.networks import open_session
from overtext.tracking.looks import Patch

MODEL = Path(__file__).with_name("change.onnx")
MARGIN = 0.8
"""Line heights past each end of a line in which a patch shows whether glyphs were added."""
HEIGHT, NARROWEST = 24, 16
"""Pixels at which the model sees a patch."""
DETAIL_WINDOW = 5, 5
"""Pixels. A pixel's detail is how it differs from the mean of these."""
UNLIKE = 0.65
"""Correlation. A glyph that is less like itself has changed, whatever the model makes of the rest."""
SAME_SHADING = 0.2
"""Correlation of the detail of a whole line with itself elsewhere, when it has moved by part of a pixel."""
UNCHANGED = 4
"""Levels of luma. No pixel of a still picture strays further."""
FAINTEST = 2
"""Levels of luma. It keeps the noise of a blank patch from being raised to the size of strokes."""
FRESH = 20
"""Levels of luma."""
_NEIGHBOURS, _NEAR = np.ones((3, 3), np.uint8), np.ones((3, 5), np.uint8)


def chance_of_same(old: Patch, new: Patch, size: float, margin: int, *, aligned: bool) -> float:
    """The probability that two patches of a level line say the same.

    The line is `size` pixels high, and they reach `margin` pixels past its ends. They are `aligned` if a
    line that had stayed the same would lie on the very same pixels.
    """
    if (
        cv2.norm(old.luma, new.luma, cv2.NORM_INF) <= UNCHANGED
        and cv2.norm(old.ink, new.ink, cv2.NORM_INF) < 64
    ):
        return 1.0
    stack = layers(old, new, size, margin)
    if least_likeness(stack, aligned=aligned) < UNLIKE or not (aligned or _has_same_shading(stack)):
        return 0.0
    return float(_session().run(None, {"layers": stack[None]})[0][0])


def _has_same_shading(stack: Pixels) -> bool:
    """The model overlooks shade, for karaoke's sake. So a fading line may seem to move onto its shadow."""
    old, new = stack[2:4] * np.sqrt(np.maximum(stack[0], stack[1]) * stack[4])
    return bool(np.vdot(old, new) >= SAME_SHADING * np.linalg.norm(old) * np.linalg.norm(new))


def least_likeness(stack: Pixels, *, aligned: bool) -> float:
    """The correlation of the glyph that has changed most, in its ink or its detail, whichever is higher."""
    # The detail of ink tells like glyphs apart, but a shift of half a pixel spoils it.
    ink, detail = (
        [each - cv2.blur(each, DETAIL_WINDOW) if aligned else each for each in stack[:2]],
        stack[2:4],
    )
    inked = np.maximum(stack[0], stack[1])
    products = [
        (a * b * inked).sum(axis=0)
        for old, new in (ink, detail)
        for a, b in ((old, new), (old, old), (new, new))
    ]
    *sums, amount = cv2.blur(
        np.array([*products, inked.sum(axis=0)]) * stack[4, 0], (HEIGHT, 1), borderType=cv2.BORDER_CONSTANT
    )
    best = np.maximum(*(both / np.sqrt(np.abs(old * new) + 1e-6) for both, old, new in (sums[:3], sums[3:])))
    return float(best[amount >= amount.max() / 2].min())


def layers(old: Patch, new: Patch, line_height: float, margin: int) -> Pixels:
    """The model's input: both inks, the fine detail of both lumas, and where the line itself lies."""
    height, width = old.ink.shape
    across, down = (max(NARROWEST, 4 * round(side * HEIGHT / line_height / 4)) for side in (width, height))
    size = across, down
    stack = np.empty((5, *size[::-1]), np.float32)
    for layer, picture in zip(stack, (old.ink, new.ink, old.luma, new.luma), strict=False):
        layer[:] = resized(picture, size)
    stack[:2] /= 255
    ends = round(margin * size[0] / width)
    for detail in stack[2:4]:
        detail -= cv2.blur(detail, DETAIL_WINDOW)
    stack[2:4] /= 2 * (FAINTEST + stack[2, :, ends : size[0] - ends].std())
    stack[4], stack[4, :, ends : size[0] - ends] = 0, 1
    return stack


def ink_and_ground(patch: Patch) -> tuple[float, float]:
    """The mean luma of a patch's glyphs, and of the pixels beside them."""
    peak = int(patch.ink.max())
    inside = (patch.ink > 0.7 * peak).view(np.uint8)
    beside = cv2.dilate(inside, _NEIGHBOURS, iterations=2) * (patch.ink < 0.25 * peak)
    return cv2.mean(patch.luma, inside)[0], cv2.mean(patch.luma, beside)[0]


def is_fresh(luma: Pixels, other: Pixels) -> Pixels:
    """Which pixels have a shade that another frame has nowhere near them. A slight movement makes none so."""
    brighter, darker = (
        cv2.subtract(luma, cv2.dilate(other, _NEAR)),
        cv2.subtract(cv2.erode(other, _NEAR), luma),
    )
    return cv2.max(brighter, darker) > FRESH


def likeness(one: Pixels, other: Pixels) -> float:
    """The correlation of two pictures of one size."""
    (mean, spread), (other_mean, other_spread) = cv2.meanStdDev(one), cv2.meanStdDev(other)
    apart = cv2.norm(one, other, cv2.NORM_L2SQR) / max(1, one.size) - (mean - other_mean) ** 2
    return ((spread**2 + other_spread**2 - apart) / (2 * spread * other_spread + 1)).item()


def edges_of(luma: Pixels) -> Pixels:
    """What stays of a line when the light changes, or another picture shows through it."""
    return cv2.morphologyEx(luma, cv2.MORPH_GRADIENT, _NEIGHBOURS)


@cache
def _session() -> Any:
    return open_session(MODEL, 1)
