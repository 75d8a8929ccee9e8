"""Comparing what two readings say."""

import re
import unicodedata

POOR_BELOW = 0.5
"""Confidence under which a reading is more likely wrong than right."""
LOOK_ALIKES = str.maketrans("I1|0", "lllO")


def squeezed(text: str | None) -> str:
    """Without what two readings of a line often disagree on: spaces, the width of marks, and look-alikes."""
    return "".join(unicodedata.normalize("NFKC", text or "").split()).translate(LOOK_ALIKES)


def digits(text: str | None) -> str:
    """Times, scores and prices often differ in nothing else."""
    return "".join(filter(str.isdecimal, text or ""))


def is_figures(text: str | None) -> bool:
    """A clock, a score or a counter."""
    return text is not None and len(re.findall(r"\d", text)) > len(re.findall(r"[^\W\d]", text))


def is_next_second(before: str | None, after: str | None) -> bool:
    """Whether they are one clock, a second apart."""
    timed = all(re.search(r"\d:\d\d$", text or "") for text in (before, after))
    return timed and abs(int(digits(before)) - int(digits(after))) == 1
