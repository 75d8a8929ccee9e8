"""Damage costs only the frames that it touches, is named, and shifts no other frame in time."""

import av
import numpy as np
import pytest
from counter import FRAMES, RATE, cut_off, make_counter, number_in, overwrite, without_tables
from system import ffmpeg

from overtext.media import decoding
from overtext.media.video import Video
from overtext.results import Span

FAST_START = {"container_options": {"movflags": "faststart"}}
ENCODINGS = {
    "a.mp4": FAST_START,
    "a.mkv": {},
    "a.flv": {},
    "a.avi": {"codec": "mpeg4", "options": {"g": "25", "bf": "2", "b": "150k"}},
    "open-gop.ts": {"options": {"x264-params": "open-gop=1"}},
    "mpeg2.ts": {"codec": "mpeg2video", "options": {"g": "25", "bf": "2", "b": "200k"}},
    "a.webm": {"codec": "libvpx", "options": {"g": "25", "deadline": "realtime", "b": "200k"}},
}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return {name: make_counter(folder / name, **encoding) for name, encoding in ENCODINGS.items()}


def read(path, start=0.0, end=None, threads=1):
    with Video(path, threads=threads) as video:
        return list(video.frames(start, end)), video.lost


def check_accounted_for(frames, lost, slack=1):
    """Every frame outside the lost ranges came at its time, but for `slack` on their edges."""
    right = {number_in(f.luma) for f in frames if number_in(f.luma) == round(f.time * RATE)}
    missed = [n for n in range(FRAMES) if n not in right and not any(a <= n / RATE < b for a, b in lost)]
    assert len(missed) <= slack


@pytest.mark.parametrize("name", ENCODINGS)
@pytest.mark.parametrize(("share", "noise"), [(0.08, True), (0.3, False)])
def test_damage_in_mid_file(whole, tmp_path, name, share, noise):
    path = overwrite(whole[name], tmp_path / name, 0.35, share, noise=noise)
    frames, lost = read(path)
    assert lost and lost[0].start > 1 and lost[-1].end <= 7
    assert sum(end - start for start, end in lost) < share * FRAMES / RATE + 2.5
    check_accounted_for(frames, lost)

    threaded, threaded_lost = read(path, threads=2)
    assert threaded_lost == lost
    assert [f.time for f in threaded] == [f.time for f in frames]

    seam = round(lost[0].start + 0.2, 2)
    (_, before), (_, after) = read(path, 0, seam), read(path, seam)
    assert [*before, *after] == [Span(lost[0].start, seam), Span(seam, lost[0].end), *lost[1:]]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.flv", "a.avi", "a.webm"])
def test_a_cut_off_download(whole, tmp_path, name):
    frames, [lost] = read(cut_off(whole[name], tmp_path / name, 0.6))
    assert 3.5 < lost.start < 5.5 and lost.end == pytest.approx(FRAMES / RATE, abs=0.1)
    check_accounted_for(frames, [lost], slack=3)


def test_pictures_built_on_damage_are_still_given(tmp_path):
    path = make_counter(tmp_path / "long-gop.mp4", options={"g": "1000", "sc_threshold": "0"}, **FAST_START)
    frames, [lost] = read(overwrite(path, tmp_path / "damaged.mp4", 0.5, 0.01, noise=True))
    assert lost.end == FRAMES / RATE
    assert len(frames) > FRAMES - 8
    assert np.mean([number_in(f.luma) == round(f.time * RATE) for f in frames if f.time > lost.start]) > 0.3


def test_a_long_hole_is_marked_and_no_frame_lasts_across_it(whole, tmp_path):
    frames, _ = read(overwrite(whole["a.mkv"], tmp_path / "a.mkv", 0.3, 0.3))
    assert sum(frame.after_loss for frame in frames) == 1
    assert max(frame.duration for frame in frames) < 0.3


