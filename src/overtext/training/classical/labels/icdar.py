"""ICDAR's label files: a row for each word or line, as a box or as four corners, and then its text."""

import math
import re
from pathlib import Path

from overtext.errors import InputError
from overtext.training.examples import IGNORED_TEXT, Label, label_around

_NUMBER = re.compile(r'\s*("?) *(-?\d{1,9}(?:\.\d+)?(?:[eE][+-]?0?\d)?)\1(?:\s*[,;]|\s|$)')
_IGNORED = re.compile(rf'(^|[,;\s])"*{IGNORED_TEXT}"*$')
_FORMS = "LEFT,TOP,RIGHT,BOTTOM,TEXT or X1,Y1,X2,Y2,X3,Y3,X4,Y4,TEXT"


def read_icdar(text: str, file: Path) -> list[Label]:
    # Files joined end to end carry a byte order mark on later rows too.
    rows = [
        (n, row.lstrip("\ufeff")) for n, row in enumerate(text.split("\n"), 1) if row.strip("\ufeff \t,;\x1a")
    ]
    has_corners = any(len(_leading_numbers(row)) == 8 for _, row in rows)
    labels = []
    for number, row in rows:
        fields = _leading_numbers(row)
        # Among boxes, a fifth number is the text. Among corners, it is a row that lost some.
        if len(fields) < 4 or (has_corners and len(fields) not in (4, 8)):
            raise InputError(f"{file}: line {number}: expected {_FORMS}, not {row[:60]!r}")
        fields = fields if len(fields) == 8 else fields[:4]
        words = row[fields[-1].end() :].strip(" \t,;").removeprefix('"').removesuffix('"')
        # The multilingual sets put the script's name before the text.
        words = IGNORED_TEXT if _IGNORED.search(words) else words
        edges = _exclusive([float(field[2]) for field in fields])
        labels.append(label_around(edges, words, f"{file}: line {number}"))
    return labels


def _exclusive(numbers: list[float]) -> list[float]:
    """A box names its last column and row. What is no box in pixels stays as written, for the complaint."""
    if len(numbers) != 4 or numbers[2] < numbers[0] or numbers[3] < numbers[1] or max(numbers) <= 1:
        return numbers
    return [*numbers[:2], *(math.floor(edge) + 1 for edge in numbers[2:])]


def _leading_numbers(row: str) -> list[re.Match[str]]:
    """Up to eight. A number in quotes after bare ones is the text."""
    fields: list[re.Match[str]] = []
    while len(fields) < 8 and (field := _NUMBER.match(row, fields[-1].end() if fields else 0)):
        if fields and field[1] != fields[0][1]:
            break
        fields.append(field)
    return fields
