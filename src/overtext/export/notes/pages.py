"""Gathering views into pages: a slide with all its points, or a screen with all that scrolled by."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from overtext.boxes import collide
from overtext.export.notes.placed import Placed
from overtext.export.notes.views import ALIKE, View, views_of
from overtext.geometry import Box, enclose
from overtext.results import Track

TURNING_SHARE = 1 / 8
"""Of a page's lines. If more have gone when new text comes, the page has turned; if fewer, it was edited."""
SAME_ROW = 0.35
"""Line heights."""
ABSENCE = 2.0
"""Seconds without any of its lines, after which a page has ended."""
MOST_TWINS = 4
"""Earlier lines with the same text, the nearest first, that a line may be."""
TALL = 8
"""Height over width. No glyph is so narrow."""
LEAST_SCROLLED = 2
"""Lines that must move by one step. The next slide may well have one line of this one."""


def find_pages(tracks: Sequence[Track]) -> list["Page"]:
    pages: list[Page] = []
    for view in views_of(tracks):
        if not (pages and pages[-1].take(view)):
            pages.append(Page(view, after=pages[-1] if pages else None))
    return pages


class Page:
    """Its lines are kept where they would be on the screen now, even those that have scrolled out of it."""

    def __init__(self, view: View, after: "Page | None") -> None:
        carried = {id(line.track) for line in after._lines} if after else set()
        own = [line for line in view.lines if id(line.track) not in carried and line.text]
        sure = [line for line in own if not line.is_doubtful]
        self.start = min(line.track.start for line in sure or own or view.lines)
        self.moment, self._most = view.time, len(view.lines)
        """When it shows the most."""
        self.replaced: list[Placed] = []
        """The lines that an edit has overwritten."""
        self._lines: dict[Placed, None] = dict.fromkeys(view.lines)
        """A set that keeps its order."""
        self._window = enclose(line.box for line in view.lines)
        """The part of the screen that scrolls."""
        self._on_screen = set(view.lines)
        """Those that have not scrolled away, whether or not they still show."""
        self._fixed: set[Placed] = set()
        """Those that held still while others scrolled, as a window's title does."""

    @property
    def lines(self) -> list[Placed]:
        """As if the screen were tall enough for them all."""
        flowing = enclose([self._window, *(line.box for line in self._lines if line not in self._fixed)])
        above, below = self._window.top - flowing.top, flowing.bottom - self._window.bottom

        def lowered(line: Placed) -> int:
            return (
                above if line not in self._fixed else (above + below) * (line.box.top >= self._window.bottom)
            )

        return [replace(line, box=line.box.shift(0, lowered(line))) for line in self._lines]

    def take(self, view: View) -> bool:
        """Add a later view to the page, unless it shows another."""
        if min(line.track.start for line in view.lines) > max(old.track.end for old in self._lines) + ABSENCE:
            return False
        if (step := self._likeliest_step(view)) and self._scroll(view, step):
            return True
        near = self._near(view)
        under = {line: _under(line.box, self._fixed) or _under(line.box, near) for line in view.lines}
        same = {line: [old for old in olds if _say_the_same(old, line)] for line, olds in under.items()}
        showing = {old for olds in same.values() for old in olds}
        gone = [old for old in self._on_screen if old.text and old not in showing and not old.quad]
        is_news = any(line.text and not olds for line, olds in same.items())
        if is_news and len(gone) > TURNING_SHARE * len(self._on_screen):
            return False
        self._widen_window(view, self._window)
        for line in view.lines:
            olds = [old for old in under[line] if old in self._lines]
            if line.text and (overwritten := [old for old in olds if old.text and old not in showing]):
                self.replaced += overwritten
                self._swap(olds, line)
            else:
                self._keep_better(line, near)
        if len(view.lines) > self._most:
            self.moment, self._most = view.time, len(view.lines)
        return True

    def _near(self, view: View, step: int = 0) -> list[Placed]:
        """The lines that would be within the view's rows after a step. A long page has many more."""
        _, top, _, bottom = enclose(line.box for line in view.lines).shift(0, -step)
        return [old for old in self._lines if top < old.box.bottom and old.box.top < bottom]

    def _likeliest_step(self, view: View) -> int:
        """The pixels by which lines of the page have moved down. A line that is repeated has less say."""
        by_letters: dict[str, list[Placed]] = defaultdict(list)
        for old in self._lines:
            by_letters[old.letters].append(old)
        votes = []
        for line in (line for line in view.lines if line.text and not line.quad):
            twins = [old for old in by_letters[line.letters] if abs(old.box.left - line.box.left) < line.size]
            steps = sorted((line.baseline - old.baseline for old in twins), key=abs)[:MOST_TWINS]
            votes += [(step, len(line.letters) / len(twins) ** 2, line) for step in steps]
        best, most = 0, 0.0
        for step in {round(step) for step, _, line in votes if abs(step) > SAME_ROW * line.size}:
            near = [vote for vote in votes if abs(vote[0] - step) < SAME_ROW * vote[2].size]
            weight = sum(weight for _, weight, _ in near)
            moved = len({line for *_, line in near}) + any(line.track.path for *_, line in near)
            if moved >= LEAST_SCROLLED and weight > most:
                best, most = round(sum(step * weight for step, weight, _ in near) / weight), weight
        return best

    def _scroll(self, view: View, step: int) -> bool:
        """Move the page by `step`, if that explains the view better than holding still does."""
        moved: set[Placed] = set()
        unmoved: set[Placed] = set()
        explained = clashes = 0
        before, near = self._near(view, step), self._near(view)
        for line in (line for line in view.lines if line.text and not line.quad):
            there = [old for old in _under(line.box.shift(0, -step), before) if old.text]
            here = [old for old in _under(line.box, near) if old.letters == line.letters]
            same = [old for old in there if _say_the_same(old, line)]
            moved.update(same)
            unmoved.update(() if same else here)
            explained += bool(same and not here)
            clashes += bool(there) and not (same or here or line.is_doubtful)
        if explained <= 2 * clashes:
            return False
        still = unmoved - moved
        # Where a line was typed in, the one above it holds still. In a scroll that one has left.
        moving = enclose(old.box for old in moved)
        first = moving.top
        above = [old for old in near if old.box.top < first and old.box.shared_columns(moving) > 0]
        last = max(
            (old for old in above if old.text and not old.quad), key=lambda old: old.box.top, default=None
        )
        is_edit = last in still - self._fixed
        self._fixed = (self._fixed - moved) | (set() if is_edit else still)
        for old in self._lines:
            if not (old in self._fixed or old in still or (is_edit and old.box.top < first)):
                old.box = old.box.shift(0, step)
        self._on_screen = set(self._fixed)
        self._widen_window(view, None)
        near = self._near(view)
        for line in view.lines:
            self._keep_better(line, near)
        return True

    def _widen_window(self, view: View, window: Box | None) -> None:
        flowing = [line.box for line in view.lines if not _under(line.box, self._fixed)]
        self._window = enclose([*flowing, window] if window else flowing or [self._window])

    def _keep_better(self, line: Placed, near: list[Placed]) -> None:
        """Of this reading and those in its place. A line at the edge of a window is cut, and reads poorly."""
        olds = _under(line.box, self._fixed) or [old for old in _under(line.box, near) if old in self._lines]
        if not olds or _worth(line) > sum(map(_worth, olds)):
            self._swap(olds, line)
        else:
            self._on_screen.update(olds)

    def _swap(self, olds: list[Placed], line: Placed) -> None:
        if self._fixed.intersection(olds):
            self._fixed = self._fixed.difference(olds) | {line}
        for old in olds:
            del self._lines[old]
        self._lines[line] = None
        self._on_screen = self._on_screen.difference(olds) | {line}


def _under(box: Box, lines: Iterable[Placed]) -> list[Placed]:
    """A column, as the numbers beside code are read, lies under no row."""
    return [
        line
        for line in lines
        if line.box.top < box.bottom and collide(box, line.box) and _is_tall(line.box) == _is_tall(box)
    ]


def _is_tall(box: Box) -> bool:
    return box.height > TALL * box.width


def _worth(line: Placed) -> float:
    return len(line.letters) * (1 + line.track.confidence)


def _say_the_same(old: Placed, line: Placed) -> bool:
    """One may be a part of the other, as while it is typed. Two sure readings that differ are two lines."""
    short, long = sorted((old.letters, line.letters), key=len)
    if old.track is line.track or short in long:
        return bool(short) or old.track is line.track
    return (old.is_doubtful or line.is_doubtful) and fuzz.partial_ratio(short, long) >= ALIKE
