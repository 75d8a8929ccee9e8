"""Time searches on an index of a million lines, and a second run of `overtext index`.

    python benchmarks/search.py [--lines 1000000] [--keep FILE]

The lines are seeded and follow Zipf's law, as words do: 60% spelled words, of which 1% are misread,
25% Chinese, 5% Thai and 10% Korean, a thousand lines to a video. Each query opens the index afresh, as the
command does, and takes the best 100 hits. For scale, the first row is one pass of SQL's LIKE.
"""

import argparse
import os
import random
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

import overtext
from overtext.archive.store.database import transaction
from overtext.archive.store.entries import Entry, StoredLine
from overtext.archive.store.files import open_store
from overtext.archive.store.identity import Provenance, Stamp, stamp_of
from overtext.geometry import Box
from overtext.results import Role, Scan

LINES_PER_VIDEO = 1000
MISREAD_SHARE = 0.01
REPEATS = 5
UNCHANGED_FILES = 10_000
COMMON_WORDS = (
    "the you to a it and that of is in what we me this he for my on have your there do not be was know "
    "with but all so just here they like get about right out up go come want think now something"
)
RARER_WORDS = "morning station window fenêtre last train tomorrow government don't Brücke well-known الكتاب"
COMMON_HAN = "的我你是了不们这一他么在有个好来人那要会就什没到说吗为想能上去道她很看可知得过北京天气"
LETTER_WEIGHTS = [
    82,
    15,
    28,
    43,
    127,
    22,
    20,
    61,
    70,
    2,
    8,
    40,
    24,
    67,
    75,
    19,
    1,
    60,
    63,
    91,
    28,
    10,
    24,
    2,
    20,
    1,
]

QUERIES: list[tuple[str, str, dict[str, object]]] = [
    ("commonest word", "the", {}),
    ("rare word, without its accent", "fenetre", {}),
    ("no match", "zzzyzzx", {}),
    ("three common words", "the you to", {}),
    ("eight common words", "the you to a it and that of", {}),
    ("phrase of common words", '"to the you a the"', {}),
    ("one-letter prefix", "t*", {}),
    ("longer prefix", "ther*", {}),
    ("commonest Chinese character", "的", {}),
    ("two Chinese characters", "北京", {}),
    ("six common Chinese characters", "我的你是不了", {}),
    ("two Korean syllables", "가각", {}),
    ("compound, typed as one word", "dont", {}),
    ("phrase with other spellings", '"you dont know"', {}),
    ("umlaut, spelled out", "bruecke", {}),
    ("traditional characters", "天氣", {}),
    ("either of two words", "station OR window", {}),
    ("Thai word", "นามา", {}),
    ("Arabic word, without its article", "كتاب", {}),
    ("commonest word, rare role", "the", {"roles": [Role.TICKER]}),
    ("commonest word, one file", "the", {"file": "video-00007"}),
    ("commonest word, a folder", "the", {"file": "/archive/3"}),
    ("fuzzy word", "stati0n", {"fuzzy": True}),
    ("fuzzy long word", "govemmant", {"fuzzy": True}),
    ("fuzzy sentence", "the lest train tomorow morning", {"fuzzy": True}),
    ("fuzzy, common words", "that what this have there", {"fuzzy": True}),
    ("fuzzy Chinese", "北京的天气", {"fuzzy": True}),
    ("fuzzy, common Chinese", "我的你是不了", {"fuzzy": True}),
]


def zipf(random_source: random.Random, words: list[str]) -> Callable[[int], list[str]]:
    weights = list(accumulate(1 / rank for rank in range(2, len(words) + 2)))
    return lambda count: random_source.choices(words, cum_weights=weights, k=count)


