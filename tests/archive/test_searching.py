import json
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from shelf import CORNER, UPPER_ROW, Shelf, in_turn, line

import overtext as library
from overtext.archive.store.words import split_words
from overtext.geometry import Box
from overtext.results import Role, Waypoint

LINES = [
    "The last train leaves at 11:20.",
    "Train the last of them",
    "Ouvre la fenêtre, s'il te plaît",
    "Große STRAẞE in Łódź",
    "北京今天的天气很好",
    "京北",
    "東京タワーへ行きます",
    "서울에서 만나요",
    "Привет, мир",
    "مَرْحَبًا بالعالم",
    "Tom & Jerry: covid-19 NEAR(a) OR not",
    "ＡＢＣ　ﾃﾞｰﾀ",
    "- Who's there?",
    "We'11 meet at the stati0n",
    "the govemment said so",
    "seeyou to morrow",
    "我在iPhone上看",
    "trainers",
]


def shelf_of(folder, texts):
    shelf = Shelf(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("overtext.jobs.batch.scan_files", shelf.scan_files)
        shelf.add("lines.mp4", in_turn(*texts))
    return shelf


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    return shelf_of(tmp_path_factory.mktemp("lines"), LINES)


def matched(shelf, query, **options):
    return [hit.pieces[1::2] for hit in library.search(query, db=shelf.db, **options)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("LEAVES", [["leaves"]]),
        ('"last train"', [["last train"]]),
        ("last train", [["last train"], ["Train", "last"]]),
        ("train", [["Train"], ["train"], ["trainers"]]),
        ('"train"', [["Train"], ["train"]]),
        ("le*", [["leaves"]]),
        ("fenetre", [["fenêtre"]]),
        ("fene\u0302tre", [["fenêtre"]]),
        ("s’il", [["s'il"]]),
        ("strasse lodz", [["STRAẞE", "Łódź"]]),
        ("北京", [["北京"]]),
        ("京", [["京"], ["京"], ["京"]]),
        ("天气 北京", [["北京", "天气"]]),
        ("タワー", [["タワー"]]),
        ("서울", [["서울"]]),
        ("\u1109\u1165\u110b\u116e\u11af", [["서울"]]),
        ("ПРИВЕТ", [["Привет"]]),
        ("مرحبا", [["مَرْحَبًا"]]),
        ("abc データ", [["ＡＢＣ　ﾃﾞｰﾀ"]]),
        ("iphone", [["iPhone"]]),
        ("11:20", [["11:20"]]),
        ("tom & jerry", [["Tom & Jerry"]]),
        ("covid-19", [["covid-19"]]),
        ("NEAR(a) OR", [["NEAR(a) OR"]]),
        ('"leaves', [["leaves"]]),
        ("20:11", []),
        ("station", []),
        ('"', []),
        ("*", []),
        ("", []),
    ],
)
def test_what_a_query_matches(lines, query, expected):
    assert matched(lines, query) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("station", "stati0n"),
        ("we'll", "We'11"),
        ("government", "govemment"),
        ("fenetra", "fenêtre"),
        ("see you", "seeyou"),
        ("tomorrow", "to morrow"),
        ("北京明天", "北京今天"),
        ("今天天气", "今天的天气"),
    ],
)
def test_fuzzy_forgives_slips(lines, query, expected):
    assert matched(lines, query) == []
    assert matched(lines, query, fuzzy=True) == [[expected]]


def test_fuzzy_puts_exact_matches_first_and_leaves_numbers_alone(shelf):
    shelf.add("a.mp4", in_turn("harbor", "the old harbour of the town", "in 1984", "car"))
    assert shelf.texts("harbour", fuzzy=True) == ["the old harbour of the town", "harbor"]
    assert shelf.texts("1985", fuzzy=True) == shelf.texts("cat", fuzzy=True) == []


@given(st.text(st.characters() | st.sampled_from("\"*-:() ^+北aü'.0 กً\udc80"), max_size=30), st.booleans())
def test_any_text_is_a_query(lines, query, fuzzy):
    assert all(hit.highlights for hit in library.search(query, db=lines.db, fuzzy=fuzzy))


def test_a_pasted_page_is_a_query(lines):
    assert lines.texts(" ".join(f"word{n}" for n in range(3000)), fuzzy=True) == []
    assert lines.texts("北" * 3000, fuzzy=True) == lines.texts("a" * 100_000, fuzzy=True) == []


