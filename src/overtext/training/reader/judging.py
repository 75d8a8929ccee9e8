"""Fitting the judge, on phrases and fonts that the heads and the n-grams never saw."""

import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from overtext.media import Pixels
from overtext.reading.alphabets import CLASSES, FIRST_NETWORK, HEADS, SCENERY, STOCK_SCRIPTS, WIDE
from overtext.reading.candidates import EVIDENCE, Candidates
from overtext.reading.judge import Judge, panel_of, rank, script_evidence
from overtext.reading.look_alikes import same
from overtext.reading.reader import SURE, HeadsReader
from overtext.reading.recogniser import SECOND_LOOK
from overtext.training.synthesis.captions import draw_caption
from overtext.training.synthesis.fonts import Shelf
from overtext.training.synthesis.lines import Drawn, as_filmed, draw_scenery, show, usual_ems
from overtext.training.synthesis.materials import load_materials
from overtext.training.synthesis.mixture import SHARES, shares_of
from overtext.training.synthesis.notation import make_code
from overtext.training.synthesis.screens import draw_screen_line
from overtext.training.synthesis.texts import dress_phrase, is_writable, listed_word, make_line, make_sentence
from overtext.training.synthesis.typesetting import set_line
from overtext.training.synthesis.words import SCRIPT_OF, phrases, pick_language

SUBTITLE_SHARE, SUBTITLE_SIZE = 0.5, 1.5
"""Half the lines are plain sentences, whose smallest type is this much larger: made to be read in passing."""
PHRASE_SHARE = 0.5
"""Of the other lines. The rest are made up, with every mark."""
CODE_SHARE = 0.15
"""Of the other English lines."""
MISSPELT_SHARE = 0.15
"""Of the made-up lines. They stand for names and new words."""
SHELVES = {Shelf.TRAINING: 0.55, Shelf.HELD_OUT: 0.2, Shelf.ORNATE: 0.25}
"""Most subtitles are set in common fonts, or in ones much like them."""
FILMED_SHARE = 0.6
"""Of the ornate lines."""
STRANGE_SYMBOLS = "γδ★☆½√①∞"
"""Only the stock head has these. The judge must learn to trust it with them."""
SECOND_SHARE = {False: 0.5, True: 0.1}
"""Of the lines that our head doubts, and of those that it is sure of: these get the second look too."""
STOCK_FAVOUR = {"Latn": 1.6, WIDE: 3}
"""Times the heads' share of the lines. Each of these scripts has weights of its own to fit."""
ENGLISH_SHARE = 0.3
"""The heads see more Vietnamese than English. A judge that did so too would believe in every accent."""
CAPTION_SHARE = 0.15
"""Captions for each of the other lines. With twice as many, plain subtitles begin to lose their marks."""
SCREEN_SHARE = 0.2
"""Lines of a slide or a screen, for each of the other lines."""
PARTS = 2
"""Each has its own seed, so that they can be heard side by side."""
HIDDEN_UNITS = 12
LEAST_VOTE = 0.15
"""Our heads were trained on lines like these, which flatters them. Every voice keeps this much weight."""
LEAST_SPELLING = 0.6
"""Only spelling tells look-alikes apart, and too few drawn Japanese lines have one to show that."""
LEAST_FOR_LANGUAGE = 1.5
"""A letter that a line's language lacks is far rarer on screen than in the lines that are misspelt here."""
STRANGE_COST = 1.5
"""Nats, at least, for a symbol that our head lacks: it cannot vote against one."""
RIDGE = 0.5
"""Penalty on the squares of the weights of the evidence, in nats."""


class Case(NamedTuple):
    candidates: Candidates
    right: Pixels
    """Which of them are."""


class Choice(NamedTuple):
    evidence: Pixels
    right: int
    """Which of its rows."""


class Hearing(NamedTuple):
    cases: list[Case]
    classes: list[Choice]


