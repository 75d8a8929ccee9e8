"""Each step before the classifier, on maps small enough to work out on paper."""

import numpy as np
import pytest
import skimage.data
from frames import write

from overtext.detection.adaboost import candidates as adaboost
from overtext.detection.classical.fitting import fit_to_ink
from overtext.detection.classical.joining import distinct, join
from overtext.detection.classical.morphology import closing, opening
from overtext.detection.classical.profiles import connected_blocks, outlined_blocks
from overtext.detection.classical.pyramid import pyramid
from overtext.detection.svm import candidates as svm
from overtext.detection.svm import published_blocks
from overtext.geometry import Box
from overtext.results import Line
from overtext.strokes import runs

PHOTOGRAPH = skimage.data.camera()[::4, ::4].copy()


def filled(*boxes: Box) -> np.ndarray:
    mask = np.zeros((60, 120), np.uint8)
    for box in boxes:
        mask[box.slices] = 1
    return mask


def test_maximum_gradient_difference_follows_equation_1():
    across, down = adaboost.gradients(PHOTOGRAPH)
    assert np.array_equal(across[:, :-1], abs(np.diff(PHOTOGRAPH.astype(int), axis=1)))
    assert np.array_equal(down[:-1], abs(np.diff(PHOTOGRAPH.astype(int), axis=0)))
    windows = np.lib.stride_tricks.sliding_window_view(np.stack([across, down]), 5, axis=2)
    expected = windows.max(axis=(0, 3)) - windows.min(axis=(0, 3))
    assert np.array_equal(adaboost.maximum_gradient_difference(across, down)[:, 2:-2], expected)


def test_the_split_is_the_best_that_two_means_can_do():
    values, _ = adaboost.gradients(PHOTOGRAPH)

    def spread(upper):
        return sum(part.var() * part.size for part in (values[upper], values[~upper]))

    best = min(spread(values > threshold) for threshold in range(values.max()))
    assert spread(adaboost.split_clusters(values)[1] == 1) == pytest.approx(best)


@pytest.mark.parametrize("shade", [0, 90])
def test_a_flat_map_has_no_edges(shade):
    flat = np.full((20, 20), shade, np.uint8)
    assert not adaboost.split_clusters(flat)[1].any()
    assert not (flat > svm.entropic_threshold(flat)).any()


def test_the_entropic_threshold_maximises_both_entropies():
    counts = np.bincount(PHOTOGRAPH.ravel(), minlength=256)

    def entropy(part):
        shares = part[part > 0] / part.sum()
        return -(shares * np.log(shares)).sum()

    splits = range(PHOTOGRAPH.min(), PHOTOGRAPH.max())
    best = max(splits, key=lambda t: entropy(counts[: t + 1]) + entropy(counts[t + 1 :]))
    assert svm.entropic_threshold(PHOTOGRAPH) == best


def test_colour_edges_see_a_step_between_equal_greys():
    image = np.zeros((9, 10, 3), np.uint8)
    image[:, :5], image[:, 5:] = (0, 0, 200), (0, 102, 0)
    gradient = svm.colour_gradient(svm.sobel_responses(image))
    assert gradient[4, 4] == round(np.hypot(200, 102) / np.sqrt(3))
    assert gradient[4, 1] == 0


@pytest.mark.parametrize("box", [Box(20, 20, 70, 40), Box(0, 0, 50, 10), Box(70, 50, 120, 60)])
def test_even_kernels_neither_shift_a_block_nor_grow_it_to_the_border(box):
    assert np.array_equal(closing(filled(box), 30, 6), filled(box))
    assert np.array_equal(opening(filled(box), 12, 4), filled(box))


@pytest.mark.parametrize("find", [connected_blocks, outlined_blocks])
def test_a_block_inside_a_frame_is_found_and_the_hole_is_not(find):
    frame, island = Box(5, 5, 115, 55), Box(30, 25, 90, 35)
    mask = filled(frame) - filled(frame.grow(-5, -5)) + filled(island)
    assert sorted(box for box, _ in find(mask, min_width=3, min_height=3)) == [frame, island]


def test_profiles_are_cut_at_gaps_wider_than_the_bridge():
    profile = [9, 9, 0, 1, 0, 0, 0, 20]
    assert runs(profile, 0.05 * max(profile)) == [(0, 2), (7, 8)]
    assert runs(profile, 0, bridge=2) == [(0, 4), (7, 8)]
    assert runs([0, 0], 0.05) == []


def test_both_papers_part_two_rows_of_one_region():
    region, rows = Box(10, 10, 110, 45), [Box(10, 10, 110, 24), Box(10, 30, 110, 45)]
    assert list(adaboost.refine(filled(region), filled(*rows))) == rows
    assert list(svm.split_lines(filled(region), filled(*rows))) == rows


def test_the_rules_of_both_papers():
    sizes = [(10, 10), (9, 10), (40, 9), (17, 8), (16, 8), (40, 7), (100, 32), (100, 33)]
    boxes, everywhere = [Box(0, 0, *size) for size in sizes], np.ones((60, 120), np.uint8)
    assert [box[2:] for box in boxes if adaboost.has_text_geometry(box)] == [(10, 10), (100, 32), (100, 33)]
    assert [box[2:] for box in boxes if svm.obeys_rules(box, everywhere)] == [(40, 9), (17, 8), (100, 32)]
    assert not svm.obeys_rules(Box(0, 0, 100, 20), filled(Box(0, 0, 50, 20)))


def test_the_pyramid_reaches_large_text_and_maps_boxes_back():
    levels = list(pyramid(np.zeros((240, 352), np.uint8), 2, most_height=44))
    assert [level.pixels.shape for level in levels] == [(480, 704), (240, 352), (120, 176), (60, 88)]
    assert levels[2].restore(Box(10, 10, 180, 20)) == Box(20, 20, 352, 40)


def test_joining_gives_one_box_a_line():
    first, second = Box(10, 10, 200, 30), Box(10, 36, 150, 56)
    blocks = [
        Line(Box(10, 10, 120, 30), 0.9),
        Line(Box(130, 10, 200, 30), 0.9),
        Line(Box(12, 8, 118, 33), 0.6),
        Line(second, 0.9),
        Line(Box(10, 10, 200, 56), 0.55),
    ]
    assert [line.box for line in join(blocks)] == [first, second]


def test_near_repeats_are_dropped_however_far_apart_in_the_list():
    boxes = [Box(0, 20 * row, 100, 20 * row + 15) for row in range(300)]
    assert distinct(boxes + [box.shift(2, 1) for box in boxes]) == boxes
    assert distinct([]) == []


@pytest.mark.parametrize("error", [(-90, -4, 60, 5), (120, 3, -40, -3)])
def test_a_loose_or_short_block_is_fitted_to_the_ink(error):
    image = np.full((90, 600, 3), 60, np.uint8)
    ink = write(image, "The tide turns in the evening", 120, 25, 28, outline=False)
    fitted = fit_to_ink(image[..., 0].copy(), Box(*np.add(ink, error).tolist()))
    assert np.abs(np.subtract(fitted, ink)).max() <= 2


def test_the_published_pyramid_has_one_level_up_and_two_down_at_the_papers_frame_size(monkeypatch):
    heights, gradient = [], svm.colour_gradient
    monkeypatch.setattr(
        svm, "colour_gradient", lambda found: heights.append(len(found[0])) or gradient(found)
    )
    published_blocks(np.zeros((240, 352, 3), np.uint8))
    assert heights == [480, 240, 120, 60]
