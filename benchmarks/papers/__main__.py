"""Rerun the experiments of both papers, and print the tables of docs/methods.md.

    python benchmarks/papers [--seed 1] [--test-frames 400] [--train-frames 2000] [--roc FILE.svg]

Test frames are synthesised from the fonts and backgrounds that training never sees. Whole detectors run
with the shipped models; those on classifiers fit their own. It needs what `overtext train` does, and the
held-out fonts, which it names if they are missing.
"""

import argparse
from pathlib import Path

import classifiers
import cv2
import detectors
from roc_chart import roc_chart
from threadpoolctl import threadpool_limits

from overtext.training.synthesis.frames import synthesise
from overtext.training.synthesis.materials import load_materials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--test-frames", type=int, default=400)
    parser.add_argument("--train-frames", type=int, default=2000)
    parser.add_argument("--roc", type=Path, help="draw the ROC curves in this file")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    threadpool_limits(1)

    # Another seed than training's, or the frames would share their layouts and phrases.
    test = list(synthesise(load_materials(held_out=True), given.test_frames, seed=-given.seed - 1))
    print(f"{len(test)} test frames, {sum(not x.ignored for frame in test for x in frame.labels)} lines")
    detectors.whole_methods(test)
    detectors.parameters(test)

    training = list(synthesise(load_materials(), given.train_frames, seed=given.seed))
    curves = classifiers.feature_groups(training, test, given.seed)
    if given.roc:
        given.roc.write_text(roc_chart(curves))
    classifiers.rivals(training, test, given.seed)
    classifiers.bootstrap_rounds(training, test, given.seed)


if __name__ == "__main__":
    main()
