"""Frames that nothing is built on are passed over, and can be had all the same."""

import random
import zlib

import av
import numpy as np
import pytest
from av.packet import PacketSideData, packet_sidedata_type_from_literal
from clips import Style, Text, make_clip
from counter import make_counter
from system import ffmpeg

import overtext
from overtext.media.sparing import Changes
from overtext.media.video import Video

PYRAMID = {"x264-params": "bframes=3:b-adapt=0:scenecut=0"}
HEVC = "-c:v", "libx265", "-preset", "ultrafast", "-x265-params"
RECIPES = {
    "plain.mp4": ("-c", "copy"),
    "plain.mkv": ("-c", "copy"),
    "edited.mp4": ("-c", "copy", "-output_ts_offset", -0.3),
    "open-gop.mp4": ("-c:v", "libx264", "-g", 20, "-x264-params", "open-gop=1"),
    "no-pyramid.mp4": ("-c:v", "libx264", "-r", 50, "-x264-params", "b-pyramid=0:b-adapt=0:bframes=2"),
    "no-b-frames.mp4": ("-c:v", "libx264", "-bf", 0),
    "slow.mp4": ("-c:v", "libx264", "-r", 10),
    "stream.ts": ("-c", "copy"),
    "hevc.mp4": (*HEVC, "log-level=none:keyint=20"),
    "hevc-edited.mp4": (*HEVC, "log-level=none:keyint=20:repeat-headers=1", "-output_ts_offset", -0.3),
    "hevc-deep.mkv": (*HEVC, "log-level=none", "-pix_fmt", "yuv420p10le", "-vf", "scale=638:354"),
    "hevc-layers.ts": (*HEVC, "log-level=none:temporal-layers=1"),
}
CUES = [Text("Mind the step.", 0.36, 1.0), Text("Mind the stop.", 1.0, 1.8), Text("Over here", 1.96, 2.76)]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("sparing") / "source.mp4"
    return make_clip(path, CUES, seconds=3, options=PYRAMID | {"g": "100"})


def fetches(monkeypatch):
    """A list that gathers the times for which the file is decoded again."""
    fetched, landing = [], Video._landing
    monkeypatch.setattr(Video, "_landing", lambda self, at: fetched.append(at) or landing(self, at))
    return fetched


def with_spares(video, *span):
    for frame in video.frames(*span):
        yield from [frame.spare.fetch(), frame] if frame.spare else [frame]


@pytest.mark.parametrize("start", [0, 1.3])
@pytest.mark.parametrize("name", RECIPES)
def test_with_its_spares_a_video_has_the_same_frames(source, tmp_path, name, start):
    ffmpeg("-i", source, *RECIPES[name], tmp_path / name)
    with Video(tmp_path / name) as plain, Video(tmp_path / name, sparing=True) as sparing:
        wanted = {frame.time: frame.luma for frame in plain.frames(start)}
        given = [frame for frame in with_spares(sparing, start) if frame.time >= min(wanted)]
    assert [frame.time for frame in given] == list(wanted)
    assert all(np.array_equal(frame.luma, wanted[frame.time]) for frame in given)
    assert sparing.lost == plain.lost


def test_the_same_frames_are_passed_over_with_any_number_of_threads(source):
    def times(threads):
        with Video(source, threads=threads, sparing=True) as video:
            return [(f.time, round(f.time + f.duration, 3), f.spare and f.spare.time) for f in video.frames()]

    starts, ends, spares = zip(*times(1), strict=True)
    assert times(3) == times(1)
    assert starts[1:] == ends[:-1] and 30 < sum(map(bool, spares)) < 38


CONTAINERS = ".mp4", ".mkv", ".flv", ".ts", ".m2ts", ".avi", ".h264"
STREAMS = {
    "pyramid": "bframes=3:b-adapt=0:scenecut=0:keyint=25",
    "open groups": "bframes=3:b-adapt=0:scenecut=0:keyint=24:open-gop=1",
    "no pyramid": "bframes=2:b-adapt=0:b-pyramid=0:scenecut=0:keyint=25:slices=2",
    "interlaced": "bframes=3:b-adapt=0:scenecut=0:keyint=25:tff=1",
}


def sequence(path, start=0.0, threads=1):
    """The time and a checksum of each frame, and of its spare."""

    def summary(frame):
        return frame.time, zlib.crc32(frame.colour())

    with Video(path, threads=threads, sparing=True) as video:
        frames = [(summary(f), f.spare and summary(f.spare.fetch())) for f in video.frames(start)]
    assert not video.lost
    return frames


@pytest.mark.parametrize("suffix", CONTAINERS)
@pytest.mark.parametrize("stream", STREAMS)
def test_a_stream_has_the_same_frames_and_spares_in_every_container(tmp_path, monkeypatch, stream, suffix):
    original = make_counter(tmp_path / "original.mp4", range(60), options={"x264-params": STREAMS[stream]})
    ffmpeg("-i", original, "-c", "copy", path := tmp_path / f"copy{suffix}")
    assert_same_in(path, original, monkeypatch)


def assert_same_in(path, original, monkeypatch):
    wanted = sequence(original, threads=2)
    assert sum(spare is not None for _, spare in wanted) > 15
    # Every spare that can be left out is, and has to be fetched.
    monkeypatch.setattr(Changes, "may_be_text", lambda *pictures: False)
    for start, threads in [(0, 1), (0, 3), (0.96, 1), (1.0, 2), (1.25, 1), (1.92, 3), (2.0, 1)]:
        first = max(place for place, ((time, _), _) in enumerate(wanted) if time <= start)
        assert sequence(path, start, threads) == wanted[first:]


