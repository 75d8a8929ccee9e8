"""What `overtext` does before a command is chosen."""

import os
from pathlib import Path
from typing import Any

from typer.core import TyperGroup

from overtext.cli.examples import FIRST_STEPS, write_examples
from overtext.errors import UsageError
from overtext.files import command_line


class Group(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """A file in the command's place gets a suggestion. Typer itself answers a misspelt command."""
        word = args[0]
        if word not in self.commands and (Path(word).suffix or os.path.lexists(word)):
            choices = (
                f"`{command_line('overtext', command, word)}` to {effect}"
                for command, effect in _commands_for(word).items()
            )
            raise UsageError(f"a command comes first; try {', or '.join(choices)}")
        return super().resolve_command(ctx, args)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        write_examples(formatter, FIRST_STEPS)


def _commands_for(name: str) -> dict[str, str]:
    from overtext.media.images import IMAGE_SUFFIXES
    from overtext.media.subtitles import SUBTITLE_SUFFIXES

    suffix = Path(name).suffix.lower()
    if suffix in IMAGE_SUFFIXES:
        return {"detect": "list its text"}
    if suffix in SUBTITLE_SUFFIXES:
        return {"subtitles": "save its subtitles"}
    return {"subtitles": "save its subtitles", "scan": "list all its text"}
