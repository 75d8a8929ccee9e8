"""Reading one line to the letter."""

from dataclasses import replace

import numpy as np
import pytest
from clips import CJK_FONT, WIDE_FONT, YELLOW, Style, background, load_font
from PIL import Image, ImageDraw, ImageFilter
from stills import OUTLINED, PRINTED, bgr, one_line, paste_turned

from overtext import Box, Options
from overtext.networks import WIDEST_PIECE, Trunk
from overtext.reading import NOTHING
from overtext.reading.engines import load_reader
from overtext.reading.look_alikes import same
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
    strips, run = [], Trunk.__call__
    monkeypatch.setattr(Trunk, "__call__", lambda self, strip: strips.append(strip) or run(self, strip))
    return strips


def misread(reader, texts, *look):
    """Any model slips on some line, so these tests allow a few slips among many."""
    drawn = ((text, *one_line(text, *look)) for text in texts)
    read = ((text, reader.read([bgr(image)], box).text) for text, image, box in drawn)
    return [(text, reading) for text, reading in read if reading != text]


def test_lines_are_read_as_shown(reader):
    texts = [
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
    ]
    wrong = [each for look in STYLES.values() for each in misread(reader, texts, *look)]
    assert len(wrong) <= 2, wrong


def test_small_grey_text_is_read_as_shown(reader):
    texts = [
        "¡Qué frío hace!",
        "♪ All of my days ♪",
        "It costs $19.50.",
        "Wait for me here.",
        "Zwölf Äpfel",
        "Who? Me?",
    ]
    drawn = (one_line(text, Style(17, YELLOW, 1, font=WIDE_FONT)) for text in texts)
    read = [reader.read([np.asarray(image.convert("L"))], box).text for image, box in drawn]
    assert len(set(texts) - set(read)) <= 1, read


def test_most_lines_of_code_and_sums_are_exact(reader):
    lines = [
        *(
            "k = 48",
            "total += price * 3",
            "if (a <= b) {",
            "items[0] = None",
            "x = y / 2 + 7",
            "self._size = 9",
        ),
        *(
            "return {key: value}",
            "a && b || c",
            "mail@site.org",
            "#include <math.h>",
            "50% = 1/2",
            "left → right",
        ),
    ]
    wrong = misread(reader, lines, replace(PRINTED, font="DejaVuSansMono.ttf"), 240)
    assert len(wrong) <= 2, wrong


def test_heavy_capitals_keep_their_spaces(reader):
    image, box = one_line(
        "WILL SAVE YOU A LOT", replace(OUTLINED, font="DejaVuSans-Bold.ttf", outline=6, size=34), 225
    )
    assert reader.read([bgr(image)], box).text == "WILL SAVE YOU A LOT"


def test_a_very_long_line_is_read_whole(reader, looks):
    text = " ".join(f"the pier of {1900 + 7 * n} still stands," for n in range(9))
    image = Image.new("RGB", (2400, 50), "white")
    (pen := ImageDraw.Draw(image)).text((20, 15), text, "black", font := load_font(WIDE_FONT, 16))
    assert reader.read([bgr(image)], Box(*pen.textbbox((20, 15), text, font))).text == text
    assert looks[0].shape[1] > 2 * WIDEST_PIECE


def test_a_line_that_fills_its_picture_is_read(reader):
    image, box = one_line("Edge to edge", PRINTED, 255)
    assert reader.read([bgr(image.crop(box))], Box(0, 0, box.width, box.height)).text == "Edge to edge"


def test_a_stack_of_upright_letters_is_read_downward(reader):
    image, box = background((120, 200), seed=2), Box(50, 35, 70, 170)
    paste_turned(image, "\n".join("HOTEL"), (60, 100), 0, CJK_FONT)
    assert reader.read([bgr(image)], box, corners_of(box)).text == "HOTEL"


def test_a_long_vowel_stands_upright_in_a_column(reader):
    image, box = background((120, 260), seed=2), Box(47, 45, 73, 215)
    paste_turned(image, "\n".join("ケ丨キとコ"), (60, 130), 0, CJK_FONT)
    assert reader.read([bgr(image)], box, corners_of(box)).text == "ケーキとコ"


def test_a_box_that_ends_within_a_word_still_gives_the_word(reader):
    image, box = one_line("Where is my coat?", ground=90)
    assert reader.read([bgr(image)], box._replace(left=box.left + 20)).text == "Where is my coat?"


def test_a_stop_that_the_box_leaves_out_is_read(reader):
    image, box = one_line("We are almost there .", ground=90)
    short = one_line("We are almost there", ground=90)[1].width
    assert reader.read([bgr(image)], box._replace(right=box.left + short)).text.endswith(".")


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


