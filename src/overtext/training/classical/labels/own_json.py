"""Labels as `overtext detect` writes them, or as a table from each picture's name to its lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec

from overtext.errors import InputError
from overtext.training.examples import Label, label_around

_Coordinate = Annotated[float, msgspec.Meta(gt=-1e9, lt=1e9)]


class _Line(msgspec.Struct):
    box: tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate]
    text: str | int | float | None = None


class _Picture(msgspec.Struct):
    lines: list[_Line]
    source: str | None = None


def read_json(text: str, file: Path, *, picture: str | None = None) -> Iterator[tuple[str, list[Label]]]:
    """Each picture's name and labels. `picture` is the name, if the file is that picture's own."""
    try:
        if file.suffix.lower() == ".jsonl":
            found = msgspec.json.Decoder(_Picture, strict=False).decode_lines(text)
        else:
            found = _pictures(msgspec.json.decode(text), is_own=picture is not None)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{file}: not labels in Overtext's JSON: {error}") from error
    for entry in found:
        if not (name := picture or entry.source):
            raise InputError(f'{file}: each picture needs its name, as "source"')
        yield name, [_label(line, f"{file}: {name}") for line in entry.lines]


def _pictures(document: Any, *, is_own: bool) -> list[_Picture]:
    if is_own or (isinstance(document, dict) and "lines" in document):
        return [msgspec.convert(document, _Picture, strict=False)]
    if isinstance(document, list):
        return msgspec.convert(document, list[_Picture], strict=False)
    table = msgspec.convert(document, dict[str, list[_Line]], strict=False)
    return [_Picture(lines, name) for name, lines in table.items()]


def _label(line: _Line, place: str) -> Label:
    return label_around(line.box, "" if line.text is None else str(line.text), place)
