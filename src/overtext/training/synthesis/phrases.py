"""Made-up lines with the look of each language. A detector sees strokes, so they need no meaning."""

from functools import cache
from random import Random

_ENGLISH = """a about after again all an and are as at back be been before big book but buy by call can city
come could day do down each early find first for free from game get give go good great had has have he help
her here high his home how I if in into is it join just keep know last learn life like little live long look
make many market may me money more morning most music my never new next night no not now of off offer old on
one only open or order our out over people place play price quickly really report right sale save say see she
shop should so some special still story summer take than that the their them then there they thing think this
through time to today too try two under up us very visit want was water way we week well were what when where
which while who why will with work world would year yes you young your I'm don't it's we'll international
collection available information yesterday equipment""".split()  # noqa: SIM905

# Drawn evenly from a character set, lines would be far denser than real ones, which lean on simple forms.
_SIMPLE_HANZI = "的一是了不在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过"
_SIMPLE_HANGUL = "이다는에가을하고의지서요기도로한나어사리자니시아수그를해게우"
_HIRAGANA = "あいうえおかがきくけこさしすせそただちってでとなにのはばまみめもやよらりるれわをん"
_KATAKANA = "アイウカキクコサシスタチッテトドナニバパフプマメラリルレロンー"


def make_phrase(language: str, ems: float, rng: Random) -> str:
    """A line about `ems` times as wide as its font size."""
    if language == "en":
        return _english(round(ems * 1.9), rng)
    count = max(2, round(ems))
    text = ""
    while len(text) < count:
        text += _WORD_MAKERS[language](rng) if rng.random() < 0.95 else _number(rng)
    return text[:count].strip() + (rng.choice("？！。") if language != "ko" and rng.random() < 0.15 else "")


def _english(letters: int, rng: Random) -> str:
    words: list[str] = []
    while len(" ".join(words)) < max(2, letters - 2):
        word = rng.choice(_ENGLISH) if rng.random() < 0.93 else _number(rng)
        words.append(word + ("," if rng.random() < 0.05 else ""))
    text = " ".join(words).rstrip(",")
    sentence = text[0].upper() + text[1:] + rng.choice([".", ".", "?", "!", "...", "", ""])
    return rng.choices([sentence, text.upper(), text.title(), text], weights=[5, 2.5, 1.5, 1])[0]


def _number(rng: Random) -> str:
    whole, part = rng.randrange(1, 100), rng.randrange(60)
    return rng.choice(
        [f"{whole}", f"{whole}%", f"{whole % 24}:{part:02}", f"${whole}.{part:02}", f"20{part:02}"]
    )


def _chinese(rng: Random) -> str:
    common = _first_level("gb2312", 0xD6)
    word = "".join(rng.choice(rng.choice([_SIMPLE_HANZI, common])) for _ in range(2))
    return word + rng.choices(["", " ", "，"], weights=[14, 1, 1])[0]


def _japanese(rng: Random) -> str:
    if rng.random() < 0.2:
        return "".join(rng.choices(_KATAKANA, k=rng.randint(2, 5)))
    kanji = rng.choices(_first_level("euc_jp", 0xCE), k=rng.randint(0, 2))
    return "".join(kanji + rng.choices(_HIRAGANA, k=rng.randint(1, 4)))


def _korean(rng: Random) -> str:
    common = _first_level("euc_kr", 0xC8)
    return "".join(rng.choice(rng.choice([_SIMPLE_HANGUL, common])) for _ in range(rng.randint(1, 4))) + " "


@cache
def _first_level(encoding: str, last_row: int) -> str:
    """The everyday characters of a national standard, which all start at row 0xB0."""
    codes = (bytes([row, cell]) for row in range(0xB0, last_row + 1) for cell in range(0xA1, 0xFF))
    return b"".join(codes).decode(encoding)


_WORD_MAKERS = {"zh": _chinese, "ja": _japanese, "ko": _korean}
