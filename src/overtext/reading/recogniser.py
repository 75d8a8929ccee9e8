"""One pass of the networks over a line: the trunk once, and every head on its features."""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overtext.geometry import Box
from overtext.media import Pixels
from overtext.networks import STEP_WIDTH, STRIP_HEIGHT, Trunk, open_session
from overtext.reading.alphabets import ALPHABETS, COLUMNS, FIRST_NETWORK, NETWORK_OF, WIDE
from overtext.reading.pitch import without_false_spaces
from overtext.reading.posteriors import Posteriors
from overtext.reading.strips import Strip, cut

MODELS = Path(__file__).parent / "models"
NEVER_READ = frozenset("þÿďĺľŋŕţťŵŷÆÌÏÐÞŸĄĊĎĐĒĖĚĞĢĦĪĮĶĹĻĽŃŅŇŊŐŒŔŢŤŪŮŰŲŴŶŹȘȚƏİ♪♫”–")
"""The stock head lists these, but gave none of them within a clean word in any of three fonts."""


class Framing(NamedTuple):
    margin: float
    """Line heights above and below the ink."""
    stretch: float

    def cut(self, image: Pixels, box: Box) -> Strip:
        return cut(image, box, height=STRIP_HEIGHT, step=STEP_WIDTH, margin=self.margin, stretch=self.stretch)


FIRST_LOOK = Framing(0.22, 1.0)
"""Any narrower, and thin letters that follow each other share a step."""
SECOND_LOOK = Framing(0.17, 1.25)
"""Larger and wider, for a line in doubt. A third would change next to nothing."""


class Recognition:
    def __init__(self, stock: Posteriors, heads: Callable[[str], list[Pixels]], strip: Strip) -> None:
        """`heads` runs one of our networks, by its file, and gives its logits and its verdicts."""
        self._heads = cache(heads)
        verdicts = self._heads(FIRST_NETWORK)[1]
        self.stock = stock
        """What the recogniser's own head makes of it. It knows Chinese, Japanese and most Latin letters."""
        self.classes, self.slant = verdicts[:-1], float(verdicts[-1])
        """Logits: of each of `CLASSES`, and of italics."""
        self._strip = strip
        self._read: dict[tuple[str, str], Posteriors] = {}

    def places(self, script: str, box: Box) -> tuple[int, ...]:
        """The columns at which a script's head sees a character, in a picture where the line fills `box`."""
        logits = self._logits(script)
        steps = np.flatnonzero(logits.argmax(axis=1))
        own = self._strip.box
        along = ((steps + 0.5) * self._strip.pixels.shape[1] / len(logits) - own.left) / own.width
        return tuple(np.rint(box.left + along * box.width).astype(int).tolist())

    def head(self, script: str, barred: str = "") -> Posteriors:
        """What our head for a script makes of it, if it may not write the `barred` symbols."""
        if (script, barred) not in self._read:
            logits = self._logits(script)
            logits[:, [ALPHABETS[script].index(symbol) for symbol in barred]] = -np.inf
            steps = softmax(logits)
            if script == WIDE:
                steps = without_false_spaces(steps)
            self._read[script, barred] = Posteriors(steps, ALPHABETS[script])
        return self._read[script, barred]

    def _logits(self, script: str) -> Pixels:
        return self._heads(NETWORK_OF[script])[0][:, COLUMNS[script]]


class Recogniser:
    """The networks, which load on first use."""

    def __init__(self, models: Path = MODELS, *, threads: int = 1) -> None:
        self._threads = threads
        self._heads = cache(lambda network: open_session(models / network, threads))

    def look(self, strip: Strip) -> Recognition:
        symbols, probabilities, features = self._trunk(strip.pixels)
        inputs = {"features": np.ascontiguousarray(features)}
        stock = Posteriors(probabilities, [self._trunk.alphabet[place] for place in symbols.tolist()])
        return Recognition(stock, lambda network: self._heads(network).run(None, inputs), strip)

    @cached_property
    def stock_characters(self) -> frozenset[str]:
        return frozenset(self._trunk.alphabet) - NEVER_READ

    @cached_property
    def _trunk(self) -> Trunk:
        return Trunk(threads=self._threads)


def softmax(logits: Pixels) -> Pixels:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
