"""Closing and opening of 0/1 maps with rectangles of any size, with nothing beyond the border."""

import cv2
import numpy as np

from overtext.media import Pixels


def closing(mask: Pixels, width: int, height: int) -> Pixels:
    # Without room to dilate into, the erosion would eat blocks that touch the border.
    padded = cv2.copyMakeBorder(mask, height, height, width, width, cv2.BORDER_CONSTANT, value=0)
    return _erode(_dilate(padded, width, height), width, height)[height:-height, width:-width]


def opening(mask: Pixels, width: int, height: int) -> Pixels:
    return _dilate(_erode(mask, width, height), width, height)


def _dilate(mask: Pixels, width: int, height: int) -> Pixels:
    return cv2.dilate(mask, np.ones((height, width), np.uint8), anchor=(width // 2, height // 2))


def _erode(mask: Pixels, width: int, height: int) -> Pixels:
    # The anchor mirrors the dilation's: with the same one, an even kernel would shift the picture.
    anchor = ((width - 1) // 2, (height - 1) // 2)
    kernel = np.ones((height, width), np.uint8)
    return cv2.erode(mask, kernel, anchor=anchor, borderType=cv2.BORDER_CONSTANT, borderValue=0)
