"""`overtext.coverage`"""

from collections.abc import Generator, Iterable
from os import PathLike
from pathlib import Path

from overtext.files import AnyPath, as_paths
from overtext.jobs.cores import allowance
from overtext.screening.batch import cover_files
from overtext.screening.ledger import Ledger
from overtext.screening.rows import ClipCoverage, RowFormat


def coverage(
    paths: AnyPath | Iterable[AnyPath],
    *,
    output: AnyPath | None = None,
    force: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
) -> Generator[ClipCoverage, None, None]:
    """A row for each video among files and folders, in their order: has it text laid over it, and how much?

    The work is done as the rows are taken. Each is also appended to `output`, a `.csv` or `.jsonl` file.
    Videos that have a row there already are passed over, unless `force` begins the file afresh.
    """
    allowance(jobs)  # A wrong argument is refused at once, not with the first row.
    named = [paths] if isinstance(paths, str | bytes | PathLike) else paths
    ledger = None if output is None else Ledger(Path(output), RowFormat.of(Path(output)), force=force)
    return cover_files((as_paths([path])[0] for path in named), ledger, jobs=jobs, cluster=cluster)
