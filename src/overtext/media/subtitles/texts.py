"""Decoding a text stream. FFmpeg turns every kind into the events of ASS."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import av

from overtext.media.subtitles import Demuxed
from overtext.media.subtitles.pictures import LONGEST_CUE
from overtext.results import Span, merged_spans

FIELDS_BEFORE_TEXT, STYLE_FIELD = 8, 2
"""Of an event: order, layer, style, name, three margins and effect."""
TOP_ROW = "789"
"""Alignments are numbered like the keys of a keypad."""
OVERRIDES = re.compile(r"(?<!\\)\{([^}]*)\}")
COMMAND = re.compile(r"\\(an|i|p|1?c|r)(?![a-z])([^\\]*)")
ESCAPES = {r"\N": "\n", r"\n": " ", r"\h": " ", r"\{": "{", r"\}": "}"}


@dataclass(frozen=True)
class Look:
    italic: bool = False
    colour: str | None = None
    top: bool = False


class Run(NamedTuple):
    """Text of one look. It may hold newlines."""

    text: str
    look: Look


class Event(NamedTuple):
    start: float
    end: float
    runs: list[Run]


def decode_texts(demuxed: Demuxed) -> tuple[list[Event], tuple[Span, ...]]:
    """The events, and the times that were lost."""
    codec: Any = av.CodecContext.create(demuxed.codec, "r")
    codec.extradata = demuxed.header or None
    codec.open()
    styles = dict(_styles((codec.subtitle_header or b"").decode(errors="replace")))
    events, lost = [], list(demuxed.lost)
    for packet, following in pairwise([*demuxed.packets, None]):
        assert packet is not None
        until = following.time if following and following.time > packet.time else packet.time + LONGEST_CUE
        end = packet.time + packet.duration if packet.duration else min(until, packet.time + LONGEST_CUE)
        span = Span(max(0.0, packet.time), max(0.0, round(end, 6)))
        try:
            decoded = codec.decode2(av.Packet(packet.data))
        except av.FFmpegError:  # as for text that is not UTF-8
            lost.append(span)
            continue
        for each in decoded.rects if decoded and span.end > span.start else ():
            fields = each.ass.decode(errors="replace").split(",", FIELDS_BEFORE_TEXT)
            if len(fields) > FIELDS_BEFORE_TEXT:
                events.append(Event(*span, list(_runs(fields[-1], styles, fields[STYLE_FIELD]))))
    return events, merged_spans(lost)


def _styles(header: str) -> Iterator[tuple[str, Look]]:
    names: list[str] = []
    for line in header.splitlines():
        key, _, rest = line.partition(":")
        values = [value.strip() for value in rest.split(",")]
        if key == "Format":
            names = values
        elif key == "Style":
            style = dict(zip(names, values, strict=False))
            italic, top = style.get("Italic", "0") != "0", style.get("Alignment") in list(TOP_ROW)
            yield style.get("Name", ""), Look(italic, _colour(style.get("PrimaryColour", "")), top)


def _runs(text: str, styles: dict[str, Look], style: str) -> Iterator[Run]:
    look = base = styles.get(style, Look())
    is_drawing = False
    for place, part in enumerate(OVERRIDES.split(text)):
        if place % 2 == 0 and part and not is_drawing:
            yield Run(re.sub(r"\\[Nnh{}]", lambda escape: ESCAPES[escape[0]], part), look)
        for command, value in COMMAND.findall(part) if place % 2 else ():
            if command == "p":
                is_drawing = value.strip() not in ("", "0")
            elif command == "i":
                look = replace(look, italic=value.strip() == "1" if value else base.italic)
            elif command == "an":
                look = replace(look, top=value.strip() in list(TOP_ROW))
            elif command == "r":
                look = replace(styles.get(value, base), top=look.top)
            else:
                look = replace(look, colour=_colour(value) or base.colour)


def _colour(written: str) -> str | None:
    """From &HBBGGRR, which may have a transparency in front and lack its leading zeros."""
    found = re.match(r"&H([0-9A-Fa-f]{1,8})", written)
    return "#" + int(found[1], 16).to_bytes(4, "little")[:3].hex().upper() if found else None
