"""Parts of frames with captions, logos and signs on them, and the height of the row at each pixel."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.media.compression import compress
from overtext.reading.alphabets import UNREAD_SCRIPTS, WIDE
from overtext.training.synthesis.fonts import Shelf
from overtext.training.synthesis.mixture import pick_language
from overtext.training.synthesis.texts import make_line, upper
from overtext.training.synthesis.typesetting import EM, set_line
from overtext.training.synthesis.lettering import grey_of
from overtext.training.synthesis.scenery import any_colour, graphic, photograph, scene

WIDTH, HEIGHT = 352, 224
"""Pixels of a tile."""
ROW_HEIGHTS = {(4.8, 10): 37, (10, 22): 38, (22, 55): 18, (55, 130): 7}
"""How often each range is drawn, in pixels of ink."""
SMALL_ROW, LARGE_ROW = 9, 40
"""Pixels. No small character stands alone, and no large row in a paragraph."""
SCRIPTS = {"Latn": 62, WIDE: 16, "Hang": 4, "Arab": 4, "Cyrl": 3, "Deva": 2.5, "Thai": 2.5}
SCRIPTS |= dict.fromkeys(("Grek", "Hebr", "Taml", "Telu"), 0.8) | dict.fromkeys(UNREAD_SCRIPTS, 0.2)
KINDS = {"overlay": 3, "logo": 2, "sign": 5}
FAINTEST = 13
"""Levels by which ink must change a calm picture to be legible. The smallest and largest need more."""
UNSURE = -1
"""In place of a height, for text that may not be legible. It is neither taught nor held against a spot."""


@dataclass(frozen=True)
class Type:
    """Lines as `set_line` gives them. Setting is slow, so each serves many tiles."""

    lines: list[Pixels]
    characters: list[Pixels]


def set_type(count: int, rng: Random) -> Type:
    found = Type([], [])
    while len(found.lines) < count:
        [script] = rng.choices(list(SCRIPTS), list(SCRIPTS.values()))
        language = "en" if script == "Latn" and rng.random() < 0.5 else pick_language(script, rng)
        text = make_line(language, rng.choice([1, 1, 4, 8, 16]) // (2 if script == WIDE else 1) or 1, rng)
        text = upper(text, language) if rng.random() < 0.3 else text
        if script == "Latn" and rng.random() < 0.08:
            text = rng.choice(["{0}", "{0}", "{0}{1}", "{0}:{1}"]).format(*rng.sample(range(10, 100), 2))
        lone = script in ("Latn", WIDE, "Hang") and rng.random() < 0.15
        text = rng.choice([text[0], rng.choice("023456789")] if script == "Latn" else text) if lone else text
        shelf = Shelf.ORNATE if script == "Latn" and rng.random() < 0.2 else Shelf.TRAINING
        line = set_line(text, script, rng, shelf) if any(map(str.isalnum, text)) else None
        if line and min(line.coverage.shape) > 0.35 * EM:
            (found.characters if lone else found.lines).append(line.coverage)
    return found


def draw_tile(type_: Type, backgrounds: list[Pixels], rng: Random) -> tuple[Pixels, Pixels]:
    """A BGR picture, and for each pixel the height of its row, 0 or `UNSURE`."""
    # Drawn larger and reduced, as a frame is: a warp alone would leave every photograph soft.
    zoom = rng.choice([1, 1, 1, 2])
    ground = rng.choices([photograph, scene, graphic], [5, 4, 1])[0]
    picture = ground(backgrounds, zoom * WIDTH, zoom * HEIGHT, rng)
    picture = cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    heights = np.zeros((HEIGHT, WIDTH), np.float32)
    for _ in range(rng.choice([0, 1, 2, 5])):
        _add_thing(picture, backgrounds, rng)
    ranges = rng.choices(list(ROW_HEIGHTS), list(ROW_HEIGHTS.values()), k=rng.randint(0, 8))
    # The largest go first, or they would find no room.
    for lowest, highest in sorted(ranges, reverse=True):
        _add_block(picture, heights, type_, lowest * (highest / lowest) ** rng.random(), rng)
    return _degrade(picture, rng), heights


def _add_thing(picture: Pixels, backgrounds: list[Pixels], rng: Random) -> None:
    """Something that stands out from its ground as text does: a small picture, or the blots of one."""
    height = round(10 * 18 ** rng.random())
    width = min(WIDTH, round(height * rng.uniform(0.6, 2.5)))
    place = Box(0, 0, width, height).shift(rng.randint(0, WIDTH - width), rng.randint(0, HEIGHT - height))
    zoom = rng.uniform(1, 300 / width) if width < 200 else 1
    thing = photograph(backgrounds, round(zoom * width), round(zoom * height), rng)
    thing = cv2.resize(thing, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32)
    ys, xs = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    alpha = np.clip((1 - xs**2 - ys**2) * rng.uniform(2, 12), 0, 1)
    if rng.random() < 0.5:
        grey = cv2.GaussianBlur(thing.mean(axis=2), (0, 0), rng.uniform(0.4, 1.2))
        alpha *= np.clip(rng.choice([-1, 1]) * (grey - grey.mean()) / (0.4 * grey.std() + 1), 0, 1)
    if rng.random() < 0.3:
        thing = (thing + 3 * np.array(any_colour(rng), np.float32)) / 4
    picture[place.slices] = _mix(picture[place.slices].astype(np.float32), thing, alpha)


def _add_block(picture: Pixels, heights: Pixels, type_: Type, height: float, rng: Random) -> None:
    [kind] = rng.choices(list(KINDS), list(KINDS.values()))
    layers, set_height = _layers(type_, kind, height, rng)
    layers, place = _posed(layers, height / set_height, rng.random() < (0.75 if kind == "sign" else 0.1), rng)
    if not place.area or heights[place.slices][layers.any(axis=2)].any():
        return
    plate, rim, ink, rows = cv2.split(layers.astype(np.float32) / 255)
    part = picture[place.slices].astype(np.float32)
    # A plate is no text, so some are left blank.
    blank = plate.any() and rng.random() < 0.12
    opacity = rng.uniform(0.2, 0.75) if kind == "logo" else 1.0
    behind = np.array(any_colour(rng), np.float32)
    under = _mix(part, behind, plate * rng.choice([opacity, opacity, rng.uniform(0.5, 1) * opacity]))
    if blank or ink.sum() < 1:
        picture[place.slices] = under
        return
    edge = any_colour(rng) if rng.random() < 0.4 else (0, 0, 0)
    beside = grey_of(edge) if rim.any() else float(np.average(under.mean(axis=2), weights=ink))
    fills = [any_colour(rng) for _ in range(2 if kind == "sign" else 4)]
    fill: Pixels = np.array(max(fills, key=lambda colour: abs(grey_of(colour) - beside)), np.float32)
    if rng.random() < 0.15:
        ends = np.array([fill, (fill + any_colour(rng)) / 2], np.float32)
        fill = cv2.resize(ends.reshape(rng.choice([(2, 1, 3), (1, 2, 3)])), (place.width, place.height))
    if kind == "sign":
        opacity = rng.choice([1, rng.uniform(0.3, 1)])
    drawn = _mix(_mix(under, np.array(edge, np.float32), rim * opacity), fill, ink * opacity)
    if kind == "sign" and plate.any():
        light = np.array([[rng.uniform(0.55, 1) for _ in range(3)] for _ in range(2)], np.float32)
        lit = 1 + (cv2.resize(light, (place.width, place.height)) - 1) * plate
        under, drawn = under * lit[..., None], drawn * lit[..., None]
    picture[place.slices] = drawn
    change = np.average(cv2.cvtColor(np.abs(drawn - under), cv2.COLOR_BGR2GRAY), weights=ink)
    clutter = np.average(np.abs(under - cv2.blur(under, (round(height),) * 2)).mean(axis=2), weights=ink)
    least = max(FAINTEST * max(1, 2 * SMALL_ROW / height, height / SMALL_ROW / 3) ** 0.5, 1.5 * clutter)
    # What the edge leaves of a row may be a sliver.
    legible = change > least and rows.sum() > 0.6 * height**2
    heights[place.slices][rows > 0.5] = height if legible else UNSURE


def _mix(picture: Pixels, paint: Pixels, alpha: Pixels) -> Pixels:
    return picture + (paint - picture) * alpha[..., None]


def _layers(type_: Type, kind: str, height: float, rng: Random) -> tuple[Pixels, float]:
    """The coverage of a block's plate, outline, ink and rows, and the height of those."""
    lot = rng.random()
    if column := lot < 0.05:
        lines = rng.choices(type_.characters, k=rng.randint(2, 6))
    elif lot < 0.11 and height > SMALL_ROW:
        lines = [rng.choice(type_.characters)]
    else:
        lines = rng.choices(type_.lines, k=rng.choice([1, 1, 1, 1, 2, 2, 3, 5]) if height < LARGE_ROW else 1)
    set_height = float(np.mean([line.shape[column] for line in lines]))
    lines = [line[:, : round(1.2 * WIDTH * set_height / height)] for line in lines]
    margin, gap = EM * 3 // 4, round(EM * rng.uniform(0.05, 0.5))
    widest, align = max(line.shape[1] for line in lines), 0.5 if column else rng.choice([0, 0.5])
    size = sum(len(line) + gap for line in lines) - gap + 2 * margin, widest + 2 * margin
    plate, rim, ink, rows = np.zeros((4, *size), np.uint8)
    top = margin
    for line in lines:
        place = Box(0, 0, *line.shape[::-1]).shift(margin + round(align * (widest - line.shape[1])), top)
        ink[place.slices], rows[place.slices], top = line, 255, place.bottom + gap
    if rng.random() < 0.25:
        ink = cv2.dilate(ink, np.ones((rng.randint(2, 4), rng.randint(2, 4)), np.uint8))
    elif height > LARGE_ROW / 2 and rng.random() < 0.25:
        thinner = cv2.erode(ink, np.ones((rng.randint(2, 3),) * 2, np.uint8))
        ink = thinner if thinner.sum() > 0.4 * ink.sum() else ink
    if rng.random() < {"overlay": 0.35, "logo": 0.15, "sign": 0.55}[kind]:
        down, across = (round(rng.triangular(0, margin - 2, margin - 6)) for _ in range(2))
        plate[down : size[0] - down, across : size[1] - across] = 255
        if widest < 2 * EM and len(lines) == 1 and rng.random() < 0.5:
            badge = (size[1] / 2, size[0] / 2), (size[1] - across, size[0] - down // 2), 0
            plate = cv2.ellipse(np.zeros_like(plate), badge, (255,), cv2.FILLED)
    if rng.random() < (0.6 if kind == "overlay" and not plate.any() else 0.15):
        reach = 2 * rng.randint(1, 5) + 1
        rim = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach)))
        rim = np.roll(rim, rng.choice([0, 0, 2, 4]), axis=(0, 1))
        rim = cv2.blur(rim, (9, 9)) if rng.random() < 0.25 else rim
    return cv2.merge([plate, rim, ink, rows]), set_height