def unseen_lines(
    count: int, rng: Random, shelves: Mapping[Shelf, float] = SHELVES, *, english: float = 0.0
) -> Iterator[Drawn]:
    """The share `english` of the Latin lines is English, whatever their language would have been."""
    backgrounds = load_materials(held_out=True).backgrounds
    shares = [SHARES[script] * STOCK_FAVOUR.get(script, 1) for script in HEADS]
    while count:
        [script] = rng.choices(HEADS, shares)
        language = (
            "en" if english and script == "Latn" and rng.random() < english else pick_language(script, rng)
        )
        is_subtitle = rng.random() < SUBTITLE_SHARE
        text = _text(language, is_subtitle, rng)
        if not is_writable(text, script):
            continue
        if script in STOCK_SCRIPTS and not is_subtitle and rng.random() < 0.05:
            text = re.sub(r"\b", rng.choice(STRANGE_SYMBOLS) + " ", text, count=1)
        if drawn := draw(text, language, backgrounds, shelves, rng, SUBTITLE_SIZE if is_subtitle else 1):
            count -= 1
            yield drawn


def draw(
    text: str,
    language: str,
    backgrounds: list[Pixels],
    shelves: Mapping[Shelf, float],
    rng: Random,
    enlarged: float = 1,
) -> Drawn | None:
    script = SCRIPT_OF[language]
    [shelf] = rng.choices(list(shelves), list(shelves.values()))
    if not (typeset := set_line(text, script, rng, shelf)):
        return None
    line = show(typeset, text, script, backgrounds, rng, usual_ems(script, enlarged))
    is_sign = shelf == Shelf.ORNATE and script in STOCK_SCRIPTS and rng.random() < FILMED_SHARE
    return as_filmed(line, rng) if is_sign else line


