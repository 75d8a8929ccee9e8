"""Seeded films with burned-in text, whose right answer is known to the letter and the frame.

ffmpeg and libass draw the text. The pictures come from Debian's opencv-doc and mate-backgrounds, and the
fonts from fonts-dejavu-core, fonts-liberation, fonts-open-sans and fonts-noto-cjk.
"""

import random
import subprocess
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, cycle, product
from pathlib import Path
from typing import NamedTuple

import pysubs2

SAMPLES, NATURE = Path("/usr/share/doc/opencv-doc/examples/data"), Path("/usr/share/backgrounds/mate/nature")
FOOTAGE = SAMPLES / "vtest.avi", SAMPLES / "tree.avi", SAMPLES / "Megamind.avi"
PHOTOGRAPHS = [
    *(SAMPLES / f"{name}.jpg" for name in ("aero1", "building", "fruits", "leuvenA", "starry_night")),
    *(NATURE / f"{name}.jpg" for name in ("Garden", "Dune", "LadyBird")),
]
SHOT_SECONDS = 5
LINES = {
    "en": "The ferry is late again.|Is it?|I'll wait till it's light.|We sail at 5:15.|We sail at 5:45.|"
    "- Any news?\n- Not a word.|Wait...|Wait...|He left his coat on the quay,\nand never came back for it.|"
    'Yes.|Two tickets cost $12.80.|She did say so.|She didn\'t say so.|Hurry!|"Tomorrow," they told us.',
    "zh": "船又晚点了|是吗？|天亮以前我不走|对|我们五点出发|我们九点出发|有消息吗 还没有|快点！|快点！|"
    "他把外套忘在码头上\n再也没有回来取|两张票一共80元|她说过这句话|他说过这句话",
    "ja": "船がまた遅れている|本当？|明るくなるまで待ちます|ええ|五時に出発します|九時に出発します|"
    "ニュースはまだない|急いで！|彼はコートを港に忘れて\n二度と戻らなかった|切符を二枚ください",
    "mixed": "Le bateau est en retard.|¿Y ahora qué?|Wir warten bis zum Frühstück.|Sim.|"
    "Il était déjà parti.|¡Date prisa, María!|Die Fähre fährt um fünf.|Amanhã não há barco.",
}
HEADLINES = [
    "Lighthouse opens to visitors",
    "Fish market moves to the east pier",
    "Gales forecast for the weekend",
    "Island school wins rowing prize",
]
TERMINAL_ROWS = 24


@dataclass(frozen=True)
class Film:
    name: str
    languages: str
    font: str
    size: tuple[int, int] = (1280, 720)
    rate: Fraction = Fraction(25)
    colour: tuple[int, int, int] = (255, 255, 255)
    plate: bool = False
    fade: float = 0.0
    logo: bool = False
    news: bool = False
    """With a clock, a ticker and banners."""
    quality: int = 23
    """x264's rate factor; higher is worse."""
    tags: str = ""
    """ASS overrides for each cue."""


class Said(NamedTuple):
    start: float
    end: float
    text: str


FILMS = [
    Film("English, 720p", "en", "Open Sans", rate=Fraction(24000, 1001)),
    Film("Chinese, 1080p, logo", "zh", "Noto Sans CJK SC", size=(1920, 1080), logo=True),
    Film("News, 720p", "en", "Open Sans", logo=True, news=True),
    Film("Japanese, fading", "ja", "Noto Sans CJK JP", size=(960, 540), rate=Fraction(30000, 1001), fade=0.2),
    Film("Chinese over English", "zh en", "Noto Sans CJK SC", size=(960, 540)),
    Film(
        "Accents, upright, on a plate", "mixed", "DejaVu Sans", size=(540, 960), colour=(0, 0, 0), plate=True
    ),
    Film(
        "Yellow, 288p, starved", "en", "Liberation Serif", size=(352, 288), colour=(255, 240, 0), quality=31
    ),
]


