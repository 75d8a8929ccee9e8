"""Rebuild the reader's models. tools/rebuild-heads installs what this needs, and runs it."""

import logging
from pathlib import Path

import typer

from overtext.files import atomic_output
from overtext.networks import DETECTOR, RECOGNISER
from overtext.reading.alphabets import NETWORKS
from overtext.reading.judge import JUDGE_FILE
from overtext.reading.ngrams import NGRAMS_FILE
from overtext.reading.recogniser import MODELS
from overtext.training.reader.counting import count_ngrams
from overtext.training.reader.exporting import export
from overtext.training.reader.judging import fit_judge, hear
from overtext.training.reader.quantising import (
    measured_strips,
    quantise_detector,
    quantise_heads,
    quantise_recogniser,
)
from overtext.training.reader.schedule import fit_heads
from overtext.training.reader.shards import feature_scale


def rebuild(
    work: Path,
    output: Path = MODELS,
    seed: int = 1,
    shards: int = 300,
    passes: float = 3.2,
    lines: int = 6000,
    jobs: int = 1,
) -> None:
    """WORK holds the drawn lines, 40 MB a shard, and the checkpoint from which a stopped run carries on."""
    output.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    strips = measured_strips(seed)
    graphs = RECOGNISER.graph.parent if output == MODELS else output
    quantise_recogniser(strips, graphs / RECOGNISER.graph.name)
    quantise_detector(seed, graphs / DETECTOR.graph.name)
    for name in NETWORKS:
        folder = work / Path(name).stem
        heads = fit_heads(folder, name, shards=shards, passes=passes, seed=seed, jobs=jobs)
        quantise_heads(export(heads, feature_scale(folder, seed)), strips, output / name)
    count_ngrams(output / NGRAMS_FILE, seed)
    with atomic_output(output / JUDGE_FILE, force=True) as partial:
        fit_judge(hear(output, lines, seed, jobs=jobs), seed).save(partial)


if __name__ == "__main__":
    typer.run(rebuild)
