"""Debian's fonts for each script. Some families are held out, for measuring on what no head has seen."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path

from overtext.errors import MissingError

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
    **{
        code: f"NotoS*{name}-*"
        for code, name in {
            **{
                "Beng": "Bengali",
                "Gujr": "Gujarati",
                "Guru": "Gurmukhi",
                "Knda": "Kannada",
                "Mlym": "Malayalam",
            },
            **{"Orya": "Oriya", "Sinh": "Sinhala", "Tibt": "Tibetan", "Khmr": "Khmer", "Laoo": "Lao"},
            **{"Mymr": "Myanmar", "Geor": "Georgian", "Armn": "Armenian", "Ethi": "Ethiopic"},
        }.items()
    },
}
_ALSO_TRAINING = {
    **{
        "Beng": "Lohit-Bengali.*",
        "Gujr": "Lohit-Gujarati.*",
        "Guru": "Lohit-Gurmukhi.*",
        "Knda": "Lohit-Kannada.*",
    },
    **{"Mlym": "Lohit-Malayalam.*", "Khmr": "KhmerOS.*", "Mymr": "Padauk-*", "Ethi": "AbyssinicaSIL*"},
    **dict.fromkeys(("Laoo", "Geor", "Armn"), "DejaVuSans.* DejaVuSans-Bold.*"),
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
_HAIRLINE = re.compile("Thin|Hairline|ExtraLight|UltraLight|Initials", re.IGNORECASE)
_SLANTED = re.compile(r"Ital|Obli|Slanted|Ita\.|_R.?I\.|Kaushan|lobster|Smiley|[ub]i_|PT.\d6F|It\.|_italic")


@dataclass(frozen=True)
class Font:
    path: Path

    @property
    def is_slanted(self) -> bool:
        return bool(_SLANTED.search(self.path.name))

    def covers(self, text: str) -> bool:
        return _characters(self.path).issuperset(text)


class Shelf(Enum):
    TRAINING = auto()
    HELD_OUT = auto()
    ORNATE = auto()
    DISPLAY = auto()
    CODE = auto()


@cache
def families(script: str, shelf: Shelf) -> list[list[Font]]:
    special = {Shelf.ORNATE: {"Latn": _ORNATE}, Shelf.DISPLAY: _DISPLAY, Shelf.CODE: {"Latn": _CODE}}
    if script in special.get(shelf, ()):
        return [_matching(pattern) for pattern in special[shelf][script].split()]
    if shelf in (Shelf.HELD_OUT, Shelf.ORNATE) and script in _HELD_OUT:
        return [_matching(pattern) for pattern in _HELD_OUT[script].split()]
    patterns = f"{_TRAINING[script]} {_ALSO_TRAINING.get(script, '')}".split()
    unseen = {
        font for patterns in _HELD_OUT.values() for each in patterns.split() for font in _matching(each)
    }
    return [[font for font in _matching(pattern) if font not in unseen] for pattern in patterns]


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
def _characters(path: Path) -> frozenset[str]:
    from fontTools.ttLib import TTFont

    with TTFont(path, fontNumber=0, lazy=True) as font:
        return frozenset(map(chr, font.getBestCmap() or ())) | {"\u200c"}
