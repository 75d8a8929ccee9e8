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
    name: str
    """In English, and in lower case."""

    @property
    def model(self) -> str:
        """The name of its n-grams and letters, if it has any."""
        return _SHARED_MODELS.get(self.code, self.code)


def _family(script: str, entries: str) -> dict[str, Language]:
    """Each entry is a language's ISO 639-1 code, Tesseract's code for it, and its name."""
    fields = (entry.split(":") for entry in entries.split())
    return {code: Language(code, script, tesseract, name) for code, tesseract, name in fields}


def _pairs(entries: str) -> dict[str, str]:
    return dict(entry.split(":") for entry in entries.split())


LANGUAGES = {
    **_family(WIDE, "zh:chi_sim:chinese ja:jpn:japanese"),
    **_family(
        "Latn",
        "af:afr:afrikaans az:aze:azerbaijani bs:bos:bosnian ca:cat:catalan cs:ces:czech cy:cym:welsh "
        "da:dan:danish de:deu:german en:eng:english es:spa:spanish et:est:estonian eu:eus:basque "
        "fi:fin:finnish fr:fra:french ga:gle:irish gl:glg:galician hr:hrv:croatian hu:hun:hungarian "
        "id:ind:indonesian is:isl:icelandic it:ita:italian la:lat:latin lb:ltz:luxembourgish "
        "lt:lit:lithuanian lv:lav:latvian mi:mri:maori ms:msa:malay mt:mlt:maltese nb:nor:bokmal "
        "nl:nld:dutch nn:nor:nynorsk no:nor:norwegian oc:oci:occitan pl:pol:polish pt:por:portuguese "
        "ro:ron:romanian sk:slk:slovak sl:slv:slovenian sq:sqi:albanian sv:swe:swedish sw:swa:swahili "
        "tl:fil:tagalog tr:tur:turkish uz:uzb:uzbek vi:vie:vietnamese",
    ),
    **_family("Hang", "ko:kor:korean"),
    **_family(
        "Cyrl",
        "be:bel:belarusian bg:bul:bulgarian kk:kaz:kazakh ky:kir:kyrgyz mk:mkd:macedonian mn:mon:mongolian "
        "ru:rus:russian sr:srp:serbian tg:tgk:tajik tt:tat:tatar uk:ukr:ukrainian",
    ),
    **_family("Grek", "el:ell:greek"),
    **_family(
        "Arab",
        "ar:ara:arabic fa:fas:persian ps:pus:pashto sd:snd:sindhi ug:uig:uyghur ur:urd:urdu",
    ),
    **_family("Hebr", "he:heb:hebrew yi:yid:yiddish"),
    **_family("Thai", "th:tha:thai"),
    **_family("Deva", "hi:hin:hindi mr:mar:marathi ne:nep:nepali sa:san:sanskrit"),
    **_family("Taml", "ta:tam:tamil"),
    **_family("Telu", "te:tel:telugu"),
    **_family("Beng", "as:asm:assamese bn:ben:bengali"),
    **_family("Knda", "kn:kan:kannada"),
    **_family("Mlym", "ml:mal:malayalam"),
    **_family("Gujr", "gu:guj:gujarati"),
    **_family("Guru", "pa:pan:punjabi"),
    **_family("Sinh", "si:sin:sinhala"),
    **_family("Orya", "or:ori:odia"),
    **_family("Tibt", "bo:bod:tibetan dz:dzo:dzongkha"),
    **_family("Khmr", "km:khm:khmer"),
    **_family("Laoo", "lo:lao:lao"),
    **_family("Mymr", "my:mya:burmese"),
    **_family("Geor", "ka:kat:georgian"),
    **_family("Armn", "hy:hye:armenian"),
    **_family("Ethi", "am:amh:amharic ti:tir:tigrinya"),
}
SHORT_CODES = {each.tesseract: code for code, each in LANGUAGES.items()} | _pairs(
    "alb:sq arm:hy baq:eu bur:my chi:zh cze:cs dut:nl fre:fr geo:ka ger:de gre:el ice:is mac:mk mao:mi "
    "may:ms nno:nn nob:nb nor:no per:fa rum:ro scc:sr scr:hr slo:sk tgl:tl tib:bo wel:cy zho:zh iw:he in:id"
)
"""ISO 639-1, by ISO 639-2. Tesseract goes by most of the latter; discs also use its codes for libraries."""
_CODES_BY_NAME = {each.name: code for code, each in LANGUAGES.items()} | _pairs(
    "bangla:bn bokmål:nb cantonese:zh farsi:fa filipino:tl mandarin:zh oriya:or sinhalese:si slovene:sl"
)


def find_language(typed: str) -> Language | None:
    """The language of a code or an English name: pt, por or Portuguese. A region, as in pt-BR, is ignored."""
    word = typed.lower().replace("_", "-").partition("-")[0]
    return LANGUAGES.get(SHORT_CODES.get(word) or _CODES_BY_NAME.get(word) or word)


def language(typed: str) -> Language:
    """As `find_language`, but an unknown one is refused."""
    if found := find_language(typed):
        return found
    raise UsageError(
        f"{typed}: is not a known language; name one as in en, eng or english."
        f" The language codes are {', '.join(sorted(LANGUAGES))}"
    )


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
