"""Reading one line to the letter."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from clips import CJK_FONT, WIDE_FONT, YELLOW, Style, background
from PIL import ImageFilter
from stills import OUTLINED, PRINTED, bgr, one_line, paste_turned

from overtext import Box, Options
from overtext.networks import RecognitionNetwork
from overtext.reading import NOTHING
from overtext.reading.engines import load_reader
from overtext.reading.lattice import Glyph, Lattice, spelled
from overtext.reading.shapes import Shapes
from overtext.reading.sizes import choose_sizes
from overtext.reading.spelling import choose_look_alikes, tidy
from overtext.reading.strips import cut
from overtext.rectify import corners_of
from overtext.results import DOUBTFUL_BELOW

STYLES = {
    "outlined": (replace(OUTLINED, font=CJK_FONT), None),
    "outlined on white": (replace(OUTLINED, font=CJK_FONT), 245),
    "printed": (replace(PRINTED, font=CJK_FONT), 240),
}


@pytest.fixture(scope="module")
def reader():
    return load_reader(Options())


@pytest.fixture
def looks(monkeypatch):
    """The strips that reach the network."""
    strips, run = [], RecognitionNetwork.__call__
    monkeypatch.setattr(
        RecognitionNetwork, "__call__", lambda self, strip: strips.append(strip) or run(self, strip)
    )
    return strips


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "text",
    [
        "I'll fill all 11 in, if I may.",
        "- Was it a lie?",
        "Well... so it goes...",
        "Sí, ¡claro! ¿Y tú?",
        "你听我说 明天早上出发",
        "真的吗？对不起，我来晚了。",
        "等一下……",
        "今夜はカードで払うらしい",
        "一",
        "二",
        "三",
    ],
)
def test_a_line_is_read_as_shown(reader, text, style):
    image, box = one_line(text, *STYLES[style])
    assert reader.read([bgr(image)], box).text == text


@pytest.mark.parametrize("text", ["¡Qué frío hace!", "♪ All of my days ♪", "It costs $19.50."])
def test_small_grey_text_is_read_as_shown(reader, text):
    image, box = one_line(text, Style(17, YELLOW, 1, font=WIDE_FONT))
    assert reader.read([np.asarray(image.convert("L"))], box).text == text


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        ("ちょっと", "ちよっと"),
        ("しよう", "しよう"),
        ("Oh well", "oh well"),
        ("oh well", "oh well"),
        ("I", "1"),
    ],
)
def test_the_ink_settles_characters_that_differ_in_size(shown, read):
    image, box = one_line(shown, replace(OUTLINED, font=CJK_FONT, size=40))
    strip = cut(bgr(image), box.grow(box.height // 4 * (len(read) == 1), 0), height=48, margin=0.2)
    step, rivals = strip.box.width / len(read), dict.fromkeys("ょOI", 0.1)
    places = ((strip.box.left + (n + 0.5) * step) / strip.pixels.shape[1] for n in range(len(read)))
    glyphs = [Glyph(character, place, 0.8, rivals) for character, place in zip(read, places, strict=True)]
    assert spelled(choose_sizes(glyphs, Shapes(strip))) == shown


def test_heavy_capitals_keep_their_spaces(reader):
    image, box = one_line(
        "WILL SAVE YOU A LOT", replace(OUTLINED, font="DejaVuSans-Bold.ttf", outline=6, size=34), 225
    )
    assert reader.read([bgr(image)], box).text == "WILL SAVE YOU A LOT"


def test_a_line_that_fills_its_picture_is_read(reader):
    image, box = one_line("Edge to edge", PRINTED, 255)
    assert reader.read([bgr(image.crop(box))], Box(0, 0, box.width, box.height)).text == "Edge to edge"


def test_a_stack_of_upright_letters_is_read_downward(reader):
    image, box = background((120, 200), seed=2), Box(50, 35, 70, 170)
    paste_turned(image, "\n".join("HOTEL"), (60, 100), 0, CJK_FONT)
    assert reader.read([bgr(image)], box, corners_of(box)).text == "HOTEL"


def test_a_box_that_ends_within_a_word_still_gives_the_word(reader):
    image, box = one_line("Where is my coat?", ground=90)
    assert reader.read([bgr(image)], box._replace(left=box.left + 20)).text == "Where is my coat?"


def test_a_clear_line_takes_one_look_and_is_sure(reader, looks):
    image, box = one_line("Nobody was watching.")
    assert reader.read([bgr(image)] * 3, box).confidence > DOUBTFUL_BELOW
    assert len(looks) == 1


def test_a_blurred_line_is_looked_at_again_and_stays_doubtful(reader, looks):
    image, box = one_line("Nobody was watching the door.", ground=60)
    reading = reader.read([bgr(image.filter(ImageFilter.GaussianBlur(4.7)))], box)
    assert reading.text
    assert reading.confidence < DOUBTFUL_BELOW
    assert len(looks) > 1


@pytest.mark.parametrize(
    "text",
    [
        "기차는 벌써 떠났어요",
        "조용히 해",
        "Поезд уже ушёл в 6:45.",
        "Нет",
        "غادر القطار في الساعة 10",
        "הרכבת יצאה",
        "Πού έβαλες τα κλειδιά;",
        "Chuyến tàu đã rời đi rồi",
    ],
)
def test_an_unknown_script_comes_back_unread(reader, text):
    image, box = one_line(text)
    reading = reader.read([bgr(image)], box)
    assert (reading.text, reading.unreadable) == (None, True)


def test_scenery_is_neither_text_nor_another_script(reader):
    scene = bgr(background((640, 360), seed=4))
    for top in range(20, 320, 30):
        reading = reader.read([scene], Box(top, top, top + 200, top + 26))
        assert reading.confidence < 0.5
        assert not reading.unreadable


@pytest.mark.parametrize("box", [Box(5, 5, 5, 9), Box(90, 90, 120, 99), Box(0, 0, 1, 1), Box(-9, -9, 70, 70)])
def test_an_odd_box_on_a_blank_picture_reads_as_nothing(reader, box):
    blank = np.zeros((40, 60), np.uint8)
    assert reader.read([blank], box) == reader.glance(blank, box) == NOTHING


def test_the_chance_of_a_text_sums_every_path_that_spells_it():
    alphabet = ["", "a", "b"]
    chances = np.random.default_rng(0).dirichlet(np.ones(3), 5)
    totals = {}
    for path in itertools.product(range(3), repeat=5):
        text = "".join(alphabet[index] for index, _ in itertools.groupby(path))
        totals[text] = totals.get(text, 0) + chances[range(5), path].prod()
    lattice = Lattice(chances, alphabet, 5)
    for text, total in totals.items():
        assert lattice.chance_of([Glyph(character, 0) for character in text]) == pytest.approx(total)


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("l'm sure l'11 go", "I'm sure I'll go"),
        ("lt wiII do", "It will do"),
        ("l'été, 5 l de lait", "l'été, 5 l de lait"),
        ("HE'LL FlND R00M 1O1", "HE'LL FIND ROOM 101"),
        ("Room 11, Henry II", "Room 11, Henry II"),
        ("入ロのコー力ード", "入口のコーカード"),
        ("0K, 0h no, 1'm at 0.5 or 0h 30", "OK, Oh no, I'm at 0.5 or 0h 30"),
        ("Channe1 9, file1.txt", "Channel 9, file1.txt"),
        ("ベンチで食ベる", "ベンチで食べる"),
    ],
)
def test_neighbours_choose_between_look_alikes(read, meant):
    rivals = dict.fromkeys("Il0O1口カべ", 0.1)
    assert spelled(choose_look_alikes([Glyph(character, 0, 0.8, rivals) for character in read])) == meant


@pytest.mark.parametrize("text", ["Win11", "a11y", "H2O", "B0B"])
def test_digits_that_the_recogniser_is_sure_of_stay_among_letters(text):
    rivals = dict.fromkeys("Il0O1", 0.01)
    assert spelled(choose_look_alikes([Glyph(character, 0, 0.99, rivals) for character in text])) == text


def test_a_look_alike_that_the_recogniser_ruled_out_is_not_chosen():
    assert spelled(choose_look_alikes([Glyph(character, 0) for character in "McIntyre"])) == "McIntyre"


@pytest.mark.parametrize(
    "text",
    ["cd ../up", "a..b", "Buy an iRobot today!", "1..9", "My iPhone broke!", "他在6:45到", "f(x), g(y)?"],
)
def test_tidying_leaves_right_text_alone(text):
    assert tidy(text) == text
