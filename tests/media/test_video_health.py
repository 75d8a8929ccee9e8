"""Files that are unusual but whole give every frame, and are not called damaged."""

import av
import numpy as np
import pytest
from counter import FRAMES, RATE, make_counter, number_in, overwrite
from fields import GROUP, make_fields
from system import ffmpeg

from overtext.media.sound import SAMPLE_RATE, read_sound
from overtext.media.video import Video

WAYS = [{}, {"sparing": True}, {"sparing": True, "threads": 2}]
SOUND = "-f", "lavfi", "-i", "sine=r=44100", "-shortest", "-c:a", "aac", "-b:a", "16k"


def read(path, start=0.0, end=None, **way):
    """For each frame, spare or not, its place in time and the number on it; and the lost ranges."""
    with Video(path, **way) as video:
        frames = [
            each for f in video.frames(start, end) for each in ([f.spare.fetch(), f] if f.spare else [f])
        ]
    return [(round(frame.time * RATE), number_in(frame.luma)) for frame in frames], video.lost


def check_whole(path, expected, starts=()):
    """`expected` is what `read` should give, from the beginning and from each of the places `starts`."""
    for way in WAYS:
        assert read(path, **way) == (expected, [])
        for start in starts:
            frames, lost = read(path, start / RATE, **way)
            assert frames[0][0] <= start and (frames, lost) == (expected[-len(frames) :], [])


def on_time(numbers):
    return [(number, number) for number in numbers]


def intra_refresh(path, b_frames=0):
    parameters = f"intra-refresh=1:keyint=10:bframes={b_frames}:b-adapt=0:ref=1:scenecut=0"
    return make_counter(path, options={"x264-params": parameters})


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".ts", ".flv"])
@pytest.mark.parametrize("b_frames", [0, 2])
def test_intra_refresh_is_whole_from_any_start(tmp_path, suffix, b_frames):
    check_whole(intra_refresh(tmp_path / f"a{suffix}", b_frames), on_time(range(FRAMES)), [100, 109, 155])


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".ts"])
def test_intra_refresh_that_was_joined_late_gives_all_after_the_first_recovery(tmp_path, suffix):
    live = intra_refresh(tmp_path / "live.ts")
    ffmpeg("-i", live, "-ss", 2, "-c", "copy", path := tmp_path / f"a{suffix}")
    first = read(path)[0][0][0]
    assert first <= 10
    check_whole(path, [(place, place + 50) for place in range(first, FRAMES - 50)], [70])


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".ts"])
def test_damage_to_intra_refresh_ends_with_the_next_recovery(tmp_path, suffix):
    whole = intra_refresh(tmp_path / f"whole{suffix}")
    frames, [lost] = read(overwrite(whole, tmp_path / f"a{suffix}", 0.4, 0.03, noise=True))
    assert 2 < lost.start < lost.end < 5
    outside = [number for number in range(FRAMES) if not lost.start <= number / RATE < lost.end]
    assert set(on_time(outside)) <= set(frames)


