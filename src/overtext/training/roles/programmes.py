"""The kinds of text that videos carry, and how often. With `pages`, it is all that the networks know."""

import random
from collections.abc import Callable
from dataclasses import replace

from overtext.reading import NOTHING, UNREADABLE, Reading
from overtext.results import Role
from overtext.tracking.transcriber import EXACT_SCORE
from overtext.tracklets import Origin
from overtext.training.roles.canvas import Appearance, Canvas, Layout
from overtext.training.roles.pages import application, document, slides

SCREENS = 0.2
"""Share of videos that show slides or a screen."""
LONGEST_TALK = 70.0
"""Seconds. Features look no further than about this, so more would only take longer to draw."""


def draw_layout(rng: random.Random) -> Layout:
    canvas = Canvas(rng)
    kinds: dict[Callable[[Canvas], None], float] = {
        dialogue: 0.45,
        titles: 0.55 if canvas.portrait else 0.16,
        banners: 0.06 if canvas.portrait else 0.22,
        upright_names: 0.25 * canvas.filler.wide,
        counter: 0.12,
        score_bar: 0.07,
        labels: 0.3 if canvas.portrait else 0.1,
        prompts: 0.06,
        credit_cards: 0.03,
        stamp: 0.06,
        logo: 0.42,
        roaming_mark: 0.05,
        rolling_text: 0.06,
        signs: 0.4,
        broken_sign: 0.1,
        scenery: 0.7,
        posts: 0.08,
        crosshair: 0.02,
    }
    if canvas.chance(SCREENS):
        canvas.flat = canvas.chance(0.85)
        rng.choices([slides, document, application], [55, 27, 18])[0](canvas)
        kinds = {spoken_under: 0.3, logo: 0.15, counter: 0.04, scenery: 0.15, signs: 0.4 * (not canvas.flat)}
    elif canvas.flat:
        kinds |= {signs: 0.05, broken_sign: 0}
    for draw, probability in kinds.items():
        if canvas.chance(probability):
            draw(canvas)
    if canvas.chance(0.1):
        logo(canvas)
    return canvas.layout()


def spoken_under(canvas: Canvas) -> None:
    """The subtitles of a talk keep to the foot of its slides."""
    dialogue(canvas, "centred")


