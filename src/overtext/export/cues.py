"""Gathering the rows that show together into cues."""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from overtext.export.roll_up import without_rolled
from overtext.geometry import Box, enclose
from overtext.results import Cue, Role, Scan, Span, Subtitles, Track, runs_leftward

TOGETHER = 0.22
"""Seconds. Rows of one cue cross the point of visibility a few frames apart when they fade."""
REVEAL_SECONDS = 0.6
ROW_GAP = 1.3
"""Row heights between two rows of one cue, at most."""
TOP_SHARE = 0.35
"""A cue whose middle is in this upper part of the picture is a top subtitle."""


def make_subtitles(
    scan: Scan, *, roles: Collection[Role] = (Role.SUBTITLE,), keep: str | None = None, forced: bool = False
) -> Subtitles:
    """The cues of the lines with one of `roles`, narrowed to the language `keep` or to the `forced`."""
    wanted = [track for track in scan.tracks if track.role in roles and (track.forced or not forced)]
    groups = _groups(without_rolled(track for track in wanted if track.text and not track.own_cue))
    finished = replace(scan, tracks=tuple(track for track in wanted if track.text and track.own_cue))
    groups += [list(block.tracks) for block in finished.blocks]
    languages = count_languages(track.language for track in wanted)
    if keep:
        from overtext.export.bilingual import guess_languages, in_language  # It loads NumPy and the n-grams.

        guesses = guess_languages(groups, scan.height, [keep])
        languages = count_languages(guess.language for guess in guesses.values())
        groups = in_language(groups, guesses, keep)
    cues = [cue for group in groups for cue in _cues(group, scan.height, by_row=scan.stream is not None)]
    is_written = scan.stream is not None and not scan.stream.has_pictures
    if 2 * sum(cue.italic for cue in cues) > len(cues) and not (is_written or forced):
        cues = [replace(cue, italic=False, slanted=()) for cue in cues]
    taken = {(track.start, track.box) for track in wanted if track.text}
    return Subtitles(
        scan.source,
        scan.width,
        scan.height,
        tuple(sorted(cues, key=lambda cue: (cue.start, cue.box.top))),
        scan.engine,
        scan.lost,
        dict(Counter(track.role for track in scan.tracks if track.role not in roles)),
        tuple(sorted({Span(track.start, track.end) for track in wanted if track.unreadable})),
        tuple(
            miss
            for miss in scan.near_misses
            if Role.SUBTITLE in roles and (miss.start, miss.box) not in taken
        ),
        scan.stream,
        languages,
        keep,
    )


def count_languages(languages: Iterable[str | None]) -> dict[str, int]:
    """The commonest first."""
    return dict(Counter(filter(None, languages)).most_common())


def _groups(tracks: Iterable[Track]) -> list[list[Track]]:
    """Sets of rows that are linked by showing next to each other."""
    groups: dict[int, list[Track]] = {}
    showing: list[tuple[Track, int]] = []
    for number, track in enumerate(sorted(tracks, key=lambda track: track.start)):
        showing = [(row, key) for row, key in showing if row.end > track.start]
        own, *linked = sorted({key for row, key in showing if _belong_together(track, row)}) or [number]
        groups.setdefault(own, []).extend([track, *(row for key in linked for row in groups.pop(key))])
        showing = [(row, own if key in linked else key) for row, key in showing] + [(track, own)]
    return list(groups.values())


def _belong_together(one: Track, other: Track) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    shortest = min(one.end - one.start, other.end - other.start)
    if one.role != other.role or one.role == Role.TICKER or shared < min(TOGETHER, shortest / 2):
        return False
    if one.block and one.block == other.block:
        return True
    height = max(one.box.height, other.box.height)
    if _same_row(one.box, other.box):
        return one.box.shared_columns(other.box) > -4 * height
    return one.box.shared_rows(other.box) > -ROW_GAP * height and one.box.shared_columns(other.box) > -height


