"""Comparing what two readings say."""

import re

POOR_BELOW = 0.5
"""Confidence under which a reading is more likely wrong than right."""
LOOK_ALIKES = str.maketrans("I1|0", "lllO")


def squeezed(text: str | None) -> str:
    """Without what two readings of one line often disagree on: spaces, and which look-alike is meant."""
    return "".join((text or "").split()).translate(LOOK_ALIKES)


def digits(text: str | None) -> str:
    """Times, scores and prices often differ in nothing else."""
    return "".join(filter(str.isdigit, text or ""))


def is_figures(text: str | None) -> bool:
    """A clock, a score or a counter."""
    return text is not None and len(re.findall(r"\d", text)) > len(re.findall(r"[^\W\d]", text))
