"""Comparing the tracks with one look: which are still there, one to a place, and which are lost."""

from dataclasses import dataclass, field

from overtext.rectify import SAME_LINE, overlap
from overtext.results import Line
from overtext.tracking.looks import FINE, Look, step_for
from overtext.tracking.motion import search
from overtext.tracking.track import Place, Track

SCRAP = 0.25
"""Share of a line's box. What has less is no rival to it."""
PAGE_LINES = 3
"""Lines that move as one when a page scrolls. Fewer are captions that roll up."""


@dataclass
class Sighting:
    """A track's place in a look, and the line that was found there, if any."""

    place: Place
    line: Line | None
    is_longer: bool = False
    """The line has glyphs that were overlooked until now."""


@dataclass
class Assignment:
    kept: dict[Track, Sighting] = field(default_factory=dict)
    lost: list[Track] = field(default_factory=list)
    born: dict[Track, Place | None] = field(default_factory=dict)
    """New tracks, each with its place in the look before if its line was there already."""


def assign(tracks: list[Track], lines: list[Line], before: Look, now: Look) -> Assignment:
    """Predict each track's place in `now`, which has these `lines`, and give each place to one track."""
    result, places = Assignment(), _places(tracks, now)
    for track, place in places.items():
        line = _line_at(there := track.at(place), lines)
        if not line and track.is_missing(now) and step_for(there) == FINE and not now.canvas.detector:
            # Small print shows only at the fine step.
            line = _line_at(there, now.closer(there))
        is_uncovered = (
            track.front
            and track.front not in places
            and (track.front in tracks or track.front.end < before.time)
        )
        if (line or not track.is_missing(now)) and not is_uncovered:
            result.kept[track] = Sighting(place, line)
    result.lost = [track for track in tracks if track not in result.kept]
    return result


def are_rivals(line: Line, other: Line) -> bool:
    """Whether another line has the glyphs of this one, and not just a scrap of them."""
    return other.box.area > SCRAP * line.box.area and overlap(line, other) > SAME_LINE


def _places(tracks: list[Track], now: Look) -> dict[Track, Place]:
    """Each track that is still there, with a place that no likelier one has."""
    places = {track: place for track in tracks if (place := track.locate(now))}
    page = _scrolled([track for track in tracks if track not in places], now)
    # A line that a scrolling page replaces with its like has not stayed.
    ranked = sorted(
        (page | places).items(),
        key=lambda each: (
            each[0].template.by_edges,
            each[0] not in page,
            -round(each[1].chance, 1),
            -each[0].box.area,
        ),
    )
    assigned: dict[Track, Place] = {}
    taken: list[Line] = []
    for track, place in ranked:
        line = track.at(place)
        if not any(are_rivals(line, other) for other in taken):
            assigned[track] = place
            taken.append(line)
    return assigned


def _scrolled(lost: list[Track], now: Look) -> dict[Track, Place]:
    """The places of lines that have all jumped by one step, as those of a page do."""
    leaders = sorted(lost, key=lambda track: -track.box.width)[:PAGE_LINES] if len(lost) >= PAGE_LINES else []
    for leader in leaders:
        step = search(leader.box, leader.last, now, far=True)
        if step and any(step) and leader.locate(now, step):
            page = {
                track: place._replace(scrolled=True) for track in lost if (place := track.locate(now, step))
            }
            if len(page) >= PAGE_LINES:
                return page
    return {}


def _line_at(there: Line, found: list[Line]) -> Line | None:
    lines = [line for line in found if overlap(there, line) > SAME_LINE]
    return max(lines, key=lambda line: line.box.iou(there.box), default=None)
