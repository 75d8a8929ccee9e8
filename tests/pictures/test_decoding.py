"""From a head's output to a text, on arrays."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

from overtext.reading.alphabets import ALPHABETS, HAN, WIDE, to_symbols, to_text
from overtext.reading.candidates import EVIDENCE, gather
from overtext.reading.ngrams import Ngrams
from overtext.reading.posteriors import Posteriors
from overtext.reading.proposals import Narrowing
from overtext.reading.recogniser import MODELS

ALPHABET = ["", "a", "b", "B"]


def every_text(probabilities, fold):
    """By brute force, over every path."""
    totals = Counter()
    for path in itertools.product(range(len(ALPHABET)), repeat=len(probabilities)):
        text = "".join(name for name, _ in itertools.groupby(fold(ALPHABET[index]) for index in path))
        totals[text] += probabilities[range(len(path)), path].prod()
    return totals


@pytest.mark.parametrize("fold", [str, str.lower, lambda symbol: symbol.replace("B", "")])
def test_the_probability_of_a_text_sums_every_path_that_spells_it(fold):
    probabilities = np.random.default_rng(0).dirichlet(np.ones(4), 5)
    totals = every_text(probabilities, fold)
    logs = Posteriors(probabilities, ALPHABET).log_probabilities(list(totals), fold, ALPHABET)
    assert np.exp(logs) == pytest.approx(list(totals.values()))


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_the_likeliest_texts(seed):
    probabilities = np.random.default_rng(seed).dirichlet(np.full(4, 0.2), 6)
    best = [text for text, _ in every_text(probabilities, str).most_common(2)]
    assert Posteriors(probabilities, ALPHABET).likeliest[:2] == best


def test_a_head_cannot_rule_out_a_look_alike():
    seen = Posteriors(np.eye(3)[[1, 0, 2]], ["", "l", "t"])
    as_seen, alike, unlike = np.exp(seen.log_probabilities(["lt", "It", "at"], str, "ltIa"))
    assert as_seen == pytest.approx(1, abs=0.01)
    assert alike > 0.2 > 0.001 > unlike


def test_a_symbol_that_a_head_lacks_is_not_held_against_a_text():
    seen = Posteriors(np.eye(4)[[1, 0, 2]], ALPHABET)
    lacking, ruled_out = seen.log_probabilities(["aế", "aB"], str, ALPHABET)
    assert lacking > math.log(0.3) > -9 > ruled_out


@pytest.mark.parametrize(
    ("head", "text"),
    [
        ("Latn", "„Người đẹp“ İş, ťa ¡ẞ!"),
        ("Hang", "괜찮아요, OK?"),
        ("Grek", "Ταΐζω τη γάτα;"),
        ("Arab", "- شكرًا (جدا) 25 مرة."),
        ("Arab", "اتاق ۱۴۸ کجاست؟"),
        ("Arab", "الغرفة ١٤٨"),
        ("Hebr", "יש לי iPhone חדש!"),
        ("Thai", "น้ำ ทำ"),
        ("Deva", "ज़िंदगी क्या है।"),
    ],
)
def test_a_text_survives_the_way_through_its_heads_symbols(head, text):
    symbols = to_symbols(text, head)
    assert set(symbols) <= set(ALPHABETS[head])
    assert to_text(symbols, head) == text


@pytest.fixture(scope="module")
def ngrams():
    return Ngrams(MODELS)


@pytest.mark.parametrize(
    ("head", "likely", "unlikely"),
    [
        ("Latn", "It will rain", "lt wiII rain"),
        ("Latn", "pięć książek", "pieć ksiażek"),
        ("Cyrl", "хороший Windows", "xopoший Windоws"),
        ("Arab", "یک کتاب خیلی خوب", "يک کتاب خيلی خوب"),
    ],
)
def test_the_ngrams_prefer_a_languages_own_spelling(ngrams, head, likely, unlikely):
    costs = ngrams.costs([to_symbols(likely, head), to_symbols(unlikely, head)], head)
    assert costs[0] + 3 < costs[1]


class Seen:
    """A look in which each head is sure of one text."""

    def __init__(self, own, stock):
        self._own, self.stock = self._sure_of(own), self._sure_of(stock)

    def head(self, script, barred):
        return self._own

    @staticmethod
    def _sure_of(text):
        alphabet = ["", *sorted(set(text))]
        steps = [index for symbol in text for index in (alphabet.index(symbol), 0)]
        return Posteriors(np.eye(len(alphabet))[steps], alphabet)


def test_our_spaces_and_marks_are_joined_to_the_stock_heads_characters(ngrams):
    look = Seen(f"♪{HAN * 2} {HAN * 2}……", "J下雨回家…")
    candidates = gather([look], WIDE, ngrams, frozenset("J♪下雨回家… "), Narrowing())
    assert {"♪下雨 回家……", "J下雨回家…", "♪下雨回家…"} <= set(candidates.texts)
    assert not any(HAN in text for text in candidates.texts)
    favourite = candidates.evidence[:, EVIDENCE.index("head strong")].argmax()
    assert candidates.texts[favourite] == "♪下雨 回家……"


def sure_of_arabic(ngrams, seen):
    """By text, what the head's vote costs when it is sure that it has `seen`."""
    candidates = gather([Seen(to_symbols(seen, "Arab"), "a")], "Arab", ngrams, frozenset(), Narrowing())
    return dict(zip(candidates.texts, -candidates.votes[0, 0], strict=True))


def test_a_persian_ending_without_dots_is_the_arabic_letter_without_dots(ngrams):
    costs = sure_of_arabic(ngrams, "مستشفی جدید")
    assert costs["مستشفى جديد"] < 2 < 9 < costs["مستشفي جديد"]


def test_an_arabic_ending_with_dots_is_no_persian_one(ngrams):
    costs = sure_of_arabic(ngrams, "كرسي")
    assert costs["كرسي"] < 0.1 and costs["کرسی"] > 9
