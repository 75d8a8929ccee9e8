"""Streams within videos, through the command. FFmpeg's own program puts the files together."""

import pysubs2
import pytest
from counter import without_tables
from discs import Piece, Show, one_by_one, write_idx, write_sup
from system import ffmpeg

import overtext as library

BLANK = "-f", "lavfi", "-i", "color=s=160x96:r=5:d=20"
LATE = [Show(12, 13, [Piece("One")]), Show(15, 16.5, [Piece("Two")])]
SRT = "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}Un <i>très</i> bon\njour\n\n"
SRT += "2\n00:00:03,000 --> 00:00:04,000\n<i>Non</i>\n\n"


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    write_sup(folder / "a.sup", LATE)
    write_idx(folder / "a.idx", {"en": LATE})
    write_sup(folder / "signs.sup", one_by_one(["Exit"]))
    (folder / "a.srt").write_text(SRT, "utf-8")
    inputs = [word for name in ("signs.sup", "a.sup", "a.srt") for word in ("-i", folder / name)]
    maps = [word for n in range(4) for word in ("-map", n)]
    languages = [
        word
        for n, tag in enumerate(["eng", "eng", "fre"])
        for word in (f"-metadata:s:s:{n}", f"language={tag}")
    ]
    flags = "-disposition:s:0", "forced+default", "-disposition:s:1", 0, "-disposition:s:2", 0
    ffmpeg("-copyts", *BLANK, *inputs, *maps, "-c:s", "copy", *languages, *flags, folder / "film.mkv")
    return folder


@pytest.fixture
def film(parts, tmp_path):
    (path := tmp_path / "film.mkv").write_bytes((parts / "film.mkv").read_bytes())
    return path


@pytest.mark.parametrize(
    ("name", "source", "codec"),
    [
        ("a.m2ts", "a.sup", "copy"),
        ("a.ts", "a.idx", "dvbsub"),
        ("a.mp4", "a.idx", "dvdsub"),
    ],
)
def test_each_container_gives_the_times_that_a_player_shows(parts, tmp_path, name, source, codec):
    streams = "-i", parts / source, "-map", 0, "-map", 1, "-c:s", codec
    ffmpeg("-copyts", *BLANK, *streams, "-bf", 0, tmp_path / name)
    cues = library.subtitles(tmp_path / name, stream=1, jobs=1).cues
    assert [cue.text for cue in cues] == ["One", "Two"]
    assert [time for cue in cues for time in (cue.start, cue.end)] == pytest.approx(
        [12, 13, 15, 16.5], abs=0.02
    )


def test_a_vob_whose_first_cue_comes_late(parts, tmp_path):
    """Its video begins half a second into its clock, and it has no palette."""
    ffmpeg(*BLANK, "-flags", "+low_delay", "-c:v", "mpeg2video", path := tmp_path / "a.vob")
    path.write_bytes(path.read_bytes() + (parts / "a.sub").read_bytes())
    cues = library.subtitles(path, stream=1, jobs=1).cues
    assert [(cue.text, cue.start, cue.colour) for cue in cues] == [("One", 11.5, None), ("Two", 14.5, None)]


def test_joined_recordings_keep_the_clock_running(parts, tmp_path):
    ffmpeg(
        "-copyts",
        *BLANK,
        "-i",
        parts / "a.sup",
        "-map",
        0,
        "-map",
        1,
        "-c:s",
        "copy",
        path := tmp_path / "a.m2ts",
    )
    path.write_bytes(2 * path.read_bytes())
    starts = [cue.start for cue in library.subtitles(path, stream=1, jobs=1).cues]
    assert starts == pytest.approx([12, 15, 32, 35], abs=0.02)


def test_all_streams_are_named_as_players_expect(overtext, film):
    assert overtext("subtitles", film, "--stream", "all", "-j", 1).returncode == 0
    texts = {
        path.name: [event.text for event in pysubs2.load(path)] for path in film.parent.glob("*.en*.srt")
    }
    assert texts == {"film.en.forced.srt": ["Exit"], "film.en.srt": ["One", "Two"]}
    assert (film.parent / "film.fr.srt").read_text("utf-8") == SRT
    assert overtext("subtitles", film, "--stream", "fra").returncode == 2
    (film.parent / "film.fr.srt").unlink()
    again = overtext("subtitles", film.parent, "--stream", "all")
    assert again.returncode == 0 and again.stderr.count("saved as") == 1


