"""High dynamic range, as a viewer with an ordinary screen should see it (ITU-R BT.2100 and BT.2408)."""

from functools import cache

import numpy as np

from overtext.media import Pixels

PQ, HLG = 16, 18
"""The transfer functions of HDR, as ITU-T H.273 numbers them."""
REFERENCE_WHITE = {PQ: 0.58, HLG: 0.75}
"""Of the signal's range. Graphics and subtitles are this bright; only highlights are brighter."""
BT709 = 1
"""H.273's number for the primaries of an ordinary screen. HDR that does not state these has BT.2020's."""
TO_BT709 = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])
"""From BT.2020, for linear blue, green and red."""
KNEE = 0.8
"""Of reference white. Light is kept up to here, and all that is brighter shares the rest of the range."""
HEADROOM = 4
"""Times reference white. All that is brighter is the same white."""
PALE_FROM, WHITE_FROM = 180, 220
"""Levels of a pixel's weakest colour, between which its tint fades. Pale yellow is still yellow."""
SCREEN_GAMMA = 2.4
LINEAR_TOP = 2**16 - 1


def to_sdr(pixels: Pixels, transfer: int, primaries: int) -> Pixels:
    """Both are 8-bit BGR. Read as it is stored, white would be grey and every colour pale."""
    import cv2

    light: Pixels = cv2.LUT(pixels, _to_light(transfer))
    if primaries != BT709:
        light = cv2.transform(light, TO_BT709)
    return _whitened(_to_screen().take(light))


def _whitened(pixels: Pixels) -> Pixels:
    """Thin white letters take some colour from around them, and HDR's steep curve makes it a strong tint."""
    import cv2

    blue, green, red = cv2.split(pixels)
    weakest, strongest = cv2.min(cv2.min(blue, green), red), cv2.max(cv2.max(blue, green), red)
    ramp = np.interp(range(256), (PALE_FROM, WHITE_FROM), (0, 255)).astype(np.uint8)
    fade = cv2.LUT(weakest, ramp)
    return cv2.merge([one + cv2.multiply(strongest - one, fade, scale=1 / 255) for one in (blue, green, red)])


@cache
def _to_light(transfer: int) -> Pixels:
    curve = _pq_light if transfer == PQ else _hlg_light
    light = curve(np.linspace(0, 1, 256)) / curve(np.array(REFERENCE_WHITE[transfer]))
    return (np.minimum(light / HEADROOM, 1) * LINEAR_TOP).round().astype(np.uint16)


@cache
def _to_screen() -> Pixels:
    light = np.linspace(0, HEADROOM, LINEAR_TOP + 1)
    squeezed = KNEE + (1 - KNEE) * np.tanh((light - KNEE) / (1 - KNEE))
    return (255 * np.where(light < KNEE, light, squeezed) ** (1 / SCREEN_GAMMA)).round().astype(np.uint8)


def _pq_light(signal: Pixels) -> Pixels:
    """BT.2100, table 4."""
    root = signal ** (32 / 2523)
    return (np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)) ** (8192 / 1305)


def _hlg_light(signal: Pixels) -> Pixels:
    """BT.2100, table 5, with the gamma of a screen of 1000 nits applied to each colour by itself."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.559911) / 0.178833) + 0.284669) / 12)
    return scene**1.2
