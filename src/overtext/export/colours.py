"""The few colours that a film's subtitles have, from the many that are measured."""

import math
import re
from collections import Counter
from collections.abc import Iterable

COLOUR = re.compile("#[0-9A-Fa-f]{6}")
WHITE = "#FFFFFF"
WHITE_FROM = 235
"""Levels. Compression takes this much off white letters."""
SAME_SHADE = 48
"""Levels in any channel by which two measurements of one colour differ."""
NAMES = {
    **{"White": WHITE, "Grey": "#999999", "Black": "#000000", "Yellow": "#FFFF30", "Orange": "#FF9920"},
    **{"Red": "#FF2020", "Pink": "#FF99CC", "Magenta": "#FF20FF", "Blue": "#3050FF", "Cyan": "#30E0FF"},
    "Green": "#30E030",
}


def shades(colours: Iterable[str | None]) -> dict[str | None, str]:
    """For each colour, the commonest that is like it. An unknown one counts as white."""
    found: dict[str | None, str] = {}
    kept: list[str] = []
    for colour, _ in Counter(colours).most_common():
        own = (
            colour.upper()
            if colour and COLOUR.fullmatch(colour) and min(levels(colour)) < WHITE_FROM
            else WHITE
        )
        found[colour] = next((other for other in kept if _are_alike(own, other)), own)
        kept += [own] * (found[colour] not in kept)
    return found


def levels(colour: str) -> bytes:
    """Red, green and blue."""
    return bytes.fromhex(colour[1:])


def name_of(colour: str) -> str:
    return min(NAMES, key=lambda name: math.dist(levels(NAMES[name]), levels(colour)))


def _are_alike(one: str, other: str) -> bool:
    return all(abs(a - b) <= SAME_SHADE for a, b in zip(levels(one), levels(other), strict=True))
