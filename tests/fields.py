"""H.264 in which each field is a picture of its own, as broadcasts and camcorders write it.

x264 cannot write that, so this stores the counter's pictures uncompressed, as PCM macroblocks.
"""

from pathlib import Path

import numpy as np
from counter import HEIGHT, RATE, WIDTH, picture

NUMBER_BITS, ORDER_BITS, GROUP = 4, 8, 11
"""GROUP frames lie between key frames. Each odd one is stored after its neighbours, and is not referenced."""
I_SLICE, I_PCM = 7, 25


def make_fields(path: Path, count: int, *, adaptive: bool = False) -> Path:
    """A bare stream of `count` groups. With `adaptive`, each third picture is a whole frame."""
    data = b""
    for first in range(0, count * GROUP, GROUP):
        data += _unit(0x67, _sequence_set()) + _unit(0x68, _picture_set())
        number = 0
        for place in [0, *(one for even in range(2, GROUP, 2) for one in (even, even - 1))]:
            luma = np.maximum(picture(first + place)[..., 1], 16)
            for field in [None] if adaptive and place % 3 == 2 else [0, 1]:
                data += _slice(luma if field is None else luma[field::2], place, number, field)
            number += place % 2 == 0
    path.write_bytes(data)
    return path


def _slice(luma: np.ndarray, place: int, number: int, field: int | None) -> bytes:
    idr, referenced = place == 0 and not field, place % 2 == 0
    header = _codes(0, I_SLICE, 0) + f"{number:0{NUMBER_BITS}b}" + ("0" if field is None else f"1{field}")
    header += _codes(0) * idr + f"{2 * place + (field or 0):0{ORDER_BITS}b}"
    header += "0" * (idr + referenced) + _codes(0)
    blocks = luma.reshape(-1, 16, WIDTH // 16, 16).swapaxes(1, 2).reshape(-1, 256)
    body = b""
    for block in blocks:
        body += _packed(header + _codes(I_PCM)) + block.tobytes() + bytes([128] * 128)
        header = ""
    return _unit(0x60 * referenced + (5 if idr else 1), body + b"\x80")


def _sequence_set() -> bytes:
    """Main profile, with the frame rate, and with pictures stored up to one place early."""
    bits = _codes(0, NUMBER_BITS - 4, 0, ORDER_BITS - 4, 2) + "0" + _codes(WIDTH // 16 - 1, HEIGHT // 32 - 1)
    timing = f"00001{1:032b}{2 * RATE:032b}1"
    return bytes([77, 0, 30]) + _packed(f"{bits}00101{timing}00011{_codes(0, 0, 9, 9, 1, 3)}1")


def _picture_set() -> bytes:
    return _packed(f"{_codes(0, 0)}00{_codes(0, 0, 0)}000{_codes(0, 0, 0)}0001")


def _codes(*numbers: int) -> str:
    """Exp-Golomb."""
    return "".join(f"{number + 1:0{2 * (number + 1).bit_length() - 1}b}" for number in numbers)


def _packed(bits: str) -> bytes:
    return np.packbits([int(bit) for bit in bits]).tobytes()


def _unit(kind: int, body: bytes) -> bytes:
    escaped = bytearray()
    for byte in body:
        escaped += bytes([3, byte] if byte <= 3 and escaped[-2:] == b"\0\0" else [byte])
    return b"\0\0\0\1" + bytes([kind]) + escaped
