"""Picture files, as a viewer shows them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import IMAGEWIDTH, ImageFileDirectory_v2, TiffImageFile
from pillow_heif import register_heif_opener

from overtext.errors import InputError, UsageError
from overtext.files import check_readable
from overtext.media import Pixels
from overtext.media.limits import MAX_PIXELS, check_pixels

FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "HEIF", "JPEG2000", "PPM")
"""Pillow knows more, but some of those run other programs."""
IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".jp2"}
    | {".heic", ".heif", ".hif", ".pbm", ".pgm", ".ppm"}
)
GROUNDS = (255, 0, 128)
"""Shades for the transparent parts, the most usual first."""
LOST_WITHIN = 70
"""Levels of grey. Ink this close to the ground is hard to find."""
SUBFILE_TAG, NOT_A_PAGE = 254, 0b101
"""TIFF's NewSubfileType, and its bits for a smaller copy of a picture and for a mask."""
BIG_TIFF = 43
"""The version in the header of a TIFF file whose offsets have 64 bits."""

logger = logging.getLogger(__name__)
register_heif_opener()


def read_image(path: Path) -> Pixels:
    """The picture as upright 8-bit BGR; of an animation, the first frame."""
    check_readable(path)
    return decode_image(path, str(path))


def decode_image(file: Path | IO[bytes], name: str) -> Pixels:
    """As `read_image`, from an open file too. Messages call it `name`."""
    with _explained(name), Image.open(file, formats=FORMATS) as image:
        if isinstance(image, TiffImageFile):
            _turn_to_only_page(image, name)
        # A camera's JPEG may carry a preview or a depth map, which is no second frame.
        elif image.format != "MPO" and getattr(image, "is_animated", False):
            logger.warning("%s: has several frames; only the first is read", name)
        check_pixels(image.width, image.height, name)
        ImageOps.exif_transpose(image, in_place=True)
        return _to_bgr(image)


def _turn_to_only_page(tiff: TiffImageFile, name: str) -> None:
    """One result cannot hold several pages, and that of the first alone would pass for the document's."""
    pages = [number for number, kind in enumerate(_subfile_types(tiff.fp)) if not kind & NOT_A_PAGE]
    if len(pages) > 1:
        raise InputError(
            f"{name}: has {len(pages)} pages; give each as a picture of its own, as `tiffsplit` makes them"
        )
    tiff.seek(pages[0] if pages else 0)


def _subfile_types(file: Any) -> Iterator[int]:
    """Of each picture in a TIFF file. Pillow cannot turn to a mask, so the tags are read by themselves."""
    file.seek(0)
    header = file.read(16)
    tags, seen = ImageFileDirectory_v2(header if BIG_TIFF in header[2:4] else header[:8]), {0}
    while tags.next not in seen:
        seen.add(file.seek(tags.next))
        tags.load(file)
        if IMAGEWIDTH not in tags or not isinstance(kind := tags.get(SUBFILE_TAG, 0), int):
            raise ValueError("its list of pages is broken")
        yield kind


def from_pillow(image: Image.Image, name: str) -> Pixels:
    """What its file would give. The image is left as it is."""
    check_pixels(image.width, image.height, name)
    if not (image.width and image.height):
        raise InputError(f"{name}: has no pixels")
    if getattr(image, "tile", None) and getattr(image, "fp", True) is None:
        raise UsageError("image: its file was closed before it was loaded; call detect within the `with`")
    with _explained(name):
        return _to_bgr(ImageOps.exif_transpose(image))


def from_array(array: Pixels, name: str) -> Pixels:
    """From rows by columns of grey, RGB or RGBA. Floats run from 0 to 1, or else from 0 to 255."""
    array = array[..., 0] if array.ndim == 3 and array.shape[2] == 1 else array
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (3,), (4,)) or not array.size:
        raise UsageError(f"image: an array is height x width, with 3 (RGB) or 4 last; this is {array.shape}")
    if array.dtype.kind not in "buif":
        raise UsageError(f"image: an array holds numbers; this holds {array.dtype}")
    check_pixels(array.shape[1], array.shape[0], name)
    if array.dtype != np.uint8:
        levels = np.nan_to_num(array.astype(np.float32), posinf=0, neginf=0)
        black = min(0, levels.min())
        levels -= black
        # Resampling can overshoot 1, and deep pictures often use only part of their range.
        white = max(1 if black or levels.max() < 2 else 255, levels.max())
        array = (levels * (255 / white)).round().astype(np.uint8)
    return _to_bgr(Image.fromarray(array))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        hint = "; for a video, use scan" if name.lower().endswith((".mp4", ".mkv", ".mov", ".webm")) else ""
        raise InputError(f"{name}: not a picture, or not one of {', '.join(FORMATS)}{hint}") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{name}: is far past the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except Warning as error:
        raise InputError(f"{name}: Pillow warns of it, and warnings are set to be errors: {error}") from error
    except (
        OSError,
        ValueError,
        SyntaxError,
        EOFError,
        RuntimeError,
        LookupError,
        TypeError,
        OverflowError,
    ) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({str(error).strip()})"
        raise InputError(f"{name}: {cause}") from error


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
