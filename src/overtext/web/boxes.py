"""Reading the text in a box that the user drew."""

from pathlib import Path

from overtext.archive.store.identity import Choices, with_language
from overtext.geometry import Box, enclose
from overtext.jobs.pictures import scan_pixels
from overtext.options import Options
from overtext.web.frames import pixels_at

LEAST_MARGIN = 16
"""Pixels. The detector needs some picture around a line, and a box is drawn tight."""


def read_box(path: Path, time: float | None, drawn: Box, choices: Choices) -> tuple[str | None, Box]:
    """The rows whose middle lies in the box, and the box around them. With none, the box stays as drawn."""
    pixels = pixels_at(path, time)
    margin = max(LEAST_MARGIN, min(drawn.width, drawn.height) // 2)
    area = drawn.grow(margin, margin).clip(pixels.shape[1], pixels.shape[0])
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