@pytest.mark.parametrize("suffix", [".mkv", ".ts", ".hevc"])
def test_hevc_has_the_same_frames_and_spares_in_every_container(tmp_path, monkeypatch, suffix):
    counter, original = make_counter(tmp_path / "counter.mp4", range(60)), tmp_path / "original.mp4"
    ffmpeg("-i", counter, *HEVC, "log-level=none:keyint=24:bframes=3:b-adapt=0", original)
    ffmpeg("-i", original, "-c", "copy", path := tmp_path / f"copy{suffix}")
    assert_same_in(path, original, monkeypatch)


@pytest.mark.parametrize(
    "name", ["plain.mp4", "stream.ts", "no-pyramid.mp4", *(name for name in RECIPES if "hevc" in name)]
)
@pytest.mark.parametrize("start", [0, 1.3])
def test_most_spares_are_left_out(source, tmp_path, monkeypatch, name, start):
    ffmpeg("-i", source, *RECIPES[name], path := tmp_path / name)
    with Video(path, sparing=True) as video:
        spares = [frame.spare for frame in video.frames(start) if frame.spare]
    fetched = fetches(monkeypatch)
    assert sum(spare.fetch().time in fetched for spare in spares) > len(spares) / 2


@pytest.mark.parametrize("suffix", [".mp4", ".ts"])
def test_only_spares_beside_a_change_of_text_are_decoded(source, tmp_path, monkeypatch, suffix):
    ffmpeg("-i", source, "-c", "copy", path := tmp_path / f"a{suffix}")
    with Video(path, sparing=True) as video:
        spares = [frame.spare for frame in video.frames() if frame.spare]
    fetched = fetches(monkeypatch)
    decoded = {spare.time for spare in spares if spare.fetch().time not in fetched}
    assert {0.36, 1.96, 2.76} <= decoded and len(decoded) < len(spares) / 3


def test_hevc_clips_that_were_joined_keep_their_own_parameter_sets(source, tmp_path):
    with av.open(joined := tmp_path / "joined.mp4", "w") as output:
        offset, stream = 0, None
        for size in "320x180", "480x270":
            ffmpeg(
                "-i", source, "-t", 1, "-s", size, *HEVC, "log-level=none", part := tmp_path / f"{size}.mp4"
            )
            with av.open(part) as clip:
                own = clip.streams.video[0]
                stream = stream or output.add_stream_from_template(own)
                packets, extra = [each for each in clip.demux() if each.size], own.codec_context.extradata
                sets = PacketSideData(packet_sidedata_type_from_literal("new_extradata"), len(extra))
                sets.update(extra)
                packets[0].set_sidedata(sets)
                for packet in packets:
                    packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                output.mux(packets)
                offset += own.duration
    assert sequence(joined) == sequence(joined, threads=3)


@pytest.mark.parametrize("foreseen", [True, False])
def test_times_are_exact_whether_or_not_a_change_was_foreseen(source, monkeypatch, foreseen):
    monkeypatch.setattr(Changes, "may_be_text", lambda *pictures: foreseen)
    cues = overtext.subtitles(source, jobs=1).cues
    assert [(cue.text, cue.start, cue.end) for cue in cues] == [(c.text, c.start, c.end) for c in CUES]


def test_faint_text_is_timed_to_the_frame(tmp_path):
    cue = Text("Barely there at all", 0.84, 2.12, Style(outline=0, colour=(100, 100, 100)))

    def dark(frame, time):
        frame.paste((45, 45, 45), (0, 270, 640, 360))

    clip = make_clip(tmp_path / "faint.mp4", [cue], seconds=3, behind=dark, options=PYRAMID | {"g": "100"})
    assert [(track.start, track.end) for track in overtext.scan(clip, jobs=1).tracks] == [(0.84, 2.12)]


@pytest.mark.parametrize("seed", range(4))
def test_damage_to_a_frame_that_is_used_is_still_reported(source, tmp_path, seed):
    content, chance = bytearray(source.read_bytes()), random.Random(seed)
    at = chance.randrange(len(content) // 3, len(content) // 2)
    content[at : at + 3000] = chance.randbytes(3000)
    (path := tmp_path / "damaged.mp4").write_bytes(content)
    with Video(path) as plain, Video(path, sparing=True) as sparing:
        assert list(plain.frames()) and list(sparing.frames())
    assert sparing.lost == plain.lost != []


def outcome(path, threads):
    with Video(path, threads=threads, sparing=True) as video:
        return [frame.time for frame in video.frames()], video.lost


@pytest.mark.parametrize("cut", [0.1, 0.3, 0.5])
def test_clips_that_were_cut_and_joined_give_the_same_with_any_number_of_threads(source, tmp_path, cut):
    ffmpeg("-ss", cut, "-i", source, "-t", 1, "-c", "copy", tmp_path / "part.mp4")
    (parts := tmp_path / "parts.txt").write_text("file part.mp4\n" * 3)
    ffmpeg("-f", "concat", "-i", parts, "-c", "copy", joined := tmp_path / "joined.mp4")
    assert outcome(joined, 1) == outcome(joined, 3)


@pytest.mark.parametrize("kept_bytes", [5, 12])
def test_damage_to_a_spare_frame_is_no_loss_with_any_number_of_threads(source, tmp_path, kept_bytes):
    with av.open(source) as container:
        packet = next(each for each in container.demux() if round(each.pts * each.time_base * 25) == 35)
    with Video(source, sparing=True) as video:
        assert 1.4 in {frame.spare.time for frame in video.frames() if frame.spare}
    content = bytearray(source.read_bytes())
    content[packet.pos + kept_bytes : packet.pos + packet.size] = b"\xff" * (packet.size - kept_bytes)
    (path := tmp_path / "damaged.mp4").write_bytes(content)
    assert outcome(path, 1)[1] == outcome(path, 3)[1] == []
