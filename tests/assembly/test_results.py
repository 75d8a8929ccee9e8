"""What a scan says of itself, and what its cues take from its tracks."""

from dataclasses import replace
from pathlib import Path

import pytest

from overtext import Box, Coverage, InputError, NearMiss, Role, Scan, Track, load_scan, save, subtitles

RELEASED = Path(__file__).parent.parent / "export" / "scan-format-1.json"
ROW = Track(1, 3, Box(100, 300, 500, 320), Role.SUBTITLE, 1.0, "Mind the gap", block=1)
SIGN = Track(2, 6, Box(0, 0, 100, 40), Role.SCENE, 1.0, "Exit")


def scan_of(*tracks, **rest):
    return Scan("a.mp4", 1000, 400, 10, tracks, "a reader", **rest)


def test_a_scan_saved_by_the_first_release_opens_whole(tmp_path):
    scan = load_scan(RELEASED)
    assert [block.role for block in scan.blocks] == ["ticker", "subtitle", "subtitle", "subtitle", "scene"]
    assert scan.tracks[0].path and scan.tracks[3].unreadable and scan.tracks[4].quad
    assert [cue.text for cue in subtitles(scan).cues] == ["今天天气很好\nIt is a fine day."]
    save(scan, tmp_path / "again.json")
    assert load_scan(tmp_path / "again.json") == scan


def test_styles_blocks_and_near_misses_are_saved(tmp_path):
    styled = replace(ROW, script="Latn", italic=True, colour="#FFE628", role_confidence=0.9)
    scan = scan_of(styled, near_misses=(NearMiss(4, 5, None, ROW.box),))
    save(scan, path := tmp_path / "a.json")
    assert load_scan(path) == scan
    path.write_text(path.read_text().replace("#FFE628", "}{\\\\an8"))
    with pytest.raises(InputError, match="colour"):
        load_scan(path)


def test_tracks_on_screen_blocks_and_summary():
    second = replace(ROW, box=ROW.box.shift(0, 30), text="at the door")
    scan = scan_of(ROW, second, SIGN)
    assert (scan.at(1), scan.at(3), scan.at(6)) == ((ROW, second), (SIGN,), ())
    assert [block.text for block in scan.blocks] == ["Mind the gap\nat the door", "Exit"]
    assert scan.summary["subtitle"] == Coverage(time=0.2, area=0.04)
    assert scan.summary["ticker"] == Coverage(0, 0)


@pytest.mark.parametrize(("slants", "marked"), [((0, 1, 0), (0, 1, 0)), ((1, 1, 1), (0, 0, 0))])
def test_a_cue_is_italic_only_among_upright_ones(slants, marked):
    rows = [
        replace(ROW, start=n, end=n + 1, block=n + 1, italic=bool(slant)) for n, slant in enumerate(slants)
    ]
    assert tuple(cue.italic for cue in subtitles(scan_of(*rows)).cues) == marked


def test_a_near_miss_that_was_asked_for_is_a_cue_instead():
    scan = scan_of(SIGN, near_misses=(NearMiss(SIGN.start, SIGN.end, SIGN.text, SIGN.box),))
    assert subtitles(scan).near_misses == scan.near_misses
    assert subtitles(scan, roles=["subtitle", "scene"]).near_misses == ()
