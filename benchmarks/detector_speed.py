"""Time the three detectors on one core, on the same 720x540 frames in the same run.

    python benchmarks/detector_speed.py [FOLDER] [--frames 40]

With no folder the frames are synthesised, which needs what `overtext train` does. The neural detector
runs at the frames' own size. Times are of the processor, the best of three passes.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import time
from functools import partial
from itertools import islice
from pathlib import Path

import cv2

from overtext.detection.adaboost import AdaBoostDetector
from overtext.detection.neural import NeuralDetector
from overtext.detection.svm import SvmDetector
from overtext.jobs.sources import expand
from overtext.media import Pixels
from overtext.media.images import IMAGE_SUFFIXES, read_image
from overtext.training.synthesis.frames import synthesise
from overtext.training.synthesis.materials import load_materials

WIDTH, HEIGHT = 720, 540
PASSES = 3


def load_frames(folder: Path | None, count: int) -> list[Pixels]:
    if folder:
        return [cv2.resize(read_image(p), (WIDTH, HEIGHT)) for p in expand([folder], IMAGE_SUFFIXES)[:count]]
    frames = (example.image for example in synthesise(load_materials(held_out=True), 10**6, seed=2))
    return list(islice((frame for frame in frames if frame.shape[:2] == (HEIGHT, WIDTH)), count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--frames", type=int, default=40)
    given = parser.parse_args()
    cv2.setNumThreads(1)
    frames = load_frames(given.folder, given.frames)
    detectors = {
        "neural": partial(NeuralDetector(threads=1).detect, scale=1),
        "adaboost": AdaBoostDetector().detect,
        "adaboost, as published": AdaBoostDetector(as_published=True).detect,
        "svm": SvmDetector().detect,
        "svm, as published": SvmDetector(as_published=True).detect,
    }
    seconds: dict[str, list[float]] = {name: [] for name in detectors}
    for _ in range(PASSES):
        for name, detect in detectors.items():
            began = time.process_time()
            for frame in frames:
                detect(frame)
            seconds[name].append((time.process_time() - began) / len(frames))
    print("| Method | ms a frame | Times faster than neural |\n|---|---|---|")
    for name, passes in seconds.items():
        print(f"| {name} | {1000 * min(passes):.1f} | {min(seconds['neural']) / min(passes):.1f} |")


if __name__ == "__main__":
    main()
