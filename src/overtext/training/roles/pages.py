"""Slides and screens. All their text belongs to the page, however faint, small or near a corner it is."""

from dataclasses import replace
from itertools import accumulate

from overtext.results import Role
from overtext.strokes import Ink
from overtext.tracklets import Origin
from overtext.training.roles.canvas import Appearance, Canvas


def _print(canvas: Canvas) -> Ink:
    rng = canvas.rng
    level = rng.choice([rng.randint(15, 110), rng.randint(15, 60), rng.randint(150, 240)])
    plainness = rng.uniform(0.8, 1.05) * (canvas.flat or canvas.chance(0.6))
    return Ink(level, rng.randint(90, 220), canvas.between(0.045, 0.1), rng.randint(-8, 8), plainness)


def _paler(canvas: Canvas, look: Appearance) -> Appearance:
    contrast = canvas.rng.randint(35, look.ink.contrast)
    return replace(look, ink=replace(look.ink, level=canvas.rng.randint(80, 200), contrast=contrast))


def slides(canvas: Canvas) -> None:
    rng, filler = canvas.rng, canvas.filler
    body = Appearance(canvas.between(0.025, 0.062), rng.uniform(0.03, 0.25), 0, 0, _print(canvas), cover=0.03)
    centred = replace(body, x=0.5, align=0.5)
    title = replace(
        rng.choice([body, centred]),
        size=body.size * rng.uniform(1.1, 1.8),
        y=rng.uniform(0.04, 0.16),
        ink=rng.choice([body.ink, replace(_print(canvas), plainness=body.ink.plainness)]),
    )
    time = first = canvas.seconds * rng.random() * canvas.chance(0.2)
    pace = canvas.between(2, 40)
    for number in range(rng.randint(1, 7)):
        if time > canvas.seconds:
            break
        end = time + pace * canvas.between(0.5, 2)
        [fill] = rng.choices([_points, _prose, _table, _figure, None], [40, 12, 12, 22, 14 if number else 70])
        if fill:
            canvas.write(
                Role.CAPTION, [filler.heading(rng.randint(1, 6))] * canvas.chance(0.9), time, end, title
            )
            fill(canvas, replace(body, y=title.y + rng.uniform(0.1, 0.2)), time, end)
        else:
            _cover(canvas, rng.choice([centred, centred, body]), time, end)
        time = end
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        # Tabs, a footer or a page number.
        side, y = rng.choice([0, 0.5, 1]), rng.choice([0.04, 0.96])
        look = replace(body, x=0.02 + 0.96 * side, align=side, y=y, size=body.size * rng.uniform(0.5, 1))
        text = rng.choice([filler.heading(1), filler.heading(4), filler.figures()])
        canvas.write(Role.CAPTION, [text], first, time, rng.choice([look, _paler(canvas, look)]))


def _cover(canvas: Canvas, look: Appearance, start: float, end: float) -> None:
    rng, y = canvas.rng, canvas.rng.uniform(0.2, 0.5)
    for scale in rng.uniform(1.4, 2.2), *[1.0] * rng.choice([1, 1, 2, 3, 4]):
        rows = [canvas.filler.heading(rng.randint(2, 5)) for _ in range(rng.choice([1, 1, 2]))]
        if scale == 1 and canvas.chance(0.3):
            rows = [f"{canvas.filler.heading(2)}, {canvas.filler.date()}"]
        canvas.write(Role.CAPTION, rows * (y < 0.95), start, end, replace(look, size=look.size * scale, y=y))
        y += look.size * rng.uniform(2, 4.5)


