"""Subtitle files. Whatever the picture said stays text: no player takes it for a tag or a time."""

import html
import re
import statistics
from collections.abc import Iterator
from enum import StrEnum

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

FONT_SIZE_PER_INK = 1.2
"""An ASS font size is the height of a whole row, of which the ink fills about five sixths."""
ASS_HEADER = """\
[Script Info]
ScriptType: v4.00+
PlayResX: {width}
PlayResY: {height}
WrapStyle: 2
ScaledBorderAndShadow: yes

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, \
Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, \
MarginR, MarginV, Encoding
Style: Default,Arial,{size},&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,2,0,2,0,0,0,1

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
        text = "\n".join(SRT_MARKUP.sub(rf"\g<0>{WORD_JOINER}", _escape_ass(row)) for row in _rows(cue))
        place = r"{\an8}" if cue.top else ""
        yield f"{number}\n{start} --> {end}\n{place}{text}\n\n"


def _vtt(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in cues:
        start, end = _times(cue, "{:02}:{:02}:{:02}.{:03}", 1000)
        place = f" line:{min(100, max(0, 100 * cue.box.top // height))}%" if cue.top else ""
        text = html.escape("\n".join(map(_break_escapes, _rows(cue))), quote=False)
        yield f"{start} --> {end}{place}\n{text}\n\n"


def _ass(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    row_height = statistics.median([cue.box.height / len(_rows(cue)) for cue in cues] or [height / 20])
    yield ASS_HEADER.format(width=width, height=height, size=max(1, round(row_height * FONT_SIZE_PER_INK)))
    for cue in cues:
        start, end = _times(cue, "{}:{:02}:{:02}.{:02}", 100)
        anchor, y = (8, cue.box.top) if cue.top else (2, cue.box.bottom)
        place = rf"{{\an{anchor}\pos({round(cue.box.centre[0])},{y})}}"
        text = r"\N".join(map(_escape_ass, _rows(cue)))
        yield f"Dialogue: 0,{start},{end},Default,,0,0,0,,{place}{text}\n"


def _txt(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    for cue in cues:
        yield "\n".join(_rows(cue)) + "\n\n"


def _rows(cue: Cue) -> list[str]:
    """Without blank rows, which would end the cue."""
    rows = (CONTROLS.sub(" ", row).strip() for row in cue.text.splitlines())
    return [row for row in rows if row]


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
