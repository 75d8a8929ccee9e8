"""What `overtext coverage` flags, what it costs beside a bare decode, and whether its memory is flat.

    python benchmarks/screening.py [--seed N] [--clips N]

Half of the short clips have subtitles. The rest are the same pictures with no text laid over them.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import replace
from itertools import chain
from pathlib import Path

import runs
from films import FILMS, burn, repeat
from masks import looks

CLIP_SECONDS, FILM_MINUTES, MANY = 5, 5, (1000, 100_000)
INVISIBLE = "\\alpha&HFF&"


def coverage(rows: Path, *arguments: object) -> runs.Run:
    return runs.run(sys.executable, "-m", "overtext", "coverage", *arguments, "-o", rows, "--jobs", 1)


def short_clips(folder: Path, count: int, seed: int) -> None:
    clips = []
    for number, film in enumerate(looks(count // 2, seed)):
        for kind, look in ("text", film), ("clean", replace(film, tags=INVISIBLE, logo=False, news=False)):
            clips.append(folder / f"{kind}-{number}.mp4")
            burn(look, clips[-1], seed=seed, seconds=CLIP_SECONDS)
    cost = coverage(folder / "clips.jsonl", *clips).processor / sum(
        runs.decode(clip).processor for clip in clips
    )
    flagged = [json.loads(row)["overlay"] >= 0.5 for row in (folder / "clips.jsonl").read_text().splitlines()]
    print(f"{count // 2} clips with text: {sum(flagged[::2])} flagged; as many without: {sum(flagged[1::2])}")
    print(f"clips of {CLIP_SECONDS} s: {cost:.2f} x the processor time of a bare decode")


def film(folder: Path, seed: int) -> None:
    cues = burn(FILMS[0], minute := folder / "minute.mp4", seed=seed)
    whole = repeat(minute, FILM_MINUTES, folder / "film.mp4")
    cost = coverage(folder / "film.jsonl", whole).processor / runs.decode(whole).processor
    found, true = json.loads((folder / "film.jsonl").read_text())["time"], sum(b - a for a, b, _ in cues) / 60
    print(
        f"a film of {FILM_MINUTES} minutes: {cost:.2f} x; text {found:.2f} of the time, in truth {true:.2f}"
    )


def memory(folder: Path) -> None:
    """Listing, measuring and continuing. So that it takes only a minute, all clips but one are missing."""
    for count in MANY:
        names = chain([folder / "text-0.mp4"], (folder / f"missing-{number}.mp4" for number in range(count)))
        with (listed := folder / "list.txt").open("w") as file:
            file.writelines(f"{name}\n" for name in names)
        command = sys.executable, "-m", "overtext", "coverage", "--files-from", listed, "--jobs", 1
        rows = folder / f"{count}.csv"
        first, again = runs.run(*command, "-o", rows, exit_code=5), runs.run(*command, "-o", rows)
        print(f"{count} files: {first.megabytes:.0f} MB, and {again.megabytes:.0f} MB to continue")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clips", type=int, default=24)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        short_clips(Path(scratch), asked.clips, asked.seed)
        film(Path(scratch), asked.seed)
        memory(Path(scratch))


if __name__ == "__main__":
    main()
