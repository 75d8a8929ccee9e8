"""How often each kind of text is drawn on a sheet."""

import string
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Recipe:
    ems: dict[tuple[float, float], float]
    """How often each range of type is drawn, in pixels."""
    dresses: dict[str, float]
    """How often each dress of `styles` is given to an overlay."""
    short_cues: list[str]
    """What stands alone, beside a Chinese or Japanese character or two."""
    lone: float = 0.1
    columns: float = 0.05
    signs: float = 0.2
    over_signs: float = 0.3
    """Shares of the blocks. The last is of the overlays on a sheet that has a sign."""
    hidden: tuple[float, float] = 0.8, 0.2
    """Ems beside, and above and below, a line in which the text behind it counts as scenery."""


BROAD = Recipe(
    {(6.5, 11): 16, (11, 19): 37, (19, 34): 35, (34, 60): 9, (60, 110): 3},
    {"outline": 9, "shadow": 2.5, "glow": 1.5, "plate": 4, "bare": 5, "pale": 2, "tint": 1},
    ["I", "I", "I...", "A", "a", "1", "7", "?", "?!", "...", "♪", "Hi", "Oh", "No.", *string.digits],
)
"""Text of every kind."""
HARD = replace(
    BROAD,
    ems={(9, 14): 15, (14, 22): 45, (22, 36): 35, (36, 60): 5},
    dresses={"outline": 16, "shadow": 2.5, "glow": 1, "plate": 2, "bare": 3, "pale": 1, "tint": 1.5},
    short_cues=[
        *["I", "I", "I", "I...", "I?", "♪", "♪♪", "[♪]", "...", "1", "7", "一", "一", "一", "二", "十", "人"],
        "- Me.",
        "- Yes?",
        "-Go!",
        "- I...",
    ],
    lone=0.33,
    columns=0.13,
    signs=0.27,
    over_signs=0.6,
    hidden=(1.2, 0.35),
)
"""What a network that knows the rest still misses: the shortest cues, columns, and cues over other text."""
