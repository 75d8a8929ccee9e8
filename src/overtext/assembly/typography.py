"""What a line's text and box tell of its type: the size of its font, and where its baseline runs."""

import math
import unicodedata
from functools import lru_cache
from typing import Protocol

from overtext.geometry import Box, Quad

WIDTHS = {
    **dict.fromkeys(" ijlI.,:;'’|!", 0.26),
    **dict.fromkeys('ftr()[]{}-/\\"', 0.35),
    **dict.fromkeys("mwMW%@—…", 0.84),
}
"""Ems, in an average proportional font."""
SMALL_LETTER, DIGIT, CAPITAL = 0.53, 0.56, 0.66
"""Ems, for the rest."""
X_HEIGHT, ASCENT, DESCENT = 0.56, 0.75, 0.2
"""Ems. Chinese characters span both the ascent and the descent."""
LOW = frozenset("acegmnopqrsuvwxyz.,:;=+-<>_~ авгджзиклмнопрстухцчшщъыьэюяαγεηικμνοπρσςτυφχψω")
TAILED = frozenset("gjpqy(){}[]|/@_,;çдруфцщβγζημξρςφχψ")
LAST_ALPHABETIC = "\u0530"
"""Latin, Greek and Cyrillic come before this."""
LONE_GLYPH = 1.5
"""Ems. A shorter line has no pitch to measure."""


class Lettering(Protocol):
    @property
    def box(self) -> Box: ...
    @property
    def quad(self) -> Quad | None: ...
    @property
    def text(self) -> str | None: ...


def font_size(line: Lettering) -> float:
    """Pixels. Its height and the pitch of its letters each have half the say."""
    length, thickness = _sides(line)
    ems = width_in_ems(line.text or "")
    by_height = thickness / sum(reach_in_ems(line.text or ""))
    return max(
        1.0, math.sqrt(by_height * min(2 * by_height, length / ems)) if ems > LONE_GLYPH else by_height
    )


def baseline(box: Box, text: str | None) -> float:
    up, down = reach_in_ems(text or "")
    return box.bottom - box.height * down / (up + down)


@lru_cache(maxsize=4096)
def width_in_ems(text: str) -> float:
    return sum(map(_width, text))


@lru_cache(maxsize=4096)
def reach_in_ems(text: str) -> tuple[float, float]:
    """How far its ink reaches above the baseline, and below it."""
    if not text or any(each > LAST_ALPHABETIC and each.isalpha() for each in text):
        return ASCENT, DESCENT
    return X_HEIGHT if LOW.issuperset(text) else ASCENT, 0 if TAILED.isdisjoint(text) else DESCENT


def _width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    if unicodedata.category(character) == "Mn":
        return 0
    usual = CAPITAL if character.isupper() else DIGIT if character.isdigit() else SMALL_LETTER
    return WIDTHS.get(character, usual)


def _sides(line: Lettering) -> tuple[float, float]:
    """Along its writing, and across it."""
    if not (quad := line.quad):
        return line.box.width, line.box.height
    sides = math.dist(quad[0], quad[1]), math.dist(quad[1], quad[2])
    return max(sides), min(sides)
