"""`tellback data`."""

from pathlib import Path

import click

from tellback.cli.train import corpora_option
from tellback.research.data.bring import bring
from tellback.research.data.catalogue import CORPORA


@click.command("data")
@click.argument("names", nargs=-1, type=click.Choice(list(CORPORA)), metavar="[NAME]...")
@click.option(
    "--from",
    "sources",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Convert this folder, archive or file, and download nothing. May be repeated.",
)
@corpora_option
@click.option("--force", is_flag=True, help="Replace the files of a corpus that is already there.")
def command(names: tuple[str, ...], sources: tuple[Path, ...], corpora: Path, force: bool) -> None:
    """Download public corpora and convert them to our layout. Without a NAME, list them."""
    if sources and len(names) != 1:
        raise click.UsageError("--from goes with exactly one NAME.")
    if not names:
        for name, corpus in CORPORA.items():
            click.echo(f"{name:16}{corpus.licence}")
    for name in dict.fromkeys(names):
        click.echo(f"{name} has its own licence: {CORPORA[name].licence}.", err=True)
        for path, count in bring(name, corpora, sources=sources, replace=force).items():
            click.echo(f"{path}: {count:,} lines")
