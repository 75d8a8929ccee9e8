"""The tracker and its parts, on arrays."""

import numpy as np
import pytest
from arrays import FRAME, Frame, Oracle, Word, moments, timed, track

from overtext.assembly.linking import link_still
from overtext.geometry import Box, enclose
from overtext.reading import NOTHING
from overtext.results import Line
from overtext.tracking.association import claims, place
from overtext.tracking.gate import FAINT, SLOW_PERIOD, Gate
from overtext.tracking.history import TICK, History, Moment
from overtext.tracking.integration import Integration
from overtext.tracking.memory import RememberingReader
from overtext.tracking.plates import plate_amid
from overtext.tracking.segment import Origin
from overtext.tracking.still import StillTrack
from overtext.tracking.survey import Survey
from overtext.tracking.track import State
from overtext.tracking.tracker import Tracker


@pytest.mark.parametrize("scene", [False, True])
def test_each_line_is_timed_to_the_frame_and_read_once(scene):
    words = [Word("harbour", 0.2, 1.04), Word("lantern", 1.04, 1.6), Word("lantern", 1.72, 2.4)]
    oracle = Oracle(words)
    assert timed(track(words, seconds=2.6, pan=40, scene=scene, oracle=oracle)) == timed(words)
    assert oracle.readings == len(words)


def test_a_sign_is_one_track_that_follows_the_pan():
    sign = Word("bakery", 0, 2, left=300, top=80, level=150, velocity=(-60, 0))
    [found] = track([sign], seconds=2, pan=60)
    assert (found.origin, found.start, found.end) == (Origin.MOVING, 0, 2)
    assert all(found.box_at(time).iou(sign.box_at(time)) > 0.8 for time in (0.2, 1, 1.8))


def test_a_pale_sign_that_shows_for_half_a_second_is_only_sought_on_request():
    sign = Word("bakery", 1.32, 1.84, left=300, top=80, level=150, velocity=(-60, 0))
    assert timed(track([sign], seconds=2.2, pan=60)) == timed([sign])
    assert track([sign], seconds=2.2, pan=60, scene=False) == []


def test_parallax_tells_text_that_is_laid_over_a_pan_from_text_that_is_in_it():
    words = [Word("overlay", 0, 2), Word("bakery", 0, 2, left=300, top=80, velocity=(-60, 0))]
    parallax = {line.text: line.parallax for line in track(words, seconds=2, pan=60)}
    assert parallax["bakery"] < 0.05 < 0.2 < parallax["overlay"]


def test_a_line_that_starts_to_drift_keeps_its_start():
    words = [Word("label", 0.2, 1, top=100), Word("label", 1, 2.2, top=100, velocity=(14, 0))]
    [found] = track(words, seconds=2.4, scene=False)
    assert (found.start, found.end, found.travels) == (0.2, 2.2, True)


def test_typed_words_are_one_line_from_the_first():
    words = [Word("thefirstwords"[:count], 0.2 + n / 2, 0.7 + n / 2) for n, count in enumerate((5, 9, 13))]
    [found] = link_still(track(words, seconds=2, scene=False), 25)
    assert (found.text, found.start, found.typed) == ("thefirstwords", 0.2, True)


def test_a_still_track_is_hidden_by_a_flash_and_ended_by_its_absence():
    word, history = Word("lantern", 0, 0.8), History()
    frames = list(moments([word], seconds=1, rate=10))
    frames[3].frame.luma[:] = 235
    history.add(frames[0])
    still, states = StillTrack(Line(word.box_at(0), 1), frames[:1], None), []
    for frame in frames[1:9]:
        history.add(frame)
        still.follow(history)
        states.append(still.state)
    assert states == [State.STEADY] * 2 + [State.HIDDEN] + [State.STEADY] * 4 + [State.ENDED]
    assert still.end == 0.8


def test_a_ground_that_has_long_been_bright_is_no_flash():
    word, history = Word("lantern", 0, 2), History()
    frames = list(moments([word], seconds=2, rate=10))
    for frame in frames[12:]:
        frame.frame.luma[: word.top - 6] = 235
    frames[-1].frame.luma[:] = 235
    history.add(frames[0])
    still = StillTrack(Line(word.box_at(0), 1), frames[:1], None)
    for frame in frames[1:]:
        history.add(frame)
        still.follow(history)
    assert (still.state, still.end) == (State.ENDED, 1.9)


def test_a_line_beside_a_track_is_what_the_track_leaves_of_it():
    logo, cue = Word("logo", 0, 1, left=330, level=200), Word("harbourside", 0, 1)
    shown = list(moments([logo, cue], seconds=0.04))
    tracks = [StillTrack(Line(logo.box_at(0), 1), shown, None)]
    tracks[0].start = -60
    both = cue.box_at(0)._replace(right=logo.box_at(0).right)
    assert place(Line(both, 1), tracks, [], shown).line.box.iou(cue.box_at(0)) > 0.9
    assert place(Line(logo.box_at(0), 1), tracks, [], shown) is None


