"""Small videos with known text, for tests.

    make_clip(tmp_path / "a.mp4", [Text("Hello there.", 0.4, 2.0)], seconds=3)

A text shows on the frames with start <= time < end.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from system import require

from overtext.geometry import Box, enclose

Colour = tuple[int, int, int]
Size = tuple[int, int]
Painter = Callable[[Image.Image, float], None]
"""Changes an RGB frame in place, given its time."""

SIZE = (640, 360)
WHITE, BLACK, YELLOW = (255, 255, 255), (0, 0, 0), (255, 230, 40)
CJK_FONT = "NotoSansCJK-Regular.ttc"
"""Chinese, Japanese and Korean; Debian's fonts-noto-cjk."""
WIDE_FONT = "DejaVuSans.ttf"
"""Accents, Cyrillic, Greek, Arabic and Hebrew; Debian's fonts-dejavu-core."""
ROW_PITCH = 1.3
"""From one row to the next, in font sizes."""


@dataclass(frozen=True)
class Style:
    size: int = 26
    colour: Colour = WHITE
    outline: int = 2
    box: Colour | None = None
    """A plate behind the text."""
    font: str | None = None
    """A font file's name. By default Pillow's own for ASCII, and a system font for the rest."""
    x: float = 0.5
    y: float = 0.9
    """Where the last row's baseline is anchored, as shares of the frame."""
    align: str = "m"
    """l, m or r: which part of each row lies at `x`."""
    opacity: float = 1.0


@dataclass(frozen=True)
class Text:
    text: str
    start: float
    end: float
    style: Style = Style()
    fade: float = 0.0
    """Seconds to fade in, and to fade out."""
    velocity: tuple[float, float] = (0.0, 0.0)
    """Pixels a second."""

    def boxes(self, size: Size = SIZE) -> list[Box]:
        """Each row's ink, without its outline, at the start."""
        return _layout(self.text, self.style, size)[1]

    def draw(self, frame: Image.Image, time: float) -> None:
        if not self.start <= round(time, 6) < self.end:
            return
        sprite, left, top = _sprite(self.text, self.style, frame.size)
        faded = min(1, (time - self.start) / self.fade, (self.end - time) / self.fade) if self.fade else 1
        mask = sprite.getchannel("A").point(lambda alpha: round(alpha * faded * self.style.opacity))
        dx, dy = (round(speed * (time - self.start)) for speed in self.velocity)
        frame.paste(sprite, (left + dx, top + dy), mask)


def make_clip(
    path: Path,
    texts: Sequence[Text] = (),
    *,
    seconds: float = 4.0,
    size: Size = SIZE,
    rate: Fraction | int = 25,
    seed: int = 0,
    motion: float = 60.0,
    cuts: Sequence[float] = (),
    behind: Painter | None = None,
    paint: Painter | None = None,
    times: Iterable[float] | None = None,
    **encoding,
) -> Path:
    """Draw `texts` over a seeded background that pans by `motion` pixels a second and changes at `cuts`.

    `behind` paints under the texts and `paint` over them. `times` gives the frames of a variable-rate clip.
    Other keywords go to `write_clip`.
    """

    def frames() -> Iterable[tuple[float, Image.Image]]:
        for time in times or (float(index / Fraction(rate)) for index in range(round(seconds * rate))):
            frame = background(size, seed + 1000 * sum(cut <= time for cut in cuts), time * motion)
            for painter in (behind, *(text.draw for text in texts), paint):
                if painter:
                    painter(frame, time)
            yield time, frame

    return write_clip(path, frames(), rate=rate, variable=times is not None, **encoding)


