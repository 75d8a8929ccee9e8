"""Scripts: finding them unaided, naming a language, and the readers that are asked for."""

import json
import socket
from dataclasses import replace
from itertools import product

import pytest
from clips import CJK_FONT, Text, background
from PIL import features
from rapidfuzz.distance import Levenshtein
from stills import OUTLINED, bgr, one_line
from system import require

from overtext import MissingError, Options, UsageError, networks
from overtext.reading import Reading, Rival
from overtext.reading.engines import load_reader
from overtext.reading.languages import LANGUAGES, language, written_in
from overtext.reading.prior import settle
from overtext.reading.recogniser import MODELS
from overtext.reading.tesseract import installed_languages
from overtext.results import DOUBTFUL_BELOW

SINHALA = "දොර වහන්න", "NotoSansSinhala-Regular.ttf"


@pytest.fixture(scope="module")
def reader():
    return load_reader(Options())


def read(reader, text, font="DejaVuSans.ttf", ground=None):
    require(features.check("raqm"), "Pillow with Raqm, to draw joined scripts")
    image, box = one_line(text, replace(OUTLINED, font=font), ground)
    return reader.read([bgr(image)], box)


def need_tesseract(code):
    name = language(code).tesseract
    require(name in (installed_languages() or ()), f"Tesseract with {name}")


LINES = [
    ("Hang", "기차는 벌써 떠났어요.", CJK_FONT),
    ("Cyrl", "Поезд уже ушёл в 7:45.", "DejaVuSans.ttf"),
    ("Cyrl", "Її новий Nokia не працює", "DejaVuSans.ttf"),
    ("Grek", "Πού έβαλες τα κλειδιά;", "DejaVuSans.ttf"),
    ("Arab", "غادر القطار في الساعة 10.", "DejaVuSans.ttf"),
    ("Arab", "پنجره را باز کن", "DejaVuSans.ttf"),
    ("Hebr", "הרכבת כבר יצאה, נכון?", "DejaVuSans.ttf"),
    ("Thai", "ขอน้ำเย็นหนึ่งแก้ว", "NotoSansThai-Regular.ttf"),
    ("Deva", "खिड़की बंद कर दीजिए।", "NotoSansDevanagari-Regular.ttf"),
    ("Taml", "கதவை மூடுங்கள்", "NotoSansTamil-Regular.ttf"),
    ("Telu", "తలుపు మూసివేయండి", "NotoSansTelugu-Regular.ttf"),
    ("Beng", "জানালাটা বন্ধ করে দাও", "NotoSansBengali-Regular.ttf"),
    ("Gujr", "બારી બંધ કરો", "NotoSansGujarati-Regular.ttf"),
    ("Guru", "ਖਿੜਕੀ ਬੰਦ ਕਰੋ", "NotoSansGurmukhi-Regular.ttf"),
    ("Knda", "ಬಾಗಿಲು ಮುಚ್ಚಿ", "NotoSansKannada-Regular.ttf"),
    ("Mlym", "വാതിൽ അടയ്ക്കുക", "NotoSansMalayalam-Regular.ttf"),
    ("Geor", "მატარებელი წავიდა", "DejaVuSans.ttf"),
    ("Armn", "Գնացքը մեկնեց", "DejaVuSans.ttf"),
    ("Hani", "火车已经开走了", CJK_FONT),
    ("Jpan", "電車はもう出ました", CJK_FONT),
    ("Latn", "The train has left.", "DejaVuSans.ttf"),
    (None, "10:45", "DejaVuSans.ttf"),
]


def test_each_script_is_found_and_read_with_no_option(reader):
    """Any model slips on some line, so two of these may have one character wrong."""
    slips = []
    for (script, text, font), ground in product(LINES, [None, 245]):
        reading = read(reader, text, font, ground)
        assert (reading.script, Levenshtein.distance(reading.text, text) <= 1) == (script, True), text
        slips += [reading.text] * (reading.text != text)
    assert len(slips) <= 2, slips


@pytest.mark.parametrize(
    ("text", "font"), [("내일 아침에 출발합니다", CJK_FONT), ("Завтра будет дождь.", "DejaVuSans.ttf")]
)
def test_a_right_line_in_another_script_is_not_flagged(reader, text, font):
    assert read(reader, text, font).confidence > DOUBTFUL_BELOW


@pytest.mark.parametrize(
    ("script", "text", "font"),
    [
        ("Sinh", *SINHALA),
        ("Khmr", "សូមបិទបង្អួច", "NotoSansKhmer-Regular.ttf"),
        ("Mymr", "တံခါးပိတ်ပါ", "NotoSansMyanmar-Regular.ttf"),
        ("Ethi", "መስኮቱን ዝጋው", "NotoSansEthiopic-Regular.ttf"),
    ],
)
def test_a_script_with_no_head_is_named_and_not_read(reader, script, text, font):
    reading = read(reader, text, font)
    assert (reading.text, reading.unreadable, reading.script) == (None, True, script)


@pytest.mark.parametrize(("neighbour", "text"), [("Мы уже здесь.", "СОРОК"), ("We are here.", "COPOK")])
def test_a_line_that_fits_two_scripts_follows_its_neighbours(reader, neighbour, text):
    around = read(reader, neighbour)
    settled = settle([around, around, read(reader, "COPOK"), around, around])[2]
    assert (settled.text, settled.script, settled.rivals) == (text, around.script, ())


