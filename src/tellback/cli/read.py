"""`tellback read`: what was understood from a file."""

from typing import Any

import click

from tellback.cli.options import emit, reading_options
from tellback.readers import read_all
from tellback.writers import json_line
from tellback.writers.terminal import render_conversation


@click.command("read")
@click.argument("path")
@click.option("-f", "--format", type=click.Choice(["text", "json"]), help="Default: by -o's extension, else text.")
@click.option("-o", "--output", metavar="PATH", help="Write to this file.")
@reading_options
def command(path: str, format: str | None, output: str | None, reading: dict[str, Any]) -> None:
    """Show who said what, as Tellback reads it.

    PATH is a transcript, a chat export or - for standard input. JSON has one conversation a line.
    """
    conversations = read_all(path, **reading)
    if format == "json" or (format is None and (output or "").lower().endswith((".json", ".jsonl"))):
        pieces = (json_line(conversation.to_dict()) for conversation in conversations)
    else:
        pieces = (b"\n" * bool(number) + render_conversation(each) for number, each in enumerate(conversations))
    emit(pieces, output, inputs=[path])