def test_a_piece_missing_from_a_transport_stream(whole, tmp_path):
    data = whole["open-gop.ts"].read_bytes()
    cells = len(data) // 188
    (path := tmp_path / "a.ts").write_bytes(data[: 188 * (cells // 3)] + data[188 * (cells // 2) :])
    frames, lost = read(path)
    assert lost
    check_accounted_for(frames, lost)


def test_a_recording_that_begins_between_key_frames_is_not_damaged(whole, tmp_path):
    data = whole["open-gop.ts"].read_bytes()
    (path := tmp_path / "a.ts").write_bytes(data[188 * (len(data) // 188 // 5) :])
    frames, lost = read(path)
    assert (number_in(frames[-1].luma), lost) == (FRAMES - 1, [])


def test_a_transport_stream_without_its_tables_is_read_whole(whole, tmp_path):
    frames, lost = read(without_tables(whole["open-gop.ts"], tmp_path / "a.ts", stream_id=256))
    assert ([number_in(frame.luma) for frame in frames], lost) == (list(range(FRAMES)), [])


def test_fragments_that_cannot_be_reached_are_named(tmp_path):
    path = make_counter(tmp_path / "a.mp4", container_options={"movflags": "frag_keyframe+empty_moov"})
    data = bytearray(path.read_bytes())
    fragment = data.index(b"moof", len(data) // 2) - 4
    data[fragment : fragment + 64] = bytes(64)
    path.write_bytes(data)
    frames, [lost] = read(path)
    assert lost.start == pytest.approx(frames[-1].time + 1 / RATE) and lost.end > 7


@pytest.mark.parametrize("leap", [2, 20_000])
def test_a_damaged_timestamp_hides_no_other_frame(tmp_path, leap):
    path = make_counter(tmp_path / "a.ts", options={"bf": "0"})
    data = bytearray(path.read_bytes())
    # The stamp follows the packet's nine-byte header, with a marker bit after each fifteen.
    header = data.index(b"\0\0\1\xe0", len(data) // 3)
    stamp = int.from_bytes(data[header + 9 : header + 14]) + (leap * 90000 >> 15 << 17)
    data[header + 9 : header + 14] = stamp.to_bytes(5)
    path.write_bytes(data)
    frames, lost = read(path)
    assert len(frames) >= FRAMES - 1 and frames[-1].time == (FRAMES - 1) / RATE
    check_accounted_for(frames, lost)


def test_a_damaged_first_key_frame_is_named(whole, tmp_path):
    data = bytearray(whole["a.mp4"].read_bytes())
    start = data.index(b"mdat") + 4
    data[start : start + 1500] = bytes(1500)
    (path := tmp_path / "a.mp4").write_bytes(data)
    assert read(path)[1] == [Span(0, 1)]


@pytest.mark.parametrize("filled", [False, True], ids=["short", "padded with zeros"])
def test_a_stretch_past_the_cut_is_lost_without_decoding_the_rest(whole, tmp_path, monkeypatch, filled):
    path = overwrite(whole["a.mp4"], tmp_path / "a.mp4", 0.6, 0.4)
    path = path if filled else cut_off(path, path, 0.6)
    made, decoded = [], decoding.Decoded
    monkeypatch.setattr("overtext.media.video.NEAR_ENOUGH", 0.5)
    monkeypatch.setattr(decoding, "Decoded", lambda *fields: made.append(fields[1]) or decoded(*fields))
    assert read(path, 7.0, 7.5) == ([], [Span(7.0, 7.5)])
    assert len(made) < 2 * RATE


def without(source, path, numbers):
    """A well-formed copy that lacks some frames, as a remux of a damaged file does."""
    with av.open(source) as before, av.open(path, "w") as after:
        stream = after.add_stream_from_template(before.streams.video[0])
        for number, packet in enumerate(filter(lambda packet: packet.size, before.demux())):
            if number not in numbers:
                packet.stream = stream
                after.mux(packet)
    return path


@pytest.mark.parametrize("suffix", [".mkv", ".flv", ".ts"])
@pytest.mark.parametrize("missing", [range(60, 61), range(60, 63), range(50, 100)], ids=str)
def test_needed_frames_or_seconds_that_are_missing_are_lost_and_shift_no_later_frame(
    tmp_path, suffix, missing
):
    source = make_counter(tmp_path / "source.mp4", options={"bf": "0", "sc_threshold": "0"})
    frames, [lost] = read(without(source, tmp_path / f"a{suffix}", missing))
    assert lost.start == missing[0] / RATE and missing[-1] / RATE < lost.end <= 4
    check_accounted_for(frames, [lost], slack=0)


def test_pictures_that_the_codec_drops_without_a_word_are_lost(tmp_path):
    options = {"g": "25", "x265-params": "log-level=none:pools=none:bframes=0:scenecut=0"}
    source = make_counter(tmp_path / "source.mp4", codec="libx265", options=options)
    frames, lost = read(without(source, tmp_path / "a.mkv", [60]))
    assert lost == [Span(2.4, 3.0)]
    check_accounted_for(frames, lost, slack=0)


def test_a_few_frames_cut_off_the_end_of_matroska(whole, tmp_path):
    _, [lost] = read(cut_off(whole["a.webm"], tmp_path / "a.webm", 0.965))
    assert 7.5 < lost.start < lost.end == 8


@pytest.mark.parametrize("missing", [range(1, 2), range(50, 60)], ids=str)
def test_pictures_that_an_avi_file_repeats_are_no_loss(tmp_path, missing):
    source = make_counter(tmp_path / "source.avi", codec="mpeg4", options={"g": "1"})
    frames, lost = read(without(source, tmp_path / "a.avi", missing))
    assert (len(frames), lost) == (FRAMES - len(missing), [])


def test_a_still_stretch_of_theora_is_no_loss_but_damage_is(tmp_path):
    source = make_counter(tmp_path / "source.mp4")
    held = "loop=loop=30:size=1:start=20,setpts=N/FRAME_RATE/TB"
    ffmpeg("-i", source, "-vf", held, "-c:v", "libtheora", "-q:v", 9, path := tmp_path / "a.ogv")
    frames, lost = read(path)
    assert len(frames) < FRAMES + 30 and not lost
    assert read(overwrite(path, tmp_path / "b.ogv", 0.6, 0.05))[1]