def _points(canvas: Canvas, look: Appearance, start: float, end: float) -> None:
    rng, filler = canvas.rng, canvas.filler
    mark, builds, punctuated = rng.choice(["", "", "• ", "• ", "- "]), canvas.chance(0.4), canvas.chance(0.35)
    most, y, first = max(3, min(16, round(0.5 / look.size))), look.y, start
    if canvas.chance(0.15):
        look = replace(look, x=0.5, align=0.5)
    for _ in range(rng.randint(2, 7)):
        rows = [filler.words(most) for _ in range(rng.choice([0, 0, 0, 1, 1, 2]))]
        rows.append(filler.speech(rng.randint(2, most), punctuated=punctuated))
        rows[0] = mark + rows[0].capitalize()
        y += look.size * look.pitch * (len(rows) - 1)
        if y < 0.93:
            indent = rng.choice([0, 0, 0.04]) * (not look.align)
            canvas.write(Role.CAPTION, rows, first, end, replace(look, x=look.x + indent, y=y))
        y += look.size * rng.uniform(1.5, 3)
        first += builds * rng.uniform(0, 0.4) * (end - first)


def _prose(canvas: Canvas, look: Appearance, start: float, end: float) -> None:
    """Paragraphs that run from margin to margin, and so seem centred."""
    look, words = replace(look, x=0.06), round(0.33 / look.size * canvas.width / canvas.height)
    for _ in range(canvas.rng.randint(1, 3)):
        rows = _wrapped(canvas, words, canvas.rng.randint(2, 4))
        look = replace(look, y=look.y + look.size * look.pitch * len(rows))
        canvas.write(Role.CAPTION, rows * (look.y < 0.95), start, end, look)
        look = replace(look, y=look.y + look.size)


def _wrapped(canvas: Canvas, words: int, rows: int) -> list[str]:
    texts = [canvas.filler.words(max(2, words)) for _ in range(rows - 1)]
    texts.append(canvas.filler.words(canvas.rng.randint(1, max(2, words))) + ".")
    return [texts[0].capitalize(), *texts[1:]]


def _table(canvas: Canvas, look: Appearance, start: float, end: float) -> None:
    rng, filler = canvas.rng, canvas.filler
    size, columns = look.size * rng.uniform(0.5, 1), rng.randint(2, 5)
    ruled = replace(
        look.ink, plainness=look.ink.plainness * rng.uniform(0.5, 1), contrast=rng.randint(60, 200)
    )
    pitch = size * rng.uniform(1.4, 2.4)
    for row in range(min(rng.randint(3, 7), int((0.95 - look.y) / pitch))):
        for column in range(columns):
            text = filler.figures() if row and column % 2 else filler.heading(rng.choice([1, 1, 2]))
            place = replace(
                look, size=size, ink=ruled, x=look.x + column * 0.7 / columns, y=look.y + row * pitch
            )
            _small_print(canvas, text, start, end, place)


def _figure(canvas: Canvas, look: Appearance, start: float, end: float) -> None:
    """The labels of a chart or a diagram, and the words in a screenshot, with a line or two under them."""
    rng, filler = canvas.rng, canvas.filler
    for _ in range(rng.randint(2, 12)):
        place = replace(
            rng.choice([look, _paler(canvas, look)]),
            size=look.size * rng.uniform(0.4, 1.1),
            x=rng.uniform(0.05, 0.9),
            y=rng.uniform(look.y, 0.9),
            tilt=rng.uniform(-0.6, 0.6) * canvas.chance(0.04),
        )
        place = replace(place, ink=replace(place.ink, plainness=place.ink.plainness * canvas.chance(0.7)))
        text = rng.choice([filler.figures(), filler.brand(), filler.heading(1), filler.heading(3)])
        _small_print(canvas, text, start, end, place)
    rows = [filler.speech(rng.randint(3, 9), punctuated=canvas.chance(0.5)) for _ in range(rng.randint(0, 2))]
    if canvas.chance(0.3):
        rows, look = _wrapped(canvas, 15, rng.randint(2, 4)), replace(look, size=look.size * 0.6)
    canvas.write(
        Role.CAPTION, rows, start, end, replace(rng.choice([look, replace(look, x=0.5, align=0.5)]), y=0.9)
    )


