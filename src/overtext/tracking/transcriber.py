"""From the tracks of a line to its tracklet: where it was, how it looked and what it says."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from overtext.boxes import are_level, is_tiny
from overtext.geometry import move_quad
from overtext.reading import Reader, Reading
from overtext.rectify import sides_of, thickness_of
from overtext.results import DOUBTFUL_BELOW, Waypoint
from overtext.text import squeezed
from overtext.tracking.clocks import Clocks, is_next_tick
from overtext.tracking.joining import Run
from overtext.tracking.looks import ROUNDING, Canvas
from overtext.tracking.memory import RememberingReader
from overtext.tracking.places import SURE_CUE
from overtext.tracking.portrait import Portrait
from overtext.tracking.track import BORN_ABOVE, STEADY, SURE_LINE, Track
from overtext.tracking.views import Onset, View
from overtext.tracklets import Origin, Tracklet, has_travelled

SHORTEST_LINE, SHORTEST_WORD, SHORTEST_SIGN = 0.075, 0.15, 0.3
"""Seconds: for a bold line at rest, for one in the cues' place that the network doubts, and for any other."""
TWO_FRAMES, LONGEST_WORD = 0.06, 0.6
"""Seconds for which a word is shown alone as it is spoken: at the least, and at the most."""
EXACT_SCORE = 0.8
"""The least confidence that a line is text, if it is bold and has held its very pixels."""
SURE_FRAMING = 0.83
"""The confidence from which the detector of filmed text need see a line only once."""
THINNEST_FRAMING = 0.6
"""Share of a line's own height."""
UNVERIFIED = 0.8
"""The most confidence for a line that may have changed as it was followed, or has ink that was not read."""
LEAST_GLYPH = 0.1
"""Square line heights of ink."""
VIEWS_READ = 3
"""The most frames of a moving line that are read."""
RECENT = 40
"""The latest lines, among which the word or the tick before a line is sought."""
REST, ROLL = 0.3, 0.7
"""Seconds: the least that a caption stays in one row, and the most that it takes to reach the next."""


class Transcriber:
    def __init__(self, canvas: Canvas, reader: Reader | None, *, scene: bool) -> None:
        self._lines: list[Tracklet] = []
        self._canvas, self._reader, self._scene = canvas, reader and RememberingReader(reader), scene
        self.clocks = Clocks(canvas)

    @property
    def tracklets(self) -> list[Tracklet]:
        return self._lines + self.clocks.tracklets

    def take(self, run: Run, *, is_still: bool) -> Tracklet | None:
        """In a video that `is_still`, one frame is all that a line can last."""
        main, canvas = run.main, self._canvas
        path = tuple(Waypoint(time, canvas.box_in_frame(box)) for time, box in main.path)
        travels = has_travelled(path)
        seconds = math.inf if is_still else run.end - run.start + ROUNDING
        # A cue need not be crisp, as in yellow on orange, and the box of a large one may tremble.
        may_be_cue = (main.is_timed or main.score > SURE_CUE) and not travels
        is_wanted = self._scene or main.score > SURE_LINE or may_be_cue
        if not (is_wanted and _is_credible(main, seconds, among_words=self._follows_a_word(run))):
            return None
        if clock := self.clocks.run_on(run):
            return clock
        portrait, reading = self._read(main, _onset(run))
        if (
            self._reader
            and reading.confidence < DOUBTFUL_BELOW
            and (alone := portrait.without_ground()) is not None
        ):
            other = self._reader.read([alone], portrait.line.box, portrait.line.quad)
            reading = max(reading, other, key=lambda each: each.confidence * len(each.text or ""))
        if self._reader and not (reading.text or reading.unreadable or main.is_exact):
            return None
        line, (left, top, *_) = portrait.line.shifted(*portrait.area[:2]), portrait.area
        is_sample = not main.is_steady and run.end - run.start > 2 * STEADY and not run.typed
        is_cut = main.hides_text or portrait.hides_text or (travels and not portrait.is_whole)
        if is_sample or is_cut or portrait.unread_ink(reading) > LEAST_GLYPH:
            reading = doubted(reading)
        tracklet = Tracklet(
            run.start,
            run.end,
            line.box,
            replace(reading, places=()),
            portrait.strokes,
            Origin.MOVING if travels or is_sample or not main.is_timed else Origin.STILL,
            move_quad(reading.quad, left, top) if reading.quad else line.quad,
            path if travels else (),
            portrait.colour,
            max(main.score, EXACT_SCORE * main.is_exact),
            main.parallax.share,
            shaken=main.shifts > 1,
            typed=run.typed,
            gaps=portrait.gaps,
        )
        if not self._scene and self._starts_clock(tracklet, run):
            return tracklet
        self._lines += [tracklet] if main.has_scrolled else _by_rest(tracklet)
        return tracklet

    def _read(self, track: Track, onset: Onset | None) -> tuple[Portrait, Reading]:
        """Read the line's portraits until one is sure or two agree. Each votes for its text."""
        read: list[tuple[Portrait, Reading]] = []
        votes: dict[str, float] = {}
        for portrait in self._portraits(track, onset):
            if self._reader is None:
                return portrait, Reading(None, track.score)
            reading = self._reader.read(portrait.pictures(), portrait.line.box, portrait.line.quad)
            read.append((portrait, reading))
            earlier = votes.get(text := squeezed(reading.text))
            # Names and brands are unlikely words, so their confidence alone is too low to choose by.
            votes[text] = (earlier or 0) + reading.confidence + reading.clarity
            hopeless = is_tiny(portrait.line.box) or (not text and track.score < SURE_LINE)
            if earlier is not None or reading.confidence >= DOUBTFUL_BELOW or hopeless:
                break
        return max(read, key=lambda each: (votes[squeezed(each[1].text)], each[1].confidence))

    def _portraits(self, track: Track, onset: Onset | None) -> Iterator[Portrait]:
        """A line at rest is plainest in the average of its frames, and one in motion in its best frame."""
        views, by_edges = track.views, track.template.by_edges or self._canvas.detector is not None
        best = sorted(views.all, key=lambda view: -view.quality)[:VIEWS_READ]
        own = [
            (group, by_edges) for group in ([[view] for view in best] if track.shifts else [views.alike()])
        ]
        # A frame around one flat stroke says nothing of the size of its type.
        is_flat = views.filmed and THINNEST_FRAMING * thickness_of(views.all[-1].line) > thickness_of(
            views.filmed[0].line
        )
        filmed = [([view], True) for view in views.filmed if not (track.is_crowded or is_flat)]
        # The other detector frames signs and logos better, and may see more of a line.
        longer = filmed and _shape(views.filmed[0]) > _shape(views.all[-1]) + 1
        cut = filmed and _length(views.filmed[0]) < _length(views.all[-1]) - thickness_of(views.all[-1].line)
        first = track.shifts or longer or (track.score < SURE_LINE and not cut)
        order = [*filmed[:1], *own[:1], *filmed[1:], *own[1:]] if first else [*own, *filmed[:1]]
        return (
            Portrait(
                group,
                self._canvas.network,
                as_framed=framed,
                crowded=track.is_crowded,
                overhang=track.overhang,
                onset=onset,
            )
            for group, framed in order[:VIEWS_READ]
        )

    def _follows_a_word(self, run: Run) -> bool:
        """Whether it comes right after a brief line in its rows, as where words are shown one by one."""
        box = self._canvas.box_in_frame(run.main.box)
        return any(
            0 <= run.start - each.end < SHORTEST_WORD
            and each.duration < LONGEST_WORD
            and are_level(each.box, box)
            for each in self._lines[-RECENT:]
            if each.score > SURE_LINE
        )

    def _starts_clock(self, line: Tracklet, run: Run) -> bool:
        """Whether a line is an earlier one, a second on. If so, they become a clock that is left to run."""
        for earlier in self._lines[-RECENT:]:
            if is_next_tick(earlier, line):
                self._lines.remove(earlier)
                self.clocks.add(replace(earlier, end=line.end, reading=doubted(earlier.reading)), run)
                return True
        return False