def _cues(group: list[Track], height: int, *, by_row: bool) -> Iterator[Cue]:
    """One cue for each stretch in which the same rows show. `by_row` trusts the slant of each row alone."""
    starts, ends = _snapped((row.start for row in group), min), _snapped((row.end for row in group), max)
    rows = [replace(row, start=starts[row.start], end=ends[row.end]) for row in group]
    rows.sort(key=lambda row: row.start)
    if len({row.end for row in rows}) == 1 and all(_leads_into(*pair) for pair in pairwise(rows)):
        rows = [replace(row, start=rows[0].start) for row in rows]
    waiting = deque(rows)
    shown: list[Track] = []
    for start, end in pairwise(sorted({time for row in rows for time in (row.start, row.end)})):
        while waiting and waiting[0].start <= start:
            shown.append(waiting.popleft())
        shown = [row for row in shown if row.end >= end]
        if shown and (end - start >= TOGETHER or any((row.start, row.end) == (start, end) for row in shown)):
            yield _cue(Span(start, end), shown, height, by_row)


def _cue(times: Span, shown: list[Track], height: int, by_row: bool) -> Cue:
    box, italic = enclose(track.box for track in shown), all(track.italic for track in shown)
    rows, space = _rows(shown)
    text, slanted = "", []
    for row in rows:
        for track in row:
            text += "" if not text else "\n" if track is row[0] else space
            ranges = [(0, len(track.text or ""))] if track.italic and by_row else track.slanted
            slanted += [(len(text) + first, len(text) + stop) for first, stop in ranges]
            text += track.text or ""
    longest = _longest(shown)
    return Cue(
        *times,
        text,
        box,
        min(track.confidence for track in shown),
        _is_top(box, height),
        longest.script,
        italic,
        longest.colour,
        tuple(_longest(row).colour for row in rows) if len(rows) > 1 else (),
        longest.language,
        any(track.forced for track in shown),
        () if italic else tuple(slanted),
    )


def _longest(tracks: list[Track]) -> Track:
    return max(tracks, key=lambda track: track.box.width)


def _leads_into(row: Track, following: Track) -> bool:
    """Rows that are revealed in turn are one cue, but an answer must not show before it is given."""
    finished = (row.text or "").rstrip('"”’」』)').endswith(tuple(".!?。！？"))
    return following.start - row.start < REVEAL_SECONDS or not finished


def _snapped(times: Iterable[float], pick: Callable[[list[float]], float]) -> dict[float, float]:
    """Each time, mapped to one chosen among those that are close to it."""
    ordered = sorted(set(times))
    snapped: dict[float, float] = {}
    while len(snapped) < len(ordered):
        first = len(snapped)
        close = ordered[first : bisect_right(ordered, ordered[first] + TOGETHER, first)]
        snapped |= dict.fromkeys(close, pick(close))
    return snapped


def _rows(tracks: list[Track]) -> tuple[list[list[Track]], str]:
    """The pieces of each row or column in reading order, and what goes between two of them."""
    vertical = any(track.quad and track.box.height > 2 * track.box.width for track in tracks)
    placed = [(track.box.turned if vertical else track.box, track) for track in tracks]
    rows: list[list[tuple[Box, Track]]] = []
    for box, track in sorted(placed, key=lambda each: each[0].centre[1]):
        if rows and _same_row(rows[-1][0][0], box):
            rows[-1].append((box, track))
        else:
            rows.append([(box, track)])
    return [_in_reading_order(row) for row in rows], "" if vertical else " "


def _in_reading_order(row: list[tuple[Box, Track]]) -> list[Track]:
    tracks = [track for _, track in sorted(row, key=lambda each: each[0].left)]
    return tracks[::-1] if runs_leftward("".join(track.text or "" for track in tracks)) else tracks


def _same_row(one: Box, other: Box) -> bool:
    return one.shared_rows(other) > 0.5 * min(one.height, other.height)


def _is_top(box: Box, height: int) -> bool:
    # In a strip cut out of a film, the subtitles fill most of the height and have no top or bottom.
    return box.centre[1] < TOP_SHARE * height and box.height < TOP_SHARE * height
