"""The row of a clip, as an object and as a line of CSV or JSON Lines."""

import csv
import io
import json
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from pathlib import Path

from overtext.errors import UsageError
from overtext.export.json_text import to_json
from overtext.export.scan_formats import as_cell


@dataclass(frozen=True)
class ClipCoverage:
    """How much text is laid over one clip. A clip that could not be read at all has only an `error`."""

    source: str
    overlay: float | None = None
    """The probability that text is laid over it at some time."""
    time: float | None = None
    """The share of its length that has such text."""
    area: float | None = None
    """The share of the picture within the boxes of that text, on average over that time."""
    error: str | None = None


COLUMNS = [field.name for field in fields(ClipCoverage)]


class RowFormat(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"

    @classmethod
    def of(cls, path: Path) -> "RowFormat":
        try:
            return cls(path.suffix.lower().removeprefix("."))
        except ValueError:
            raise UsageError(f"{path}: rows are saved as .csv or .jsonl") from None

    @property
    def header(self) -> str:
        return ",".join(COLUMNS) + "\r\n" if self == RowFormat.CSV else ""

    def line(self, row: ClipCoverage) -> str:
        """Never more than one, whatever the file's name holds."""
        if self == RowFormat.JSONL:
            return to_json(asdict(row)) + "\n"
        # Quoting all text keeps a cell whole in spreadsheets that split on semicolons.
        csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(
            self.written(value) if isinstance(value, str) else value for value in asdict(row).values()
        )
        return line.getvalue()

    def written(self, text: str) -> str:
        """The text as it is read back."""
        if self == RowFormat.JSONL:
            return text
        return as_cell(
            text.replace("\r", "\N{REPLACEMENT CHARACTER}").replace("\n", "\N{REPLACEMENT CHARACTER}")
        )

    def source_in(self, line: str) -> str | None:
        """None unless the line is a row."""
        try:
            row = (
                json.loads(line)
                if self == RowFormat.JSONL
                else dict(zip(COLUMNS, next(csv.reader([line])), strict=True))
            )
        except (ValueError, csv.Error):
            return None
        is_row = isinstance(row, dict) and list(row) == COLUMNS and isinstance(row["source"], str)
        return row["source"] if is_row else None

    def may_begin(self, text: str) -> bool:
        """Whether a row may begin with this."""
        opening = '{"source": "' if self == RowFormat.JSONL else '"'
        return opening.startswith(text[: len(opening)])
