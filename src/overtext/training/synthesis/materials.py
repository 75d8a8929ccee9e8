"""The fonts and backgrounds of synthesised frames. docs/training.md credits them.

A part of each is held out of training, so that experiments can measure on what no model has seen.
"""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2

from overtext.errors import MissingError, how_to_install
from overtext.media import Pixels
from overtext.media.images import read_image
from overtext.media.video import Video

SHARE = Path("/usr/share")
LONGEST_SIDE = 1280
"""Pixels. Larger backgrounds are reduced once, since no frame is wider."""
FOOTAGE_STEP, FOOTAGE_FRAMES = 30, 3
"""Frames between those taken from a clip, and how many: neighbours would teach nothing new."""

# Debian package -> (folder, files for training, files held out). Files may be patterns.
_Shelf = dict[str, tuple[str, str, str]]

_FONTS: dict[str, _Shelf] = {
    "en": {
        "fonts-dejavu-core": ("dejavu", "DejaVuSans.* DejaVuSans-Bold.* DejaVuSerif.* DejaVuSansMono.*", ""),
        "fonts-liberation": (
            "liberation",
            "*Sans-Regular.* *Sans-Bold.* *Serif-Regular.* *Serif-Italic.*",
            "",
        ),
        "fonts-open-sans": ("open-sans", "*-Regular.* *-Light.* *-CondBold.* *-ExtraBold.* *-Semibold.*", ""),
        "fonts-lato": ("lato", "*-Regular.* *-Black.* *-BoldItalic.*", ""),
        "fonts-freefont-ttf": ("freefont", "FreeSans.* FreeSansBold.* FreeSerifBold.*", ""),
        "fonts-league-spartan": ("league-spartan", "*-Bold.* *-Regular.*", ""),
        "fonts-comic-neue": ("comic-neue", "*-Bold.*", ""),
        "fonts-lobster": ("lobster", "lobster.*", ""),
        "fonts-crosextra-carlito": ("crosextra", "", "Carlito-Regular.* Carlito-Bold.*"),
        "fonts-crosextra-caladea": ("crosextra", "", "Caladea-Regular.* Caladea-BoldItalic.*"),
        "fonts-cabin": ("cabin", "", "*-Regular.* *-Bold.*"),
    },
    "zh": {
        "fonts-noto-cjk": ("noto", "NotoSansCJK-Regular.* NotoSansCJK-Bold.* NotoSerifCJK-Bold.*", ""),
        "fonts-wqy-zenhei": ("wqy", "wqy-zenhei.*", ""),
        "fonts-arphic-ukai": ("arphic", "ukai.*", ""),
        "fonts-wqy-microhei": ("wqy", "", "wqy-microhei.*"),
        "fonts-arphic-uming": ("arphic", "", "uming.*"),
    },
    "ja": {
        "fonts-noto-cjk": ("noto", "NotoSansCJK-Regular.* NotoSansCJK-Bold.* NotoSerifCJK-Regular.*", ""),
        "fonts-ipafont-gothic": ("ipafont-gothic", "ipagp.*", ""),
        "fonts-vlgothic": ("vlgothic", "", "VL-PGothic-Regular.*"),
        "fonts-motoya-l-maruberi": ("motoya-l-maruberi", "", "MTLmr3m.*"),
    },
    "ko": {
        "fonts-noto-cjk": ("noto", "NotoSansCJK-Regular.* NotoSansCJK-Bold.*", ""),
        "fonts-nanum": ("nanum", "NanumGothic.* NanumMyeongjoBold.* NanumSquareRoundR.*", ""),
        "fonts-unfonts-core": ("unfonts-core", "", "UnDotum.* UnBatangBold.* UnGraphic.*"),
    },
}

_BACKGROUNDS: _Shelf = {
    "opencv-doc": (
        "doc/opencv-doc/examples/data",
        "aero1.* aero3.* aloeL.* basketball1.* building.* butterfly.* chicky_512.* fruits.* graf1.* "
        "leuvenA.* leuvenB.* smarties.* starry_night.* stuff.* HappyFish.* Blender_Suzanne1.* vtest.avi",
        "home.* squirrel_cls.* orange.* ela_original.* tree.avi",
    ),
    "mate-backgrounds": (
        "backgrounds/mate",
        "*/Blinds.* */Dune.* */Garden.* */GreenMeadow.* */RainDrops.* */TwoWings.* */Wood.* */Elephants.*",
        "*/LadyBird.* */YellowFlower.* */Aqua.*",
    ),
    "plasma-workspace-wallpapers": (
        "wallpapers",
        "Autumn/*/*/2560x1600.* BytheWater/*/*/2560x1600.* ColorfulCups/*/*/2560x1600.* "
        "EveningGlow/*/*/2560x1600.* Grey/*/*/2560x1600.* OneStandsOut/*/*/2560x1600.* "
        "Path/*/*/2560x1600.* SafeLanding/*/*/1622x2880.*",
        "FallenLeaf/*/*/2560x1600.* ColdRipple/*/*/2560x1600.* Kite/*/*/2560x1600.*",
    ),
}
_SCIKIT_IMAGE = (
    "astronaut.* brick.* camera.* coffee.* coins.* grass.* gravel.* hubble_deep_field.*",
    "chelsea.* rocket.* ihc.*",
)


@dataclass(frozen=True)
class Materials:
    fonts: dict[str, list[Path]]
    """By ISO 639-1 language."""
    backgrounds: list[Pixels]


def load_materials(*, held_out: bool = False) -> Materials:
    """What training draws with, or what it never sees. All must be there, or a seed would mean nothing."""
    import skimage

    missing: set[str] = set()

    def take(shelf: _Shelf, prefix: str) -> list[Path]:
        paths: list[Path] = []
        for package, (folder, *parts) in shelf.items():
            for pattern in parts[held_out].split():
                found = sorted(SHARE.glob(f"{prefix}{folder}/{pattern}"))
                paths += found[:1]
                if not found:
                    missing.add(package)
        return paths

    fonts = {language: take(shelf, "fonts/*/") for language, shelf in _FONTS.items()}
    pictures = take(_BACKGROUNDS, "")
    if missing:
        raise MissingError(
            "synthesising frames needs Debian's fonts and pictures; give a labelled folder, or "
            + how_to_install("them in a Debian system", " ".join(sorted(missing)))
        )
    bundled = Path(skimage.__file__).parent / "data"
    pictures += [path for pattern in _SCIKIT_IMAGE[held_out].split() for path in bundled.glob(pattern)]
    return Materials(fonts, [_reduce(picture) for path in pictures for picture in _pictures_in(path)])


def _pictures_in(path: Path) -> list[Pixels]:
    if path.suffix != ".avi":
        return [read_image(path)]
    with Video(path) as video:
        chosen = islice(video.frames(), 0, FOOTAGE_STEP * FOOTAGE_FRAMES, FOOTAGE_STEP)
        return [frame.colour() for frame in chosen]


def _reduce(picture: Pixels) -> Pixels:
    factor = min(1.0, LONGEST_SIDE / max(picture.shape))
    return cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