def burn(film: Film, path: Path, *, seed: int, seconds: int = 60, drawn: Path | None = None) -> list[Said]:
    """Write the film, and return its cues. `drawn` gets each frame's difference from the clean one."""
    chance = random.Random(f"{film.name} {seed}")
    cues = _cues(film, seconds, chance)
    inputs, shots = zip(*(_shot(film, n, chance) for n in range(-(-seconds // SHOT_SECONDS))), strict=True)
    joined = "".join(f"[shot{n}]" for n in range(len(shots))) + f"concat=n={len(shots)}"
    graph = f"{';'.join(shots)};{joined},settb={1 / film.rate},setpts=N,"
    timing, difference = ("-r", film.rate, "-frames:v", int(seconds * film.rate)), ()
    if drawn:
        graph += "split[clean][ground];[ground]ass=text.ass,split[film][burned];"
        graph += "[clean][burned]blend=all_mode=difference[drawn]"
        lossless = "-c:v", "libx264", "-preset", "ultrafast", "-qp", 0
        difference = "-map", "[drawn]", *timing, *lossless, drawn.resolve()
    else:
        graph += "ass=text.ass[film]"
    with tempfile.TemporaryDirectory() as scratch:
        _script(film, cues, seconds).save(f"{scratch}/text.ass")
        ffmpeg(
            *(word for words in inputs for word in words),
            *("-filter_complex", graph, *difference, "-map", "[film]", *timing),
            *("-c:v", "libx264", "-preset", "veryfast", "-crf", film.quality, path.resolve()),
            folder=scratch,
        )
    return cues


def repeat(source: Path, times: int, path: Path) -> Path:
    ffmpeg("-stream_loop", times - 1, "-i", source, "-c", "copy", path)
    return path


def ffmpeg(*arguments: object, folder: str | None = None) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True, cwd=folder)


def _cues(film: Film, seconds: int, chance: random.Random) -> list[Said]:
    """Back to back, or a few frames apart, as subtitlers set them."""
    languages = film.languages.split()
    rows = [
        [line for line in LINES[code].split("|") if len(languages) == 1 or "\n" not in line]
        for code in languages
    ]
    cues, frame = [], 0
    for turn in count(chance.randrange(20)):
        text = "\n".join(lines[turn % len(lines)] for lines in rows)
        frame += chance.choice([3, 12] if cues and cues[-1].text == text else [0, 0, 2, 5, 20])
        length = 2 * film.fade + (chance.uniform(0.4, 0.8) if len(text) < 5 else chance.uniform(1, 3))
        stop = frame + round(length * film.rate)
        if stop >= seconds * film.rate:
            break
        cues.append(Said(float(frame / film.rate), float(stop / film.rate), text))
        frame = stop
    return cues


def _shot(film: Film, number: int, chance: random.Random) -> tuple[list[object], str]:
    """Footage, or a photograph that the camera drifts over, with grain."""
    width, height = film.size
    filled = f"scale={width * 5 // 4}:{height * 5 // 4}:force_original_aspect_ratio=increase,format=yuv420p"
    if chance.random() < 0.5:
        source = ["-an", "-t", 2 * SHOT_SECONDS + 1, "-i", chance.choice(FOOTAGE)]
        view = (
            f"trim={chance.randrange(5)},setpts=PTS-STARTPTS,{filled},fps={film.rate},crop={width}:{height}"
        )
    else:
        source = ["-i", chance.choice(PHOTOGRAPHS)]
        drift = (
            f"(iw-ow)*(1+sin({chance.uniform(0, 0.8):.2f}*t))/2:(ih-oh)*(1+cos({chance.random():.2f}*t))/2"
        )
        view = f"{filled},loop=-1:1,setpts=N/({film.rate})/TB,fps={film.rate},crop={width}:{height}:{drift}"
    length = f"trim=end_frame={int(SHOT_SECONDS * film.rate) + 1}"
    return source, f"[{number}:v]{view},{length},noise=c0s=4:c0f=t,setsar=1[shot{number}]"


def _script(film: Film, cues: list[Said], seconds: int) -> pysubs2.SSAFile:
    width, height = film.size
    script = pysubs2.SSAFile()
    script.info.update(PlayResX=str(width), PlayResY=str(height), WrapStyle="2")
    script.styles["Default"] = pysubs2.SSAStyle(
        fontname=film.font,
        fontsize=0.062 * min(film.size),
        primarycolor=pysubs2.Color(*film.colour),
        outlinecolor=pysubs2.Color(*(3 * [245 if film.plate else 0])),
        borderstyle=3 if film.plate else 1,
        outline=max(1, min(film.size) / 300),
        shadow=0,
        marginv=height // (3 if film.plate else 4 if film.news else 16),
    )
    fade = f"{{\\fad({1000 * film.fade:.0f},{1000 * film.fade:.0f}){film.tags}}}"
    for cue in cues:
        # Half a frame early, so that rounding to centiseconds cannot move it to another frame.
        start, end = (max(0, round(1000 * (time - 0.5 / film.rate))) for time in cue[:2])
        script.append(pysubs2.SSAEvent(start, end, fade + cue.text.replace("\n", "\\N")))
    if film.logo:
        script.append(pysubs2.SSAEvent(0, 1000 * seconds, "{\\an9\\fscx70\\fscy70\\alpha&H50&}COAST TV"))
    if film.news:
        _add_news(script, film, seconds)
    return script


def _add_news(script: pysubs2.SSAFile, film: Film, seconds: int) -> None:
    width, height = film.size
    script.styles["Plate"] = plate = script.styles["Default"].copy()
    plate.borderstyle, plate.fontsize = 3, 0.045 * height

    def show(start: int, end: int, text: str) -> None:
        script.append(pysubs2.SSAEvent(1000 * start, 1000 * end, text, style="Plate"))

    for second in range(seconds):
        show(second, second + 1, f"{{\\an7\\pos(40,30)}}18:{second // 60:02}:{second % 60:02}")
    for start, headline in zip(range(4, seconds, 15), cycle(HEADLINES)):
        show(start, start + 8, f"{{\\an1\\pos(60,{0.88 * height})\\b1}}{headline.upper()}")
    run = f"\\move({width},{height - 10},{width - 90 * seconds},{height - 10})"
    show(0, seconds, f"{{\\an1{run}}}{'   |   '.join(HEADLINES * 3)}")


def burn_terminal(path: Path, *, seconds: int) -> list[str]:
    """Write a terminal that scrolls by a line twice a second, at 720p, and return its lines."""
    film, chance = FILMS[0], random.Random(0)
    script = _script(film, [], 0)
    script.styles["Terminal"] = pysubs2.SSAStyle(
        "DejaVu Sans Mono", 22, pysubs2.Color(204, 204, 204), outline=0, shadow=0
    )
    words = sorted({word.lower() for headline in HEADLINES for word in headline.split()})
    lines = [
        f"[{number:02}] {chance.choice(['compiling', 'linking', 'checking'])} "
        f"{'/'.join(chance.sample(words, chance.randint(1, 4)))}.c in {chance.randrange(900)} ms"
        for number in range(TERMINAL_ROWS + 2 * seconds - 1)
    ]
    for step, row in product(range(2 * seconds), range(TERMINAL_ROWS)):
        text = f"{{\\an7\\pos(20,{20 + 28 * row})}}{lines[step + row]}"
        script.append(pysubs2.SSAEvent(500 * step, 500 * step + 500, text, style="Terminal"))
    with tempfile.TemporaryDirectory() as scratch:
        script.save(f"{scratch}/text.ass")
        ffmpeg(
            *("-f", "lavfi", "-i", f"color=0x181818:1280x720:{film.rate}:d={seconds}", "-vf", "ass=text.ass"),
            *("-c:v", "libx264", "-preset", "veryfast", path.resolve()),
            folder=scratch,
        )
    return lines
