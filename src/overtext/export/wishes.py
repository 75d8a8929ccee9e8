"""What a user asks of subtitles: which lines, in which languages, and how they are put together."""

from collections.abc import Collection, Sequence

from overtext.errors import InputError
from overtext.export.bilingual import with_languages
from overtext.export.cues import make_subtitles
from overtext.export.sentences import as_sentences
from overtext.reading.languages import language
from overtext.results import Role, Scan, Subtitles

ALL = "all"


class Wishes:
    def __init__(
        self, roles: Collection[Role], keep: Sequence[str] = (), forced: bool = False, sentences: bool = False
    ) -> None:
        """`keep` has language codes, or "all". A wrong one is refused now, before any scan."""
        self.roles, self.forced, self._sentences = roles, forced, sentences
        self.keep = list(dict.fromkeys(language(code).code for code in keep if code != ALL))
        self.every_language = ALL in keep

    @property
    def parts_languages(self) -> bool:
        """Whether a scan may give several results."""
        return self.every_language or len(self.keep) > 1

    def subtitles(self, scan: Scan) -> list[Subtitles]:
        """One for each language that is kept, or else one of all the lines."""
        if scan.engine is None and scan.tracks and not any(track.text for track in scan.tracks):
            raise InputError(f"{scan.source}: was scanned with --no-read, so there is no text for subtitles")
        if self.every_language and not any(track.language for track in scan.tracks):
            scan = with_languages(scan)  # Scans of earlier releases have none.
        found = self._in(None, scan).languages if self.every_language else ()
        return [self._in(code, scan) for code in dict.fromkeys([*self.keep, *found])] or [
            self._in(None, scan)
        ]

    def _in(self, code: str | None, scan: Scan) -> Subtitles:
        result = make_subtitles(scan, roles=self.roles, keep=code, forced=self.forced)
        return as_sentences(result) if self._sentences else result
