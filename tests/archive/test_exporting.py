import csv
import json
import os
from dataclasses import replace
from pathlib import Path

import pysubs2
import pytest
from PIL import Image, ImageDraw, ImageFont
from shelf import CORNER, LOWER_ROW, UPPER_ROW, in_turn, line, scan_of, unreadable

import overtext as library
from overtext.export.subtitle_files import render
from overtext.geometry import Box
from overtext.results import NearMiss, Role, Span

MISREAD, RIGHT = "Wbere is the captain?", "Where is the captain?"
BANNER = [Box(40, 60, 400, 85), Box(40, 90, 400, 115)]
STYLED = [
    replace(line("Orbit", 0, 20, role=Role.WATERMARK, box=CORNER), block=1, role_confidence=0.8),
    replace(line("The ferry", box=UPPER_ROW), block=2, script="Latn", italic=True, colour="#FFE628"),
    replace(line("is late."), block=2, script="Latn", italic=True, colour="#FFE628"),
    replace(line("North pier", 2, 9, role=Role.CAPTION, box=BANNER[0]), block=3, colour="#20C0FF"),
    replace(line("6:40 am", 2, 9, role=Role.CAPTION, box=BANNER[1]), block=3),
    replace(line(MISREAD, 4), block=4, script="Latn"),
    replace(line("Привет", 7), block=5, script="Cyrl"),
]


@pytest.fixture
def film(shelf):
    path = shelf.add("film.mp4", in_turn("The ferry is late.", MISREAD))
    shelf.correct(path, MISREAD, text=RIGHT)
    return path


@pytest.mark.parametrize("roles", [[], ["caption", "watermark"]])
def test_uncorrected_subtitles_are_those_of_the_scan(shelf, overtext, roles):
    facts = {"near_misses": [NearMiss(12, 13, "Hush.", LOWER_ROW)]}
    video, scan = shelf.add("a.mp4", STYLED, **facts), scan_of(STYLED, **facts)
    made = library.subtitles(replace(scan, source=str(video)), roles=["subtitle", *roles])
    assert library.indexed_subtitles(video, db=shelf.db, roles=["subtitle", *roles]) == made
    flags = [word for role in roles for word in ("--role", role)]
    assert overtext("export", video, "--db", shelf.db, "-o", "-", "--format", "ass", *flags).stdout == render(
        made, "ass"
    )


def test_json_and_csv_hold_the_corrections_and_leave_the_rest_as_scanned(shelf, overtext, tmp_path):
    video = shelf.add("a.mp4", STYLED)
    shelf.correct(video, MISREAD, text="Where is\nthe captain?", end=6.5)
    shelf.correct(video, "Orbit", dropped=True)
    assert overtext("export", video, "--db", shelf.db, "-o", tmp_path / "a.json").returncode == 0
    scan = library.load_scan(tmp_path / "a.json")
    assert [track for track in STYLED if track not in scan.tracks] == [STYLED[0], STYLED[5]]
    assert [(cue.start, cue.end, cue.text) for cue in library.subtitles(scan).cues] == shelf.cues(video)
    table = overtext(
        "export", video, "--db", shelf.db, "-o", "-", "--format", "csv", "--role", "subtitle"
    ).stdout
    texts = [row["text"] for row in csv.DictReader(table.splitlines())]
    assert texts == ["The ferry", "is late.", "Where is", "the captain?", "Привет"]


def test_a_long_corrected_row_wraps_in_ass(shelf, film, overtext):
    shelf.correct(film, RIGHT, text=" ".join([RIGHT] * 5), italic=True)
    written = pysubs2.SSAFile.from_string(
        overtext("export", film, "--db", shelf.db, "-o", "-", "--format", "ass").stdout
    )
    assert written.info["WrapStyle"] == "0" and r"\i1" in written[1].text


def test_the_export_command(shelf, film, overtext, tmp_path):
    assert RIGHT in overtext("export", film, "--db", shelf.db, "-o", "-").stdout
    assert overtext("export", film, "--db", shelf.db).returncode == 0
    assert overtext("export", film, "--db", shelf.db).returncode == 2
    assert pysubs2.load(str(film.with_suffix(".srt")))[1].text == RIGHT
    assert overtext("export", film, "--db", shelf.db, "-o", shelf.db, "-f", "--format", "srt").returncode == 2

    shelf.add("film.mkv", [line("Another.")]).unlink()
    overtext("export", shelf.folder, "--db", shelf.db, "-o", tmp_path / "out", "--format", "vtt")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["film.mkv.vtt", "film.mp4.vtt"]


