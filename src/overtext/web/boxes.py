"""Reading the text in a box that the user drew, and finding the times for which it shows."""

from rapidfuzz import fuzz

from overtext.api import scan
from overtext.archive.corrections.matching import SAME_TEXT
from overtext.archive.store.files import StoredFile
from overtext.archive.store.identity import Choices, with_language
from overtext.geometry import Box, enclose
from overtext.jobs.pictures import scan_pixels
from overtext.media.layout import read_layout
from overtext.options import Options
from overtext.results import Span
from overtext.web.frames import Screen, display_at, pixels_at

LEAST_MARGIN = 16
"""Pixels. The detector needs some picture around a line, and a box is drawn tight."""
REACH_SECONDS = (8.0, 60.0)
"""How far from the playhead a line's ends are looked for: first as for a subtitle, then as for a banner."""
STRIDE_SECONDS = 0.5
"""Between two frames that are read in the search for an end. A line seldom goes and returns within it."""


def times_of(file: StoredFile, time: float, box: Box, text: str) -> Span | None:
    """From when to when `text`, which shows in `box` at `time`, is there. None if that cannot be told."""
    if file.stream:
        display = display_at(Screen.of(file), time)
        return Span(display.start, display.end) if display and not display.open_ended else None
    for reach in REACH_SECONDS:
        window = Span(max(0.0, time - reach), min(file.duration, time + reach))
        span = _scanned_times(file, window, time, box, text)
        if span is None:
            return _read_times(file, time, box, text)
        began_before = window.start > 0 and span.start < window.start + STRIDE_SECONDS
        goes_on = window.end < file.duration and span.end > window.end - STRIDE_SECONDS
        if not (began_before or goes_on):
            return span
    return None


def _scanned_times(file: StoredFile, window: Span, time: float, box: Box, text: str) -> Span | None:
    area = box.grow(_margin(box), _margin(box)).clip(file.width, file.height)
    if not area.area or window.start >= window.end:
        return None
    chosen = with_language(Options(), file.options)
    found = scan(
        file.path,
        start=window.start,
        end=window.end,
        region=area,
        jobs=1,
        lang=chosen.lang,
        tesseract=chosen.tesseract,
    )
    rows = [one for one in found.at(time) if one.text and fuzz.partial_ratio(one.text, text) >= SAME_TEXT]
    return Span(max(row.start for row in rows), min(row.end for row in rows)) if rows else None


def _read_times(file: StoredFile, time: float, box: Box, text: str) -> Span | None:
    """For a line that the scan misses again: single frames are read, in strides and then by bisection."""
    rate = read_layout(file.path).info.frame_rate
    frames, stride = round(file.duration * rate), max(1, round(STRIDE_SECONDS * rate))

    def shows(frame: int) -> bool:
        if not 0 <= frame < frames:
            return False
        read, _ = read_box(Screen.of(file), (frame + 0.5) / rate, box, file.options)
        return read is not None and fuzz.ratio(read, text) >= SAME_TEXT

    def last_with(frame: int, step: int) -> int | None:
        strides = range(frame + step, frame + step * round(REACH_SECONDS[0] / STRIDE_SECONDS), step)
        without = next((one for one in strides if not shows(one)), None)
        if without is None:
            return None
        frame = without - step
        while abs(without - frame) > 1:
            middle = (frame + without) // 2
            frame, without = (middle, without) if shows(middle) else (frame, middle)
        return frame

    here = int(time * rate)
    first = last_with(here, -stride) if shows(here) else None
    last = None if first is None else last_with(here, stride)
    if first is None or last is None:
        return None
    return Span(round(first / rate, 6), round((last + 1) / rate, 6))


def _margin(box: Box) -> int:
    return max(LEAST_MARGIN, min(box.width, box.height) // 2)


def read_box(screen: Screen, time: float | None, drawn: Box, choices: Choices) -> tuple[str | None, Box]:
    """The rows whose middle lies in the box, and the box around them. With none, the box stays as drawn."""
    pixels = pixels_at(screen, time)
    area = drawn.grow(_margin(drawn), _margin(drawn)).clip(pixels.shape[1], pixels.shape[0])
    lines = (
        scan_pixels(pixels[area.slices].copy(), "", with_language(Options(), choices)).lines
        if area.area
        else ()
    )
    rows: list[list[tuple[Box, str]]] = []
    for line in lines:
        box = line.box.shift(area.left, area.top)
        x, y = box.centre
        if not (line.text and drawn.left <= x <= drawn.right and drawn.top <= y <= drawn.bottom):
            continue
        if rows and rows[-1][-1][0].top <= y < rows[-1][-1][0].bottom:
            rows[-1].append((box, line.text))
        else:
            rows.append([(box, line.text)])
    if not rows:
        return None, drawn
    return "\n".join(" ".join(text for _, text in row) for row in rows), enclose(
        box for row in rows for box, _ in row
    )
