"""Looks, bisection and assignment, on arrays."""

from dataclasses import replace
from random import Random

import pytest
from arrays import RATE, CountingReader, frame, frames, look, times, track_of, watch, watcher
from clips import BLACK, Style, Text
from PIL.Image import Resampling

from overtext.detection.ink.network import InkNetwork
from overtext.media.video import Spare
from overtext.results import DOUBTFUL_BELOW, Line
from overtext.tracking.track import Track
from overtext.tracklets import Origin

PLAIN = Style(size=20, colour=BLACK, outline=0, x=0.1, align="l")


def paper(frame, time):
    frame.paste((250, 250, 245), (0, 0, *frame.size))


def test_each_line_is_timed_to_the_frame_and_read_once():
    texts = [Text("The kettle is on.", 0.12, 1.04), Text("Sit down by the stove.", 1.04, 1.72)]
    lines = watch(frames(texts, 2, pan=60), reader := CountingReader())
    assert (times(lines), reader.readings) == ([(0.12, 1.04), (1.04, 1.72)], 2)
    assert all(line.box.iou(text.boxes()[0]) > 0.8 for line, text in zip(lines, texts, strict=True))


def test_a_word_of_three_frames_is_found_between_two_looks():
    style = Style(size=40, outline=3)
    texts = [Text("BEFORE", 0, 0.44, style), Text("MY", 0.44, 0.56, style), Text("LUNCH", 0.56, 1, style)]
    assert times(watch(frames(texts, 1))) == [(0, 0.44), (0.44, 0.56), (0.56, 1)]


@pytest.mark.parametrize("start", [2.04, 2.12, 2.28, 2.36])
def test_a_cue_of_three_frames_is_found_in_a_pause_between_long_ones(start):
    texts = [Text("Who goes there?", 0.2, 1.4), Text("Halt!", start, round(start + 0.12, 2))]
    assert times(watch(frames(texts, 3, pan=60))) == [(text.start, text.end) for text in texts]


def test_a_brief_cue_is_found_right_after_the_first_one():
    texts = [Text("Who goes there?", 0.04, 0.84), Text("Halt!", 0.88, 1.0)]
    assert times(watch(frames(texts, 1.6, pan=60))) == [(0.04, 0.84), (0.88, 1.0)]


def test_small_cues_count_again_as_soon_as_a_page_has_gone():
    small = Style(size=20, x=0.1, y=0.9, align="l", colour=BLACK, outline=0)
    page = Text("\n".join(f"Entry {n} of the harbour log" for n in range(24)), 0, 1, replace(small, size=15))
    cue = Text("so we are not in a car", 2, 3, Style(size=20))
    shown = frames(
        [page, cue], 3.3, size=(1280, 720), behind=lambda frame, time: time < 1 and paper(frame, 0)
    )
    assert times(watch(shown, size=(1280, 720))) == [(2, 3)]


def test_a_plain_switch_costs_fewer_looks_than_bisection(monkeypatch):
    passes, run = [], InkNetwork.__call__
    monkeypatch.setattr(InkNetwork, "__call__", lambda *given: passes.append(1) or run(*given))
    texts = [Text("The ferry is late.", 0.12, 1.08), Text("So is the bus.", 1.08, 2.12)]
    counts = []
    for _ in "by luma", "by bisection":
        passes.clear()
        assert times(watch(frames(texts, 2.6, pan=60))) == [(0.12, 1.08), (1.08, 2.12)]
        counts.append(len(passes))
        monkeypatch.setattr("overtext.tracking.tracker.find_switch", lambda *_: None)
    assert counts[0] < counts[1]


def test_a_brief_stroke_counts_as_a_word_among_other_words():
    words = {"WHEN": (0, 0.4), "CAN": (0.4, 0.8), "I": (0.8, 0.92), "LEAVE": (0.92, 1.4)}
    texts = [Text(word, *span, Style(size=40, outline=3)) for word, span in words.items()]
    assert times(watch(frames(texts, 1.4))) == list(words.values())


