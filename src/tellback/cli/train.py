"""`tellback train`."""

import json
import logging
from pathlib import Path

import click

corpora_option = click.option(
    "--corpora",
    type=click.Path(path_type=Path),
    default="corpora",
    envvar="TELLBACK_CORPORA",
    show_default=True,
    help="The folder that `tellback data` filled.",
)


@click.command("train")
@click.argument("recipe", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The model folder.  [default: runs/NAME]")
@corpora_option
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Change one key, as training.epochs=2.")
def command(recipe: Path, output: Path | None, corpora: Path, overrides: tuple[str, ...]) -> None:
    """Train the TOML file RECIPE into a model folder. Run it again to resume."""
    from tellback.research.recipe import load_recipe
    from tellback.research.trainer import train

    logging.basicConfig(format="%(message)s")
    logging.getLogger("tellback").setLevel(logging.INFO)
    settings = load_recipe(recipe, overrides)
    if results := train(settings, corpora, output or Path("runs", settings.name)):
        click.echo(json.dumps({name: results[name] for name in ("run", "validation", "test")}, default=float))
