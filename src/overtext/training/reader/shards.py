"""Drawn lines as the trunk sees them, stored once, since the trunk costs more than a pass of the heads."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import cv2
import numpy as np

from overtext import networks
from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.reading.strips import cut
from overtext.training.synthesis.backgrounds import stored_backgrounds
from overtext.training.synthesis.lines import Drawn
from overtext.training.synthesis.mixture import SHARES, lines

SHARD_LINES = 500
LEVELS_PER_DEVIATION = 16
"""Features are standardised and stored in a byte, which then spans eight deviations to either side."""
WIDEST_STRIP = 1200
"""Pixels."""


class Sample(NamedTuple):
    features: Pixels
    text: str
    script: str
    italic: bool


def make_shard(folder: Path, shares: dict[str, float], seed: int, number: int) -> Path:
    """Depends only on the seed and the number. One that exists is kept."""
    path = folder / f"shard-{number:04}.npz"
    if not path.exists():
        mean, deviation = feature_scale(folder, seed)
        drawn, rows = zip(*_seen(folder, shares, Random(f"{seed}/{number}")), strict=True)
        levels = np.rint((np.vstack(rows) - mean) * (LEVELS_PER_DEVIATION / deviation))
        with atomic_output(path, force=True) as partial:
            np.savez(
                partial,
                allow_pickle=False,
                features=np.ascontiguousarray(levels.clip(-127, 127), np.int8),
                ends=np.cumsum([len(each) for each in rows]),
                **{name: [getattr(line, name) for line in drawn] for name in ("text", "script", "italic")},
            )
    return path


def load_shard(path: Path) -> list[Sample]:
    with np.load(path) as stored:
        labels = (stored[name].tolist() for name in ("text", "script", "italic"))
        return list(map(Sample, np.split(stored["features"], stored["ends"][:-1]), *labels))


def feature_scale(folder: Path, seed: int) -> Pixels:
    """The mean and the deviation of each feature."""
    path = folder / "scale.npy"
    if not path.exists():
        rows = np.vstack([rows for _, rows in _seen(folder, SHARES, Random(f"{seed}/scale"))])
        with atomic_output(path, force=True) as partial:
            np.save(partial, [rows.mean(0), rows.std(0) + 1e-3])
    return np.load(path)


def _seen(folder: Path, shares: dict[str, float], rng: Random) -> Iterator[tuple[Drawn, Pixels]]:
    cv2.setNumThreads(1)
    for line in islice(lines(stored_backgrounds(folder), rng, shares), SHARD_LINES):
        margin, stretch = rng.uniform(0.15, 0.3), rng.choice([1, 1, 1, rng.uniform(1, 1.3)])
        strip = cut(
            line.image,
            line.box,
            height=networks.STRIP_HEIGHT,
            step=networks.STEP_WIDTH,
            margin=margin,
            stretch=stretch,
        ).pixels
        if strip.shape[1] <= WIDEST_STRIP:
            [features] = _trunk().run(None, {"x": networks.strip_tensor(strip)})
            yield line, networks.feature_rows(features, strip)


@cache
def _trunk() -> Any:
    """Cut off at the features, which spares nearly half of its work."""
    import onnx

    model = onnx.load_from_string(networks.RECOGNISER.in_8_bits())
    del model.graph.output[0]
    last = next(index for index, node in enumerate(model.graph.node) if networks.TRUNK_OUTPUT in node.output)
    del model.graph.node[last + 1 :]
    return networks.open_session(networks.RECOGNISER.path, 1, content=model.SerializeToString())
