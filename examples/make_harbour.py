"""Draw examples/harbour.mp4: a made-up broadcast with subtitles, a name banner and a logo.

Needs the `dev` extra, and the fonts DejaVu Sans and Noto Sans CJK.
"""

import math
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

from clips import WIDE_FONT, Style, Text, make_clip  # noqa: E402

WIDTH, HEIGHT, HORIZON, SECONDS = 960, 540, 320, 12
SUBTITLE = Style(size=32, font=WIDE_FONT, y=0.93)
BANNER = Style(
    size=24, font=WIDE_FONT, colour=(20, 30, 60), outline=0, box=(245, 240, 225), x=0.05, y=0.68, align="l"
)
LOGO = Style(size=22, font=WIDE_FONT, outline=0, x=0.96, y=0.1, align="r")
TEXTS = [
    Text("COAST TV", 0, SECONDS, LOGO),
    Text("North Harbour, 6:40 am", 1.0, 5.0, BANNER),
    Text("The first boat leaves before sunrise.", 0.4, 3.0, SUBTITLE),
    Text("By noon the wind will turn,\nand the nets come home.", 3.2, 6.4, SUBTITLE),
    Text("今天的海面很平静", 6.8, 9.0, Style(size=34, y=0.93)),
    Text("See you at the lighthouse!", 9.2, 11.6, SUBTITLE),
]


def backdrop() -> Image.Image:
    rows = [0, 200, HORIZON, HORIZON + 1, HEIGHT]
    colours = np.array([(30, 45, 100), (170, 105, 130), (250, 180, 120), (90, 105, 145), (15, 35, 70)])
    column = np.stack([np.interp(range(HEIGHT), rows, channel) for channel in colours.T], axis=-1)
    return Image.fromarray(np.repeat(column[:, None], WIDTH, axis=1).astype(np.uint8))


BACKDROP = backdrop()
RIPPLES = np.random.default_rng(1).random((140, 3))


def paint_harbour(frame: Image.Image, time: float) -> None:
    frame.paste(BACKDROP)
    pen = ImageDraw.Draw(frame, "RGBA")
    pen.circle((620, 240 - 4 * time), 46, fill=(255, 230, 175))
    for height, speed, colour in ((70, 8, (125, 90, 125)), (38, 20, (70, 60, 100))):
        along = np.arange(0, WIDTH + 1, 4)
        phase = (along + speed * time) / (2.1 * height)
        ridge = HORIZON - height * (0.6 + 0.35 * np.sin(phase) + 0.15 * np.sin(2.7 * phase + 1))
        pen.polygon(
            [(0, HORIZON), *zip(along.tolist(), ridge.tolist(), strict=True), (WIDTH, HORIZON)], colour
        )
    for across, depth, phase in RIPPLES:
        x = (across * (WIDTH + 100) - (20 + 60 * depth) * time) % (WIDTH + 100) - 100
        y = HORIZON + 6 + depth * (HEIGHT - HORIZON) + 3 * math.sin(2 * time + 6 * phase)
        pen.line((x, y, x + 20 + 70 * depth, y), (255, 205, 170, 55), 2)
    x, y = 480 + 26 * time, 372 + 3 * math.sin(2 * time)
    pen.polygon([(x - 60, y), (x + 70, y), (x + 45, y + 22), (x - 48, y + 22)], (25, 25, 45))
    pen.polygon([(x, y - 5), (x, y - 125), (x + 62, y - 5)], (245, 225, 205))
    pen.polygon([(x - 6, y - 5), (x - 6, y - 100), (x - 52, y - 5)], (215, 180, 170))


if __name__ == "__main__":
    make_clip(
        HERE / "harbour.mp4",
        TEXTS,
        seconds=SECONDS,
        size=(WIDTH, HEIGHT),
        behind=paint_harbour,
        options={"preset": "slow", "crf": "26", "g": "100"},
        container_options={"movflags": "faststart"},
    )
