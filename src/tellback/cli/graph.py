"""`tellback graph`: a conversation's discourse and action graphs."""

from itertools import chain
from typing import Any

import click

from tellback.cli.options import emit, reading_options
from tellback.errors import InputError
from tellback.readers import read_all
from tellback.writers import check_destination, format_of
from tellback.writers.graph import GRAPH_FORMATS, render_graph

_EXTENSIONS = {f".{format}": format for format in GRAPH_FORMATS}


@click.command("graph")
@click.argument("path")
@click.option("-f", "--format", type=click.Choice(GRAPH_FORMATS), help="Default: by -o's extension, else json.")
@click.option("-o", "--output", metavar="PATH", help="Write to this file.")
@reading_options
def command(path: str, format: str | None, output: str | None, reading: dict[str, Any]) -> None:
    """Write what responds to what, and who does what.

    PATH is a transcript, a chat export or - for standard input. JSON has one conversation a line.
    """
    if output and output != "-":
        check_destination(output, inputs=[path])
        format = format or format_of(output, _EXTENSIONS)
    format = format or "json"
    conversations = read_all(path, **reading)
    first = next(conversations)
    if format != "json" and (second := next(conversations, None)):
        raise InputError(
            f"{path}: it holds several conversations, and {format} shows one. Choose it, as with "
            f'--channel "{second.title or second.id}", or write them all with -f json.'
        )

    from tellback.structure.analysis import Analyser

    analyser = Analyser()
    graphs = (render_graph(each, analyser.analyse(each), format) for each in chain([first], conversations))
    emit(graphs, output, inputs=[path])
