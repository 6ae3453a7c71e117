"""`tellback export`: saved minutes in another format."""

import click

from tellback.cli.options import emit
from tellback.readers import load_all_minutes
from tellback.writers import FORMATS, format_of, render_all


@click.command("export")
@click.argument("path", metavar="MINUTES.json")
@click.option("-f", "--format", type=click.Choice(list(FORMATS)), help="Default: by -o's extension, else text.")
@click.option("-o", "--output", metavar="PATH", help="Write to this file.")
def command(path: str, format: str | None, output: str | None) -> None:
    """Convert saved minutes, without running the model.

    MINUTES.json is what `tellback summarize -f json` wrote, or - for standard input.
    """
    format = format or (format_of(output) if output and output != "-" else "text")
    emit(render_all(load_all_minutes(path), format), output, inputs=[path])
