"""The renderer's answers agree with its pictures. These need none of its fonts."""

import string
from random import Random

import cv2
import numpy as np
import pytest
from clips import background
from stills import bgr

from overtext.geometry import Box
from overtext.training.synthesis import lines, sheets
from overtext.training.synthesis.layout import TextBlock
from overtext.training.synthesis.notation import make_code, make_notation
from overtext.training.synthesis.recipes import BROAD
from overtext.training.synthesis.typesetting import EM, SetLine

BACKGROUNDS = [bgr(background((400, 300), seed)) for seed in range(2)]


def lettering():
    page = cv2.putText(
        np.zeros((80, 300), np.uint8), "Gangway", (9, 50), cv2.FONT_HERSHEY_SIMPLEX, 1.3, 255, 4
    )
    left, top, width, height = cv2.boundingRect(page)
    return page[top : top + height, left : left + width]


def test_notation_has_all_of_printable_ascii():
    rng = Random(1)
    made = [make_notation(lambda: "word", rng) for _ in range(3000)]
    made += [make_code(lambda: "word", 24, rng) for _ in range(300)]
    assert set("".join(made)) >= set(string.printable.strip())
    assert sum(" = " in text for text in made) > 100


@pytest.mark.parametrize("seed", range(6))
def test_a_sheet_changes_where_its_answers_say_and_nowhere_else(seed, monkeypatch):
    monkeypatch.setattr(sheets, "add_distractor", lambda *_: None)
    monkeypatch.setattr(sheets, "EMOJI_SHARE", 0)
    glyphs, sheet = lettering(), sheets.Sheet(BACKGROUNDS, BROAD, Random(seed))
    block = TextBlock(np.pad(glyphs, EM), [Box(0, 0, *glyphs.shape[::-1]).shift(EM, EM)], EM)
    before = sheet.picture.copy()
    assert sheet.add(block, 1, filmed=False)
    changed, answers = cv2.absdiff(sheet.picture, before).max(axis=2) > 2, sheet.answers
    assert not changed[answers.cover == 0].any()
    assert changed[answers.ink > 200].mean() > 0.8
    assert answers.cores.any()


def test_the_rough_box_of_a_drawn_line_is_around_its_ink(monkeypatch):
    monkeypatch.setattr(lines, "EMOJI_SHARE", 0)
    monkeypatch.setattr(lines, "RUNNING_ON_SHARE", 0)
    glyphs, rng = lettering(), Random(1)
    for _ in range(20):
        drawn = lines.show(SetLine(glyphs, False), "Gangway", "Latn", BACKGROUNDS, rng, (EM - 1, EM, EM))
        margins = np.subtract(drawn.image.shape[:2], glyphs.shape) // 2
        assert drawn.box.iou(Box(0, 0, *glyphs.shape[::-1]).shift(*margins[::-1].tolist())) > 0.45
