"""The styles of an ASS file: one for each colour and place, so that an edit is made only once."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from overtext.export.colours import levels, name_of, shades
from overtext.results import Cue

SIDE_MARGIN = 0.02
"""Of the width. A row that a correction made too long for the picture wraps here."""
FONT_SIZE_PER_INK = 1.2
"""An ASS font size is the height of a whole row, of which the ink fills about five sixths."""
IN_PLACE = 0.6
"""Font sizes by which a cue may miss its style's place. Its ink ends higher if it has no tails."""
DARK_BELOW = 70
"""Levels of luma. Letters this dark would sink into a black outline, so they get a white one."""
LEFT, CENTRE, TOP = 1, 2, 6
"""Alignments are numbered like the keys of a keypad: the top row's are 6 more than the bottom row's."""
HEADER = """\
[Script Info]
ScriptType: v4.00+
PlayResX: {width}
PlayResY: {height}
WrapStyle: 0
ScaledBorderAndShadow: yes

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, \
Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, \
MarginR, MarginV, Encoding
{styles}
[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""
STYLE = "Style: {},Arial,{},{fill},{fill},{outline},&H00000000,0,0,0,0,100,100,0,0,1,2,0,{},{},{},{},1\n"


class Place(NamedTuple):
    """Where most cues of the top, or of the bottom, stand."""

    top: bool
    flush_left: bool
    x: float
    """Of their left edge if they are flush left, else of their middle."""
    y: float
    """Of their outer edge."""

    def anchor_of(self, cue: Cue) -> tuple[float, float]:
        return cue.box.left if self.flush_left else cue.box.centre[
            0
        ], cue.box.top if self.top else cue.box.bottom


class Styles:
    def __init__(self, cues: Sequence[Cue], width: int, height: int) -> None:
        self._width, self._height = width, height
        heights = [cue.box.height / len(cue.text.splitlines()) for cue in cues]
        self._size = max(1, round(statistics.median(heights or [height / 20]) * FONT_SIZE_PER_INK))
        self._places = {
            top: self._usual_place([cue for cue in cues if cue.top == top], top) for top in (False, True)
        }
        self._shades = shades(colour for cue in cues for colour in row_colours(cue))
        self._names: dict[tuple[bool, str], str] = {}
        used = Counter((cue.top, self._shades[colour]) for cue in cues for colour in row_colours(cue))
        for top, shade in sorted(used, key=lambda style: (style[0], -used[style])) or [
            (False, shades([None])[None])
        ]:
            self._names[top, shade] = self._new_name(top, shade)

    def header(self) -> str:
        styles = "".join(self._definition(name, *style) for style, name in self._names.items())
        return HEADER.format(width=self._width, height=self._height, styles=styles)

    def name(self, cue: Cue, colour: str | None) -> str:
        """Of the style for one of its rows."""
        return self._names[cue.top, self._shades[colour]]

    def position(self, cue: Cue) -> str:
        """The command for a cue that stands apart from the others. Nothing for one that its style places."""
        place = self._places[cue.top]
        return "" if self._fits(cue, place) else r"\pos({:.0f},{:.0f})".format(*place.anchor_of(cue))

    def _usual_place(self, cues: list[Cue], top: bool) -> Place:
        if not cues:
            return Place(top, False, self._width / 2, self._height * (0.05 if top else 0.95))
        y = statistics.median_high(cue.box.top if top else cue.box.bottom for cue in cues)
        left = statistics.median_low(cue.box.left for cue in cues)
        centred, flush = Place(top, False, self._width / 2, y), Place(top, True, left, y)
        fitting = [sum(self._fits(cue, place) for cue in cues) for place in (centred, flush)]
        return flush if fitting[1] > max(1, fitting[0]) else centred

    def _fits(self, cue: Cue, place: Place) -> bool:
        x, y = place.anchor_of(cue)
        return max(abs(x - place.x), abs(y - place.y)) <= IN_PLACE * self._size

    def _new_name(self, top: bool, shade: str) -> str:
        is_first = all(other != top for other, _ in self._names)
        stem = "Default" if not self._names else "Top" if is_first else "Top" * top + name_of(shade)
        names = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(self._names) + 2))
        return next(name for name in names if name not in self._names.values())

    def _definition(self, name: str, top: bool, shade: str) -> str:
        place, (red, green, blue) = self._places[top], levels(shade)
        side = round(self._width * SIDE_MARGIN)
        return STYLE.format(
            name,
            self._size,
            (LEFT if place.flush_left else CENTRE) + TOP * top,
            max(0, round(place.x)) if place.flush_left else side,
            side,
            max(0, round(place.y if top else self._height - place.y)),
            fill=f"&H00{blue:02X}{green:02X}{red:02X}",
            outline="&H00FFFFFF" if 0.299 * red + 0.587 * green + 0.114 * blue < DARK_BELOW else "&H00000000",
        )


def row_colours(cue: Cue) -> tuple[str | None, ...]:
    """One for each row. A correction may have changed their number, and then the cue has one colour."""
    count = len(cue.text.splitlines())
    return cue.colours if len(cue.colours) == count else (cue.colour,) * count
