"""Pictures with lines whose boxes are known, drawn without the code or the fonts of training."""

import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import skimage.data
from PIL import Image, ImageDraw, ImageFont

from overtext.geometry import Box
from overtext.media.images import write_image


@cache
def _photograph(name: str) -> np.ndarray:
    return cv2.cvtColor(getattr(skimage.data, name)(), cv2.COLOR_RGB2BGR)


def backdrop(width: int, height: int, name: str = "chelsea") -> np.ndarray:
    return cv2.resize(_photograph(name), (width, height))


def write(image: np.ndarray, text: str, left: int, top: int, size: int, *, fill=255, outline=True) -> Box:
    """Draw on `image`, and return the box of the glyphs' fill."""
    font = ImageFont.load_default(size)
    for stroke, shade in ((max(1, size // 16), 0), (0, fill))[not outline :]:
        page = Image.new("L", image.shape[1::-1])
        ImageDraw.Draw(page).text((left, top), text, 255, font, stroke_width=stroke)
        box = Box(*page.getbbox())
        alpha = np.asarray(page.crop(box))[..., None] / 255
        image[box.slices] = image[box.slices] * (1 - alpha) + shade * alpha
    return box


def labelled_folder(folder: Path, count: int = 2) -> dict[str, list[Box]]:
    """Pictures with no labels yet. Returns the boxes of each."""
    folder.mkdir(exist_ok=True)
    boxes = {}
    for number in range(count):
        image = backdrop(400, 300, ("chelsea", "rocket", "coffee", "astronaut")[number % 4])
        boxes[f"img_{number}.png"] = [
            write(image, "Ferries leave at nine", 20 + 3 * number, 30, 20 + number),
            write(image, "Bring a warm jacket", 60, 220 - 5 * number, 26 - number),
        ]
        write_image(folder / f"img_{number}.png", image)
    return boxes


def save_labels(folder: Path, boxes: dict[str, list[Box]]) -> None:
    table = {name: [{"box": box} for box in lines] for name, lines in boxes.items()}
    (folder / "labels.json").write_text(json.dumps(table))
