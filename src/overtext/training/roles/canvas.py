"""An imagined video, on which lines are set as the engine would come to measure them."""

import math
import random
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

from overtext.assembly.features import Setting
from overtext.assembly.picture import USUAL_SCORE
from overtext.assembly.typography import reach_in_ems, width_in_ems
from overtext.geometry import Box
from overtext.reading import NOTHING, UNREADABLE, Reading
from overtext.rectify import box_around, corners_of
from overtext.results import Role, Span, Waypoint
from overtext.strokes import Ink
from overtext.tracklets import Origin, Tracklet
from overtext.training.roles.filler import Filler

FRAMES = [(1280, 720)] * 6 + [(640, 360)] * 4 + [(960, 720), (720, 720)] + [(720, 1280)] * 4

THINNEST = 0.7
"""Pixels. No stroke is measured as thinner."""

SLIDING_IN = {Role.CAPTION: 0.06, Role.WATERMARK: 0.06, Role.SUBTITLE: 0.005, Role.SCENE: 0.03}
"""The chance that a line moves as it comes, or that its track strays for a moment."""

MISREAD: dict[Role | None, float] = {
    Role.SUBTITLE: 0.08,
    Role.CAPTION: 0.2,
    Role.TICKER: 0.15,
    Role.WATERMARK: 0.35,
    Role.SCENE: 0.45,
}
"""The chance that a line is clearly writing, and yet the reader doubts its letters."""

Layout = tuple[dict[Tracklet, Role | None], Setting]


@dataclass(frozen=True)
class Appearance:
    size: float
    """Of the font, as a share of the frame's shorter side."""
    x: float
    y: float
    """The middle of the last row, as a share of the frame's height."""
    align: float
    """The part of each row that lies at `x`: 0 for its left end, 1 for its right."""
    ink: Ink
    pitch: float = 1.25
    """Font sizes from row to row."""
    cover: float = 1.0
    """How much of the moving picture shows around it. A plate hides some."""
    tilt: float = 0.0
    column: bool = False