def sentences(seed: int) -> Iterator[str]:
    source = random.Random(seed)

    def letters(count: int) -> str:
        return "".join(source.choices(string.ascii_lowercase, LETTER_WEIGHTS, k=count))

    def misread(word: str) -> str:
        place = source.randrange(len(word))
        return word[:place] + letters(1) + word[place + 1 :]

    invented = [letters(source.randint(3, 7) + source.randint(0, 5)) for _ in range(100_000)]
    spelled = zipf(source, COMMON_WORDS.split() + invented[:300] + RARER_WORDS.split() + invented[300:])
    han = zipf(source, [*COMMON_HAN, *map(chr, range(0x5000, 0x5000 + 4000))])
    hangul = zipf(source, [*map(chr, range(0xAC00, 0xAC00 + 1500))])
    thai = zipf(source, [*"านรอกเงมยลวดทสตะปบคหแพขจไชโใผศ"])
    while True:
        script, length = source.random(), source.randint(3, 12)
        if script < 0.6:
            yield " ".join(
                misread(word) if source.random() < MISREAD_SHARE else word for word in spelled(length)
            )
        elif script < 0.65:
            yield "".join(thai(4 * length))
        else:
            yield "".join((han if script < 0.9 else hangul)(length + 2))


def build(db: Path, lines: int) -> None:
    texts = sentences(seed=1)
    box = Box(300, 620, 980, 660)
    with open_store(db, create=True) as store:
        for video in range(lines // LINES_PER_VIDEO):
            roles = [Role.TICKER if video % 100 == 0 else Role.CAPTION] + [Role.SUBTITLE] * (
                LINES_PER_VIDEO - 1
            )
            entries = [
                Entry(StoredLine(3.0 * n, 3.0 * n + 2, box, role, 0.99, next(texts)))
                for n, role in enumerate(roles)
            ]
            origin = Provenance(
                Path(f"/archive/{video % 10}/video-{video:05}.mp4"), Stamp(video, 0), None, {}
            )
            store.save(origin, Scan("", 1280, 720, 3.0 * LINES_PER_VIDEO, ()), entries)


def report(name: str, query: str, run: Callable[[], int]) -> None:
    spent = []
    for _ in range(REPEATS):
        began = time.process_time()
        hits = run()
        spent.append(time.process_time() - began)
    print(f"| {name} | `{query}` | {hits} | {statistics.median(spent) * 1000:.0f} |", flush=True)


def count_by_like(db: Path) -> int:
    with open_store(db) as store:
        return store.connection.execute(
            "SELECT count(*) FROM lines WHERE reading LIKE '%fenêtre%'"
        ).fetchone()[0]


def time_second_run(folder: Path) -> None:
    """The whole command, start-up included, over files that the index already holds."""
    db = folder / "unchanged.db"
    with open_store(db, create=True) as store, transaction(store.connection, write=True):
        for number in range(UNCHANGED_FILES):
            video = folder / f"{number}.mp4"
            video.write_text(str(number))
            store.save(Provenance(video, stamp_of(video), None, {}), Scan("", 1280, 720, 60.0, ()), [])
    subprocess.run([sys.executable, "-m", "overtext", "index", folder, "--db", db], check=True)
    spent = os.times().children_user + os.times().children_system
    print(f"\nIndexing {UNCHANGED_FILES:,} unchanged files again took {spent:.1f} s of CPU.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="build the index here, or use the one that is here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        db = arguments.keep or Path(scratch, "index.db")
        if not db.exists():
            began = time.process_time()
            build(db, arguments.lines)
            print(f"Made and stored {arguments.lines:,} lines in {time.process_time() - began:.0f} s of CPU.")
        print(f"The index takes {db.stat().st_size / 1e6:.0f} MB.\n")
        print("| Query | Text | Hits | CPU ms |\n|---|---|--:|--:|")
        report("LIKE, without the index", "%fenêtre%", lambda: count_by_like(db))
        for name, query, options in QUERIES:
            report(name, query, lambda q=query, o=options: len(overtext.search(q, db=db, **o)))
        time_second_run(Path(scratch).resolve())


if __name__ == "__main__":
    main()