def dialogue(canvas: Canvas, kind: str | None = None) -> None:
    rng, filler = canvas.rng, canvas.filler
    kinds = {
        "centred": 66,
        "jumping": 9,
        "left": 9,
        "roaming": 5,
        "popping": 9,
        "top": 2,
        "boxed": 4,
        "credited": 7,
        "column": 6 * filler.wide,
    }
    kind = kind or rng.choices(list(kinds), list(kinds.values()))[0]
    low = rng.triangular(0.45, 0.92, 0.7) if canvas.portrait else rng.triangular(0.7, 0.99, 0.92)
    usual = Appearance(
        canvas.between(0.028, 0.095),
        0.5,
        low,
        0.5,
        canvas.bold_ink(),
        rng.uniform(1.1, 1.7),
        rng.uniform(0.5, 1),
    )
    usual = {
        "left": replace(usual, x=rng.uniform(0.03, 0.25), align=0),
        "boxed": replace(usual, x=rng.uniform(0.05, 0.25), align=0, size=canvas.between(0.035, 0.06)),
        "popping": replace(usual, size=canvas.between(0.045, 0.16), y=rng.uniform(0.45, 0.95)),
        "top": replace(usual, y=rng.uniform(0.08, 0.2)),
        "column": replace(usual, x=rng.choice([0.07, 0.93]), y=0.1, column=True),
    }.get(kind, usual)
    if canvas.chance(0.14):
        usual = replace(usual, ink=canvas.ink(rng.randint(150, 235), rng.randint(65, 140)))
    if canvas.chance(0.02):
        canvas.width, canvas.height = 1280, rng.randint(70, 220)
        usual = replace(usual, size=rng.uniform(25, 45) / canvas.height, y=rng.uniform(0.45, 0.75))
    punctuated = canvas.chance(0.3 if filler.wide or kind == "popping" else 0.7)
    capitals, by_speaker, pause = (
        canvas.chance(0.5 if kind == "popping" else 0.18),
        canvas.chance(0.15),
        rng.random() ** 3,
    )
    room = max(2, round(0.3 * canvas.width / (usual.size * min(canvas.width, canvas.height))))
    two_rows, more_rows, figures = (
        rng.choice([0, 0.1, 0.3, 0.5, 1]),
        canvas.chance(0.12),
        rng.choice([0.02, 0.02, 0.3]),
    )
    if more_rows and kind == "centred" and canvas.flat and canvas.chance(0.5):
        usual = replace(usual, y=rng.uniform(0.5, 0.7))
    second = replace(usual, size=usual.size * rng.uniform(0.7, 1.3), ink=canvas.bold_ink())
    slowness = rng.choice([1, 1, 1, 1, 1.5])
    speakers, cards = [filler.words(1).capitalize() for _ in range(3)], _card_look(canvas, usual)
    time = rng.uniform(-3, 1) + rng.random() * canvas.seconds * canvas.chance(0.25)
    last = time + LONGEST_TALK
    while time < min(canvas.seconds, last):
        count = rng.choice([1, 1, 1, 2, 3]) if kind == "popping" else rng.randint(1, min(room, 10))
        rows = [filler.speech(count, punctuated=punctuated)]
        if kind != "popping" and canvas.chance(two_rows):
            # The rows of a bilingual cue are short together.
            above = count if two_rows == 1 else rng.randint(2, min(room, 10))
            rows.insert(0, filler.speech(above, punctuated=False).capitalize())
        if more_rows and kind != "popping":
            rows = [
                filler.speech(rng.randint(2, min(room, 10)), punctuated=punctuated)
                for _ in range(rng.randint(0, 2))
            ] + rows
        if canvas.chance(figures):
            rows, count = [filler.figures()], rng.randint(1, 3)
        if canvas.chance(0.015):
            rows = [rng.choice(["♪", "♪ ♪", "♪♪", "♫"])]
        seconds = (
            count * rng.uniform(0.2, 0.6)
            if kind == "popping"
            else canvas.between(0.3, 1.2) * (count + 1) ** 0.7
        )
        seconds *= slowness * len(rows) ** 0.5 * (3 if canvas.chance(0.015) else 1)
        look = replace(usual, ink=replace(usual.ink, level=rng.randint(140, 250))) if by_speaker else usual
        if canvas.chance(0.03):
            look = replace(
                look, ink=replace(look.ink, level=rng.randint(130, 220), contrast=rng.randint(55, 120))
            )
        if canvas.chance(0.02):
            look = replace(look, size=look.size * rng.uniform(0.7, 1.4))
        if kind == "popping":
            look = replace(look, size=look.size * rng.uniform(0.85, 1.15))
        if kind == "roaming":
            look = replace(look, x=rng.uniform(0.15, 0.85), y=rng.uniform(0.15, 0.92))
        elif kind == "credited" and canvas.chance(0.45):
            # The cues make way for a card, or pause for it.
            delay = rng.uniform(-0.3, 0.3)
            canvas.write(Role.CAPTION, filler.credit(), time + delay, time + delay + max(1.5, seconds), cards)
            if canvas.chance(0.3):
                time += max(1.5, seconds) + 0.4
                continue
            look = replace(look, y=0.1 + look.size * len(rows))
        elif canvas.chance(0.3 if kind == "jumping" else 0.01):
            look = replace(look, y=0.1 + look.size * len(rows))
        # Outlined dots pass for letters, and a glyph or two give the reader nothing else to go by.
        seen: dict[str, object] = {}
        if len(rows) == count == 1 and canvas.chance(0.25):
            clarity = rng.uniform(0.55, 0.95)
            text = filler.marks() if canvas.chance(0.4) else filler.scrap()
            seen["reading"] = Reading(text, clarity ** rng.uniform(1, 8), clarity=clarity)
            # The ink network doubts them too, and their box says little of their type.
            seen["score"] = rng.choice([EXACT_SCORE, EXACT_SCORE, rng.uniform(EXACT_SCORE, 1)])
            rows, look = [text], replace(look, size=look.size * canvas.between(0.75, 1.6))
        rows = [row.upper() if capitals else row for row in rows]
        canvas.write(Role.SUBTITLE, rows, time, time + seconds, look, **seen)
        if kind == "boxed" or (more_rows and two_rows == 1):
            # A speaker's name, or the same in another language.
            lift = (
                (len(rows) * look.pitch + rng.uniform(0, 0.6))
                * look.size
                * min(1, canvas.width / canvas.height)
            )
            over = [rng.choice(speakers) if kind == "boxed" else filler.speech(count, punctuated=punctuated)]
            place = replace(second, x=look.x - rng.uniform(0, 0.04) * (kind == "boxed"), y=look.y - lift)
            canvas.write(Role.SUBTITLE, over, time, time + seconds, place)
        if kind != "popping" and canvas.chance(0.02):
            aside = replace(usual, y=0.12)
            canvas.write(
                Role.SUBTITLE, [filler.speech(5, punctuated=True)], time - 0.4, time + seconds - 0.3, aside
            )
        time += seconds + (
            canvas.between(1, 25) if canvas.chance(0.04 + 0.5 * pause) else rng.choice([0, 0, 0.1, 0.4])
        )


