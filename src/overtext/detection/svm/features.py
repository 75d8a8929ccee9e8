"""The 86 features of section 3.1: 6 wavelet statistics and 80 from co-occurrence in the sub-bands."""

import numpy as np

from overtext.detection.classical import cooccurrence as glcm
from overtext.detection.classical.wavelets import sub_bands
from overtext.media import Pixels

FEATURES = 86
WAVELET = "db2"
"""The paper gives no order. Four taps is the longest filter that suits a block 8 pixels high."""


def texture_features(blocks: Pixels) -> Pixels:
    """A row of 86 for each of a stack of 8-bit grey blocks."""
    bands = sub_bands(blocks, WAVELET)
    details = bands[:, 1:].reshape(len(bands), 3, -1)
    matrices = glcm.cooccurrence(bands)
    statistics = (glcm.energy, glcm.entropy, glcm.contrast, glcm.homogeneity, glcm.correlation)
    return np.column_stack(
        [
            details.mean(axis=2),
            details.var(axis=2),
            *(statistic(matrices).reshape(len(bands), -1) for statistic in statistics),
        ]
    )
