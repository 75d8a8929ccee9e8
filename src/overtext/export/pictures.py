"""A picture's lines as JSON, and drawn on the picture."""

import cv2
import msgspec
import numpy as np

from overtext.export.json_text import to_json
from overtext.export.saved_scan import OPTIONAL_FIELDS
from overtext.geometry import Quad
from overtext.media import Pixels
from overtext.results import Picture

INK, UNREAD_INK, EDGE = (60, 255, 60), (0, 170, 255), (0, 0, 0)
"""Blue, green and red. The dark edge keeps a box in sight on any ground."""


def picture_json(picture: Picture) -> str:
    """One line of JSON."""
    document = msgspec.to_builtins(picture)
    document["lines"] = [
        {name: value for name, value in line.items() if value or name not in OPTIONAL_FIELDS}
        for line in document.pop("lines")
    ]
    return to_json(document)


def draw_lines(image: Pixels, picture: Picture) -> Pixels:
    """A copy of `image` with a frame just outside each line."""
    drawn = image.copy()
    thickness = max(1, round(min(picture.width, picture.height) / 500))
    for line in picture.lines:
        left, top, right, bottom = line.box.grow(thickness + 1, thickness + 1)
        upright = (left, top), (right - 1, top), (right - 1, bottom - 1), (left, bottom - 1)
        corners = [_widened(line.quad, thickness + 1) if line.quad else np.array(upright, np.int32)]
        cv2.polylines(drawn, corners, True, EDGE, thickness + 1, cv2.LINE_AA)
        cv2.polylines(drawn, corners, True, UNREAD_INK if line.unreadable else INK, thickness, cv2.LINE_AA)
    return drawn


def _widened(quad: Quad, margin: int) -> Pixels:
    centre, (width, height), angle = cv2.minAreaRect(np.array(quad, np.int32))
    return cv2.boxPoints((centre, (width + 2 * margin, height + 2 * margin), angle)).round().astype(np.int32)
