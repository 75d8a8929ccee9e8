"""Putting the correction of a part of a line into the whole of it."""

from itertools import combinations

from rapidfuzz import fuzz

from overtext.archive.corrections.matching import RELATED_TEXT, SAME_TEXT, versions
from overtext.archive.store.entries import Entry
from overtext.archive.store.words import is_spelled


def spliced(whole: str, entry: Entry) -> str:
    """`whole` with the entry's text in place of the part that it corrects; only that text, if none does."""
    typed = entry.shown.text or ""
    known = list(dict.fromkeys(line.text for line in versions(entry) if line.text))
    edges = [-1, *(place for place, character in enumerate(whole) if character == "\n"), len(whole)]
    rows = [(before + 1, end) for before, end in combinations(edges, 2) if end - before <= len(whole)]
    scores = [(fuzz.ratio(text, whole[start:end]), start, end) for text in known for start, end in rows]
    score, start, end = max(scores, default=(0.0, 0, 0))
    if score < SAME_TEXT:
        score, start, end = max(_best_words(text, whole) for text in known)
    return whole[:start] + typed + whole[end:] if score >= RELATED_TEXT else typed


def _best_words(text: str, whole: str) -> tuple[float, int, int]:
    """The likeness, of 100, of the run of whole words that is most like `text`, and its range."""

    def is_inside_word(place: int) -> bool:
        pair = whole[place - 1 : place + 1]
        return len(pair) == 2 and all(one.isalnum() and is_spelled(one) for one in pair)

    found = fuzz.partial_ratio_alignment(text, whole)
    assert found is not None
    start, end = found.dest_start, found.dest_end
    while is_inside_word(start):
        start -= 1
    while is_inside_word(end):
        end += 1
    part = whole[start:end]
    return found.score, end - len(part.lstrip()), start + len(part.rstrip())
