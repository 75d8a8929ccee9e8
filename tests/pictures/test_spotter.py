import numpy as np
import pytest
from clips import Style, Text, background
from PIL import Image
from stills import bgr, paste_turned

from overtext.detection.spotter import CELL, Spotter, spots_from_maps
from overtext.geometry import Box

FRAME = 640, 360


@pytest.fixture(scope="module")
def spotter():
    return Spotter()


def written(image, text, style):
    line = Text(text, 0, 1, style)
    line.draw(image, 0)
    return line.boxes(image.size)[0]


def spot_over(spots, ink):
    found = max(spots, key=lambda spot: ink.share_inside(spot.box))
    assert ink.share_inside(found.box) > 0.7
    return found


@pytest.mark.parametrize(
    ("text", "size"), [("PLATFORM 4 CLOSED", 8), ("Fresh bread daily", 20), ("SALE", 130)]
)
def test_a_row_is_spotted_with_its_height(spotter, text, size):
    image = background(FRAME, seed=3)
    ink = written(image, text, Style(size=size, y=0.6, outline=0))
    spot = spot_over(spotter.spot(bgr(image)), ink)
    assert ink.height / 1.6 < spot.height < ink.height * 1.6
    assert spot.box.area < 2 * ink.grow(CELL, CELL).area


def test_a_pale_logo_is_spotted(spotter):
    ground = background(FRAME, seed=5)
    image = ground.copy()
    ink = written(image, "HARBOUR TV", Style(size=18, y=0.15, outline=0))
    assert spot_over(spotter.spot(bgr(Image.blend(ground, image, 0.3))), ink)


def test_a_tilted_row_is_spotted(spotter):
    image = background(FRAME, seed=3)
    paste_turned(image, "Garden centre", (300, 180), 30)
    assert spot_over(spotter.spot(bgr(image)), Box(250, 150, 350, 210))


def test_scenery_and_stripes_have_no_spots(spotter):
    image = bgr(background(FRAME, seed=3))
    image[200:230, 100:500][:, np.arange(400) % 9 < 3] = 240
    assert spotter.spot(image) == []


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (5, 700), (333, 17)])
def test_a_plain_picture_of_any_size_has_no_spots(spotter, shape):
    assert spotter.spot(np.full((*shape, 3), 90, np.uint8)) == []


def test_a_patch_needs_a_peak_and_is_cut_to_the_frame():
    probabilities, log_heights = np.zeros((2, 8, 8), np.float32)
    probabilities[1, 1:4] = 0.2
    probabilities[4, 3:], log_heights[4] = (0.2, 0.95, 0.2, 0.2, 0.2), 4
    probabilities[7, 0] = 1
    [spot] = spots_from_maps(probabilities, log_heights, Box(0, 0, 60, 50))
    assert spot.box == Box(24, 32, 60, 40)
    assert (spot.height, spot.score) == pytest.approx((16, 0.95))


def test_small_print_that_touches_a_headline_is_a_spot_of_its_own():
    probabilities, log_heights = np.zeros((2, 12, 20), np.float32)
    probabilities[1:9, 2:18], log_heights[:8], log_heights[8:] = 0.95, 6, 3
    small, headline = spots_from_maps(probabilities, log_heights, Box(0, 0, 160, 96))
    assert (headline.box, small.box) == (Box(16, 8, 144, 64), Box(16, 64, 144, 72))
    assert (headline.height, small.height) == pytest.approx((64, 8))
