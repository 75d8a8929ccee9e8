"""The events of a text stream as tracks. They need no reading, only a place on the screen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from overtext.geometry import Box
from overtext.media.subtitles import Size
from overtext.media.subtitles.texts import Event, Look
from overtext.reading.languages import script_of_line
from overtext.results import Role, Track

ROW_HEIGHT, TALLEST_CUE, MARGIN = 0.05, 0.3, 0.05
"""Of the screen's height, as players draw text by default."""
LETTER_WIDTH = 0.5
"""Row heights."""

Letter = tuple[str, Look]


def text_tracks(events: Sequence[Event], size: Size) -> Iterator[Track]:
    width, height = size
    margin, block, seen = round(MARGIN * height), 0, set()
    for event in sorted(events, key=lambda event: event.start):
        rows = _rows(event)
        texts = tuple("".join(character for character, _ in row) for row in rows)
        # ASS draws a glow or a shadow with a second event of the same words.
        if not rows or (event.start, event.end, texts) in seen:
            continue
        seen.add((event.start, event.end, texts))
        block += 1
        pitch = max(1, round(height * min(ROW_HEIGHT, TALLEST_CUE / len(rows))))
        top = margin if rows[0][0][1].top else height - margin - pitch * len(rows)
        for place, (row, text) in enumerate(zip(rows, texts, strict=True)):
            half = max(1, min(width // 2, round(len(text) * pitch * LETTER_WIDTH / 2)))
            slanted = tuple(_slanted(row))
            italic = slanted == ((0, len(text)),)
            yield Track(
                event.start,
                event.end,
                Box(width // 2 - half, 0, width // 2 + half, pitch).shift(0, top + place * pitch),
                Role.SUBTITLE,
                1.0,
                text,
                script=script_of_line(text, ""),
                italic=italic,
                colour=Counter(look.colour for _, look in row).most_common(1)[0][0],
                block=block,
                role_confidence=1.0,
                own_cue=True,
                slanted=() if italic else slanted,
            )


def _rows(event: Event) -> list[list[Letter]]:
    """With no blank ones, and no spaces at their ends."""
    rows: list[list[Letter]] = [[]]
    for text, look in event.runs:
        for character in text:
            if character == "\n":
                rows.append([])
            elif rows[-1] or not character.isspace():
                rows[-1].append((character, look))
    return [row[: len("".join(character for character, _ in row).rstrip())] for row in rows if row]


def _slanted(row: list[Letter]) -> Iterator[tuple[int, int]]:
    for italic, letters in groupby(enumerate(row), key=lambda each: each[1][1].italic):
        places = [place for place, _ in letters]
        if italic:
            yield places[0], places[-1] + 1
