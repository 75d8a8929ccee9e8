"""Languages, their scripts, and what each engine calls them."""

import unicodedata
from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from overtext.errors import UsageError


class Script(StrEnum):
    """Each value is the first word of its letters' Unicode names."""

    LATIN = "LATIN"
    HAN = "CJK"
    KANA = "KATAKANA"
    HANGUL = "HANGUL"
    CYRILLIC = "CYRILLIC"
    GREEK = "GREEK"
    ARABIC = "ARABIC"
    HEBREW = "HEBREW"
    THAI = "THAI"
    DEVANAGARI = "DEVANAGARI"
    BENGALI = "BENGALI"
    TAMIL = "TAMIL"
    TELUGU = "TELUGU"
    KANNADA = "KANNADA"
    MALAYALAM = "MALAYALAM"
    GUJARATI = "GUJARATI"
    GURMUKHI = "GURMUKHI"
    SINHALA = "SINHALA"
    KHMER = "KHMER"
    LAO = "LAO"
    MYANMAR = "MYANMAR"
    GEORGIAN = "GEORGIAN"
    ARMENIAN = "ARMENIAN"
    ETHIOPIC = "ETHIOPIC"


SHIPPED = "shipped"
"""In place of a recogniser's name: the one that comes with RapidOCR reads this language."""


class Language(NamedTuple):
    code: str
    script: Script
    recogniser: str | None
    """RapidOCR's name for the script's recogniser, if it has one."""
    tesseract: str


def _family(script: Script, recogniser: str | None, codes: str) -> dict[str, Language]:
    pairs = (pair.split(":") for pair in codes.split())
    return {code: Language(code, script, recogniser, tesseract) for code, tesseract in pairs}


LANGUAGES = {
    **_family(Script.HAN, SHIPPED, "zh:chi_sim"),
    **_family(Script.KANA, SHIPPED, "ja:jpn"),
    **_family(
        Script.LATIN,
        SHIPPED,
        "af:afr az:aze bs:bos ca:cat cs:ces cy:cym da:dan de:deu en:eng es:spa et:est eu:eus fi:fin fr:fra "
        "ga:gle gl:glg hr:hrv hu:hun id:ind is:isl it:ita la:lat lb:ltz lt:lit lv:lav mi:mri ms:msa mt:mlt "
        "nb:nor nl:nld nn:nor no:nor oc:oci pl:pol pt:por ro:ron sk:slk sl:slv sq:sqi sv:swe sw:swa tl:fil "
        "tr:tur uz:uzb",
    ),
    # The shipped recogniser lacks most letters with two accents.
    **_family(Script.LATIN, None, "vi:vie"),
    **_family(Script.HANGUL, "korean", "ko:kor"),
    **_family(Script.CYRILLIC, "eslav", "be:bel ru:rus uk:ukr"),
    **_family(Script.CYRILLIC, "cyrillic", "bg:bul kk:kaz ky:kir mk:mkd mn:mon sr:srp tg:tgk tt:tat"),
    **_family(Script.GREEK, "el", "el:ell"),
    **_family(Script.ARABIC, "arabic", "ar:ara fa:fas ps:pus sd:snd ug:uig ur:urd"),
    **_family(Script.HEBREW, None, "he:heb yi:yid"),
    **_family(Script.THAI, "th", "th:tha"),
    **_family(Script.DEVANAGARI, "devanagari", "hi:hin mr:mar ne:nep sa:san"),
    **_family(Script.TAMIL, "ta", "ta:tam"),
    **_family(Script.TELUGU, "te", "te:tel"),
    **_family(Script.BENGALI, None, "as:asm bn:ben"),
    **_family(Script.KANNADA, None, "kn:kan"),
    **_family(Script.MALAYALAM, None, "ml:mal"),
    **_family(Script.GUJARATI, None, "gu:guj"),
    **_family(Script.GURMUKHI, None, "pa:pan"),
    **_family(Script.SINHALA, None, "si:sin"),
    **_family(Script.KHMER, None, "km:khm"),
    **_family(Script.LAO, None, "lo:lao"),
    **_family(Script.MYANMAR, None, "my:mya"),
    **_family(Script.GEORGIAN, None, "ka:kat"),
    **_family(Script.ARMENIAN, None, "hy:hye"),
    **_family(Script.ETHIOPIC, None, "am:amh ti:tir"),
}
_SCRIPTS = {script.value: script for script in Script} | {
    "HIRAGANA": Script.KANA,
    "KATAKANA-HIRAGANA": Script.KANA,
    "IDEOGRAPHIC": Script.HAN,
}


def language(code: str) -> Language:
    """The language of an ISO 639-1 code. A region, as in `pt-BR`, makes no difference."""
    try:
        return LANGUAGES[code.lower().replace("_", "-").partition("-")[0]]
    except KeyError:
        raise UsageError(f"{code}: the language codes are {', '.join(sorted(LANGUAGES))}") from None


def script_of(character: str) -> Script | None:
    """None for digits, marks and the like, which every script shares."""
    if not character.isalpha():
        return None
    plain = unicodedata.normalize("NFKC", character)[0]
    return _SCRIPTS.get(unicodedata.name(plain, "?").split()[0])


def is_wide(character: str) -> bool:
    """Whether it fills a square, as in Chinese and Japanese."""
    return unicodedata.east_asian_width(character) in "WF"


def written_in(text: str, code: str) -> bool:
    """Whether a line is in the script of a language. Two languages of one script are not told apart."""
    wanted = language(code).script
    letters = Counter(filter(None, map(script_of, text)))
    # Lines in any script borrow Latin names, but Latin lines seldom borrow more than a character.
    latin = letters.pop(Script.LATIN, 0)
    opens_in_latin = next(filter(None, map(script_of, text)), None) == Script.LATIN
    if latin > 8 * letters.total() and opens_in_latin:
        return wanted == Script.LATIN
    if letters[Script.KANA]:
        return wanted == Script.KANA
    if not letters:
        return False
    [(found, _)] = letters.most_common(1)
    return found == wanted or (found, wanted) == (Script.HAN, Script.KANA)