@given(st.text(max_size=30))
def test_words_lie_in_their_text_and_hold_no_spaces(text):
    for word in split_words(text):
        assert 0 <= word.start < word.end <= len(text)
        assert word.folded.split() == [word.folded]


def test_every_line_finds_itself(lines):
    for text in LINES:
        assert lines.texts(text)[0] == text


def test_a_phrase_runs_across_the_rows_of_a_cue(shelf):
    rows = [line("We missed the last", 5, box=UPPER_ROW), line("train home.", 5)]
    shelf.add("a.mp4", [*rows, line("我们去北", 9, box=UPPER_ROW), line("京吧", 9)])
    [hit] = library.search('"last train"', db=shelf.db)
    assert (hit.start, hit.end, hit.pieces) == (5, 7, ["We missed the ", "last\ntrain", " home."])
    assert shelf.texts("北京") == ["我们去北\n京吧"]


def test_a_watermark_gives_one_hit_for_each_video(shelf):
    spellings = ["Orbit TV", "Orbit TV", "Orbit TV HD"]
    for name, start in ("a.mp4", 0), ("b.mp4", 1):
        marks = [
            line(text, start + 9 * n, role=Role.WATERMARK, box=CORNER) for n, text in enumerate(spellings)
        ]
        shelf.add(name, marks)
    assert shelf.names("orbit") == ["a.mp4", "b.mp4"]
    assert shelf.texts("hd") == ["Orbit TV HD"] * 2


def test_filters(shelf):
    shelf.add("news/a.mp4", [line("storm"), line("storm warning", role=Role.TICKER, box=CORNER)])
    film = shelf.add("news-films/cafe\u0301 [1].mkv", [line("a storm at sea")])
    assert shelf.texts("storm", roles=["ticker"]) == ["storm warning"]
    assert shelf.names("storm", file=shelf.folder / "news") == ["a.mp4"] * 2
    for wanted in film, "*.mkv", "CAFÉ [1]", "cafe [1]", "*[1]*.mkv":
        assert shelf.names("storm", file=wanted) == [film.name]
    assert shelf.names("storm", file="elsewhere") == shelf.names("storm", file="[a].mp4") == []
    assert shelf.texts("storm", limit=1) == ["storm"]


def test_the_command_gives_file_time_and_line(shelf, overtext, monkeypatch):
    path = shelf.add("a.mp4", [line("- Go \x1b[2J[red]home", 62.5)])
    monkeypatch.chdir(shelf.folder)
    for query in ["go", "home"], ["- Go"], ["-home"]:
        assert overtext("search", *query, "--db", shelf.db).stdout == "a.mp4  1:02.50  - Go �[2J[red]home\n"
    hit = json.loads(overtext("search", "go", "--db", shelf.db, "--format", "jsonl").stdout)
    assert (hit["source"], hit["start"], hit["end"], hit["highlights"]) == (str(path), 62.5, 64.5, [[2, 4]])


