"""What the shipped ink network sees, and the lines that are made of it."""

import numpy as np
import pytest
from clips import BLACK, WHITE, Style, Text, background
from PIL import Image
from stills import bgr

from overtext.detection.ink.detector import InkDetector
from overtext.detection.ink.lines import joined
from overtext.geometry import Box
from overtext.media.planes import Planes, crop
from overtext.results import Line

FRAME = Box(0, 0, 640, 360)


@pytest.fixture(scope="module")
def detector():
    return InkDetector()


def drawn(text, ground=None):
    image = Image.new("RGB", FRAME[2:], ground) if ground else background(FRAME[2:], 3)
    text.draw(image, 0)
    return image


@pytest.mark.parametrize(
    ("style", "ground"),
    [
        (Style(size=30), None),
        (Style(size=30, colour=BLACK, outline=0), WHITE),
        (Style(size=30, colour=(170, 170, 170), outline=0), (135, 135, 135)),
    ],
    ids=["outlined", "dark", "pale"],
)
def test_the_ink_is_the_glyphs(detector, style, ground):
    text = Text("Ink on any ground", 0, 1, style)
    glyphs = np.asarray(drawn(Text(text.text, 0, 1, Style(size=30, outline=0)), BLACK))[..., 0] > 128
    ink = detector.see(Planes.of(bgr(drawn(text, ground))), 1).ink(FRAME) > 128
    assert (ink & glyphs).sum() / (ink | glyphs).sum() > 0.55


def test_a_line_in_colour_alone_is_found(detector):
    text = Text("Ink on any ground", 0, 1, Style(size=30, colour=(40, 90, 250), outline=0))
    [line], [box] = detector.detect(bgr(drawn(text, (150, 80, 30)))), text.boxes()
    assert line.box.iou(box) > 0.7


def test_the_cover_takes_in_the_outline(detector):
    image = drawn(Text("Outlined words", 0, 1, Style(size=34, outline=4)))
    changed = (np.asarray(image) != np.asarray(background(FRAME[2:], 3))).any(axis=2)[::2, ::2]
    cover = detector.see(Planes.of(bgr(image)), 1).cover > 128
    assert cover[changed].mean() > 0.9
    assert cover.sum() < 2 * changed.sum()


@pytest.mark.parametrize("words", ["- Quietly, now...", "Ở đây ẩm ướt.", "ÉTÉ À ORLÉANS", "第一班船。"])
@pytest.mark.parametrize("size", [16, 30, 60])
def test_a_box_holds_every_mark(detector, words, size):
    text = Text(words, 0, 1, Style(size=size, y=0.6))
    [line], [box] = detector.detect(bgr(drawn(text))), text.boxes()
    assert box.share_inside(line.box.grow(2 + size // 12, 2 + size // 12)) > 0.98
    assert line.box.iou(box) > 0.7


def test_a_tilted_line_has_its_corners(detector):
    page = drawn(Text("Leaning to one side", 0, 1, Style(colour=BLACK, outline=0, y=0.5)), WHITE)
    [line] = detector.detect(bgr(page.rotate(12, Image.Resampling.BICUBIC, fillcolor=WHITE)))
    (left, top), (right, higher), *_ = line.quad
    assert np.degrees(np.arctan2(top - higher, right - left)) == pytest.approx(12, abs=2)


def test_words_of_one_row_are_joined_and_other_rows_are_not():
    boxes = Box(10, 10, 90, 30), Box(105, 13, 150, 30), Box(10, 34, 90, 54), Box(300, 10, 380, 30)
    lines = joined([Line(box, 0.9) for box in boxes])
    assert {line.box for line in lines} == {Box(10, 10, 150, 30), *boxes[2:]}


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (701, 5), (33, 47)])
def test_pictures_of_any_shape(detector, shape):
    assert detector.detect(np.zeros((*shape, 3), np.uint8)) == []


@pytest.mark.parametrize("box", [Box(-2, -1, 2, 2), Box(2, 1, 7, 6), Box(5, 5, 8, 7), Box(-6, 0, -2, 9)])
def test_a_crop_repeats_the_rim(box):
    image = np.arange(12, dtype=np.uint8).reshape(3, 4)
    assert np.array_equal(crop(image, box), np.pad(image, 9, "edge")[box.shift(9, 9).slices])


def test_the_method_reads_a_picture_and_draws_its_map(overtext, tmp_path):
    drawn(Text("Found by ink alone.", 0, 1)).save(picture := tmp_path / "a.png")
    assert (
        "Found by ink alone."
        in overtext("detect", picture, "--method", "ink", "--explain", tmp_path / "why").stdout
    )
    [sheet] = (tmp_path / "why").iterdir()
    assert Image.open(sheet).width > 2 * FRAME.width
