"""Every frame looks as it does in a player, however the file stores it."""

import av
import numpy as np
import pytest
from counter import HEIGHT, WIDTH, make_counter, number_in, picture
from system import ffmpeg

from overtext.media.video import Video

COUNT = 12
H264 = ("-c:v", "libx264", "-preset", "ultrafast", "-crf", 12)
RECIPES = {
    "ten-bit.mkv": (*H264, "-pix_fmt", "yuv420p10le"),
    "full-chroma.mkv": (*H264, "-pix_fmt", "yuv444p"),
    "full-range.mov": ("-c:v", "mjpeg", "-q:v", 2, "-pix_fmt", "yuvj422p"),
    "rgb.mkv": ("-c:v", "libx264rgb", "-preset", "ultrafast"),
    "bottom-up.avi": ("-c:v", "rawvideo", "-pix_fmt", "bgr24"),
    "packed.avi": ("-c:v", "rawvideo", "-pix_fmt", "yuyv422"),
    "alpha.mov": ("-c:v", "png", "-pix_fmt", "rgba"),
    "palette.gif": ("-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse"),
    "anamorphic.mp4": ("-vf", f"scale={WIDTH * 3 // 4}:{HEIGHT},setsar=4/3", *H264),
    "interlaced.ts": ("-vf", "setfield=tff", "-flags", "+ildct+ilme", "-c:v", "mpeg2video", "-q:v", 2),
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return make_counter(tmp_path_factory.mktemp("pictures") / "source.mp4", range(COUNT))


def frames_of(path, size=(WIDTH, HEIGHT), **keywords):
    with Video(path) as video:
        assert (video.info.width, video.info.height) == size
        return list(video.frames(**keywords))


def check_upright(path):
    frames = frames_of(path)
    assert [number_in(frame.luma) for frame in frames] == list(range(COUNT))
    assert (frames[5].luma.shape, frames[5].luma.dtype) == ((HEIGHT, WIDTH), np.uint8)
    assert np.abs(frames[5].colour()[..., ::-1].astype(int) - picture(5)).mean() < 9


@pytest.mark.parametrize("name", RECIPES)
def test_pixel_formats_and_shapes(source, tmp_path, name):
    ffmpeg("-i", source, *RECIPES[name], path := tmp_path / name)
    check_upright(path)
    assert frames_of(path)[0].interlaced == name.startswith("interlaced")


@pytest.mark.parametrize(
    ("degrees", "undo"), [(90, "transpose=1"), (180, "hflip,vflip"), (270, "transpose=2")]
)
@pytest.mark.parametrize("mirrored", [False, True])
def test_rotation_is_applied(source, tmp_path, degrees, undo, mirrored):
    ffmpeg("-i", source, "-vf", "hflip," * mirrored + undo, *H264, stored := tmp_path / "stored.mp4")
    with av.open(stored) as before, av.open(path := tmp_path / "turned.mp4", "w") as after:
        stream = after.add_stream_from_template(before.streams.video[0])
        stream.set_display_rotation(degrees, hflip=mirrored)
        for packet in filter(lambda packet: packet.size, before.demux()):
            packet.stream = stream
            after.mux(packet)
    check_upright(path)


def test_a_pixel_shape_that_only_the_container_states(source, tmp_path):
    ffmpeg("-i", source, "-c", "copy", "-aspect", f"{2 * WIDTH}:{HEIGHT}", path := tmp_path / "wide.mkv")
    assert frames_of(path, (2 * WIDTH, HEIGHT))[0].luma.shape == (HEIGHT, 2 * WIDTH)


@pytest.mark.parametrize("pixel_format", ["yuv420p", "bgr0", "gray"])
def test_odd_sizes(source, tmp_path, pixel_format):
    ffmpeg(
        "-i", source, "-s", "157x93", "-c:v", "ffv1", "-pix_fmt", pixel_format, path := tmp_path / "odd.mkv"
    )
    frame = frames_of(path, (157, 93))[7]
    assert (frame.luma.shape, frame.colour().shape, number_in(frame.luma)) == ((93, 157), (93, 157, 3), 7)


def test_larger_cover_art_is_not_the_video(source, tmp_path):
    ffmpeg("-i", source, "-frames:v", 1, "-s", "400x400", cover := tmp_path / "cover.jpg")
    both = ("-map", 1, "-map", 0, "-c", "copy", "-disposition:0", "attached_pic")
    ffmpeg("-i", source, "-i", cover, *both, path := tmp_path / "covered.mp4")
    check_upright(path)


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".mp4"])
@pytest.mark.parametrize("widths", [(80, 320, 320), (320, 80, 80), (80, 80, 320), (80, 320, 160)], ids=str)
def test_a_size_that_changes_is_shown_at_the_largest(source, tmp_path, widths, suffix):
    parts = [ffmpeg("-i", source, "-vf", f"scale={width}:-1", *H264, "-f", "h264", "-") for width in widths]
    (bare := tmp_path / "parts.h264").write_bytes(b"".join(parts))
    ffmpeg("-r", 12, "-i", bare, "-c", "copy", stamped := tmp_path / "stamped.mp4")
    ffmpeg("-i", stamped, "-c", "copy", path := tmp_path / f"joined{suffix}")
    frames = frames_of(path, (320, 192))
    assert [number_in(frame.luma) for frame in frames] == [*range(COUNT)] * 3
    assert {frame.luma.shape for frame in frames} == {frame.colour().shape[:2] for frame in frames}
    assert {frame.luma.shape for frame in frames} == {(192, 320)}