def test_a_terminal_shows_the_match_in_colour(lines, overtext, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "Ouvre la \x1b[1;31mfenêtre\x1b[0m," in overtext("search", "fenetre", "--db", lines.db).stdout


def test_with_no_match_stdout_stays_empty(lines, overtext):
    for format in "table", "jsonl":
        done = overtext("search", "zebra", "--db", lines.db, "--format", format)
        assert (done.returncode, done.stdout) == (0, "")
        assert "no line matches" in done.stderr


def test_the_command_says_when_it_leaves_hits_out(lines, overtext):
    done = overtext("search", "train", "--db", lines.db, "--limit", 2)
    assert len(done.stdout.splitlines()) == 2 and "--limit 0" in done.stderr
    assert overtext("search", "train", "--db", lines.db, "--limit", 0).stdout.count("\n") == 3


def test_a_mistyped_option_is_not_searched_for(lines, overtext):
    done = overtext("search", "train", "--fuzy", "--db", lines.db)
    assert done.returncode == 2 and "--fuzy" in done.stderr


SPELLINGS = [
    "I don't know",
    "cant say",
    "the U.S.-based firm",
    "the UK and the EU",
    "10,000 people",
    "25000 more",
    "3.5 or 35",
    "a well-known face",
    "an email",
    "Die Brücke",
    "Herr Mueller",
    "a poet and a pot",
    "那位醫生來了",
    "台湾的面包",
    "ฉันอยากดื่มน้ำเย็น",
    "قرأت الكتاب في المدرسة",
    "أهلاً بالعالم",
    "הספר על השולחן",
    "ज़िंदगी में हँसी",
    "நான் வீட்டுக்குப் போகிறேன்",
    "నేను పాఠశాలకు వెళ్తాను",
    "Ο ΔΡΌΜΟΣ",
    "Всё хорошо",
    "DEAD OR ALIVE",
    "dead",
]


@pytest.fixture(scope="module")
def spellings(tmp_path_factory):
    return shelf_of(tmp_path_factory.mktemp("spellings"), SPELLINGS)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("dont", ["don't"]),
        ('"i dont know"', ["I don't know"]),
        ("can’t", ["cant"]),
        ("US", ["U.S"]),
        ("U.K.", ["UK"]),
        ("10000", ["10,000"]),
        ("10 000", ["10,000"]),
        ("25,000", ["25000"]),
        ("35", ["35"]),
        ("wellknown", ["well-known"]),
        ("wellkn", ["well-known"]),
        ("known", ["known"]),
        ("e-mail", ["email"]),
        ("Bruecke", ["Brücke"]),
        ("brucke", ["Brücke"]),
        ("bru*", ["Brücke"]),
        ("Bru\u0308cke", ["Brücke"]),
        ("Müller", ["Mueller"]),
        ("poet", ["poet"]),
        ('"muller"', []),
        ("医生来", ["醫生來"]),
        ("臺灣的麵包", ["台湾的面包"]),
        ("น้ำ", ["น้ำ"]),
        ("น\u0e4d\u0e49า", ["น้ำ"]),
        ("ดื่ม", ["ดื่ม"]),
        ("كتاب", ["الكتاب"]),
        ("مدرسه", ["المدرسة"]),
        ("اهلا", ["أهلاً"]),
        ("שולחן", ["השולחן"]),
        ("जिंदगी", ["ज़िंदगी"]),
        ("हंसी", ["हँसी"]),
        ("போகிறேன்", ["போகிறேன்"]),
        ("పాఠశాల", ["పాఠశాలకు"]),
        ("δρομος", ["ΔΡΌΜΟΣ"]),
        ("все", ["Всё"]),
        ("email OR 医生", ["email", "醫生"]),
        ('"a poet" OR zebra face', ["a poet"]),
        ("DEAD OR ALIVE", ["DEAD OR ALIVE", "dead"]),
    ],
)
def test_words_are_found_as_people_type_them(spellings, query, expected):
    assert [" ".join(pieces) for pieces in matched(spellings, query)] == expected


def test_every_spelling_finds_itself(spellings):
    assert [spellings.texts(text)[0] for text in SPELLINGS] == SPELLINGS


@pytest.mark.parametrize("block", [None, 7])
def test_a_phrase_runs_across_the_rows_of_any_block(shelf, block):
    texts = ["Harbour festival moves", "to the north pier", "and the north gate"]
    rows = [
        replace(line(text, 5, 20, role=Role.CAPTION, box=Box(40, 60 + 30 * n, 400, 85 + 30 * n)), block=block)
        for n, text in enumerate(texts)
    ]
    path = shelf.add("a.mp4", [*rows, line("elsewhere", 5, 20, role=Role.CAPTION)])
    [hit] = library.search('"moves to"', db=shelf.db)
    assert hit.pieces == ["Harbour festival ", "moves\nto", " the north pier"] and hit.box == Box(
        40, 60, 400, 115
    )
    assert shelf.texts("north") == texts[1:] and shelf.texts('"gate elsewhere"') == []
    shelf.correct(path, texts[0], dropped=True)
    shelf.correct(path, texts[1], text="to the south pier")
    assert shelf.texts("moves") == [] and shelf.texts('"south pier and"') == [
        f"to the south pier\n{texts[2]}"
    ]


def test_a_hit_names_a_moment_at_which_its_words_show(shelf):
    story = "Alpha " + "and so on " * 20 + "omega"
    band, length = Box(0, 330, 640, 350), 10 * len(story)
    path = Waypoint(100, Box(640, 20, 640 + length, 40)), Waypoint(130, Box(-length, 20, 0, 40))
    moving = replace(line(story, 100, 130, role=Role.CAPTION, box=path[0].box), path=path)
    shelf.add("a.mp4", [line(story, 0, 30, role=Role.TICKER, box=band), moving])
    for word in "Alpha", "omega":
        for hit in library.search(word, db=shelf.db):
            travelled = (hit.moment - hit.start) / 30 * (640 + length)
            assert 100 < 640 - travelled + 10 * story.index(word) < 500