def test_with_nothing_burned_in_the_whole_picture_stream_is_read(overtext, film):
    run = overtext("subtitles", film, "--end", 14, "--start", 11, "-j", 1)
    listing, reading = run.stderr.split("has no burned-in subtitles, so stream 2 (en, PGS) is read")
    assert "3  fr   text" in listing and "1  en   PGS     default, forced" in listing and "1 cue" in reading
    assert "One" in film.with_suffix(".srt").read_text()


def test_python_has_the_same_choices(film):
    assert [(each.language, each.kind) for each in library.subtitle_streams(film)][1:] == [
        ("en", "PGS"),
        ("fr", "text"),
    ]
    assert [each.stream.number for each in library.subtitles(film, stream="all", jobs=1)] == [1, 2, 3]
    assert library.subtitles(film, stream="en", jobs=1).stream.number == 2
    assert [cue.text for cue in library.subtitles(film, forced=True, jobs=1).cues] == ["Exit"]


def test_a_text_stream_keeps_its_words_and_loses_its_drawings(tmp_path):
    file = pysubs2.SSAFile()
    file.styles["Sign"] = pysubs2.SSAStyle(
        primarycolor=pysubs2.Color(255, 0, 0), alignment=pysubs2.Alignment(8)
    )
    for text, style in (r"{\p1}m 0 0 l 9 9", "Default"), *[(r"{\blur2}Shop,\Nshut", "Sign")] * 2:
        file.append(pysubs2.SSAEvent(1000, 2000, text, style=style))
    file.save(tmp_path / "a.ass")
    ffmpeg("-i", tmp_path / "a.ass", "-c", "copy", "-f", "matroska", tmp_path / "a.mks")
    [cue] = library.subtitles(tmp_path / "a.mks").cues
    assert (cue.text, cue.top, cue.colour, cue.start) == ("Shop,\nshut", True, "#FF0000", 1)


def test_a_cut_off_file_is_done_in_part(overtext, film):
    film.write_bytes(film.read_bytes()[: film.stat().st_size * 3 // 4])
    run = overtext("subtitles", film, "--stream", 3, "-o", "-")
    assert run.returncode == 5 and "jour" in run.stdout and "cut off" in run.stderr


def test_a_folder_with_a_pair_a_lone_idx_and_a_named_language(overtext, tmp_path):
    write_idx(tmp_path / "pair.idx", {"de": one_by_one(["Ja"]), "en": one_by_one(["Yes"])})
    write_idx(tmp_path / "lone.idx", {"en": one_by_one(["No"])}).with_suffix(".sub").unlink()
    write_sup(tmp_path / "b.en.sup", one_by_one(["Maybe"]))
    run = overtext("subtitles", tmp_path, "--stream", "en", "-j", 1)
    assert run.returncode == 5 and "lone.sub, which is missing" in run.stderr
    assert "passed over" not in run.stderr
    assert {path.name: pysubs2.load(path)[0].text for path in tmp_path.glob("*.srt")} == {
        "pair.en.srt": "Yes",
        "b.en.srt": "Maybe",
    }
    assert "Ja" in overtext("subtitles", tmp_path / "pair.sub", "-o", "-").stdout


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        (["--stream", "de"], 3, "it has stream 1 (en, PGS, forced), stream 2"),
        (["--stream", "0"], 2, "a number from 1"),
        (["--stream", "all", "-o", "-"], 2, "one stream"),
        (["--plain", "--format", "ass"], 2, "--plain is for SRT"),
    ],
)
def test_a_wrong_choice_names_its_cause(overtext, film, options, code, cause):
    run = overtext("subtitles", film, *options)
    assert run.returncode == code and cause in run.stderr


def test_a_stream_that_was_cut_out_of_a_broadcast_without_its_tables(parts, tmp_path, overtext):
    ffmpeg("-i", parts / "a.idx", "-c:s", "dvbsub", "-streamid", "0:41", whole := tmp_path / "whole.ts")
    path = without_tables(whole, tmp_path / "a.ts", stream_id=41)
    assert [cue.text for cue in library.subtitles(path, jobs=1).cues] == ["One", "Two"]
    assert "has subtitles only" in overtext("scan", path).stderr
