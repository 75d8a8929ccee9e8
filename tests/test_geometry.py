"""Boxes, checked against the sets of pixels that they stand for."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overtext.geometry import Box, enclose, move_quad

edges, sides = st.integers(-12, 12), st.integers(0, 12)
boxes = st.builds(lambda x, y, width, height: Box(x, y, x + width, y + height), edges, edges, sides, sides)


def pixels(box: Box) -> set[tuple[int, int]]:
    return set(product(range(box.left, box.right), range(box.top, box.bottom)))


@given(boxes, boxes)
def test_overlap_counts_common_pixels(one, other):
    common, either = pixels(one) & pixels(other), pixels(one) | pixels(other)
    assert pixels(one.intersect(other)) == common
    assert one.intersect(other).area == max(0, one.shared_rows(other)) * max(0, one.shared_columns(other))
    assert one.iou(other) == other.iou(one) == pytest.approx(len(common) / max(1, len(either)))
    assert one.share_inside(other) == pytest.approx(len(common) / max(1, len(pixels(one))))


@given(boxes, sides, sides)
def test_clipping_keeps_the_pixels_in_the_picture(box, width, height):
    clipped = box.clip(width, height)
    assert pixels(clipped) == {(x, y) for x, y in pixels(box) if 0 <= x < width and 0 <= y < height}
    assert min(clipped) >= 0  # A negative slice would wrap around.


@given(st.lists(boxes, min_size=1, max_size=4))
def test_the_enclosing_box_is_the_smallest(some):
    around = enclose(some)
    assert all(pixels(box) <= pixels(around) for box in some)
    assert all(edge in {box[side] for box in some} for side, edge in enumerate(around))


@given(boxes, st.floats(0.1, 4))
def test_scaling_there_and_back_loses_no_pixel(box, factor):
    back = box.scale(factor).scale(1 / factor)
    assert pixels(box) <= pixels(back)
    assert back.width <= box.width + 2 / factor + 2


@given(boxes, edges, edges)
def test_moves_undo_and_agree_with_quads(box, dx, dy):
    assert box.shift(dx, dy).shift(-dx, -dy) == box.grow(dx, dy).grow(-dx, -dy) == box
    moved = move_quad((box[:2], box[:2], box[2:], box[2:]), dx, dy, 2)
    assert Box(*moved[0], *moved[2]) == box.scale(2).shift(dx, dy)