def _small_print(canvas: Canvas, text: str, start: float, end: float, look: Appearance) -> None:
    """Only the survey finds some of it, which does not time it, and may lose it again."""
    rng = canvas.rng
    loose = {"origin": Origin.MOVING, "score": rng.uniform(0.7, 0.97)} if canvas.chance(0.3) else {}
    canvas.write(
        Role.CAPTION, [text], start, min(end, start + 1.3) if canvas.chance(0.1) else end, look, **loose
    )


def application(canvas: Canvas) -> None:
    """The many small words of a recorded screen, which come and go as it is used."""
    rng, filler = canvas.rng, canvas.filler
    usual = Appearance(canvas.between(0.014, 0.04), 0, 0, 0, _print(canvas), cover=0.1)
    if canvas.chance(0.3):
        # The names on a map, or over a game.
        canvas.flat, usual = False, replace(usual, ink=canvas.bold_ink(), cover=1)
    time = 0.0
    for _ in range(rng.randint(1, 3)):
        end = time + canvas.between(2, 60)
        for _ in range(rng.randint(5, 20)):
            x, y = rng.choice([0.01, rng.random()]), rng.choice([0.02, 0.97, *[rng.random()] * 4])
            look = replace(
                rng.choice([usual, _paler(canvas, usual)]), x=x, y=y, size=usual.size * rng.uniform(0.8, 1.3)
            )
            first = rng.uniform(time, end) if canvas.chance(0.4) else time
            last = min(end, first + canvas.between(0.1, 20)) if first > time else end
            text = rng.choice([filler.heading(1), filler.heading(2), filler.heading(4), filler.figures()])
            _small_print(canvas, text, first, last, look)
        time = end


def document(canvas: Canvas) -> None:
    """An editor, a terminal or a text, which scrolls in jerks or glides. Some lines are lost on the way."""
    rng, filler = canvas.rng, canvas.filler
    look = Appearance(canvas.between(0.018, 0.045), rng.uniform(0.03, 0.3), 0, 0, _print(canvas), cover=0.1)
    pitch, leap = look.size * rng.uniform(1.2, 1.8), rng.choice([1, 3, 8])
    rows, numbered, step = min(20, int(0.9 / pitch)), canvas.chance(0.4), rng.choice([0, 0.03])
    pace, glide = canvas.between(0.4, 6) * leap**0.5, rng.choice([0.06, 0.06, 0.4, 1])
    times = [0.0, *accumulate(glide + pace * rng.uniform(0.5, 1.5) for _ in range(max(3, 12 // leap)))]
    top = rng.choice([0.03, 0.97 - rows * pitch])
    for row in range(rows + leap * (len(times) - 2)):
        first, last = max(0, (row - rows) // leap + 1), min(len(times) - 1, row // leap + 1)
        own = replace(look, x=look.x + step * rng.randint(0, 3), y=top + pitch * (row - first * leap))
        text = rng.choice(
            [
                filler.speech(rng.randint(1, 10), punctuated=canvas.chance(0.2)),
                filler.words(rng.randint(1, 6)),
            ]
        )
        shown = [(text, own)] * canvas.chance(0.85)
        shown += [(str(row + 1), _paler(canvas, replace(own, x=look.x - 0.03)))] * (
            numbered and canvas.chance(0.3)
        )
        for text, place in shown:
            start, end, before = times[first] - glide * rng.random(), times[last], len(canvas.roles)
            if first and canvas.chance(0.2):
                # A glimpse, in the midst of a scroll.
                canvas.write(Role.CAPTION, [text], start, start + rng.uniform(0.2, 0.8), place)
                canvas.move_last(len(canvas.roles) - before, 0, -pitch * leap * rng.random())
                continue
            canvas.write(Role.CAPTION, [text], start, end, place)
            if len(canvas.roles) > before:
                canvas.scroll_last(times[first + 1 : last], -pitch * leap, glide)
