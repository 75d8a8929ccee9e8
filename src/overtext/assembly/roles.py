"""What each line is for, judged from its place, its style and how it behaves across the video."""

from bisect import bisect_left
from collections.abc import Sequence

from overtext.assembly.slots import Slot, find_slots, same_style
from overtext.assembly.stage import LONE_CUE, LONGEST_CUE, SENTENCE_END, Stage
from overtext.assembly.watermarks import find_watermarks
from overtext.geometry import Box, enclose
from overtext.results import Role
from overtext.tracking.segment import Tracklet, is_figures, squeezed

PAGE_LINES = 5
"""So many lines that come and go together are a slide or a card; two languages need four at most."""
TOGETHER = 0.3
"""Seconds within which two changes count as one event."""


def assign_roles(lines: Sequence[Tracklet], stage: Stage) -> tuple[dict[Tracklet, Role], list[Slot]]:
    """The role of each line, and the slots that hold subtitles."""
    company = _company(lines)
    pages = {line for line in lines if len(company[line]) + 1 >= PAGE_LINES}
    marks, rest = find_watermarks([line for line in lines if not line.story], stage, pages)
    roles = {line: Role.TICKER for line in lines if line.story} | dict.fromkeys(marks, Role.WATERMARK)
    for line in rest:
        if line.travels:
            roles[line] = Role.TICKER if line.rolls or stage.is_crossed(line) else Role.SCENE
    still = [line for line in rest if not line.travels]
    slots = find_slots(line for line in still if _is_level(line))
    speech = _speech_slots(slots, stage, pages)
    subtitles = _subtitles(slots, speech, stage, company, pages)
    scenery = {line for line in still if line not in pages and _is_scenery(line, stage)}
    for slot in slots:
        # A clock is a caption on every second, also on the one that meets a cut.
        if 2 * len(scenery.intersection(slot.lines)) < len(slot.lines):
            scenery.difference_update(slot.lines)
    for line in still:
        roles[line] = Role.SUBTITLE if line in subtitles else Role.SCENE if line in scenery else Role.CAPTION
    return roles, speech


def _subtitles(
    slots: list[Slot],
    speech: list[Slot],
    stage: Stage,
    company: dict[Tracklet, list[Tracklet]],
    pages: set[Tracklet],
) -> set[Tracklet]:
    subtitles = {line for slot in speech for line in slot.lines if line.duration < 4 * LONGEST_CUE}
    loose = [(line, slot) for slot in slots if slot not in speech for line in slot.lines if line not in pages]
    possible = [(line, slot) for line, slot in loose if _may_be_cue(line, slot, stage)]
    middle = [(line, slot) for line, slot in possible if _is_centred(line, company[line], stage)]
    cues = [(line, slot) for line, slot in middle if _is_centred_cue(line, speech, stage)]
    # In a short clip, even one centred cue shows what the subtitles look like.
    models = speech or [slot for _, slot in cues]
    subtitles.update(line for line, _ in cues)
    subtitles.update(
        line
        for slot in models
        for line in slot.lines
        if LONGEST_CUE < line.duration < 4 * LONGEST_CUE and SENTENCE_END.search(line.text or "")
    )
    aside = {line for line, _ in possible} - {line for line, _ in middle}
    subtitles.update(line for line in aside if _is_cue_aside(line, company[line], models, stage))
    return subtitles | {
        line for line, _ in loose if any(_is_next_row(line, row) for row in company[line] if row in subtitles)
    }


def _company(lines: Sequence[Tracklet]) -> dict[Tracklet, list[Tracklet]]:
    """For each line, the other still lines that come and go with it."""
    ordered = sorted(
        (line for line in lines if not line.travels and not line.story), key=lambda line: line.start
    )
    starts = [line.start for line in ordered]
    company = {}
    for line in lines:
        near = ordered[
            bisect_left(starts, line.start - TOGETHER) : bisect_left(starts, line.start + TOGETHER)
        ]
        company[line] = [
            other for other in near if other is not line and abs(other.end - line.end) < TOGETHER
        ]
    return company


def _is_level(line: Tracklet) -> bool:
    return line.quad is None or abs(line.quad[1][1] - line.quad[0][1]) < 0.05 * line.box.width


def _speech_slots(slots: list[Slot], stage: Stage, pages: set[Tracklet]) -> list[Slot]:
    speech = [
        slot
        for slot in slots
        if slot.reads_like_speech() and 2 * len(pages.intersection(slot.lines)) < len(slot.lines)
    ]
    centred = [
        slot
        for slot in speech
        if 2 * sum(stage.is_centred(line.box) for line in slot.lines) > len(slot.lines)
    ]

    def is_talk(slot: Slot) -> bool:
        """Headlines and name banners also take turns in one place, but they are not sentences."""
        if 2 * sum(bool(SENTENCE_END.search(line.text or "")) for line in slot.lines) >= len(slot.lines):
            return True
        if centred:
            return any(
                other.in_row(slot.model.box) and same_style(slot.model, other.model) for other in centred
            )
        return 2 * sum(_is_heading(line.text) or _is_scenery(line, stage) for line in slot.lines) < len(
            slot.lines
        )

    return centred + [slot for slot in speech if slot not in centred and is_talk(slot)]