def _posed(layers: Pixels, scale: float, filmed: bool, rng: Random) -> tuple[Pixels, Box]:
    """The layers as they show in a tile, and where. Filmed text is turned, slanted, bent and soft."""
    stretch = math.exp(rng.gauss(-0.1 * filmed, 0.2))
    size = max(2, round(layers.shape[1] * scale * stretch)), max(2, round(len(layers) * scale))
    layers = cv2.resize(layers, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    pose = np.array([[1, 0, -(size[0] // 2)], [0, 1, -(size[1] // 2)], [0, 0, 1]], float)
    if filmed:
        if rng.random() < 0.2:
            xs, ys = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size))
            sag = rng.uniform(-1.2, 1.2) * EM * scale * ((2 * xs / size[0] - 1) ** 2 - 0.5)
            layers = cv2.remap(layers, xs, ys + sag, cv2.INTER_LINEAR)
        turn = rng.choices([rng.gauss(0, 0.08), rng.gauss(0, 0.35), rng.uniform(-1.7, 1.7)], [6, 3, 1])[0]
        cos, sin, taper = math.cos(turn), math.sin(turn), rng.uniform(-0.4, 0.4) / size[0]
        pose = np.array([[cos, rng.gauss(0, 0.15) - sin, 0], [sin, cos, 0], [taper, 0, 1]]) @ pose
    inset = round(min(0.4 * EM * scale, HEIGHT / 3))
    x, y = rng.randint(inset, WIDTH - inset), rng.randint(inset, HEIGHT - inset)
    pose = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) @ pose
    layers = cv2.warpPerspective(layers, pose, (WIDTH, HEIGHT))
    left, top, width, height = cv2.boundingRect(layers.view(np.uint32)[..., 0].astype(bool).view(np.uint8))
    place = Box(left, top, left + width, top + height)
    layers = layers[place.slices]
    if place.area and rng.random() < 0.1 + 0.3 * filmed:
        softest = 0.2 + min(1.4, 2 * scale)
        layers = cv2.GaussianBlur(layers, (0, 0), rng.uniform(0.3, softest), sigmaY=rng.uniform(0.3, softest))
    return layers, place


def _degrade(picture: Pixels, rng: Random) -> Pixels:
    if (lot := rng.random()) < 0.25:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 0.8))
    elif lot < 0.45:
        sharpening = rng.uniform(0.3, 1.2)
        picture = cv2.addWeighted(picture, 1 + sharpening, cv2.blur(picture, (3, 3)), -sharpening, 0)
    if rng.random() < 0.25:
        gain = rng.uniform(0.45, 1)
        picture = cv2.convertScaleAbs(picture, alpha=gain, beta=rng.uniform(0, 200) * (1 - gain))
    if rng.random() < 0.15:
        grain = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(1, 5), (HEIGHT, WIDTH, 1))
        picture = np.clip(picture + grain, 0, 255).astype(np.uint8)
    if rng.random() < 0.08:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if (lot := rng.random()) < 0.5:
        return compress(picture, "libx264", rng.randint(22, 36))
    if lot < 0.75:
        coded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 90)])[1]
        return np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR))
    return picture
