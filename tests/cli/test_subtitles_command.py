"""`overtext subtitles`: what it writes where, and what it tells the user."""

import os
import shutil
import sys

import pytest
from counter import cut_off, overwrite
from film import SRT, make_film

from overtext import Box, MissingError, NearMiss, Role, Scan, Track, UsageError, save, subtitles
from overtext.cli.destinations import destinations
from overtext.media.video import VIDEO_SUFFIXES
from overtext.tracking import engine

FIRST_CUE = SRT[: SRT.index("2\n")]
ROW, ROW_ABOVE, CORNER = Box(200, 310, 440, 334), Box(220, 280, 420, 304), Box(560, 10, 630, 30)
HELLO = Track(1.0, 2.0, ROW, Role.SUBTITLE, 0.99, "Hello")
LOGO = Track(0.0, 9.0, CORNER, Role.WATERMARK, 0.99, "TV 5")
FOREIGN = Track(3.0, 4.5, ROW, Role.SUBTITLE, 0.2, None, unreadable=True)


@pytest.fixture
def export(overtext, tmp_path):
    """Run the command on a saved scan of these tracks."""

    def run(tracks, *arguments, engine="RapidOCR"):
        save(Scan("a.mp4", 640, 360, 9.0, tuple(tracks), engine), tmp_path / "a.json", force=True)
        return overtext("subtitles", tmp_path / "a.json", *arguments)

    return run


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    return make_film(tmp_path_factory.mktemp("short") / "short.mp4", seconds=3, rate=5)


def test_the_file_lands_beside_the_video_and_is_kept(overtext, film, tmp_path):
    video = shutil.copy(film, tmp_path / '第1集 it\'s "final" [v2] 100%d.TS')
    result = overtext("subtitles", video)
    output = video.with_suffix(".srt")
    assert (result.returncode, result.stdout, output.read_text()) == (0, "", SRT)
    assert f"3 cues, saved as {output}" in result.stderr

    output.write_text("corrected")
    result = overtext("subtitles", video)
    assert (result.returncode, output.read_text(), "--force" in result.stderr) == (2, "corrected", True)
    assert overtext("subtitles", video, "--force", "--end", 3).returncode == 0
    assert output.read_text() == FIRST_CUE


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_a_name_that_is_not_unicode(overtext, short, tmp_path):
    video = shutil.copy(short, tmp_path / os.fsdecode(b"caf\xe9\x1b[2J.mp4"))
    result = overtext("scan", video, "-o", tmp_path)
    assert (result.returncode, "\x1b" in result.stderr) == (0, False)
    assert overtext("subtitles", video.with_suffix(".json"), "-o", "-").stdout == FIRST_CUE


def test_a_folder_of_mixed_sizes_with_one_bad_file(overtext, short, tmp_path):
    (videos := tmp_path / "videos" / "extras").mkdir(parents=True)
    shutil.copy(short, videos.parent / "a.mp4")
    make_film(videos.parent / "a.mkv", seconds=3, rate=5, size=(300, 400))
    shutil.copy(short, videos / "a.mp4")
    (videos.parent / "0 broken.mp4").write_text("no video")
    command = ("subtitles", videos.parent, "-j", 1, "-o", out := tmp_path / "out")

    result = overtext(*command)
    assert (result.returncode, "0 broken.mp4: is not a video" in result.stderr) == (5, True)
    written = {path.relative_to(out).as_posix(): path.read_text() for path in out.rglob("*.srt")}
    assert written == dict.fromkeys(["a.mp4.srt", "a.mkv.srt", "extras/a.srt"], FIRST_CUE)
    assert overtext(*command).stderr.count("skipped") == 3


def test_outputs_never_collide_even_one_at_a_time(tmp_path):
    videos = [tmp_path / name for name in ("a.mp4", "A.mkv", "a.mp4.mkv", "b.mp4")]
    for video in videos:
        video.touch()
    together = destinations(videos, videos, None, ".srt", VIDEO_SUFFIXES)
    assert [path.name for path in together.values()] == ["a.mp4.srt", "A.mkv.srt", "a.mp4.mkv.srt", "b.srt"]
    assert all(destinations([v], [v], None, ".srt", VIDEO_SUFFIXES) == {v: together[v]} for v in videos)


def test_damage_keeps_what_is_readable_and_names_the_rest(overtext, tmp_path):
    whole = make_film(tmp_path / "whole.mp4", container_options={"movflags": "faststart"}, options={})
    result = overtext("subtitles", overwrite(whole, tmp_path / "holed.mp4", 0.42, 0.2), "-o", "-")
    assert result.returncode == 5 and result.stdout.startswith(FIRST_CUE)
    assert result.stdout.endswith(SRT[SRT.rindex("00:00:09") :])
    assert "text may be lost at 0:04." in result.stderr and "-0:08.00" in result.stderr
    assert "doubtful" in result.stderr and "0:03.20-" in result.stderr

    result = overtext("subtitles", cut_off(whole, tmp_path / "cut.mp4", 0.7), "-o", "-")
    assert (result.returncode, result.stdout) == (5, SRT[: SRT.index("3\n")])
    assert result.stderr.endswith("-0:12.00\n")


