"""What cameras, scalers and codecs do to a picture."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from overtext.media import Pixels
from overtext.media.compression import Codec, compress

CODECS: dict[Codec, tuple[float, int, int]] = {
    "libx264": (6, 20, 38),
    "mpeg2video": (0.7, 2, 12),
    "mpeg4": (0.7, 2, 12),
    "mjpeg": (1, 2, 12),
}
"""How often each is used, and its quantisers from a good master to a poor stream."""
CLEAN_SHARE, ENLARGED_SHARE = 0.2, 0.3
"""Of the pictures. Reducing a large frame hides its codec, and enlarging a small one shows it the more."""


def wear(
    frames: Sequence[Pixels], rng: Random, *, softest: float = 0.5, noise: Random | None = None
) -> Pixels:
    """The last of a short sequence of BGR frames, as a viewer gets it.

    It may have been coded at `softest` times its size, and enlarged again. `noise` draws the grain.
    """
    size = frames[-1].shape[1::-1]
    if rng.random() < ENLARGED_SHARE:
        scale = rng.uniform(softest, 1)
        coded = [2 * round(side * scale / 2) for side in size]
        frames = [cv2.resize(frame, coded, interpolation=cv2.INTER_AREA) for frame in frames]
    if (lot := rng.random()) < 0.12:
        sigma = rng.uniform(0.4, 0.7)
        frames = [cv2.GaussianBlur(frame, (0, 0), sigma) for frame in frames]
    elif lot < 0.24:
        gain = rng.uniform(0.3, 1.2)
        frames = [cv2.addWeighted(frame, 1 + gain, cv2.blur(frame, (3, 3)), -gain, 0) for frame in frames]
    if rng.random() < 0.18:
        grains, level = np.random.default_rng((noise or rng).getrandbits(32)), rng.uniform(1, 9)
        grain = (level * grains.standard_normal((*frame.shape[:2], 1), np.float32) for frame in frames)
        frames = [np.clip(frame + next(grain), 0, 255).astype(np.uint8) for frame in frames]
    picture = frames[-1]
    if rng.random() > CLEAN_SHARE:
        [codec] = rng.choices(list(CODECS), [share for share, *_ in CODECS.values()])
        picture = compress(picture, codec, rng.randint(*CODECS[codec][1:]), after=frames[:-1])
    return cv2.resize(picture, size, interpolation=rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC]))
