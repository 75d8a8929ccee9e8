"""Masks cover what was drawn, on the frames on which it was. The scans are made by hand, which is quick."""

from fractions import Fraction

import av
import numpy as np
import pytest
from clips import BLACK, Style, Text, background, make_clip
from PIL import Image

import overtext
from overtext import Box, NearMiss, Role, Scan, Span, Track, UsageError, Waypoint
from overtext.masking.fades import fade_end, fade_start
from overtext.masking.plates import find_plates

SIZE = 320, 180
OUTLINED = Style(size=20, outline=3)
CUE = Text("Mind the gap.", 0.4, 1.2, OUTLINED)
BANNER = Text("Pier nine", 0.0, 0.8, Style(size=18, colour=BLACK, outline=0, box=(240, 235, 220), y=0.25))


def drawn(texts: list[Text], time: float) -> np.ndarray:
    ground = Image.new("RGB", SIZE, (128, 128, 128))
    for text in texts:
        text.draw(ground, time)
    return np.abs(np.asarray(ground, int) - 128).max(axis=2) > 10


def track(text: Text, role: Role = Role.SUBTITLE, **changes) -> Track:
    fields = {"start": text.start, "end": text.end, "box": text.boxes(SIZE)[0], "text": text.text} | changes
    return Track(role=role, confidence=1, **fields)


def scan_of(*tracks: Track, **more) -> Scan:
    return Scan("", *SIZE, 2, tracks, **more)


def masks_of(path, scan: Scan, **keywords) -> dict[float, np.ndarray]:
    return {round(time, 3): mask > 0 for time, mask in overtext.masks(path, scan=scan, jobs=1, **keywords)}


def shares(masks: dict[float, np.ndarray], texts: list[Text]) -> tuple[float, float]:
    """Of the drawn pixels: those that are covered, and the area of the masks."""
    ours, truth = np.array(list(masks.values())), np.array([drawn(texts, time) for time in masks])
    return (ours & truth).sum() / truth.sum(), ours.sum() / truth.sum()


def clip_of(folder, *texts: Text, seconds=1.6, **keywords):
    return make_clip(folder / "clip.mp4", texts, seconds=seconds, size=SIZE, motion=30, **keywords)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return clip_of(tmp_path_factory.mktemp("masks"), CUE, BANNER)


@pytest.fixture
def scanned(monkeypatch):
    """Spares the command its scan."""
    monkeypatch.setattr(
        "overtext.api.scan", lambda *_, **__: scan_of(track(CUE), track(BANNER, Role.CAPTION))
    )


def test_an_outline_and_a_plate_are_covered(clip):
    masks = masks_of(clip, scan_of(track(CUE), track(BANNER, Role.CAPTION)))
    covered, area = shares(masks, [CUE, BANNER])
    assert (len(masks), covered > 0.99, area < 1.6) == (40, True, True)


def test_a_mask_is_steady_from_the_first_frame_of_its_line_to_the_last(clip):
    shown = {time: mask for time, mask in masks_of(clip, scan_of(track(CUE))).items() if mask.any()}
    assert (min(shown), max(shown), len(shown)) == (0.4, 1.16, 20)
    assert all(np.array_equal(mask, shown[0.4]) for mask in shown.values())


def test_roles_choose_and_filmed_text_is_left_out_unless_asked_for(clip):
    scan = scan_of(track(CUE), track(BANNER, Role.SCENE))
    usual, filmed = (masks_of(clip, scan, **roles)[0.6] for roles in ({}, {"roles": "scene"}))
    assert (usual[:90].any(), usual[90:].any(), filmed[:90].any(), filmed[90:].any()) == (0, 1, 1, 0)


def test_grow_widens_by_so_many_pixels(clip):
    plain, grown = (np.argwhere(masks_of(clip, scan_of(track(CUE)), grow=grow)[0.6]) for grow in (0, 4))
    assert [*(plain.min(axis=0) - grown.min(axis=0)), *(grown.max(axis=0) - plain.max(axis=0))] == [4] * 4


def test_what_the_scan_cut_short_or_could_not_read_is_covered_whole(clip):
    box = CUE.boxes(SIZE)[0]
    short = scan_of(track(CUE, box=box._replace(left=box.left + 50)))
    unread = scan_of(near_misses=(NearMiss(CUE.start, CUE.end, None, box._replace(top=box.top + 8)),))
    assert min(shares(masks_of(clip, scan), [CUE])[0] for scan in (short, unread)) > 0.99


def test_a_fade_is_covered_past_the_ends_of_its_track(tmp_path):
    fading = Text(CUE.text, 0.2, 1.8, OUTLINED, fade=0.4)
    masks = masks_of(clip_of(tmp_path, fading, seconds=2.2), scan_of(track(fading, start=0.44, end=1.6)))
    times = [time for time, mask in masks.items() if mask.any()]
    assert 0.16 <= min(times) <= 0.24 and 1.76 <= max(times) <= 1.84


def test_a_cut_is_no_fade_even_beside_another_line_or_a_cut_in_the_picture():
    times = np.arange(0, 2, 0.08)
    for opacities in (
        np.where(times < 1, 0, 1),
        np.select([times < 0.6, times < 1], [0, 0.3], 1),
        np.select([times < 1, times < 1.15], [0, 0.65], 1),
    ):
        assert fade_start(list(zip(times, opacities, strict=True)), 1.0) == 1.0
    assert fade_end([(time, np.clip((1.3 - time) / 0.5, 0, 1)) for time in times], 1.0) == pytest.approx(
        1.3, abs=0.02
    )


