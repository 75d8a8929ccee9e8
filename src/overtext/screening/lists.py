"""A list of files, as `find`, an editor or PowerShell writes one."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from overtext.errors import InputError

LONGEST_NAME = 2**15
"""Characters. No system takes a longer path."""
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")


def listed_paths(file: io.BufferedReader, name: str) -> Iterator[Path]:
    """One on each line. Bytes that are no UTF-8 stay as they are, since a name on disk may hold any."""
    is_wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    errors = "replace" if is_wide or sys.platform == "win32" else "surrogateescape"
    text = io.TextIOWrapper(file, "utf-16" if is_wide else "utf-8-sig", errors)
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_NAME), ""), 1):
        if CONTROLS.search(line) or len(line) == LONGEST_NAME:
            raise InputError(f"{name}: line {number} is no path; a list is text, with one on each line")
        path = line.removesuffix("\n")
        # Spreadsheets, and "Copy as path" on Windows, put quotes around it.
        if (
            path := path[1:-1]
            if len(path) > 1 and path[0] == path[-1] == '"'
            else path
            if path.strip()
            else ""
        ):
            yield Path(path)
