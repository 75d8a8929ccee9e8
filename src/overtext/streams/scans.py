"""From one stream's packets to a scan, like that of a video which shows nothing but these subtitles."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from overtext.assembly.blocks import furigana
from overtext.media.subtitles import Demuxed
from overtext.media.subtitles.pictures import LONGEST_CUE, decode_pictures
from overtext.media.subtitles.texts import decode_texts
from overtext.options import Options
from overtext.reading import Reading
from overtext.rectify import corners_of
from overtext.results import DOUBTFUL_BELOW, NearMiss, Role, Scan, Span, StreamKind, Track
from overtext.streams.following import NO_GAP, Follower, Showing
from overtext.streams.text_tracks import text_tracks
from overtext.streams.transcribing import Transcriber

USUAL_SCREEN = 1920, 1080
"""On which a text stream is laid out if its file has no video."""
FOLLOWING_SHARE = 0.3
"""Of the work on a picture stream, for the progress bar. The rest is reading."""
NOTICING_SECONDS, CHARACTERS_PER_SECOND = 1.5, 15
"""How long a cue takes to read, for one that the stream never takes away."""
SHORTEST_MISS = 0.2
"""Seconds. Ink that cannot be read, and is gone sooner, is two pictures that fade into each other."""
LONGEST_WORD = 1.0
"""Seconds. A centred row that gives way to a longer one so soon is being typed."""
INCOMPLETE = 0.8 * DOUBTFUL_BELOW
"""The most confidence for a row beside one that could not be read."""

Read = tuple[Showing, Reading]


def scan_stream(
    demuxed: Demuxed,
    source: str,
    options: Options,
    *,
    threads: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> Scan:
    if demuxed.stream.has_pictures:
        scan = _scan_pictures(demuxed, source, options, threads, progress)
    else:
        size = demuxed.video_size or USUAL_SCREEN
        events, lost = decode_texts(demuxed)
        scan = Scan(source, *size, 0.0, tuple(text_tracks(events, size)), lost=lost)
    ends = [each.end for group in (scan.tracks, scan.lost, scan.near_misses) for each in group]
    tracks = tuple(replace(track, forced=track.forced or demuxed.stream.forced) for track in scan.tracks)
    scan = replace(
        scan, duration=round(max([demuxed.duration, *ends]), 6), tracks=tracks, stream=demuxed.stream
    )
    return _narrowed(scan, options)


def _scan_pictures(
    demuxed: Demuxed, source: str, options: Options, threads: int, progress: Callable[[float], None]
) -> Scan:
    stream = decode_pictures(demuxed, source)
    window = options.window(*stream.size)
    stream.displays = [each for each in stream.displays if _is_asked(each.start, each.end, options)]
    follower = Follower(stream, by_shape=demuxed.stream.kind == StreamKind.VOBSUB)
    showings = follower.showings(lambda share: progress(FOLLOWING_SHARE * share))
    showings = [showing for showing in showings if window.holds(showing.box.centre)]
    transcriber = Transcriber(follower, options, demuxed.stream.language, threads)
    readings = transcriber.read(
        list(dict.fromkeys(showing.lettering for showing in showings)),
        lambda share: progress(FOLLOWING_SHARE + (1 - FOLLOWING_SHARE) * share),
    )
    rows = _closed(_joined([(showing, readings[showing.lettering]) for showing in showings]))
    unread = [
        showing
        for showing, reading in rows
        if not (reading.text or reading.unreadable) and showing.end - showing.start >= SHORTEST_MISS
    ]
    lacking = {showing.block for showing in unread}
    tracks = [_track(*row, row[0].block in lacking) for row in rows if row[1].text or row[1].unreadable]
    glosses = furigana(tracks)
    return Scan(
        source,
        *stream.size,
        0.0,
        tuple(_numbered([track for track in tracks if track not in glosses])),
        transcriber.engine,
        stream.lost,
        tuple(NearMiss(showing.start, showing.end, None, showing.box) for showing in unread),
    )


def _joined(rows: list[Read]) -> list[Read]:
    """A row may be drawn anew, and still say the same, or the same and a word more."""
    joined: list[Read] = []
    recent: list[int] = []
    for showing, reading in rows:
        recent = [place for place in recent if showing.start - joined[place][0].end <= NO_GAP]
        for place in recent:
            earlier, said = joined[place]
            follows = earlier.end <= showing.start and earlier.box.intersect(showing.box).area
            is_typed = showing.start - earlier.last_drawn <= LONGEST_WORD and earlier.end == showing.start
            grows = is_typed and (reading.text or "").startswith(f"{said.text} ")
            if follows and said.text and (said.text == reading.text or grows):
                joined[place] = replace(showing, start=earlier.start, block=earlier.block), reading
                break
        else:
            recent.append(len(joined))
            joined.append((showing, reading))
    return joined


def _closed(rows: list[Read]) -> list[Read]:
    """A picture that nothing takes away stays until the next, if that comes soon; else while it is read."""
    together: dict[float, list[Read]] = {}
    for row in rows:
        if row[0].open_ended:
            together.setdefault(row[0].end, []).append(row)
    ends = {}
    for latest, shown in together.items():
        start = max(showing.last_drawn for showing, _ in shown)
        needed = (
            NOTICING_SECONDS + sum(len(reading.text or "") for _, reading in shown) / CHARACTERS_PER_SECOND
        )
        ends[latest] = latest if latest - start <= LONGEST_CUE else round(start + min(LONGEST_CUE, needed), 3)
    return [
        (replace(each, end=ends[each.end]) if each.open_ended else each, reading) for each, reading in rows
    ]


def _track(showing: Showing, reading: Reading, is_incomplete: bool) -> Track:
    return Track(
        showing.start,
        showing.end,
        showing.box,
        Role.SUBTITLE,
        round(min(reading.confidence, INCOMPLETE if is_incomplete else 1.0), 4),
        reading.text,
        corners_of(showing.box) if showing.lettering.is_column else None,
        reading.unreadable,
        script=reading.script,
        italic=reading.italic,
        colour=showing.colour,
        block=showing.block,
        role_confidence=1.0,
        forced=showing.forced,
    )


def _numbered(tracks: list[Track]) -> Iterator[Track]:
    """Block by block, each in reading order."""
    blocks = groupby(sorted(tracks, key=lambda track: track.block or 0), key=lambda track: track.block)
    for number, (_, rows) in enumerate(blocks, 1):
        for track in sorted(rows, key=lambda track: (track.box.turned if track.quad else track.box).top):
            yield replace(track, block=number)


def _is_asked(start: float, end: float, options: Options) -> bool:
    return end > options.start and (options.end is None or start < options.end)


def _narrowed(scan: Scan, options: Options) -> Scan:
    """To the stretch and the region that were asked for. A cue that reaches into them is kept whole."""
    window, stretch = (
        options.window(scan.width, scan.height),
        Span(options.start, options.end or scan.duration),
    )
    return replace(
        scan,
        tracks=tuple(
            track
            for track in scan.tracks
            if _is_asked(track.start, track.end, options)
            and (not options.region or window.holds(track.box.centre))
        ),
        lost=tuple(span for span in scan.lost if _is_asked(*span, options)),
        stretch=Span(stretch.start, max(stretch)) if options.start or options.end else None,
        region=window if options.region else None,
    )
