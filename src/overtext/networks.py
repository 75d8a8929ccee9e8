"""The networks, on ONNX Runtime. The only home of that library, which is imported on first use."""

import ctypes
import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakSet

import cv2
import numpy as np

from overtext.errors import MissingError
from overtext.media import Pixels
from overtext.protobuf import field, payloads

TRUNK_OUTPUT = "p2o.pd_op.add.51.0"
"""A tensor of the recogniser: 192 channels by 6 rows by a quarter of the strip's width."""
STRIP_HEIGHT = 48
"""Pixels. The recogniser takes no other height."""
STEP_WIDTH = 8
"""Pixels of a strip for each step of the recogniser's output."""
NARROWEST_STRIP = 128
"""Pixels. The recogniser learnt short words with grey beside them, and misreads a lone glyph without."""
WIDEST_PIECE, PIECE_CONTEXT = 2048, 160
"""Pixels. A longer strip, of over a hundred letters, is run in pieces, which bounds the memory it takes."""
FAINTEST_SYMBOL = 1e-4
"""Probability. A symbol that reaches it at no step of a line is left out."""
DETECTOR_STRIDE = 32
"""Pixels. Each side of the detector's input is a multiple of this."""
_GRAPH, _NOTES, _WEIGHTS = 7, 14, 5
"""ONNX's numbers for the fields model.graph, model.metadata_props and graph.initializer."""


class Shipped(NamedTuple):
    """A network that comes with RapidOCR."""

    name: str
    checksum: str
    """SHA-256. Our heads were fitted to one file, and our graphs name the weights within it."""
    graph: Path
    """The same network in 8-bit arithmetic, without its weights. `training.reader.quantising` writes it."""

    @property
    def path(self) -> Path:
        return Path(str(files("rapidocr") / "models" / f"{self.name}.onnx"))

    def in_full(self) -> bytes:
        content = self.path.read_bytes() if self.path.is_file() else b""
        if hashlib.sha256(content).hexdigest() != self.checksum:
            raise MissingError(f"{self.path} is missing or altered; install rapidocr 3.10 again")
        return content

    def in_8_bits(self) -> bytes:
        """Our graph, given the weights and any list of characters of the model that it was made from."""
        model = memoryview(self.in_full())
        [own] = payloads(model, _GRAPH)
        weights = [part for tensor in payloads(own, _WEIGHTS) for part in field(_WEIGHTS, tensor)]
        notes = [part for note in payloads(model, _NOTES) for part in field(_NOTES, note)]
        return b"".join([self.graph.read_bytes(), *field(_GRAPH, *weights), *notes])

    def open(self, threads: int) -> Any:
        session = open_session(self.path, threads, content=self.in_8_bits())
        _give_back_memory()
        return session


DETECTOR = Shipped(
    "PP-OCRv6_det_small",
    "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    Path(__file__).parent / "graphs" / "detector.onnx",
)
RECOGNISER = Shipped(
    "PP-OCRv6_rec_small",
    "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
    Path(__file__).parent / "graphs" / "recogniser.onnx",
)


class DetectionNetwork:
    def __init__(self, *, threads: int) -> None:
        self._session = DETECTOR.open(threads)

    def __call__(self, image: Pixels) -> Pixels:
        """For each pixel, the probability that it lies in the core of a line of text."""
        return self._session.run(None, {"x": image_tensor(image)})[0][0, 0]


class TrunkOutput(NamedTuple):
    symbols: Pixels
    """Places in the stock head's alphabet: of the blank, and of all that it has seen a sign of."""
    probabilities: Pixels
    """Of those, for each step. For all 18,000, a long line would take a hundred megabytes."""
    features: Pixels
    """For each half step."""


