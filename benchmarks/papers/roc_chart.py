"""ROC curves as an SVG picture."""

from overtext.media import Pixels

SIDE, LEFT, TOP = 320, 56, 16
"""Pixels: of the square plot, and the margins before it."""
COLOURS = ("#e69f00", "#009e73", "#0072b2", "#000000")


def roc_chart(curves: dict[str, Pixels]) -> str:
    bottom, middle = TOP + SIDE, SIDE // 2
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        x, y = round(LEFT + tick * SIDE), round(bottom - tick * SIDE)
        parts += [
            f'<path d="M{x} {TOP}V{bottom}M{LEFT} {y}h{SIDE}" stroke="#ddd"/>',
            f'<text x="{x}" y="{bottom + 16}">{tick}</text><text x="{LEFT - 16}" y="{y + 4}">{tick}</text>',
        ]
    parts += [
        f'<text x="{LEFT + middle}" y="{bottom + 36}">False positive rate</text>',
        f'<text transform="translate(16 {TOP + middle}) rotate(-90)">Hit rate</text>',
    ]
    for row, ((name, curve), colour) in enumerate(zip(curves.items(), COLOURS, strict=True)):
        points = dict.fromkeys(f"{LEFT + x * SIDE:.0f},{bottom - y * SIDE:.0f}" for x, y in curve)
        parts += [
            f'<polyline points="{" ".join(points)}" fill="none" stroke="{colour}" stroke-width="2"/>',
            f'<text x="{LEFT + SIDE - 32}" y="{bottom - 72 + 18 * row}" fill="{colour}">{name}</text>',
        ]
    size = f'width="{LEFT + SIDE + TOP}" height="{bottom + 48}"'
    style = 'font-family="sans-serif" font-size="13" text-anchor="middle"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', *parts, "</svg>\n"])
