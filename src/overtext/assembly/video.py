"""From the segments of a video to its finished scan."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from overtext.assembly.blocks import find_blocks, first_seen
from overtext.assembly.cells import with_cells_apart
from overtext.assembly.duplicates import without_duplicates, without_loose_copies
from overtext.assembly.features import Setting
from overtext.assembly.linking import join_seams, link_moving, link_still
from overtext.assembly.omissions import NEARLY, with_omissions_marked
from overtext.assembly.pieces import with_rows_whole
from overtext.assembly.repeats import tell_once
from overtext.assembly.roles import Judged, Verdict, judged_blocks
from overtext.assembly.watermarks import unite
from overtext.geometry import Box
from overtext.media.video import VideoInfo
from overtext.reading import NOTHING
from overtext.reading.prior import settle
from overtext.results import NearMiss, Role, Scan, Span, Track, Waypoint, merged_spans
from overtext.tracklets import Origin, Segment, Tracklet

LEAST_CLARITY = 0.4
"""A reading below this is the recogniser's fancy."""
GUESSWORK = 0.005, 0.8
"""Confidence and clarity. Under both, hardly a word is right. Only a cue keeps such text, for review."""


def assemble(source: str, info: VideoInfo, segments: Sequence[Segment]) -> Scan:
    segments = sorted(segments, key=lambda segment: segment.start)
    span = Span(segments[0].start, max(segment.end for segment in segments))
    engine = next((segment.engine for segment in segments if segment.engine), None)
    cuts = [cut for segment in segments for cut in segment.cuts]
    setting = Setting(Box(0, 0, info.width, info.height), span, cuts, was_read=engine is not None)
    judged = _with_roles(linked(segments, info.frame_rate), setting)
    judged = with_omissions_marked(judged) if engine else judged
    kept = [(block, verdict) for block, verdict in judged if verdict.is_text]
    tracks = tuple(
        _track(line, verdict, number, span)
        for number, (block, verdict) in enumerate(kept, 1)
        for line in block
    )
    lost = merged_spans(gap for segment in segments for gap in segment.lost)
    misses = tuple(_near_misses(judged, span)) if engine else ()
    return Scan(source, info.width, info.height, info.duration, tracks, engine, lost, misses)


def linked(segments: Sequence[Segment], frame_rate: float) -> list[Tracklet]:
    """One tracklet for each line."""
    lines = sorted(join_seams(segments), key=lambda line: (line.start, line.box.top))
    readings = settle([line.reading for line in lines])
    lines = [
        replace(line, reading=NOTHING if line.text and line.reading.clarity < LEAST_CLARITY else reading)
        for line, reading in zip(lines, readings, strict=True)
    ]
    stories = tell_once(
        [[line for line in each.tracklets if line.origin == Origin.STORY] for each in segments]
    )
    # A row may fall into pieces only once it has shown for a while, so it is linked again when whole.
    lines = with_rows_whole(without_duplicates(without_loose_copies(link_still(lines, frame_rate))))
    return with_cells_apart(without_duplicates(link_moving(link_still(lines, frame_rate)) + stories))


def _with_roles(lines: list[Tracklet], setting: Setting) -> Judged:
    judged = judged_blocks([line for line in lines if line.origin != Origin.STORY], setting)
    verdicts = {line: verdict for block, verdict in judged for line in block}
    marks = [line for line, verdict in verdicts.items() if verdict.is_text and verdict.role == Role.WATERMARK]
    rest = [line for line, verdict in verdicts.items() if verdict.role not in (Role.WATERMARK, Role.SUBTITLE)]
    whole, taken = unite(marks, rest)
    sureness = {mark.box: verdicts[mark].confidence for mark in marks}
    taken.update(marks)
    judged = [
        (own, verdict)
        for block, verdict in judged
        if (own := _as_typed([row for row in block if row not in taken]))
    ]
    judged += [
        (block, Verdict(Role.WATERMARK, sureness.get(block[0].box, 0.5))) for block in find_blocks(whole)
    ]
    judged += [([line], Verdict(Role.TICKER, 1.0)) for line in lines if line.origin == Origin.STORY]
    return sorted(judged, key=lambda each: first_seen(each[0]))


def _as_typed(block: list[Tracklet]) -> list[Tracklet]:
    """Typed text counts from its first letter, in its later rows too."""
    return [replace(line, start=block[0].start) if block[0].typed and line.typed else line for line in block]


def _near_misses(judged: Judged, span: Span) -> Iterator[NearMiss]:
    for block, verdict in judged:
        for line in block if verdict.as_subtitle >= NEARLY else ():
            in_a_cue = (
                verdict.is_text and verdict.role == Role.SUBTITLE and (line.text or line.reading.unreadable)
            )
            if not in_a_cue:
                yield NearMiss(*_times(line, span), line.text, line.box)


def _times(line: Tracklet, span: Span) -> Span:
    return Span(round(max(line.start, span.start), 6), round(min(line.end, span.end), 6))


def _track(line: Tracklet, verdict: Verdict, block: int, span: Span) -> Track:
    reading = line.reading
    if verdict.role != Role.SUBTITLE and reading.confidence < GUESSWORK[0] and reading.clarity < GUESSWORK[1]:
        reading = replace(reading, text=None)
    return Track(
        *_times(line, span),
        line.box,
        verdict.role,
        round(reading.confidence, 4),
        reading.text,
        line.quad,
        reading.unreadable,
        tuple(Waypoint(round(time, 6), box) for time, box in line.path) if line.travels else (),
        reading.script,
        reading.italic,
        line.colour,
        block,
        verdict.confidence,
    )
