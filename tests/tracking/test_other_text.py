"""Logos, banners, clocks, slides and moving text are in the scan, and stay out of the subtitles."""

from dataclasses import replace

import pytest
from clips import BLACK, Style, Text, make_clip
from expected import assert_cues, said
from PIL import Image, features
from system import ffmpeg, require

import overtext

TALK = [
    Text("The tide turns at six.", 0.4, 1.6),
    Text("We can cross after that.", 1.6, 3.0),
    Text("Bring the long rope.", 3.4, 4.8),
]
NAVY = (10, 20, 70)


def test_a_logo_beside_the_subtitles(scanned):
    scan = scanned(*TALK, Text("COAST TV", 0, 5, Style(size=18, x=0.87)), seconds=5)
    assert_cues(scan, TALK)
    assert [(track.text, track.start, track.end) for track in scan.tracks if track.role == "watermark"] == [
        ("COAST TV", 0, 5)
    ]


@pytest.mark.parametrize("velocity", [(70, 0), (60, 22)], ids=["along", "across"])
def test_a_watermark_drifting_across_the_subtitles(scanned, velocity):
    style = Style(size=18, x=0.15, y=0.9 - 2.5 * velocity[1] / 360, opacity=0.55, outline=1)
    scan = scanned(Text("sample copy", 0, 5, style, velocity=velocity), *TALK, seconds=5)
    assert_cues(scan, TALK)
    assert "sample copy" in (
        said(scan, "watermark") if velocity[1] else [track.text for track in scan.tracks]
    )


def test_a_name_banner_and_a_clock_are_captions(scanned):
    corner = Style(size=16, x=0.05, y=0.1, align="l", outline=0, box=NAVY)
    clock = [Text(f"18:30:0{second + 4}", second, second + 1, corner) for second in range(5)]
    banner = Text("HARBOUR MASTER", 0.8, 4.2, Style(size=22, x=0.05, y=0.72, align="l", outline=0, box=NAVY))
    scan = scanned(*TALK, banner, *clock, seconds=5)
    assert_cues(scan, TALK)
    captions = {(track.text, track.start, track.end) for track in scan.tracks if track.role == "caption"}
    assert captions == {(text.text, text.start, text.end) for text in (banner, *clock)}
    subtitles = overtext.subtitles(scan)
    assert subtitles.left_out == {"caption": 6}
    assert banner.text in [cue.text for cue in overtext.subtitles(scan, roles=["subtitle", "caption"]).cues]


def paper(frame, time):
    frame.paste((250, 250, 245), (0, 0, *frame.size))


def test_slides_are_captions_line_by_line(scanned):
    style = Style(size=17, colour=BLACK, outline=0, x=0.08, y=0.7, align="l")
    pages = [
        "Tides\nThe moon pulls the sea\nTwo highs come each day\nSpring tides are large\nNeaps are small",
        "Currents\nWind drives the surface\nCold water sinks\nThe Gulf Stream runs north\nIt warms the coast",
    ]
    scan = scanned(
        Text(pages[0], 0, 2, style), Text(pages[1], 2, 4, style), behind=paper, size=(960, 540), rate=10
    )
    assert said(scan, "caption") == "\n".join(pages).split("\n")
    assert_cues(scan, [])


def test_the_small_print_of_a_slide_is_found_with_its_times(scanned):
    style = Style(size=30, colour=BLACK, outline=0, x=0.08, y=0.5, align="l")
    page = Text("Tides\nThe moon pulls\nTwo highs a day\nSprings are large\nNeaps are small", 1, 3, style)
    label = Text("ebb", 1, 3, Style(size=14, colour=(130, 130, 130), outline=0, x=0.8, y=0.7))
    scan = scanned(page, label, behind=paper, size=(1280, 720), rate=10, seconds=3)
    assert [(track.start, track.end) for track in scan.tracks if track.text == "ebb"] == [(1, 3)]


