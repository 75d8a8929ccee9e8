"""Weighing what a line says in one script against what it says in others."""

import math
from dataclasses import replace

from overtext.reading import Rival
from overtext.reading.alphabets import to_symbols
from overtext.reading.look_alikes import in_other_scripts
from overtext.reading.ngrams import Ngrams

DOUBLE_SHARE = 0.25
"""Of a reading's own share, for the same shapes in another script. Alone, that is too weak to be written."""
SPELLING_WEIGHT, MOST_SPELLING = 0.4, 8.0
"""Between readings of one length, each nat of spelling counts this much, up to this many."""
NEGLIGIBLE = 0.02
"""Of the greatest share."""


def weigh(rivals: list[Rival], scripts: set[str], ngrams: Ngrams) -> tuple[Rival, ...]:
    """Add the best reading's doubles in any of `scripts`, let spelling count, and drop what is negligible."""
    best = max(rivals, key=lambda rival: rival.share)
    by_script = {rival.script: rival for rival in rivals}
    for script, text in in_other_scripts(best.text or "", best.script).items():
        if script in scripts:
            share = max(DOUBLE_SHARE * best.share, by_script[script].share if script in by_script else 0)
            by_script[script] = Rival(script, text, best.confidence, share)
    texts = {s: r.text for s, r in by_script.items() if r.text and len(r.text) == len(best.text or "")}
    if len(texts) > 1:
        costs = {
            script: ngrams.costs([to_symbols(text, script)], script)[0] for script, text in texts.items()
        }
        for script, cost in costs.items():
            odds = math.exp(-SPELLING_WEIGHT * min(cost - min(costs.values()), MOST_SPELLING))
            by_script[script] = replace(by_script[script], share=by_script[script].share * odds)
    most = max(rival.share for rival in by_script.values())
    return tuple(rival for rival in by_script.values() if rival.share >= NEGLIGIBLE * most)