@pytest.mark.parametrize(("failure", "status"), [(MissingError("no model"), 4), (RuntimeError("a fault"), 1)])
def test_a_broken_engine_is_an_error_never_an_empty_file(
    overtext, short, tmp_path, monkeypatch, failure, status
):
    def fail(*arguments, **keywords):
        raise failure

    monkeypatch.setattr(engine, "scan_segment", fail)
    result = overtext("subtitles", short, "-o", tmp_path / "a.srt")
    assert (result.returncode, list(tmp_path.iterdir())) == (status, [])
    assert str(failure) in result.stderr


def test_no_subtitles_is_said_and_is_no_failure(export, tmp_path):
    result = export([LOGO])
    assert (result.returncode, (tmp_path / "a.srt").exists()) == (0, False)
    assert "no subtitles found" in result.stderr


def test_one_line_says_what_was_left_out_and_role_includes_it(export):
    result = export([HELLO, LOGO], "-o", "-")
    assert "TV 5" not in result.stdout
    assert "left out 1 watermark line; to include it, add --role watermark\n" in result.stderr
    assert result.stderr.endswith("no cue is doubtful\n")
    result = export([HELLO, LOGO], "-o", "-", "--role", "watermark", "--format", "txt")
    assert (result.stdout, "left out" in result.stderr) == ("TV 5\n\nHello\n\n", False)


def test_doubtful_cues_are_listed_with_their_times(export):
    result = export([HELLO, Track(3.0, 4.5, ROW, Role.SUBTITLE, 0.4, "b1urred")])
    assert result.stderr.endswith(
        "1 doubtful cue to check, with the confidence of each:\n  0:03.00-0:04.50  0.40  b1urred\n"
    )


def test_an_unreadable_script_names_lang_and_writes_no_nonsense(export, tmp_path):
    result = export([FOREIGN])
    assert (result.returncode, (tmp_path / "a.srt").exists()) == (4, False)
    assert "--lang" in result.stderr and "0:03.00-0:04.50" in result.stderr
    result = export([HELLO, FOREIGN], "-o", "-", "--format", "txt")
    assert (result.stdout, "--lang" in result.stderr) == ("Hello\n\n", True)


def test_keep_takes_one_language_of_two(export):
    both = [Track(1.0, 2.0, ROW_ABOVE, Role.SUBTITLE, 0.99, "你好"), HELLO]
    for keep, text in [((), "你好\nHello"), (("--keep", "zh"), "你好"), (("--keep", "en"), "Hello")]:
        assert export(both, "-o", "-", "--format", "txt", *keep).stdout == f"{text}\n\n"
    assert export(both, "--keep", "klingon").returncode == 2


@pytest.mark.parametrize(("name", "opening"), [("b.vtt", "WEBVTT"), ("b.ass", "[Script"), ("b.txt", "Hello")])
def test_the_suffix_chooses_the_format(export, tmp_path, name, opening):
    assert export([HELLO], "-o", tmp_path / name).returncode == 0
    assert (tmp_path / name).read_text().startswith(opening)


def test_a_saved_scan_cannot_be_scanned_differently(export, tmp_path):
    assert export([HELLO], "--lang", "ko").returncode == 2
    with pytest.raises(UsageError, match="already made"):
        subtitles(tmp_path / "a.json", lang="ko")
    unread = export([Track(1.0, 2.0, ROW, Role.SUBTITLE, 0.9)], engine=None)
    assert (unread.returncode, "--no-read" in unread.stderr) == (3, True)


def test_outputs_mirror_the_named_folder_whatever_it_holds(tmp_path):
    films, out = tmp_path / "films", tmp_path / "out"
    (films / "s1").mkdir(parents=True)
    episode = films / "s1" / "ep1.mp4"
    assert destinations([episode], [films], out, ".srt", VIDEO_SUFFIXES) == {episode: out / "s1" / "ep1.srt"}


@pytest.mark.parametrize("tracks", [(), (HELLO,)])
def test_near_misses_are_listed(overtext, tmp_path, tracks):
    misses = NearMiss(3.0, 4.0, "Well?", ROW), NearMiss(5.0, 6.5, None, ROW)
    save(Scan("a.mp4", 640, 360, 9.0, tracks, "an engine", near_misses=misses), tmp_path / "a.json")
    result = overtext("subtitles", tmp_path / "a.json")
    assert result.returncode == 0
    assert result.stderr.endswith(
        "  0:03.00-0:04.00  Well?\n  0:05.00-0:06.50  (strokes that could not be read)\n"
    )


def test_slides_with_no_subtitles_are_sent_to_the_record(export):
    slide = Track(0.0, 9.0, ROW_ABOVE, Role.CAPTION, 0.99, "Tides")
    assert "--format md" in export([slide]).stderr
    assert "--format md" not in export([slide, HELLO]).stderr + export([LOGO], "-f").stderr


def test_a_link_that_loops_costs_only_itself(overtext, short, tmp_path):
    (folder := tmp_path / "films").mkdir()
    (folder / "good.mp4").symlink_to(short)
    (folder / "loop.mp4").symlink_to("loop.mp4")
    done = overtext("subtitles", folder, "--jobs", 1)
    assert done.returncode == 5 and "loop.mp4" in done.stderr and (folder / "good.srt").exists()
