"""The papers' worked examples, and the same features as independent libraries compute them."""

import numpy as np
import pytest
import pywt
import skimage.data
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern

from overtext.detection.adaboost import features as adaboost
from overtext.detection.classical import cooccurrence as glcm
from overtext.detection.classical.wavelets import sub_bands
from overtext.detection.svm import features as svm

BLOCKS = np.stack([skimage.data.camera()[top : top + 24, 200:296] for top in (100, 300)])
# scikit-image counts rows downward, so its angles for our four directions are negative.
ANGLES = -np.radians([0, 45, 90, 135])


def test_cooccurrence_of_figure_8():
    picture = np.array([[3, 2, 0, 1], [1, 0, 2, 0], [3, 0, 1, 2], [1, 1, 3, 0]], np.uint8)
    assert glcm.count_pairs(picture)[0, :4, :4].tolist() == [
        [0, 2, 1, 0],
        [1, 1, 1, 1],
        [2, 0, 0, 0],
        [2, 0, 1, 0],
    ]


def test_pattern_of_figure_7():
    rows, columns = np.indices((9, 9)) - 4
    clockwise_from_top_left = np.round((135 - np.degrees(np.arctan2(-rows, columns))) / 45).astype(int) % 8
    bits = np.array([int(bit) for bit in reversed("01101001")])
    block = (50 + 100 * bits[clockwise_from_top_left]).astype(np.uint8)
    block[4, 4] = 100
    assert adaboost.local_binary_patterns(block[None]).tolist() == [[[105]]]


def test_patterns_agree_with_scikit_image():
    blocks = np.random.default_rng(0).integers(0, 256, (3, 24, 40), np.uint8)
    for block, ours in zip(blocks, adaboost.local_binary_patterns(blocks), strict=True):
        theirs = local_binary_pattern(block, 8, 4).astype(int)[4:-4, 4:-4]
        # Theirs start on the right and run anticlockwise.
        assert np.array_equal(ours, sum(((theirs >> (3 - bit) % 8) & 1) << bit for bit in range(8)))


@pytest.mark.parametrize(
    ("ours", "name", "unit"),
    [
        (glcm.energy, "ASM", 1),
        (glcm.contrast, "contrast", 1),
        (glcm.homogeneity, "homogeneity", 1),
        (glcm.correlation, "correlation", 1),
        (glcm.entropy, "entropy", np.log(2)),
    ],
)
def test_cooccurrence_agrees_with_scikit_image(ours, name, unit):
    bands = sub_bands(BLOCKS, "haar")
    levels = glcm.quantise(bands).reshape(8, 12, 48)
    theirs = [graycoprops(graycomatrix(band, [1], ANGLES, 8, normed=True), name)[0] for band in levels]
    assert ours(glcm.cooccurrence(bands)).reshape(8, 4) * unit == pytest.approx(np.array(theirs), abs=1e-6)


@pytest.mark.parametrize("rows", [24, 11])
def test_haar_agrees_with_pywavelets(rows):
    low, details = pywt.dwt2(BLOCKS[:, :rows].astype(float), "haar")
    assert sub_bands(BLOCKS[:, :rows], "haar") == pytest.approx(np.stack([low, *details], axis=1))


def test_haar_statistics_follow_equations_10_to_12():
    bands = np.tile(np.array([0, 255 / 2], np.float32), (1, 4, 1, 1))
    assert adaboost.haar_features(bands)[0] == pytest.approx([0.25] * 8 + [-0.25 * np.log2(0.25) / 2] * 4)


@pytest.mark.parametrize("blocks", [BLOCKS, BLOCKS[:, :8, :17], np.full((2, 10, 10), 77, np.uint8)])
def test_feature_vectors_have_the_published_lengths_and_are_finite(blocks):
    for features, length in (
        (adaboost.texture_features(blocks, np.ones(2)), 77),
        (svm.texture_features(blocks), 86),
    ):
        assert features.shape == (2, length)
        assert np.isfinite(features).all()
