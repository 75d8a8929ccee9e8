"""Word-by-word captions, joined."""

from hypothesis import given
from hypothesis import strategies as st

from overtext import Box, Cue, Subtitles
from overtext.export.sentences import as_sentences

WORD = Box(560, 560, 720, 640)


def word_by_word(words, start=0.0, pace=0.3, **more):
    return [
        Cue(start + n * pace, start + (n + 1) * pace, word, WORD, 1, **more) for n, word in enumerate(words)
    ]


def joined(*cues):
    return as_sentences(Subtitles("a.mp4", 1280, 720, cues)).cues


def test_a_sentence_is_a_cue_from_its_first_word_to_its_last():
    first, second = joined(*word_by_word(["Ask", "Dr.", "Lee", "first.", "Then", "wait"], pace=0.5))
    assert (first.text, first.start, first.end) == ("Ask Dr. Lee first.", 0, 2)
    assert (second.text, second.start, second.end) == ("Then wait", 2, 3)


def test_a_long_sentence_breaks_at_its_comma():
    text = (
        "When the last boat had left the harbour that evening, we walked slowly back along the empty shore."
    )
    cues = joined(*word_by_word(text.split()))
    assert [cue.text.replace("\n", " ") for cue in cues] == [text[:53], text[54:]]


def test_a_pause_a_speaker_and_a_whole_cue_each_end_one():
    whole = Cue(6.3, 7, "this one is long enough as it stands", WORD, 1)
    words = [*word_by_word(["so", "far"]), *word_by_word(["so good", "- who", "me"], 5.4), whole]
    texts = [cue.text for cue in joined(*words, *word_by_word(["and on"], 7))]
    assert texts == ["so far", "so good", "- who me", whole.text, "and on"]


def test_chinese_gets_no_spaces_and_shorter_rows():
    [cue] = joined(*word_by_word(["我们", "明天", "早上", "一起", "去车站，", "然后", "坐火车", "回家。"]))
    assert cue.text == "我们明天早上一起去车站，\n然后坐火车回家。"


def test_a_doubtful_word_makes_its_cue_doubtful():
    [cue] = joined(Cue(0, 1, "Hello", WORD, 0.5), Cue(1, 2, "there.", WORD, 1))
    assert cue.doubtful


@given(st.lists(st.text("abc,.", min_size=1, max_size=12), max_size=60), st.sampled_from([0.1, 0.4, 2]))
def test_every_word_stays_and_the_limits_hold(words, pace):
    cues = joined(*word_by_word(words, pace=pace))
    assert [word for cue in cues for word in cue.text.split()] == words
    for cue in cues:
        rows = cue.text.split("\n")
        assert len(rows) <= 2 and max(map(len, rows)) <= 42 and cue.end - cue.start <= 7
        assert Box(0, 0, 1280, 720).encloses(cue.box)