def test_a_gap_between_two_looks_parts_a_line_from_itself():
    texts = [Text("Knock again.", 0, 0.48), Text("Knock again.", 0.56, 1)]
    assert times(watch(frames(texts, 1, pan=60))) == [(0, 0.48), (0.56, 1)]


def test_a_spare_frame_is_fetched_only_for_a_change_beside_it():
    every, fetched = list(frames([Text("Half past nine.", 0.52, 1.24)], 1.64, pan=60)), []
    for spare, after in zip(every[1::2], every[2::2], strict=True):
        after.spare = Spare(spare.time, lambda spare=spare: fetched.append(spare.time) or spare)
    for each in every[:-1:2]:
        each.duration *= 2
    assert times(watch(every[::2])) == [(0.52, 1.24)]
    assert fetched == [0.52, 1.24]


def test_a_brief_row_above_a_cue_is_found_between_two_looks():
    upper = Style(y=0.78)
    texts = [Text("Who is there?", 0.2, 0.8, upper), Text("Only the wind.", 0.2, 0.8)]
    texts += [Text("It must be the wind again.", 1.0, 3.0), Text("Listen now!", 2.12, 2.36, upper)]
    assert times(watch(frames(texts, 3.2, pan=60)))[2:] == [(1.0, 3.0), (2.12, 2.36)]


def test_a_picture_that_rests_costs_nothing_more(monkeypatch):
    passes, run = [], InkNetwork.__call__
    monkeypatch.setattr(InkNetwork, "__call__", lambda *given: passes.append(1) or run(*given))
    counts = []
    for seconds in 2, 6:
        passes.clear()
        assert times(watch(frames([Text("Nothing stirs.", 0, 9)], seconds))) == [(0, seconds)]
        counts.append(len(passes))
    assert counts[0] == counts[1]


def test_a_sign_is_one_track_that_follows_the_pan():
    sign = Text("ROPE WORKS", 0, 2, Style(x=0.7, y=0.4, outline=0, box=(20, 60, 30)), velocity=(-90, 0))
    [line] = watch(frames([sign], 2, pan=90), scene=True)
    assert (line.origin, line.start, line.end) == (Origin.MOVING, 0, 2)
    assert line.box_at(1.6).iou(sign.boxes()[0].shift(-144, 0)) > 0.7
    assert line.parallax < 0.1


def test_a_line_that_is_laid_over_a_pan_has_parallax():
    [line] = watch(frames([Text("Laid over it.", 0, 2)], 2, pan=90))
    assert line.parallax > 0.15


def test_typed_words_are_one_line_from_the_first():
    words, style = ["Bring", "the", "lamp", "with", "you"], Style(x=0.2, align="l")
    stages = [Text(" ".join(words[: n + 1]), 0.2 * n, 0.2 * n + 0.2 if n < 4 else 2, style) for n in range(5)]
    [line] = watch(
        frames([replace(t, start=round(t.start, 2), end=round(t.end, 2)) for t in stages], 2),
        reader := CountingReader(),
    )
    assert (line.start, line.typed, reader.readings) == (0, True, 1)
    assert line.box.iou(stages[-1].boxes()[0]) > 0.8


@pytest.mark.parametrize(("first_letters", "is_whole"), [(1, True), (15, False)], ids=["typed", "at once"])
def test_no_start_of_a_typed_line_is_taken_for_older_text(monkeypatch, first_letters, is_whole):
    monkeypatch.setattr(
        "overtext.tracking.portrait.own_span", lambda *given: given[-1]._replace(left=given[-1].left + 20)
    )
    whole = Text("Ice is forming.", 0, 1.6, Style(x=0.2, align="l"))
    stages = [
        replace(
            whole, text=whole.text[:count], start=round(0.04 * count, 2), end=round(0.04 * count + 0.04, 2)
        )
        for count in range(first_letters, len(whole.text) + 1)
    ]
    line = watch(frames([*stages[:-1], replace(stages[-1], end=1.6)], 1.8))[-1]
    assert (line.box.left < whole.boxes()[0].left + 10) == is_whole