@pytest.mark.parametrize(
    ("change", "columns"),
    [
        (f"scale={HEIGHT}:{WIDTH},setsar=1", HEIGHT * HEIGHT / WIDTH),
        (f"scale={HEIGHT}:{HEIGHT},setsar=1", HEIGHT),
        (f"scale={WIDTH // 2}:{HEIGHT},setsar=2", WIDTH),
    ],
    ids=["portrait", "square", "anamorphic"],
)
def test_a_picture_of_another_shape_is_not_stretched(source, tmp_path, change, columns):
    white = "drawbox=c=white:t=fill"
    parts = [
        ffmpeg("-i", source, "-vf", f"{white},{one}", *H264, "-f", "h264", "-") for one in (change, "null")
    ]
    (bare := tmp_path / "parts.h264").write_bytes(b"".join(parts))
    ffmpeg("-r", 12, "-i", bare, "-c", "copy", path := tmp_path / "joined.mp4")
    first, *_, last = frames_of(path)
    assert last.luma.min() > 200
    for pixels in first.luma, first.colour()[..., 1]:
        rows, across = np.nonzero(pixels > 128)
        assert np.ptp(rows) + 1 == HEIGHT and np.ptp(across) + 1 == pytest.approx(columns, abs=1)
        assert across.mean() == pytest.approx(WIDTH / 2, abs=1)


@pytest.mark.parametrize("code", [0, 3, 8, 10, 11, 12, 13, 14, 15, 17, 200])
def test_any_colour_description_gives_pictures(source, tmp_path, code):
    tags = f"matrix_coefficients={code}:colour_primaries={code}:transfer_characteristics={code}"
    ffmpeg("-i", source, "-c", "copy", "-bsf:v", f"h264_metadata={tags}", path := tmp_path / "a.mp4")
    with Video(path) as video:
        frame = list(video.frames(size=(80, 48)))[5]
    assert number_in(frame.luma) == number_in(frame.colour()[..., 1]) == 5


def test_luma_is_the_decoders_own_memory(source):
    assert not frames_of(source)[0].luma.flags.owndata


def test_frames_can_be_had_smaller(source):
    frame = frames_of(source, size=(WIDTH, HEIGHT))[3]
    with Video(source) as video:
        small = list(video.frames(size=(80, 48)))[3]
    assert (small.time, small.luma.shape, number_in(small.luma)) == (frame.time, (48, 80), 3)
