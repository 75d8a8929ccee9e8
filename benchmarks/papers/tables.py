"""Printing results as Markdown."""

from collections.abc import Iterable


def print_table(title: str, header: list[str], rows: Iterable[list[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
