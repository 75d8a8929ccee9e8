"""Where each input's output goes. No two inputs share one."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from overtext.errors import UsageError

STDOUT = "-"


def names_folder(output: str, named: Sequence[Path]) -> bool:
    """`-o` means a folder if it is one or ends like one, or if there may be several results."""
    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        return True
    if len(named) == 1 and not named[0].is_dir():
        return False
    if Path(output).suffix or Path(output).exists():
        raise UsageError(f"{output}: several videos need a folder for their results; end its name with /")
    return True


def joint_file(output: str | None, named: Sequence[Path], suffixes: Collection[str]) -> Path | None:
    """The one file for the results of several inputs, if `-o` names a kind that can hold them."""
    several = len(named) > 1 or named[0].is_dir()
    if not (output and several) or output.endswith(("/", os.sep)) or Path(output).is_dir():
        return None
    return Path(output) if Path(output).suffix.lower() in suffixes else None


def destinations(
    sources: Sequence[Path],
    named: Sequence[Path],
    folder: Path | None,
    suffix: str,
    video_suffixes: Collection[str],
) -> dict[Path, Path]:
    """Each source's name with `suffix`, beside it or at the same depth below `folder`.

    Videos that differ only in suffix keep it (`a.mp4.srt`, `a.mkv.srt`), even when run one at a time.
    """
    from overtext.media.subtitles import SUBTITLE_SUFFIXES

    by_folder: dict[Path, list[Path]] = {}
    for source in sources:
        by_folder.setdefault(Path(os.path.abspath(source.parent)), []).append(source)  # noqa: PTH100
    # From the named folders down, so that a file added later cannot move the outputs of the others.
    roots = [os.path.abspath(path) for path in named if path.is_dir()]  # noqa: PTH100
    below = mirrored([*by_folder, *map(Path, roots)])
    found = {}
    for parent, here in by_folder.items():
        given = {source.name for source in here}
        videos = set()
        with suppress(OSError):
            videos = {file.name for file in parent.iterdir() if file.suffix.lower() in video_suffixes}
        # A video keeps its plain name beside a file of its subtitles.
        rivals = {name for name in given if Path(name).suffix.lower() not in SUBTITLE_SUFFIXES}
        among_videos, among_given = _claims(rivals | videos), _claims(given)
        for source in here:
            # A saved scan is no rival to the video that it was made from.
            claims = among_videos if source.name in videos else among_given
            name = (source.stem if claims[source.stem.casefold()] == 1 else source.name) + suffix
            found[source] = folder / below[parent] / name if folder else source.parent / name
    return found


def tagged(path: Path, tags: Sequence[str]) -> Path:
    """As film.en.forced.srt, from film.srt. A name that has a tag already does not get it twice."""
    had = path.stem.split(".")[1:]
    return path.with_name(
        ".".join([path.stem, *(tag for tag in tags if tag not in had or tag.isdecimal())]) + path.suffix
    )


def mirrored(folders: Collection[PurePath]) -> dict[PurePath, PurePath]:
    """Each absolute folder, from the deepest that holds them all; across drives, from the drive's name."""
    if len({folder.anchor.casefold() for folder in folders}) > 1:
        # Neither "D:" nor a share's two backslashes can begin a relative path.
        return {f: type(f)(*re.findall(r"[^\\:?]+", f.drive), *f.parts[1:]) for f in folders}
    first = next(iter(folders), PurePath())
    top = next(top for top in (first, *first.parents) if all(f.is_relative_to(top) for f in folders))
    return {folder: folder.relative_to(top) for folder in folders}


def _claims(names: Collection[str]) -> Counter[str]:
    """How many files could have their output named so, on a disk that ignores case."""
    return Counter(claim.casefold() for name in names for claim in {Path(name).stem, name})