def _card_look(canvas: Canvas, usual: Appearance) -> Appearance:
    rng = canvas.rng
    x, align = rng.choices([(0.5, 0.5), (rng.uniform(0.05, 0.2), 0), (rng.uniform(0.8, 0.95), 1)], [6, 2, 1])[
        0
    ]
    y = rng.choice([usual.y, usual.y, rng.uniform(0.4, 0.9)])
    ink = replace(canvas.bold_ink(), rim=rng.choice([0, 0, 20, 80]))
    return Appearance(usual.size * rng.uniform(0.7, 1.3), x, y, align, ink)


def credit_cards(canvas: Canvas) -> None:
    """Names that take turns in one place, as briskly as cues do."""
    rng = canvas.rng
    look = _card_look(canvas, Appearance(canvas.between(0.035, 0.08), 0.5, 0.88, 0.5, canvas.bold_ink()))
    time, seconds = rng.uniform(-1, canvas.seconds / 2), rng.uniform(1.7, 5)
    for _ in range(rng.randint(2, 8)):
        canvas.write(Role.CAPTION, canvas.filler.credit(), time, time + seconds, look)
        time += seconds + rng.choice([0.2, 0.5, 2])


def prompts(canvas: Canvas) -> None:
    """A game's key hints, a channel's badge, or a call to follow: a few words in a style of their own."""
    rng, filler = canvas.rng, canvas.filler
    x, y = rng.choice([0.5, 0.5, rng.uniform(0.05, 0.95)]), rng.choice([rng.uniform(0.5, 0.95), rng.random()])
    look = Appearance(canvas.between(0.025, 0.09), x, y, 0.5, canvas.bold_ink(), cover=rng.random())
    texts = [filler.heading(rng.randint(1, 3)).rstrip(".?:") for _ in range(rng.choice([1, 1, 2, 3]))]
    key = rng.choice(["", "", "[E] ", "E ", "(X) "])
    time = rng.uniform(0, canvas.seconds)
    for _ in range(rng.choice([1, 1, 3, 5])):
        seconds = canvas.between(1.2, 7)
        canvas.write(Role.CAPTION, [key + rng.choice(texts)], time, time + seconds, look)
        time += seconds + canvas.between(0.5, 15)


