"""Fitting a verified line to its own ink, by projection profiles at a threshold of its own."""

import cv2
import numpy as np

from overtext.detection.classical.profiles import runs
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.detection.classical.strokes import P

STROKE_SHARE = P("SS",0.55)
GAP = P("FG",1.0)
REACH = P("RE",4.0)
ROWS = 24


def fit_to_ink(grey: Pixels, line: Box) -> Box:
    height, width = grey.shape
    window = line.grow(round(REACH * line.height), line.height // 2 + 1).clip(width, height)
    left, top, right, bottom = line.shift(-window.left, -window.top)
    pixels = grey[window.slices]
    span = 2 if line.height < 40 else line.height // 14
    if window.width <= 2 * span: return line
    edges = cv2.copyMakeBorder(cv2.absdiff(pixels[:, span:], pixels[:, :-span]), 0, 0, span // 2, span - span // 2, cv2.BORDER_CONSTANT, value=0)
    peaks = np.sort(edges[top:bottom, left:right].max(axis=0))
    level = STROKE_SHARE * float(peaks[int(P("Q",0.75) * len(peaks))])
    strokes = cv2.threshold(edges, level, 1, cv2.THRESH_BINARY)[1]

    rows = strokes[:, left:right].sum(axis=1, dtype=np.int32)
    typical = rows[top:bottom].mean()
    calm = max(rows[: top + 1].min(), rows[bottom - 1 :].min()) if top and bottom < len(rows) else rows.min()
    busy = (rows > calm + P("RS",0.05) * (typical - calm)).tolist()
    spans = runs(busy, 0.5, bridge=line.height//P("RB",12))
    if not spans: return line
    a, b = max(spans, key=lambda s: min(s[1], bottom) - max(s[0], top))
    if b - a >= 0.55 * line.height:
        top = a if a > 0 else top
        bottom = b if b < len(rows) else bottom
    size = bottom - top

    inside = strokes[top:bottom].sum(axis=0, dtype=np.float32)
    m = max(2, size // 4)
    outside = (strokes[max(0, top - m - 1) : max(0,top - 1)].sum(axis=0, dtype=np.float32) + strokes[bottom + 1 : bottom + m + 1].sum(axis=0, dtype=np.float32))
    outside = cv2.dilate(outside[None], np.ones((1, 3), np.uint8))[0]
    columns = (inside > P("CM",0.08) * size) & (outside * P("OW",3.0) * size / (2*m) < inside) 
    words = runs(columns.tolist(), 0.5, bridge=round(GAP * size))
    words = [(a, b) for a, b in words if min(b, right) - max(a, left) > P("MW",0.5) * size]
    if words and words[-1][1] - words[0][0] > P("KEEPW",0.3) * (right - left):
        left, right = words[0][0], words[-1][1]
    return Box(left, top, right, bottom).shift(window.left, window.top)
