"""The mask of a still picture."""

from collections.abc import Collection
from itertools import groupby
from pathlib import Path

from overtext.detection.ink.network import InkNetwork
from overtext.files import printable
from overtext.geometry import Box
from overtext.jobs.pictures import scan_pixels
from overtext.masking.followers import Stamp
from overtext.masking.sightings import Sighting
from overtext.masking.stencils import cut_stencil
from overtext.masking.stream import stamp
from overtext.media import Pixels
from overtext.media.images import read_image
from overtext.media.planes import Planes
from overtext.options import Options
from overtext.results import Role


def mask_picture(path: Path, roles: Collection[Role], grow: int, threads: int) -> Pixels:
    image, network = read_image(path), InkNetwork()
    picture, planes = scan_pixels(image, printable(path), Options(), threads), Planes.of(image)
    blocks = groupby((line for line in picture.lines if line.role in roles), lambda line: line.block)
    stamps = (
        Stamp(cut_stencil([Sighting.of(planes, list(rows), network).completed()])) for _, rows in blocks
    )
    return stamp(stamps, Box(0, 0, picture.width, picture.height), grow)