def stamp(canvas: Canvas) -> None:
    """A date or a place, once, as a film or a scene opens."""
    rng = canvas.rng
    x, align = rng.choice([(0.5, 0.5), (rng.uniform(0.04, 0.15), 0), (rng.uniform(0.85, 0.96), 1)])
    ink = canvas.bold_ink() if canvas.chance(0.7) else canvas.ink(rng.randint(170, 235), rng.randint(60, 130))
    look = Appearance(canvas.between(0.035, 0.12), x, rng.uniform(0.5, 0.92), align, ink)
    time = rng.choice([0, *canvas.cuts])
    canvas.write(Role.CAPTION, [canvas.filler.date()], time, time + canvas.between(1.5, 6), look)


def titles(canvas: Canvas) -> None:
    """One for the whole clip, or one for each of its parts."""
    rng = canvas.rng
    high = (
        rng.uniform(0.08, 0.42)
        if canvas.portrait
        else rng.choice([rng.uniform(0.04, 0.2), rng.uniform(0.1, 0.6)])
    )
    look = Appearance(canvas.between(0.04, 0.13), 0.5, high, 0.5, canvas.bold_ink(), cover=rng.random())
    if not canvas.portrait and canvas.chance(0.35):
        look = replace(look, x=rng.uniform(0.03, 0.15), align=0, size=0.7 * look.size)
    for _ in range(1 + canvas.chance(0.25)):
        time, whole = rng.choice([0, 0, rng.uniform(0, canvas.seconds)]), canvas.chance(0.45)
        for _ in range(1 if whole else rng.randint(1, 5)):
            seconds = canvas.seconds if whole else canvas.between(2.5, 20)
            rows = [canvas.filler.heading(rng.randint(2, 5))]
            rows += [canvas.filler.words(rng.randint(1, 5))] * canvas.chance(0.35)
            if canvas.chance(0.4) and not whole:
                seconds = min((cut for cut in canvas.cuts if cut > time + 2), default=time + seconds) - time
            canvas.write(Role.CAPTION, rows, time, time + seconds, look)
            time += seconds + rng.choice([0, 0, canvas.between(1, 30)])
        look = replace(look, y=look.y + rng.uniform(0.06, 0.15))


def banners(canvas: Canvas) -> None:
    """Names, places and headlines, mostly in the lower third, at times beside a fixed label."""
    rng, filler = canvas.rng, canvas.filler
    x, align = rng.choices(
        [(rng.uniform(0.03, 0.25), 0), (0.5, 0.5), (rng.uniform(0.8, 0.96), 1)], [78, 12, 10]
    )[0]
    y = rng.uniform(0.7, 0.94) if canvas.chance(0.8) else rng.uniform(0.08, 0.7)
    look = Appearance(canvas.between(0.03, 0.08), x, y, align, canvas.bold_ink(), cover=rng.uniform(0.1, 1))
    time = rng.uniform(-4, 0.7 * canvas.seconds)
    capitals = canvas.chance(0.4)
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        end = time + canvas.between(3, 30)
        text = filler.heading(rng.randint(2, 8)).rstrip(".!?")
        canvas.write(Role.CAPTION, [text.upper() if capitals else text], time, end, look)
        for side in (-1, 1):
            if canvas.chance(0.35):
                small = replace(
                    look, size=look.size * rng.uniform(0.5, 0.9), y=min(0.98, y + side * 1.2 * look.size)
                )
                for shift in (0, 0.3)[: 1 + canvas.chance(0.3)]:
                    text = filler.heading(rng.randint(1, 3))
                    canvas.write(
                        Role.CAPTION, [text], time + rng.uniform(0, 0.6), end, replace(small, x=x + shift)
                    )
        time = end + rng.choice([0.3, canvas.between(2, 40), canvas.between(2, 40)])


