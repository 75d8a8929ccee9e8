"""Roles and cues, from lines whose places and times are given."""

from overtext import Box, Role, Scan, Track, subtitles
from overtext.assembly.video import assemble
from overtext.media.video import VideoInfo
from overtext.tracking.segment import Ink, Segment, Tracklet

BOLD, FAINT = Ink(235, 220), Ink(170, 60)
CORNER = Box(40, 30, 260, 54)


def roles_of(lines, seconds):
    segment = Segment(0, seconds, tuple(lines), (), "a reader", ())
    scan = assemble("a.mp4", VideoInfo(1280, 720, seconds, 25), [segment])
    return [(track.role, track.text, track.start, track.end) for track in scan.tracks]


def in_corner(texts, each, look=BOLD):
    return [Tracklet(n * each, (n + 1) * each, CORNER, 0.99, text, look) for n, text in enumerate(texts)]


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
        Tracklet(3 * n, 3 * n + 2, Box(632, 600, 648, 640), 0.95, text, BOLD) for n, text in enumerate("1Il0")
    ]
    assert "subtitle" not in [role for role, *_ in roles_of(posts, 12)]


def cues_of(*rows, keep=None):
    tracks = [
        Track(start, end, Box(400, 600 + 40 * row, 880, 630 + 40 * row), Role.SUBTITLE, 1.0, text)
        for text, start, end, row in rows
    ]
    scan = Scan("a.mp4", 1280, 720, 60, tuple(tracks), "a reader")
    return [(cue.text, cue.start) for cue in subtitles(scan, keep=keep).cues]


def test_an_answer_does_not_show_before_it_is_given():
    assert cues_of(("- Who did it?", 0, 4, 0), ("- The butler.", 2.5, 4, 1)) == [
        ("- Who did it?", 0),
        ("- Who did it?\n- The butler.", 2.5),
    ]


def test_a_sentence_that_is_revealed_row_by_row_is_one_cue():
    assert cues_of(("It was the butler", 0, 4, 0), ("after all.", 2, 4, 1)) == [
        ("It was the butler\nafter all.", 0)
    ]


def test_keeping_a_language_goes_by_the_order_of_rows_where_the_script_cannot_tell():
    pairs = [("是谁", "Who is it?"), ("是Christopher", "It's Christopher."), ("OK", "Okay.")]
    rows = [(text, 2 * n, 2 * n + 2, row) for n, pair in enumerate(pairs) for row, text in enumerate(pair)]
    for row, language in enumerate(["zh", "en"]):
        assert [text for text, _ in cues_of(*rows, keep=language)] == [pair[row] for pair in pairs]
