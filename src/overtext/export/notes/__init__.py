"""A scan as Markdown, to be read like the notes of a lecture or a news programme.

`views` chooses the moments to look at, `pages` gathers those into slides and screens, `outline` orders each
page's `listings`, `tables` and paragraphs, and `markdown` writes them.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from overtext.export.notes.markdown import escaped, heading_text, rendered
from overtext.export.notes.outline import Paragraph, Part, outline_of
from overtext.export.notes.pages import Page, find_pages
from overtext.results import DOUBTFUL_BELOW, Block, Role, Scan
from overtext.text import POOR_BELOW, squeezed

FURNITURE_PAGES = 3
"""What stands in one place on so many pages is a footer or a programme's name, and is given only once."""
LISTS = {
    Role.TICKER: "Ticker",
    Role.SUBTITLE: "Subtitles",
    Role.SCENE: "Filmed text",
    Role.WATERMARK: "Logos and watermarks",
}
"""The roles that are listed after the pages, under these headings."""
REPEATS_LISTED = 5

Illustrator = Callable[[float], str]
"""Takes a time at which a page shows, and gives the address of its picture."""


@dataclass
class _Section:
    page: Page
    times: list[float]
    """At which it appears."""


def markdown_notes(scan: Scan, illustrator: Illustrator | None = None) -> str:
    """Each slide, screen or banner once, under the time at which it first shows; then other text, by role."""
    parts = [f"# {escaped(scan.source)}"]
    if scan.lost:
        parts.append("Damaged at " + ", ".join(f"{_clock(a)}-{_clock(b)}" for a, b in scan.lost) + ".")
    if unreadable := sum(track.unreadable for track in scan.tracks):
        parts.append(f"Lines in a script that could not be read: {unreadable}.")
    told = list(_pages(scan, illustrator))
    blocks = [block for block in scan.blocks if block.text.strip()]
    for role, heading in LISTS.items():
        if items := list(
            _listed([block for block in blocks if block.role == role], timed=bool(scan.duration))
        ):
            told += [f"## {heading}", "\n".join(items)]
    return "\n\n".join(parts + (told or ["No text was read."])) + "\n"


def _pages(scan: Scan, illustrator: Illustrator | None) -> Iterator[str]:
    sections = _once(find_pages([track for track in scan.tracks if track.role == Role.CAPTION]))
    outlines = [outline_of(section.page.lines, scan.height) for section in sections]
    uses = Counter(key for outline in outlines for key in set(map(_furniture_key, outline.parts)))
    given: set[object] = set()
    for section, outline in zip(sections, outlines, strict=True):
        first, *later = section.times
        heading = [_clock(first)] * bool(scan.duration) + (
            [heading_text(outline.title)] if outline.title else []
        )
        if heading:
            yield f"## {' '.join(heading)}{_again(later)}"
        if illustrator:
            yield f"![The picture at {_clock(section.page.moment)}]({illustrator(section.page.moment)})"
        yield from rendered(part for part in outline.parts if _furniture_key(part) not in given)
        given |= {key for key in map(_furniture_key, outline.parts) if key and uses[key] >= FURNITURE_PAGES}
        if replaced := section.page.replaced:
            yield "*Shown earlier on this page:*"
            yield "\n".join(
                f"- {_clock(line.track.start)} {escaped(line.text, doubtful=line.is_doubtful)}"
                for line in replaced
            )


def _once(pages: Sequence[Page]) -> list[_Section]:
    """Each distinct page that has words."""
    seen: dict[str, _Section] = {}
    for page in pages:
        # Two sights of one page differ most often in scraps, spaces and bullets, and in how rows are parted.
        lines = [*page.lines, *page.replaced]
        lines = [line for line in lines if line.track.confidence >= POOR_BELOW] or lines
        words = sorted(
            squeezed(word) for line in lines for word in line.text.split() if any(map(str.isalnum, word))
        )
        if words:
            seen.setdefault(" ".join(words), _Section(page, [])).times.append(page.start)
    return list(seen.values())


def _furniture_key(part: Part) -> object:
    """The same for a paragraph wherever it stays on screen. Nothing else is ever left out of a page."""
    return (
        tuple(line.track for row in part.rows for line in row)
        if isinstance(part, Paragraph) and not part.level
        else None
    )


def _listed(blocks: Sequence[Block], *, timed: bool) -> Iterator[str]:
    seen = set()
    for block in blocks:
        # A line of dialogue that is said again is no repeat.
        if block.role == Role.SUBTITLE or squeezed(block.text) not in seen:
            doubtful = any(track.confidence < DOUBTFUL_BELOW for track in block.tracks)
            yield f"- {f'{_clock(block.start)} ' * timed}{escaped(block.text, doubtful=doubtful)}"
        seen.add(squeezed(block.text))


def _again(times: list[float]) -> str:
    later = [*map(_clock, times[:REPEATS_LISTED]), *["…"] * (len(times) > REPEATS_LISTED)]
    return f" (again at {', '.join(later)})" if later else ""


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
