"""Roles, from lines whose places and times are given."""

from dataclasses import replace

import numpy as np
import pytest

from overtext import Box, Waypoint, subtitles
from overtext.assembly.features import Setting, measure
from overtext.assembly.roles import MODEL
from overtext.assembly.video import assemble
from overtext.media.video import VideoInfo
from overtext.reading import NOTHING, UNREADABLE, Reading
from overtext.rectify import corners_of
from overtext.results import Span
from overtext.strokes import Ink
from overtext.tracklets import Origin, Segment, Tracklet
from overtext.training.roles import fit_roles

BOLD, FAINT = Ink(235, 220), Ink(170, 60)
CORNER = Box(40, 30, 260, 54)


def scan_of(lines, seconds):
    segment = Segment(0, seconds, tuple(lines), (), "a reader", ())
    return assemble("a.mp4", VideoInfo(1280, 720, seconds, 25), [segment])


def roles_of(lines, seconds):
    return [(track.role, track.text, track.start, track.end) for track in scan_of(lines, seconds).tracks]


def line(text, start, end, x=640, y=650, *, size=36, ink=BOLD, left=False, clarity=0.99, **rest):
    width = round(len(text) * size * (0.62 if text.isupper() else 0.48))
    box = Box(0, y - size // 2, width, y + size // 2).shift(x if left else x - width // 2, 0)
    reading = Reading(text, clarity, clarity=clarity)
    return Tracklet(start, end, box, reading, ink, **{"score": 0.94, "parallax": 0.3} | rest)


def moved(still, dx, dy):
    path = Waypoint(still.start, still.box), Waypoint(still.end, still.box.shift(dx, dy))
    return replace(still, origin=Origin.MOVING, path=path)


SAID = ["Where is the harbour?", "Just past the church.", "Is it far from here?", "Ten minutes on foot."]
TALK = [line(text, 0.3 + 2 * n, 2.1 + 2 * n) for n, text in enumerate(SAID)]


def in_corner(texts, each, look=BOLD):
    return [
        Tracklet(n * each, (n + 1) * each, CORNER, Reading(text, 0.99, clarity=0.99), look)
        for n, text in enumerate(texts)
    ]


def test_a_score_in_a_corner_keeps_each_of_its_texts():
    scores = ["ARS 0-0 CHE", "ARS 1-0 CHE", "ARS 2-0 CHE"]
    assert roles_of(in_corner(scores, 600), 1800) == [
        ("caption", score, 600 * n, 600 * (n + 1)) for n, score in enumerate(scores)
    ]


def test_names_that_look_alike_are_not_one_watermark():
    names = ["Senator John Miller", "Senator Joan Walker"]
    assert [text for _, text, *_ in roles_of(in_corner(names, 30), 60)] == names


def test_a_faint_logo_that_reads_differently_in_each_shot_is_one_watermark():
    readings = ["COAST TV", "COASF TV", "COAST TV", "CQAST TV", "COAST TV"]
    assert roles_of(in_corner(readings, 6, FAINT), 30) == [("watermark", "COAST TV", 0, 30)]


def test_posts_in_the_middle_of_the_picture_are_no_subtitles():
    posts = [
        Tracklet(3 * n, 3 * n + 2, Box(632, 600, 648, 640), Reading(text, 0.95, clarity=0.95), BOLD)
        for n, text in enumerate("1Il0")
    ]
    assert "subtitle" not in [role for role, *_ in roles_of(posts, 12)]


@pytest.mark.parametrize(
    ("role", "lines"),
    [
        ("subtitle", [line("I never saw it coming.", 0, 5)]),
        (
            "subtitle",
            [line(t, 1.2 * n, 1.2 * n + 1.1, 300 + 220 * n, 200 + 330 * (n % 2)) for n, t in enumerate(SAID)],
        ),
        ("subtitle", [line(t.upper(), 1.2 * n, 1.2 * n + 1.1, 80, left=True) for n, t in enumerate(SAID)]),
        ("caption", [line("How To Tie A Bowline", 0, 5, y=90, size=52)]),
        ("caption", [moved(line("The Old Lighthouse", 1, 4, 500, 300, size=48), 70, 0)]),
        ("caption", [line(f"2 - {n}", 2.5 * n, 2.5 * n + 2.5, y=50, size=28) for n in range(2)]),
        ("watermark", [line("COAST TV", 0, 5, 1160, 670, size=28)]),
        ("scene", [line("750", 0, 2.4, 630, 300, size=28, ink=Ink(160, 75), parallax=0.05, shaken=True)]),
    ],
    ids=["lone cue", "roaming talk", "left in capitals", "title", "drifting caption", "score", "logo", "jug"],
)
def test_roles_in_a_clip_of_five_seconds(role, lines):
    tracks = scan_of(lines, 5).tracks
    assert [track.role for track in tracks] == [role] * len(lines)
    assert all(0.4 < track.role_confidence <= 1 for track in tracks)


def test_an_upright_name_beside_the_talk_is_a_caption():
    box = Box(120, 150, 164, 290)
    name = replace(line("山本花子", 1, 5), box=box, quad=corners_of(box))
    assert [role for role, text, *_ in roles_of([*TALK, name], 9) if text == name.text] == ["caption"]


def test_a_slide_that_is_held_for_minutes_is_no_watermark():
    rows = [
        line("Songs of the Quay", 0, 200, y=280, size=64, parallax=0),
        line("Live in May", 0, 200, y=400, parallax=0),
    ]
    assert {track.role for track in scan_of(rows, 200).tracks} == {"caption"}


def test_sure_cues_stay_among_unreadable_ones():
    foreign = [replace(line("x" * 20, 9 + 2 * n, 10.8 + 2 * n), reading=UNREADABLE) for n in range(3)]
    result = subtitles(scan_of([*TALK, *foreign], 18))
    assert [cue.text for cue in result.cues] == SAID
    assert len(result.unreadable) == 3


def test_unread_strokes_among_the_cues_are_a_near_miss():
    smudge = replace(line("x" * 20, 8.4, 10), reading=NOTHING)
    fence = replace(line("x" * 4, 3, 4, 200, 300, ink=FAINT), reading=NOTHING, score=0.7)
    misses = subtitles(scan_of([*TALK, smudge, fence], 12)).near_misses
    assert [(miss.start, miss.end, miss.text) for miss in misses] == [(8.4, 10, None)]


def test_a_line_that_may_be_a_subtitle_is_never_left_out_in_silence():
    """On its way from the foot of the picture to a corner, a phrase is a near miss before it is dropped."""
    outcomes = []
    for step in range(41):
        result = subtitles(scan_of([line("down by the quay", 1, 4, 640 - 13 * step, 650 - 14 * step)], 5))
        outcomes.append("cue" if result.cues else "miss" if result.near_misses else "neither")
    assert list(dict.fromkeys(outcomes)) == ["cue", "miss", "neither"]


def test_typed_rows_are_one_cue_from_the_first_letter():
    rows = [
        line("The tide is out.", 1, 5, 200, 600, left=True, typed=True),
        line("Walk across.", 2.2, 5, 200, 645, left=True, typed=True),
    ]
    cues = subtitles(scan_of([*rows, line("Mind the mud.", 5.2, 7, 200, 600, left=True)], 8)).cues
    assert [(cue.text, cue.start) for cue in cues] == [
        ("The tide is out.\nWalk across.", 1),
        ("Mind the mud.", 5.2),
    ]


OUTLINED, THIN = Ink(235, 200, 0.11, 90, 0.2), Ink(200, 150, 0.06, 0, 0.4)
PRINT = Ink(40, 190, 0.07, 0, 0.97)


def cues_of(lines, seconds):
    return subtitles(scan_of(lines, seconds)).cues


def test_style_tells_a_credit_in_the_cues_place_from_a_name_that_is_said():
    def cues_with(ink, size):
        talk = [replace(each, ink=OUTLINED) for each in TALK]
        names = ["Ida Brandt", "Omar Quill", "Jun Tanaka"]
        return cues_of(
            talk + [line(t, 8.3 + 2 * n, 10.1 + 2 * n, ink=ink, size=size) for n, t in enumerate(names)], 15
        )

    assert len(cues_with(OUTLINED, 36)) == 7
    assert [cue.text for cue in cues_with(THIN, 30)] == SAID


@pytest.mark.parametrize("text", ["4,350", "16:20", "61.5%"])
def test_a_figure_in_the_cues_style_is_a_cue(text):
    assert cues_of([*TALK, line(text, 8.3, 9.5)], 12)[-1].text == text


def test_four_rows_and_a_speakers_name_are_whole_cues():
    rows = [line(text, 8.3, 12, y=515 + 45 * n) for n, text in enumerate(["PILOT:", *SAID[:3]])]
    assert cues_of([*TALK, *rows], 13)[-1].text.splitlines() == ["PILOT:", *SAID[:3]]
    name = Ink(190, 150, 0.07)
    boxed = [line(text, 3 * n, 3 * n + 2.8, 160, left=True) for n, text in enumerate(SAID)]
    boxed += [line("Warden", 3 * n, 3 * n + 2.8, 140, 600, size=28, ink=name, left=True) for n in range(4)]
    assert [cue.text for cue in cues_of(boxed, 12)] == [f"Warden\n{text}" for text in SAID]


@pytest.mark.parametrize("reading", [NOTHING, UNREADABLE])
def test_a_cue_that_lacks_a_row_is_doubtful(reading):
    lost = replace(line("x" * 20, TALK[1].start, TALK[1].end, y=605), reading=reading)
    emoji = replace(line("xx", TALK[2].start, TALK[2].end, y=605), reading=NOTHING)
    assert [cue.doubtful for cue in cues_of([*TALK, lost, emoji], 9)] == [False, True, False, False]


def test_all_the_text_of_a_slide_is_its_own_but_for_the_talk_under_it():
    def printed(text, x, y, **more):
        return line(text, 0, 9, x, y, **{"size": 26, "ink": PRINT, "left": True, "parallax": 0} | more)

    slide = [
        printed("Soundings", 80, 60, size=44),
        *(printed(f"• {t}", 80, 160 + 60 * n) for n, t in enumerate(SAID)),
    ]
    slide += [
        printed("PORT CO", 1130, 30, size=20),
        printed("EXIT", 900, 380, ink=FAINT, origin=Origin.MOVING),
    ]
    roles = [(role, text in SAID) for role, text, *_ in roles_of([*slide, *TALK], 9)]
    assert sorted(roles) == [("caption", False)] * len(slide) + [("subtitle", True)] * len(TALK)


def test_the_networks_can_be_fitted_anew_on_the_features_of_the_shipped_ones(tmp_path):
    assert fit_roles(tmp_path / "roles.npz", layouts=200) > 0.7
    with np.load(tmp_path / "roles.npz") as fitted, np.load(MODEL) as shipped:
        assert fitted["second_features"].tolist() == shipped["second_features"].tolist()


def test_guesswork_keeps_its_place_but_only_a_cue_keeps_its_text():
    def guessed(each):
        return replace(each, reading=Reading(each.text, 0.001, clarity=0.75))

    banner = line("Harbour Master of the North Quay", 1, 6, x=80, y=520, left=True)
    tracks = scan_of([*TALK[:3], guessed(TALK[3]), guessed(banner)], 9).tracks
    assert [track.text for track in tracks if track.role == "subtitle"] == SAID
    assert [(track.text, track.box) for track in tracks if track.role != "subtitle"] == [(None, banner.box)]


@pytest.mark.parametrize("text", ["I...", "?!", "..."])
def test_a_cue_of_marks_is_kept_among_others_though_both_networks_doubt_it(text):
    doubted = replace(line(text, 8.3, 9.5, score=0.8), reading=Reading(text, 0.4, clarity=0.7))
    assert [cue.text for cue in cues_of([*TALK, doubted], 10)] == [*SAID, text]


def test_an_acronym_does_not_make_a_japanese_sentence_a_line_of_capitals():
    blocks = [[line(text, 0, 2)] for text in ("NHKの番組を見ました", "NHK WORLD")]
    features = measure(blocks, Setting(Box(0, 0, 1280, 720), Span(0, 2)))
    assert (features["capitals"].tolist(), features["caseless"].tolist()) == ([0, 1], [1, 0])
