"""Letting a line that fits several scripts, such as "OK" or "сор", follow the lines around it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from overtext.reading import Reading

NEIGHBOURS = 12
"""Lines to either side: a minute of dialogue, so that a programme may change its language."""
UNSEEN = 0.05
"""Lines that each script is credited with before any is seen. A line's own pixels can outweigh the rest."""


def settle(readings: Sequence[Reading]) -> list[Reading]:
    """Take the readings of one video or picture in order of showing, and give them back without rivals."""
    settled = list(readings)
    for index, reading in enumerate(readings):
        if reading.rivals:
            around = readings[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
            settled[index] = _choose(reading, Counter(other.script for other in around if not other.rivals))
    return settled


def _choose(reading: Reading, seen: Counter[str | None]) -> Reading:
    odds = {rival: rival.share * (seen[rival.script] + UNSEEN) for rival in reading.rivals}
    best = max(odds, key=odds.__getitem__)
    agreeing = sum(weight for rival, weight in odds.items() if rival.text == best.text) / sum(odds.values())
    return replace(
        reading, text=best.text, script=best.script, confidence=best.confidence * agreeing, rivals=()
    )
