"""Seeded slide decks as HTML, each slide with the outline that its notes should have."""

import random
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

FONTS = "Liberation Sans", "Open Sans", "Liberation Serif", "DejaVu Sans", "Noto Sans"
THEMES = ("#fff", "#222", "#1f4e79"), ("#14213d", "#f2f2f2", "#fca311"), ("#f6f1e7", "#333", "#8a2b0e")
"""Of the ground, the text and the titles."""
TOPICS = [
    "Tides and currents",
    "What the survey found",
    "Costs of the new pier",
    "Where the sand goes",
    "Next steps",
    "Why gauges drift",
    "Open questions",
    "A year of storms",
    "How we sampled",
    "Lessons from the delta",
    "Risks to the plan",
]
SUBJECTS = [
    "The outer harbour",
    "Each gauge",
    "Our second model",
    "The northern channel",
    "Fresh water",
    "A spring tide",
    "The old sea wall",
    "Winter traffic",
    "Most of the silt",
    "The survey team",
]
CLAIMS = [
    "needs more care",
    "was measured twice",
    "changes with the wind",
    "costs less than expected",
    "moved 40 metres",
    "is hard to predict",
    "stays within its limits",
    "doubled after 2019",
    "depends on the season",
]
CLAUSES = [
    "although the records from before the flood are too short to prove it",
    "which is why the council asked Helen Marsh for a second opinion in March",
    "and the same holds for every station between Dover and the Thames estuary",
    "unless the river runs high for more than three weeks in a row",
]
NAMES = [
    "Dover",
    "North quay",
    "Old mill",
    "Sandbank",
    "Inner basin",
    "Ferry ramp",
    "East light",
    "Lock gate",
]
COLUMNS = {
    "Depth": lambda rng: f"{rng.uniform(2, 30):.1f} m",
    "Boats": lambda rng: str(rng.randrange(10, 900)),
    "Status": lambda rng: rng.choice(["open", "closed", "under repair"]),
    "Change": lambda rng: f"{rng.randrange(2, 99)}%",
    "Built": lambda rng: str(rng.randrange(1850, 2020)),
}


class Item(NamedTuple):
    kind: str
    """title, text, row, or a bullet's level from 1."""
    text: str


@dataclass
class Slide:
    steps: list[str]
    """The HTML of each stage in which it builds up."""
    outline: list[Item]


def deck(seed: int) -> list[Slide]:
    rng = random.Random(seed)
    ground, ink, accent = THEMES[seed % len(THEMES)]
    style = f"""<style>
        body {{ margin: 40px 80px; background: {ground}; color: {ink};
                font: {rng.randint(24, 30)}px/{rng.uniform(1.15, 1.35):.2f} "{FONTS[seed % len(FONTS)]}" }}
        h1 {{ color: {accent}; font-size: 1.6em; text-align: {rng.choice(["left", "left", "center"])} }}
        li {{ margin: {rng.uniform(0.2, 0.5):.2f}em 0 }}  li li {{ font-size: {rng.choice([85, 100])}% }}
        table {{ border-collapse: collapse; font-size: 90% }}  th {{ text-align: left }}
        td, th {{ padding: .3em {rng.uniform(0.5, 1.5):.1f}em; border: {rng.randint(0, 1)}px solid #888 }}
        .columns {{ display: flex; gap: 2em }}  .columns > * {{ flex: 1 }}
    </style>"""
    kinds = [_points, _built_up, _table, _two_columns, _prose, _points]
    rng.shuffle(kinds)
    slides = []
    for kind, title in zip([_cover, *kinds], rng.sample(TOPICS, len(kinds) + 1), strict=True):
        body = kind(rng)
        centred = ' style="text-align: center; margin-top: 220px"' * (kind is _cover)
        steps = [f"{style}<h1{centred}>{title}</h1>{step}" for step in body.steps]
        slides.append(Slide(steps, [Item("title", title), *body.outline]))
    return slides


def _sentence(rng: random.Random, long: float) -> str:
    return f"{rng.choice(SUBJECTS)} {rng.choice(CLAIMS)}" + f", {rng.choice(CLAUSES)}" * (rng.random() < long)


def _list(items: list[Item]) -> str:
    html, depth = "", 0
    for level, text in items:
        html += "<ul>" * (int(level) - depth) + "</ul>" * (depth - int(level)) + f"<li>{escape(text)}"
        depth = int(level)
    return html + "</ul>" * depth


def _cover(rng: random.Random) -> Slide:
    text = f"Harbour board, {rng.randint(2, 28)} May"
    return Slide([f'<p style="text-align: center">{text}</p>'], [Item("text", text)])


def _points(rng: random.Random) -> Slide:
    levels = [1]
    for _ in range(rng.randint(3, 5)):
        levels.append(rng.randint(1, min(3, levels[-1] + 1)))
    items = [Item(str(level), _sentence(rng, 0.3)) for level in levels]
    return Slide([_list(items)], items)


def _built_up(rng: random.Random) -> Slide:
    items = _points(rng).outline
    return Slide([_list(items[:count]) for count in (1, 3, len(items))], items)


def _two_columns(rng: random.Random) -> Slide:
    sides = [[Item("1", _sentence(rng, 0.2)) for _ in range(3)] for _ in range(2)]
    return Slide([f'<div class="columns">{"".join(map(_list, sides))}</div>'], sides[0] + sides[1])


def _prose(rng: random.Random) -> Slide:
    texts = [f"{_sentence(rng, 1)}. {_sentence(rng, 0.5)}." for _ in range(2)]
    return Slide(["".join(f"<p>{text}</p>" for text in texts)], [Item("text", text) for text in texts])


def _table(rng: random.Random) -> Slide:
    headings = rng.sample(list(COLUMNS), rng.randint(1, 4))
    rows = [
        [name, *(COLUMNS[each](rng) for each in headings)] for name in rng.sample(NAMES, rng.randint(3, 6))
    ]
    html = (
        "<tr><th>" + "<th>".join(["Station", *headings]) + "".join("<tr><td>" + "<td>".join(r) for r in rows)
    )
    outline = [Item("row", " | ".join(row)) for row in [["Station", *headings], *rows]]
    return Slide([f"<table>{html}</table>"], outline)
