"""Choosing what reads a language."""

from pathlib import Path

from overtext.errors import InputError, MissingError, how_to_install
from overtext.options import Options
from overtext.reading import Reader
from overtext.reading.alphabets import HEADS
from overtext.reading.languages import Language, language
from overtext.reading.rapid import RapidReader
from overtext.reading.reader import HeadsReader


def load_reader(options: Options, *, threads: int = 1) -> Reader:
    if options.models is not None and not options.models.is_dir():
        raise InputError(f"{options.models}: no such folder of models")
    if not options.lang:
        return HeadsReader(threads=threads)
    wanted = language(options.lang)
    outside: dict[str, Reader] = {}
    if not options.tesseract and (model := _recogniser(wanted, options.models)):
        outside[wanted.script] = RapidReader(model, wanted.script, threads=threads)
    elif options.tesseract or wanted.script not in HEADS:
        outside[wanted.script] = _tesseract(wanted)
    return HeadsReader(wanted, outside, threads=threads)


def _recogniser(wanted: Language, folder: Path | None) -> Path | None:
    if folder is None or wanted.recogniser is None:
        return None
    # RapidOCR has spelt these names in more than one way.
    return max(folder.glob(f"{wanted.recogniser}_*rec*.onnx"), default=None)


def _tesseract(wanted: Language) -> Reader:
    from overtext.reading.tesseract import TesseractReader, installed_languages

    installed = installed_languages()
    if wanted.tesseract in (installed or ()):
        return TesseractReader(wanted.tesseract)
    lacking = "is not installed" if installed is None else f"lacks {wanted.tesseract}"
    package = f"tesseract-ocr tesseract-ocr-{wanted.tesseract.replace('_', '-')}"
    advice = how_to_install(f"Tesseract with the language {wanted.tesseract}", package)
    raise MissingError(f"{wanted.code} is read by Tesseract, which {lacking}; {advice}")
