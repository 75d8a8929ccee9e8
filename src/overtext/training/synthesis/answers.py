"""What is known exactly about a drawn picture: its ink, what its overlays cover, and its lines."""

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.training.synthesis.layout import TextBlock

CORE_THICKNESS = 0.27
"""Ems. The core of a line is a thin band along its middle, so that those of close rows stay apart."""
THINNEST_CORE, SHORTEST_CORE = 2.2, 0.6
"""Pixels, so that it holds a row of the half-size map; and ems, so that a lone "I" has one."""
EDGE_REACH = 1.0
"""Ems. A line's edges at one place are those of the ink within this, which is as far as a network sees."""
INKED = 90
"""Coverage, of 255."""


class Answers:
    """Maps of a picture, at its own size, a half or a quarter of it."""

    def __init__(self, width: int, height: int) -> None:
        self.ink = np.zeros((height, width), np.uint8)
        """The glyphs' coverage."""
        self.cover = np.zeros((height, width), np.uint8)
        """The coverage of all that was drawn for the text: glyphs, outlines, shadows and plates."""
        self.cores = np.zeros((height // 2, width // 2), np.uint8)
        self.edges = np.zeros((height // 4, width // 4, 3), np.float32)
        """Pixels from a cell to the top and the bottom of its line, and whether that is a column.

        For a column, they are to its left and its right. Away from lines, all are 0.
        """
        self.weights = np.ones((height // 4, width // 4), np.float32)
        """How much each cell matters. It is 0 at text that may not be legible, where any answer will do."""

    def add_lines(self, block: TextBlock, pose: Pixels, zoom: int) -> None:
        """`pose` is the homography from the block, which is `zoom` times too large, to the picture."""
        fill, rows = (
            (block.fill.T, [row.transposed for row in block.rows])
            if block.is_column
            else (block.fill, block.rows)
        )
        cores, edges = np.zeros(fill.shape, np.uint8), np.zeros((*fill.shape, 3), np.float32)
        for row in rows:
            _mark_line(fill[row.slices], row, block, zoom, cores, edges)
        if block.is_column:
            cores, edges = cores.T.copy(), edges.transpose(1, 0, 2).copy()
        self.cores |= warp(cores, pose, self.ink.shape, 2)
        placed = warp(edges, pose, self.ink.shape, 4)
        np.copyto(self.edges, placed, where=placed.any(axis=2, keepdims=True))

    def hide(self, zone: Pixels) -> None:
        """Text that lies behind another line is scenery."""
        self.ink[zone > 0] = self.cores[zone[::2, ::2] > 0] = 0
        self.weights[zone[::4, ::4] > 0] = 1


def warp(layer: Pixels, pose: Pixels, shape: tuple[int, ...], stride: int = 1) -> Pixels:
    """The layer as `pose` lays it on a picture of this shape, sampled at every `stride` pixels."""
    # A pose counts from the corners of pixels, and OpenCV from their centres.
    before = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    after = np.array([[1 / stride, 0, -0.5], [0, 1 / stride, -0.5], [0, 0, 1]])
    size = shape[1] // stride, shape[0] // stride
    return cv2.warpPerspective(layer, after @ pose @ before, size, flags=cv2.INTER_NEAREST)


def _mark_line(glyphs: Pixels, row: Box, block: TextBlock, zoom: int, cores: Pixels, edges: Pixels) -> None:
    inked = glyphs > min(INKED, glyphs.max() // 2)
    if not inked.any():
        return
    middle = row.top + 0.5 + np.average(np.arange(row.height), weights=glyphs.sum(axis=1))
    half = max(CORE_THICKNESS * block.em, THINNEST_CORE * zoom) / 2
    spare = max(0, round((SHORTEST_CORE * block.em - row.width) / 2))
    cores[round(middle - half) : round(middle + half), row.left - spare : row.right + spare] = 255

    # Every cell that touches the core gets the edges.
    beyond = spare + 2 * zoom
    window = np.ones((1, 2 * round(EDGE_REACH * block.em) + 1), np.uint8)
    near = cv2.dilate(np.pad(inked, ((0, 0), (beyond, beyond))).view(np.uint8), window) > 0
    top, bottom = row.top + near.argmax(axis=0), row.bottom - near[::-1].argmax(axis=0)
    band = Box(
        row.left - beyond,
        round(middle - half - 2 * zoom),
        row.right + beyond,
        round(middle + half + 2 * zoom),
    )
    ys = np.arange(band.top, band.bottom)[:, None] + 0.5
    edges[band.slices] = np.dstack(
        [(ys - top) / zoom, (bottom - ys) / zoom, np.full((band.height, band.width), block.is_column)]
    )
