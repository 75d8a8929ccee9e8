"""Subtitle files. Whatever the picture said stays text: no player takes it for a tag or a time."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import StrEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from bidi import get_display

from overtext.errors import UsageError
from overtext.export.ass_styles import Styles, row_colours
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


class SubtitleFormat(StrEnum):
    SRT = "srt"
    VTT = "vtt"
    ASS = "ass"
    TXT = "txt"


def render(subtitles: Subtitles, format: SubtitleFormat, *, plain: bool = False) -> str:
    """`plain` leaves out the tags for italics and top cues, which YouTube and other sites show as text."""
    check_plain(format, plain)
    writers = {"srt": _srt, "vtt": _vtt, "ass": _ass, "txt": _txt}
    cues = sorted((cue for cue in subtitles.cues if _rows(cue)), key=lambda cue: cue.start)
    if plain:
        cues = [replace(cue, top=False, italic=False, slanted=()) for cue in cues]
    return "".join(writers[format](cues, subtitles.width, subtitles.height))


def check_plain(format: SubtitleFormat, plain: bool) -> None:
    if plain and format == SubtitleFormat.ASS:
        raise UsageError("--plain is for SRT and WebVTT; ASS is made of styles")


def _srt(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    for number, cue in enumerate(cues, 1):
        start, end = _times(cue, "{:02}:{:02}:{:02},{:03}", 1000)
        text = _tagged(cue, lambda text: SRT_MARKUP.sub(rf"\g<0>{WORD_JOINER}", _escape_ass(text)))
        place = r"{\an8}" if cue.top else ""
        yield f"{number}\n{start} --> {end}\n{place}{text}\n\n"


def _vtt(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in cues:
        start, end = _times(cue, "{:02}:{:02}:{:02}.{:03}", 1000)
        place = f" line:{min(100, max(0, 100 * cue.box.top // height))}%" if cue.top else ""
        text = _tagged(cue, lambda text: html.escape(_break_escapes(text), quote=False))
        yield f"{start} --> {end}{place}\n{text}\n\n"


def _tagged(cue: Cue, escape: Callable[[str], str]) -> str:
    text = "\n".join(_written(row, cue, escape, "<i>{}</i>") for row in _rows(cue))
    return f"<i>{text}</i>" if cue.italic else text


def _ass(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    styles = Styles(cues, width, height)
    yield styles.header()
    for cue in cues:
        start, end = _times(cue, "{}:{:02}:{:02}.{:02}", 100)
        names = [styles.name(cue, row.colour) for row in _rows(cue)]
        slant = r"\i1" * cue.italic
        # Taking up another style also ends italics.
        changes = (rf"\r{name}{slant}" * (name != above) for above, name in pairwise(names))
        text = r"\N".join(
            f"{{{commands}}}" * bool(commands) + _written(row, cue, _escape_ass, r"{{\i1}}{}{{\i0}}")
            for commands, row in zip([styles.position(cue) + slant, *changes], _rows(cue), strict=True)
        )
        yield f"Dialogue: 0,{start},{end},{names[0]},,0,0,0,,{text}\n"


def _txt(cues: list[Cue], width: int, height: int) -> Iterator[str]:
    for cue in cues:
        yield "\n".join(row.text for row in _rows(cue)) + "\n\n"


class _Row(NamedTuple):
    text: str
    colour: str | None
    slants: list[bool]
    """For each character, whether it is in italics while its cue is not."""


def _rows(cue: Cue) -> list[_Row]:
    """Without blank rows, which would end the cue."""
    rows, at = [], 0
    for line, colour in zip(cue.text.splitlines(keepends=True), row_colours(cue), strict=True):
        cleaned = CONTROLS.sub(" ", line)
        if text := cleaned.strip():
            first = at + cleaned.index(text)
            slants = [
                any(a <= first + n < b for a, b in cue.slanted) and not cue.italic for n in range(len(text))
            ]
            rows.append(_Row(text, colour, slants))
        at += len(line)
    return rows


def _written(row: _Row, cue: Cue, escape: Callable[[str], str], italics: str) -> str:
    runs = groupby(zip(row.text, row.slants, strict=True), key=lambda each: each[1])
    parts = ((slanted, escape("".join(character for character, _ in run))) for slanted, run in runs)
    text = "".join(italics.format(part) if slanted else part for slanted, part in parts)
    return RIGHT_TO_LEFT + text + END_OF_DIRECTION if _needs_direction(row.text, cue) else text


def _needs_direction(row: str, cue: Cue) -> bool:
    """A row that mixes directions follows the script that it was read in, or else most of its letters."""
    directions = Counter(map(unicodedata.bidirectional, row))
    leftward = directions["R"] + directions["AL"]
    if leftward and (cue.script in ("Arab", "Hebr") or leftward >= directions["L"]):
        return get_display(row, base_dir="L") != get_display(row, base_dir="R")
    return False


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
