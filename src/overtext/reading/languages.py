"""Languages, their scripts, and what each engine calls them."""

import unicodedata
from collections import Counter
from functools import cache
from typing import NamedTuple

from overtext.errors import UsageError
from overtext.reading.alphabets import WIDE

JAPANESE = "Jpan"
SCRIPTS = {
    **{"LATIN": "Latn", "CJK": WIDE, "IDEOGRAPHIC": WIDE, "HIRAGANA": JAPANESE, "KATAKANA": JAPANESE},
    **{"HANGUL": "Hang", "CYRILLIC": "Cyrl", "GREEK": "Grek", "ARABIC": "Arab", "HEBREW": "Hebr"},
    **{"THAI": "Thai", "DEVANAGARI": "Deva", "TAMIL": "Taml", "TELUGU": "Telu", "BENGALI": "Beng"},
    **{"KANNADA": "Knda", "MALAYALAM": "Mlym", "GUJARATI": "Gujr", "GURMUKHI": "Guru", "ORIYA": "Orya"},
    **{"SINHALA": "Sinh", "TIBETAN": "Tibt", "KHMER": "Khmr", "LAO": "Laoo", "MYANMAR": "Mymr"},
    **{"GEORGIAN": "Geor", "ARMENIAN": "Armn", "ETHIOPIC": "Ethi"},
}
"""ISO 15924 codes, by the first word of their letters' Unicode names."""
_SHARED_MODELS = {"bs": "sh", "hr": "sh", "no": "nb", "nn": "nb", "ms": "id"}


class Language(NamedTuple):
    code: str
    script: str
    """The head, or the class, that takes its lines."""
    tesseract: str

    @property
    def model(self) -> str:
        """The name of its n-grams and letters, if it has any."""
        return _SHARED_MODELS.get(self.code, self.code)


def _family(script: str, codes: str) -> dict[str, Language]:
    pairs = (pair.split(":") for pair in codes.split())
    return {code: Language(code, script, tesseract) for code, tesseract in pairs}


LANGUAGES = {
    **_family(WIDE, "zh:chi_sim ja:jpn"),
    **_family(
        "Latn",
        "af:afr az:aze bs:bos ca:cat cs:ces cy:cym da:dan de:deu en:eng es:spa et:est eu:eus fi:fin fr:fra "
        "ga:gle gl:glg hr:hrv hu:hun id:ind is:isl it:ita la:lat lb:ltz lt:lit lv:lav mi:mri ms:msa mt:mlt "
        "nb:nor nl:nld nn:nor no:nor oc:oci pl:pol pt:por ro:ron sk:slk sl:slv sq:sqi sv:swe sw:swa tl:fil "
        "tr:tur uz:uzb vi:vie",
    ),
    **_family("Hang", "ko:kor"),
    **_family("Cyrl", "be:bel bg:bul kk:kaz ky:kir mk:mkd mn:mon ru:rus sr:srp tg:tgk tt:tat uk:ukr"),
    **_family("Grek", "el:ell"),
    **_family("Arab", "ar:ara fa:fas ps:pus sd:snd ug:uig ur:urd"),
    **_family("Hebr", "he:heb yi:yid"),
    **_family("Thai", "th:tha"),
    **_family("Deva", "hi:hin mr:mar ne:nep sa:san"),
    **_family("Taml", "ta:tam"),
    **_family("Telu", "te:tel"),
    **_family("Beng", "as:asm bn:ben"),
    **_family("Knda", "kn:kan"),
    **_family("Mlym", "ml:mal"),
    **_family("Gujr", "gu:guj"),
    **_family("Guru", "pa:pan"),
    **_family("Sinh", "si:sin"),
    **_family("Orya", "or:ori"),
    **_family("Tibt", "bo:bod dz:dzo"),
    **_family("Khmr", "km:khm"),
    **_family("Laoo", "lo:lao"),
    **_family("Mymr", "my:mya"),
    **_family("Geor", "ka:kat"),
    **_family("Armn", "hy:hye"),
    **_family("Ethi", "am:amh ti:tir"),
}


def language(code: str) -> Language:
    """The language of an ISO 639-1 code. A region, as in `pt-BR`, makes no difference."""
    try:
        return LANGUAGES[code.lower().replace("_", "-").partition("-")[0]]
    except KeyError:
        raise UsageError(f"{code}: the language codes are {', '.join(sorted(LANGUAGES))}") from None


@cache
def is_letter(symbol: str) -> bool:
    """Accents and vowel signs count."""
    return bool(symbol) and unicodedata.category(symbol)[0] in "LM"


@cache
def script_of(character: str) -> str | None:
    """None for digits, marks and the like, which every script shares."""
    if not character.isalpha():
        return None
    plain = unicodedata.normalize("NFKC", character)[0]
    return SCRIPTS.get(unicodedata.name(plain, "?").split()[0].partition("-")[0])


def script_of_line(text: str, head: str) -> str | None:
    """The script of what a head read: its own, unless all the letters are borrowed or there are none."""
    scripts = set(filter(None, map(script_of, text)))
    return next((script for script in (JAPANESE, head, "Latn", *sorted(scripts)) if script in scripts), None)


def is_wide(character: str) -> bool:
    """Whether it fills a square, as in Chinese and Japanese."""
    return unicodedata.east_asian_width(character) in "WF"


def written_in(text: str, code: str) -> bool:
    """Whether a line is in the script of a language. Two languages of one script are not told apart."""
    wanted = JAPANESE if language(code).code == "ja" else language(code).script
    letters = Counter(filter(None, map(script_of, text)))
    # Lines in any script borrow Latin names, but Latin lines seldom borrow more than a character.
    latin = letters.pop("Latn", 0)
    opens_in_latin = next(filter(None, map(script_of, text)), None) == "Latn"
    if latin > 8 * letters.total() and opens_in_latin:
        return wanted == "Latn"
    if letters[JAPANESE]:
        return wanted == JAPANESE
    if not letters:
        return False
    [(found, _)] = letters.most_common(1)
    return found == wanted or (found, wanted) == (WIDE, JAPANESE)
