"""Pictures as people save them."""

import io
import struct
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from clips import load_font
from PIL import Image, ImageDraw, ImageSequence, TiffImagePlugin
from system import run_overtext

import overtext
from overtext import InputError
from overtext.media.images import read_image

WORDS = "Night ferry"


def sign(mode="RGB", ground="white", ink="black"):
    image = Image.new(mode, (160, 48), ground)
    ImageDraw.Draw(image).text((12, 10), WORDS, ink, load_font(None, 24))
    return image


def exif_turned(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    sign().rotate(90, expand=True).save(path, exif=exif.tobytes())


def deep(path, low, high):
    Image.fromarray((low + np.asarray(sign("L")) / 255 * (high - low)).astype(np.uint16)).save(path)


SAVERS = {
    "grey.png": sign("L").save,
    "palette.png": sign().quantize(16).save,
    "bilevel.tif": sign("1", 1, 0).save,
    "black-on-clear.png": sign("RGBA", (0, 0, 0, 0)).save,
    "white-on-clear.png": sign("RGBA", (255, 255, 255, 0), "white").save,
    "grey-with-alpha.png": sign("LA", (0, 0), (0, 255)).save,
    "clear.gif": sign("RGBA", (0, 0, 0, 0)).save,
    "16-bit.png": lambda path: deep(path, 0, 65535),
    "12-bits-of-16.tif": lambda path: deep(path, 300, 4000),
    "cmyk.jpg": sign().convert("CMYK").save,
    "turned.jpg": exif_turned,
    "turned.webp": exif_turned,
    "turned.heic": exif_turned,
    "tiled.HEIC": lambda path: sign().save(path, tile_size=64),
    "plain.avif": sign().save,
    "plain.bmp": sign().save,
    "really-a-png.jpg": lambda path: sign().save(path, "PNG"),
    "第1张 it's 100%.PNG": sign().save,
}


@pytest.mark.parametrize("name", SAVERS)
def test_each_way_of_saving_gives_the_same_line(tmp_path, name):
    sign().save(tmp_path / "clean.png")
    [clean] = overtext.detect(tmp_path / "clean.png", read=False).lines
    SAVERS[name](tmp_path / name)
    picture = overtext.detect(tmp_path / name)
    assert (picture.width, picture.height) == (160, 48)
    assert [line.text for line in picture.lines] == [WORDS]
    assert picture.lines[0].box.iou(clean.box) > 0.8


def test_black_and_white_text_on_one_clear_ground_both_show(tmp_path):
    image = Image.new("RGBA", (160, 96))
    image.paste(sign("RGBA", (0, 0, 0, 0)), (0, 0))
    image.paste(sign("RGBA", (255, 255, 255, 0), "white"), (0, 48))
    image.save(tmp_path / "a.png")
    assert [line.text for line in overtext.detect(tmp_path / "a.png").lines] == [WORDS, WORDS]


def test_an_animation_gives_its_first_frame_and_says_so(tmp_path, caplog):
    sign().save(tmp_path / "a.gif", save_all=True, append_images=[Image.new("RGB", (160, 48))])
    assert [line.text for line in overtext.detect(tmp_path / "a.gif").lines] == [WORDS]
    assert "only the first" in caplog.text


PAGE, THUMBNAIL, MASK = {254: 2}, {254: 1}, {254: 4}


def save_tiff(path, *parts):
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:
        for tags in parts:
            image = sign().reduce(4) if tags is THUMBNAIL else sign("1", 1, 0) if tags is MASK else sign()
            image.save(file, "TIFF", tiffinfo=tags)
            file.newFrame()
    # A mask has a colour model of its own, which Pillow neither writes nor reads.
    black_is_zero, transparency = (struct.pack("<HHIH", 262, 3, 1, model) for model in (1, 4))
    path.write_bytes(path.read_bytes().replace(black_is_zero, transparency))
    return path


@pytest.mark.parametrize("parts", [({}, {}), (PAGE, THUMBNAIL, PAGE, THUMBNAIL)], ids=str)
def test_a_tiff_of_several_pages_is_refused(tmp_path, overtext, parts):
    result = overtext("detect", save_tiff(tmp_path / "a.tif", *parts))
    assert (result.returncode, result.stdout) == (3, "") and "a.tif: has 2 pages" in result.stderr


def test_pages_can_be_given_one_by_one_as_pillow_images(tmp_path):
    Image.new("RGB", (160, 48)).save(tmp_path / "a.tif", save_all=True, append_images=[sign()])
    with Image.open(tmp_path / "a.tif") as document:
        pages = [overtext.detect(page) for page in ImageSequence.Iterator(document)]
    assert [[line.text for line in page.lines] for page in pages] == [[], [WORDS]]


@pytest.mark.parametrize("parts", [({}, THUMBNAIL), (THUMBNAIL, {}), ({}, MASK, THUMBNAIL)], ids=str)
def test_a_thumbnail_or_a_mask_is_no_page(tmp_path, caplog, parts):
    pixels = read_image(save_tiff(tmp_path / "a.tif", *parts))
    assert np.array_equal(pixels, sign()) and not caplog.text


def test_a_tiff_that_is_cut_off_after_its_first_page_is_damaged(tmp_path):
    first = save_tiff(tmp_path / "a.tif", {}).stat().st_size
    (path := tmp_path / "cut.tif").write_bytes(save_tiff(tmp_path / "b.tif", {}, {}).read_bytes()[:first])
    with pytest.raises(InputError, match="damaged"), warnings.catch_warnings(action="ignore"):
        read_image(path)


class HeldFile(io.BytesIO):
    """A picture whose reading waits until it is let go."""

    def __init__(self):
        super().__init__()
        sign().save(self, "PNG")
        self.reached, self.released = Event(), Event()

    def read(self, size=-1):
        self.reached.set()
        self.released.wait()
        return super().read(size)


def test_threads_leave_the_programs_warnings_alone(recwarn):
    files, calls = [HeldFile(), HeldFile()], []
    with ThreadPoolExecutor(2) as threads:
        for file in files:
            calls.append(threads.submit(overtext.detect, file, read=False))
            file.reached.wait()
        warnings.warn("meanwhile", stacklevel=1)
        # The first to begin ends first, so the second would restore what the first had set.
        for file, call in zip(files, calls, strict=True):
            file.released.set()
            call.exception()
    warnings.warn("afterwards", stacklevel=1)
    assert [len(call.result().lines) for call in calls] == [1, 1]
    assert {"meanwhile", "afterwards"} <= {str(each.message) for each in recwarn}


def with_odd_metadata(path):
    sign().save(path, exif=b"Exif\0\0II*\0\x08\0\0\0\x05\0")
    return path


def test_the_program_decides_what_becomes_of_pillows_warnings(tmp_path):
    path = with_odd_metadata(tmp_path / "a.jpg")
    with pytest.warns(UserWarning, match="EXIF"):
        assert read_image(path).shape == (48, 160, 3)
    with warnings.catch_warnings(action="error"), pytest.raises(InputError, match="set to be errors"):
        read_image(path)


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_command_does_not_show_pillows_warnings(tmp_path, jobs):
    pictures = [with_odd_metadata(tmp_path / f"{name}.jpg") for name in "ab"]
    result = run_overtext("detect", *pictures, "--no-read", "--format", "jsonl", "--jobs", jobs)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("size", [(1, 1), (2, 300), (300, 1), (7, 7)])
def test_a_tiny_picture_has_no_text(tmp_path, size):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, size[::-1], np.uint8)).save(tmp_path / "a.png")
    assert overtext.detect(tmp_path / "a.png").lines == ()


@pytest.mark.parametrize("side", [12_000, 100_000])
def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path, side):
    sign().save(tmp_path / "a.png")
    data = bytearray((tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(InputError, match="limit of 134 megapixels"):
        read_image(tmp_path / "a.png")


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".gif", ".webp", ".tif", ".bmp", ".heic"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damage_gives_pixels_or_a_message(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    exif_turned(path)
    whole, random = path.read_bytes(), np.random.default_rng(0)
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match=r"damaged|not a picture"):
        read_image(path)
    for _ in range(60):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(0, 200, 2)] = random.integers(0, 256, 2)
        path.write_bytes(data.tobytes())
        try:
            assert read_image(path).shape[2] == 3
        except InputError as error:
            assert str(path) in str(error)