def test_a_finished_line_that_gains_a_glyph_is_a_new_line():
    style = Style(x=0.3, align="l")
    texts = [Text("Lot 14", 0, 1.4, style), Text("Lot 140", 1.4, 2.4, style)]
    assert times(watch(frames(texts, 2.4))) == [(0, 1.4), (1.4, 2.4)]


def test_a_page_that_scrolls_moves_as_one_and_each_line_is_read_once():
    rows = [
        "make all",
        "building the index",
        "14 files were copied",
        "no warnings",
        "upload complete",
        "goodbye for now",
    ]
    texts = [
        Text(row, 0.6 * page, 0.6 * page + 0.6, replace(PLAIN, y=0.3 + 0.1 * place))
        for page in range(3)
        for place, row in enumerate(rows[page : page + 4])
    ]
    lines = watch(
        frames([replace(t, start=round(t.start, 2), end=round(t.end, 2)) for t in texts], 1.8, behind=paper),
        reader := CountingReader(),
    )
    assert sorted(times(lines)) == [(0, 0.6), (0, 1.2), (0, 1.8), (0, 1.8), (0.6, 1.8), (1.2, 1.8)]
    assert reader.readings == len(rows)


def test_a_bracket_in_a_row_of_its_own_is_a_line():
    rows = [
        "while (tide.rises) {",
        "  if (boat.waits) {",
        "    gate.open(boat);",
        "  }",
        "}",
        "horn.sound();",
    ]
    style = Style(size=11, colour=BLACK, outline=0, x=0.1, y=0.5, align="l", font="DejaVuSansMono.ttf")
    code = Text("\n".join(rows), 0, 1, style)
    assert len(watch(frames([code], 1, behind=paper), scene=True)) == len(rows)


def test_a_page_of_like_lines_that_is_turned_has_not_scrolled():
    texts = [
        Text(f"step {4 * page + row + 3} has passed", page, page + 1, replace(PLAIN, y=0.3 + 0.1 * row))
        for page in range(2)
        for row in range(4)
    ]
    assert times(watch(frames(texts, 2, behind=paper))) == [(0, 1)] * 4 + [(1, 2)] * 4


def test_a_line_that_returns_unchanged_is_not_read_again():
    texts = [Text("Agenda for today", 0, 0.6, PLAIN), Text("Agenda for today", 1.2, 1.8, PLAIN)]
    assert len(watch(frames(texts, 1.8, behind=paper), reader := CountingReader())) == 2
    assert reader.readings == 1


def test_a_page_that_shakes_and_turns_has_one_track_for_each_line():
    rng, style = Random(2), replace(PLAIN, size=15, x=0.04, y=0.7)
    words = ["anchor", "barge", "cable", "dock", "ferry", "gull", "hull", "jetty", "keel"]
    page = Text("\n".join(" ".join(rng.choices(words, k=13)) for _ in range(4)), 0, 9, style)

    def shake(frame, time):
        shift = rng.gauss(0, 1), rng.gauss(0, 1)
        frame.paste(frame.rotate(rng.gauss(0, 0.4), Resampling.BILINEAR, translate=shift, fillcolor="white"))

    assert times(watch(frames([page], 1.2, behind=paper, paint=shake), scene=True)) == [(0, 1.2)] * 4


def test_a_counter_is_not_followed_through_every_frame(monkeypatch):
    born, begin = [], Track.__init__
    monkeypatch.setattr(
        Track, "__init__", lambda *given, **named: born.append(given[2].time) or begin(*given, **named)
    )
    ticks = [Text(f"{n * 7919 % 100_000:05}", n / RATE - 0.01, n / RATE + 0.03) for n in range(3 * RATE)]
    lines = watch(frames(ticks, 3), CountingReader(), scene=True)
    assert len({time for time in born if time > 1}) <= 12
    assert lines
    assert all(line.reading.confidence < DOUBTFUL_BELOW for line in lines)


