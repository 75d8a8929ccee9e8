"""Choosing what reads a language."""

import logging
from collections.abc import Iterable

from overtext.errors import InputError, MissingError
from overtext.geometry import Box, Quad
from overtext.media import Pixels
from overtext.networks import SHIPPED_RECOGNISER, shipped_model
from overtext.options import Options
from overtext.reading import Reader, Reading
from overtext.reading.languages import SHIPPED, Language, language, written_in
from overtext.reading.rapid import RapidReader

logger = logging.getLogger(__name__)

SURE = 0.85
"""Confidence from which a reading in the language that was asked for is not questioned."""


def load_reader(options: Options, *, threads: int = 1) -> Reader:
    if options.models is not None and not options.models.is_dir():
        raise InputError(f"{options.models}: no such folder of models")
    shipped = RapidReader(shipped_model(SHIPPED_RECOGNISER), threads=threads)
    wanted = language(options.lang) if options.lang else None
    if wanted is None or wanted.recogniser == SHIPPED:
        return shipped
    return _WithShipped(_reader_of(wanted, options, threads), shipped, wanted)


def _reader_of(wanted: Language, options: Options, threads: int) -> Reader:
    from overtext.reading.recognisers import file_name, find_recogniser
    from overtext.reading.tesseract import TesseractReader, installed_languages

    why_not, other_way = "RapidOCR has no recogniser for it", ""
    if wanted.recogniser:
        try:
            return RapidReader(find_recogniser(wanted.recogniser, options.models), threads=threads)
        except MissingError as error:
            why_not = str(error)
            other_way = f", or pass --models with a folder that holds {file_name(wanted.recogniser)}"
    installed = installed_languages()
    if wanted.tesseract in (installed or ()):
        logger.info("reading %s with Tesseract: %s", wanted.code, why_not)
        return TesseractReader(wanted.tesseract)
    lacking = "is not installed" if installed is None else f"lacks {wanted.tesseract}"
    raise MissingError(
        f"nothing here reads {wanted.code}: {why_not}, and Tesseract {lacking}. "
        f"Run `apt-get install tesseract-ocr tesseract-ocr-{wanted.tesseract}` or the like{other_way}"
    )


class _WithShipped:
    """One script's reader, which leaves logos and second rows in other scripts to the shipped recogniser."""

    def __init__(self, own: Reader, shipped: Reader, wanted: Language) -> None:
        self.engine = f"{own.engine}; other scripts by {shipped.engine}"
        self._own, self._shipped, self._code = own, shipped, wanted.code

    def read(self, views: Iterable[Pixels], box: Box, quad: Quad | None = None) -> Reading:
        views = list(views)
        own = self._own.read(views, box, quad)
        in_language = written_in(own.text or "", self._code)
        if in_language and own.confidence >= SURE:
            return own
        other = self._shipped.read(views, box, quad)
        if other.text and other.confidence >= (SURE if in_language else min(SURE, own.confidence)):
            return other
        return own if own.text else other

    def glance(self, image: Pixels, box: Box) -> Reading:
        return self._own.glance(image, box)
