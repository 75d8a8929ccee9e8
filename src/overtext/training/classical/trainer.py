"""From a labelled folder or synthesised frames to a model file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from overtext.detection.adaboost import AdaBoostDetector
from overtext.detection.classical.classifier import Classifier
from overtext.detection.classical.model_file import write_model
from overtext.detection.svm import SvmDetector
from overtext.errors import InputError, MissingError, UsageError
from overtext.files import atomic_output, check_writable
from overtext.options import Method
from overtext.training.classical.labels import read_folder
from overtext.training.classical.samples import Samples, collect
from overtext.training.examples import Example
from overtext.training.synthesis.frames import synthesise
from overtext.training.synthesis.materials import load_materials

FRAMES = 4000
"""Synthesised by default, and for the shipped models."""
LEAST_BLOCKS = 10
"""Of each kind. With fewer, a classifier would be no better than a guess."""


@dataclass(frozen=True)
class Trained:
    model: Path
    pictures: int
    text_blocks: int
    non_text_blocks: int
    """Both as in the last fit."""


def train_model(
    output: Path,
    method: Method,
    *,
    folder: Path | None = None,
    as_published: bool = False,
    frames: int | None = None,
    seed: int = 1,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Trained:
    if not method.is_published:
        raise UsageError("only --method adaboost and --method svm can be trained")
    if frames is None:
        frames = 0 if folder else FRAMES
    if seed < 0 or frames < (0 if folder else 1):
        raise UsageError("--seed must be 0 or more, and --frames 1 or more unless a folder is given")
    if not find_spec("sklearn") or (frames and not find_spec("skimage")):
        raise MissingError('training needs scikit-learn and scikit-image: pip install ".[train]"')
    check_writable(output, force=force)

    pictures = read_folder(folder) if folder else []
    examples = chain(
        (picture.load() for picture in pictures),
        synthesise(load_materials(), frames, seed=seed) if frames else (),
    )
    total = len(pictures) + frames
    detector = AdaBoostDetector if method == Method.ADABOOST else SvmDetector
    samples = collect(_reporting(examples, total, progress), detector, as_published=as_published)
    if min(samples.counts) < LEAST_BLOCKS:
        text, non_text = samples.counts
        raise InputError(
            f"the pictures gave {text} text and {non_text} non-text blocks, and training needs "
            f"{LEAST_BLOCKS} of each; add pictures, or synthesised ones with --frames"
        )
    classifier, fitted_on = _fit(method, samples, seed, as_published)
    with atomic_output(output, force=force) as partial:
        write_model(partial, vars(classifier), method, as_published=as_published)
    return Trained(output, total, *fitted_on.counts)


def _fit(method: Method, samples: Samples, seed: int, as_published: bool) -> tuple[Classifier, Samples]:
    from threadpoolctl import threadpool_limits

    from overtext.training.classical.boosting import boost
    from overtext.training.classical.bootstrap import bootstrap

    # Sums split among threads round differently, and the seed would no longer fix the model.
    with threadpool_limits(1):
        if method == Method.ADABOOST:
            return boost(samples, seed=seed, as_published=as_published), samples
        return list(bootstrap(samples, seed=seed))[-1]


def _reporting(
    examples: Iterable[Example], total: int, progress: Callable[[int, int], None] | None
) -> Iterator[Example]:
    for done, example in enumerate(examples, 1):
        yield example
        if progress:
            progress(done, total)
