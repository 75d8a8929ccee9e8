"""Logos and stamps: lines that stay, or keep coming back, for most of a video."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from overtext.tracking.segment import Sighting, is_figures, squeezed
from overtext.tracking.stage import LONE_CUE, LONGEST_CUE, SENTENCE_END, Stage

SEED_SHARE, SEED_SECONDS = 0.15, 30.0
"""One reading of a mark must add up to this share of the video, or to this long."""
HIDDEN_SECONDS = 4.0
"""A translucent mark vanishes before a shot of its own shade, and is still there."""


def find_watermarks(
    lines: Sequence[Sighting], stage: Stage, pages: Collection[Sighting]
) -> tuple[list[Sighting], list[Sighting]]:
    """The watermarks, each made whole from its pieces, and the lines that remain."""
    showings = defaultdict(list)
    for line in lines:
        place = None if line.travels else (line.box.top // 16, line.box.left // 64)
        showings[squeezed(line.text).casefold() or place].append(line)
    least = min(SEED_SECONDS, SEED_SHARE * stage.seconds)
    seeds = [max(group, key=_duration) for group in showings.values() if stage.time_of(group) >= least]
    marks: list[Sighting] = []
    rest = list(lines)
    for seed in sorted(seeds, key=lambda seed: (seed.text is None, -seed.box.width)):
        pieces = [line for line in rest if _is_piece(line, seed, stage)]
        if seed in pieces and _is_mark(seed, stage.time_of(pieces), stage, on_page=seed in pages):
            marks += pieces if seed.travels else _united(pieces, seed)
            taken = set(pieces)
            rest = [line for line in rest if line not in taken]
    return marks, rest


def _is_piece(line: Sighting, seed: Sighting, stage: Stage) -> bool:
    """A translucent logo reads differently from shot to shot."""
    if seed.travels:
        return squeezed(line.text) == squeezed(seed.text) and line.box.height < 2 * seed.box.height
    slack = seed.box.height // 2
    within = line.box.share_inside(seed.box.grow(2 * slack, slack)) > 0.8
    around = seed.box.share_inside(line.box) > 0.8 and line.box.width < 1.5 * seed.box.width
    if line.travels or not (within or around):
        return False
    if not line.text or not seed.text:
        return (line.text is None and not stage.is_centred(seed.box)) or line.box.iou(seed.box) > 0.8
    one, other = squeezed(line.text).casefold(), squeezed(seed.text).casefold()
    return one == other or (not stage.is_centred(seed.box) and fuzz.partial_ratio(one, other) >= 70)


def _is_mark(line: Sighting, seconds: float, stage: Stage, *, on_page: bool) -> bool:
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
    return not on_page and share > 0.85 and seconds > (3 if line.look.is_dull else LONGEST_CUE)


def _united(pieces: list[Sighting], seed: Sighting) -> Iterator[Sighting]:
    """One line for each stretch of showing, with the reading that most of the whole pieces give."""
    whole = [piece for piece in pieces if piece.box.width > 0.9 * seed.box.width]
    votes: dict[str | None, float] = defaultdict(float)
    for piece in whole:
        votes[piece.text] += piece.duration * piece.confidence**4
    best = max(whole, key=lambda piece: (votes[piece.text], piece.confidence))
    ordered = sorted(pieces, key=lambda piece: piece.start)
    start, end = ordered[0].start, ordered[0].end
    opaque = min(piece.look.contrast for piece in pieces) > 0.7 * best.look.contrast and best.look.is_bold
    for piece in ordered:
        if piece.start > end + (0.3 if opaque else HIDDEN_SECONDS):
            yield replace(best, start=start, end=end, guessed=False)
            start = piece.start
        end = max(end, piece.end)
    yield replace(best, start=start, end=end, guessed=False)


def _duration(line: Sighting) -> float:
    return line.duration
