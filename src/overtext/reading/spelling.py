"""Choosing between characters that look alike, by their neighbours."""

import re

from overtext.reading.lattice import Glyph, spelled

LOWER = "a-zß-öø-ÿ"
KATAKANA = "ァ-ヺー"
WIDE = "\u3040-\u30ff\u3400-\u9fff"

LOOK_ALIKES = [
    # Each pattern's group is a run of characters to be replaced, if the recogniser thought that possible.
    (r"(?<![\w'’])(?<!\d )([l|])(?=['’](?:m|d|ve|[lI1]{2})\b| [a-z]{2})", "I"),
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
    (r"(?<=\d)([Oo]+)(?=[\d:]|\b)", "0"),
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
FULL_WIDTH = str.maketrans("?!,;:", "？！，；：")


def choose_look_alikes(glyphs: list[Glyph]) -> list[Glyph]:
    glyphs, text = list(glyphs), spelled(glyphs)
    for pattern, wanted in LOOK_ALIKES:
        for match in re.finditer(pattern, text):
            for index in range(*match.span(1)):
                glyphs[index] = glyphs[index].as_rival(wanted)
        text = spelled(glyphs)
    return glyphs


def tidy(text: str) -> str:
    """Settle what pixels cannot: the width of punctuation, and the length of a space or a row of dots."""
    text = re.sub(r"(\s)\s+", r"\1", text.strip())
    text = re.sub(r"(?<![.\d])\.\.(?![./\\\d])", "...", text)
    # In some fonts ¡ stands on the baseline, where only a few product names have an i before a capital.
    text = re.sub(r"(?<!\w)i(?!P(?:hone|ad|od|layer)|OS|Mac|Cloud|Tunes)(?=[A-ZÁÉÍÓÚÑ].*!)", "¡", text)
    marks = rf"(?<=[{WIDE}…”」』》]) ?[?!,;:？！]+ ?(?![\x21-\x7e])"
    if re.search(f"[{WIDE}]", text):
        text = re.sub(rf"\(([^()]*[{WIDE}][^()]*)\)", r"（\1）", text)
        text = re.sub(marks, lambda mark: mark[0].strip().translate(FULL_WIDTH), text)
    return text
