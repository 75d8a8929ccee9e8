"""Lines in a monospaced font, whose widths tell how many characters they have, and where the spaces are."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from statistics import median

from overtext.assembly.typography import Lettering, reach_in_ems, width_in_ems

SHORTEST = 5
"""Characters from which a line's width tells its pitch."""
BEARING, SLIP = 0.2, 0.6
"""Columns: that a line's ink leaves free at its two ends, and by which its width is measured wrongly."""
MISREAD = 0.2
"""Share of its columns that a line's text may lack, as when a run of spaces is read as one."""
EVIDENCE = 3
"""The lead, in lines, by which one pitch must explain their widths better than a proportional font does."""
ADVANCES = 0.48, 0.75
"""Ems. Those of monospaced fonts, as they are measured, lie between these."""
MOST_MENDED = 2
"""Spaces that a reading may have lost or made up."""
FIRST_BEARINGS, BLANK = (0.12, 0.3, 0.0), 0.3
"""Columns: that a first glyph may leave free, the likeliest first; and around the middle of an empty one."""


@lru_cache(maxsize=4096)
def columns_of(text: str | None) -> int:
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text or "")
    return wide + sum(not unicodedata.combining(each) for each in text or "")


def misfit(line: Lettering, pitch: float) -> float:
    """Columns by which it is wider than its text."""
    return line.box.width / pitch + BEARING - columns_of(line.text)


def is_measurable(line: Lettering) -> bool:
    return columns_of(line.text) >= SHORTEST and line.box.area > 0 and not line.quad


def pitch_of(lines: Sequence[Lettering]) -> float:
    """Pixels from column to column, if they are monospaced. They must be measurable."""
    rough = median(line.box.width / (columns_of(line.text) - BEARING) for line in lines)
    fitting = [line for line in lines if abs(misfit(line, rough)) < SLIP] or lines
    return sum(line.box.width for line in fitting) / sum(columns_of(line.text) - BEARING for line in fitting)


def are_monospaced(lines: Sequence[Lettering], pitch: float) -> bool:
    near = [line for line in lines if abs(misfit(line, pitch)) < MISREAD * columns_of(line.text)]
    if len(near) < EVIDENCE:
        return False
    widths = [(line.box.width, width_in_ems(line.text or "")) for line in near]
    em = median(line.box.height / sum(reach_in_ems(line.text or "")) for line in near)
    scale = median(pixels / ems for pixels, ems in widths)
    lead = sum(abs(misfit(line, pitch)) < SLIP for line in near)
    lead -= sum(abs(pixels - scale * ems) < SLIP * pitch for pixels, ems in widths)
    return ADVANCES[0] < pitch / em < ADVANCES[1] and lead >= max(EVIDENCE, len(near) / 5)


def respaced(text: str, width: int, gaps: Sequence[tuple[float, float]], pitch: float) -> str | None:
    """The text with a space in each empty column, if the others are as many as its characters.

    `gaps` are shares of the line's `width`.
    """
    glyphs = text.replace(" ", "")
    for bearing in FIRST_BEARINGS if columns_of(glyphs) == len(glyphs) else ():
        middles = [(column + 0.5 - bearing) * pitch for column in range(round(width / pitch + bearing + 0.1))]
        empty = [
            any(
                start * width <= middle - BLANK * pitch and middle + BLANK * pitch <= stop * width
                for start, stop in gaps
            )
            for middle in middles
        ]
        if empty.count(False) == len(glyphs):
            rest = iter(glyphs)
            spaced = "".join(" " if is_empty else next(rest) for is_empty in empty).strip()
            # Ink that was not seen can make the count right by chance, and then shifts every word.
            if len(_word_ends(spaced) ^ _word_ends(text)) <= MOST_MENDED:
                return spaced
    return None


def _word_ends(text: str) -> set[int]:
    return set(accumulate(map(len, text.split())))
