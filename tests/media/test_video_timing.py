"""Every frame comes at the time that a player shows it, however the file stores time."""

import struct
import threading

import av
import pytest
from counter import FRAMES, RATE, cut_off, make_counter, number_in
from system import ffmpeg

from overtext.media.ahead import run_ahead
from overtext.media.video import Video

H264 = ("-c:v", "libx264", "-preset", "superfast", "-g", 25)
OPEN_GOP = (*H264, "-x264-params", "open-gop=1")
MPEG2 = ("-c:v", "mpeg2video", "-bf", 2, "-q:v", 4)
COPY = ("-c", "copy")
RECIPES = {
    "plain.mp4": COPY,
    "fragments.mp4": (*COPY, "-movflags", "frag_keyframe+empty_moov"),
    "open-gop.mp4": OPEN_GOP,
    "late.mkv": (*COPY, "-output_ts_offset", 100),
    "late-open-gop.ts": (*OPEN_GOP, "-output_ts_offset", 3600),
    "clock-wraps.ts": (*COPY, "-output_ts_offset", 95440),
    "blu-ray.m2ts": COPY,
    "b-frames.avi": H264,
    "no-timestamps.h264": COPY,
    "program.mpg": MPEG2,
    "flash.flv": COPY,
}
UNEVEN = [*range(30), 33, 34, 60, *range(100, 150, 3), *range(150, FRAMES)]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return make_counter(tmp_path_factory.mktemp("timing") / "source.mp4")


def shown(path, start=0.0, end=None, threads=1):
    """Each frame's start and end, in frame lengths, and the number on it."""
    with Video(path, threads=threads) as video:
        frames = [
            (round(f.time * RATE, 2), round((f.time + f.duration) * RATE, 2), number_in(f.luma))
            for f in video.frames(start, end)
        ]
        assert not video.lost
    return frames


def even(first, stop):
    return [(number, number + 1, number) for number in range(first, stop)]


@pytest.mark.parametrize("name", RECIPES)
def test_times_and_seeks_are_exact(source, tmp_path, name):
    ffmpeg("-i", source, *RECIPES[name], path := tmp_path / name)
    assert Video(path).info.duration == pytest.approx(FRAMES / RATE)
    assert shown(path) == even(0, FRAMES)
    for first in (12, 24, 25, 49, 124, 190):
        assert shown(path, first / RATE, (first + 8) / RATE, threads=2) == even(first, first + 8)


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".ts", ".flv"])
def test_at_a_variable_rate_each_frame_lasts_until_the_next(tmp_path, suffix):
    # Large frames, because a transport stream then has kilobytes of its own headers in each.
    options = {"crf": "1", "g": "4"}
    path = make_counter(tmp_path / f"uneven{suffix}", UNEVEN, variable=True, options=options)
    expected = list(zip(UNEVEN, [*UNEVEN[1:], FRAMES], UNEVEN, strict=True))
    assert shown(path) == expected
    assert shown(path, 3.0, 4.1) == [(60, 100, 60), (100, 103, 100)]


@pytest.mark.parametrize("suffix", [".mkv", ".mp4"])
def test_a_last_frame_that_is_held_keeps_its_length(tmp_path, suffix):
    numbers = [*range(20), 40, 41, 90]
    source = make_counter(tmp_path / "source.mp4", numbers, variable=True, options={"bf": "0"})
    with av.open(source) as before, av.open(path := tmp_path / f"held{suffix}", "w") as after:
        stream = after.add_stream_from_template(before.streams.video[0])
        packets = [packet for packet in before.demux() if packet.size]
        max(packets, key=lambda packet: packet.pts).duration = round(3 / packets[0].time_base)
        for packet in packets:
            packet.stream = stream
            after.mux(packet)
    assert shown(path)[-1] == (numbers[-1], numbers[-1] + 3 * RATE, numbers[-1])


def test_a_last_frame_lasts_to_the_stated_end_of_a_whole_file_only(tmp_path):
    path = make_counter(tmp_path / "a.mkv", [0, 20, 50, 99], variable=True, options={"bf": "0"})
    data = path.read_bytes().replace(struct.pack(">d", 4000), struct.pack(">d", 7000))
    path.write_bytes(data)
    assert shown(path)[-1] == (99, 7 * RATE, 99)
    with Video(cut_off(path, tmp_path / "cut.mkv", 0.9)) as video:
        assert list(video.frames())[-1].duration < 1 and video.lost[-1].end == 7


def test_sound_that_starts_first_and_ends_last_is_no_loss(source, tmp_path):
    sound = ("-f", "lavfi", "-i", "sine=d=11:r=8000", "-c:a", "pcm_s16le")
    ffmpeg("-itsoffset", 1, "-i", source, *sound, "-c:v", "copy", path := tmp_path / "sound.mkv")
    *frames, last = shown(path)
    assert frames == [(start + RATE, end + RATE, number) for start, end, number in even(0, FRAMES - 1)]
    assert last == (FRAMES - 1 + RATE, 11 * RATE, FRAMES - 1)


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".ts", ".flv"])
@pytest.mark.parametrize("numbers", [[0], [0, 50, 75]], ids=["one picture", "slides"])
def test_the_last_picture_lasts_while_the_sound_runs(tmp_path, suffix, numbers):
    slides = make_counter(tmp_path / "slides.mkv", numbers, variable=True, options={"bf": "0"})
    song = ("-f", "lavfi", "-i", "sine=d=9:r=44100", "-c:a", "aac", "-b:a", "16k")
    ffmpeg("-i", slides, *song, "-c:v", "copy", path := tmp_path / f"song{suffix}")
    assert Video(path).info.duration == pytest.approx(9, abs=0.1)
    for start in (0, 7):
        _, end, number = shown(path, start)[-1]
        assert (end / RATE, number) == (pytest.approx(9, abs=0.1), numbers[-1])


def test_the_padding_of_a_sound_codec_holds_no_picture(source, tmp_path):
    ffmpeg("-i", source, "-f", "lavfi", "-i", "sine=d=8.1:r=8000", "-c:v", "copy", path := tmp_path / "a.mp4")
    assert (Video(path).info.duration, shown(path)) == (8, even(0, FRAMES))


def test_a_clip_trimmed_without_encoding_hides_its_run_up(source, tmp_path):
    ffmpeg("-ss", 1.4, "-i", source, *COPY, path := tmp_path / "trimmed.mp4")
    assert shown(path) == [(start - 35, end - 35, number) for start, end, number in even(35, FRAMES)]


def test_the_clock_runs_on_through_recordings_joined_end_to_end(tmp_path):
    halves = (make_counter(tmp_path / f"{n}.ts", range(100)).read_bytes() for n in range(2))
    (path := tmp_path / "joined.ts").write_bytes(b"".join(halves))
    expected = [(start, end, number % 100) for start, end, number in even(0, FRAMES)]
    assert shown(path) == expected
    assert shown(path, 6.0, 6.2) == expected[150:155]


def test_leaving_early_ends_the_decoding_thread(source):
    before = threading.active_count()
    with Video(source, threads=2) as video:
        next(video.frames())
        assert threading.active_count() == before + 1
    assert threading.active_count() == before


def test_running_ahead_is_bounded_and_passes_errors_on():
    made = []

    def numbers():
        for number in range(50):
            made.append(number)
            yield number
        raise ValueError("broken")

    with pytest.raises(ValueError, match="broken"):
        for number in run_ahead(numbers(), 3):
            assert made[-1] <= number + 3
    assert number == 49