def upright_names(canvas: Canvas) -> None:
    """Who is speaking, in a column or two beside them."""
    rng, time = canvas.rng, canvas.rng.uniform(-2, 0.7 * canvas.seconds)
    x = abs(rng.choice([0, 1]) - rng.uniform(0.05, 0.3))
    look = Appearance(
        canvas.between(0.035, 0.09), x, rng.uniform(0.08, 0.5), 0.5, canvas.bold_ink(), column=True
    )
    for _ in range(rng.choice([1, 1, 2])):
        rows = [canvas.filler.words(rng.randint(2, 4)) for _ in range(rng.choice([1, 2, 2]))]
        canvas.write(Role.CAPTION, rows, time, time := time + canvas.between(2.5, 10), look)
        time += canvas.between(3, 40)


def counter(canvas: Canvas) -> None:
    rng = canvas.rng
    x, y = rng.choice([0.08, 0.92, rng.random()]), rng.choice([0.06, 0.93, rng.random()])
    look = Appearance(
        canvas.between(0.025, 0.07 if y < 0.1 or y > 0.9 else 0.2), x, y, 0.5, canvas.bold_ink()
    )
    step, name = rng.choice([1, 1, 60, canvas.between(0.25, 8)]), canvas.filler.brand() * canvas.chance(0.15)
    time, form = -step * rng.random(), canvas.filler.figures()
    for tick in range(rng.choice([5, 40, 40])):
        canvas.write(Role.CAPTION, [f"{name} {form}{tick % 10}".strip()], time, time := time + step, look)


def score_bar(canvas: Canvas) -> None:
    """Scores, teams and addresses side by side along an edge."""
    rng, filler = canvas.rng, canvas.filler
    look = Appearance(
        canvas.between(0.022, 0.05), rng.uniform(0.04, 0.4), rng.choice([0.07, 0.93]), 0, canvas.bold_ink()
    )
    figures, spacing = rng.choice([0, 0.4, 0.6]), rng.uniform(0.06, 0.22)
    for place in range(rng.randint(3, 7)):
        time, changes = 0.0, canvas.chance(figures)
        own = replace(
            look, x=look.x + place * spacing, ink=canvas.bold_ink(), y=look.y + rng.choice([0, 0, 0.04])
        )
        for _ in range(6 if own.x < 0.9 else 0):
            end = time + (
                canvas.seconds * canvas.between(0.1, 2) if changes or canvas.chance(0.2) else canvas.seconds
            )
            text = (
                f"{filler.brand()[:3]} " * canvas.chance(0.3) + filler.figures()
                if changes
                else filler.brand()
            )
            canvas.write(Role.CAPTION, [text], time, time := end, own)


def labels(canvas: Canvas) -> None:
    """Words that are put beside what they name, and may drift along with it."""
    rng = canvas.rng
    size, ink, start = canvas.between(0.035, 0.12), canvas.bold_ink(), 0.0
    for _ in range(rng.randint(1, 6)):
        start = start if canvas.chance(0.4) else rng.uniform(-2, canvas.seconds)
        look = Appearance(
            size * rng.uniform(0.8, 1.25), rng.uniform(0.15, 0.85), rng.uniform(0.12, 0.8), 0.5, ink
        )
        text = (
            canvas.filler.figures() if canvas.chance(0.3) else canvas.filler.heading(rng.choice([1, 1, 2, 3]))
        )
        before = len(canvas.roles)
        canvas.write(Role.CAPTION, [text], start, start + canvas.between(1, 10), look)
        if canvas.chance(0.35) and ink.contrast > 150:
            canvas.move_last(
                len(canvas.roles) - before,
                rng.gauss(0, 0.12),
                rng.gauss(0, 0.06),
                wobble=rng.choice([0, 0, 2]),
            )


