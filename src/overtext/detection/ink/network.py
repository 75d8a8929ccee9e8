"""The ink network: which pixels of a picture are glyphs, and where its lines run.

It is our own, and tools/rebuild-ink fits it on drawn pictures.
"""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.planes import Planes
from overtext.networks import open_session

MODEL = Path(__file__).parents[1] / "models" / "ink.onnx"
CELL = 4
"""Pixels, each way, for which the network gives one set of outputs."""
STRIDE = 16
"""Pixels. Each side of its input is a multiple of this."""
INK, RULE, CORES, COVER, EDGES, COLUMN = (
    slice(16),
    slice(16, 21),
    slice(21, 25),
    slice(25, 29),
    slice(29, 31),
    31,
)
"""The outputs of a cell. See `ink_odds` for the first two. The rest are log odds, but for the two edges."""
EDGE_UNIT = 8
"""Pixels."""
DETAIL_WINDOW = 7, 7
"""Pixels. A pixel's detail is how it differs from the mean of these."""
MID_GREY, LEVELS_PER_UNIT = 128, 64
RULE_GAIN = 3
"""It lets the rules grow steep early in training."""
_LIFTED = (MID_GREY + 36 * np.arcsinh(np.arange(-128, 128) / 8)).astype(np.uint8)
"""Faint detail is raised and bold detail lowered, so that pale text looks much like any other."""
_LEVELS_PER_LOGIT = 16
_SIGMOID = np.rint(255 / (1 + np.exp((MID_GREY - np.arange(256)) / _LEVELS_PER_LOGIT))).astype(np.uint8)


_PAIRED = [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]
"""Which of a cell's four samples of colour lies under each of its pixels."""

Array = TypeVar("Array", bound=Any)
"""NumPy's or PyTorch's."""


def ink_odds(own: Array, rule: Array, luma: Array, chroma: Array) -> Array:
    """The log odds that each pixel of each cell is ink. `luma` and `chroma` are as `by_cell` gives them.

    Besides its `own` guess, each cell gives a linear `rule` that tells ink from ground by brightness, detail
    and colour. That keeps strokes sharp whether they are light, dark, or differ only in hue.
    """
    level, slope, detail, blue, red = (rule[..., index : index + 1] for index in range(5))
    tint = (blue * chroma[..., 0, :] + red * chroma[..., 1, :])[..., _PAIRED]
    return own + RULE_GAIN * (slope * (luma[..., 0, :] - level) + detail * luma[..., 1, :] + 2 * tint)


def by_cell(planes: Pixels, side: int) -> Pixels:
    """From rows, columns and planes of bytes to rows and columns of cells, planes, and a cell's pixels."""
    *outer, height, width, count = planes.shape
    cells = planes.reshape(-1, height // side, side, width // side, side, count).transpose(0, 1, 3, 5, 2, 4)
    return cells.reshape(*outer, height // side, width // side, count, side * side)


def centred(levels: Pixels) -> Pixels:
    return np.subtract(levels, MID_GREY, dtype=np.float32) / LEVELS_PER_UNIT


@dataclass(frozen=True, eq=False)
class InkMap:
    """What the network sees in a picture of this size. Probabilities run from 0 to 255."""

    luma: Pixels
    chroma: Pixels
    outputs: Pixels
    width: int
    height: int
    _inks: list[tuple[Box, Pixels]] = field(default_factory=list, init=False)

    def ink(self, area: Box) -> Pixels:
        """For each pixel of an area within the picture, how much of it a glyph covers. Never write to it."""
        for known, ink in self._inks[::-1]:
            if known.encloses(area):
                return ink[area.shift(-known.left, -known.top).slices]
        cells = area.scale(1 / CELL)
        outputs = self.outputs[cells.slices]
        luma = centred(by_cell(self.luma[cells.scale(CELL).slices], CELL))
        chroma = centred(by_cell(self.chroma[cells.scale(CELL // 2).slices], CELL // 2))
        odds = ink_odds(outputs[..., INK], outputs[..., RULE], luma, chroma)
        self._inks.append((cells.scale(CELL), _probabilities(odds, CELL)))
        return self._inks[-1][1][area.shift(-CELL * cells.left, -CELL * cells.top).slices]

    @cached_property
    def cores(self) -> Pixels:
        """At half the size: whether a pixel lies on the thin band along the middle of a line."""
        return self._at_half_size(CORES)

    @cached_property
    def cover(self) -> Pixels:
        """At half the size: whether a pixel belongs to a glyph, or to its outline, shadow or plate."""
        return self._at_half_size(COVER)

    def _at_half_size(self, part: slice) -> Pixels:
        return _probabilities(self.outputs[..., part], CELL // 2)[: self.height // 2, : self.width // 2]


class InkNetwork:
    def __init__(self, *, threads: int = 1, model: Path = MODEL) -> None:
        self._session = open_session(model, threads)

    def __call__(self, planes: Planes) -> InkMap:
        height, width = planes.luma.shape
        luma, chroma = network_inputs(planes)
        [outputs] = self._session.run(None, {"luma": luma[None], "chroma": chroma[None]})
        return InkMap(luma, chroma, outputs[0], width, height)


def network_inputs(planes: Planes) -> tuple[Pixels, Pixels]:
    """Brightness with its detail, and the two planes of colour, in bytes, padded to the stride."""
    luma = _padded(planes.luma, STRIDE)
    detail = cv2.LUT(cv2.addWeighted(luma, 1, cv2.blur(luma, DETAIL_WINDOW), -1, MID_GREY), _LIFTED)
    return cv2.merge([luma, detail]), cv2.merge([_padded(plane, STRIDE // 2) for plane in planes[1:]])


def _padded(plane: Pixels, stride: int) -> Pixels:
    height, width = plane.shape
    return cv2.copyMakeBorder(plane, 0, -height % stride, 0, -width % stride, cv2.BORDER_REPLICATE)


def _probabilities(odds: Pixels, side: int) -> Pixels:
    """Each cell's `side` by `side` outputs, laid out as the pixels that they stand for."""
    rows, columns, _ = odds.shape
    # A cell's outputs are copied as one item, since NumPy is slow over short rows.
    flat = odds.view(f"V{odds.itemsize * side**2}").copy().view(odds.dtype).reshape(rows, -1)
    levels = cv2.LUT(cv2.addWeighted(flat, _LEVELS_PER_LOGIT, flat, 0, MID_GREY, dtype=cv2.CV_8U), _SIGMOID)
    # A row of a cell moves as one number.
    lines = levels.view(f"u{side}").reshape(rows, columns, side).transpose(0, 2, 1)
    return np.ascontiguousarray(lines).view(np.uint8).reshape(rows * side, columns * side)