def test_subtitles_pass_over_a_page_of_small_print(tmp_path):
    rows = "\n".join(f"Row {number} of the harbour's ledger" for number in range(24))
    page = Text(rows, 0, 2, Style(size=14, colour=BLACK, outline=0, x=0.05, y=0.7, align="l"))
    cue = Text("Scroll down a little.", 0.4, 1.6, Style(size=30))
    clip = make_clip(tmp_path / "clip.mp4", [page, cue], behind=paper, size=(1280, 720), rate=10, seconds=2)
    subtitles = overtext.subtitles(clip, jobs=1)
    assert [(each.text, each.start, each.end) for each in subtitles.cues] == [(cue.text, 0.4, 1.6)]
    assert not subtitles.left_out
    assert len(overtext.scan(clip, jobs=1).tracks) == 25


def test_tilted_rows_whose_boxes_overlap(scanned):
    rows = ["Fresh fish every day", "Open until seven"]

    def sign(frame, time):
        paper(frame, time)
        Text("\n".join(rows), 0, 2, Style(colour=BLACK, outline=0, y=0.55)).draw(frame, time)
        frame.paste(frame.rotate(20, Image.Resampling.BICUBIC, fillcolor=frame.getpixel((0, 0))))

    assert sorted(track.text for track in scanned(paint=sign, seconds=2, rate=10).tracks) == rows


STORIES = ["Bridge opens on Friday", "Fish prices fall by 3%", "Fog expected at dawn"]


def ticker(stories, seconds):
    style = Style(size=18, x=1, y=0.98, align="l", outline=0, box=NAVY)
    return Text("   |   ".join(stories), 0, seconds, style, velocity=(-170, 0))


def test_a_ticker_gives_each_story_once(scanned):
    scan = scanned(ticker(STORIES * 3, 9), seconds=9)
    assert said(scan, "ticker") == STORIES
    assert_cues(scan, [])


def test_a_ticker_that_runs_to_the_right(scanned):
    require(features.check("raqm"), "FriBiDi, for Pillow to draw Hebrew")
    stories = ["הגשר החדש נפתח היום בבוקר", "מחיר הדגים ירד השבוע"]
    style = Style(size=20, x=0, y=0.98, align="r", outline=0, box=NAVY)
    text = Text("   |   ".join(stories * 3), 0, 6, style, velocity=(170, 0))
    assert said(scanned(text, seconds=6), "ticker") == stories


def test_a_ticker_between_a_label_and_a_clock(scanned):
    plate = Style(size=18, y=0.98, outline=0, box=(150, 20, 20))
    label = Text("LATEST", 0, 7, replace(plate, x=0.01, align="l"))
    clock = [
        Text(f"18:0{4 + n}", 3.6 * n, min(7, 3.6 * (n + 1)), replace(plate, x=0.99, align="r"))
        for n in (0, 1)
    ]
    scan = scanned(ticker(STORIES, 7), label, *clock, seconds=7)
    assert said(scan, "ticker") == STORIES
    assert {track.text for track in scan.tracks if track.role != "ticker"} == {"18:04", "18:05", "LATEST"}


def test_rolling_credits_give_each_line_once(scanned):
    lines = ["Directed by the wind", "Music by the gulls", "Lighting by the sun", "Filmed on the north shore"]
    credits = [
        Text(line, 0, 7, Style(size=20, y=1.1 + 0.12 * row), velocity=(0, -75))
        for row, line in enumerate(lines)
    ]
    scan = scanned(*credits, seconds=7, motion=10)
    assert [(track.role, track.text) for track in scan.tracks] == [("ticker", line) for line in lines]
    for track, text in zip(scan.tracks, credits, strict=True):
        assert track.box_at(4).iou(text.boxes()[0].shift(0, -300)) > 0.6


