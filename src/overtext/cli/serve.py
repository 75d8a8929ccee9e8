"""overtext serve"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from overtext.cli.index import DbOption
from overtext.cli.messages import say

PortOption = Annotated[
    int | None,
    typer.Option("--port", min=0, max=65535, metavar="N", help="[default: 8437, or else any free one]"),
]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def serve(db: DbOption = None, port: PortOption = None, no_browser: NoBrowserOption = False) -> None:
    """Search, watch and correct the index in your browser."""
    run_server(db, port, no_browser)


def run_server(
    db: Path | None,
    port: int | None,
    no_browser: bool,
    video: Path | None = None,
    stream: int | str | None = None,
) -> None:
    from overtext.web import server

    def ready(address: str) -> None:
        say("The page is at this address, for you alone: its token is the password. Ctrl-C stops it.")
        print(address, flush=True)

    server.serve(
        db=db,
        port=port,
        ready=ready,
        browser=sys.stdout.isatty() and not no_browser,
        video=video,
        stream=stream,
    )
