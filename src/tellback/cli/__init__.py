"""The `tellback` command. Each subcommand's module is loaded only when it is used."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from tellback.errors import TellbackError

_COMMANDS = {
    "summarize": "Write minutes of transcripts or chat exports.",
    "read": "Show what was understood from a file.",
    "graph": "Write a conversation's discourse and action graphs.",
    "export": "Convert saved minutes to another format.",
    "serve": "Open the local web page.",
    "data": "Fetch a public corpus and convert it.",
    "train": "Train a recipe into a model folder.",
    "evaluate": "Score summaries, minutes or analyses.",
}
_EXTRAS = {
    "torch": "train",
    "accelerate": "train",
    "rouge_score": "train",
    "nltk": "train",
    "py7zr": "train",
    "ray": "ray",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has gone, as `head` does; Python must not complain when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise click.exceptions.Exit(1) from None
        except (TellbackError, OSError) as error:
            from tellback.writers import printable

            raise click.ClickException(printable(str(error))) from error
        except ModuleNotFoundError as error:
            if (extra := _EXTRAS.get((error.name or "").partition(".")[0])) is None:
                raise
            raise click.ClickException(
                f"This needs the extra `{extra}`. In Tellback's folder, run: pip install '.[{extra}]'"
            ) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tellback")
def main() -> None:
    """Minutes you can check, from a meeting transcript or chat export. Nothing leaves this machine."""
