"""The families of Google Fonts that lines are set in. Run this module to fetch them, with npm."""

import re
import subprocess
import tarfile
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from overtext.errors import MissingError

FOLDER = user_cache_path("overtext") / "fonts"
STYLES = re.compile(r"_(400Regular|400Regular_Italic|500Medium|700Bold|900Black)\.ttf$")
"""The weights between these would teach nothing more."""
DOWNLOADS = 4
"""At one time."""


@cache
def _listed() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


def families(shelf: str, script: str) -> list[list[Path]]:
    """The files of each family that google_fonts.toml lists for a shelf and a script."""
    names = _listed().get(shelf, {}).get(script, "").split()
    found = [sorted((FOLDER / name).glob("*.ttf")) for name in names]
    if not all(found):
        raise MissingError(f"{FOLDER} lacks some fonts: run python -m {__spec__.name}")
    return found


def fetch(family: str) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        subprocess.run(
            ["npm", "pack", f"@expo-google-fonts/{family}"], cwd=scratch, check=True, capture_output=True
        )
        (fonts := Path(scratch, family)).mkdir()
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as package:
            for member in package:
                if STYLES.search(member.name) and (font := package.extractfile(member)):
                    (fonts / Path(member.name).name).write_bytes(font.read())
        fonts.rename(FOLDER / family)


if __name__ == "__main__":
    wanted = {name for shelf in _listed().values() for names in shelf.values() for name in names.split()}
    with ThreadPoolExecutor(DOWNLOADS) as pool:
        list(pool.map(fetch, sorted(name for name in wanted if not (FOLDER / name).exists())))
