"""How exactly subtitle lines are read, once they are found, and whether confidence tells right from wrong.

    python benchmarks/reading.py

Each line is drawn over a moving photograph, compressed, and averaged over six frames as a scan would.
It needs scikit-image, the fonts below and, for the last table, Tesseract with each language.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OVERTEXT_OFFLINE="1")

import io
import random
import time
import unicodedata
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein
from skimage import data

from overtext import Box, MissingError, Options
from overtext.media import Pixels
from overtext.reading.engines import load_reader
from overtext.results import DOUBTFUL_BELOW

LATIN_FONTS = "DejaVuSans.ttf", "DejaVuSerif.ttf", "LiberationSans-Bold.ttf", "LiberationSans-Italic.ttf"
CJK_FONTS = "NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc", "NotoSerifCJK-Regular.ttc"
KNOWN = {
    "en": "I'll tell Phil it's still early.|- Who left this here?|Maybe... if it fits.|Bus 11 is full.|"
    "All I did was look.|It's £7.25, all in.|Stop!|\"Later,\" he wrote.|Isn't it a little late?|"
    "...so we walked home.|(phone rings)|Fine.|WE ARE LIVE AT 9:30|A mile or two, I'd say.",
    "es fr de": "¡Cuidado con el escalón!|¿Quién llamó anoche?|Bueno, ¡vámonos ya!|"
    "Elle a déjà réglé l'hôtel.|Ça ira mieux demain.|Können wir draußen warten?|Drei Äpfel, bitte.",
    "zh": "雨停了 我们走吧|这本书借我两天|你确定吗？|慢点，前面有台阶。|我还以为……|第3排靠窗|来|"
    "他说 明年再见",
    "ja": "駅まで歩いて十分です|ちょっと寒いね|メールを送りました|本当に？|あの、実は…|バスは七時に来る",
}
OTHER = {
    "ko": "창문 좀 닫아 주세요|벌써 열두 시가 넘었어|우산을 가져올까요?|여기서 기다릴게|오늘은 일찍 자야겠다",
    "ru": "Закрой окно, пожалуйста.|Уже за полночь.|Взять зонт?|Я подожду здесь.",
    "ar": "أغلق النافذة من فضلك|سأنتظر هنا|وصلت الحافلة رقم 12",
    "th": "ช่วยปิดหน้าต่างหน่อย|ฉันจะรอที่นี่|ดึกมากแล้ว",
}
FONTS = {"zh": CJK_FONTS, "ja": CJK_FONTS, "ko": CJK_FONTS, "ar": ("DejaVuSans.ttf",)}
FONTS |= {"th": ("NotoSansThai-Regular.ttf",)}
SIZES = 16, 24, 40
FRAMES = 6
PHOTOGRAPHS = [Image.fromarray(load()) for load in (data.astronaut, data.coffee, data.chelsea, data.rocket)]


class Sample(NamedTuple):
    text: str
    views: list[Pixels]
    box: Box


def samples(language: str, lines: str) -> Iterator[Sample]:
    chance = random.Random(language)
    for text in lines.split("|"):
        for name in FONTS.get(language, LATIN_FONTS):
            for size in SIZES:
                yield drawn(text, ImageFont.truetype(name, size), chance)


def drawn(text: str, font: ImageFont.FreeTypeFont, chance: random.Random) -> Sample:
    size = round(font.size)
    shape, origin = (round(font.getlength(text)) + 4 * size, 3 * size), (2 * size, size // 2)
    ink = Image.new("L", shape)
    ImageDraw.Draw(ink).text(origin, text, 255, font)
    photograph = chance.choice(PHOTOGRAPHS).resize((shape[0] + 20 * FRAMES, max(shape[0], 8 * size)))
    top, colour = chance.randrange(photograph.height - shape[1]), chance.choice(["white", "yellow"])
    frames = []
    for left in range(0, 3 * FRAMES, 3):
        frame = photograph.crop((left, top, left + shape[0], top + shape[1]))
        ImageDraw.Draw(frame).text(
            origin, text, colour, font, stroke_width=1 + size // 30, stroke_fill="black"
        )
        frame.save(compressed := io.BytesIO(), "JPEG", quality=40)
        frames.append(np.asarray(Image.open(compressed).convert("L")))
    views = [np.mean(frames, axis=0).round().astype(np.uint8), np.min(frames, axis=0)]
    return Sample(text, views, Box(*ink.point(lambda level: 255 * (level > 48)).getbbox()))


def plain(text: str | None) -> str:
    """Pixels barely show the width of a mark or the style of a quote. Every space counts."""
    return unicodedata.normalize("NFKC", text or "").translate(str.maketrans("‘’“”", "''\"\""))


def main() -> None:
    reader = load_reader(Options())
    confidences: dict[bool, list[float]] = {True: [], False: []}
    print("Language   Lines  Exact in one pass  Exact  CPU ms a line")
    for language, lines in KNOWN.items():
        batch = list(samples(language, lines))
        once = fmean(plain(reader.glance(s.views[0], s.box).text) == plain(s.text) for s in batch)
        began = time.process_time()
        readings = [reader.read(s.views, s.box) for s in batch]
        cost = 1000 * (time.process_time() - began) / len(batch)
        right = [plain(r.text) == plain(s.text) for r, s in zip(readings, batch, strict=True)]
        for reading, is_right in zip(readings, right, strict=True):
            confidences[is_right].append(reading.confidence)
        print(f"{language:10} {len(batch):5} {once:18.3f} {fmean(right):6.3f} {cost:14.0f}")
    print("\nReading  Lines  Mean confidence  Flagged as doubtful")
    for is_right, values in confidences.items():
        flagged = fmean(value < DOUBTFUL_BELOW for value in values or [1])
        name = "right" if is_right else "wrong"
        print(f"{name:8} {len(values):5} {fmean(values or [0]):16.2f} {flagged:20.2f}")
    print("\nLanguage  Lines  Without --lang: unreadable  nonsense  With: character errors")
    for language, lines in OTHER.items():
        batch = list(samples(language, lines))
        readings = [reader.read(s.views, s.box) for s in batch]
        unread, nonsense = fmean(r.unreadable for r in readings), fmean(bool(r.text) for r in readings)
        print(f"{language:9} {len(batch):5} {unread:27.2f} {nonsense:9.2f}  {errors_with(language, batch)}")


def errors_with(language: str, batch: list[Sample]) -> str:
    try:
        reader = load_reader(Options(lang=language))
    except MissingError:
        return "no engine"
    errors = sum(Levenshtein.distance(plain(reader.read(s.views, s.box).text), plain(s.text)) for s in batch)
    return f"{errors / sum(len(s.text) for s in batch):.3f} by {reader.engine.partition(';')[0]}"


if __name__ == "__main__":
    main()
