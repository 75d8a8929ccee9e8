"""A row is never left out of a cue in silence: the cue becomes doubtful, and the row a near miss."""

from dataclasses import replace

from overtext.assembly.blocks import are_next_rows, furigana, show_together
from overtext.assembly.likeness import meetings
from overtext.assembly.roles import Judged, Verdict
from overtext.boxes import is_wordy
from overtext.results import Role
from overtext.tracklets import Tracklet

NEARLY = 0.15
"""The probability of being a subtitle from which a line that is left out is worth a person's look."""
INCOMPLETE = 0.8
"""The most confidence for a cue that may lack a row."""


def with_omissions_marked(judged: Judged) -> Judged:
    verdicts = {line: verdict for block, verdict in judged for line in block}
    cues = {
        line
        for line, verdict in verdicts.items()
        if verdict.is_text and verdict.role == Role.SUBTITLE and line.text
    }
    doubted, omitted = set(), set()
    for pair in meetings(verdicts):
        for cue, other in pair, pair[::-1]:
            if cue in cues and other not in cues and _may_belong(other, verdicts[other], cue):
                doubted.add(cue)
                omitted.add(other)
    return [
        (
            [_doubted(line) if line in doubted else line for line in block],
            verdict
            if omitted.isdisjoint(block)
            else verdict._replace(as_subtitle=max(NEARLY, verdict.as_subtitle)),
        )
        for block, verdict in judged
    ]


def _may_belong(line: Tracklet, verdict: Verdict, cue: Tracklet) -> bool:
    """An emoji reads as nothing, and furigana are left out on purpose."""
    if not (line.text or is_wordy(line.box)) or not are_next_rows(line, cue) or furigana([line, cue]):
        return False
    return verdict.as_subtitle >= NEARLY or show_together(line, cue)


def _doubted(line: Tracklet) -> Tracklet:
    return replace(line, reading=replace(line.reading, confidence=min(line.reading.confidence, INCOMPLETE)))
