"""What is no video gets one line that names the cause, and opens nothing else."""

import os
import socket
import struct
import sys

import pillow_heif
import pytest
from counter import cut_off, make_counter
from PIL import Image
from system import ffmpeg, run_overtext

from overtext import InputError
from overtext.media.video import Video


def refusal(overtext, path) -> str:
    result = overtext("scan", path)
    assert (result.returncode, result.stdout) == (3, "")
    [line] = result.stderr.splitlines()
    assert str(path) in line
    return line


def test_missing_and_empty(overtext, tmp_path):
    path = tmp_path / "a.mp4"
    assert "no such file" in refusal(overtext, path)
    path.touch()
    assert "empty" in refusal(overtext, path)
    (folder := tmp_path / "folder").mkdir()
    assert "holds no videos" in refusal(overtext, folder)
    assert "cannot be read" in refusal(overtext, path / "below.mp4")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_on(overtext, tmp_path):
    os.mkfifo(path := tmp_path / "a.mp4")
    assert "pipe" in refusal(overtext, path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Dear reader,\n" * 200, "is not a video"),
        (bytes(5000), "is not a video"),
        (b"\xef\xbb\xbf<!DOCTYPE html><title>404</title>", "web page"),
    ],
    ids=["text", "zeros", "page"],
)
@pytest.mark.parametrize("suffix", [".mp4", ".ts", ".h264"])
def test_mislabelled(overtext, tmp_path, content, cause, suffix):
    (path := tmp_path / f"a{suffix}").write_bytes(content)
    assert cause in refusal(overtext, path)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "BMP", "HEIF", "AVIF"])
@pytest.mark.parametrize("name", ["a.mp4", "a.{}"])
def test_a_picture_is_sent_to_detect(overtext, tmp_path, kind, name):
    pillow_heif.register_heif_opener()
    Image.new("RGB", (64, 64)).save(path := tmp_path / name.format(kind.lower()), kind)
    assert "overtext detect" in refusal(overtext, path)


def test_sound_only_even_with_cover_art(overtext, tmp_path):
    Image.new("RGB", (64, 64)).save(cover := tmp_path / "cover.jpg")
    tone = ("-f", "lavfi", "-i", "sine=d=0.2")
    ffmpeg(*tone, plain := tmp_path / "a.mp4")
    ffmpeg(*tone, "-i", cover, "-map", 0, "-map", 1, "-c:v", "copy", covered := tmp_path / "a.mp3")
    assert "sound only" in refusal(overtext, plain)
    assert "sound only" in refusal(overtext, covered)


def test_an_mp4_cut_off_before_its_index(overtext, tmp_path):
    path = cut_off(make_counter(tmp_path / "a.mp4", range(25)), tmp_path / "b.mp4", 0.5)
    assert "cut off" in refusal(overtext, path)


def test_a_video_under_the_wrong_suffix_works(tmp_path):
    path = make_counter(tmp_path / "a.mkv", range(25))
    assert Video(path.rename(tmp_path / "a.txt")).info.duration == 1


def test_a_title_in_a_local_code_page_is_no_obstacle(tmp_path):
    path = make_counter(tmp_path / "a.avi", range(25))
    path.write_bytes(path.read_bytes().replace(b"Lavf", "第一".encode("gbk")))
    assert Video(path).info.duration == 1


def test_a_playlist_opens_no_other_file_or_address(overtext, tmp_path):
    make_counter(tmp_path / "private.ts", range(25))
    with socket.create_server(("127.0.0.1", 0)) as server:
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        for target in ("private.ts", f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"):
            for playlist in (hls, "ffconcat version 1.0\nfile {}\n"):
                for name in ("list.mp4", "list.m3u8"):
                    (path := tmp_path / name).write_text(playlist.format(target))
                    assert "playlist" in refusal(overtext, path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_names_are_never_taken_for_addresses_or_patterns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = make_counter(tmp_path / "a.mp4", range(25))
    for name in ("concat:a|b.mp4", "frame%03d.mp4", "-"):
        path = path.rename(name)
        assert Video(path).info.duration == 1
    with pytest.raises(InputError, match="no such file"):
        Video(path.with_name("pipe:0"))


def oversized_gif(path):
    Image.new("P", (8, 8)).save(path, "GIF")
    data = path.read_bytes()
    path.write_bytes(data[:6] + struct.pack("<HH", 15000, 15000) + data[10:])


def oversized_y4m(path):
    path.write_bytes(b"YUV4MPEG2 W15000 H15000 F25:1 Ip C420\nFRAME\n" + bytes(4096))


def oversized_h264(path):
    """A small stream under a header that states 15008 x 15008."""
    make_counter(path.with_suffix(".h264"), range(2))
    data = path.with_suffix(".h264").read_bytes()
    side = "0" * 9 + f"{15008 // 16:b}"
    bits = f"{66:08b}{0:08b}{62:08b}" + "1" + "1" + "011" + "010" + "0" + side + side + "1100" + "1"
    header = int(bits.ljust(80, "0"), 2).to_bytes(10)
    path.write_bytes(b"\0\0\0\1\x67" + header + data[data.index(b"\0\0\0\1\x68") :])


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_frames_past_the_limit_are_refused_in_little_memory_and_time(tmp_path):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (300 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    for make in (oversized_gif, oversized_y4m, oversized_h264):
        make(tmp_path / f"{make.__name__}.mp4")
    for muxer in ("mp4", "matroska"):
        ffmpeg("-i", tmp_path / "oversized_h264.mp4", "-c", "copy", "-f", muxer, tmp_path / f"{muxer}.mp4")
    result = run_overtext("scan", *tmp_path.glob("*.mp4"), preexec_fn=cap)
    assert result.returncode == 3
    assert result.stderr.count("past the limit of 134 megapixels") == 5, result.stderr
