"""A video's masks, frame by frame, from its scan and one more pass over it."""

from collections import deque
from collections.abc import Collection, Generator, Iterable, Iterator
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from overtext.boxes import are_level
from overtext.detection.ink.network import InkNetwork
from overtext.geometry import Box, enclose
from overtext.masking.followers import LEAD, OVERRUN, Follower, Moving, Stamp, Still, Ticker
from overtext.masking.stencils import Stencil
from overtext.media import Pixels
from overtext.media.video import Frame, Video
from overtext.results import Line, Role, Scan, Span, Track


def mask_frames(
    path: Path, scan: Scan, roles: Collection[Role], *, grow: int = 0, threads: int = 1
) -> Generator[tuple[float, Pixels], None, None]:
    """Each frame's time and mask, in the scan's pixels. While nothing changes, it is the same array."""
    # The arrays are small: handing them to OpenCV's threads costs more than it saves.
    cv2.setNumThreads(0)
    bounds, stamped, mask = Box(0, 0, scan.width, scan.height), None, np.empty(0)
    followers = _followers(_wanted(scan, roles), bounds, InkNetwork())
    with Video(path, threads=threads, rough=True, sparing=True) as video:
        for time, stamps in _stamps(video.frames(), followers):
            if stamps != stamped:
                stamped, new = stamps, stamp(stamps, bounds, grow)
                # A ticker that slides on a plate leaves its mask as it was.
                mask = mask if np.array_equal(mask, new) else new
                mask.flags.writeable = False
            yield time, mask


def stamp(stamps: Iterable[Stamp], bounds: Box, grow: int) -> Pixels:
    mask = np.zeros((bounds.height, bounds.width), np.uint8)
    for stencil, dx, dy in stamps:
        placed = Stencil(stencil.area.shift(dx, dy), stencil.pixels).grown(grow, bounds)
        if (area := placed.area.intersect(bounds)).area:
            mask[area.slices] |= placed.within(area)
    return mask


def _stamps(frames: Iterable[Frame], followers: list[Follower]) -> Iterator[tuple[float, list[Stamp]]]:
    """The frames run ahead, since a line's stencil is cut from later ones. Only their times are kept."""
    coming = deque(sorted(followers, key=lambda each: each.watched.start))
    followers.clear()
    watching: list[Follower] = []
    begun: list[Follower] = []
    times: deque[float] = deque()

    def settle(until: float) -> Iterator[tuple[float, list[Stamp]]]:
        while times and times[0] < until:
            time = times.popleft()
            begun[:] = [each for each in begun if time < each.watched.end]
            yield time, [one for each in begun if each.watched.start <= time for one in each.stamps(time)]

    for frame in frames:
        times += [frame.spare.time, frame.time] if frame.spare else [frame.time]
        while coming and coming[0].watched.start < frame.time + frame.duration:
            watching.append(coming[0])
            begun.append(coming.popleft())
        for follower in list(watching):
            if frame.time < follower.watched.end:
                follower.take(frame)
            if frame.time + frame.duration >= follower.watched.end:
                watching.remove(follower)
                follower.finish()
        yield from settle(frame.time - LEAD)
    for follower in watching:
        follower.finish()
    yield from settle(np.inf)


def _wanted(scan: Scan, roles: Collection[Role]) -> list[Track]:
    """Ink in the subtitles' place that could not be read is drawn all the same."""
    tracked = {(track.start, track.box) for track in scan.tracks}
    unread = [
        Track(miss.start, miss.end, miss.box, Role.SUBTITLE, 0.0)
        for miss in scan.near_misses
        if (miss.start, miss.box) not in tracked
    ]
    return [track for track in (*scan.tracks, *unread) if track.role in roles and track.end > track.start]


def _followers(tracks: list[Track], bounds: Box, network: InkNetwork) -> list[Follower]:
    def is_story(track: Track) -> bool:
        return track.role == Role.TICKER and not track.path

    def company(track: Track) -> tuple[float, ...]:
        return track.start, track.end, track.block or -track.box.top

    tracks = [track for track in tracks if track.path or track.box.intersect(bounds).area]
    still = sorted((track for track in tracks if not (track.path or is_story(track))), key=company)
    return [
        *(Moving(track, bounds, network) for track in tracks if track.path),
        *(Ticker(box, shown, network) for box, shown in _bands(filter(is_story, tracks))),
        *(
            Still([Line(row.box, bool(row.text), quad=row.quad) for row in rows], Span(start, end), network)
            for (start, end, _), rows in groupby(still, company)
        ),
    ]


def _bands(stories: Iterable[Track]) -> list[tuple[Box, Span]]:
    """Where and when stories follow each other."""
    bands: list[tuple[Box, Span]] = []
    for story in sorted(stories, key=lambda story: story.start):
        for number, (box, shown) in enumerate(bands):
            if are_level(box, story.box) and story.start <= shown.end + 2 * OVERRUN:
                bands[number] = enclose([box, story.box]), Span(shown.start, max(shown.end, story.end))
                break
        else:
            bands.append((story.box, Span(story.start, story.end)))
    return bands