class Canvas:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.filler = rng, Filler(rng)
        self.width, self.height = rng.choice(FRAMES)
        self.seconds = self.between(
            *rng.choices([(2, 8), (8, 30), (30, 100), (100, 900)], [40, 40, 16, 4])[0]
        )
        pace, self.cuts = self.between(2, 60), [0.0]
        while (cut := self.cuts[-1] + 0.5 + rng.expovariate(1 / max(pace, self.seconds / 20))) < self.seconds:
            self.cuts.append(cut)
        calm = rng.random() ** 2
        self.activity = [
            rng.uniform(0, 0.08) if self.chance(calm) else rng.uniform(0.05, 0.8) for _ in self.cuts
        ]
        self.shaky, self.foreign = self.chance(0.03), self.chance(0.03)
        self.flat = self.chance(0.1)
        """The picture is drawn, or a screen, so that all text stands on a plain ground."""
        self.light = [rng.random() for _ in self.cuts]
        """For each shot, how bright the ground is, and so how well an outline shows."""
        self.stretch = rng.uniform(0.82, 1.15)
        self.roles: dict[Tracklet, Role | None] = {}

    @property
    def portrait(self) -> bool:
        return self.height > self.width

    @property
    def shots(self) -> list[tuple[float, float, float]]:
        """Each one's start, end, and share of pixels in motion."""
        return [
            (*span, busy)
            for span, busy in zip(pairwise([*self.cuts, self.seconds]), self.activity, strict=True)
        ]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, least: float, most: float) -> float:
        """As likely to be doubled as halved."""
        return math.exp(self.rng.uniform(math.log(least), math.log(most)))

    def bold_ink(self) -> Ink:
        rng = self.rng
        level = rng.choices(
            [rng.randint(215, 252), rng.randint(150, 215), rng.randint(12, 110)], [62, 22, 16]
        )[0]
        ink = self.ink(level, round(max(level, 235 - level) * rng.triangular(0.45, 0.98, 0.8)))
        on_plate = self.chance(0.22)
        rim = rng.randint(15, 170) * self.chance(0.15 if on_plate else 0.6)
        return replace(
            ink, rim=rim, plainness=rng.uniform(0.5, 1) * on_plate, weight=self.between(0.06, 0.16)
        )

    def ink(self, level: int, contrast: int) -> Ink:
        """Here its weight is a share of the font size, and a plainness of 0 leaves that to the shot."""
        return Ink(level, contrast, self.between(0.045, 0.14), round(self.rng.gauss(4, 12)))

    def write(
        self, role: Role | None, rows: list[str], start: float, end: float, look: Appearance, **seen: object
    ) -> None:
        """Set rows over each other. `seen` overrides what the engine would measure of plain overlay text."""
        start, end = max(0.0, start), min(self.seconds, end)
        if end - start < 0.1:
            return
        size = look.size * min(self.width, self.height)
        for above, text in enumerate(reversed(rows)):
            line = self._measured(text, start, end, look, size, above * look.pitch * size)
            if line.text and self.chance(MISREAD.get(role, 0)):
                line = replace(line, reading=replace(line.reading, confidence=self.rng.random() ** 2))
            self.roles[replace(line, **seen)] = role  # type: ignore[arg-type]
            if role in SLIDING_IN and self.chance(SLIDING_IN[role]):
                self.slide_in_last()

    def move_last(
        self, count: int, across: float, down: float, *, wobble: float = 0.0, zoom: float = 1.0
    ) -> None:
        """Let the lines written last travel, by shares of the frame, with so many bends a second."""
        rng = self.rng
        for line in list(self.roles)[len(self.roles) - count :]:
            steps, path = 1 + min(30, round(wobble * line.duration)), []
            for step in range(steps + 1):
                part, stray = step / steps, 0.4 * line.box.height * min(1, wobble / 3)
                dx, dy = part * across * self.width, part * down * self.height
                box = line.box.shift(round(rng.gauss(dx, stray)), round(rng.gauss(dy, stray)))
                grown = (round(side * (zoom**part - 1) / 2) for side in (box.width, box.height))
                path.append(Waypoint(line.start + part * line.duration, box.grow(*grown)))
            moved = replace(line, origin=Origin.MOVING, path=tuple(path), box=rng.choice(path).box, quad=None)
            self.roles[replace(moved, quad=line.quad)] = self.roles.pop(line)

    def scroll_last(self, times: list[float], down: float, seconds: float) -> None:
        """Let the line written last move by a share of the frame's height, in `seconds` up to each time."""
        line, role = self.roles.popitem()
        path = [Waypoint(line.start, line.box)]
        for time in (time for time in times if time < line.end):
            box = path[-1].box
            path += [
                Waypoint(time - seconds, box),
                Waypoint(time, box.shift(0, round(down * self.height))),
            ]
        moved = replace(line, origin=Origin.MOVING, path=tuple(path), box=path[-1].box)
        self.roles[moved if len(path) > 1 else line] = role

    def slide_in_last(self) -> None:
        """Let the line written last come in from the side, and then rest."""
        line, role = self.roles.popitem()
        aside = line.box.shift(
            round(self.rng.uniform(-4, 4) * line.box.height), self.rng.choice([0, 0, line.box.height])
        )
        rest = line.start + min(line.duration / 2, self.rng.uniform(0.1, 0.8))
        path = Waypoint(line.start, aside), Waypoint(rest, line.box), Waypoint(line.end, line.box)
        self.roles[replace(line, origin=self.rng.choice([Origin.STILL, Origin.MOVING]), path=path)] = role

    def layout(self) -> Layout:
        """As a scan sees it: mostly whole, but at times unread, or as one still picture."""
        frame, roles = Box(0, 0, self.width, self.height), self.roles
        setting = Setting(
            frame, Span(0, self.seconds), [cut + 0.04 for cut in self.cuts[1:] if self.chance(0.85)]
        )
        if self.chance(0.05):
            unread = {replace(line, reading=Reading(None, line.score)): role for line, role in roles.items()}
            return unread, replace(setting, was_read=False)
        if self.chance(0.12):
            time = self.rng.uniform(0, self.seconds)
            shown = {line: role for line, role in roles.items() if line.start <= time < line.end and role}
            return {
                Tracklet(
                    0, 0, line.box_at(time), line.reading, line.ink, quad=line.quad, score=USUAL_SCORE
                ): Role.CAPTION if role == Role.TICKER else role
                for line, role in shown.items()
            }, Setting(frame, Span(0, 0))
        return roles, setting

    def _seen_ink(self, ink: Ink, size: float, box: Box, light: float, *, is_short: bool) -> Ink:
        rng = self.rng
        # An outline or a shadow is at times taken for the ink, and a lit word or a fade tints a cue.
        level = (
            255 - ink.level if self.chance(0.02) else ink.level + round(rng.gauss(0, rng.choice([3, 3, 20])))
        )
        stroke = math.hypot(THINNEST, ink.weight * size) * math.exp(rng.gauss(0, 0.14 if is_short else 0.07))
        rim = ink.rim * light * rng.uniform(0.6, 1.3) + rng.gauss(0, 4 if ink.is_bold else 10)
        if self.chance(0.06):
            # In a fade, or before a busy picture, the network takes some of the ground for ink.
            stroke, rim = stroke * self.between(0.6, 2), rim + rng.gauss(-10, 30)
        usual = ink.plainness or (0.9 if self.flat else rng.betavariate(1.2, 2.6))
        return Ink(
            level,
            max(
                14, min(245, round(ink.contrast * rng.uniform(0.85, 1.08) * (1 - (ink.rim < 20) * light / 5)))
            ),
            stroke / max(1, box.height),
            round(rim),
            max(0, min(1, rng.gauss(usual, 0.08) - rng.uniform(0, 0.6) * self.chance(0.12))),
        )

    def _measured(
        self, text: str, start: float, end: float, look: Appearance, size: float, lift: float
    ) -> Tracklet:
        rng = self.rng
        length = width_in_ems(text) * size * self.stretch * rng.uniform(0.94, 1.06)
        length = min(length, 0.96 * self.width)
        thickness = size * sum(reach_in_ems(text)) * rng.gauss(1, 0.05)
        x, y = (
            look.x * self.width + rng.gauss(0, 0.08 * size),
            look.y * self.height + rng.gauss(0, 0.05 * size),
        )
        if look.column:
            x, length = x + lift, min(length, 0.8 * self.height)
            box = Box(*map(round, (x - thickness / 2, y, x + thickness / 2, y + length)))
        else:
            left = min(max(0, x - look.align * length), self.width - length)
            box = Box(*map(round, (left, y - lift - thickness / 2, left + length, y - lift + thickness / 2)))
        quad = corners_of(box) if look.column else None
        if look.tilt:
            (a, b, c, d), rise = corners_of(box), round(length * math.tan(look.tilt))
            box = box_around(quad := (a, (b[0], b[1] + rise), (c[0], c[1] + rise), d))
        shot = bisect_right(self.cuts, (start + end) / 2) - 1
        ink = self._seen_ink(look.ink, size, box, self.light[shot], is_short=len(text) < 5)
        clarity = 1 - self.between(0.001, 0.08 if self.chance(0.88 if ink.is_bold else 0.6) else 0.45)
        reading = Reading(text, clarity ** rng.uniform(1, 8), clarity=clarity)
        if self.foreign and len(text) > 3 and self.chance(0.8):
            reading = UNREADABLE
        busy = self.activity[shot]
        loose = self.chance(0.03 if ink.is_bold else 0.2)
        return Tracklet(
            start,
            end,
            box,
            NOTHING if self.chance(0.012) else reading,
            ink,
            Origin.MOVING if loose else Origin.STILL,
            quad,
            score=rng.triangular(0.6, 0.95, 0.8) if loose else rng.triangular(0.8, 1, 0.99),
            parallax=min(1, busy * look.cover * rng.uniform(0.2, 1.4)) * (end - start > 0.5),
            shaken=self.chance(0.8 if self.shaky else 0.25 if loose else 0.02),
        )
