"""Keeping one language of subtitles that show two."""

from collections import Counter

from overtext.reading.languages import written_in
from overtext.results import Track


def in_language(groups: list[list[Track]], language: str) -> list[list[Track]]:
    """Of each set of rows that show together, those in `language`."""
    kept = [[row for row in group if written_in(row.text or "", language)] for group in groups]
    parted = [(own, group) for own, group in zip(kept, groups, strict=True) if 0 < len(own) < len(group)]
    sides = Counter(min(group, key=_top) in own for own, group in parted)
    bilingual = 2 * len(parted) >= len(groups)
    for index, group in enumerate(groups):
        if (
            bilingual
            and len(group) == 2
            and len(kept[index]) != 1
            and group[0].box.shared_rows(group[1].box) <= 2
        ):
            # "OK" over "Okay": where the script cannot tell, the order of the other cues does.
            kept[index] = [(min if sides[True] >= sides[False] else max)(group, key=_top)]
        elif not kept[index]:
            # A row of digits is in no language.
            kept[index] = [row for row in group if not any(map(str.isalpha, row.text or ""))][:1]
    return kept


def _top(row: Track) -> int:
    return row.box.top
