"""Other scripts: which engine reads them, and what happens with none."""

import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from clips import Text, background
from PIL import features
from rapidfuzz.distance import Levenshtein
from stills import bgr, one_line
from system import require

from overtext import MissingError, Options, UsageError
from overtext.networks import SHIPPED_RECOGNISER, hub_address, shipped_model
from overtext.reading import recognisers
from overtext.reading.engines import load_reader
from overtext.reading.languages import LANGUAGES, SHIPPED, language, written_in
from overtext.reading.rapid import RapidReader
from overtext.reading.tesseract import installed_languages

KOREAN_MODEL = recognisers.file_name("korean")


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv(recognisers.OFFLINE_SETTING, "1")
    monkeypatch.setattr(recognisers, "user_cache_path", lambda name: tmp_path / "cache")


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A server on loopback that offers the shipped recogniser in place of any other."""
    model = shipped_model(SHIPPED_RECOGNISER)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=model.parent))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    offer = {"name": model.name, "checksum": hashlib.sha256(model.read_bytes()).hexdigest()}
    address = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setattr(
        recognisers, "hub_address", lambda script: (address + offer["name"], offer["checksum"])
    )
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv(recognisers.OFFLINE_SETTING)
    yield offer
    server.shutdown()
    server.server_close()


def need_tesseract(code):
    name = language(code).tesseract
    require(name in (installed_languages() or ()), f"Tesseract with {name}")


@pytest.mark.parametrize(
    ("code", "text"),
    [("ko", "내일 아침에 출발합니다"), ("ru", "Завтра будет дождь"), ("ar", "غادر القطار في الساعة 10")],
)
@pytest.mark.parametrize("ground", [None, 245])
def test_tesseract_reads_when_no_model_can_be_had(code, text, ground):
    need_tesseract(code)
    if code == "ar":
        require(features.check("raqm"), "Pillow with Raqm, to draw Arabic")
    reader = load_reader(Options(lang=code))
    image, box = one_line(text, ground=ground)
    # Tesseract slips on about one Korean syllable in twenty.
    assert Levenshtein.distance(reader.read([bgr(image)], box).text, text) <= (code == "ko")
    assert reader.engine.startswith("Tesseract")


def test_the_command_names_lang_and_then_the_engine(overtext, tmp_path):
    need_tesseract("ko")
    image = background((360, 140), seed=1)
    Text("조금만 더 기다려 주세요\nWait a little longer.", 0, 1).draw(image, 0)
    image.save(tmp_path / "a.png")
    plain = overtext("detect", tmp_path / "a.png", "--format", "json")
    assert [line["text"] for line in json.loads(plain.stdout)["lines"]] == [None, "Wait a little longer."]
    assert "--lang" in plain.stderr
    korean = overtext("detect", tmp_path / "a.png", "--lang", "ko")
    assert "조금만 더 기다려 주세요" in korean.stdout
    assert "Wait a little longer." in korean.stdout
    assert "read by Tesseract kor" in korean.stderr


def test_a_model_in_the_named_folder_comes_before_tesseract(tmp_path):
    (tmp_path / KOREAN_MODEL).symlink_to(shipped_model(SHIPPED_RECOGNISER))
    reader = load_reader(Options(lang="ko", models=tmp_path))
    image, box = one_line("From a folder")
    assert reader.glance(bgr(image), box).text == "From a folder"
    assert reader.engine.startswith("RapidOCR korean_PP-OCRv5")


def test_a_file_that_is_no_model_gets_a_message(overtext, tmp_path):
    (tmp_path / KOREAN_MODEL).write_text("<html>Sign in</html>")
    one_line("Some words")[0].save(tmp_path / "a.png")
    done = overtext("detect", tmp_path / "a.png", "--lang", "ko", "--models", tmp_path)
    assert done.returncode == 4
    assert "not an ONNX model" in done.stderr


def test_with_no_engine_the_command_says_what_to_install(overtext, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    one_line("Some words")[0].save(tmp_path / "a.png")
    done = overtext("detect", tmp_path / "a.png", "--lang", "th")
    assert (done.returncode, done.stdout) == (4, "")
    assert "tesseract-ocr-tha" in done.stderr
    assert "th_PP-OCRv5_rec_mobile.onnx" in done.stderr


def test_a_broken_tesseract_is_an_error_and_not_an_empty_reading(tmp_path, monkeypatch):
    script = (
        '#!/bin/sh\n[ "$1" = --list-langs ] && printf "List\\nkor\\n" && exit\necho bad data >&2; exit 1\n'
    )
    (tmp_path / "tesseract").write_text(script)
    (tmp_path / "tesseract").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    image, box = one_line("Some words")
    with pytest.raises(MissingError, match="bad data"):
        load_reader(Options(lang="ko")).read([bgr(image)], box)


def test_a_model_is_downloaded_once(hub):
    assert load_reader(Options(lang="ko")).engine.startswith("RapidOCR korean")
    hub["name"] = "gone"
    assert load_reader(Options(lang="ko")).engine.startswith("RapidOCR korean")


@pytest.mark.parametrize(("fault", "cause"), [({"checksum": "0"}, "checksum"), ({"name": "gone"}, "404")])
def test_a_failed_download_leaves_nothing(hub, tmp_path, fault, cause):
    hub.update(fault)
    with pytest.raises(MissingError, match=cause):
        recognisers.find_recogniser("korean", None)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_rapidocr_lists_every_recogniser_that_a_language_names():
    for script in {entry.recogniser for entry in LANGUAGES.values()} - {None, SHIPPED}:
        assert hub_address(script)[0].endswith(recognisers.file_name(script))


def test_a_recognisers_right_to_left_text_is_put_in_logical_order(tmp_path):
    logical, as_seen = "باب 101 مغلق", "قلغم 101 باب"

    class Network:
        alphabet = ("", *sorted(set(as_seen)))

        def __call__(self, strip):
            steps = [index for character in as_seen for index in (self.alphabet.index(character), 0)]
            return np.eye(len(self.alphabet))[steps]

    reader = RapidReader(tmp_path / "arabic.onnx")
    reader._network = Network()
    image, box = one_line("Any line")
    assert reader.glance(bgr(image), box).text == logical


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Where are the keys?", {"en"}),
        ("他买了iPhone 15", {"zh", "ja"}),
        ("鍵はどこ？", {"ja"}),
        ("OK, 가자", {"ko"}),
        ("Да.", {"ru"}),
        ("12:30", set()),
    ],
)
def test_a_line_is_in_the_languages_of_its_script(text, codes):
    assert {code for code in ("en", "zh", "ja", "ko", "ru") if written_in(text, code)} == codes


def test_codes_take_a_region_and_an_unknown_one_lists_the_rest():
    assert language("PT_br").code == "pt"
    with pytest.raises(UsageError, match="ko, ky"):
        language("korean")
