"""The decision whether a line is the same, and the joining of short tracks."""

from dataclasses import replace

import pytest
from arrays import look, track_of
from clips import YELLOW, Style, Text

from overtext.tracking.joining import GROWN, LEAST_RESEMBLANCE, SAME, Chain, bond

LINE = Text("The shop shuts at 6.", 0, 9, Style(x=0.2, align="l"))


def share_kept(other, **scene):
    """Of ten backgrounds, the share on which the track of `LINE` takes `other` for itself."""
    return (
        sum(
            bool(track_of(LINE, seed=seed).locate(look([other], 0.2, seed=seed, **scene)))
            for seed in range(10)
        )
        / 10
    )


@pytest.mark.parametrize(
    "text", ["The ship shuts at 6.", "The shop shuts at 5.", "The shop shuts at 6?", "The shop shuts", ""]
)
def test_one_changed_glyph_is_noticed(text):
    assert share_kept(replace(LINE, text=text or " ", end=9 * bool(text)), pan=60) == 0


@pytest.mark.parametrize(
    "style",
    [
        LINE.style,
        replace(LINE.style, colour=YELLOW),
        replace(LINE.style, opacity=0.7),
        replace(LINE.style, x=0.204),
    ],
    ids=["as it was", "lit", "fading", "shaken"],
)
def test_the_same_words_are_the_same_line(style):
    assert share_kept(replace(LINE, style=style), pan=150) >= 0.9


def test_bonds():
    def between(first, second, **style):
        style = replace(LINE.style, **style)
        return bond(track_of(Text(first, 0, 0.4, LINE.style)), track_of(Text(second, 0.4, 1, style), seed=1))

    assert between("Half a loaf", "Half a loaf") == SAME
    assert between("Half a", "Half a loaf") == GROWN
    assert LEAST_RESEMBLANCE < between("Half a loaf", "Half a loaf", size=32) < 1
    assert between("Half a loaf", "Two onions") < between("Half a loaf", "Half a loaf", size=32) - 0.2


def test_the_frames_of_a_pop_go_to_the_word_that_pops():
    steps = [
        ("FIRST", 44, 0, 0.4),
        ("AFTER", 30, 0.4, 0.44),
        ("AFTER", 37, 0.44, 0.48),
        ("AFTER", 44, 0.48, 1),
    ]
    first, *rest = (track_of(Text(text, start, end, Style(size=size))) for text, size, start, end in steps)
    chain = Chain(first)
    for track in rest:
        chain.add(track)
    assert [(run.start, run.end, run.main) for run in chain.runs()] == [(0, 0.4, first), (0.4, 1, rest[-1])]
