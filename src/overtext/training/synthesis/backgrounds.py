"""Pictures of buildings, streets, rooms, people and things, with their own text painted out."""

import pickle
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from overtext.detection.neural import NeuralDetector
from overtext.errors import MissingError
from overtext.files import atomic_output
from overtext.media import Pixels
from overtext.media.images import read_image
from overtext.training.synthesis.materials import SHARE, load_materials

SHORTEST_SIDE, LONGEST_SIDE = 190, 800
"""Pixels. Smaller pictures are left out, and larger ones reduced to about the size of a frame."""
SEARCHED_SIDE = 576
"""Pixels. Text that the detector misses at this size is too small to mislead."""
MOST_TEXT = 0.06
"""Share of a picture. One with more is left out."""
LOOSE_WEIGHT = 4
"""Times as often as those of the bundles, which are many, and mostly of monuments and animals."""

_BUNDLES = {
    "gcompris-qt/rcc": """
        categorization.rcc details.rcc erase.rcc explore_farm_animals.rcc explore_monuments.rcc
        explore_world_animals.rcc explore_world_music.rcc lang.rcc leftright.rcc paintings.rcc"""
}
_LOOSE = {
    "backgrounds": "*_by_*.jpg calla.png city.png desert.png goldfish.png rhythm.jpg string.jpg",
    "palapeli/collection": "*.jpg",
    "games/renpy/the_question": "bg?*.jpg",
    "forensics-samples/original-files": "IMG-*.jpg IMG_1054.JPG IMG_20191224* IMG_20200124* IMG_20200608*",
    "doc/opencv-doc": """
        plant.jpg messi5.jpg left03.jpg left06.jpg right02.jpg rubberwhale1.png notes.png scenetext0[1-6].jpg
        227943776_1.jpg 230501201_1.jpg Cascade_Classifier_Tutorial_Result_* Harris_Detector_Original*
        HDRtoneMapping_memorial* Background_Subtraction_Tutorial_frame.jpg ambush_5_left.jpg astra_color.jpg
        bus_det.jpg clahe_1.jpg detect_test2.jpg facereg.jpg feature_building.jpg fuzzy_inp_output.jpg
        handSrc.jpg ldr_debevec.jpg motion_original.jpg person_multi_det.jpg pexels_double_decker_bus.jpg
        realsense.jpg space_shuttle.jpg studentsSample_input.jpg yolo.jpg""",
}


@cache
def stored_backgrounds(work: Path) -> list[Pixels]:
    """They take minutes to gather, so they are kept in the folder of a training run."""
    path = work / "backgrounds.pickle"
    if not path.exists():
        with atomic_output(path, force=True) as partial:
            partial.write_bytes(pickle.dumps(_gathered()))
    return pickle.loads(path.read_bytes())


def _gathered() -> list[Pixels]:
    detector = NeuralDetector()

    def cleared(pictures: list[Pixels]) -> list[Pixels]:
        large = (picture for picture in pictures if min(picture.shape[:2]) >= SHORTEST_SIDE)
        return [clear for picture in large if (clear := _without_text(picture, detector)) is not None]

    loose = load_materials().backgrounds + [read_image(path) for path in _files(_LOOSE)]
    bundled = [picture for path in _files(_BUNDLES) for picture in _pictures_in(path.read_bytes())]
    return LOOSE_WEIGHT * cleared(loose) + cleared(bundled)


def _files(shelf: dict[str, str]) -> Iterator[Path]:
    for folder, patterns in shelf.items():
        for pattern in patterns.split():
            found = sorted((SHARE / folder).rglob(pattern))
            if not found:
                raise MissingError(f"no {pattern} is installed: tools/training-packages lists them")
            yield from found


def _pictures_in(bundle: bytes) -> Iterator[Pixels]:
    """A bundle of Qt's resources holds its WebP files as they are."""
    for header in re.finditer(rb"RIFF(....)WEBP", bundle, re.DOTALL):
        content = np.frombuffer(bundle, np.uint8, 8 + int.from_bytes(header[1], "little"), header.start())
        yield np.asarray(cv2.imdecode(content, cv2.IMREAD_COLOR))


def _without_text(picture: Pixels, detector: NeuralDetector) -> Pixels | None:
    factor = min(1.0, LONGEST_SIDE / max(picture.shape))
    picture = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    text = np.zeros(picture.shape[:2], np.uint8)
    for line in detector.detect(picture, scale=min(1.0, SEARCHED_SIDE / max(picture.shape))):
        text[line.box.grow(2, 2).clip(picture.shape[1], picture.shape[0]).slices] = 1
    return None if text.mean() > MOST_TEXT else cv2.inpaint(picture, text, 3, cv2.INPAINT_TELEA)
