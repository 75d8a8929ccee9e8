"""One level of the two-dimensional wavelet transform, for a stack of blocks."""

import numpy as np
import pywt

from overtext.media import Pixels


def sub_bands(blocks: Pixels, wavelet: str) -> Pixels:
    """(blocks, rows, columns) to (blocks, 4, rows / 2, columns / 2): LL, LH, HL and HH."""
    if wavelet == "haar":
        return _haar(blocks)
    low, details = pywt.dwt2(blocks.astype(np.float32), wavelet, mode="periodization")
    return np.stack([low, *details], axis=1)


def _haar(blocks: Pixels) -> Pixels:
    # The same numbers as PyWavelets gives, several times sooner.
    _, rows, columns = blocks.shape
    if rows % 2 or columns % 2:
        blocks = np.pad(blocks, ((0, 0), (0, rows % 2), (0, columns % 2)), mode="edge")
    corners = np.stack([blocks[:, y::2, x::2] for y in (0, 1) for x in (0, 1)], axis=1, dtype=np.float32)
    signs = np.array([[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]], np.float32)
    return (signs / 2 @ corners.reshape(len(blocks), 4, -1)).reshape(corners.shape)
