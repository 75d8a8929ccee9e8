"""How well `overtext scan --format md` gives back slides and code, with their source as the answer.

    python benchmarks/notes [--keep FOLDER] [SEED...]

Each seed is a deck of seven slides and a screen that scrolls. Chromium draws them, with the fonts of
fonts-dejavu-core, fonts-liberation, fonts-open-sans, fonts-noto-core and fonts-noto-mono, and ffmpeg
encodes them.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path

from decks import Item, Slide, deck
from markdown_it import MarkdownIt
from playwright.sync_api import Page, sync_playwright
from rapidfuzz import fuzz
from screens import Screen, screen

import overtext

WIDTH, HEIGHT, RATE = 1280, 720, 10
STEP_SECONDS = 4
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
ALIKE = 75
"""Percent of likeness from which a text is the right one, misread."""


def encode(frames: Iterable[bytes], path: Path) -> None:
    command = f"ffmpeg -v error -y -f image2pipe -r {RATE} -i - -pix_fmt yuv420p -preset veryfast -crf 23"
    subprocess.run([*command.split(), path], input=b"".join(frames), check=True)


def deck_frames(page: Page, slides: list[Slide]) -> Iterator[bytes]:
    for step in (step for slide in slides for step in slide.steps):
        page.set_content(step)
        yield page.screenshot() * (STEP_SECONDS * RATE)


def screen_frames(page: Page, shown: Screen) -> Iterator[bytes]:
    page.set_content(shown.html)
    pictures = {}
    for offset in shown.offsets:
        if offset not in pictures:
            page.evaluate("offset => document.querySelector('main').scrollTop = offset", offset)
            pictures[offset] = page.screenshot()
        yield pictures[offset]


def notes_of(video: Path) -> str:
    overtext.save(overtext.scan(video, jobs=1), notes := video.with_suffix(".md"), force=True)
    return notes.read_text("utf-8")


def outlines(notes: str) -> list[list[Item]]:
    """Each section of the notes, as a Markdown parser sees it."""
    sections: list[list[Item]] = [[]]
    within: list[str] = []
    for token in MarkdownIt().enable("table").parse(notes):
        within = [*within, token.tag] if token.nesting > 0 else within[: len(within) + token.nesting]
        if token.type == "tr_open":
            sections[-1].append(Item("row", ""))
        if token.type != "inline":
            continue
        parts = (child.content or " " * (child.type == "softbreak") for child in token.children)
        text = " ".join("".join(parts).replace("(?)", "").split())
        if "h2" in within:
            sections.append([Item("title", text.partition(" ")[2])])
        elif "tr" in within:
            sections[-1][-1] = Item("row", f"{sections[-1][-1].text} | {text}".removeprefix(" | "))
        else:
            sections[-1].append(Item(str(within.count("li") or "text"), text))
    return sections[1:]


def is_alike(one: Item, other: Item) -> bool:
    return (
        one.kind == other.kind
        and one.text.count("|") == other.text.count("|")
        and (fuzz.ratio(one.text, other.text) >= ALIKE)
    )


def count_slides(slides: list[Slide], notes: str) -> Counter[str]:
    """A slide counts if its section has its items, of their kinds and in order, and nothing else."""
    found = outlines(notes)
    tally, place = Counter(slides=max(len(slides), len(found))), 0
    for slide in slides:
        for later, items in enumerate(found[place:], place + 1):
            if len(items) == len(slide.outline) and all(map(is_alike, items, slide.outline)):
                tally.update(whole=1, whole_and_exact=int(items == slide.outline))
                place = later
                break
        else:
            print(f"  not whole: {slide.outline[0].text}")
    return tally


def count_lines(lines: list[str], notes: str) -> Counter[str]:
    """Blank lines count too. A line that is missing, or given twice, counts against both figures."""
    fences = (token.content for token in MarkdownIt().parse(notes) if token.type == "fence")
    found = "".join(fences).splitlines()
    tally = Counter(lines=max(len(lines), len(found)))
    for kind, first, last, start, stop in SequenceMatcher(None, lines, found, autojunk=False).get_opcodes():
        if kind == "equal":
            tally.update(exact=last - first, in_place=last - first)
            continue
        for wanted, given in zip(lines[first:last], found[start:stop], strict=False):
            indents = {len(line) - len(line.lstrip()) for line in (wanted, given)}
            tally["in_place"] += len(indents) == 1 and fuzz.ratio(wanted, given) >= ALIKE
        print(*(f"  - {x}" for x in lines[first:last]), *(f"  + {x}" for x in found[start:stop]), sep="\n")
    return tally


def main(seeds: list[int], folder: Path) -> None:
    decks = {folder / f"deck-{seed}.mp4": deck(seed) for seed in seeds}
    screens = {folder / f"screen-{seed}.mp4": screen(seed, HEIGHT, RATE) for seed in seeds}
    if not all(path.exists() for path in (*decks, *screens)):
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, offline=True)
            for path, slides in decks.items():
                encode(deck_frames(page, slides), path)
            for path, shown in screens.items():
                encode(screen_frames(page, shown), path)
    tally: Counter[str] = Counter()
    for path, slides in decks.items():
        print(path.name)
        tally += count_slides(slides, notes_of(path))
    for path, shown in screens.items():
        print(path.name)
        tally += count_lines(shown.lines, notes_of(path))
    for whole, parts in ("slides", ("whole", "whole_and_exact")), ("lines", ("in_place", "exact")):
        print(
            f"{tally[whole]} {whole}:",
            ", ".join(f"{part} {tally[part] / tally[whole]:.3f}" for part in parts),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="*", default=[1, 2, 3])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the videos and their notes")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := chosen.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        main(chosen.seeds, folder)
