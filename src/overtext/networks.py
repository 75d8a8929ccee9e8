"""RapidOCR's two networks on ONNX Runtime. The only home of either library.

Both are imported when a network is first made, which takes about half a second.
"""

import logging
import os
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from overtext.errors import MissingError
from overtext.media import Pixels

SHIPPED_DETECTOR = "PP-OCRv6_det_small.onnx"
SHIPPED_RECOGNISER = "PP-OCRv6_rec_small.onnx"
STRIP_HEIGHT = 48
"""Pixels. The recognisers take no other height."""
STEP_WIDTH = 8
"""Pixels of a strip for each step of a recogniser's output."""
DETECTOR_STRIDE = 32
"""Pixels. Each side of the detector's input is a multiple of this."""


def shipped_model(name: str) -> Path:
    return Path(str(files("rapidocr") / "models" / name))


def hub_address(script: str) -> tuple[str, str]:
    """Where RapidOCR publishes its recogniser for a script, and the file's SHA-256."""
    from rapidocr import EngineType, ModelType, OCRVersion
    from rapidocr.inference_engine.base import FileInfo, InferSession
    from rapidocr.utils.typings import TaskType

    wanted = FileInfo(EngineType.ONNXRUNTIME, OCRVersion.PPOCRV5, TaskType.REC, script, ModelType.MOBILE)
    entry = InferSession.get_model_url(wanted)
    return entry["model_dir"], entry["SHA256"]


class DetectionNetwork:
    def __init__(self, *, threads: int) -> None:
        settings = _settings(shipped_model(SHIPPED_DETECTOR), threads)
        from rapidocr.ch_ppocr_det import TextDetector

        self._session = TextDetector(settings).session

    def __call__(self, image: Pixels) -> Pixels:
        """For each pixel, the probability that it lies in the core of a line of text."""
        return self._session(_tensor(image))[0, 0]


class RecognitionNetwork:
    def __init__(self, model: Path, *, threads: int) -> None:
        settings = _settings(model, threads)
        from rapidocr.ch_ppocr_rec import TextRecognizer

        # Given a model with no list of characters, RapidOCR would download one.
        if "character" not in settings.session.get_modelmeta().custom_metadata_map:
            raise MissingError(f"{model} is not one of RapidOCR's recognisers: it lists no characters")
        recogniser = TextRecognizer(settings)
        self._session = recogniser.session
        self.alphabet: list[str] = ["", *recogniser.postprocess_op.character[1:]]
        """What each column of the output stands for. The first is the blank between characters."""

    def __call__(self, strip: Pixels) -> Pixels:
        """For each step along a strip, the probability of each entry of the alphabet."""
        return self._session(_tensor(strip))[0]


def _tensor(image: Pixels) -> Pixels:
    planes = [image] * 3 if image.ndim == 2 else cv2.split(image)
    tensor = np.array([planes], np.float32)
    tensor *= 2 / 255
    tensor -= 1
    return tensor


def _settings(model: Path, threads: int) -> Any:
    """RapidOCR's settings, with a session of our own: its default one takes every core and spins."""
    session = _session(model, threads)
    from omegaconf import OmegaConf
    from rapidocr import EngineType
    from rapidocr.utils.log import logger

    logger.setLevel(logging.CRITICAL)
    settings = {
        "engine_type": EngineType.ONNXRUNTIME,
        "session": session,
        "lang_type": "ch",
        "rec_batch_num": 1,
        "rec_img_shape": [3, STRIP_HEIGHT, STRIP_HEIGHT],
    }
    return OmegaConf.create(settings, flags={"allow_objects": True})


def _session(model: Path, threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the runtime loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Inputs differ in shape, so plans of their memory would only pile up.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # the runtime's errors share no narrower base
        raise MissingError(f"{model} is missing or is not an ONNX model") from error
