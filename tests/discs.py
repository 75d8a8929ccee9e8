"""Small subtitle streams with known text, for tests.

write_sup(tmp_path / "a.sup", [Show(1, 2, [Piece("Hello there.")])])
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np
from clips import BLACK, WHITE, WIDE_FONT, Colour, load_font
from PIL import Image, ImageDraw

SCREEN = 720, 480
STEPS = 16
"""Of smoothing, between nothing and the outline, and between the outline and each colour of glyphs."""
SECTOR = 2048
GREYS = "000000, ffffff, 000000, 999999" + ", 000000" * 12
"""A DVD's palette, for ground, glyphs, outline and smoothing."""


@dataclass(frozen=True)
class Piece:
    """One row, with the middle of its baseline at (`x`, `y`), or its left end if `align` is "l"."""

    text: str
    y: int = 440
    x: int = SCREEN[0] // 2
    colour: Colour = WHITE
    size: int = 26
    align: str = "m"
    font: str = WIDE_FONT
    outline: int = 2
    column: bool = False


@dataclass(frozen=True)
class Show:
    """With no `end`, nothing takes it away. Each of `apart` is a rectangle of its own."""

    start: float
    end: float | None
    pieces: Sequence[Piece]
    apart: Sequence[Piece] = ()
    opacity: float = 1.0
    forced: bool = False
    rim: Colour = BLACK
    plate: bool = False


@dataclass
class Rectangle:
    left: int
    top: int
    indices: np.ndarray
    colours: list[Colour] = field(default_factory=list)


def one_by_one(texts: Sequence[str], **style) -> list[Show]:
    """A second each, two seconds apart. A newline starts a row."""
    pitch = round(1.4 * style.get("size", Piece.size))
    return [
        Show(
            1 + 2 * n, 2 + 2 * n, [Piece(row, 440 - pitch * up, **style) for up, row in enumerate(rows[::-1])]
        )
        for n, rows in enumerate(text.split("\n") for text in texts)
    ]


def drawn(pieces: Sequence[Piece], colours: list[Colour], screen=SCREEN, plate: bool = False) -> Rectangle:
    """Index 0 is nothing, the next `STEPS` less one are the outline, and each colour has `STEPS` more."""
    indices = np.zeros(screen[::-1], np.uint8)
    for piece in pieces:
        fill, rim = (_coverage(piece, stroke, screen) for stroke in (0, piece.outline))
        own = STEPS * (1 + colours.index(piece.colour)) + fill
        smooth = np.where(fill > 0, own, rim) if piece.outline or plate else np.where(fill > 7, own | 15, 0)
        np.maximum(indices, smooth, out=indices)
    rows, columns = (np.flatnonzero(indices.any(axis=axis)) for axis in (1, 0))
    top, left = max(0, rows[0] - 4), max(0, columns[0] - 4)
    indices = indices[top : rows[-1] + 5, left : columns[-1] + 5]
    return Rectangle(int(left), int(top), np.maximum(indices, STEPS - 1) if plate else indices, colours)


def _coverage(piece: Piece, stroke: int, screen) -> np.ndarray:
    image, font = Image.new("L", screen), load_font(piece.font, piece.size)
    for place, text in enumerate(piece.text if piece.column else [piece.text]):
        spot = piece.x, piece.y + place * round(1.08 * piece.size)
        ImageDraw.Draw(image).text(spot, text, 255, font, f"{piece.align}s", stroke_width=stroke)
    return np.asarray(image) // (256 // STEPS)


def write_sup(path: Path, shows: Sequence[Show], screen=SCREEN) -> Path:
    path.write_bytes(b"".join(b"".join(sup_sets(show, screen)) for show in shows))
    return path


def sup_sets(show: Show, screen=SCREEN) -> Iterator[bytes]:
    """The display set that shows it, and the one that takes it away."""
    colours = list(dict.fromkeys(piece.colour for piece in (*show.pieces, *show.apart)))
    groups = [show.pieces, *([piece] for piece in show.apart)]
    rectangles = [drawn(pieces, colours, screen, show.plate) for pieces in groups]
    places = b"".join(
        struct.pack(">HBBHH", n, 0, 0x40 * show.forced, each.left, each.top)
        for n, each in enumerate(rectangles)
    )
    header = struct.pack(">HHBH", *screen, 0x10, 0)
    segments = [
        (0x16, header + bytes([0x80, 0, 0, len(rectangles)]) + places),
        (0x14, _palette(show, colours)),
    ]
    for n, each in enumerate(rectangles):
        data = struct.pack(">HH", *each.indices.shape[::-1]) + _pgs_runs(each.indices)
        parts = [data[at : at + 60000] for at in range(0, len(data), 60000)]
        for place, part in enumerate(parts):
            flags = 0x80 * (place == 0) + 0x40 * (place == len(parts) - 1)
            segments.append(
                (0x15, struct.pack(">HBB", n, 0, flags) + len(data).to_bytes(3) * (not place) + part)
            )
    yield _framed(show.start, [*segments, (0x80, b"")])
    if show.end is not None:
        yield _framed(show.end, [(0x16, header + bytes(4)), (0x80, b"")])