@pytest.mark.parametrize(
    ("neighbour", "seen", "written"),
    [
        ("أين المحطة؟", "کتاب موسی", "كتاب موسى"),
        ("ایستگاه کجاست؟", "كتاب موسى", "کتاب موسی"),
        ("أين المحطة؟", "کتاب بزرگ", "کتاب بزرگ"),
        ("ایستگاه کجاست؟", "كتابي", "كتابي"),
        ("سلام", "کتاب موسی", "کتاب موسی"),
    ],
)
def test_a_line_that_looks_the_same_in_arabic_and_persian_follows_its_neighbours(neighbour, seen, written):
    lines = [Reading(text, 0.9, script="Arab") for text in (neighbour, neighbour, seen, neighbour)]
    assert [line.text for line in settle(lines)] == [neighbour, neighbour, written, neighbour]


def test_clear_pixels_outweigh_the_neighbours():
    latin = Reading("Hello", 1.0, script="Latn")
    rivals = Rival("Cyrl", "да", 0.99, 0.97), Rival("Latn", "ga", 0.9, 0.03)
    assert settle([latin, Reading("да", 0.96, script="Cyrl", rivals=rivals)])[1].text == "да"


def test_a_scrap_among_lines_that_cannot_be_read_is_not_written():
    sinhala = Reading(None, 0.0, unreadable=True, script="Sinh")
    scrap = Reading(
        "ना", 0.5, script="Deva", rivals=(Rival("Deva", "ना", 0.9, 0.6), Rival("Sinh", None, 0, 0.4))
    )
    settled = settle([sinhala, scrap, sinhala])[1]
    assert (settled.text, settled.unreadable, settled.script) == (None, True, "Sinh")


def test_a_weak_reading_is_written_only_among_others_of_its_script():
    weak = Reading("שם", 0.1, script="Hebr", rivals=(Rival("Hebr", "שם", 0.1, 0.1),))
    hebrew, latin = Reading("שלום", 1.0, script="Hebr"), Reading("Hello", 1.0, script="Latn")
    assert settle([hebrew, hebrew, weak, hebrew])[2].text == "שם"
    assert settle([latin, latin, weak, latin])[2].text is None


@pytest.mark.parametrize(("code", "text"), [("ru", "сор"), ("en", "cop")])
def test_a_named_language_forces_its_script(code, text):
    reading = read(load_reader(Options(lang=code)), "cop")
    assert (reading.text, reading.rivals) == (text, ())


def test_a_named_language_narrows_the_letters():
    assert read(load_reader(Options(lang="uk")), "Її єдиний").text == "Її єдиний"
    assert not set(read(load_reader(Options(lang="ru")), "Її єдиний").text) & set("Їїє")


def test_a_named_language_leaves_latin_rows_readable():
    assert read(load_reader(Options(lang="ko")), "Wait a little longer.").text == "Wait a little longer."


def test_the_command_reads_two_scripts_in_one_run_with_no_network(overtext, tmp_path, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it reached for the network"))
    image = background((360, 140), seed=1)
    Text("조금만 더 기다려 주세요\nWait a little longer.", 0, 1).draw(image, 0)
    image.save(tmp_path / "a.png")
    lines = json.loads(overtext("detect", tmp_path / "a.png", "--format", "json").stdout)["lines"]
    assert [(line["text"], line["script"]) for line in lines] == [
        ("조금만 더 기다려 주세요", "Hang"),
        ("Wait a little longer.", "Latn"),
    ]


def test_tesseract_reads_a_named_language_that_no_head_does():
    need_tesseract("si")
    reader = load_reader(Options(lang="si"))
    assert read(reader, *SINHALA).text == SINHALA[0]
    assert read(reader, "A logo beside it").text == "A logo beside it"
    assert reader.engine.startswith("Tesseract sin")


def test_tesseract_takes_a_language_from_the_heads_only_when_asked():
    need_tesseract("ru")
    assert "Tesseract" not in load_reader(Options(lang="ru")).engine
    reader = load_reader(Options(lang="ru", tesseract=True))
    assert reader.engine.startswith("Tesseract rus")
    assert read(reader, "Завтра будет дождь").text == "Завтра будет дождь"


def test_with_no_engine_the_command_says_what_to_install(overtext, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    one_line("Some words")[0].save(tmp_path / "a.png")
    done = overtext("detect", tmp_path / "a.png", "--lang", "lo")
    assert (done.returncode, done.stdout) == (4, "")
    assert "Tesseract with the language lao" in done.stderr


def test_a_broken_tesseract_is_an_error_and_not_an_empty_reading(tmp_path, monkeypatch):
    script = (
        '#!/bin/sh\n[ "$1" = --list-langs ] && printf "List\\nsin\\n" && exit\necho bad data >&2; exit 1\n'
    )
    (tmp_path / "tesseract").write_text(script)
    (tmp_path / "tesseract").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingError, match="bad data"):
        read(load_reader(Options(lang="si")), *SINHALA)


def test_another_trunk_than_the_heads_were_fitted_to_is_refused(monkeypatch):
    monkeypatch.setattr(networks, "RECOGNISER", networks.RECOGNISER._replace(name=networks.DETECTOR.name))
    with pytest.raises(MissingError, match="altered"):
        read(load_reader(Options()), "Some words")


def test_the_shipped_models_stay_small():
    assert 0 < sum(path.stat().st_size for path in MODELS.iterdir()) < 25e6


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
        language("klingon")


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("en", "eng English EN-gb"),
        ("de", "deu ger german"),
        ("zh", "zho chi chi_sim Mandarin"),
        ("no", "nor"),
    ],
)
def test_a_language_is_known_by_its_codes_and_its_name(code, spellings):
    assert {language(each).code for each in spellings.split()} == {code}


def test_no_code_or_name_hides_another_language():
    assert all(language(each.code) == language(each.name) == each for each in LANGUAGES.values())
