"""Picture files, as a viewer shows them."""

import logging
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from overtext.errors import InputError, UsageError
from overtext.files import check_readable
from overtext.media import Pixels
from overtext.media.limits import MAX_PIXELS, check_pixels

FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "JPEG2000", "PPM")
"""Pillow knows more, but some of those run other programs."""
IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".jp2"}
    | {".pbm", ".pgm", ".ppm"}
)
GROUNDS = (255, 0, 128)
"""Shades for the transparent parts, the most usual first."""
LOST_WITHIN = 70
"""Levels of grey. Ink this close to the ground is hard to find."""

logger = logging.getLogger(__name__)


def read_image(path: Path) -> Pixels:
    """The picture as upright 8-bit BGR; of an animation or a file of pages, the first."""
    check_readable(path)
    try:
        with warnings.catch_warnings():
            # Pillow warns of odd metadata, and of sizes that our own limit judges.
            warnings.simplefilter("ignore")
            with Image.open(path, formats=FORMATS) as image:
                check_pixels(image.width, image.height, path)
                # A camera's JPEG may carry a preview or a depth map, which is no second page.
                if image.format != "MPO" and getattr(image, "is_animated", False):
                    logger.warning("%s: has several frames or pages; only the first is read", path)
                ImageOps.exif_transpose(image, in_place=True)
                return _to_bgr(image)
    except UnidentifiedImageError as error:
        hint = "; for a video, use scan" if path.suffix.lower() in (".mp4", ".mkv", ".mov", ".webm") else ""
        raise InputError(f"{path}: not a picture, or not one of {', '.join(FORMATS)}{hint}") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: is far past the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({error})"
        raise InputError(f"{path}: {cause}") from error


def check_image_suffix(path: Path) -> None:
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise UsageError(f"{path}: the suffix names no picture format; try .png or .jpg")


def write_image(path: Path, pixels: Pixels) -> None:
    """Save grey or BGR pixels in the format that the suffix names."""
    check_image_suffix(path)
    rgb = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
    Image.fromarray(rgb).save(path, quality=92)


def _to_bgr(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip these at 255. Their range is often only partly used, so stretch it.
        deep = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        deep -= deep.min()
        return cv2.cvtColor(cv2.convertScaleAbs(deep, alpha=255 / (deep.max() or 1)), cv2.COLOR_GRAY2BGR)
    if image.has_transparency_data:
        image = _on_contrasting_ground(image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def _on_contrasting_ground(image: Image.Image) -> Image.Image:
    """Fill the transparent parts with the shade that hides the least ink."""
    grey, alpha = np.asarray(image.convert("L")), np.asarray(image.getchannel("A"))
    # What must stand out from the ground is what borders on it, not a panel's inside.
    rim = cv2.morphologyEx(alpha, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    shades = np.bincount(grey[cv2.min(rim, alpha) > 64], minlength=256)
    level = min(GROUNDS, key=lambda level: shades[max(0, level - LOST_WITHIN) : level + LOST_WITHIN].sum())
    ground = Image.new("RGBA", image.size, (level, level, level, 255))
    return Image.alpha_composite(ground, image)