def write_clip(
    path: Path,
    frames: Iterable[tuple[float, Image.Image]],
    *,
    rate: Fraction | int = 25,
    variable: bool = False,
    codec: str = "libx264",
    pix_fmt: str = "yuv420p",
    options: dict[str, str] | None = None,
    container_options: dict[str, str] | None = None,
) -> Path:
    """Encode timed pictures, in the container that the suffix names. `options` go to the codec."""
    defaults = {"preset": "superfast", "crf": "20", "g": "25"} if codec == "libx264" else {"b": "2M"}
    tick = Fraction(1, 1000) if variable else 1 / Fraction(rate)
    with av.open(f"file:{path}", "w", container_options=container_options) as container:
        stream = container.add_stream(codec, Fraction(rate), defaults | (options or {}))
        encoder = stream.codec_context
        encoder.pix_fmt, encoder.thread_count, encoder.time_base = pix_fmt, 1, tick
        converter = av.video.reformatter.VideoReformatter()
        for time, image in frames:
            if not encoder.is_open:
                encoder.width, encoder.height = image.size
            frame = av.VideoFrame.from_ndarray(np.asarray(image), format="rgb24")
            frame = converter.reformat(frame, format=pix_fmt, threads=1)
            frame.pts, frame.time_base = round(time / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def background(size: Size, seed: int, shift: float = 0.0) -> Image.Image:
    """A view of a wide scene of soft colours and hard-edged shapes, `shift` pixels along."""
    width, height = size
    left = abs((round(shift) + width) % (2 * width) - width)
    return _scene(size, seed).crop((left, 0, left + width, height))


@lru_cache(maxsize=8)
def _scene(size: Size, seed: int) -> Image.Image:
    random = np.random.default_rng(seed)
    width, height = 2 * size[0], size[1]
    coarse = Image.fromarray(random.integers(30, 190, (5, 16, 3), np.uint8))
    scene = coarse.resize((width, height), Image.Resampling.BICUBIC)
    pen = ImageDraw.Draw(scene)
    for _ in range(40):
        x, y = random.integers(width), random.integers(height)
        dx, dy = random.integers(height // 20, height // 5, 2)
        shape = pen.ellipse if random.random() < 0.6 else pen.rectangle
        shape((x - dx, y - dy, x + dx, y + dy), fill=tuple(random.integers(20, 210, 3).tolist()))
    return scene


@cache
def load_font(name: str | None, size: int) -> ImageFont.FreeTypeFont:
    if name is None:
        return ImageFont.load_default(size)
    try:
        return ImageFont.truetype(name, size)
    except OSError:
        return require(None, f"the font {name}")


def _font_for(text: str, style: Style) -> ImageFont.FreeTypeFont:
    fallback = None if text.isascii() else CJK_FONT if max(text) >= "\u2e80" else WIDE_FONT
    return load_font(style.font or fallback, style.size)


def _layout(text: str, style: Style, size: Size) -> tuple[list[tuple[int, int]], list[Box]]:
    """Each row's anchor and ink."""
    font, rows = _font_for(text, style), text.split("\n")
    x, last = round(style.x * size[0]), round(style.y * size[1])
    anchors = [(x, last - round(ROW_PITCH * style.size) * above) for above in reversed(range(len(rows)))]
    boxes = []
    for row, (x, y) in zip(rows, anchors, strict=True):
        mask, (dx, dy) = font.getmask2(row, "L", anchor=f"{style.align}s")
        boxes.append(Box(*mask.getbbox()).shift(x + dx, y + dy))
    return anchors, boxes


@lru_cache(maxsize=256)
def _sprite(text: str, style: Style, size: Size) -> tuple[Image.Image, int, int]:
    anchors, boxes = _layout(text, style, size)
    margin = style.outline + style.size // 3
    area = enclose(boxes).grow(margin, margin)
    clear = (*(BLACK if style.outline else style.colour), 0)
    sprite = Image.new("RGBA", (area.width, area.height), (*style.box, 255) if style.box else clear)
    for row, (x, y) in zip(text.split("\n"), anchors, strict=True):
        ImageDraw.Draw(sprite).text(
            (x - area.left, y - area.top),
            row,
            style.colour,
            _font_for(text, style),
            f"{style.align}s",
            stroke_width=style.outline,
            stroke_fill=BLACK,
        )
    return sprite, area.left, area.top
