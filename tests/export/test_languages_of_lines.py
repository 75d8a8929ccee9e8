"""Each line's language, and keeping one, from tracks whose texts and places are given."""

import pytest

from overtext import Box, Role, Scan, Track, save, subtitles
from overtext.export.bilingual import with_languages

FRENCH_DUTCH = [
    ["Le train part dans dix minutes.", "De trein vertrekt over tien minuten."],
    ["Je n'ai pas trouvé ton manteau", "dans la voiture.", "Ik heb je jas niet gevonden."],
    ["Anna !", "Anna!"],
    ["Nous reviendrons demain matin.", "We komen morgenochtend", "weer terug."],
    ["14:30", "14.30"],
    ["Merci beaucoup.", "Hartelijk bedankt."],
]
FRENCH_ROWS = [1, 2, 1, 1, 1, 1]
ENGLISH = [
    ["We met in the old town,", "Giuseppe Mazzini."],
    ["No."],
    ["Ciao, Francesca!"],
    ["It was raining."],
]


def scan_of(cues):
    tracks = (
        Track(
            2 * n,
            2 * n + 1,
            Box(300, 500 + 40 * row, 900, 530 + 40 * row),
            Role.SUBTITLE,
            1.0,
            text,
            block=n + 1,
        )
        for n, rows in enumerate(cues)
        for row, text in enumerate(rows)
    )
    return Scan("a.mp4", 1280, 720, 60, tuple(tracks), "a reader")


def rows_of(result):
    return [cue.text.split("\n") for cue in result.cues]


def test_two_languages_of_one_script_and_style_are_parted():
    french, dutch = sorted(subtitles(scan_of(FRENCH_DUTCH), keep="all"), key=lambda each: each.language)
    assert (french.language, dutch.language) == ("fr", "nl")
    assert rows_of(french) == [rows[:count] for rows, count in zip(FRENCH_DUTCH, FRENCH_ROWS, strict=True)]
    assert rows_of(dutch) == [rows[count:] for rows, count in zip(FRENCH_DUTCH, FRENCH_ROWS, strict=True)]


def test_chinese_is_parted_from_japanese():
    cues = [
        ["我们明天早上出发", "明日の朝に出発します"],
        ["东京", "東京"],
        ["你看见我的帽子了吗", "私の帽子を見ましたか"],
    ]
    assert rows_of(subtitles(scan_of(cues), keep="ja")) == [rows[1:] for rows in cues]


def test_names_and_greetings_stay_with_the_one_language():
    cues = [*ENGLISH, *[[f"They will be here at {hour}."] for hour in range(12)]]
    assert rows_of(subtitles(scan_of(cues), keep="en-GB")) == cues
    assert {cue.language for cue in subtitles(with_languages(scan_of(cues))).cues} == {"en"}


def test_the_command_writes_a_file_for_each_language(overtext, tmp_path):
    save(with_languages(scan_of(FRENCH_DUTCH)), path := tmp_path / "a.json")
    assert "--keep all writes each" in overtext("subtitles", path, "-o", "-").stderr
    assert overtext("subtitles", path, "--keep", "fr", "--keep", "nl").returncode == 0
    assert sorted(file.name for file in tmp_path.glob("*.srt")) == ["a.fr.srt", "a.nl.srt"]
    assert "trein" in (tmp_path / "a.nl.srt").read_text("utf-8")


@pytest.mark.parametrize(
    ("cues", "code", "notice"),
    [
        (FRENCH_DUTCH, "fr", "left out 7 lines in nl"),
        (FRENCH_DUTCH, "mi", "cannot tell mi from other languages"),
        (ENGLISH[1::2], "en", "found no second language"),
        (ENGLISH[1::2], "ru", "no subtitles in ru found"),
    ],
)
def test_the_command_says_what_it_could_part(overtext, tmp_path, cues, code, notice):
    save(scan_of(cues), path := tmp_path / "a.json")
    assert notice in overtext("subtitles", path, "--keep", code, "-o", "-").stderr
