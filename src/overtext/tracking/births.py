"""New tracks, for the lines of a look that no track has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from overtext.boxes import are_level
from overtext.geometry import enclose
from overtext.rectify import SAME_LINE, overlap, thickness_of
from overtext.results import Line
from overtext.tracking.assignment import Assignment, are_rivals
from overtext.tracking.fronts import parted
from overtext.tracking.looks import COARSE, Look
from overtext.tracking.pages import Page
from overtext.tracking.track import BOLD, BORN_ABOVE, Place, Track

SHORTEST_REST = 1.2
"""Line heights by which a line passes its track, if it has glyphs that the track lacks."""
SURE_INK, WORD_INK = 160, 0.05
"""Of 255, and the share of its box that such ink fills in any word."""
SETTLED = 3.0
"""Seconds. Text that comes beside a line of this age, such as a logo, is another line."""
FILMED_ABOVE = 0.75
"""The confidence from which a line of the detector of filmed text gets a track."""


def spawn(
    result: Assignment,
    found: list[Line],
    likely: list[Line],
    others: Sequence[Line],
    looks: tuple[Look, Look],
    page: Page,
) -> None:
    """Add the births to an assignment.

    `found` are the lines of the later look, and `likely` those that count only if they are bold and new.
    `others` are followed already, but were not compared.
    """
    before, now = looks
    found, likely = (list(filter(page.is_wanted, lines)) for lines in (found, likely))
    tracks = [*result.kept, *result.lost]
    kept = {track: track.at(seen.place) for track, seen in result.kept.items()}
    # What is followed only by its edges may be scenery, so it keeps no line from the network.
    claimed = [*others, *(line for track, line in kept.items() if not track.template.by_edges)]
    owned = [*others, *(track.line for track in tracks)]
    for line in _new_lines(found, claimed, now, page):
        earlier = _place_before(track := Track(line, now), before, owned)
        result.born |= {track: earlier} if earlier else parted(track, before, tracks)
    for line in (each for each in likely if all(overlap(each, other) <= SAME_LINE for other in claimed)):
        if (track := Track(line, now)).template.contrast > BOLD and not _place_before(track, before, owned):
            result.born[track] = None
    for line in found:
        _unite(line, result, now)
    claimed += [*kept.values(), *(track.line for track in result.born)]
    for line in (each for each in now.filmed if each.confidence > FILMED_ABOVE):
        if not any(are_rivals(line, other) for other in claimed):
            result.born[track] = _place_before(track := Track(line, now, by_edges=True), before, owned)
            claimed.append(line)


def _new_lines(found: list[Line], claimed: list[Line], now: Look, page: Page) -> Iterator[Line]:
    """Each sure line, or part of one, that no track has."""
    for rough in sorted(found, key=lambda line: -line.box.area):
        if not any(_unclaimed(rough, claimed)) or page.is_dismissed(rough, now):
            continue
        # A closer look may show a line to be lower than it seemed.
        closer = (page.vouched(line, now, claimed) for line in now.closer(rough))
        sure = [line for line in closer if line.confidence > BORN_ABOVE and page.is_wanted(line)]
        if not sure:
            page.dismiss(rough, now)
        for line in sure:
            for part in list(_unclaimed(line, claimed)):
                # The confidence is that of most of the line. A scrap at its end needs ink to vouch for it.
                is_most = 2 * part.box.width > line.box.width
                if is_most or (now.patch(part.box, COARSE).ink > SURE_INK).mean() > WORD_INK:
                    claimed.append(part)
                    yield part


def _unclaimed(line: Line, claimed: list[Line]) -> Iterator[Line]:
    """The line, or what other lines leave of its ends."""
    rivals = [other for other in claimed if overlap(line, other) > SAME_LINE]
    if not rivals:
        yield line
    elif not line.quad and all(are_level(line.box, other.box) for other in rivals):
        taken = enclose(other.box for other in rivals).grow(2, 0)
        for rest in line.box._replace(right=taken.left), line.box._replace(left=taken.right):
            if rest.width > SHORTEST_REST * thickness_of(line):
                yield replace(line, box=rest)


def _place_before(track: Track, before: Look, owned: list[Line]) -> Place | None:
    """Where a line that has only now been found already showed, unless it has come from another's place."""
    if before is track.last or not (place := track.locate_earlier(before)):
        return None
    return (
        None
        if any(place.shift) and any(overlap(track.at(place), other) > SAME_LINE for other in owned)
        else place
    )


def _unite(line: Line, result: Assignment, now: Look) -> None:
    """Make one track of a line that young tracks have only in parts.

    If one track has overlooked some glyphs until now, it takes them. Otherwise the line starts afresh.
    """
    hosts = {
        each: match.place.box
        for each, match in result.kept.items()
        if match.line is line and each.duration < SETTLED and each.template.margin
    }
    if line.quad or not hosts:
        return
    host = max(hosts, key=lambda each: each.box.width)
    new = {each: each.box for each in result.born if each.box.share_inside(line.box) > SAME_LINE}
    parts = {
        each: box
        for each, box in (hosts | new).items()
        if are_level(box, hosts[host]) and (each.template.margin or each is host)
    }
    # Text that has come beside a moving line is no part of it, unless it moves too.
    parts = {each: box for each, box in parts.items() if _moves(each, result) == host.is_moving}
    if len(parts) < 2 or line.confidence <= BORN_ABOVE or line.box.height > 2 * hosts[host].height:
        return
    whole = replace(
        line,
        box=enclose([*parts.values(), line.box._replace(left=hosts[host].left, right=hosts[host].right)]),
    )
    were_there = [result.born.pop(each, None) for each in parts if each is not host]
    if all(were_there):
        result.kept[host].line, result.kept[host].is_longer = whole, True
    else:
        result.lost += [each for each in parts if result.kept.pop(each, None)]
        result.born[Track(whole, now)] = None


def _moves(track: Track, result: Assignment) -> bool:
    earlier = result.born.get(track)
    return any(earlier.shift) if earlier else track.is_moving
