"""A scan as Markdown, to be read like the notes of a lecture or a news programme."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator

from overtext.results import Block, Role, Scan

TOGETHER = 0.5
"""Seconds. The blocks of one slide come and go within this of each other, even through a fade."""
LONGEST_TICK = 1.5
"""Seconds. A figure that stays for longer may be what a slide is there to show."""
FURNITURE_TURNS = 3
"""What stays while so many slides come is a footer or a programme's name, and is given only once."""
LISTS = {
    Role.TICKER: "Ticker",
    Role.SUBTITLE: "Subtitles",
    Role.SCENE: "Filmed text",
    Role.WATERMARK: "Logos and watermarks",
}
"""The roles that are listed after the slides, under these headings."""
REPEATS_LISTED = 5
BULLET = re.compile(r"^(?:[•·▪■●○◦►▶➢‣]\s*|[-–*]\s+)(?=\S)")
MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]|(?<=\d)[.)](?=\s|$)")
"""What CommonMark or GitHub would obey."""
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

Slide = list[Block]
Shown = tuple[float, Slide]
"""With the time at which it appears."""


def markdown_record(scan: Scan) -> str:
    """Each slide or banner once, under the time at which it first shows; then the other text, by role."""
    blocks = [block for block in scan.blocks if block.text.strip()]
    parts = [f"# {_escaped(scan.source)}"]
    if scan.lost:
        parts.append("Damaged at " + ", ".join(f"{_clock(a)}-{_clock(b)}" for a, b in scan.lost) + ".")
    if unreadable := sum(track.unreadable for track in scan.tracks):
        parts.append(f"Lines in a script that could not be read: {unreadable}.")
    slides = _slides([block for block in blocks if block.role == Role.CAPTION])
    for slide, times in _once(_whole(slides)):
        parts += [f"## {_clock(times[0])}{_again(times)}", *map(_paragraph, slide)]
    for role, heading in LISTS.items():
        alone = [(block.start, [block]) for block in blocks if block.role == role]
        # A line of dialogue that is said again is no repeat.
        entries = [(each, [start]) for start, each in alone] if role == Role.SUBTITLE else _once(alone)
        if items := [f"- {_clock(times[0])} {_escaped(block.text)}" for (block,), times in entries]:
            parts += [f"## {heading}", "\n".join(items)]
    return "\n\n".join(parts if blocks else [*parts, "No text was read."]) + "\n"


def _slides(blocks: list[Block]) -> list[Slide]:
    """Blocks that appear together are a slide. Points that are revealed later, and leave with it, join it."""
    slides: list[Slide] = []
    whole: list[Slide] = []
    for group in _arrivals(blocks):
        start, end = group[0].start, min(block.end for block in group)
        whole = [slide for slide in whole if all(block.end > start + TOGETHER for block in slide)]
        if host := next((slide for slide in reversed(whole) if abs(_end(slide) - end) <= TOGETHER), None):
            host += group
        else:
            slides.append(group)
            whole.append(group)
    return slides


def _whole(slides: list[Slide]) -> Iterator[Shown]:
    """Each with what stays of the slide that it replaces, such as a title. A clock's ticks are no slides."""
    turns = [slide for slide in slides if not all(map(_is_tick, slide))]
    starts = [slide[0].start for slide in turns]
    last: Slide = []
    for start, slide in zip(starts, turns, strict=True):
        replaces = last and abs(_end(last) - start) <= TOGETHER
        staying = [
            block
            for block in (last if replaces else ())
            if block.end > start + TOGETHER
            and not _is_figure(block)
            and bisect(starts, block.end - TOGETHER) - bisect(starts, block.start) < FURNITURE_TURNS
        ]
        whole = sorted(staying + slide, key=lambda block: block.box.top) if staying else slide
        if not all(map(_is_figure, whole)):
            yield start, (last := whole)


def _end(slide: Slide) -> float:
    """A title or a footer may stay for the next slide."""
    return min(block.end for block in slide)


def _arrivals(blocks: list[Block]) -> Iterator[Slide]:
    group: Slide = []
    for block in sorted(blocks, key=lambda block: block.start):
        if group and block.start - group[0].start > TOGETHER:
            yield group
            group = []
        group.append(block)
    if group:
        yield group


def _once(slides: Iterable[Shown]) -> list[tuple[Slide, list[float]]]:
    """Each distinct slide, with every time at which it appears."""
    seen: dict[tuple[str, ...], tuple[Slide, list[float]]] = {}
    for start, slide in slides:
        # Two sights of one text differ most often in spaces, and in how its rows are grouped.
        key = tuple(sorted("".join(row.split()) for block in slide for row in block.text.splitlines()))
        seen.setdefault(key, (slide, []))[1].append(start)
    return list(seen.values())


def _is_figure(block: Block) -> bool:
    return not any(map(str.isalpha, block.text))


def _is_tick(block: Block) -> bool:
    """Of a clock or a counter."""
    return _is_figure(block) and (":" in block.text or block.end - block.start < LONGEST_TICK)


def _paragraph(block: Block) -> str:
    text, bullets = BULLET.subn("", block.text.strip())
    return "- " * bullets + "\n".join(filter(None, map(_escaped, text.splitlines())))


def _again(times: list[float]) -> str:
    later = [*map(_clock, times[1 : 1 + REPEATS_LISTED]), *["…"] * (len(times) > 1 + REPEATS_LISTED)]
    return f" (again at {', '.join(later)})" if later else ""


def _escaped(text: str) -> str:
    """One line that stays text."""
    return MARKUP.sub(r"\\\g<0>", " ".join(CONTROLS.sub(" ", text).split()))


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