@pytest.mark.parametrize("legible", [False, True])
def test_a_track_of_scenery_leaves_the_rows_within_it_to_be_found(legible):
    word = Word("harbour", 0, 1, top=100)
    shown, row = list(moments([word], seconds=0.04)), Line(word.box_at(0), 1)
    patch = StillTrack(Line(row.box.grow(40, 30), 1), shown, Oracle([word] * legible))
    assert claims(patch, row) == legible


def test_the_gate_reports_a_line_once():
    word, gate, fired = Word("harbour", 0.5, 2), Gate(FRAME.width, FRAME.height), []
    for moment in moments([word], seconds=2, rate=12):
        gate.watch(moment.luma, 1)
        fired += gate.appeared([], [], None, slow_turn=True)
    [region] = fired
    assert region.box.iou(word.box_at(1)) > 0.7


def test_a_picture_that_rests_is_searched_once_and_closely():
    gate, survey, zooms = Gate(FRAME.width, FRAME.height), Survey(None, scene=True), []
    for moment in moments([], seconds=3, rate=12):
        gate.watch(moment.luma, 1)
        zooms.append(survey.scale(moment, gate))
    assert [zoom for zoom in zooms if zoom] == [1.5]


@pytest.mark.parametrize("rate", [60, 240])
def test_the_history_outlasts_the_slowest_trigger_in_full_hd(rate):
    history, window = History(), Box(0, 0, 1920, 1080)
    for index in range(3 * rate):
        history.add(Moment(Frame(index / rate, None), window, (index + 1) / rate))
    kept = history.since(0)
    assert history.now.time - kept[0].time > (FAINT.age + SLOW_PERIOD) * TICK
    assert len(kept) <= 90
    if rate == 60:
        assert np.diff([moment.time for moment in kept]) == pytest.approx(1 / 60)


@pytest.mark.parametrize(("dark", "found"), [(Box(140, 6, 260, 34), True), (Box(143, 0, 257, 40), False)])
def test_a_plate_amid_a_line_is_told_from_a_pillar_behind_it(dark, found):
    picture, line = np.full((40, 400), 140, np.uint8), Box(20, 11, 380, 29)
    picture[dark.slices] = 16
    picture[11:29, 26:380:12] = 235
    plate = plate_amid(picture, line, light=True)
    assert plate == (Box(142, 11, 258, 29) if found else None)


def scrolling(rows, tops):
    """Five of `rows` at a time, from each of `tops` for half a second."""
    return [
        Word(text, step / 2, step / 2 + 0.5, left=30, top=30 + 32 * place)
        for step, top in enumerate(tops)
        for place, text in enumerate(rows[top : top + 5])
    ]


@pytest.mark.parametrize("tops", [(0, 1, 2, 3), (3, 2, 1, 0), (0, 2, 2, 3)])
def test_a_page_that_scrolls_moves_as_one_and_each_line_is_read_once(tops):
    rows = ["abcdefg", "abcdehi", "ijklmnop", "qrstu", "abcdevw", "wxyzab", "cdefghi", "jklmn"]
    page = scrolling(rows, tops)
    cue = Word("OVERLAID", 0.2, 1.8, left=200)
    oracle = Oracle([*page, cue])
    lines = track([*page, cue], seconds=2, rate=24, oracle=oracle)
    shown = {text: [word for word in page if word.text == text] for text in rows}
    assert oracle.readings == len(lines) == 9
    for line in lines:
        words = shown.get(line.text, [cue])
        assert (line.start, line.end) == pytest.approx((words[0].start, words[-1].end), abs=1 / 24)
        assert all(line.box_at(word.start + 0.25).iou(word.box_at(0)) > 0.8 for word in words)


def test_a_page_of_like_lines_that_is_turned_has_not_scrolled():
    rows = [f"abcdefghijkl{end}" for end in ("mn", "op", "qr", "st", "uv", "wx", "yz", "AB", "CD", "EF")]
    page = scrolling(rows, (0, 0, 5, 5))
    lines = track(page, seconds=2, rate=24)
    assert [(line.start, line.end) for line in lines] == [(0, 1)] * 5 + [(1, 2)] * 5
    assert not any(line.travels for line in lines)


