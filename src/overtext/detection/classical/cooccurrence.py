"""Grey-level co-occurrence matrices and their statistics (Haralick, Shanmugam and Dinstein, 1973)."""

import numpy as np

from overtext.media import Pixels

LEVELS = 8
DIRECTIONS = ((0, 1), (-1, 1), (-1, 0), (-1, -1))
"""Steps in rows and columns for 0, 45, 90 and 135 degrees, at a distance of one pixel."""

_FIRST, _SECOND = np.indices((LEVELS, LEVELS), np.float64).reshape(2, -1)


def quantise(bands: Pixels) -> Pixels:
    """Spread each band's own range over the levels. The last two axes are rows and columns."""
    low, high = bands.min(axis=(-2, -1), keepdims=True), bands.max(axis=(-2, -1), keepdims=True)
    # The added quarter of a grey level keeps the maximum in the top level, and rounding noise in the first.
    return ((bands - low) * (LEVELS / (high - low + 0.25))).astype(np.uint8)


def count_pairs(levels: Pixels) -> Pixels:
    """(..., rows, columns) to counts of shape (..., direction, first level, second level)."""
    *stack, rows, columns = levels.shape
    levels = levels.reshape(-1, rows, columns)
    bins = len(levels) * LEVELS**2
    firsts = levels * np.uint8(LEVELS) + np.arange(0, bins, LEVELS**2)[:, None, None]
    counts = []
    for down, across in DIRECTIONS:
        first = firsts[:, -down:, max(0, -across) : columns - max(0, across)]
        second = levels[:, : rows + down, max(0, across) : columns - max(0, -across)]
        counts.append(np.bincount((first + second).ravel(), minlength=bins).reshape(*stack, LEVELS, LEVELS))
    return np.stack(counts, axis=-3)


def cooccurrence(bands: Pixels) -> Pixels:
    """Matrices that sum to 1 and are not made symmetric, each flattened along the last axis."""
    counts = count_pairs(quantise(bands))
    counts = counts.reshape(*counts.shape[:-2], -1)
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)


def energy(matrices: Pixels) -> Pixels:
    return np.einsum("...i,...i", matrices, matrices)


def entropy(matrices: Pixels) -> Pixels:
    return -(matrices * np.log2(np.maximum(matrices, 1e-12))).sum(axis=-1)


def contrast(matrices: Pixels) -> Pixels:
    """Also called inertia."""
    return matrices @ (_FIRST - _SECOND) ** 2


def homogeneity(matrices: Pixels) -> Pixels:
    return matrices @ (1 / (1 + (_FIRST - _SECOND) ** 2))


def correlation(matrices: Pixels) -> Pixels:
    """1 for a flat band, where the formula would divide by zero."""
    mean_x, mean_y = matrices @ _FIRST, matrices @ _SECOND
    variances = (matrices @ _FIRST**2 - mean_x**2) * (matrices @ _SECOND**2 - mean_y**2)
    covariance = matrices @ (_FIRST * _SECOND) - mean_x * mean_y
    return np.where(variances > 1e-12, covariance / np.sqrt(np.maximum(variances, 1e-12)), 1.0)
