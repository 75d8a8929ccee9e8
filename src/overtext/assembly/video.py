"""From the segments of a video to its finished scan."""

from collections.abc import Sequence
from dataclasses import replace

from overtext.assembly.duplicates import without_duplicates
from overtext.assembly.linking import join_seams, link
from overtext.assembly.repeats import tell_once
from overtext.assembly.roles import assign_roles
from overtext.assembly.slots import Slot
from overtext.assembly.stage import Stage
from overtext.geometry import Box
from overtext.media.video import VideoInfo
from overtext.reading import Reading
from overtext.reading.prior import settle
from overtext.results import DOUBTFUL_BELOW, Role, Scan, Span, Track, Waypoint, merged_spans
from overtext.tracking.segment import Segment, Tracklet

FOREIGN_SHARE = 0.3
"""When this much of a slot is in an unknown script, what was read in the rest is look-alikes."""


def assemble(source: str, info: VideoInfo, segments: Sequence[Segment]) -> Scan:
    segments = sorted(segments, key=lambda segment: segment.start)
    span = Span(segments[0].start, max(segment.end for segment in segments))
    lines = link((line for line in join_seams(segments) if not line.story), info.frame_rate)
    lines += tell_once([[line for line in segment.tracklets if line.story] for segment in segments])
    lines = without_duplicates(_settled(lines))
    stage = Stage(
        Box(0, 0, info.width, info.height), span, [cut for segment in segments for cut in segment.cuts]
    )
    roles, speech = assign_roles(lines, stage)
    foreign = {line for slot in speech if _is_foreign(slot) for line in slot.lines}
    tracks = [
        _track(replace(line, text=None, unreadable=True) if line in foreign else line, role, span)
        for line, role in roles.items()
        if role == Role.SUBTITLE or _is_credible(line)
    ]
    tracks.sort(key=lambda track: (track.start, track.box.top, track.box.left))
    engine = next((segment.engine for segment in segments if segment.engine), None)
    lost = merged_spans(gap for segment in segments for gap in segment.lost)
    return Scan(source, info.width, info.height, info.duration, tuple(tracks), engine, lost)


def _is_foreign(slot: Slot) -> bool:
    return sum(line.unreadable for line in slot.lines) >= FOREIGN_SHARE * len(slot.lines)


def _is_credible(line: Tracklet) -> bool:
    """Windows, fences and leaves read as a doubtful character or two, and seldom for long."""
    if line.guessed:
        return False
    bold = not line.ink.is_dull and not line.travels
    if line.text is None:
        return line.story or (line.is_wordy and not line.path and line.duration >= (0.5 if bold else 2.0))
    letters = sum(character.isalnum() for character in line.text)
    if letters <= 2:
        return letters > 0 and bold and line.confidence >= DOUBTFUL_BELOW and line.duration >= 0.5
    return line.confidence >= (0.5 if bold and line.duration >= 0.5 else 0.75)


def _track(line: Tracklet, role: Role, span: Span) -> Track:
    return Track(
        round(max(line.start, span.start), 6),
        round(min(line.end, span.end), 6),
        line.box,
        role,
        round(line.confidence, 4),
        line.text,
        line.quad,
        line.unreadable,
        tuple(Waypoint(round(time, 6), box) for time, box in line.path) if line.travels else (),
        line.script,
        line.italic,
    )


def _settled(lines: list[Tracklet]) -> list[Tracklet]:
    lines = sorted(lines, key=lambda line: line.start)
    readings = settle(
        [Reading(each.text, each.confidence, script=each.script, rivals=each.rivals) for each in lines]
    )
    return [
        replace(line, text=reading.text, confidence=reading.confidence, script=reading.script, rivals=())
        for line, reading in zip(lines, readings, strict=True)
    ]
