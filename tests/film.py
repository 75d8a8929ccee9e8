"""The short film that the tests of commands and jobs scan."""

from pathlib import Path

from clips import Style, Text, make_clip

SECONDS = 12
CUES = [(0.4, 2.6, "Good morning."), (3.2, 6.4, "Nobody answered."), (9.0, 11.4, "We can walk.")]
SRT = """\
1
00:00:00,400 --> 00:00:02,600
Good morning.

2
00:00:03,200 --> 00:00:06,400
Nobody answered.

3
00:00:09,000 --> 00:00:11,400
We can walk.

"""


def make_film(path: Path, **keywords) -> Path:
    texts = [Text(text, start, end, Style(size=22)) for start, end, text in CUES]
    defaults = {"seconds": SECONDS, "size": (416, 234), "options": {"x264-params": "open-gop=1"}}
    return make_clip(path, texts, motion=30, **(defaults | keywords))