def test_a_line_that_only_our_head_sees_is_no_error(reader, monkeypatch):
    run = Trunk.__call__

    def blind(self, strip):
        symbols, probabilities, features = run(self, strip)
        return symbols[:1], np.ones((len(probabilities), 1)), features

    monkeypatch.setattr(Trunk, "__call__", blind)
    image, box = one_line("ありがとうございます", replace(OUTLINED, font=CJK_FONT))
    assert reader.read([bgr(image)], box) == NOTHING


def test_scenery_is_neither_text_nor_another_script(reader):
    scene = bgr(background((640, 360), seed=4))
    for top in range(20, 320, 30):
        reading = reader.read([scene], Box(top, top, top + 200, top + 26))
        assert (reading.text, reading.unreadable) == (None, False)


@pytest.mark.parametrize("box", [Box(5, 5, 5, 9), Box(90, 90, 120, 99), Box(0, 0, 1, 1), Box(-9, -9, 70, 70)])
def test_an_odd_box_on_a_blank_picture_reads_as_nothing(reader, box):
    blank = np.zeros((40, 60), np.uint8)
    assert reader.read([blank], box) == NOTHING


def test_names_look_alikes_and_accents_are_read_as_shown(reader):
    texts = [
        "Ask McIntosh about it.",
        "iPlayback is gone!",
        "Buy an iRobot today!",
        "Room 11, Win11",
        "l'été, 5 litres de lait",
        "Oh well, Channel 9",
        "„Zażółć gęś”, mówi.",
        "Ještě šťávu, Luďku?",
        "Işığı açık bırakın.",
        "ȚARA ȘI ORAȘUL",
        "Chuyến tàu đã rời đi rồi.",
    ]
    looks = (replace(OUTLINED, font=font) for font in ("DejaVuSans.ttf", "NotoSans-Regular.ttf"))
    wrong = [
        pair for look in looks for pair in misread(reader, texts, look) if same(pair[1]) != same(pair[0])
    ]
    assert len(wrong) <= 1, wrong


@pytest.mark.parametrize("text", ["ちょっと待って", "しようがない", "入口のカード", "ベンチで食べる"])
def test_kana_are_told_from_those_of_another_size_and_from_kanji(reader, text):
    image, box = one_line(text, replace(OUTLINED, font=CJK_FONT))
    assert reader.read([bgr(image)], box).text == text


def test_letters_that_stand_wide_apart_are_still_one_word(reader):
    image = background((520, 90), seed=3)
    font, pen, left = load_font("DejaVuSans-Bold.ttf", 30), ImageDraw.Draw(image), 40
    for letter in "NATURE REPORT":
        pen.text((left, 25), letter, "white", font, stroke_width=2, stroke_fill="black")
        left += font.getlength(letter) + 8
    assert reader.read([bgr(image)], Box(40, 30, round(left) - 8, 54)).text == "NATURE REPORT"


def test_small_print_takes_one_look_however_doubtful(reader, looks):
    image, box = one_line("Terms and conditions apply", replace(PRINTED, size=8), 240)
    reading = reader.read(
        [bgr(image.filter(ImageFilter.GaussianBlur(0.8)))], box._replace(top=box.bottom - 8)
    )
    assert reading.confidence < DOUBTFUL_BELOW
    assert len(looks) == 1


@pytest.mark.parametrize("initials", ["NRK", "RTL", "ZDF"])
def test_the_spaced_initials_of_a_logo_are_one_word(reader, initials):
    image = Image.new("RGB", (120, 50), "navy")
    font, pen = load_font("DejaVuSans-Bold.ttf", 13), ImageDraw.Draw(image)
    for left, letter in zip(range(30, 90, 14), initials, strict=False):
        pen.text((left + 8, 25), letter, "white", font, anchor="mm")
    assert reader.read([bgr(image)], Box(32, 20, 72, 30)).text == initials


def test_a_unit_in_smaller_type_is_part_of_the_line(reader):
    image = Image.new("RGB", (140, 50), "black")
    pen = ImageDraw.Draw(image)
    pen.text((60, 30), "128", "white", load_font("DejaVuSans-Bold.ttf", 17), anchor="rs")
    pen.text((62, 30), "BPM", "white", load_font("DejaVuSans-Bold.ttf", 9), anchor="ls")
    assert reader.read([bgr(image)], Box(25, 17, 85, 31)).text.replace(" ", "") == "128BPM"


@pytest.mark.parametrize(("font", "italic"), [("NotoSans-Regular.ttf", False), ("NotoSans-Italic.ttf", True)])
def test_italics_are_told(reader, font, italic):
    image, box = one_line("A voice on the radio.", replace(OUTLINED, font=font))
    assert reader.read([bgr(image)], box).italic == italic


def test_a_sung_line_is_no_more_doubtful_than_another(reader):
    image, box = one_line("♪ Row me over the water ♪", replace(OUTLINED, font=WIDE_FONT))
    reading = reader.read([bgr(image)], box)
    assert reading.text == "♪ Row me over the water ♪"
    assert reading.confidence > DOUBTFUL_BELOW