def _text(language: str, is_subtitle: bool, rng: Random) -> str:
    longest = 16 if SCRIPT_OF[language] in (WIDE, "Hang") else 40
    if is_subtitle:
        return make_sentence(language, rng.randint(2, longest * 3 // 4), rng)
    if language == "en" and rng.random() < CODE_SHARE:
        return make_code(partial(listed_word, "en", rng), longest, rng)
    if rng.random() < PHRASE_SHARE and (
        short := [text for text in phrases(language) if 0 < len(text) <= longest]
    ):
        return dress_phrase(rng.choice(short), language, rng)
    return make_line(language, rng.randint(1, longest * 3 // 4), rng, misspelt=rng.random() < MISSPELT_SHARE)


def captions(count: int, rng: Random) -> Iterator[Drawn]:
    backgrounds = load_materials(held_out=True).backgrounds
    drawn = (draw_caption(backgrounds, [Shelf.TRAINING, *SHELVES], rng) for _ in range(count))
    return filter(None, drawn)


def scraps(count: int, rng: Random) -> Iterator[Drawn]:
    """What is hardest to class: a word or a character in any script, and scenery."""
    backgrounds = load_materials(held_out=True).backgrounds
    shares = shares_of(FIRST_NETWORK) | dict.fromkeys((*STOCK_SCRIPTS, SCENERY), SHARES["Latn"] / 4)
    for script in rng.choices(list(shares), list(shares.values()), k=count):
        if script == SCENERY:
            yield draw_scenery(backgrounds, rng)
            continue
        language = pick_language(script, rng)
        text = make_line(language, 1, rng, misspelt=False)[: rng.choice([1, 2, 9] if script == WIDE else [9])]
        if is_writable(text, script) and (line := draw(text, language, backgrounds, SHELVES, rng)):
            yield line


def hear(models: Path, count: int, seed: int, *, jobs: int) -> Hearing:
    """Show the networks `count` lines, some captions and lines of screens, and half as many scraps."""
    seeds = [f"{seed}/judge {part}" for part in range(PARTS)]
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        cases, classes = zip(*pool.map(partial(hear_part, models, count // PARTS), seeds), strict=True)
    return Hearing(list(chain(*cases)), list(chain(*classes)))


def hear_part(models: Path, count: int, seed: str) -> Hearing:
    cv2.setNumThreads(1)
    reader, rng, hearing = HeadsReader(models=models), Random(seed), Hearing([], [])
    for line in chain(
        unseen_lines(count, rng, english=ENGLISH_SHARE),
        captions(round(CAPTION_SHARE * count), rng),
        filter(None, (draw_screen_line(rng) for _ in range(round(SCREEN_SHARE * count)))),
    ):
        looks = [reader.look((line.image, line.box))]
        hearing.classes.append(Choice(script_evidence(looks), CLASSES.index(line.script)))
        heard = [reader.candidates(looks, line.script)]
        if heard[0] and rng.random() < SECOND_SHARE[heard[0].votes[0, 0].max() > np.log(SURE)]:
            heard.append(
                reader.candidates([*looks, reader.look((line.image, line.box), SECOND_LOOK)], line.script)
            )
        for candidates in filter(None, heard):
            hearing.cases.append(
                Case(candidates, np.array([same(t) == same(line.text) for t in candidates.texts]))
            )
    for line in scraps(count // 2, rng):
        looks = [reader.look((line.image, line.box))]
        hearing.classes.append(Choice(script_evidence(looks), CLASSES.index(line.script)))
    return hearing


def fit_judge(hearing: Hearing, seed: int) -> Judge:
    from sklearn.neural_network import MLPClassifier

    # A choice with one option says nothing, but leaves no panel empty.
    panels = [[Choice(np.zeros((1, len(EVIDENCE))), 0)] for _ in range(len(STOCK_SCRIPTS) + 1)]
    for candidates, right in hearing.cases:
        if right.any():
            panels[panel_of(candidates.script)].append(Choice(candidates.evidence, int(right.argmax())))
    bounds = [_bounds(name) for name in EVIDENCE]
    weights = np.array([_fit_weights(panel, bounds) for panel in panels])
    shares, signs = zip(*(rank(case.candidates, weights) for case in hearing.cases), strict=True)
    network = MLPClassifier(
        (HIDDEN_UNITS,), "tanh", solver="lbfgs", alpha=4.0, max_iter=2000, random_state=seed
    )
    network.fit(
        np.array(signs), [case.right[each.argmax()] for case, each in zip(hearing.cases, shares, strict=True)]
    )
    hidden, output = (np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True))
    return Judge(_fit_weights(hearing.classes), weights, hidden, output[:, 0])


def _bounds(name: str) -> tuple[float, float]:
    """Whatever the quirks of the drawn lines, a vote counts for a text, and a strange letter does not."""
    if name == "spelling mild":
        return LEAST_SPELLING, np.inf
    if name == "spelling whole":
        return LEAST_FOR_LANGUAGE, np.inf
    if name == "unknown to head":
        return -np.inf, -STRANGE_COST
    if name.endswith(("mild", "strong", "whole")):
        return 0 if "shapes" in name else LEAST_VOTE, np.inf
    return -np.inf, np.inf


def _fit_weights(choices: list[Choice], bounds: list[tuple[float, float]] | None = None) -> Pixels:
    """A conditional logit (McFadden, 1974): the weights that make the right rows likeliest."""
    from scipy.optimize import minimize

    evidence = np.vstack([rows - rows[right] for rows, right in choices])
    owners = np.repeat(range(len(choices)), [len(choice.evidence) for choice in choices])

    def loss(weights: Pixels) -> tuple[float, Pixels]:
        odds = np.exp((evidence @ weights).clip(max=200))
        totals = np.bincount(owners, odds)
        penalty = RIDGE * weights
        return np.log(totals).sum() + penalty @ weights, (odds / totals[owners]) @ evidence + 2 * penalty

    return minimize(loss, np.zeros(evidence.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x
