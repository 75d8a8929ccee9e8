"""Just enough of Protocol Buffers' wire format to move the weights of one ONNX file into another.

Messages that follow each other are merged as they are read, so joining needs no parser.
"""

from collections.abc import Iterator

_WHOLE_NUMBER, _SIZED = 0, 2
"""The only wire types at the top of a model or a graph."""


def payloads(message: memoryview, number: int) -> Iterator[memoryview]:
    """The contents of each string or message in the field of that number."""
    place = 0
    while place < len(message):
        tag, place = _read_number(message, place)
        size, place = _read_number(message, place)
        if tag & 7 != _WHOLE_NUMBER:
            if tag >> 3 == number:
                yield message[place : place + size]
            place += size


def field(number: int, *parts: bytes | memoryview) -> list[bytes | memoryview]:
    """The parts after their heading. They are left to be joined once, since they may be many megabytes."""
    return [_number(number << 3 | _SIZED) + _number(sum(map(len, parts))), *parts]


def _read_number(message: memoryview, place: int) -> tuple[int, int]:
    """Seven bits a byte, the lowest first. Gives the number, and the place after it."""
    if (byte := message[place]) < 128:
        return byte, place + 1
    higher, after = _read_number(message, place + 1)
    return higher << 7 | byte & 127, after


def _number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _number(value >> 7)
