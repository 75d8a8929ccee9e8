"""Following each row through a stream's pictures, so that one which fades, repeats or grows is read once."""

import hashlib
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from overtext.geometry import Box, enclose
from overtext.media import Pixels
from overtext.media.subtitles.pictures import Display, PictureStream
from overtext.streams.ink import HALF, InkMap, ink_of
from overtext.streams.layout import Row, find_rows, letter_height

SAMPLES = 25
"""Pictures from which the height of the stream's letters is taken."""
LEAST_LETTER = 1 / 70
"""Of the screen's height. A stream whose blobs are lower has only dots and dashes."""
NO_GAP = 0.05
"""Seconds. Authoring tools leave up to a frame between a picture and its repeat."""
SAME_PLACE = 0.8
"""Intersection over union of two sights of a row that fades."""
BLOCK_GAP = 5.0
"""Letter heights between two rows of one cue, at most. Two speakers may have an empty row between them."""
GHOSTLY = 0.3
"""Of a row's strength. Any fainter, and its picture has too few levels left to be compared."""


@dataclass(frozen=True)
class Lettering:
    """The ink of one row. Equal for rows that look the same, wherever they show."""

    digest: bytes
    shape: tuple[int, ...]
    is_column: bool

    @classmethod
    def of(cls, row: Row) -> "Lettering":
        return cls(
            hashlib.sha256(np.packbits(row.levels > HALF).tobytes()).digest(), row.levels.shape, row.is_column
        )


@dataclass(frozen=True)
class Showing:
    """One row, for as long as it stays."""

    start: float
    end: float
    last_drawn: float
    """The start of the last picture that has it."""
    box: Box
    lettering: Lettering
    colour: str | None
    block: int
    """Shared by the rows that came together, and stand together."""
    strength: int
    forced: bool = False
    open_ended: bool = False


class Follower:
    def __init__(self, stream: PictureStream, *, by_shape: bool) -> None:
        self._stream, self._by_shape = stream, by_shape
        samples = stream.displays[:: max(1, len(stream.displays) // SAMPLES)]
        inks = (ink_of(display, by_shape=by_shape).levels for display in samples)
        self.letter = max(letter_height(inks), LEAST_LETTER * stream.size[1], 1.0)
        """The stream's usual letter height."""
        self._packed: dict[Lettering, bytes] = {}
        self._blocks = 0

    def levels(self, lettering: Lettering) -> Pixels:
        return np.frombuffer(zlib.decompress(self._packed[lettering]), np.uint8).reshape(lettering.shape)

    def showings(self, progress: Callable[[float], None]) -> list[Showing]:
        """In the order in which they start."""
        showings: list[Showing] = []
        latest: dict[int, Showing] = {}
        """The last sight of each row that is on the screen, by its place in `showings`."""
        for done, display in enumerate(self._stream.displays):
            before = {place: sight for place, sight in latest.items() if display.start - sight.end <= NO_GAP}
            sights, latest = list(self._sights(display)), {}
            for sight in sights:
                place = next((n for n, last in before.items() if self._continues(last, sight)), len(showings))
                if before.pop(place, None) is None:
                    showings.append(sight)
                elif not _has_made_way(showings[place], sight, sights):
                    showings[place] = _prolonged(showings[place], sight)
                latest[place] = sight
            progress(done / len(self._stream.displays))
        return showings

    def _sights(self, display: Display) -> Iterator[Showing]:
        ink = ink_of(display, by_shape=self._by_shape)
        above: Row | None = None
        reached = 0
        for row in sorted(find_rows(ink.levels, self.letter), key=lambda row: (row.is_column, row.box.top)):
            if (
                not above
                or above.is_column != row.is_column
                or row.box.top - reached > BLOCK_GAP * self.letter
            ):
                self._blocks, reached = self._blocks + 1, 0
            above, reached = row, max(reached, row.box.bottom)
            lettering = Lettering.of(row)
            if lettering not in self._packed:
                self._packed[lettering] = zlib.compress(np.ascontiguousarray(row.levels).data, 1)
            yield Showing(
                display.start,
                display.end,
                display.start,
                row.box.shift(ink.box.left, ink.box.top),
                lettering,
                _colour(ink, row) if self._stream.has_colours else None,
                self._blocks,
                ink.strength,
                display.forced,
                display.open_ended,
            )

    def _continues(self, earlier: Showing, later: Showing) -> bool:
        if not earlier.box.intersect(later.box).area:
            return False
        if earlier.lettering == later.lettering:
            return True
        whole = enclose([earlier.box, later.box])
        differences = cv2.absdiff(self._ink_within(earlier, whole), self._ink_within(later, whole))
        if _has_grown(earlier.box, later.box):
            columns = earlier.box.shift(-whole.left, 0).slices[1]
            return not differences[:, columns].any()
        weak, strong = sorted((earlier.strength, later.strength))
        if weak == strong or earlier.box.iou(later.box) < SAME_PLACE:
            return False
        # Each step of a fade may be rounded anew, which moves edges by a pixel.
        return weak < GHOSTLY * strong or not cv2.erode(differences, np.ones((2, 2), np.uint8)).any()

    def _ink_within(self, sight: Showing, area: Box) -> Pixels:
        mask = np.zeros((area.height, area.width), np.uint8)
        mask[sight.box.shift(-area.left, -area.top).slices] = self.levels(sight.lettering) > HALF
        return mask


def _has_grown(earlier: Box, later: Box) -> bool:
    return later.encloses(earlier) and later.width - earlier.width > max(2, earlier.height / 8)


def _has_made_way(showing: Showing, sight: Showing, sights: list[Showing]) -> bool:
    """A line that glides up the screen counts until the next has come in its place."""
    moved = sight.box.shared_rows(showing.box) < showing.box.height / 2
    return moved and any(other is not sight and other.box.intersect(showing.box).area for other in sights)


def _prolonged(showing: Showing, sight: Showing) -> Showing:
    """It is read from its fullest and strongest picture."""
    is_better = _has_grown(showing.box, sight.box) or sight.strength > showing.strength
    return replace(
        sight if is_better else showing,
        start=showing.start,
        end=sight.end,
        last_drawn=sight.start,
        block=showing.block,
        open_ended=sight.open_ended,
    )


def _colour(ink: InkMap, row: Row) -> str | None:
    if ink.colours is None:
        return None
    hearts = ink.colours[row.box.slices][row.levels == row.levels.max()].astype(np.uint32)
    colours, counts = np.unique(hearts @ (1, 2**8, 2**16), return_counts=True)
    return f"#{colours[counts.argmax()]:06X}"