def _onset(run: Run) -> Onset | None:
    """From the frame before any of a still line showed, to the first in which all of it did."""
    earliest, views = run.tracks[0].views.onset, run.main.views
    # The first glyph of a typed line may have shown before its first track, and would pass for older text.
    if earliest is None or run.typed or not run.main.is_exact:
        return None
    return Onset(earliest.before, views.onset.first if views.onset else views.all[0])


def _is_credible(main: Track, seconds: float, *, among_words: bool) -> bool:
    """Whether it is worth a reading. Most of what is seen briefly, or once and unsurely, is scenery."""
    framings = [view.line.confidence for view in main.views.filmed]
    if framings and (main.is_timed or max(framings) >= SURE_FRAMING or len(framings) > 1):
        return seconds >= SHORTEST_LINE
    if main.template.by_edges:
        return False
    if main.is_timed and not main.shifts:
        if among_words and main.score > SURE_LINE:
            return seconds >= TWO_FRAMES
        return seconds >= (SHORTEST_LINE if main.score > BORN_ABOVE or among_words else SHORTEST_WORD)
    return seconds >= SHORTEST_SIGN and main.score > BORN_ABOVE


def _length(view: View) -> float:
    return max(sides_of(view.line))


def _shape(view: View) -> float:
    sides = sides_of(view.line)
    return max(sides) / max(1, min(sides))


def doubted(reading: Reading) -> Reading:
    """In whichever script it is settled to be."""
    rivals = tuple(
        replace(rival, confidence=min(rival.confidence, UNVERIFIED), others=()) for rival in reading.rivals
    )
    return replace(reading, confidence=min(reading.confidence, UNVERIFIED), rivals=rivals, others=())


def _by_rest(line: Tracklet) -> list[Tracklet]:
    """A line that only slides from one resting place to the next is a still line in each."""
    path = (*line.path, Waypoint(line.end, line.path[-1].box)) if line.path else ()
    rests: list[Tracklet] = []
    for (since, box), (until, later) in pairwise(path):
        if box.iou(later) > 0.9 and until - since >= REST:
            there = line.box.shift(*(round(a - b) for a, b in zip(box.centre, line.box.centre, strict=True)))
            rests.append(
                replace(line, start=since, end=until, box=there, path=(), origin=Origin.STILL, shaken=False)
            )
    times = [line.start, *(time for rest in rests for time in (rest.start, rest.end)), line.end]
    if not rests or line.quad or any(b - a > ROLL for a, b in zip(times[::2], times[1::2], strict=True)):
        return [line]
    if any(
        min(abs(box.left - path[0].box.left), abs(box.top - path[0].box.top)) > box.height / 4
        for _, box in path
    ):
        return [line]
    rests[0] = replace(rests[0], start=line.start)
    return [*rests[:-1], replace(rests[-1], end=line.end)]
