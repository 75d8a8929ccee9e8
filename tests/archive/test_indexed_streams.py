"""Subtitle streams in the index, and on the page."""

import io

import httpx
import numpy as np
import pytest
from discs import one_by_one, write_idx
from pages import download, retype, review, saved
from PIL import Image
from playwright.sync_api import expect
from system import ffmpeg

import overtext as library
from overtext.archive.corrections.export import indexed_scan
from overtext.export.scan_formats import ScanFormat

LANGUAGES = {"en": one_by_one(["The harbour", "is closed"]), "de": one_by_one(["Der Hafen"])}


@pytest.fixture
def disc(tmp_path):
    return write_idx(tmp_path / "disc.idx", LANGUAGES)


@pytest.fixture
def film(disc):
    (text := disc.with_name("a.srt")).write_text("1\n00:00:01,000 --> 00:00:02,000\nLe port\n")
    video = "-f", "lavfi", "-i", "color=red:s=160x96:r=5:d=5", "-i", disc, "-i", text
    maps = "-map", 0, "-map", "1:0", "-map", 2, "-c:s", "copy", "-c:v", "libvpx"
    ffmpeg("-copyts", *video, *maps, path := disc.with_name("film.mkv"))
    return path


def statuses(path, db, **options):
    return [
        (each.stream and each.stream.number, each.status)
        for each in library.index(path, db=db, jobs=1, **options)
    ]


def test_each_stream_is_an_entry_that_follows_its_file(shelf, film, monkeypatch):
    assert statuses(film, shelf.db, stream=2) == [(2, "scanned")]
    assert statuses(film, shelf.db, stream="all") == [(2, "unchanged"), (1, "scanned")]
    moved = film.rename(film.with_name("moved.mkv"))
    assert statuses(moved, shelf.db, stream=1) == [(1, "moved")]
    hits = library.search("port OR harbour", db=shelf.db)
    assert {(hit.source, hit.stream.number, hit.start) for hit in hits} == {
        (str(moved), 1, 1),
        (str(moved), 2, 1),
    }
    monkeypatch.setattr("overtext.archive.indexing.parts.catalogue", None)  # It need not be opened again.
    assert statuses(moved, shelf.db, stream="all") == [(1, "unchanged"), (2, "unchanged")]
    assert library.indexed_subtitles(moved, db=shelf.db).cues[0].text == "The harbour"
    assert library.indexed_subtitles(moved, db=shelf.db, stream=2).cues[0].text == "Le port"
    assert library.forget(moved, db=shelf.db).removed == (moved,)


def test_a_stream_that_its_file_has_lost_is_no_longer_found(shelf, disc):
    assert statuses(disc, shelf.db) == [(1, "scanned"), (2, "scanned")]
    write_idx(disc, {"en": LANGUAGES["en"]})
    assert statuses(disc, shelf.db) == [(1, "scanned")]
    assert not library.search("Hafen", db=shelf.db)


def test_a_saved_scan_of_a_stream_goes_back_to_that_stream(shelf, disc):
    library.index(disc, db=shelf.db, jobs=1)
    (path := disc.with_name("a.json")).write_text(
        indexed_scan(disc, ScanFormat.JSON, db=shelf.db, stream="de")[1]
    )
    assert statuses(path, disc.with_name("other.db")) == [(2, "imported")]


@pytest.mark.parametrize("has_video", [False, True])
def test_the_picture_is_shown_over_the_video_if_there_is_one(shelf, disc, film, address, tokens, has_video):
    library.index(film if has_video else disc, db=shelf.db, stream=1, jobs=1)
    with httpx.Client(
        base_url=f"{address}/{tokens.lasting}/api/files/1/", trust_env=False, timeout=60
    ) as client:
        frame, overlay = (
            np.asarray(Image.open(io.BytesIO(client.get(kind, params={"time": 1.5}).content)))
            for kind in ("frame", "subpicture")
        )
        assert (
            client.get("reading", params={"time": 1.5, "box": "200,400,520,460"}).json()["text"]
            == "The harbour"
        )
    assert frame[0, 0].tolist() == pytest.approx([255, 0, 0] if has_video else [96] * 3, abs=12)
    assert frame[415:445].min(axis=2).max() > 230 and overlay[415:445, :, 3].any() and not overlay[:400].any()


def test_a_stream_is_corrected_on_the_page(shelf, film, page):
    library.index(film, db=shelf.db, stream=1, jobs=1)
    review(page)
    expect(page.locator(".folder")).to_contain_text("stream 1 (en, VobSub)")
    expect(page.locator(".subpicture img")).to_have_js_property("naturalWidth", 720)
    retype(page, "The port")
    saved(page)
    assert [text for _, _, text in download(page)] == ["The port", "is closed"]
