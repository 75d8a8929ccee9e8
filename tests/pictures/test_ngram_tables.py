"""Counting a language's n-grams, and reading them back."""

from random import Random

import numpy as np
import pytest

from overtext.reading.ngrams import NGRAMS_FILE, Ngrams
from overtext.training.reader.counting import _table


@pytest.mark.parametrize("entries", [12, 40, 10_000])
def test_however_a_table_is_pruned_what_may_follow_sums_to_one(tmp_path, entries):
    words = Random(1).choices(["abba", "cab", "bac", "a", "cc", "abcab"], [9, 5, 3, 7, 1, 2], k=2000)
    table = _table(" " + " ".join(words) + " ", entries)
    parts = {f"xx/{part}": values for part, values in table._asdict().items()}
    np.savez(tmp_path / NGRAMS_FILE, languages=[("xx", "Latn")], **parts)
    ngrams = Ngrams(tmp_path)
    for context in " ", " ab", " abca", " ccb":
        before, *after = ngrams._costs([context, *(context + each for each in "abc ")], ["xx"])[0]
        assert np.exp(before - np.array(after)).sum() == pytest.approx(1, abs=0.12)
