"""Subtitle files. Whatever the picture said stays text: no player takes it for a tag or a time."""

import html
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum

from bidi import get_display

from overtext.results import Cue, Subtitles

WORD_JOINER = "\u2060"
"""Invisible, yet it breaks up anything that a player would obey."""
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
SRT_MARKUP = re.compile(r"<|&(?=#?\w+;)|-(?=->)|(?<=\d):(?=\d+:\d+[.,]\d)")
"""A tag, an entity, or part of a timing line. SRT has no escapes for them."""
ASS_ESCAPE = re.compile(r"\\(?=[Nnh]|$)")
"""A backslash that would make a line break or a hard space. Players render every format through ASS."""
WIDE_BRACES = str.maketrans("{}", "｛｝")
"""Players hide whatever stands between braces, and agree on no escape."""

RIGHT_TO_LEFT, END_OF_DIRECTION = "\u202b", "\u202c"
"""libass lays every row out from the left unless told, which puts an Arabic stop or dash at the wrong end."""

COLOUR = re.compile("#[0-9A-Fa-f]{6}")
WHITE_FROM, DARK_BELOW = 235, 70
"""Levels. Compression takes this much off white letters; and ink this dark needs a light outline."""
SIDE_MARGIN = 0.02
"""Of the width. A row that a correction made too long for the picture wraps here."""
FONT_SIZE_PER_INK = 1.2
"""An ASS font size is the height of a whole row, of which the ink fills about five sixths."""
ASS_HEADER = """\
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
Style: Default,Arial,{size},&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,2,0,2,\
{margin},{margin},0,1

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


class SubtitleFormat(StrEnum):
    SRT = "srt"
    VTT = "vtt"
    ASS = "ass"
    TXT = "txt"


def render(subtitles: Subtitles, format: SubtitleFormat) -> str:
    writers = {"srt": _srt, "vtt": _vtt, "ass": _ass, "txt": _txt}
    cues = sorted((cue for cue in subtitles.cues if _rows(cue)), key=lambda cue: cue.start)
    return "".join(writers[format](cues, subtitles.width, subtitles.height))


def _srt(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    for number, cue in enumerate(cues, 1):
        start, end = _times(cue, "{:02}:{:02}:{:02},{:03}", 1000)
        rows = (SRT_MARKUP.sub(rf"\g<0>{WORD_JOINER}", _escape_ass(row)) for row in _rows(cue))
        text = _slanted("\n".join(_directed(row, cue) for row in rows), cue)
        place = r"{\an8}" if cue.top else ""
        yield f"{number}\n{start} --> {end}\n{place}{text}\n\n"


def _vtt(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in cues:
        start, end = _times(cue, "{:02}:{:02}:{:02}.{:03}", 1000)
        place = f" line:{min(100, max(0, 100 * cue.box.top // height))}%" if cue.top else ""
        rows = (_directed(_break_escapes(row), cue) for row in _rows(cue))
        text = _slanted(html.escape("\n".join(rows), quote=False), cue)
        yield f"{start} --> {end}{place}\n{text}\n\n"


def _ass(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    row_height = statistics.median([cue.box.height / len(_rows(cue)) for cue in cues] or [height / 20])
    size = max(1, round(row_height * FONT_SIZE_PER_INK))
    yield ASS_HEADER.format(width=width, height=height, size=size, margin=round(width * SIDE_MARGIN))
    for cue in cues:
        start, end = _times(cue, "{}:{:02}:{:02}.{:02}", 100)
        anchor, y = (8, cue.box.top) if cue.top else (2, cue.box.bottom)
        commands = (
            rf"\an{anchor}\pos({round(cue.box.centre[0])},{y})" + r"\i1" * cue.italic + _ass_colours(cue)
        )
        text = r"\N".join(_directed(_escape_ass(row), cue) for row in _rows(cue))
        yield f"Dialogue: 0,{start},{end},Default,,0,0,0,,{{{commands}}}{text}\n"


def _ass_colours(cue: Cue) -> str:
    """Nothing for the style's own white. Dark letters would sink into its black outline."""
    if cue.colour is None or not COLOUR.fullmatch(cue.colour):
        return ""
    red, green, blue = bytes.fromhex(cue.colour[1:])
    if min(red, green, blue) >= WHITE_FROM:
        return ""
    dark = 0.299 * red + 0.587 * green + 0.114 * blue < DARK_BELOW
    return rf"\c&H{blue:02X}{green:02X}{red:02X}&" + r"\3c&HFFFFFF&" * dark


def _txt(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    for cue in cues:
        yield "\n".join(_rows(cue)) + "\n\n"


def _rows(cue: Cue) -> list[str]:
    """Without blank rows, which would end the cue."""
    rows = (CONTROLS.sub(" ", row).strip() for row in cue.text.splitlines())
    return [row for row in rows if row]


def _directed(row: str, cue: Cue) -> str:
    """A row that mixes directions follows the script that it was read in, or else most of its letters."""
    directions = Counter(map(unicodedata.bidirectional, row))
    leftward = directions["R"] + directions["AL"]
    if leftward and (cue.script in ("Arab", "Hebr") or leftward >= directions["L"]):
        shows_wrongly = get_display(row, base_dir="L") != get_display(row, base_dir="R")
        return RIGHT_TO_LEFT + row + END_OF_DIRECTION if shows_wrongly else row
    return row


def _slanted(text: str, cue: Cue) -> str:
    return f"<i>{text}</i>" if cue.italic else text


def _escape_ass(row: str) -> str:
    return _break_escapes(row).translate(WIDE_BRACES)


def _break_escapes(row: str) -> str:
    return ASS_ESCAPE.sub(rf"\g<0>{WORD_JOINER}", row)


def _times(cue: Cue, pattern: str, per_second: int) -> tuple[str, str]:
    """A player shows a cue on frames with start <= time < end, so only rounding down keeps both frames."""
    start, end = (round(time * 10**6) * per_second // 10**6 for time in (cue.start, cue.end))

    def written(units: int) -> str:
        seconds, fraction = divmod(units, per_second)
        return pattern.format(seconds // 3600, seconds // 60 % 60, seconds % 60, fraction)

    return written(start), written(max(end, start + 1))
