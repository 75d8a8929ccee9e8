"""Turning labelled pictures into the text and non-text blocks that a classifier learns from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from overtext.detection.classical.cascade import Cascade
from overtext.geometry import Box
from overtext.media import Pixels
from overtext.training.examples import Example, Label

TEXT_FIT, NON_TEXT_FIT = 0.6, 0.35
"""A block that fits labelled lines this well is text; one that fits this badly is not, even if it holds a
slice of a line or several lines. Blocks in between would teach nothing, and are left out."""
PUBLISHED_TEXT_SHARE, PUBLISHED_NON_TEXT_SHARE = 0.4, 0.1
"""Of a block's area. With no second look at a line, the papers keep any block that contains text."""


@dataclass(frozen=True)
class Samples:
    features: Pixels
    is_text: Pixels

    def __len__(self) -> int:
        return len(self.is_text)

    @property
    def counts(self) -> tuple[int, int]:
        """Of text blocks, and of the others."""
        text = int(self.is_text.sum())
        return text, len(self) - text

    def take(self, rows: Pixels) -> "Samples":
        return Samples(self.features[rows], self.is_text[rows])


def collect(examples: Iterable[Example], method: type[Cascade], *, as_published: bool) -> Samples:
    """The method's own candidates, from one or more examples."""
    features, answers = [], []
    for example in examples:
        candidates = method.propose(example.image, as_published=as_published)
        verdicts = [judge(box, example.labels, as_published=as_published) for box in candidates.boxes]
        features.append(candidates.features[[verdict is not None for verdict in verdicts]].astype(np.float32))
        answers += [verdict for verdict in verdicts if verdict is not None]
    return Samples(np.concatenate(features), np.array(answers, bool))


def judge(block: Box, labels: Sequence[Label], *, as_published: bool) -> bool | None:
    """Whether the block is text; None if it is neither clearly."""
    touched = [
        label for label in labels if block.shared_rows(label.box) > 0 < block.shared_columns(label.box)
    ]
    if any(label.ignored for label in touched):
        return None
    if as_published:
        share = sum(block.share_inside(label.box) for label in touched)
        return True if share >= PUBLISHED_TEXT_SHARE else False if share <= PUBLISHED_NON_TEXT_SHARE else None
    fit = _fit(block, [label.box for label in touched])
    return True if fit >= TEXT_FIT else False if fit <= NON_TEXT_FIT else None


def _fit(block: Box, lines: Sequence[Box]) -> float:
    """The mean, over the block's columns, of how well its rows agree with those of the best label there."""
    columns = np.zeros(block.width)
    for line in lines:
        rows = block.shared_rows(line)
        part = columns[max(0, line.left - block.left) : line.right - block.left]
        np.maximum(part, rows / (block.height + line.height - rows), out=part)
    return float(columns.mean())
