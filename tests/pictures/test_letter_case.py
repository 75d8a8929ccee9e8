"""A Cyrillic row that was read in a jumble of both cases gets one."""

import pytest

from overtext.reading import Reading
from overtext.reading.prior import settle

SPEECH = ["Паром уже ушёл.", "Как жаль.", "Кто там?"]
SHOUTING = [text.upper() for text in SPEECH]


def after(texts, read, confidence=0.05):
    sure = [Reading(text, 0.99, script="Cyrl") for text in texts]
    return settle([*sure, Reading(read, confidence, script="Cyrl")])[-1].text


@pytest.mark.parametrize(
    ("before", "read", "meant"),
    [
        ([], "МЫ ЖДеМ ДО НОЧИ.", "Мы ждем до ночи."),
        (SPEECH, "МОСТ ЗАКРыТ", "МОСТ ЗАКРЫТ"),
        (SPEECH, "- КТО ТУТ СПИт? ВЫ ИЗ BBC?", "- Кто тут спит? Вы из BBC?"),
        (SPEECH, "БҮГІН КҮН СУЫҚ еДІ.", "Бүгін күн суық еді."),
        (SHOUTING, "мы СПиМ С iPad.", "МЫ СПИМ С iPad."),
    ],
)
def test_letters_with_two_shapes_decide_and_else_the_other_lines(before, read, meant):
    assert after(before, read) == meant


@pytest.mark.parametrize(
    ("last", "first_word"),
    [("Паром уйдёт,", "пусть"), ("Паром уйдёт и", "пусть"), ("Анна Лисова", "Пусть"), ("КАНАЛ 5", "Пусть")],
)
def test_a_row_that_carries_on_a_sentence_begins_small(last, first_word):
    assert after([*SPEECH, last], "ПУСТЬ ЖДеТ.") == f"{first_word} ждет."


@pytest.mark.parametrize(
    "read", ["Счёт открыт в ГорБанке.", "Он из СПбГУ", "8 МВт", "В США И ООН", "ЕС и США", "МОСТ ЗАКРЫТ"]
)
def test_names_units_and_signs_keep_their_capitals(read):
    assert after(SPEECH, read) == read


def test_a_sure_reading_stands():
    assert after(SPEECH, "ГОСТы И СНиПы", confidence=0.8) == "ГОСТы И СНиПы"


def test_a_logo_settles_nothing_however_often_it_shows():
    assert after(["КАНАЛ"] * 5, "МЫ СПиМ ТУТ.") == "МЫ СПиМ ТУТ."
