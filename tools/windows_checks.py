"""The part of try-windows that runs on Windows, in a folder that holds copies of examples/ and docs/."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

os.environ["OVERTEXT_DB"] = str(Path("index.db").absolute())
failures = []


def overtext(command: str, *expected: str, status: int = 0) -> bytes:
    """Run it, and check that it ends with `status` and prints each expected text."""
    arguments = shlex.split(command.replace("\\", "\\\\"))
    run = subprocess.run([sys.executable, "-m", "overtext", *arguments], capture_output=True)
    said = " ".join((run.stdout + run.stderr).decode(errors="replace").split())
    right = run.returncode == status and all(" ".join(text.split()) in said for text in expected)
    report(f"overtext {command}", right and "Traceback" not in said, f"exit {run.returncode}: {said}")
    return run.stdout


def report(what: str, right: bool, details: object) -> None:
    print(f"ok    {what}" if right else f"WRONG {what}\n      {details!a}", flush=True)
    if not right:
        failures.append(what)


cookbook = Path("docs/cookbook.md").read_text("utf-8")
for command, shown in re.findall(r"^\$ overtext (.*)\n((?:(?!\$|```).*\n)*)", cookbook, re.MULTILINE):
    overtext(command, *shown.splitlines())

overtext('search "harb*"', "North Harbour")
shutil.copy("harbour.json", "film[1].json")
Path("film1.json").write_text("not the one")
rows = overtext("scan film[1].json --format csv", "North Harbour")
report("CSV rows end in CR LF", set(re.findall(rb"[\r\n]+", rows)) == {b"\r\n"}, rows)
overtext("subtitles film[*.json -o -", "lighthouse")
overtext(r"subtitles harbour.json -o Q:\harbour.srt", "no drive", status=3)

other_drive = Path(os.environ["TEMP"], "overtext-check")
shutil.rmtree(other_drive, ignore_errors=True)
(other_drive / "$RECYCLE.BIN").mkdir(parents=True)
shutil.copy("harbour.json", other_drive)
overtext(f"subtitles harbour.json {other_drive / 'harbour.json'} -o drives/")
report("each drive has its folder", len([*Path("drives").glob("?")]) == 2, [*Path("drives").rglob("*")])
for name in "a.jpg", "b.jpg", "$RECYCLE.BIN/c.jpg":
    shutil.copy("docs/result.jpg", other_drive / name)
overtext(f"detect {other_drive} --jobs 2", "b.jpg", "nets come home", "1 hidden")
os.environ["OVERTEXT_SEGMENT_SECONDS"] = "2"
overtext("subtitles examples/harbour.mp4 --end 4 --jobs 2 -o -", "The first boat leaves before sunrise.")

sys.exit(f"{len(failures)} wrong" if failures else 0)