def _may_be_cue(line: Tracklet, slot: Slot, stage: Stage) -> bool:
    clock = is_figures(line.text) and len(slot.lines) > 2
    return not (line.guessed or clock or stage.is_tiny(line.box) or line.duration > LONGEST_CUE)


def _is_centred(line: Tracklet, company: list[Tracklet], stage: Stage) -> bool:
    row = enclose([line.box, *(other.box for other in company if _is_beside(line.box, other.box))])
    return stage.is_centred(row) or stage.is_centred(line.box)


def _is_centred_cue(line: Tracklet, speech: list[Slot], stage: Stage) -> bool:
    """Whether a centred line outside the slots of speech is a subtitle all the same."""
    if styled := [slot for slot in speech if same_style(line, slot.model)]:
        in_row = any(slot.in_row(line.box) for slot in styled)
        return in_row or (not _is_heading(line.text) and _stands_alone(line, stage))
    if any(slot.has_room_for(line) for slot in speech):
        return True
    if not _stands_alone(line, stage):
        return False
    outer = abs(line.box.centre[1] - stage.frame.centre[1]) > 0.22 * stage.frame.height
    in_row = any(slot.in_row(line.box) for slot in speech)
    if _is_heading(line.text):
        return in_row or (outer and not speech and line.duration < LONE_CUE)
    return outer or in_row or not speech


def _is_cue_aside(line: Tracklet, company: list[Tracklet], models: list[Slot], stage: Stage) -> bool:
    """The same for a line that is off the centre, as banners also are."""
    styled = [slot for slot in models if same_style(line, slot.model)]
    if line.duration > LONE_CUE or not _stands_alone(line, stage):
        return False
    if any(slot.in_row(line.box) for slot in styled):
        return len(squeezed(line.text)) != 1
    under_heading = any(_is_heading(other.text) and _is_next_row(line, other) for other in company)
    if under_heading or _is_heading(line.text):
        return False
    sentence = bool(SENTENCE_END.search(line.text or ""))
    return sentence and bool(styled) if models else sentence or _is_phrase(line, stage)


def _stands_alone(line: Tracklet, stage: Stage) -> bool:
    """Whether it is plainly laid over the picture, with no slot to vouch for it."""
    if _is_scenery(line, stage) or stage.is_huge(line.box):
        return False
    if line.text is None:
        return line.is_wordy and line.ink.is_bold and not line.path
    if len(squeezed(line.text)) > 2:
        return line.confidence >= 0.6
    # A lamp post or a wheel also reads as one character.
    simple = set(squeezed(line.text)) <= set("lOo-一")
    return line.confidence >= 0.9 and not simple and not line.path and not stage.is_cut(line.start)


def _is_phrase(line: Tracklet, stage: Stage) -> bool:
    """Words that come or go on their own, low in the picture."""
    whole_time = line.start <= stage.span.start and line.end >= stage.span.end
    low = line.box.top > 0.6 * stage.frame.height
    return low and not whole_time and not is_figures(line.text) and len(squeezed(line.text)) >= 4


def _is_heading(text: str | None) -> bool:
    """In capitals or Title Case, with no stop at the end."""
    if not text or SENTENCE_END.search(text):
        return False
    words = [word for word in text.split() if word[0].isalpha()]
    capitals = sum(word[0].isupper() for word in words)
    return (text.isupper() and len(text) > 3 and text.isascii()) or (
        capitals > 1 and capitals >= 0.75 * len(words)
    )


def _is_scenery(line: Tracklet, stage: Stage) -> bool:
    """Part of the filmed scene: dull, tilted, or there for exactly one shot in a middling shade."""
    shot_bound = stage.is_cut(line.start) or stage.is_cut(line.end)
    middling = 50 < line.ink.level < 190 or not line.ink.is_bold
    tilted = not _is_level(line) and line.box.width > line.box.height / 2
    return line.ink.is_dull or tilted or ((shot_bound or bool(line.path)) and middling)


def _is_beside(one: Box, other: Box) -> bool:
    return one.shared_rows(other) > one.height / 2 and one.shared_columns(other) > -4 * one.height


def _is_next_row(line: Tracklet, other: Tracklet) -> bool:
    """Above, below or beside `other`, as another part of the same cue."""
    one, two = line.box, other.box
    height = max(one.height, two.height)
    if line.guessed or line.ink.contrast < 0.5 * other.ink.contrast or line.confidence < 0.6:
        return False
    if _is_beside(one, two):
        return same_style(line, other)
    aligned = (
        min(abs(one.left - two.left), abs(one.centre[0] - two.centre[0]), abs(one.right - two.right)) < height
    )
    return aligned and one.shared_rows(two) > -1.2 * height and height < 2.5 * min(one.height, two.height)