def stamp_fields(bare, path):
    """Copy a stream from `make_fields` into a container, with the time at which each picture shows."""
    order = [0, *(one for even in range(2, GROUP, 2) for one in (even, even - 1))]
    with av.open(bare) as before, av.open(path, "w") as after:
        stream = after.add_stream_from_template(before.streams.video[0])
        frame, elapsed = round(1 / RATE / before.streams.video[0].time_base), 0
        for packet in filter(lambda packet: packet.size, before.demux()):
            group, place = divmod(elapsed // frame, GROUP)
            packet.dts, packet.pts = elapsed - frame, (group * GROUP + order[place]) * frame + elapsed % frame
            elapsed += packet.duration
            packet.stream = stream
            after.mux(packet)
    return path


@pytest.mark.parametrize("suffix", [".ts", ".m2ts", ".mkv", ".mp4", ".h264"])
@pytest.mark.parametrize("adaptive", [False, True], ids=["fields", "fields and frames"])
def test_field_coded_video_is_whole(tmp_path, suffix, adaptive):
    path = make_fields(tmp_path / "a.h264", 5, adaptive=adaptive)
    path = path if suffix == ".h264" else stamp_fields(path, path.with_suffix(suffix))
    check_whole(path, on_time(range(5 * GROUP)), [22, 36])
    with Video(path, sparing=True) as video:
        frames = list(video.frames())
    assert sum(frame.spare is not None for frame in frames) == 5 * (GROUP // 2)
    assert (video.info.frame_rate, frames[-1].duration) == (RATE, pytest.approx(1 / RATE))


def test_damage_to_field_coded_video_is_named(tmp_path):
    whole = stamp_fields(make_fields(tmp_path / "a.h264", 5), tmp_path / "whole.ts")
    [lost] = read(overwrite(whole, tmp_path / "a.ts", 0.5, 0.04))[1]
    assert 2 * GROUP / RATE < lost.start < lost.end == 3 * GROUP / RATE


ENCODINGS = {
    "a.mkv": {},
    "a.flv": {},
    "a.ts": {},
    "no-b-frames.mkv": {"options": {"bf": "0"}},
    "fragments.mp4": {"container_options": {"movflags": "frag_keyframe+empty_moov"}},
    "a.webm": {"codec": "libvpx", "options": {"g": "25", "deadline": "realtime", "b": "200k"}},
    "mpeg2.ts": {"codec": "mpeg2video", "options": {"g": "25", "bf": "2", "b": "200k"}},
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_frames_that_the_encoder_dropped_are_no_damage(tmp_path, name):
    numbers = [number for number in range(FRAMES) if number not in {30, *range(110, 122)}]
    path = make_counter(tmp_path / name, numbers, **ENCODINGS[name])
    assert Video(path)._layout.timeline.constant_rate
    check_whole(path, on_time(numbers), [31, 115])


def test_a_long_stall_of_the_encoder_is_no_damage(tmp_path):
    numbers = [*range(60), *range(110, FRAMES)]
    check_whole(make_counter(tmp_path / "a.mkv", numbers, options={"sc_threshold": "0"}), on_time(numbers))


@pytest.mark.parametrize("suffix", [".mkv", ".ts"])
def test_a_long_hole_before_a_key_frame_is_a_loss_only_if_the_sound_has_it_too(tmp_path, suffix):
    numbers = [*range(50), *range(100, FRAMES)]
    silent = make_counter(tmp_path / "silent.mkv", numbers, options={"sc_threshold": "0"})
    ffmpeg("-i", silent, *SOUND, "-c:v", "copy", held := tmp_path / f"held{suffix}")
    assert read(held)[1] == []
    hole = "-af", "aselect='not(between(t,2,4))'"
    ffmpeg("-i", silent, *SOUND, *hole, "-c:v", "copy", holed := tmp_path / f"holed{suffix}")
    assert read(holed)[1] == [pytest.approx((2, 4), abs=0.05)]


def recording(folder, numbers, offset=0, b_frames=3, *more):
    options = {"x264-params": f"bframes={b_frames}:b-adapt=0:scenecut=0"}
    source = make_counter(folder / "source.mkv", numbers, options=options)
    return ffmpeg("-i", source, *more, "-c:v", "copy", "-output_ts_offset", offset, "-f", "mpegts", "-")


@pytest.mark.parametrize("b_frames", [(3, 3), (0, 3), (3, 0)], ids=str)
@pytest.mark.parametrize("offsets", [(0, 0), (500, 20), (0, 5000)], ids=str)
@pytest.mark.parametrize("sound", [(), SOUND], ids=["silent", "with sound"])
def test_recordings_that_were_joined_are_whole(tmp_path, b_frames, offsets, sound):
    parts = zip((range(60), range(60, 120)), offsets, b_frames, strict=True)
    (path := tmp_path / "a.ts").write_bytes(b"".join(recording(tmp_path, *part, *sound) for part in parts))
    late = read(path)[0][0][0]  # The sound begins first.
    check_whole(path, [(number + late, number) for number in range(120)], [61, 100])


def test_a_pause_between_joined_recordings_is_kept_and_is_no_damage(tmp_path):
    parts = recording(tmp_path, range(60)), recording(tmp_path, range(60, 120), 10)
    (path := tmp_path / "a.ts").write_bytes(b"".join(parts))
    frames, lost = read(path)
    assert ([number for _, number in frames], lost) == (list(range(120)), [])
    assert frames[60][0] == pytest.approx(10 * RATE, abs=2)


def test_a_joined_recording_may_begin_between_key_frames(tmp_path):
    first, second = recording(tmp_path, range(60), 100), recording(tmp_path, range(60, 160))
    (path := tmp_path / "a.ts").write_bytes(first + second[188 * (len(second) // 188 // 7) :])
    for way in WAYS:
        frames, lost = read(path, **way)
        assert ([number for _, number in frames], lost) == ([*range(60), *range(85, 160)], [])


def test_a_joined_recording_may_give_its_streams_other_ids(tmp_path):
    second = recording(tmp_path, range(140, FRAMES), 0, 3, "-mpegts_start_pid", 500)
    for first in (range(80, 140), range(140)):  # Within what FFmpeg reads on opening, and past it.
        (path := tmp_path / f"{len(first)}.ts").write_bytes(recording(tmp_path, first) + second)
        frames, lost = read(path)
        assert ([number for _, number in frames[-60:]], lost) == (list(range(140, FRAMES)), [])
        assert len(frames) >= len(first) + 59
        check_whole(path, frames, [30, len(first) + 5, len(first) + 55])


def test_a_joined_recording_of_another_programme_is_not_left_out_in_silence(tmp_path, caplog):
    other = "-mpegts_start_pid", 500, "-mpegts_pmt_start_pid", 100, "-mpegts_service_id", 7
    (path := tmp_path / "a.ts").write_bytes(first := recording(tmp_path, range(100)))
    assert len(read(path)[0]) == 100 and not caplog.text
    path.write_bytes(first + recording(tmp_path, range(100), 0, 3, *other))
    assert len(read(path)[0]) == 100 and "its last 50% is another programme" in caplog.text


@pytest.mark.parametrize("at", [0.25, 0.49, 0.75])
def test_damage_in_joined_recordings_is_named(tmp_path, at):
    (whole := tmp_path / "whole.ts").write_bytes(2 * recording(tmp_path, range(100)))
    [lost] = read(overwrite(whole, tmp_path / "a.ts", at, 0.03))[1]
    assert lost.start < (at + 0.03) * 8 and at * 8 < lost.end < lost.start + 2


@pytest.mark.parametrize("offset", [-300, -2, 2, 300])
def test_each_programme_has_its_own_clock_and_sound(tmp_path, offset):
    source = make_counter(tmp_path / "source.mp4", range(50))
    ffmpeg("-i", source, *SOUND, "-c:v", "copy", main := tmp_path / "main.mkv")
    hush = "-af", "volume=0", "-s", "80x48"
    ffmpeg("-i", source, *SOUND, *hush, other := tmp_path / "other.mkv")
    both = "-itsoffset", max(0, offset), "-i", other, "-itsoffset", max(0, -offset), "-i", main
    programmes = "-map", 0, "-map", 1, "-program", "st=0:st=1", "-program", "st=2:st=3"
    ffmpeg(*both, *programmes, "-c", "copy", path := tmp_path / "both.ts")
    ffmpeg("-i", main, "-c", "copy", alone := tmp_path / "alone.ts")
    assert read(path) == read(alone)
    assert Video(path).info == Video(alone).info
    assert np.abs(read_sound(path, 1.0, SAMPLE_RATE // 10)).max() > 0.05
