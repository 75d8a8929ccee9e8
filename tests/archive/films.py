"""Tiny films with sound, of the kinds that browsers do not play. Each flashes and beeps once."""

from pathlib import Path

from system import ffmpeg

from overtext.results import Span

SECONDS, SIZE, BEEP = 6, (160, 90), Span(4.4, 5.2)
ENCODINGS = {
    "hevc.mkv": "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=25 -c:a ac3 -ac 6",
    "broadcast.ts": "-c:v mpeg2video -c:a mp2",
    "old.avi": "-c:v mpeg4 -c:a libmp3lame",
    "late.mp4": "-c:v libx264 -preset ultrafast -g 25 -c:a aac -output_ts_offset 2",
}


def beeping_film(path: Path) -> Path:
    during = f"gte(t,{BEEP.start - 0.001})*lt(t,{BEEP.end})"
    picture = f"color=black:{SIZE[0]}x{SIZE[1]}:25,drawbox=c=white:t=fill:enable='{during}'"
    sound = f"aevalsrc='0.5*sin(2764*t)*{during}':s=44100"
    path.parent.mkdir(exist_ok=True)
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        picture,
        "-f",
        "lavfi",
        "-i",
        sound,
        "-t",
        SECONDS,
        *ENCODINGS[path.name].split(),
        path,
    )
    return path
