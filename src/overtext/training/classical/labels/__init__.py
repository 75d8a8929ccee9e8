"""Folders of labelled pictures. docs/training.md describes the forms that labels may take."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from overtext.errors import InputError
from overtext.jobs.sources import expand
from overtext.media.images import IMAGE_SUFFIXES, read_image
from overtext.training.classical.labels.icdar import read_icdar
from overtext.training.classical.labels.own_json import read_json
from overtext.training.examples import Example, Label

log = logging.getLogger(__name__)

ICDAR_PREFIX = "gt_"
FOLDER_FILES = frozenset({"labels.json", "labels.jsonl", "truth.json"})
"""The names of a file that labels many pictures."""
MOST_BYTES = 256_000_000
"""Of one label file: a few million lines."""


@dataclass(frozen=True)
class LabelledPicture:
    path: Path
    label_file: Path
    labels: tuple[Label, ...]

    def load(self) -> Example:
        image = read_image(self.path)
        height, width = image.shape[:2]
        labels = []
        for label in self.labels:
            if (box := label.box.clip(width, height)).area:
                labels.append(replace(label, box=box))
            elif not label.ignored:
                raise InputError(
                    f"{self.label_file}: the box {list(label.box)} lies outside {self.path.name}, "
                    f"which is {width}x{height}"
                )
        return Example(str(self.path), image, tuple(labels))


def read_folder(folder: Path) -> list[LabelledPicture]:
    """Every labelled picture at any depth. All the labels are checked before any picture is opened."""
    if not folder.is_dir():
        cause = "is a file; name the folder of pictures and labels" if folder.exists() else "no such folder"
        raise InputError(f"{folder}: {cause}")
    files = expand([folder], IMAGE_SUFFIXES | {".txt", ".json", ".jsonl"}, quiet=True)
    pictures = _Pictures([file for file in files if file.suffix.lower() in IMAGE_SUFFIXES])
    found: dict[Path, LabelledPicture] = {}

    def add(path: Path, file: Path, labels: list[Label]) -> None:
        if path in found:
            raise InputError(f"{file}: labels {path.name}, which {found[path].label_file} labels already")
        found[path] = LabelledPicture(path, file, tuple(labels))

    for file in files:
        for name, labels in _labels_in(file, pictures):
            add(pictures.find(name, file), file, labels)
    # MLT names a label file as its picture. Beside other labels, such a file is a caption or a transcript.
    texts = [file for file in files if file.suffix.lower() == ".txt" and file.stem in pictures]
    labelled = set(found)
    for file in texts:
        if (path := pictures.find(file.stem, file)) not in labelled:
            add(path, file, read_icdar(_text(file), file))
    if not found:
        raise InputError(f"{folder}: holds no labels: gt_NAME.txt, NAME.txt, NAME.json or labels.json")
    if bare := [path for path in pictures.paths if path not in found]:
        log.warning("pictures left out for having no labels: %d, such as %s", len(bare), bare[0])
    return [found[path] for path in sorted(found)]


class _Pictures:
    """Found by name, with or without the suffix, and in any case, as on the disks that made most sets."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths
        self._named: dict[str, list[Path]] = {}
        for path in paths:
            for name in (path.name, path.stem):
                self._named.setdefault(name.casefold(), []).append(path)

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._named

    def find(self, name: str, label_file: Path) -> Path:
        """Of namesakes, the one whose path ends as `name` does, then the one nearest to the label file."""
        written = PureWindowsPath(name)  # which takes either kind of slash

        def fit(path: Path) -> tuple[int, int]:
            ending = _shared(path.parts[-2::-1], written.parts[-2::-1])
            return ending, _shared(path.parent.parts, label_file.parent.parts)

        ranked = sorted(self._named.get(written.name.casefold(), []), key=fit, reverse=True)
        if not ranked:
            raise InputError(f"{label_file}: labels the picture {name}, which is not in the folder")
        if len(ranked) > 1 and fit(ranked[0]) == fit(ranked[1]):
            raise InputError(f"{label_file}: {name} could be {ranked[0]} or {ranked[1]}; rename one")
        return ranked[0]


def _shared(first: tuple[str, ...], second: tuple[str, ...]) -> int:
    """How many leading parts agree."""
    agree = [a == b for a, b in zip(first, second, strict=False)]
    return [*agree, False].index(False)


def _labels_in(file: Path, pictures: _Pictures) -> Iterator[tuple[str, list[Label]]]:
    """The name of each picture that a file labels, with its labels. Other files yield nothing."""
    name, suffix = file.name.lower(), file.suffix.lower()
    if suffix == ".txt" and name.startswith(ICDAR_PREFIX):
        yield file.stem[len(ICDAR_PREFIX) :], read_icdar(_text(file), file)
    elif name in FOLDER_FILES:
        yield from read_json(_text(file), file)
    elif suffix == ".json" and file.stem in pictures:
        yield from read_json(_text(file), file, picture=file.stem)


def _text(file: Path) -> str:
    try:
        if not file.is_file() or file.stat().st_size > MOST_BYTES:
            raise InputError(f"{file}: labels must be a plain file of at most {MOST_BYTES // 10**6} MB")
        # Only digits and ### count, so a transcription in another code page does no harm.
        text = file.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{file}: cannot be read: {error.strerror}") from error
    if "\0" in text:
        raise InputError(f"{file}: is UTF-16, or not text at all; save it as UTF-8")
    return text