def test_a_ticker_is_followed_and_not_covered_as_a_band(tmp_path):
    words = "Gales at sea        Pier shut        Boats late"
    ticker = Text(words, 0.0, 1.6, Style(size=18, x=0.3, align="l"), velocity=(-90, 0))
    band = ticker.boxes(SIZE)[0]._replace(left=0, right=SIZE[0])
    covered, area = shares(
        masks_of(clip_of(tmp_path, ticker), scan_of(track(ticker, Role.TICKER, box=band))), [ticker]
    )
    assert covered > 0.99 and area < 1.9


def test_a_line_that_rolls_in_is_covered_before_its_track_begins(tmp_path):
    credit = Text("Second unit", 0.0, 1.6, Style(size=20, y=1.15), velocity=(0, -60))
    box = credit.boxes(SIZE)[0]
    path = tuple(Waypoint(time, box.shift(0, round(-60 * time))) for time in (0.6, 1.56))
    rolling = track(credit, Role.CAPTION, start=0.6, box=path[0].box, path=path)
    covered, area = shares(masks_of(clip_of(tmp_path, credit), scan_of(rolling)), [credit])
    assert covered > 0.99 and area < 2.2


def test_a_plate_is_followed_to_its_end_and_a_letterbox_is_none():
    row, bounds = Box(60, 24, 140, 40), Box(0, 0, 320, 64)
    cover, banner = np.full((64, 320), 200, np.uint8), np.full((64, 320, 3), 128, np.uint8)
    bar = banner.copy()
    banner[18:46, 50:290, 0], bar[18:, :, 0] = 60, 16
    [plate] = find_plates(banner, cover, [row], bounds, 16)
    assert np.abs(np.subtract(plate, (50, 18, 290, 46))).max() <= 2
    assert find_plates(bar, cover, [row], bounds, 16) == []


def test_the_command_masks_what_its_own_scan_finds(clip, tmp_path, overtext):
    result = overtext("mask", clip, "-o", tmp_path / "mask.mkv", "-j", 1)
    assert (result.returncode, "in 30 of 40 frames" in result.stderr) == (0, True)
    with av.open(tmp_path / "mask.mkv") as video:
        frames = list(video.decode(video=0))
    assert {frame.format.name for frame in frames} == {"gray"}
    assert np.unique([frame.to_ndarray() for frame in frames]).tolist() == [0, 255]
    assert shares({frame.time: frame.to_ndarray() > 0 for frame in frames}, [CUE, BANNER])[0] > 0.99


@pytest.mark.parametrize("timing", [{"rate": Fraction(30000, 1001)}, {"times": [0, 0.04, 0.5, 0.52, 1.3]}])
def test_no_mask_is_stamped_later_than_its_frame(timing, tmp_path, overtext, scanned):
    overtext("mask", clip := clip_of(tmp_path, seconds=0.4, **timing))
    with av.open(clip) as video, av.open(tmp_path / "clip.mask.mkv") as mask:
        pairs = zip(video.decode(video=0), mask.decode(video=0), strict=True)
        assert all(-1e-9 <= frame.time - its.time < 0.001 for frame, its in pairs)


def test_masks_have_the_size_at_which_pixels_that_are_not_square_are_stored(clip, tmp_path):
    with av.open(clip) as source, av.open(tmp_path / "wide.mp4", "w") as copy:
        stream = copy.add_stream("libx264", 25, {"preset": "ultrafast"}, width=240, height=180)
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)
        for frame in [*source.decode(video=0), None]:
            copy.mux(stream.encode(frame))
    mask = masks_of(tmp_path / "wide.mp4", scan_of(track(CUE)))[0.6]
    truth = np.asarray(Image.fromarray(drawn([CUE], 0.6)).resize((240, 180)))
    assert mask[truth].mean() > 0.99


def test_a_folder_gets_a_picture_for_each_frame_and_keeps_its_other_files(clip, tmp_path, overtext, scanned):
    for name in "000099.png", "notes.png":
        (tmp_path / name).write_text("old")
    assert overtext("mask", clip, "-o", tmp_path).returncode == 2
    assert overtext("mask", clip, "-o", tmp_path, "--force", "--role", "subtitle").returncode == 0
    names = sorted(file.name for file in tmp_path.iterdir())
    assert names == [*(f"{number:06}.png" for number in range(40)), "notes.png"]
    assert [np.asarray(Image.open(tmp_path / names[number])).max() for number in (9, 10)] == [0, 255]


def test_a_picture_is_masked_and_never_written_over(tmp_path, overtext):
    CUE.draw(picture := background(SIZE, 1), 0.6)
    picture.save(source := tmp_path / "still.png")
    assert overtext("mask", source, "-o", tmp_path, "--force").returncode == 2
    assert overtext("mask", source).returncode == 0
    covered, area = shares({0.6: np.asarray(Image.open(tmp_path / "still.mask.png")) > 0}, [CUE])
    assert covered > 0.99 and area < 2


def test_damage_is_named(clip, tmp_path, overtext, monkeypatch):
    monkeypatch.setattr("overtext.api.scan", lambda *_, **__: scan_of(lost=(Span(1, 1.5),)))
    result = overtext("mask", clip, "-o", tmp_path / "mask.mkv")
    assert (result.returncode, "0:01.00-0:01.50" in result.stderr) == (5, True)


def test_refusals(clip, overtext):
    result = overtext("mask", clip, "-o", "mask.mp4")
    assert (result.returncode, "as .mkv" in result.stderr) == (2, True)
    for keywords, cause in (
        ({"grow": -1}, "0 or more"),
        ({"roles": ["logo"]}, "the roles are"),
        ({"scan": Scan("other.mp4", 640, 360, 2, ())}, "other.mp4"),
    ):
        with pytest.raises(UsageError, match=cause):
            masks_of(clip, **({"scan": scan_of()} | keywords))
