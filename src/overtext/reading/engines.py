"""Choosing what reads a language."""

from overtext.networks import SHIPPED_RECOGNISER, shipped_model
from overtext.options import Options
from overtext.reading import Reader
from overtext.reading.rapid import RapidReader


def load_reader(options: Options, *, threads: int = 1) -> Reader:
    return RapidReader(shipped_model(SHIPPED_RECOGNISER), threads=threads)