def test_slides_of_one_frame_each_are_no_counter():
    titles = ["Where we began", "What we have learnt", "Where to go next"]
    slides = [frame([Text(title, 0, 9, PLAIN)], 2.0 * n, behind=paper) for n, title in enumerate(titles)]
    assert times(watch(replace(each, duration=2.0) for each in slides)) == [(0, 2), (2, 4), (4, 6)]


def test_small_print_on_a_still_page_lasts_as_long_as_the_page():
    rows = [Text("Figures are provisional", 0, 9, replace(PLAIN, size=13, y=0.2 * row)) for row in (2, 3, 4)]
    still = frame(rows, 0, size=(1920, 1080), behind=paper)
    shown = (replace(still, time=n / 4, duration=0.25) for n in range(12))
    assert times(watch(shown, size=(1920, 1080), scene=True)) == [(0, 3)] * 3


def test_a_line_in_colour_alone_ends_when_it_goes():
    def green(frame, time):
        frame.paste((0, 130, 0), (0, 0, *frame.size))

    text = Text("Mind the last step.", 0.2, 1.2, Style(size=30, colour=(255, 0, 0), outline=0))
    [(_, end)] = times(watch(frames([text], 3, behind=green)))
    assert end <= 1.3


def test_a_video_of_one_frame_has_its_lines():
    assert times(watch([frame([Text("One frame is all.", 0, 1)], 0)])) == [(0, 0.04)]


def test_another_detector_is_not_bypassed():
    class Blind:
        def detect(self, image, *, scale=None):
            return []

    assert watch(frames([Text("Plain for all to see.", 0, 1)], 1), detector=Blind(), scene=True) == []


@pytest.mark.parametrize("seed", range(8))
def test_live_tracks_do_not_pile_up_in_random_scenes(seed):
    rng, words = (
        Random(seed),
        ["oak", "willow", "1984", "fern", "heath", "I", "moss?", "ivy-leaf", "birch", "ELM"],
    )

    def text(row):
        start, velocity = rng.uniform(0, 1.2), rng.choice([(0, 0), (0, 0), (rng.uniform(-200, 200), 0)])
        colour = tuple(rng.choices(range(256), k=3))
        style = Style(rng.randint(10, 34), colour, rng.randint(0, 3), x=rng.random(), y=0.12 * row + 0.1)
        said = " ".join(rng.choices(words, k=rng.randint(1, 5)))
        return Text(said, start, start + rng.uniform(0.04, 2), style, rng.choice([0, 0.2]), velocity)

    def shake(frame, time):
        frame.paste(frame.rotate(rng.gauss(0, seed % 2), translate=(rng.gauss(0, seed % 3), 0)))

    texts, engine = [text(row) for row in range(8)], watcher(scene=True)
    for shown in frames(texts, 2, seed=seed, pan=rng.uniform(0, 200), paint=shake):
        engine.take(shown)
        # A track outlives its line until the next look, and a line that shakes may be held in two pieces.
        lines = sum(each.start <= shown.time < each.end + 0.3 for each in texts)
        assert len(engine._tracker.live) <= lines + bool(lines)
    engine.finish()
    assert engine.tracklets
    assert all(line.start < line.end for line in engine.tracklets)


def test_a_line_whose_first_words_are_found_late_has_not_travelled():
    text = Text("The rest of it came into view", 0, 1)
    first, later = look([text], 0), look([text], 0.2)
    whole = track_of(text).line
    track = Track(Line(whole.box._replace(left=round(whole.box.centre[0])), 0.8), first)
    track.follow(later, track.held, whole, afresh=True)
    assert track.box == whole.box and not track.has_travelled


def test_a_line_has_half_its_strength_halfway_through_a_fade():
    text = Text("Harbour lights", 0, 2, fade=0.4)
    full = look([text], 1)
    track = Track(full.canvas.from_frame(Line(text.boxes()[0], 1)), full)
    strengths = [track.template.strength_in(look([text], time), track.box) for time in (0.2, 0.6)]
    assert strengths == pytest.approx([0.5, 1], abs=0.1)
