"""The lines of one video help each other."""

import pytest

from overtext.reading import Reading
from overtext.reading.habits import in_one_hand

OPEN = Reading("Ask llse about it.", 0.55, others=(("Ask Ilse about it.", 0.6),))


def texts(*readings):
    return [reading.text for reading in in_one_hand(readings)]


def test_a_name_that_is_sure_in_one_line_settles_another():
    _, settled = in_one_hand([Reading("Ilse has the key.", 0.98), OPEN])
    assert settled.text == "Ask Ilse about it."
    assert 0.55 < settled.confidence < 0.9


def test_lines_that_share_a_doubt_do_not_settle_each_other():
    twin = Reading("Thanks, llse.", 0.6, others=(("Thanks, Ilse.", 0.5),))
    assert [(each.text, each.confidence) for each in in_one_hand([OPEN, twin])] == [
        (OPEN.text, 0.55),
        (twin.text, 0.6),
    ]


def test_a_text_gains_nothing_by_having_fewer_words():
    assert texts(Reading("I am here", 0.8, others=(("1 am here", 0.2), ("I amhere", 0.2)))) == ["I am here"]


def test_clear_pixels_outweigh_a_word_that_recurs():
    clear = Reading("A cold bath.", 0.9, others=(("A gold bath.", 0.05),))
    assert texts(Reading("All that gold!", 0.99), clear)[1] == clear.text


def test_characters_recur_where_no_spaces_mark_the_words():
    unsure = Reading("去找土兵吧", 0.5, others=(("去找士兵吧", 0.7),))
    assert texts(Reading("士兵都走了", 0.99), unsure)[1] == "去找士兵吧"


def test_two_hiragana_are_no_word():
    unsure = Reading("きょうは雨だ", 0.6, others=(("きようは雨だ", 0.3),))
    assert texts(Reading("そうしよう", 0.99), unsure)[1] == unsure.text


@pytest.mark.parametrize(
    ("read", "written"),
    [
        (["你去哪儿?", "真的吗？"], ["你去哪儿？", "真的吗？"]),
        (["谁?", "在哪?", "是吗?", "真的？"], ["谁?", "在哪?", "是吗?", "真的?"]),
        (["(笑）", "OK?"], ["（笑）", "OK?"]),
        (["彼の犬 (二匹) も", "Tom (left) is"], ["彼の犬（二匹）も", "Tom (left) is"]),
        (["(東京 2020)", "(NHK ニュース）"], ["（東京 2020）", "(NHK ニュース)"]),
    ],
)
def test_marks_take_the_width_that_the_video_gives_them(read, written):
    assert texts(*(Reading(text, 0.95) for text in read)) == written
