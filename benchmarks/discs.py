"""Overtext and Tesseract on the pictures of one subtitle stream: wrong cues, and processor time.

    python benchmarks/discs.py STREAM ANSWERS.srt LANGUAGE

STREAM is a file whose first subtitle stream has pictures. ANSWERS.srt has the right text for any number of
its cues, which are matched by their start. LANGUAGE is Tesseract's name for it, as fra or tha+eng. Overtext
is told none. Both read the whole stream on one core.

Tesseract gets every help. Each picture is handed to it as black glyphs on white, with no outline, and all of
them in one run, so its model loads once. The time for making those pictures is not counted against it. Each
"|" that it writes is taken for an "I", as the usual tools do.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OMP_THREAD_LIMIT="1", OPENBLAS_NUM_THREADS="1")

import subprocess
import sys
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pysubs2

from overtext import StreamKind, subtitle_streams
from overtext.media.subtitles.demuxing import demux
from overtext.media.subtitles.pictures import decode_pictures
from overtext.streams.ink import ink_of

SAME_START = 60
"""Milliseconds."""
BORDER = 12
"""Pixels of white, which Tesseract needs around text."""

Texts = dict[int, str]
"""By their start in milliseconds."""


def timed(*command: object) -> tuple[str, float]:
    """A program's output, and the processor seconds that it took, with its start."""
    before = os.times()
    run = subprocess.run(list(map(str, command)), check=True, capture_output=True, encoding="utf-8")
    return run.stdout, sum(os.times()[2:4]) - sum(before[2:4])


def by_overtext(stream: Path) -> tuple[Texts, float]:
    options = "--stream", 1, "--jobs", 1, "--plain", "-o", "-"
    written, seconds = timed(sys.executable, "-m", "overtext", "subtitles", stream, *options)
    return {cue.start: cue.plaintext for cue in pysubs2.SSAFile.from_string(written)}, seconds


def by_tesseract(stream: Path, language: str) -> tuple[Texts, float]:
    [demuxed] = demux(stream, subtitle_streams(stream)[:1])
    displays = decode_pictures(demuxed, str(stream)).displays
    with TemporaryDirectory() as folder:
        pictures = [Path(folder, f"{number}.png") for number in range(len(displays))]
        for display, picture in zip(displays, pictures, strict=True):
            ink = ink_of(display, by_shape=demuxed.stream.kind == StreamKind.VOBSUB).levels
            left, top, width, height = cv2.boundingRect(ink)
            cv2.imwrite(str(picture), 255 - np.pad(ink[top : top + height, left : left + width], BORDER))
        (listing := Path(folder, "pictures.txt")).write_text("\n".join(map(str, pictures)))
        pages, seconds = timed(
            "tesseract", listing, "-", "-l", language, "--psm", 6, "-c", "tessedit_do_invert=0"
        )
    return dict(
        zip(
            (round(each.start * 1000) for each in displays), pages.replace("|", "I").split("\f"), strict=False
        )
    ), seconds


def tidy(text: str) -> list[list[str]]:
    """Rows of words. Neither curly quotes nor the composition of accents counts as a difference."""
    plain = unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’“”", "''\"\""))
    return [row.split() for row in plain.splitlines() if row.strip()]


def main(stream: str, answers: str, language: str) -> None:
    right = {cue.start: cue.plaintext for cue in pysubs2.load(answers, "utf-8-sig")}
    print(f"{'':10} {'Cues':>5} {'Wrong':>6} {'but for spaces':>15} {'Seconds':>8}")
    runs = {"Overtext": by_overtext(Path(stream)), "Tesseract": by_tesseract(Path(stream), language)}
    for name, (texts, seconds) in runs.items():
        wrong = beyond_spaces = 0
        for start, text in right.items():
            read = next((texts[time] for time in texts if abs(time - start) <= SAME_START), "")
            wrong += tidy(read) != tidy(text)
            beyond_spaces += [*map("".join, tidy(read))] != [*map("".join, tidy(text))]
        print(f"{name:10} {len(right):5} {wrong:6} {beyond_spaces:15} {seconds:8.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
