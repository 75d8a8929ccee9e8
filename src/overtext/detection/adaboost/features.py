"""The 77 texture features of section 3.3.2: 1 from local binary patterns, 12 Haar, 64 co-occurrence."""

import math

import cv2
import numpy as np

from overtext.detection.classical import cooccurrence as glcm
from overtext.detection.classical.wavelets import sub_bands
from overtext.media import Pixels

FEATURES = 77
LBP_RADIUS = 4
"""Pixels, with 8 neighbours, as in the paper's Fig. 7."""
FEATURE_GROUPS = {"LBP": slice(0, 1), "wavelet": slice(1, 13), "GLCM": slice(13, 77)}


def texture_features(blocks: Pixels, edge_density: Pixels) -> Pixels:
    """A row of 77 for each of a stack of 8-bit grey blocks, given the share of edge pixels in each."""
    bands = sub_bands(blocks, "haar")
    return np.column_stack(
        [edge_density * pattern_variety(blocks), haar_features(bands), glcm_features(bands)]
    )


def local_binary_patterns(blocks: Pixels) -> Pixels:
    """Eq. 7, clockwise from the top left, for the pixels whose whole circle lies inside their block."""
    count, rows, columns = blocks.shape
    tall = np.ascontiguousarray(blocks).reshape(-1, columns).astype(np.float32)
    codes = np.zeros(tall.shape, np.uint8)
    for bit in range(8):
        angle = math.radians(135 - 45 * bit)
        dx, dy = (round(LBP_RADIUS * step, 5) for step in (math.cos(angle), -math.sin(angle)))
        centre = ((columns - 1) / 2 + dx, (len(tall) - 1) / 2 + dy)
        neighbours = cv2.getRectSubPix(tall, (columns, len(tall)), centre)
        # Interpolating between equal pixels may come out a hair under them.
        codes |= (neighbours >= tall - 1e-3).view(np.uint8) * np.uint8(1 << bit)
    inner = slice(LBP_RADIUS, -LBP_RADIUS)
    return codes.reshape(count, rows, columns)[:, inner, inner]


def pattern_variety(blocks: Pixels) -> Pixels:
    """NOL: how many of the 256 patterns each block holds, from 0 to 1."""
    codes = local_binary_patterns(blocks)
    return np.array([np.count_nonzero(np.bincount(block.ravel())) for block in codes]) / 256


def haar_features(bands: Pixels) -> Pixels:
    """Eqs. 10 to 12 for each sub-band. Entropy is per coefficient, so that it does not grow with area."""
    values = bands.reshape(len(bands), 4, -1) / np.float32(255)
    squares = values * values
    entropy = -(squares * np.log2(np.maximum(squares, np.float32(1e-12)))).mean(axis=2)
    return np.column_stack([values.mean(axis=2), values.std(axis=2), entropy])


def glcm_features(bands: Pixels) -> Pixels:
    """Eqs. 14 to 17 for four directions in each sub-band."""
    matrices = glcm.cooccurrence(bands)
    statistics = (glcm.energy, glcm.contrast, glcm.homogeneity, glcm.correlation)
    return np.column_stack([statistic(matrices).reshape(len(bands), -1) for statistic in statistics])
