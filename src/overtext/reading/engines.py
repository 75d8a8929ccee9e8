"""Choosing what reads a language."""

from overtext.errors import MissingError, how_to_install
from overtext.options import Options
from overtext.reading import Reader
from overtext.reading.alphabets import HEADS
from overtext.reading.languages import Language, language
from overtext.reading.reader import HeadsReader

NEVER_DRAWN = frozenset({"as"})
"""Assamese has common letters that the head for Bengali was not shown."""


def load_reader(options: Options, *, threads: int = 1) -> Reader:
    if not options.lang:
        return HeadsReader(threads=threads)
    wanted = language(options.lang)
    outside: dict[str, Reader] = {}
    if options.tesseract or wanted.script not in HEADS or wanted.code in NEVER_DRAWN:
        outside[wanted.script] = _tesseract(wanted)
    return HeadsReader(wanted, outside, threads=threads)


def _tesseract(wanted: Language) -> Reader:
    from overtext.reading.tesseract import TesseractReader, installed_languages

    installed = installed_languages()
    if wanted.tesseract in (installed or ()):
        return TesseractReader(wanted.tesseract)
    lacking = "is not installed" if installed is None else f"lacks {wanted.tesseract}"
    package = f"tesseract-ocr tesseract-ocr-{wanted.tesseract.replace('_', '-')}"
    advice = how_to_install(f"Tesseract with the language {wanted.tesseract}", package)
    raise MissingError(f"{wanted.code} is read by Tesseract, which {lacking}; {advice}")