class Trunk:
    """The shipped recogniser, which also gives away the features that our heads read."""

    def __init__(self, *, threads: int) -> None:
        self._session = RECOGNISER.open(threads)
        characters = self._session.get_modelmeta().custom_metadata_map["character"]
        self.alphabet = ["", *characters.splitlines(), " "]
        """What each column of the stock head stands for. The first is the blank between characters."""

    def __call__(self, strip: Pixels) -> TrunkOutput:
        width = strip.shape[1]
        stride = width if width <= WIDEST_PIECE + 2 * PIECE_CONTEXT else WIDEST_PIECE
        pieces = [self._run(strip, start, min(width, start + stride)) for start in range(0, width, stride)]
        symbols = np.unique(np.concatenate([piece.symbols for piece in pieces]))
        steps = [np.zeros((len(piece.probabilities), len(symbols)), np.float32) for piece in pieces]
        for rows, piece in zip(steps, pieces, strict=True):
            rows[:, symbols.searchsorted(piece.symbols)] = piece.probabilities
        return TrunkOutput(symbols, np.vstack(steps), np.vstack([piece.features for piece in pieces]))

    def _run(self, strip: Pixels, start: int, stop: int) -> TrunkOutput:
        """For these columns of the strip."""
        before = min(start, PIECE_CONTEXT)
        piece = strip[:, start - before : stop + PIECE_CONTEXT]
        [probabilities], features = self._session.run(None, {"x": strip_tensor(piece)})
        first = before // STEP_WIDTH
        last = first + (stop - start) // STEP_WIDTH if stop < strip.shape[1] else len(probabilities)
        symbols = np.union1d(0, np.flatnonzero(probabilities[first:last].max(axis=0) > FAINTEST_SYMBOL))
        return TrunkOutput(
            symbols, probabilities[first:last, symbols], feature_rows(features, piece)[2 * first : 2 * last]
        )


def _give_back_memory() -> None:
    """Loading works through 100 MB, which the GNU C library would keep. Others have no such function."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def feature_rows(features: Pixels, strip: Pixels) -> Pixels:
    """The trunk's output with a row for every four pixels of the strip, and none for its padding."""
    return features.reshape(-1, features.shape[-1]).T[: 2 * strip.shape[1] // STEP_WIDTH]


def strip_tensor(strip: Pixels) -> Pixels:
    spare = max(0, NARROWEST_STRIP - strip.shape[1])
    return image_tensor(cv2.copyMakeBorder(strip, 0, 0, 0, spare, cv2.BORDER_CONSTANT, value=(128, 128, 128)))


def image_tensor(image: Pixels) -> Pixels:
    planes = [image] * 3 if image.ndim == 2 else cv2.split(image)
    tensor = np.array([planes], np.float32)
    tensor *= 2 / 255
    tensor -= 1
    return tensor


def open_session(model: Path, threads: int, *, content: bytes | None = None) -> Any:
    """`content` stands in for the file's own. The session also works in a process that is forked later."""
    return _ThreadedSession(model, threads, content) if threads > 1 else _open(model, threads, content)


class _ThreadedSession:
    """Stands in for a session. A fork copies that without its threads, so a child opens its own."""

    def __init__(self, model: Path, threads: int, content: bytes | None) -> None:
        self._arguments = model.absolute(), threads, content
        self._session = _open(model, threads, content)
        _threaded_sessions.add(self)

    def __getattr__(self, name: str) -> Any:
        self._session = self._session or _open(*self._arguments)
        return getattr(self._session, name)

    def abandon(self) -> None:
        # To free it, even at exit, is to wait for ever for its threads. One more reference prevents that.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))
        self._session = None


_threaded_sessions: WeakSet[_ThreadedSession] = WeakSet()


def _abandon_sessions() -> None:
    for session in _threaded_sessions:
        session.abandon()


if hasattr(os, "register_at_fork"):  # Windows cannot fork.
    os.register_at_fork(after_in_child=_abandon_sessions)


def save_folded(content: bytes, path: Path) -> None:
    """Write a model with all its constants worked out, in a form that suits every processor."""
    onnxruntime = _runtime()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath, options.log_severity_level = str(path), 3
    onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])


@cache
def _runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the runtime loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    # The networks take turns, so they share one pool of memory. Each would otherwise keep the most it used.
    pool = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    with suppress(RuntimeError):  # The calling program has made one.
        onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", *pool), None)
    return onnxruntime


def _open(model: Path, threads: int, content: bytes | None) -> Any:
    """By default a session would take every core, and spin."""
    onnxruntime = _runtime()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Inputs differ in shape, so plans of their memory would only pile up.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.use_env_allocators", "1")
    try:
        return onnxruntime.InferenceSession(
            content or str(model), options, providers=["CPUExecutionProvider"]
        )
    except Exception as error:  # the runtime's errors share no narrower base
        raise MissingError(f"{model} is missing or is not an ONNX model") from error