def test_equal_lines_of_a_page_each_keep_a_track():
    rows = ["abcdefg", "qrstu", "qrstu", "ijklmnop", "wxyzab", "qrstu", "cdefghi", "jklmn"]
    lines = track(scrolling(rows, range(4)), seconds=2, rate=24)
    shown = [(text, max(0, n - 4) / 2, min(4, n + 1) / 2) for n, text in enumerate(rows)]
    assert sorted((line.text, round(line.start, 1), round(line.end, 1)) for line in lines) == sorted(shown)


def test_a_pale_line_beside_something_bright_is_not_taken_for_one_like_it():
    oracle, box = Oracle([]), Box(20, 10, 80, 30)
    first = np.full((40, 100), 100, np.uint8)
    first[:, 12:16], first[12:28, 24:76:6] = 255, 125
    second = first.copy()
    second[12:20, 36] = 100
    reader = RememberingReader(oracle)
    for picture in (first, second, first):
        reader.read([picture], box)
    assert oracle.readings == 2


def test_a_line_that_returns_unchanged_is_not_read_again():
    words = [Word("abcdefg", 0.2, 1), Word("abcdehi", 1.2, 2), Word("abcdefg", 2.2, 3)]
    oracle = Oracle(words)
    assert timed(track(words, seconds=3.2, oracle=oracle)) == timed(words)
    assert oracle.readings == 2


class HalfBlind(Oracle):
    """Its first search gives only a `part` of the lines that are there."""

    def __init__(self, words, part):
        super().__init__(words)
        self._part = part

    def detect(self, image, *, scale=None):
        lines, part, self._part = super().detect(image), self._part, list
        return part(lines)

    def spot(self, image):
        return []


def test_a_row_that_the_detector_overlooked_is_found_by_its_ink():
    words = [Word("harbour", 0.4, 1.6, top=198), Word("lantern", 0.4, 1.6)]
    oracle = HalfBlind(words, lambda lines: lines[1:])
    assert sorted(timed(track(words, seconds=2, scene=False, oracle=oracle))) == timed(words)


def test_a_line_that_was_found_in_part_is_made_whole():
    def first_half(lines):
        return [Line(line.box._replace(right=line.box.left + 70), line.confidence) for line in lines]

    word = Word("harbourlights", 0.4, 1.6)
    [found] = track([word], seconds=2, scene=False, oracle=HalfBlind([word], first_half))
    assert timed([found]) == timed([word]) and found.box.iou(word.box_at(1)) > 0.9


@pytest.mark.parametrize("legible", [False, True])
def test_a_line_grows_from_an_old_glyph_at_its_end_but_not_from_scenery_there(legible):
    glyph, word = Word("h", 0, 1), Word("harbour", 0, 1)
    first = StillTrack(
        Line(glyph.box_at(0), 1), list(moments([glyph], seconds=0.04)), Oracle([glyph] * legible)
    )
    first.start = -2
    placed = place(Line(word.box_at(0), 1), [first], [], list(moments([word], seconds=0.04)))
    assert (placed.line.box, placed.grown) == (word.box_at(0), [first] * legible)


def test_two_short_rows_that_the_detector_takes_for_one_shape_are_parted():
    class Fusing(Oracle):
        def detect(self, image, *, scale=None):
            boxes = [line.box for line in super().detect(image)]
            return [Line(enclose(boxes), 0.9)] if boxes else []

    words = [Word("harbour", 0.2, 1), Word("ab", 1.2, 2, left=180, top=194), Word("cd", 1.2, 2, left=180)]
    assert sorted(timed(track(words, seconds=2.2, scene=False, oracle=Fusing(words)))) == sorted(timed(words))


def test_a_row_of_one_stroke_is_found_over_a_line():
    word, oracle = Word("harbour", 0.4, 1.6), Oracle([])
    stroke, tracker = Box(180, 202, 204, 205), Tracker(FRAME, oracle, oracle, None, scene=False)
    for moment in moments([word], seconds=2):
        if word.start <= moment.time < word.end:
            moment.luma[stroke.slices] = word.level
        tracker.take(moment)
    [found] = [line for line in tracker.tracklets if stroke.share_inside(line.box) == 1]
    assert (found.start, found.end) == (word.start, word.end)


def test_a_glyph_that_has_only_just_been_typed_is_in_both_pictures_of_its_line():
    class Recording(Oracle):
        def read(self, views, box, quad=None):
            self.texts_seen = [self.glance(view, box).text for view in views]
            return NOTHING

    words = [Word("abc", 0, 0.04), Word("abcde", 0.04, 1)]
    frames, oracle = list(moments(words, seconds=1)), Recording(words[1:])
    integration = Integration(Line(words[1].box_at(0), 1), 18, frames[:3], light=True)
    for frame in frames[3:]:
        integration.add(frame, words[1].box_at(0))
    integration.read(oracle, [])
    assert oracle.texts_seen == ["abcde", "abcde"]
