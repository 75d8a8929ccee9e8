"""What comes out of small drawn streams."""

from dataclasses import replace

import pytest
from clips import CJK_FONT, WHITE, YELLOW
from discs import SECTOR, Piece, Show, one_by_one, sup_sets, write_idx, write_sup

import overtext
from overtext.streams import transcribing

TEXTS = ["Off we go.", "Not yet!\nWait for me.", "All right."]


@pytest.fixture
def cues(tmp_path):
    return lambda *shows: overtext.subtitles(write_sup(tmp_path / "a.sup", shows), jobs=1).cues


def timed(cues):
    return [(cue.text, round(cue.start, 1), round(cue.end, 1)) for cue in cues]


def test_rows_places_colours_and_times(cues):
    speakers = [Piece("- Who?", 380, 150), Piece("- Me.", 440, 560, YELLOW)]
    top, both, dots = cues(
        Show(1, 2.5, speakers, apart=[Piece("Harbour", 50)]), Show(3, 4, [Piece("...")], rim=(0, 0, 160))
    )
    assert timed([top, both, dots]) == [("Harbour", 1, 2.5), ("- Who?\n- Me.", 1, 2.5), ("...", 3, 4)]
    assert top.top and not both.top and both.colours[0] == "#FFFFFF"
    assert list(bytes.fromhex(both.colours[1][1:])) == pytest.approx(YELLOW, abs=3)


@pytest.mark.parametrize(
    ("colour", "look"),
    [((0, 0, 0), {"rim": WHITE}), ((0, 0, 255), {}), (WHITE, {"plate": True}), (WHITE, {"opacity": 0.3})],
)
def test_any_look_is_read(cues, colour, look):
    assert timed(cues(Show(1, 2, [Piece("Good day", colour=colour)], **look))) == [("Good day", 1, 2)]


def test_two_colours_with_no_outline(cues):
    pieces = [Piece("Left", 400, colour=YELLOW, outline=0), Piece("Right", colour=(0, 255, 255), outline=0)]
    assert timed(cues(Show(1, 2, pieces))) == [("Left\nRight", 1, 2)]


def test_a_fade_and_a_repeat_are_one_cue_and_are_read_once(cues, monkeypatch):
    reads, read = [], transcribing._read_alone
    monkeypatch.setattr(transcribing, "_read_alone", lambda *given: reads.append(1) or read(*given))
    line = [Piece("Slowly now")]
    fade = [Show(1 + step / 10, None, line, opacity=share) for step, share in enumerate([0.02, 0.3, 0.7, 1])]
    found = cues(*fade, Show(2, None, line), Show(3, 3.1, line, opacity=0.4), Show(3.5, 4, line))
    assert timed(found) == [("Slowly now", 1, 3.1), ("Slowly now", 3.5, 4)] and len(reads) == 1


def test_a_changed_digit_is_another_cue(cues):
    found = cues(Show(1, None, [Piece("Gate 101")], opacity=0.9), Show(2, 3, [Piece("Gate 107")]))
    assert timed(found) == [("Gate 101", 1, 2), ("Gate 107", 2, 3)]


@pytest.mark.parametrize("glide", [[], [428, 416]])
def test_live_captions_give_each_line_once(cues, glide):
    lines, shows, above = ["rain in the west", "and sun later", "on the coast"], [], []
    for n, line in enumerate(lines):
        for step, y in enumerate(glide if above else []):
            shows.append(Show(2 * n + 0.9 + step / 25, None, [replace(above[0], y=y)], plate=True))
        for count in 1, 2, 4:
            growing = Piece(" ".join(line.split()[:count]), 440, 100, align="l")
            shows.append(Show(2 * n + 0.75 + count / 4, None, [*above, growing], plate=True))
        above = [replace(growing, y=404)]
    found = cues(*shows)
    assert [(cue.text, cue.start) for cue in found] == list(zip(lines, [1, 3, 5], strict=True))


def test_furigana_are_left_out_and_columns_run_from_the_right(cues):
    style = {"font": CJK_FONT, "size": 34}
    gloss = Piece("あした", 402, 309, font=CJK_FONT, size=16, outline=1)
    columns = [
        Piece("山の向こうに", 80, 660, column=True, **style),
        Piece("海がある", 80, 612, column=True, **style),
    ]
    found = cues(Show(1, 2, [Piece("明日は晴れ", **style), gloss]), Show(3, 4, columns))
    assert [cue.text for cue in found] == ["明日は晴れ", "山の向こうに\n海がある"]


