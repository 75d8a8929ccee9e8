"""The measures of both papers, and a strict one.

BP-AdaBoost, section 4.1, counts blocks: actual (ATB), truly detected (TDB), falsely detected (FDB) and
those with missing data (MDB). Wavelet-SVM, section 4, has a (text found), b (non-text taken for text) and
c (all text). Both were counted by eye; the constants here say what "contains a character" means in pixels.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from overtext.geometry import Box
from overtext.training.examples import Label

CHARACTER_ROWS, CHARACTER_WIDTH = 0.5, 0.5
"""Line heights. A block contains a character if it has this much of a line, down and across."""
LEAST_TEXT_SHARE = 0.2
"""Of a true block's area. Otherwise one box around the whole picture would score perfectly."""
MOST_MISSING = 0.2
"""Of a line's length, as the paper has it of its characters."""
STRICT_IOU = 0.5
IGNORED_SHARE = 0.5
"""A block with this much of its area on ### labels is not counted, as in ICDAR's rules."""


@dataclass(frozen=True)
class Scores:
    """Counts, which add up over pictures, and the measures that follow from them."""

    pictures: int = 0
    lines: int = 0
    """ATB, and c."""
    found: int = 0
    """Lines of which a true block holds a character. A line in two blocks counts once."""
    incomplete: int = 0
    """MDB: found lines that lack more than a fifth of their length."""
    true_blocks: int = 0
    """TDB."""
    false_blocks: int = 0
    """FDB, and b."""
    matched: int = 0
    """Pairs of one line and one block with an intersection over union of 0.5 or more."""

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def recall(self) -> float:
        return _share(self.found, self.lines)

    @property
    def precision(self) -> float:
        return _share(self.true_blocks, self.true_blocks + self.false_blocks)

    @property
    def f(self) -> float:
        return _share(2 * self.precision * self.recall, self.precision + self.recall)

    @property
    def mdr(self) -> float:
        """The misdetection rate."""
        return _share(self.incomplete, self.found)

    @property
    def detection_rate(self) -> float:
        """a / c, where a is the lines found whole."""
        return _share(self.found - self.incomplete, self.lines)

    @property
    def false_alarm_rate(self) -> float:
        """b / (a + b)."""
        return _share(self.false_blocks, self.found - self.incomplete + self.false_blocks)

    @property
    def iou_f(self) -> float:
        """The F-measure of one-to-one matches, which loose, split and repeated boxes all lower."""
        return _share(2 * self.matched, self.lines + self.true_blocks + self.false_blocks)


@dataclass(frozen=True)
class Comparison:
    """What became of each label and each block of one picture."""

    whole: list[Box]
    incomplete: list[Box]
    missed: list[Box]
    true_blocks: list[Box]
    false_blocks: list[Box]

    @property
    def scores(self) -> Scores:
        found = self.whole + self.incomplete
        lines, blocks = found + self.missed, self.true_blocks + self.false_blocks
        return Scores(
            pictures=1,
            lines=len(lines),
            found=len(found),
            incomplete=len(self.incomplete),
            true_blocks=len(self.true_blocks),
            false_blocks=len(self.false_blocks),
            matched=_count_matches(lines, blocks),
        )


def compare(labels: Sequence[Label], blocks: Sequence[Box]) -> Comparison:
    lines = [label.box for label in labels if not label.ignored]
    ignored = [label.box for label in labels if label.ignored]
    result = Comparison([], [], [], [], [])
    for block in blocks:
        text_share, ignored_share = (sum(map(block.share_inside, boxes)) for boxes in (lines, ignored))
        if text_share + ignored_share >= LEAST_TEXT_SHARE and any(_has_character(block, x) for x in lines):
            result.true_blocks.append(block)
        elif ignored_share < IGNORED_SHARE and not any(block.iou(box) >= STRICT_IOU for box in ignored):
            result.false_blocks.append(block)
    for line in lines:
        parts = [block.intersect(line) for block in result.true_blocks if _has_character(block, line)]
        covered = len({column for part in parts for column in range(part.left, part.right)})
        is_whole = line.width - covered <= MOST_MISSING * line.width
        (result.whole if is_whole else result.incomplete if parts else result.missed).append(line)
    return result


def _has_character(block: Box, line: Box) -> bool:
    return block.shared_rows(line) >= CHARACTER_ROWS * line.height and block.shared_columns(
        line
    ) >= CHARACTER_WIDTH * min(line.height, line.width)


def _count_matches(lines: list[Box], blocks: list[Box]) -> int:
    pairs = [(line.iou(block), i, j) for i, line in enumerate(lines) for j, block in enumerate(blocks)]
    partners: dict[int, int] = {}
    for _, i, j in sorted((pair for pair in pairs if pair[0] >= STRICT_IOU), reverse=True):
        if i not in partners and j not in partners.values():
            partners[i] = j
    return len(partners)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
