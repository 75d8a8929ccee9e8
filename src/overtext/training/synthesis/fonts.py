"""The fonts of each script. Some families are held out, for measuring on what no head has seen."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path

from PIL import ImageFont

from overtext.errors import MissingError
from overtext.reading.alphabets import UNREAD_SCRIPTS
from overtext.training.synthesis import google_fonts

FOLDER = Path("/usr/share/fonts")

# Each word is a pattern of files below FOLDER. All are drawn equally often, so common fonts are repeated.
_EUROPEAN = """
    LiberationSans-* LiberationSans-* LiberationSans-* LiberationSansNarrow-* LiberationSerif-*
    LiberationMono-* DejaVuSans.* DejaVuSans-* DejaVuSansCondensed* DejaVuSerif* DejaVuSansMono* Roboto-*
    Roboto-* RobotoCondensed-* RobotoSlab-* NotoSans-* NotoSans-[RBI]* NotoSerif-* OpenSans-* Lato-*
    Inter-* FreeSans* FreeSerif* PTS* PTN* PTF* NimbusSans-* NimbusSansNarrow-* NimbusRoman-* URWGothic-*
    URWBookman-* C059-* Comfortaa-* ClearSans-* Manrope-* Play-* LinBiolinum_R* LinLibertine_R* Andika-*
    GentiumPlus-* Vollkorn-* Jura-* Go-[RBM][eo][gld]* JetBrainsMono-* OldStandard-* EBGaramond12-[RI]*
    Cantarell-*"""
_LATIN_ONLY = """
    LeagueSpartan-* ComicNeue-* YanoneKaffeesatz-* Dosis-* Karla-* B612-* GilliusADF-* UniversalisADF*
    lobster.* KaushanScript-* CharisSIL-* tiresias_[ips]* Mplus1-* Lemonada-* BMHANNAPro.* BMDOHYEON*"""
_TRAINING = {
    "Latn": _EUROPEAN + _LATIN_ONLY,
    "Cyrl": _EUROPEAN + " gothu* sans*u_* sansub* lobster.* YanoneKaffeesatz-*",
    "Grek": _EUROPEAN + " GFSNeohellenic* GFSDidot*",
    "Hang": """
        NotoSansCJK-* NotoSansCJK-* NotoSansCJK-* NotoSerifCJK-* NanumGothic.* NanumGothic[BE][ox]*
        NanumGothicCoding* NanumBarunGothic.* NanumBarunGothicBold.* NanumBarunpen* NanumMyeongjo[.B]*
        NanumPen.* NanumSquare[BER]*.* NanumSquare_ac* UnBatang* UnDinaru* UnDotum* UnGungseo* UnPilgi*
        UnShinmun* UnVada* BMDOHYEON* BMEULJIROTTF* BMHANNAAir* BMHANNAPro* BMJUA* BMYEONSUNG* dotum.*
        gulim.* hline.* LexiGulim* Eunjin.* wqy-zenhei.* wqy-microhei.*""",
    "Arab": """
        NotoNaskhArabic-* NotoNaskhArabic-* NotoNaskhArabicUI-* NotoSansArabic-* NotoSansArabic-*
        NotoKufiArabic-* NotoSansArabicUI-* NotoNastaliqUrdu-* DejaVuSans.* DejaVuSans-Bold.*
        DejaVuSansCondensed.* FreeSerif.* Amiri-* FreeSerifBold.* Scheherazade* Lateef-* nazli* homa.*
        titr.* FreeFarsi.* FreeFarsi-Bold.* Lemonada-* KacstOne* KacstBook.* KacstOffice.* KacstTitle.*
        KacstLetter.* ae_AlArabiya.* ae_Arab.* ae_Furat.* ae_Hani.* ae_Nada.* ae_Petra.* ae_Cortoba.*
        ae_Sharjah.* UKIJTuz[.B]* UKIJEkran.* UKIJNsq[.b]* UKIJBasma.* PakType?Naskh?Basic.*""",
    "Hebr": """
        NotoSansHebrew-* NotoSansHebrew-[RB]* NotoSerifHebrew-* DejaVuSans.* DejaVuSans-* FreeSans*
        FreeSerif* FreeMono* DavidCLM-* FrankRuehlCLM-* MiriamCLM-* MiriamMonoCLM-* NachlieliCLM-*
        SimpleCLM-* Shofar* KeterYG-* SILEOT.* AnkaCLM* JournalCLM* TrashimCLM*""",
    "Thai": """
        NotoSansThai-* NotoSansThai-[RB]* NotoSansThaiUI-* NotoSerifThai-* NotoLoopedThai-*
        NotoLoopedThai-[RB]* Garuda* Garuda* Kinnari* Laksaman* Norasi* Purisa* Sawasdee* TlwgTypo*
        Umpush* Waree* ArundinaSans[.-]* ArundinaSerif* FreeSerif*""",
    "Deva": """
        NotoSansDevanagari-* NotoSansDevanagari-[RB]* NotoSansDevanagariUI-* NotoSerifDevanagari-*
        Lohit-Deva* chandas* kalimati.* samanata.* nakula.* sahadeva.* Sarai.* AnnapurnaSIL-*
        Aksharyogini* FreeSans.* FreeSansBold.* FreeSerif.* FreeSerifBold.*""",
    "Taml": """
        NotoSansTamil-* NotoSansTamil-[RB]* NotoSansTamilUI-* NotoSerifTamil-* NotoSerifTamilSlanted-*
        Lohit-Tamil.* Samyak-Tamil.* FreeSerif.*""",
    "Telu": """
        NotoSansTelugu-* NotoSansTelugu-[RB]* NotoSerifTelugu-* Lohit-Telugu.* Pothana2000.* vemana2000.*
        Mandali* NTR* Gidugu* Ramaraja* ramabhadra* suranna* Peddana*""",
    "Hani": """
        NotoSansCJK-* NotoSansCJK-* NotoSansCJK-* NotoSansCJK-* NotoSerifCJK-* wqy-zenhei.* wqy-microhei.*
        ukai.* uming.* ipagp.* ipag.* ipaexm.* MTLmr3m.* Mplus[12]-* BIZUDPGothic-* SmileySans* RocknRoll*
        LXGWWenKai-*""",
    "Beng": """
        NotoSansBengali-* NotoSansBengali-[RB]* NotoSansBengaliUI-* NotoSerifBengali-* Lohit-Bengali.*
        Mukti* JamrulNormal.* LikhanNormal.* FreeSans.* FreeSerif.*""",
    "Gujr": """
        NotoSansGujarati-* NotoSansGujarati-[RB]* NotoSerifGujarati-* Lohit-Gujarati.* Rekha.* aakar-*
        padmaa* Samyak-Gujarati.*""",
    "Guru": """
        NotoSansGurmukhi-* NotoSansGurmukhi-[RB]* NotoSerifGurmukhi-* Lohit-Gurmukhi.* FreeSans.*
        FreeSansBold.* FreeSerif.*""",
    "Knda": "NotoSansKannada-* NotoSansKannada-[RB]* NotoSerifKannada-* Lohit-Kannada.* Gubbi.* Navilu.*",
    "Mlym": """
        NotoSansMalayalam-* NotoSansMalayalam-[RB]* NotoSansMalayalamUI-* NotoSerifMalayalam-*
        Lohit-Malayalam.* Rachana-* Meera-* AnjaliOldLipi-* Suruma.* RaghuMalayalamSans-*""",
    "Khmr": """
        NotoSansKhmer-* NotoSansKhmer-[RB]* NotoSansKhmerUI-* NotoSerifKhmer-* KhmerOS.* KhmerOScontent.*
        KhmerOSsys.* KhmerOSmuollight.*""",
    "Geor": """
        NotoSansGeorgian-* NotoSansGeorgian-[RB]* NotoSerifGeorgian-* DejaVuSans.* DejaVuSans-Bold.*
        DejaVuSerif[.-]* FreeSerif.* BPG_Algeti* BPG_Chveulebrivi* BPG_Elite* BPG_Excelsior_[CG][oP]*
        BPG_Ingiri* BPG_Mrgvlovani_G* BPG_Nateli_[CG][oP]* BPG_Nino* BPG_Sans* BPG_Serif*""",
    "Armn": """
        NotoSansArmenian-* NotoSansArmenian-[RB]* NotoSerifArmenian-* DejaVuSans.* DejaVuSans-[BO]*
        DejaVuSansMono.* DejaVuSerif* FreeSans* FreeSerif*""",
    "Orya": "NotoSansOriya-*",
    "Sinh": "NotoS*Sinhala-*",
    "Tibt": "NotoS*Tibetan-*",
    "Laoo": "NotoS*Lao-* DejaVuSans.* DejaVuSans-Bold.*",
    "Mymr": "NotoS*Myanmar-* Padauk-*",
    "Ethi": "NotoS*Ethiopic-* AbyssinicaSIL*",
}
_HELD_OUT = {
    "Latn": "Carlito-* Caladea-* Cabin-* Quicksand-* P052-*",
    "Cyrl": "Carlito-* P052-*",
    "Grek": "Carlito-* GFSArtemisia*",
    "Hang": "NanumSquareRound* UnGraphic* batang.*",
    "Arab": "Harmattan-* ae_Salem.* KacstScreen.*",
    "Hebr": "HadasimCLM-* DorianCLM*",
    "Thai": "Loma*",
    "Deva": "Gargi.* Samyak-Devanagari.*",
    "Taml": "MeeraInimai*",
    "Telu": "mallanna* Suravaram*",
    "Hani": "VL-PGothic* cwyen.*",
    "Guru": "Saab.*",
    "Geor": "BPG_Glaho*",
    "Armn": "FreeMono.*",
}
_ORNATE = """
    Z003* chanui* NanumBrush* UnPen* UnTaza* UnYetgul* Bandal* Bangwool* Guseul* BMKIRANG* BMEuljiro10*
    Purisa* ae_Al[BHMY]* ae_[DEGJKMORT]* UnJamo* LakkiReddy* Ponnala* dhurjati* Timmana*"""
"""Their Latin letters, which no head was taught, stand for the lettering of logos and signs."""
_DISPLAY = {
    "Latn": """
        BebasNeue-[BR]* BebasNeue-Bold* Roboto-Black* RobotoCondensed-Bold* OpenSans-ExtraBold* Lato-Black*
        OpenSans-CondBold* Inter-Black* Inter-ExtraBold* LeagueSpartan-[BE]* Sora-*Bold* NationalPark-Heavy*
        NotoSans-*Black* NotoSans-ExtraCondensed*Bold* Manrope-ExtraBold* Tuffy* Humor-Sans* LeckerliOne*
        DancingScript-* AveriaSansGWF-* ReggaeOne* unifont.otf DotGothic16* DSEG14Classic-Bold.*""",
    "Hani": "NotoSansCJK-Bold* NotoSerifCJK-Bold* ReggaeOne* RocknRoll* DotGothic16* unifont.otf SmileySans*",
}
"""Heavy, narrow, handwritten and pixel type, as social video, titles and games have it."""
_CODE = "Hack-* Inconsolata* LeagueMono-[RM]* JetBrainsMono-* DejaVuSansMono* LiberationMono-*"
_STAND_INS = "DejaVuSans.* LiberationSans-Regular.* NotoSans-Regular.* Roboto-Regular.* DejaVuSans-Bold.*"
"""A player takes what a font lacks from another."""
_SAMPLES = {"Cyrl": "Я", "Grek": "ΞΨ"}
_HAIRLINE = re.compile("Thin|Hairline|ExtraLight|UltraLight|Initials", re.IGNORECASE)
_SLANTED = re.compile(r"Ital|Obli|Slanted|Ita\.|_R.?I\.|Kaushan|lobster|Smiley|[ub]i_|PT.\d6F|It\.|_italic")


@dataclass(frozen=True)
class Font:
    path: Path

    @property
    def is_slanted(self) -> bool:
        return bool(_SLANTED.search(self.path.name))

    def covers(self, text: str) -> bool:
        return _characters(self.path).issuperset(text) and (
            text == text.upper() or _has_lower_case(self.path)
        )


class Shelf(Enum):
    TRAINING = auto()
    HELD_OUT = auto()
    ORNATE = auto()
    DISPLAY = auto()
    CODE = auto()


@cache
def families(script: str, shelf: Shelf) -> list[list[Font]]:
    """Each is to be drawn equally often."""
    match shelf:
        case Shelf.ORNATE if script == "Latn":
            return _installed(_ORNATE)
        case Shelf.DISPLAY if script in _DISPLAY:
            return _installed(_DISPLAY[script])
        case Shelf.CODE:
            return 2 * _installed(_CODE) + _fetched("code", script)
        case Shelf.HELD_OUT | Shelf.ORNATE if script not in UNREAD_SCRIPTS:
            return _installed(_HELD_OUT.get(script, "")) + _fetched("held_out", script)
    unseen = {font for family in _installed(" ".join(_HELD_OUT.values())) for font in family}
    common = [[font for font in family if font not in unseen] for family in _installed(_TRAINING[script])]
    # Many of the Latin families have Cyrillic and Greek too.
    more = _fetched("training", "Latn" if script in _SAMPLES else script)
    more = [family for family in more if family[0].covers(_SAMPLES.get(script, ""))]
    # Debian's are those that most subtitles are set in, so they keep about half of the lines.
    return common * max(1, round(len(more) / len(common))) + more


def _installed(patterns: str) -> list[list[Font]]:
    return [_matching(pattern) for pattern in patterns.split()]


def _fetched(shelf: str, script: str) -> list[list[Font]]:
    return [list(map(Font, family)) for family in google_fonts.families(shelf, script)]


@cache
def stand_ins() -> list[Font]:
    return [font for pattern in _STAND_INS.split() for font in _matching(pattern)]


def font_file(pattern: str) -> Path:
    return _matching(pattern)[0].path


@cache
def _files() -> list[Path]:
    return sorted(path for path in FOLDER.rglob("*") if path.suffix in (".ttf", ".otf", ".ttc"))


@cache
def _matching(pattern: str) -> list[Font]:
    found = [Font(path) for path in _files() if path.match(pattern) and not _HAIRLINE.search(path.name)]
    if not found:
        raise MissingError(f"no font {pattern} is installed: tools/training-packages lists them")
    return found


@cache
def _has_lower_case(path: Path) -> bool:
    """Some fonts draw small letters as capitals. Their "n" is then as high as their "h"."""
    face = ImageFont.truetype(path, 100)
    n, h = (face.getbbox(letter, anchor="ls")[1] for letter in "nh")
    return "n" not in _characters(path) or n - h > 5


@cache
def _characters(path: Path) -> frozenset[str]:
    from fontTools.ttLib import TTFont

    with TTFont(path, fontNumber=0, lazy=True) as font:
        return frozenset(map(chr, font.getBestCmap() or ())) | {"\u200c"}
