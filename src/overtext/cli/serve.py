"""overtext serve"""

import sys
from typing import Annotated

import typer

from overtext.cli.index import DbOption
from overtext.cli.messages import say


def serve(
    db: DbOption = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="[default: 8437, or else any free one]")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Search, watch and correct the index in your browser."""
    from overtext.web import server

    def ready(address: str) -> None:
        say("The page is at this address, for you alone: its token is the password. Ctrl-C stops it.")
        print(address, flush=True)

    server.serve(db=db, port=port, ready=ready, browser=sys.stdout.isatty() and not no_browser)
