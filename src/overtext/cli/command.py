"""What every command does alike with its arguments."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from overtext.cli.examples import EXAMPLES, write_examples
from overtext.errors import UsageError

SHELL_EXPANDS = os.name != "nt"
"""The shells of Windows pass `*.mp4` and `~` on as they were typed."""
PATH_METAVARS = frozenset({"VIDEO", "IMAGE", "PATH", "FILE", "DIR", "FOLDER", "[FOLDER]"})
"""How help names a parameter that is a path. A query is not one, so its `*` stays."""
PYTHON_TYPE = re.compile(r" <[\w\[\]]+>$")


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Typer would take an empty path, as from an unset variable, for the whole working folder."""
        arguments = {each.metavar for each in self.params if each.param_type_name == "argument"}
        if "" in args and arguments & PATH_METAVARS:
            raise UsageError("an argument is empty; the working folder is called .")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        for parameter in () if SHELL_EXPANDS else self.params:
            value = ctx.params.get(parameter.name)
            if value and parameter.metavar in PATH_METAVARS:
                if isinstance(value, list | tuple):
                    value = [type(typed)(path) for typed in value for path in _matches(_at_home(typed))]
                else:
                    value = type(value)(_at_home(value))
                ctx.params[parameter.name] = value
        return super().invoke(ctx)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """As Typer lists them, but with no Python types, and each panel of options under its own heading."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if row := parameter.get_help_record(ctx):
                usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
                title = getattr(parameter, "rich_help_panel", None) or usual
                sections.setdefault(title, []).append((_plain(row[0]), row[1]))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        write_examples(formatter, EXAMPLES[self.name or ""])


def _plain(name: str) -> str:
    """A type goes, and of a list of choices the choices stay."""
    return re.sub(r"<list\[(.*)]>", r"<\1>", PYTHON_TYPE.sub("", name))


def _at_home(typed: Path | str) -> str:
    """Only a lone `~` is the home folder: `~a.mp4` is a name."""
    text = str(typed)
    return str(Path.home()) + text[1:] if Path(text).parts[:1] == ("~",) and text[0] == "~" else text


def _matches(pattern: str) -> Iterator[str]:
    """`*` and `?` are in no name on Windows, so they are safe as wildcards; brackets are in many."""
    found = glob.glob(pattern.replace("[", "[[]"), recursive=True) if {"*", "?"} & set(pattern) else []  # noqa: PTH207
    return iter(sorted(found) or [pattern])