def test_rows_of_strokes_alone(cues):
    texts = ["Well then, now.", "- ...\n- Yes.", "---"]
    assert [cue.text for cue in cues(*one_by_one(texts))] == texts
    texts = ["今日はいい天気", "三"]
    assert [cue.text for cue in cues(*one_by_one(texts, font=CJK_FONT, size=32))] == texts


def test_one_italic_row_is_marked(cues):
    slanted = Piece("Who is calling?", 404, font="DejaVuSans-Oblique.ttf")
    [cue] = cues(Show(1, 2, [slanted, Piece("Only me.")]))
    assert not cue.italic and cue.slanted == ((0, 15),)


@pytest.mark.parametrize("palette", [None, "ffffff, 000000, 000000, ff00ff" + ", 00ff00" * 12])
def test_a_missing_or_wrong_palette_does_no_harm(tmp_path, palette):
    shows = [Show(1, 2, [Piece("Plain")]), Show(3, 4, [Piece("Boxed")], plate=True)]
    found = overtext.subtitles(write_idx(tmp_path / "a.idx", {"en": shows}, palette), jobs=1).cues
    assert [(cue.text, cue.colour) for cue in found] == [("Plain", None), ("Boxed", None)]


def test_a_dvd_picture_may_fade_in_and_may_never_end(tmp_path):
    shows = [
        Show(start, None, [Piece(text)], opacity=0.5) for start, text in [(1, "One"), (3, "Two"), (60, "Six")]
    ]
    found = overtext.subtitles(write_idx(tmp_path / "a.idx", {"en": shows}), jobs=1).cues
    assert timed(found) == [("One", 1, 3), ("Two", 3, 4.7), ("Six", 60, 61.7)]


@pytest.mark.parametrize("suffix", ["sup", "idx"])
def test_forced_cues_alone(tmp_path, suffix):
    shows = [Show(1, 2, [Piece("Spoken")]), Show(3, 4, [Piece("Sign")], forced=True)]
    path = tmp_path / f"a.{suffix}"
    write_sup(path, shows) if suffix == "sup" else write_idx(path, {"en": shows})
    assert [cue.text for cue in overtext.subtitles(path, forced=True, jobs=1).cues] == ["Sign"]


DAMAGE = {
    "mark": lambda data: b"XX" + data[2:],
    "length": lambda data: data[:11] + b"\x7f" + data[12:],
    "time": lambda data: data[:2] + b"\x70" + data[3:],
    "hole": lambda data: data[:400] + data[900:],
    "zeros": lambda data: data[:400] + bytes(len(data) - 500) + data[-100:],
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_set_costs_only_its_own_cue(tmp_path, kind):
    sets = [each for show in one_by_one(["One", "Two", "Six"]) for each in sup_sets(show)]
    sets[2] = DAMAGE[kind](sets[2])
    (path := tmp_path / "a.sup").write_bytes(b"".join(sets))
    result = overtext.subtitles(path, jobs=1)
    assert timed(result.cues) == [("One", 1, 2), ("Six", 5, 6)]
    [lost] = result.lost
    assert 2 <= lost.start <= 3 and 4 <= lost.end <= 5


@pytest.mark.parametrize("cut_off", [False, True])
def test_a_damaged_or_cut_off_sub_names_its_cue(tmp_path, cut_off):
    path = write_idx(tmp_path / "a.idx", {"en": one_by_one(["One", "Two", "Six"])})
    data = path.with_suffix(".sub").read_bytes()
    spoilt = data[: 2 * SECTOR] if cut_off else data[: SECTOR + 31] + b"\xff" * 900 + data[SECTOR + 931 :]
    path.with_suffix(".sub").write_bytes(spoilt)
    result = overtext.subtitles(path, jobs=1)
    assert [cue.text for cue in result.cues] == ["One", "Two" if cut_off else "Six"]
    assert [span.start for span in result.lost] == [5 if cut_off else 3]


def test_a_screen_past_the_limit_is_refused(tmp_path):
    data = b"".join(sup_sets(Show(1, 2, [Piece("One")])))
    (path := tmp_path / "a.sup").write_bytes(data.replace(b"\x02\xd0\x01\xe0\x10", b"\xff\xff\xff\xff\x10"))
    with pytest.raises(overtext.InputError, match="65535 x 65535 pixels is past the limit"):
        overtext.subtitles(path)


def test_bytes_and_a_stretch(tmp_path):
    data = write_sup(tmp_path / "a.sup", one_by_one(TEXTS)).read_bytes()
    result = overtext.subtitles(data, start=2.5, end=4.5, jobs=1)
    assert result.source == "<bytes>" and timed(result.cues) == [(TEXTS[1], 3, 4)]
