"""What each head can write, and how a text becomes its symbols and back."""

import re
import string
import unicodedata

from bidi import get_display

BLANK = ""
HAN = "〓"
"""Stands for any Chinese character. The stock head knows which; ours only counts them."""
WIDE = "Hani"
"""The head for Chinese and Japanese."""
STOCK_SCRIPTS = "Latn", WIDE
"""Those that the recogniser's own head, the stock head, reads too."""
RIGHT_TO_LEFT = frozenset({"Arab", "Hebr"})
DECOMPOSED = frozenset({"Latn", "Grek", "Hang"})
"""Accents and jamo are symbols of their own, so a rare letter is learnt from its common parts."""
HAN_CHARACTERS = re.compile("[\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
_SHARED_DIGITS = "۰۱۲۳۷۸۹", "٠١٢٣٧٨٩"
"""Persian and Arabic draw these alike, so the head has one set. A line's letters tell which is meant."""
AS_ARABIC_DIGITS, _AS_PERSIAN_DIGITS = str.maketrans(*_SHARED_DIGITS), str.maketrans(*_SHARED_DIGITS[::-1])
_LEFT_OVER = re.compile("[\u0300-\u036f\u1100-\u11ff]")
"""Accents and jamo that make no letter with their neighbours."""


def _between(*ranges: str) -> str:
    """The assigned characters of ranges given by their two ends."""
    codes = (code for first, last in map(tuple, ranges) for code in range(ord(first), ord(last) + 1))
    return "".join(chr(code) for code in codes if unicodedata.name(chr(code), ""))


_SHARED = " " + string.digits + string.ascii_letters + string.punctuation + "‘’“”„«»¡¿–—♪♫°€£¥©®·•×←→↑↓"
_ACCENTS = (
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0309\u030a\u030b\u030c\u031b\u0323\u0326\u0327\u0328"
)

OWN_SYMBOLS = {
    "Latn": _ACCENTS + "ßẞæÆœŒøØđĐðþÞłŁıħĦəƏŋŊºª±÷≠≤≥≈§²³™αβθλμπσΔΩ",
    "Cyrl": _between("Ая", "ЁЌ", "ЎЏ", "ёќ", "ўџ") + "ҐґҒғҚқҢңҮүҰұҲҳҺһӘәӨөҶҷӢӣӮӯҖҗ№",
    "Grek": _between("ΑΩ", "αω") + "\u0301\u0308",
    "Hang": _between("\u1100\u1112", "\u1161\u1175", "\u11a8\u11c2") + "ㅋㅎㅠㅜ",
    "Arab": _between("\u0621\u063a", "\u0641\u0652", "\u0660\u0669") + "۴۵۶پچژکگیۀٹڈڑںھہےۓ،؛؟۔٪\u200c",
    "Hebr": _between("\u05d0\u05ea") + "₪",
    "Thai": _between("\u0e01\u0e3a", "\u0e3f\u0e4d", "\u0e50\u0e59"),
    "Deva": _between(
        "\u0901\u0903", "\u0905\u0928", "\u092a\u0933", "\u0935\u0939", "\u093c\u094d", "\u0964\u096f"
    )
    + "ॐ₹",
    "Taml": _between("\u0b83\u0bcd") + "₹",
    "Telu": _between("\u0c01\u0c03", "\u0c05\u0c39", "\u0c3e\u0c4d") + "₹",
    "Beng": _between("\u0981\u09b9", "\u09bc\u09c3", "\u09c7\u09ce", "\u09e6\u09f1") + "।৳₹",
    "Geor": _between("აჰ") + "₾",
    "Armn": _between("ԱՖ", "աև") + "՛՜՝՞։",
    WIDE: HAN + _between("ぁん", "ァヶ") + "ー・、。「」『』《》【】…～，？！：；（）￥",
    "Gujr": _between("\u0a81\u0ab9", "\u0abe\u0ac3", "\u0ac5\u0acd", "\u0ae6\u0aef") + "₹",
    "Guru": _between("\u0a02\u0a4d", "\u0a5c\u0a5c", "\u0a70\u0a71") + "।₹",
    "Knda": _between("\u0c82\u0c83", "\u0c85\u0cb9", "\u0cbe\u0ccd", "\u0ce6\u0cef") + "₹",
    "Mlym": _between("\u0d02\u0d03", "\u0d05\u0d39", "\u0d3e\u0d4d", "\u0d57\u0d57", "\u0d7a\u0d7e") + "₹",
}
"""By ISO 15924 code, what a head writes beside the digits, Latin letters and marks that all share."""
HEADS = tuple(OWN_SYMBOLS)
NETWORKS = {
    "heads.onnx": ("Latn", WIDE, "Beng", "Geor", "Armn"),
    "second-heads.onnx": ("Cyrl", "Grek", "Hang", "Arab", "Hebr", "Thai", "Deva", "Taml"),
    "third-heads.onnx": ("Telu", "Gujr", "Guru", "Knda", "Mlym"),
}
"""By its file, the heads of each network. One that is quick enough reads all the scripts less well."""
FIRST_NETWORK = "heads.onnx"
"""It also tells the script of every line."""
NETWORK_OF = {head: network for network, heads in NETWORKS.items() for head in heads}
UNREAD_SCRIPTS = "Khmr", "Orya", "Sinh", "Tibt", "Laoo", "Mymr", "Ethi"
"""These are told apart from the rest, so that they can be reported, but no head reads them."""
SCENERY = "Zxxx"
CLASSES = (*HEADS, *UNREAD_SCRIPTS, SCENERY)
"""What the network tells a strip to be."""
SYMBOLS = (BLANK, *dict.fromkeys(_SHARED + "".join(OWN_SYMBOLS.values())))
"""One for each column of the network's output."""
_COLUMN = {symbol: column for column, symbol in enumerate(SYMBOLS)}
COLUMNS = {head: [_COLUMN[s] for s in (BLANK, *_SHARED, *own)] for head, own in OWN_SYMBOLS.items()}
ALPHABETS = {head: [SYMBOLS[column] for column in columns] for head, columns in COLUMNS.items()}
WRITABLE = {head: frozenset(symbols) for head, symbols in ALPHABETS.items()}


def to_symbols(text: str, head: str) -> str:
    """A text in logical order as a head writes it: from left to right, and in its own symbols."""
    if head in RIGHT_TO_LEFT and not text.isascii():
        return str(get_display(text.translate(AS_ARABIC_DIGITS), base_dir="R"))
    if head == WIDE:
        return HAN_CHARACTERS.sub(HAN, text)
    return unicodedata.normalize("NFD", text) if head in DECOMPOSED else text


def to_text(symbols: str, head: str) -> str:
    """The reverse of `to_symbols`, except that Chinese characters stay as they are given."""
    if head in RIGHT_TO_LEFT and not symbols.isascii():
        symbols = str(get_display(symbols, base_dir="R"))
        if re.search("[پچژکگی۴۵۶]", symbols) and not re.search("[ةيك٤٥٦]", symbols):
            symbols = symbols.translate(_AS_PERSIAN_DIGITS)
    # Armenian's full stop looks just like a colon, and keyboards give that for it.
    return _LEFT_OVER.sub("", unicodedata.normalize("NFC", symbols)).replace("։", ":")