@pytest.mark.parametrize("name", ["clip.mp4", "clip.ts"])
def test_a_split_scan_is_the_same_as_a_whole_one(tmp_path, monkeypatch, name):
    """Seams fall every two seconds: inside a cue, on a change of cues, and all along the ticker."""
    style = Style(y=0.8)
    talk = [
        Text("Over the first seam.", 1, 3, style),
        Text("Up to one.", 3, 4, style),
        Text("Past two.", 4, 6.2, style),
    ]
    logo = Text("COAST TV", 0, 8, Style(size=18, x=0.88, y=0.1))
    open_gop = {"x264-params": "open-gop=1:keyint=30:bframes=3"}
    clip = make_clip(tmp_path / name, [*talk, logo, ticker(STORIES, 8)], seconds=8, options=open_gop)
    whole = overtext.scan(clip, jobs=1)
    monkeypatch.setenv("OVERTEXT_SEGMENT_SECONDS", "2")
    split = overtext.scan(clip, jobs=1)
    for scan in whole, split:
        assert_cues(scan, talk)
        assert said(scan, "ticker") == STORIES
        assert said(scan, "watermark") == ["COAST TV"]
    one, other = (
        [time for track in scan.tracks for time in (track.start, track.end)] for scan in (whole, split)
    )
    assert other == pytest.approx(one, abs=0.3)


def test_text_after_a_long_pause_in_a_screen_recording(scanned):
    times = [0, 0.04, 0.08, *(60.25 + n / 25 for n in range(25))]
    scan = scanned(Text("The build has finished.", 60.25, 62), times=times, name="clip.mkv", motion=0)
    assert [(track.text, track.start) for track in scan.tracks] == [("The build has finished.", 60.25)]


def test_a_clock_is_read_every_second_unless_only_subtitles_are_wanted(tmp_path):
    corner = Style(size=20, x=0.1, y=0.1, outline=0, box=BLACK)
    clock = [Text(f"18:04:{second + 23}", second, second + 1, corner) for second in range(4)]
    cues = [Text("5:15", 0.4, 1.4), Text("5:45", 1.4, 2.4)]
    clip = make_clip(tmp_path / "clock.mp4", [*clock, *cues], seconds=4)
    whole, spared = (overtext.scan(clip, scene=scene, jobs=1).tracks for scene in (True, False))
    assert [track.text for track in whole if track.box.top < 100] == [tick.text for tick in clock]
    assert [(t.start, t.end, t.confidence < 0.9) for t in spared if t.box.top < 100] == [(0, 4, True)]
    assert [track.text for track in spared if track.box.top > 100] == ["5:15", "5:45"]


@pytest.mark.parametrize("words", ["The ferry leaves in ", ""])
def test_a_cue_may_follow_a_countdown_in_its_place(tmp_path, words):
    left = Style(x=0.1, align="l")
    ticks = [Text(f"{words}0:0{4 - second}", second, second + 1, left) for second in range(4)]
    cues = [
        Text("The ferry leaves right now.", 4, 5.6, left),
        Text("The ferry leaks a little.", 5.6, 7, left),
    ]
    clip = make_clip(tmp_path / "countdown.mp4", [*ticks, *cues], seconds=7)
    tracks = overtext.scan(clip, scene=False, jobs=1).tracks
    assert [(t.text, t.start, t.end) for t in tracks] == [
        (ticks[0].text, 0, 4),
        *((cue.text, cue.start, cue.end) for cue in cues),
    ]


def test_thin_letters_do_not_cut_a_small_ticker(tmp_path):
    stories = ["Milling is still illegal in the hills", "Little fish fill the inlet"]
    # Drawn large and reduced, so that stems fall between pixels.
    place = "fontsize=34:fontcolor=white:y=660:x=1280-256*t"
    text = f"drawtext=font=DejaVu Sans:{place}:text={' | '.join(stories)},scale=640:360"
    ffmpeg("-f", "lavfi", "-i", "color=navy:s=1280x720:d=8", "-vf", text, clip := tmp_path / "a.mp4")
    assert said(overtext.scan(clip, jobs=1), "ticker") == stories
