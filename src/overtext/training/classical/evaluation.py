"""Scoring a detector on a labelled folder, and drawing what it got wrong."""

from collections.abc import Callable
from pathlib import Path

import cv2

from overtext.detection import load_detector
from overtext.errors import UsageError
from overtext.files import atomic_output, check_writable
from overtext.jobs.cores import available_cores
from overtext.media import Pixels
from overtext.media.images import write_image
from overtext.options import Options
from overtext.training.classical.labels import read_folder
from overtext.training.classical.measures import Comparison, Scores, compare

GREEN, ORANGE, RED, MAGENTA = (60, 220, 60), (0, 165, 255), (0, 0, 255), (255, 0, 255)
LEGEND = {"found": GREEN, "partly found": ORANGE, "missed": RED, "false alarm": MAGENTA}
LEGEND_HEIGHT, LEGEND_WIDTH = 22, 400
"""Pixels."""


def evaluate_folder(
    folder: Path,
    options: Options,
    *,
    draw: Path | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Scores:
    """With `draw`, each picture that has a mistake is written to that folder."""
    pictures = read_folder(folder)
    drawings = {}
    if draw:
        if draw.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{draw}: is within the labelled folder; draw somewhere else")
        for picture in pictures:
            drawings[picture.path] = draw / f"{picture.path.relative_to(folder)}.png"
            check_writable(drawings[picture.path], force=force)
    detector = load_detector(options, threads=available_cores())
    total = Scores()
    for picture in pictures:
        example = picture.load()
        comparison = compare(example.labels, [line.box for line in detector.detect(example.image)])
        total += comparison.scores
        has_mistakes = comparison.missed or comparison.incomplete or comparison.false_blocks
        # The drawing of an earlier run must not go on showing mistakes that are no longer made.
        if draw and (has_mistakes or drawings[picture.path].exists()):
            with atomic_output(drawings[picture.path], force=force) as partial:
                write_image(partial, draw_comparison(example.image, comparison))
        if progress:
            progress(total.pictures, len(pictures))
    return total


def draw_comparison(image: Pixels, comparison: Comparison) -> Pixels:
    """The picture with its boxes, above a key to their colours."""
    height, width = image.shape[:2]
    drawn = cv2.copyMakeBorder(image, 0, LEGEND_HEIGHT, 0, max(0, LEGEND_WIDTH - width), cv2.BORDER_CONSTANT)
    thickness = max(2, min(height, width) // 400)
    groups = comparison.true_blocks, comparison.incomplete, comparison.missed, comparison.false_blocks
    for index, (boxes, (meaning, colour)) in enumerate(zip(groups, LEGEND.items(), strict=True)):
        for box in boxes:
            frame = box.grow(thickness, thickness)
            cv2.rectangle(drawn, frame[:2], frame[2:], colour, thickness)
        corner = 6 + index * LEGEND_WIDTH // len(LEGEND), height + LEGEND_HEIGHT - 7
        cv2.putText(drawn, meaning, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA)
    return drawn
