"""`overtext subtitles` against a bare decode and against OCR of sampled frames, and where its time goes.

Then `overtext scan` on a terminal that scrolls, against the time that it plays.

    python benchmarks/speed.py

Run it on a quiet machine. films.py makes the clips, and names the packages that it needs.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import json
import math
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import runs
from films import FILMS, burn, burn_terminal, repeat
from rapidocr import RapidOCR

import overtext
from overtext.detection.ink.network import InkNetwork
from overtext.media.video import Video
from overtext.tracking.transcriber import Transcriber
from overtext.tracking.watcher import Watcher

MINUTES, ROUNDS, TERMINAL_SECONDS = 5, 3, 30
STAGES = {
    "network": [(InkNetwork, "__call__")],
    "read": [(Transcriber, "take")],
    "follow": [(Watcher, "take"), (Watcher, "finish")],
}
"""Each stage's time leaves out that of the others within it. What lies outside them all is decoding."""


def shares_by_stage(video: Path) -> dict[str, float]:
    spent: Counter[str] = Counter()
    active, since = ["decode"], time.process_time()

    def account() -> None:
        nonlocal since
        spent[active[-1]] += time.process_time() - since
        since = time.process_time()

    def timed(stage: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            account()
            active.append(stage)
            result = method(*arguments, **keywords)
            account()
            active.pop()
            return result

        return call

    with ExitStack() as patches:
        for stage, methods in STAGES.items():
            for owner, name in methods:
                patches.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        overtext.subtitles(video, jobs=1)
    return {stage: seconds / spent.total() for stage, seconds in spent.items()}


def sampled_ocr_seconds(video: Path) -> float:
    """RapidOCR with its defaults on two whole frames a second, as most extractors work."""
    began, taken = time.perf_counter(), -1
    engine = RapidOCR(params={"Global.log_level": "critical"})
    with Video(video, threads=os.cpu_count() or 1) as opened:
        for frame in opened.frames():
            if math.floor(2 * frame.time) > taken:
                taken += 1
                engine(frame.colour())
    return time.perf_counter() - began


def report_terminal(path: Path) -> None:
    lines = burn_terminal(path, seconds=TERMINAL_SECONDS)
    result = path.with_suffix(".json")
    command = sys.executable, "-m", "overtext", "scan", path, "--jobs", 1, "--force", "-o", result
    seconds = median(runs.run(*command).seconds for _ in range(ROUNDS))
    texts = [track["text"] for track in json.loads(result.read_bytes())["tracks"]]
    print(f"Terminal, one core: {TERMINAL_SECONDS / seconds:.1f} times real time")
    print(f"  {len(texts)} tracks for {len(lines)} lines, of which {len({*texts} & {*lines})} read exactly")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        minute = Path(scratch, "minute.mp4")
        for film in FILMS[:3]:
            burn(film, minute, seed=1)
            video = repeat(minute, MINUTES, Path(scratch, "film.mp4"))
            rounds = [(runs.decode(video), runs.subtitles(video)) for _ in range(ROUNDS)]
            decode, ours = (median(run.seconds for run in side) for side in zip(*rounds, strict=True))
            print(f"{film.name}, {MINUTES} minutes: a bare decode takes {decode:.1f} s")
            print(f"  overtext subtitles: x{ours / decode:.2f}, {60 * MINUTES / ours:.0f} times real time")
            print(f"  RapidOCR on two frames a second: x{MINUTES * sampled_ocr_seconds(minute) / decode:.0f}")
            overtext.subtitles(minute, end=3, jobs=1)  # Loads the models, which is no stage's time.
            print(
                "  " + ", ".join(f"{stage} {share:.0%}" for stage, share in shares_by_stage(minute).items())
            )
        report_terminal(Path(scratch, "terminal.mp4"))


if __name__ == "__main__":
    main()
