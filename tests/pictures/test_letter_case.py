"""A Cyrillic row whose case the pixels leave open follows the rest of its video."""

import pytest

from overtext.reading import Reading
from overtext.reading.prior import settle


def last_of(*texts, confidence=0.05):
    sure = [Reading(text, 0.99, script="Cyrl") for text in texts[:-1]]
    return settle([*sure, Reading(texts[-1], confidence, script="Cyrl")])[-1].text


@pytest.mark.parametrize(
    ("before", "read", "meant"),
    [
        ("Паром уже ушёл.", "МЫ ЖДеМ ДО НОЧИ.", "Мы ждем до ночи."),
        ("Паром уйдёт без нас,", "еСЛИ МЫ ОПОЗдаеМ. ИДеМ!", "если мы опоздаем. Идем!"),
        ("Кто это был?", "- Я ВИДеЛ Олю из BBC.", "- Я видел Олю из BBC."),
        ("ПАРОМ УЖЕ УШЁЛ.", "мы сПИМ?", "МЫ СПИМ?"),
    ],
)
def test_ragged_case_becomes_that_of_the_other_lines(before, read, meant):
    assert last_of(before, read) == meant


def test_a_name_that_is_surely_read_keeps_its_capitals():
    assert last_of("Паром уже ушёл.", "Вот наш ГорСвет.", confidence=0.8) == "Вот наш ГорСвет."


def test_a_doubtful_sign_in_capitals_keeps_them():
    assert last_of("Паром уже ушёл.", "МОСТ ЗАКРЫТ") == "МОСТ ЗАКРЫТ"


def test_a_logo_that_comes_and_goes_counts_once():
    assert last_of(*["КАНАЛ"] * 5, "Паром ушёл.", "Как жаль.", "МЫ ЖДеМ.") == "Мы ждем."


def test_with_no_other_line_to_follow_the_reading_stands():
    assert last_of("МЫ ЖДеМ.") == "МЫ ЖДеМ."