def logo(canvas: Canvas) -> None:
    """In a corner and all the time, though a pale one is only seen now and then."""
    rng = canvas.rng
    side, inset = rng.choice([0, 1]), rng.triangular(0, 0.2, 0.02)
    y = abs(rng.choice([0, 1]) - rng.triangular(0.015, 0.2, 0.06))
    ink = canvas.bold_ink() if canvas.chance(0.5) else canvas.ink(rng.randint(40, 225), rng.randint(20, 125))
    look = Appearance(
        canvas.between(0.022, 0.09), abs(side - inset), y, side, ink, pitch=rng.uniform(0.8, 1.3)
    )
    if canvas.chance(0.06):
        look = replace(
            look, x=0.5, align=0.5, y=rng.choice([y, 0.5]), ink=canvas.ink(170, rng.randint(20, 70))
        )
    look = replace(look, tilt=rng.uniform(-0.5, 0.5) * canvas.chance(0.05))
    rows = [canvas.filler.brand() for _ in range(1 + canvas.chance(0.2))]
    time = 0.0 if canvas.chance(0.88) else rng.uniform(0, 0.6 * canvas.seconds)
    broken, ornate = canvas.chance(0.08 if ink.is_bold else 0.55), canvas.chance(0.08)
    for _ in range(12):
        end = time + canvas.seconds * (canvas.between(0.12, 0.8) if broken else 1)
        seen = (
            {"reading": rng.choice([NOTHING, UNREADABLE]), "score": rng.uniform(0.86, 0.98)} if ornate else {}
        )
        canvas.write(Role.WATERMARK, rows, time, end, look, **seen)
        time = end + canvas.seconds * rng.choice([0, canvas.between(0.02, 0.25)])


def roaming_mark(canvas: Canvas) -> None:
    """It drifts or hops about, to be hard to crop out."""
    rng, text = canvas.rng, canvas.filler.brand()
    ink, size, time = canvas.ink(rng.randint(130, 235), rng.randint(40, 170)), canvas.between(0.03, 0.06), 0.0
    hops, zoom = canvas.chance(0.5), rng.choice([1, 1, canvas.between(0.7, 1.4)])
    for _ in range(10):
        end, before = (
            time + (rng.uniform(2, 8) if hops else canvas.seconds * rng.uniform(0.5, 2)),
            len(canvas.roles),
        )
        x = rng.choice([0.1, 0.9]) if hops else rng.uniform(0.1, 0.9)
        canvas.write(
            Role.WATERMARK, [text], time, end, Appearance(size, x, rng.uniform(0.05, 0.95), 0.5, ink)
        )
        if not hops:
            canvas.move_last(
                len(canvas.roles) - before,
                rng.uniform(-0.7, 0.7),
                rng.uniform(-0.5, 0.5),
                wobble=rng.random(),
                zoom=zoom,
            )
        time = end + canvas.between(0.2, 6) * (not ink.is_bold)


def rolling_text(canvas: Canvas) -> None:
    """Credits that roll up, or a short line that crawls across."""
    rng = canvas.rng
    x, align = rng.choice([(0.5, 0.5), (0.5, 0.5), (rng.uniform(0.1, 0.55), 0)])
    look, passage = (
        Appearance(canvas.between(0.03, 0.07), x, 0.97, align, canvas.bold_ink(), cover=rng.random()),
        rng.uniform(3, 14),
    )
    time, crawls = rng.uniform(-passage, canvas.seconds / 2), canvas.chance(0.2)
    for _ in range(rng.randint(1, 3) if crawls else rng.randint(3, 16)):
        first, last, before = (
            max(0, time + rng.uniform(0, 0.8)),
            min(canvas.seconds, time + passage),
            len(canvas.roles),
        )
        passed, way = (first - time) / passage, -0.95 * (last - first) / passage
        own = replace(look, x=0.9 - passed, y=0.95) if crawls else replace(look, y=0.97 - passed)
        canvas.write(Role.TICKER, [canvas.filler.heading(rng.randint(1, 5))], first, last, own)
        canvas.move_last(
            len(canvas.roles) - before, way * crawls, way * (not crawls), wobble=rng.choice([0, 0, 0.4])
        )
        time += passage * (1 if crawls else look.size * rng.uniform(1.3, 4))