def _framed(time: float, segments: list[tuple[int, bytes]]) -> bytes:
    return b"".join(
        b"PG" + struct.pack(">IIBH", round(time * 90000), 0, kind, len(body)) + body
        for kind, body in segments
    )


def _palette(show: Show, colours: list[Colour]) -> bytes:
    shares = np.linspace(0, 1, STEPS)[:, None]
    rgb = np.vstack([(1 - shares) * show.rim + shares * np.array(colour) for colour in (show.rim, *colours)])
    alpha = np.append(shares, np.ones(len(rgb) - STEPS)) * 255 * show.opacity
    luma = rgb @ (0.299, 0.587, 0.114)
    chroma = 128 + (rgb[:, [0, 2]] - luma[:, None]) * (0.713, 0.564) * 224 / 255
    entries = np.column_stack([np.arange(len(rgb)), 16 + luma * 219 / 255, chroma, alpha])
    return bytes(2) + entries.round().astype(np.uint8).tobytes()


def _runs(row: np.ndarray) -> Iterator[tuple[int, int]]:
    return ((index, len(list(run))) for index, run in groupby(row.tolist()))


def _pgs_runs(indices: np.ndarray) -> bytes:
    def coded(index: int, length: int) -> bytes:
        return bytes([index]) if index and length == 1 else struct.pack(">BHB", 0, 0xC000 + length, index)

    return b"".join(b"".join(coded(*run) for run in _runs(row)) + bytes(2) for row in indices)


def write_idx(path: Path, languages: dict[str, Sequence[Show]], palette: str | None = GREYS) -> Path:
    """With its `.sub`. A show of less than full opacity fades in from nothing."""
    lines = ["# VobSub index file, v7 (do not modify this line!)", "size: {}x{}".format(*SCREEN)]
    lines += [f"palette: {palette}"] if palette else []
    data = b""
    for number, (language, shows) in enumerate(languages.items()):
        lines.append(f"id: {language}, index: {number}")
        for show in shows:
            seconds, thousandths = divmod(round(show.start * 1000), 1000)
            stamp = f"00:{seconds // 60:02}:{seconds % 60:02}:{thousandths:03}"
            lines.append(f"timestamp: {stamp}, filepos: {len(data):09x}")
            data += _sectors(_subpicture(show), show.start, number)
    path.write_text("\r\n".join(lines) + "\r\n")
    path.with_suffix(".sub").write_bytes(data)
    return path


def _subpicture(show: Show) -> bytes:
    shape = drawn(show.pieces, [WHITE], plate=show.plate)
    fine = shape.indices
    four = np.select([fine >= STEPS + 11, fine >= STEPS + 5, fine >= STEPS // 2], [1, 3, 2], 0)
    fields = [b"".join(map(_dvd_runs, four[first::2])) for first in (0, 1)]
    right, bottom = shape.left + four.shape[1] - 1, shape.top + len(four) - 1
    area = (shape.left << 36 | right << 24 | shape.top << 12 | bottom).to_bytes(6)
    opaque, fades = b"\x04\xff\xf0", show.opacity < 1
    first = bytes([not show.forced]) + b"\x03\x32\x10" + (b"\x04\0\0" if fades else opaque) + b"\x05" + area
    sequences = [(0, first + b"\x06" + struct.pack(">HH", 4, 4 + len(fields[0])))]
    sequences += [(9, opaque)] * fades
    sequences += [(0xFFFF if show.end is None else round((show.end - show.start) * 90000 / 1024), b"\x02")]
    control, at = b"", 4 + sum(map(len, fields))
    for place, (delay, commands) in enumerate(sequences, 1):
        following = at + len(control) + (5 + len(commands)) * (place < len(sequences))
        control += struct.pack(">HH", delay, following) + commands + b"\xff"
    return struct.pack(">HH", at + len(control), at) + b"".join(fields) + control


def _dvd_runs(row: np.ndarray) -> bytes:
    digits = ""
    for index, whole in _runs(row):
        for length in [255] * (whole // 255) + [whole % 255] * (whole % 255 > 0):
            digits += f"{length * 4 + index:0{1 + sum(length >= step for step in (4, 16, 64))}x}"
    return bytes.fromhex(digits + "0" * (len(digits) % 2))


def _sectors(picture: bytes, time: float, number: int) -> bytes:
    ticks = round(time * 90000)
    stamp = (2 << 36 | (ticks >> 15) << 17 | (ticks & 0x7FFF) << 1 | 0x100010001).to_bytes(5)
    sectors = b""
    for at in range(0, len(picture), 2000):
        body = (
            (b"\x81\0\0" if at else b"\x81\x80\x05" + stamp)
            + bytes([0x20 + number])
            + picture[at : at + 2000]
        )
        sector = bytes.fromhex("000001ba4400040004010189c3f8000001bd") + len(body).to_bytes(2) + body
        padding = SECTOR - len(sector) - 6
        sectors += sector + b"\0\0\x01\xbe" + padding.to_bytes(2) + b"\xff" * padding
    return sectors
