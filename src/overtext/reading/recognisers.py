"""Where RapidOCR's recogniser for a script comes from: a folder that the user names, or its hub."""

import hashlib
import os
import shutil
import urllib.request
from http.client import HTTPException
from pathlib import Path

from platformdirs import user_cache_path

from overtext.errors import MissingError, OutputError
from overtext.files import atomic_output
from overtext.networks import hub_address

OFFLINE_SETTING = "OVERTEXT_OFFLINE"
PATIENCE = 10
"""Seconds of silence after which the hub is taken to be out of reach."""


def file_name(script: str) -> str:
    return f"{script}_PP-OCRv5_rec_mobile.onnx"


def find_recogniser(script: str, folder: Path | None) -> Path:
    """Raises a MissingError that says why not. With a `folder`, the hub is never asked."""
    if folder is not None:
        # RapidOCR has spelt these names in more than one way.
        found = sorted(folder.glob(f"{script}_*rec*.onnx"), reverse=True)
        if not found:
            raise MissingError(f"{folder} holds no {file_name(script)}")
        return found[0]
    cached = user_cache_path("overtext") / "models" / file_name(script)
    if not cached.is_file():
        if os.environ.get(OFFLINE_SETTING):
            raise MissingError(f"{OFFLINE_SETTING} forbids downloading {cached.name}")
        _download(*hub_address(script), cached)
    return cached


def _download(address: str, checksum: str, path: Path) -> None:
    """RapidOCR's own downloader does not check what it fetched, and leaves half a file on failure."""
    try:
        with (
            urllib.request.urlopen(address, timeout=PATIENCE) as response,
            atomic_output(path, force=True) as partial,
        ):
            with partial.open("wb") as file:
                shutil.copyfileobj(response, file)
            if hashlib.sha256(partial.read_bytes()).hexdigest() != checksum:
                raise MissingError(f"{path.name} came from RapidOCR's hub with the wrong checksum")
    except (OSError, HTTPException, OutputError) as error:
        raise MissingError(f"{path.name} could not be downloaded from RapidOCR's hub ({error})") from error