def signs(canvas: Canvas) -> None:
    """Filmed text: seldom stark, often tilted, gone with its shot, and carried along by the camera."""
    rng, filler = canvas.rng, canvas.filler
    for start, end, busy in rng.sample(canvas.shots, min(len(canvas.shots), rng.randint(1, 4))):
        # A dolly or a tripod head moves along one axis, and as evenly as credits do.
        axes = rng.choices([(1, 1), (1, 0), (0, 1)], [60, 25, 15])[0]
        pan = rng.gauss(0, 0.16), rng.gauss(0, 0.1)
        steady, crisp = busy < 0.08 or canvas.chance(0.2), rng.triangular(30, 200, 85)
        crisp = rng.uniform(130, 210) if canvas.chance(0.2 if busy > 0.08 else 0.06) else crisp
        for _ in range(rng.choice([1, 1, 2, 3, 5, 10])):
            ink = canvas.ink(
                rng.choice([rng.randint(35, 130), rng.randint(110, 235)]),
                round(crisp * rng.uniform(0.7, 1.15)),
            )
            tilt = rng.uniform(-0.5, 0.5) * canvas.chance(0.25)
            look = Appearance(
                canvas.between(0.02, 0.16),
                rng.random(),
                rng.triangular(0, 1, 0.45),
                0.5,
                ink,
                tilt=tilt,
            )
            first = start if canvas.chance(0.55) else rng.uniform(start, end)
            last = min(end, first + canvas.between(0.3, 8)) if canvas.chance(0.5) else end
            rows = [
                rng.choice(
                    [filler.brand(), filler.brand(), filler.heading(rng.randint(1, 3)), filler.figures()]
                )
            ]
            rows += [filler.heading(rng.randint(1, 2))] * canvas.chance(0.2)
            moves, before = (
                canvas.chance(0.12 if steady else 0.85 if last - first > 1 else 0.5),
                len(canvas.roles),
            )
            parallax = rng.triangular(0, 0.6, 0.22) if moves else min(0.4, rng.expovariate(14))
            origin = rng.choice([Origin.STILL, Origin.MOVING])
            shaken = canvas.chance(0.15 if steady else 0.6)
            canvas.write(Role.SCENE, rows, first, last, look, parallax=parallax, origin=origin, shaken=shaken)
            if moves:
                across, down = (
                    axis * rng.gauss(way, 0.04) * min(1.5, (last - first) / 2)
                    for way, axis in zip(pan, axes, strict=True)
                )
                wobble, zoom = rng.choice([0, 0.5, 1, 2, 4, 8]), rng.choice([1, canvas.between(0.7, 1.4)])
                canvas.move_last(len(canvas.roles) - before, across, down, wobble=wobble, zoom=zoom)


