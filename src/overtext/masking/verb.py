"""`overtext.masks`"""

import logging
from collections.abc import Collection, Generator
from contextlib import closing
from pathlib import Path

import cv2

from overtext import api
from overtext.errors import UsageError
from overtext.files import AnyPath
from overtext.jobs.cores import MOST_THREADS, allowance
from overtext.masking.pictures import mask_picture
from overtext.masking.stream import mask_frames
from overtext.media import Pixels
from overtext.media.images import IMAGE_SUFFIXES
from overtext.media.layout import read_layout
from overtext.media.mask_files import stored_size
from overtext.results import Role, Scan, as_roles

OVERLAYS = tuple(role for role in Role if role != Role.SCENE)

Masks = Generator[tuple[float, Pixels], None, None]

log = logging.getLogger(__name__)


def masks(
    video: AnyPath,
    *,
    roles: Collection[Role | str] = OVERLAYS,
    grow: int = 0,
    scan: Scan | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: api.Progress | None = None,
) -> Masks:
    """Each frame's time, with an array that is 255 where text of these `roles` drew, and 0 elsewhere.

    The arrays are read-only. `grow` widens them by so many pixels. The call itself scans the video, unless
    its `scan` is given, and `progress` is the scan's. A picture gives one mask, at time 0.
    """
    path, wanted = Path(video), as_roles(roles)
    threads = min(MOST_THREADS, allowance(jobs)[0])
    if grow < 0:
        raise UsageError("--grow must be 0 or more")
    if is_picture(path):
        return (each for each in [(0.0, mask_picture(path, wanted, grow, threads))])
    info = read_layout(path).info
    if scan is None:
        scan = api.scan(path, jobs=jobs, cluster=cluster, progress=progress)
        if scan.lost:
            log.warning("%s: damaged or cut off, so some text may have no mask", path)
    elif (scan.width, scan.height) != (info.width, info.height):
        raise UsageError(f"scan: is of {scan.source}, whose size is not that of {path}")
    return _resized(mask_frames(path, scan, wanted, grow=int(grow), threads=threads), stored_size(path))


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def _resized(shown: Masks, size: tuple[int, int]) -> Masks:
    """From square pixels to those that a decoder gives."""
    last = None
    with closing(shown):
        for time, mask in shown:
            if mask is not last:
                last = stored = mask
                if mask.shape[::-1] != size:
                    stored = cv2.threshold(cv2.resize(mask, size), 0, 255, cv2.THRESH_BINARY)[1]
                    stored.flags.writeable = False
            yield time, stored
