"""Letting a line that fits several scripts, such as "OK" or "сор", follow the lines around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from overtext.reading import NOTHING, Reading, Rival
from overtext.reading.alphabets import STOCK_SCRIPTS, WIDE
from overtext.reading.habits import in_one_hand
from overtext.reading.languages import JAPANESE, script_of_line
from overtext.reading.letter_case import in_one_case
from overtext.reading.look_alikes import as_arabic, as_persian

NEIGHBOURS = 12
"""Lines to either side: a minute of dialogue, so that a programme may change its language."""
UNSEEN, UNSEEN_LATIN = 0.1, 0.3
"""Lines that a script is credited with before any is seen. Latin logos turn up in every language."""
FIRM = 0.85
"""Of all its rivals' shares, from which a line vouches for its script."""
LEAST_SHARE = 0.3
"""Some head makes letters of any logo. Under this, a script needs other lines to vouch for it."""
LEAST_SPELT = 3
"""Lines around that must show one spelling, Arabic or Persian, for a line that fits both to take it."""
_ONE_LANGUAGE_ONLY = re.compile(r"[ةپچژگٹڈڑںھہے]|[يكک]\b")
"""Letters and endings that the other's spelling would draw differently."""


def settle(readings: Sequence[Reading]) -> list[Reading]:
    """Take the readings of one video or picture in order of showing, and give them back without rivals."""
    settled, firm = [], [_firm_script(reading) for reading in readings]
    for index, reading in enumerate(readings):
        if reading.rivals or reading.script == WIDE:
            around = firm[max(0, index - NEIGHBOURS) : index] + firm[index + 1 : index + NEIGHBOURS + 1]
            seen = Counter(around)
            reading = _settled(reading, seen) if reading.rivals else reading
            # Japanese has lines with no kana, but Chinese has none with.
            if reading.script == WIDE and seen[JAPANESE] >= max(1, seen[WIDE]):
                reading = replace(reading, script=JAPANESE)
        settled.append(reading)
    settled = in_one_case(in_one_hand(settled))
    return [
        _spelt_like(reading, settled[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1])
        for index, reading in enumerate(settled)
    ]


def _spelt_like(reading: Reading, around: Sequence[Reading]) -> Reading:
    """A short line may look just the same in Arabic's letters as in Persian's."""
    if reading.script != "Arab" or not reading.text or _ONE_LANGUAGE_ONLY.search(reading.text):
        return reading
    texts = [each.text for each in around if each.text]
    votes = {
        spell: sum(spell(text) == text != other(text) for text in texts)
        for spell, other in ((as_arabic, as_persian), (as_persian, as_arabic))
    }
    spell = max(votes, key=votes.__getitem__)
    is_firm = votes[spell] >= max(LEAST_SPELT, FIRM * (sum(votes.values()) - 1))
    return replace(reading, text=spell(reading.text)) if is_firm else reading


def is_weak(rival: Rival, vouching: int = 0) -> bool:
    """Whether a reading may be nonsense, given how many other lines are in its script."""
    return rival.script not in STOCK_SCRIPTS and rival.share * (1 + vouching) < LEAST_SHARE


def _firm_script(reading: Reading) -> str | None:
    """The script for which a line vouches: its own, unless that is itself in question."""
    if not reading.rivals:
        return reading.script
    best = max(reading.rivals, key=lambda rival: rival.share)
    is_firm = not is_weak(best) and best.share > FIRM * sum(rival.share for rival in reading.rivals)
    return reading.script if is_firm else None


def _settled(reading: Reading, seen: Counter[str | None]) -> Reading:
    rivals = tuple(rival for rival in reading.rivals if not is_weak(rival, seen[rival.script]))
    return choose(replace(reading, rivals=rivals), seen) if rivals else NOTHING


def choose(reading: Reading, seen: Counter[str | None]) -> Reading:
    """The likeliest of a reading's rivals, given how many lines of each script stand around it."""
    votes = seen + Counter({WIDE: seen[JAPANESE]})
    odds = {
        rival: rival.share * (votes[rival.script] + (UNSEEN_LATIN if rival.script == "Latn" else UNSEEN))
        for rival in reading.rivals
    }
    best = max(odds, key=odds.__getitem__)
    agreeing = sum(weight for rival, weight in odds.items() if rival.text == best.text) / sum(odds.values())
    return replace(
        reading,
        text=best.text,
        confidence=best.confidence * agreeing,
        unreadable=best.text is None,
        script=best.script if best.text is None else script_of_line(best.text, best.script),
        rivals=(),
        others=best.others,
    )
