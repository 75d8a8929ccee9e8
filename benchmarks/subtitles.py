"""How exact `overtext subtitles` is with no options, and whether its confidence tells right from wrong.

    python benchmarks/subtitles.py [SEED...]

films.py makes the clips, and names the packages that it needs.
"""

import sys
import tempfile
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from films import FILMS, Film, Said, burn
from rapidfuzz.distance import Levenshtein

import overtext


@dataclass
class Tally:
    shown: int = 0
    written: int = 0
    found: int = 0
    exact_edges: int = 0
    characters: int = 0
    slips: int = 0
    perfect: int = 0
    right: list[overtext.Cue] = field(default_factory=list)
    wrong: list[overtext.Cue] = field(default_factory=list)

    def add(self, film: Film, truth: Sequence[Said], cues: Sequence[overtext.Cue]) -> None:
        self.shown, self.written = self.shown + len(truth), self.written + len(cues)
        unmatched = list(cues)
        for said in truth:
            wanted = spelling(said.text)
            self.characters += len(wanted)
            cue = next((cue for cue in unmatched if covers_half(cue, said)), None)
            if cue is None:
                self.slips += len(wanted)
                continue
            unmatched.remove(cue)
            slips = Levenshtein.distance(wanted, spelling(cue.text))
            allowed = film.fade + 0.5 / film.rate
            edges = (abs(cue.start - said.start) <= allowed) + (abs(cue.end - said.end) <= allowed)
            self.found, self.slips = self.found + 1, self.slips + slips
            self.exact_edges += edges
            self.perfect += edges == 2 and not slips
            (self.wrong if slips else self.right).append(cue)
        self.slips += sum(len(cue.text) for cue in unmatched)
        self.wrong += unmatched

    def row(self, name: str) -> str:
        shares = (
            self.perfect / max(self.shown, self.written),
            self.found / max(self.shown, self.written),
            self.exact_edges / (2 * self.shown),
            self.slips / self.characters,
        )
        return f"| {name} | {self.shown} | " + " | ".join(f"{share:.3f}" for share in shares) + " |"


def covers_half(cue: overtext.Cue, said: Said) -> bool:
    shared = min(cue.end, said.end) - max(cue.start, said.start)
    return 2 * shared >= max(cue.end, said.end) - min(cue.start, said.start)


def spelling(text: str) -> str:
    """Only the width of a punctuation mark is forgiven."""
    return unicodedata.normalize("NFKC", text)


def main(seeds: Sequence[int]) -> None:
    total = Tally()
    print("| Film | Cues | Perfect | Found | Exact frames | Character errors |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for film in FILMS:
            tally, path = Tally(), Path(scratch, "film.mp4")
            for seed in seeds:
                truth = burn(film, path, seed=seed)
                cues = overtext.subtitles(path).cues
                tally.add(film, truth, cues)
                total.add(film, truth, cues)
            print(tally.row(film.name), flush=True)
    print(total.row("All"), end="\n\n")
    for name, cues in (("right", total.right), ("wrong", total.wrong)):
        if cues:
            confidence, flagged = fmean(cue.confidence for cue in cues), sum(cue.doubtful for cue in cues)
            print(f"{len(cues)} {name} cues: mean confidence {confidence:.2f}, {flagged} flagged as doubtful")
    for cue in total.wrong:
        print(f"  wrong at {cue.confidence:.2f}: {cue.text!r}")


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or [1, 2])
