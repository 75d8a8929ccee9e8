"""Logos and stamps: lines that stay, or keep coming back, for most of a video."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz import fuzz

from overtext.assembly.stage import LONE_CUE, LONGEST_CUE, SENTENCE_END, Stage
from overtext.results import DOUBTFUL_BELOW
from overtext.tracking.segment import Tracklet, digits, is_figures, squeezed

SEED_SHARE, SEED_SECONDS = 0.15, 30.0
"""One reading of a mark must add up to this share of the video, or to this long."""
HIDDEN_SECONDS = 4.0
"""A translucent mark vanishes before a shot of its own shade, and is still there."""


def find_watermarks(
    lines: Sequence[Tracklet], stage: Stage, pages: Collection[Tracklet]
) -> tuple[list[Tracklet], list[Tracklet]]:
    """The watermarks, each made whole from its pieces, and the lines that remain."""
    showings = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.start):
        place = None if line.travels else (line.box.top // 16, line.box.left // 64)
        showings[squeezed(line.text).casefold() or place].append(line)
    least = min(SEED_SECONDS, SEED_SHARE * stage.seconds)
    seeds = [
        seed
        for group in showings.values()
        if (seconds := stage.time_of(group)) >= least
        and (seed := max(group, key=_duration)) not in pages
        and _is_mark(seed, 4 * seconds, stage)
    ]
    marks = [line for group in showings.values() if _jumps(group, stage) for line in group]
    taken = set(marks)
    for seed in sorted(seeds, key=lambda seed: (seed.text is None, -seed.box.width)):
        if seed in taken:
            continue
        neighbours = [line for line in lines if _shares_place(line, seed) and line not in taken]
        pieces = [line for line in neighbours if _is_piece(line, seed, stage)]
        seconds = stage.time_of(pieces)
        # A score or a title also stays for long, but other words take turns in its place.
        rivals = (line for line in set(neighbours) - set(pieces) if _is_sure(line) and not seed.travels)
        if _is_mark(seed, seconds, stage) and stage.time_of(rivals) < min(0.1 * seconds, SEED_SECONDS):
            marks += pieces if seed.travels else _united(pieces, seed)
            taken.update(pieces)
    return marks, [line for line in lines if line not in taken]


def _jumps(showings: list[Tracklet], stage: Stage) -> bool:
    """Whether one text hops from place to place all through the video, to be hard to crop out."""
    hops = sum(
        abs(other.start - one.end) < 1 and not one.box.iou(other.box) for one, other in pairwise(showings)
    )
    return (
        hops >= 2
        and not any(line.travels or not line.text for line in showings)
        and stage.time_of(showings) > 0.8 * stage.seconds
    )


def _shares_place(line: Tracklet, seed: Tracklet) -> bool:
    if seed.travels:
        return line.box.height < 2 * seed.box.height
    if line.box.shared_rows(seed.box) <= 0 or line.travels:
        return False
    slack = seed.box.height // 2
    around = seed.box.share_inside(line.box) > 0.8 and line.box.width < 1.5 * seed.box.width
    return around or line.box.share_inside(seed.box.grow(2 * slack, slack)) > 0.8


def _is_piece(line: Tracklet, seed: Tracklet, stage: Stage) -> bool:
    """A translucent logo reads differently from shot to shot."""
    one, other = squeezed(line.text).casefold(), squeezed(seed.text).casefold()
    if seed.travels or line is seed:
        return one == other
    if not one or not other:
        return (not one and not stage.is_centred(seed.box)) or line.box.iou(seed.box) > 0.8
    if one == other or stage.is_centred(seed.box):
        return one == other
    fragment = one in other and line.box.width < 0.9 * seed.box.width
    misread = not (_is_sure(line) and _is_sure(seed)) and digits(line.text or "") == digits(seed.text or "")
    return fragment or (misread and fuzz.partial_ratio(one, other) >= 70)


def _is_sure(line: Tracklet) -> bool:
    return line.confidence >= DOUBTFUL_BELOW and line.ink.is_bold


def _is_mark(line: Tracklet, seconds: float, stage: Stage) -> bool:
    share, box, frame = seconds / stage.seconds, line.box, stage.frame
    if line.travels:
        return (share > 0.5 and line.moves_evenly and not line.rolls and not stage.is_crossed(line)) or (
            seconds > 60
        )
    if is_figures(line.text) or line.duration < min(3.0, 0.25 * stage.seconds):
        return False
    aside = abs(box.centre[0] - frame.centre[0]) > 0.2 * frame.width and box.width < 0.35 * frame.width
    at_rim = abs(box.centre[1] - frame.centre[1]) > 0.25 * frame.height
    if aside and at_rim and not (stage.seconds < LONE_CUE and SENTENCE_END.search(line.text or "")):
        return share > (0.5 if stage.seconds > 20 else 0.8) or seconds > 120
    said = stage.is_centred(box) and SENTENCE_END.search(line.text or "")
    return share > 0.85 and seconds > (3 if line.ink.is_dull else (4 if said else 1) * LONGEST_CUE)


def _united(pieces: list[Tracklet], seed: Tracklet) -> Iterator[Tracklet]:
    """One line for each stretch of showing, with the reading that most of the whole pieces give."""
    whole = [piece for piece in pieces if piece.box.width > 0.9 * seed.box.width]
    votes: dict[str | None, float] = defaultdict(float)
    for piece in whole:
        votes[piece.text] += piece.duration * piece.confidence**4
    best = max(whole, key=lambda piece: (votes[piece.text], piece.confidence))
    ordered = sorted(pieces, key=lambda piece: piece.start)
    start, end = ordered[0].start, ordered[0].end
    opaque = min(piece.ink.contrast for piece in pieces) > 0.7 * best.ink.contrast and best.ink.is_bold
    for piece in ordered:
        if piece.start > end + (0.3 if opaque else HIDDEN_SECONDS):
            yield replace(best, start=start, end=end, guessed=False)
            start = piece.start
        end = max(end, piece.end)
    yield replace(best, start=start, end=end, guessed=False)


def _duration(line: Tracklet) -> float:
    return line.duration
