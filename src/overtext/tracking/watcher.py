"""Frames in, tracklets out: when to look, and handing each part of the engine what it needs."""

import math

import cv2

from overtext.detection import Detector
from overtext.geometry import Box
from overtext.media.video import Frame
from overtext.reading import Reader
from overtext.rectify import SAME_LINE, overlap
from overtext.results import Line
from overtext.tracking.cuts import Cuts
from overtext.tracking.joining import FLASH, Joiner, Run
from overtext.tracking.looks import COARSE, ROUNDING, Canvas, Look
from overtext.tracking.stories import read_stories
from overtext.tracking.survey import Survey
from overtext.tracking.tickers import Ticker, find_ticker
from overtext.tracking.trace import Trace
from overtext.tracking.track import Track
from overtext.tracking.tracker import Tracker
from overtext.tracking.transcriber import Transcriber
from overtext.tracklets import Tracklet

LOOK_SECONDS = 0.25
"""Between looks at the whole frame, or twice this while all text rests.

A shorter line is still found in the place of other cues, or beside any other change.
"""
KEPT_SECONDS, KEPT_PIXELS = 1.0, 64 * 1920 * 1080
"""The frames in which the start of a line that was found late is sought."""
STIRRED_LEVELS, STIRRED_PIXELS = 20, 6
"""A frame in which fewer pixels differ by this much is the same picture."""
PLAINLY_TEXT = 0.94
"""The network's confidence from which a line needs no second opinion."""
SHORTEST_TICKER = 1.1
"""Seconds. A banner that slides in has stopped by then."""


class Watcher:
    def __init__(
        self, canvas: Canvas, reader: Reader | None, filmed: Detector | None, trace: Trace, *, scene: bool
    ) -> None:
        """With `scene`, small print is sought too, and filmed text if there is a detector for it."""
        self._canvas, self._reader, self._trace = canvas, reader, trace
        self._tracker, self._joiner, self._cuts = Tracker(self._retire, trace, scene=scene), Joiner(), Cuts()
        self._transcriber = Transcriber(canvas, reader, scene=scene)
        self._survey = Survey(filmed) if scene else None
        self._tickers: list[Ticker] = []
        self._stories: list[Tracklet] = []
        self._past: list[Look] = []
        self._whole: list[Look] = []
        """The latest looks at the whole frame."""
        self._seen: Look | None = None
        """The latest that the network was run on."""
        self.text_places: list[Box] = []
        """Where text is likely to come or go next, in pixels of the frame."""

    @property
    def tracklets(self) -> list[Tracklet]:
        return self._transcriber.tracklets + self._stories

    @property
    def cuts(self) -> list[float]:
        return self._cuts.times

    def take(self, frame: Frame) -> None:
        if frame.after_loss:
            # Nothing is known of the lost time, so no line may be carried across it.
            self.finish()
        self._cuts.watch(frame)
        self._past.append(Look(frame, self._canvas))
        seconds = LOOK_SECONDS * (2 if self._tracker.is_calm and all(map(_has_run, self._tickers)) else 1)
        if not self._whole or _interval(frame.time, seconds) > _interval(self._whole[-1].time, seconds):
            self._look()

    def finish(self) -> None:
        """End all that is still showing, with the last frame taken."""
        if self._past and self._past[-1] is not self._whole[-1]:
            self._look()
        self._tracker.finish()
        is_still = len(self._whole) == 1
        self._transcribe(self._joiner.settle(math.inf, []), is_still=is_still)
        for ticker in self._tickers:
            self._tell(ticker)
        self._transcriber.clocks.stop()
        self._tickers, self._past, self._whole, self._seen = [], [], [], None

    def _look(self) -> None:
        now, past = self._past[-1], self._past
        looks = past[past.index(self._whole[-1]) :] if self._whole else past
        if self._seen and _looks_the_same(self._seen, now):
            now.take_over(self._seen)
        else:
            self._seen = now
        self._whole = [*self._whole[-2:], now]
        lines = now.lines(now.bounds)
        self._follow_tickers(list(filter(self._tracker.page.is_wanted, lines)))
        self._transcriber.clocks.follow(looks[1:] or looks)
        self._tracker.leave([*(ticker.line for ticker in self._tickers), *self._transcriber.clocks.places])
        if self._survey:
            known = [track.line for track in self._tracker.live if track.needs_no_framing]
            known += [ticker.line for ticker in self._tickers]
            known += [line for line in lines if line.confidence > PLAINLY_TEXT]
            self._survey.add_lines(now, known, after_cut=bool(self.cuts) and self.cuts[-1] > looks[0].time)
        self._tracker.update(past, looks)
        self._transcribe(self._joiner.settle(now.time - KEPT_SECONDS - FLASH, self._tracker.live))
        self.text_places = [self._canvas.box_in_frame(box) for box in self._tracker.places]
        most = max(2, KEPT_PIXELS // now.frame.planes.luma.size)
        self._past = [look for look in past[-most:] if look.time >= now.time - KEPT_SECONDS - ROUNDING]

    def _follow_tickers(self, lines: list[Line]) -> None:
        for ticker in [each for each in self._tickers if not each.follow(self._whole[-1])]:
            self._tickers.remove(ticker)
            self._tell(ticker)
        resting = [track.line for track in self._tracker.live if not (track.is_new or track.shifts)]
        for line in lines if len(self._whole) == 3 else ():
            free = all(overlap(line, ticker.line) < SAME_LINE for ticker in self._tickers) and all(
                line.box.iou(other.box) < SAME_LINE for other in resting
            )
            if free and (found := find_ticker(line, *self._whole)):
                self._tickers.append(found)

    def _tell(self, ticker: Ticker) -> None:
        if _has_run(ticker):
            self._stories += read_stories(ticker, self._canvas, self._reader)

    def _retire(self, track: Track) -> None:
        track.release()
        if not track.is_timed:
            track.start, track.end = (
                self._cuts.at_or_just_before(time, 1.2 * LOOK_SECONDS) for time in (track.start, track.end)
            )
        self._transcribe([] if track.front else self._joiner.add(track))

    def _transcribe(self, runs: list[Run], *, is_still: bool = False) -> None:
        """A video of one frame `is_still`."""
        for run in runs:
            # A ticker changes in every frame until it is known for one.
            is_early_ticker = not run.main.is_steady and any(
                overlap(run.main.line, ticker.line) > SAME_LINE for ticker in self._tickers
            )
            tracklet = None if is_early_ticker else self._transcriber.take(run, is_still=is_still)
            said = (
                {"text": tracklet.text, "confidence": round(tracklet.reading.confidence, 3)}
                if tracklet
                else {}
            )
            joined = [track.number for track in run.tracks]
            self._trace.note(
                "read" if tracklet else "dropped", run.main, run.start, end=run.end, joins=joined, **said
            )


def _has_run(ticker: Ticker) -> bool:
    return ticker.measured - ticker.start > SHORTEST_TICKER


def _interval(time: float, seconds: float) -> int:
    """Intervals count from 0 s, so a video is looked at in the same frames wherever a scan of it starts."""
    return math.floor((time + ROUNDING) / seconds)


def _looks_the_same(one: Look, other: Look) -> bool:
    pairs = zip(one.planes(COARSE), other.planes(COARSE), strict=True)
    return all(
        cv2.countNonZero(cv2.threshold(cv2.absdiff(a, b), STIRRED_LEVELS, 1, cv2.THRESH_BINARY)[1])
        < STIRRED_PIXELS
        for a, b in pairs
    )
