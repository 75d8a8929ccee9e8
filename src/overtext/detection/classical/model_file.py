"""Classifiers on disk: a NumPy .npz of plain arrays with a format version. Nothing in one is ever run."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from zipfile import BadZipFile

import numpy as np

from overtext.errors import InputError, UsageError
from overtext.files import check_readable
from overtext.media import Pixels
from overtext.options import Method

FORMAT = 1
MOST_BYTES = 16_000_000
"""Unpacked. A hundred times what `overtext train` writes."""
LARGEST_WEIGHT = np.float32(1e12)
"""Far past any that training gives, and small enough that no sum overflows."""

Shapes = Mapping[str, tuple[int | str, ...]]
"""The axes of each array: a length, or a name that stands for the same length wherever it occurs."""


def shipped_model(method: Method, *, as_published: bool) -> Path:
    return Path(__file__).parents[1] / "models" / f"{method}{'-as-published' * as_published}.npz"


def write_model(path: Path, arrays: Mapping[str, Pixels], method: Method, *, as_published: bool) -> None:
    weights = {name: np.asarray(array, np.float32) for name, array in arrays.items()}
    with path.open("wb") as file:
        np.savez(
            file, allow_pickle=False, format=FORMAT, method=method.value, as_published=as_published, **weights
        )


def read_model(path: Path, shapes: Shapes, method: Method, *, as_published: bool) -> dict[str, Pixels]:
    """The arrays that `shapes` names, once the file has proved to be a sound model for this use."""
    arrays = _read_arrays(path)
    version, made_for, published = (
        arrays[name].tolist() if name in arrays else None for name in ("format", "method", "as_published")
    )
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path}: model format {version} is newer than this Overtext reads; upgrade Overtext"
        )
    if version != FORMAT or made_for not in (Method.ADABOOST, Method.SVM) or not isinstance(published, bool):
        raise InputError(f"{path}: not a model made by `overtext train`")
    if (made_for, published) != (method, as_published):
        flag = "with" if published else "without"
        raise UsageError(f"{path}: this model is for --method {made_for}, {flag} --as-published")

    lengths: dict[int | str, int] = {}
    for name, axes in shapes.items():
        array = arrays.get(name)
        if array is None or array.dtype.kind != "f" or array.ndim != len(axes) or not array.size:
            raise InputError(f"{path}: damaged model: {name} is missing or of the wrong kind")
        for axis, length in zip(axes, array.shape, strict=True):
            if length != (axis if isinstance(axis, int) else lengths.setdefault(axis, length)):
                raise InputError(f"{path}: damaged model: {name} has the wrong shape, {array.shape}")
        if not (np.abs(array) <= LARGEST_WEIGHT).all():
            raise InputError(f"{path}: damaged model: {name} holds values that no training gives")
    return {name: arrays[name] for name in shapes}


def _read_arrays(path: Path) -> dict[str, Pixels]:
    check_readable(path)
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            if archive.zip and sum(member.file_size for member in archive.zip.infolist()) > MOST_BYTES:
                raise InputError(f"{path}: a model may hold at most {MOST_BYTES // 10**6} MB")
            return {name: np.asarray(archive[name]) for name in archive.files}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (BadZipFile, zlib.error, ValueError, EOFError, MemoryError, RuntimeError, TokenError) as error:
        raise InputError(f"{path}: not a model made by `overtext train`, or a damaged one") from error