def broken_sign(canvas: Canvas) -> None:
    """A sign that creeps or is passed in front of, and is seen in brief pieces. Cues may be laid over it."""
    rng, (time, end, _) = canvas.rng, canvas.rng.choice(canvas.shots)
    ink, y = canvas.ink(rng.randint(50, 200), round(rng.triangular(60, 175, 80))), rng.random()
    cues = [line for line, role in canvas.roles.items() if role == Role.SUBTITLE and line.ink.contrast > 170]
    if cues and ink.contrast < 115 and canvas.chance(0.6):
        time, end, y = (cue := rng.choice(cues)).start - 1, cue.end + 4, cue.box.centre[1] / canvas.height
    look, text = (
        Appearance(canvas.between(0.03, 0.1), rng.uniform(0.3, 1), y, 1, ink),
        canvas.filler.heading(rng.randint(2, 5)),
    )
    for _ in range(rng.randint(2, 8)):
        last, piece = (
            min(end, time + canvas.between(0.2, 1.2)),
            text[rng.randrange(len(text) // 2 + 1) :].strip(),
        )
        canvas.write(Role.SCENE, [piece], time, last, look, origin=Origin.STILL, parallax=rng.expovariate(10))
        time = last + rng.choice([0, 0.1, 0.3, 1])


def scenery(canvas: Canvas) -> None:
    """Windows, fences and leaves. Most read as nothing, and the rest as an unclear scrap."""
    rng = canvas.rng
    for _ in range(rng.choice([1, 2, 4, 8, 12])):
        start, end, busy = rng.choice(canvas.shots)
        first = start if canvas.chance(0.35) else rng.uniform(start, end)
        bold, before = canvas.chance(0.25), len(canvas.roles)
        ink = canvas.ink(
            rng.randint(20, 240),
            round(rng.triangular(110, 200, 115) if bold else rng.triangular(20, 190, 80)),
        )
        x, y = rng.random(), rng.uniform(0.02, 0.98)
        look = Appearance(
            canvas.between(0.015, 0.16), x, y, 0.5, ink, tilt=rng.uniform(-0.5, 0.5) * canvas.chance(0.15)
        )
        text, clarity = canvas.filler.scrap(), rng.triangular(0.4, 0.99, 0.55)
        clarity = clarity if len(text) < 3 else min(clarity, rng.uniform(0.4, 0.75))
        reading = Reading(text, clarity**3, clarity=clarity) if canvas.chance(0.45) else NOTHING
        if reading == NOTHING and canvas.chance(0.3):
            text, reading = text * 4, UNREADABLE if canvas.chance(0.15) else NOTHING
        origin = rng.choice([Origin.STILL, Origin.MOVING])
        score = rng.triangular(0.6, 0.97, 0.8)
        seen = {"reading": reading, "origin": origin, "score": score, "shaken": canvas.chance(0.3)}
        canvas.write(None, [text], first, min(end, first + canvas.between(0.25, 12)), look, **seen)
        if origin == Origin.MOVING and busy > 0.08:
            canvas.move_last(
                len(canvas.roles) - before, rng.gauss(0, 0.1), rng.gauss(0, 0.05), wobble=rng.uniform(0, 4)
            )


def posts(canvas: Canvas) -> None:
    """A pole, a door frame or a slider, which reads clearly as one stroke."""
    rng = canvas.rng
    look = Appearance(canvas.between(0.04, 0.12), 0.5, rng.uniform(0.2, 0.95), 0.5, canvas.bold_ink())
    if canvas.chance(0.4):
        look = replace(look, size=canvas.between(0.015, 0.1), x=rng.random(), column=canvas.chance(0.6))
    for _ in range(rng.randint(1, 5)):
        start, origin = rng.uniform(0, canvas.seconds), rng.choice([Origin.STILL, Origin.MOVING])
        text, end = rng.choice("1Il0|一!…"), start + canvas.between(0.3, 6)
        clarity = rng.uniform(0.7, 1)
        seen = {"reading": Reading(text, clarity**4, clarity=clarity)} if look.column else {}
        canvas.write(None, [text * (8 if look.column else 1)], start, end, look, origin=origin, **seen)


def crosshair(canvas: Canvas) -> None:
    """Amid a game or a viewfinder. It is lost and found again as the picture behind it changes."""
    rng = canvas.rng
    look, time = Appearance(canvas.between(0.015, 0.06), 0.5, 0.5, 0.5, canvas.bold_ink()), 0.0
    for _ in range(rng.randint(1, 8)):
        time += canvas.between(0.2, 10)
        origin = rng.choice([Origin.STILL, Origin.MOVING])
        mark, seconds = rng.choice("十十+–·o"), canvas.between(0.3, 4)
        canvas.write(None, [mark], time, time := time + seconds, look, origin=origin)
