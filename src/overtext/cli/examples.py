"""The examples that end each command's help. Each is a command's arguments, and what it does."""

from collections.abc import Mapping
from typing import Any

EXAMPLES = {
    "scan": {
        "scan talk.mp4": "print a table of all its text",
        "scan talk.mp4 -o notes.md": "write its slides as notes",
        "scan videos/ -o text.csv": "list a folder's text in one file",
    },
    "subtitles": {
        "subtitles film.mp4": "write film.srt",
        "subtitles film.mkv --stream en": "read its English subtitle streams",
        "subtitles films/ -o subs/ --format ass": "write a file for each video",
    },
    "detect": {
        "detect photo.jpg": "print a table of its text",
        "detect photos/ -o text.json": "list a folder's text in one file",
    },
    "mask": {
        "mask clip.mp4": "write clip.mask.mkv",
        "mask clip.mp4 --role subtitle -o masks/": "write a PNG for each frame",
    },
    "coverage": {"coverage clips/ -o coverage.csv": "write a row for each clip"},
    "index": {"index videos/": "add the files that are new or have changed"},
    "search": {
        "search north harbour": "find text that has both words",
        "search --role caption --file news.mp4": "list the captions of one video",
    },
    "review": {"review film.mp4": "scan it, and open it in the browser"},
    "serve": {"serve --db archive.db": "open this index in the browser"},
    "export": {
        "export film.mp4 -o film.srt": "write its subtitles, as corrected",
        "export videos/ --role caption -o all.csv": "write a spreadsheet of the captions",
    },
    "forget": {"forget videos/ --missing": "remove the entries of deleted files"},
    "train": {"train labelled/ --method svm -o svm.npz": "fit on your own pictures"},
    "evaluate": {"evaluate labelled/ --draw mistakes/": "print scores, and draw the mistakes"},
}
FIRST_STEPS = {
    "subtitles film.mp4": "write its burned-in subtitles to film.srt",
    "scan film.mp4": "list all the text in a video",
    "detect photo.jpg": "list the text in a picture",
}


def write_examples(formatter: Any, examples: Mapping[str, str]) -> None:
    """Rows are never wrapped, so that each can be copied whole."""
    width = max(map(len, examples))
    with formatter.section("Examples"):
        for arguments, effect in examples.items():
            formatter.write(f"  overtext {arguments:{width}}  # {effect}\n")
