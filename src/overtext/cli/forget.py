"""overtext forget"""

from pathlib import Path
from typing import Annotated

import typer

from overtext.cli.index import DbOption
from overtext.cli.messages import counted, say
from overtext.errors import PARTIAL_EXIT_CODE


def forget(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Indexed files or folders.")],
    db: DbOption = None,
    missing: Annotated[bool, typer.Option("--missing", help="Only files that are no longer there.")] = False,
    force: Annotated[bool, typer.Option("--force", "-f", help="Also files that have corrections.")] = False,
) -> None:
    """Remove files from the index. The files themselves stay."""
    from overtext.archive.indexing import removal

    result = removal.forget(paths, db=db, missing=missing, force=force)
    for path in result.kept:
        say(f"{path}: kept, as it has corrections; --force removes them too")
    say(f"{counted(len(result.removed), 'file')} removed from the index")
    if result.kept:
        raise typer.Exit(PARTIAL_EXIT_CODE)
