"""Every frame looks as it does in a player, however the file stores it."""

import av
import numpy as np
import pytest
from clips import Style, Text, make_clip, write_clip
from counter import HEIGHT, WIDTH, make_counter, number_in, picture
from PIL import Image
from system import ffmpeg

from overtext.export.colours import WHITE_FROM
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


def test_a_size_that_changes_is_noticed_in_hevc_too(source, tmp_path):
    encoding = "-c:v", "libx265", "-x265-params", "log-level=none:bframes=0", "-f", "hevc", "-"
    parts = [ffmpeg("-i", source, "-vf", f"scale={width}:-1", *encoding) for width in (80, 320, 320)]
    (bare := tmp_path / "parts.hevc").write_bytes(b"".join(parts))
    ffmpeg("-r", 12, "-i", bare, "-c", "copy", path := tmp_path / "joined.mkv")
    assert [number_in(frame.luma) for frame in frames_of(path, (320, 192))] == [*range(COUNT)] * 3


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


SDR_BARS = [(255, 255, 255), (255, 230, 40), (255, 255, 160), (200, 30, 30), (128, 128, 128), (0, 0, 0)]


def as_hdr(transfer="smpte2084", primaries="bt2020"):
    """Options for RGB input. zimg puts its white at `npl` nits, and reference white is 203."""
    sdr = "zscale=tin=bt709:pin=bt709:min=gbr:rin=full"
    return "-vf", f"{sdr}:t={transfer}:p={primaries}:m=bt2020nc:r=limited:npl=203,format=yuv420p10le"


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"], ids=["PQ", "HLG"])
@pytest.mark.parametrize("primaries", ["bt2020", "bt709"])
def test_hdr_has_the_colours_that_it_was_made_from(tmp_path, transfer, primaries):
    bars = Image.fromarray(np.kron([SDR_BARS], np.ones((32, 32, 1))).astype(np.uint8))
    source = write_clip(tmp_path / "sdr.mkv", [(0, bars)], codec="ffv1", pix_fmt="bgr0")
    ffmpeg("-i", source, *as_hdr(transfer, primaries), "-c:v", "ffv1", path := tmp_path / "hdr.mkv")
    shown = frames_of(path, bars.size)[0].colour()[16, 16::32, ::-1].astype(int)
    assert shown[0].min() >= 245
    assert np.abs(shown - SDR_BARS).mean(axis=1).max() < 12


def test_thin_white_letters_in_hdr_take_no_tint_from_their_ground(tmp_path):
    def navy(frame, time):
        frame.paste((40, 60, 130), (0, 0, *frame.size))

    text, size = Text("We sail before noon.", 0, 1, Style(size=24, outline=1)), (320, 96)
    lossless = {"codec": "ffv1", "pix_fmt": "bgr0"}
    source = make_clip(tmp_path / "sdr.mkv", [text], seconds=0.04, size=size, behind=navy, **lossless)
    ffmpeg("-i", source, *as_hdr(), "-c:v", "libx264", "-crf", 20, path := tmp_path / "hdr.mkv")
    ink = frames_of(source, size)[0].colour().min(axis=2) > 245
    assert np.median(frames_of(path, size)[0].colour()[ink], axis=0).min() >= WHITE_FROM


def test_luma_is_the_decoders_own_memory(source):
    assert not frames_of(source)[0].luma.flags.owndata


def test_frames_can_be_had_smaller(source):
    frame = frames_of(source, size=(WIDTH, HEIGHT))[3]
    with Video(source) as video:
        small = list(video.frames(size=(80, 48)))[3]
    assert (small.time, small.luma.shape, number_in(small.luma)) == (frame.time, (48, 80), 3)