@pytest.mark.parametrize(
    ("tracks", "lost", "code"),
    [
        ([line("Ahoy.", confidence=0.6), line("Orbit", role=Role.WATERMARK, box=CORNER)], [Span(10, 20)], 5),
        ([line("Ahoy."), unreadable(4)], [], 0),
        ([line("Ahoy."), unreadable(4), unreadable(7)], [], 5),
        ([unreadable(4)], [], 4),
    ],
    ids=["damaged", "a stray line", "mostly unreadable", "unreadable"],
)
def test_export_gives_the_notices_and_the_exit_code_of_subtitles(shelf, overtext, tracks, lost, code):
    video = shelf.add("a.mp4", tracks, lost=lost)
    library.save(scan_of(tracks, lost=lost), saved := video.with_suffix(".json"))
    exported, made = (
        overtext("export", video, "--db", shelf.db, "-o", "-"),
        overtext("subtitles", saved, "-o", "-"),
    )
    assert (exported.returncode, made.returncode, exported.stdout) == (code, code, made.stdout)
    assert exported.stderr == made.stderr.replace(str(saved), str(video))


def test_a_line_that_was_typed_in_is_no_longer_unreadable(shelf, overtext):
    video = shelf.add("a.mp4", [unreadable(4)])
    shelf.correct(video, None, text="Typed in.")
    done = overtext("export", video, "--db", shelf.db)
    assert done.returncode == 0 and "script" not in done.stderr


def test_an_export_of_some_roles_cannot_stand_for_the_whole_video(shelf, overtext, tmp_path):
    video = shelf.add("a.mp4", [line("Kept.", 1)])
    overtext("export", video, "--db", shelf.db, "--role", "caption", "-o", part := tmp_path / "part.json")
    [file] = library.index(part, db=shelf.db)
    assert "only a part" in str(file.error) and shelf.texts("kept") == ["Kept."]


def test_export_says_when_the_video_has_changed_but_not_when_it_was_only_touched(shelf, overtext):
    video = shelf.add("a.mp4", [line("Early.", 1)])
    os.utime(video, (0, 0))
    assert overtext("export", video, "--db", shelf.db, "-o", "-").returncode == 0
    shelf.put("a.mp4", [line("Early.", 5)])
    done = overtext("export", video, "--db", shelf.db, "-o", "-")
    assert done.returncode == 5 and "has changed since" in done.stderr and "Early." in done.stdout


@pytest.fixture
def folder(shelf, film):
    """With a picture, and a second video that has a banner."""
    shelf.add("news.mp4", STYLED)
    picture = Image.new("RGB", (320, 90), "white")
    ImageDraw.Draw(picture).text((20, 20), "Tide table", "black", ImageFont.load_default(40))
    picture.save(shelf.folder / "poster.png")
    shelf.index()
    return shelf.folder


def test_a_folder_makes_one_catalogue_with_its_pictures_and_corrections(shelf, folder, overtext, tmp_path):
    for name in "all.csv", "all.jsonl", "all.md":
        assert overtext("export", folder, "--db", shelf.db, "-o", tmp_path / name).returncode == 0
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 2 + len(STYLED) + 1 and rows[1]["text"] == RIGHT
    assert (rows[-1]["start"], rows[-1]["text"]) == ("", "Tide table")
    scans = [json.loads(row) for row in (tmp_path / "all.jsonl").read_text("utf-8").splitlines()]
    assert [(Path(scan["source"]).name, scan["duration"]) for scan in scans] == [
        ("film.mp4", 600),
        ("news.mp4", 600),
        ("poster.png", 0),
    ]
    notes = (tmp_path / "all.md").read_text("utf-8")
    assert RIGHT in notes and "Tide table" in notes
    assert overtext("export", folder, "--db", shelf.db, "-o", "-", "--format", "md").stdout == notes
    assert overtext("export", folder, "--db", shelf.db, "-o", tmp_path / "all.csv").returncode == 2


@pytest.mark.parametrize("output", [["all.json"], ["all.csv", "--format", "srt"]])
def test_other_formats_hold_one_video(shelf, film, overtext, tmp_path, output):
    shelf.add("news.mp4", STYLED)
    done = overtext("export", shelf.folder, "--db", shelf.db, "-o", tmp_path / output[0], *output[1:])
    assert done.returncode == 2 and "need a folder" in done.stderr


def test_search_with_no_query_lists_a_role_or_a_file(shelf, film, overtext):
    again = replace(STYLED[0], start=30, end=40, block=6)
    shelf.add("news.mp4", [*STYLED, again])
    assert shelf.texts(None, roles=["caption", "watermark"]) == ["Orbit", "North pier\n6:40 am"]
    assert shelf.texts(None, file=film) == ["The ferry is late.", RIGHT]
    listed = overtext("search", "--role", "subtitle", "--limit", 3, "--db", shelf.db)
    assert [row.split("  ")[-1] for row in listed.stdout.splitlines()][1:] == [RIGHT, "The ferry / is late."]
    assert "the first 3" in listed.stderr
    assert overtext("search", "--db", shelf.db).returncode == 2
