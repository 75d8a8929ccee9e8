"""Choosing between characters that look alike, by their neighbours."""

import re

from overtext.reading.lattice import Glyph, plain, spelled

LOWER = "a-zß-öø-ÿ"
KATAKANA = "ァ-ヺー"
WIDE = "\u3040-\u30ff\u3400-\u9fff"

LOOK_ALIKES = [
    # Each pattern's group is a run of characters to be replaced, if the recogniser thought that possible.
    (r"(?<![\w'’])(?<!\d )([l|])(?=['’](?:m|d|ve|[lI1]{2})\b| [a-z]{2}|\.\.\.)", "I"),
    (r"^I(II)(?= [a-z])", "l"),
    (r"(?<=[A-Za-z]['’])([lI1|]{2})\b(?![ ,.]*[A-Z]{2})(?<![A-Z]{2}['’]..)", "l"),
    (r"(?<![\w'’])(l)(?=[tfsn]\b[ '’]|[nm][bcdfgpstv]|ll)", "I"),
    (r"(?<=[a-zé] )(I)(?=['’][aeiouhàâéèêîô]\w)", "l"),
    (rf"(?<=[{LOWER}])([I|]+)(?=[{LOWER}]|\b)", "l"),
    (rf"(?<=[{LOWER}])(1+)(?=[{LOWER}])", "l"),
    (rf"(?<=[{LOWER}])(11)\b", "l"),
    (rf"(?<=\bI)(I)(?=[{LOWER}])", "l"),
    (r"(?<=[A-Z]{2})(l)(?=[A-Z]|\b)", "I"),
    (r"(?<=[A-Z])(l)(?=[A-Z]{2})", "I"),
    (r"(?<=[A-Z])(0+)(?=[A-Z]+\b)", "O"),
    (r"(?<![\w.,:])(0)(?=K\b|[a-z]{3}|[hfnr]\b(?! ?\d))", "O"),
    (r"(?<=[A-Za-z]{3}[aeio])(1)(?= \d)", "l"),
    (r"(?<![\w.,:])(1)(?=['’](?:m|d|ve|ll)\b)", "I"),
    (r"(?<=\d)(?<![A-Za-z]\d)([Oo]+)(?=[\d:]|\b)", "0"),
    (r"(?<=\d)([lI])(?=\d)", "1"),
    (r"(?<!\S)([2i])(?=[A-ZÁÉÍÓÚ].*\?)", "¿"),
    *(
        (rf"(?<![{KATAKANA}\d])({kana})(?![{KATAKANA}月所国])", han)
        for kana, han in ("ロ口", "カ力", "ニ二", "タ夕", "ヘへ", "ベべ", "ペぺ")
    ),
    *(
        (rf"(?<=[{KATAKANA}])({han})(?=[{KATAKANA}])", kana)
        for kana, han in ("ロ口", "カ力", "ニ二", "タ夕", "ー一")
    ),
    (r"(?<![ぁ-ゑんァ-ヺー])(ー)(?=[\u3400-\u9fffつ])", "一"),
]
DIGIT_DOUBT = 0.04
"""The chance that the recogniser must give to a letter, to have it replace a digit, or the reverse."""
FULL_WIDTH = str.maketrans("?!,;:", "？！，；：")


def choose_look_alikes(glyphs: list[Glyph]) -> list[Glyph]:
    glyphs, text = list(glyphs), spelled(glyphs)
    for pattern, wanted in LOOK_ALIKES:
        for match in re.finditer(pattern, text):
            run = glyphs[slice(*match.span(1))]
            if all(
                _may_be(glyph, wanted, by_context="'" in plain(text[match.start(1) - 1])) for glyph in run
            ):
                glyphs[slice(*match.span(1))] = [glyph.as_rival(wanted) for glyph in run]
        text = spelled(glyphs)
    return glyphs


def _may_be(glyph: Glyph, wanted: str, *, by_context: bool) -> bool:
    """I and l are one shape in many fonts. A digit is not, and names such as H2O mix digits with letters."""
    same_shape = by_context or wanted.isdigit() == glyph.character.isdigit()
    return glyph.rivals.get(wanted, 0) > (0 if same_shape else DIGIT_DOUBT) or glyph.character == wanted


def tidy(text: str) -> str:
    """Settle what pixels cannot: the width of punctuation, and the length of a space or a row of dots."""
    text = re.sub(r"(\s)\s+", r"\1", text.strip())
    text = re.sub(r"(?<![.\d])\.\.(?=\s|$)|^\.\.(?=\w)", "...", text)
    # In some fonts ¡ stands on the baseline, and few sentences open with an i before a capital.
    opening = r"(^[-– ]*|[.!?] )i(?!P(?:hone|ad|od|layer)|OS|Mac|Cloud|Tunes)(?=[A-ZÁÉÍÓÚÑ].*!)"
    text = re.sub(opening, r"\1¡", text)
    marks = rf"(?<=[{WIDE}…”」』》]) ?[?!,;:？！]+ ?(?![\x21-\x7e])"
    if re.search(f"[{WIDE}]", text):
        text = re.sub(rf"\(([^()]*[{WIDE}][^()]*)\)", r"（\1）", text)
        text = re.sub(marks, lambda mark: mark[0].strip().translate(FULL_WIDTH), text)
    return text
