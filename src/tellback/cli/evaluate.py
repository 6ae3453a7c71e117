"""`tellback evaluate`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from tellback.cli.summarize import wording_option
from tellback.cli.train import corpora_option
from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.summarize.lengths import LENGTHS, Length
from tellback.writers import printable

_MEASURES = ("rouge", "links", "topics", "syntax", "carb", "pronouns", "coverage", "who")


@click.command("evaluate")
@click.argument("split")
@click.argument("outputs", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", "models", multiple=True, metavar="NAME|DIR", help="Run this model on the split, and score it.")
@wording_option
@click.option("--length", type=click.Choice(LENGTHS), default="full", help="How many notes are kept.  [default: full]")
@click.option("--textrank", is_flag=True, help="Add an extractive baseline as long as the references.")
@click.option("--by", type=click.Choice(["edges", "triples"]), help="Also score each third of the split by graph size.")
@click.option(
    "--measure", type=click.Choice(_MEASURES), default="rouge", help="Measure an analysis instead of summaries."
)
@click.option("-f", "--format", type=click.Choice(["text", "json"]), default="text")
@corpora_option
def command(
    split: str,
    outputs: tuple[Path, ...],
    models: tuple[str, ...],
    wording: Any,
    length: Length,
    textrank: bool,
    by: str | None,
    measure: str,
    format: str,
    corpora: Path,
) -> None:
    """Score systems on SPLIT, such as samsum/test, each also against the first.

    OUTPUTS are JSON Lines files of any system: an id and a summary, or minutes, a line.
    The papers' own outputs for the split are added where the corpora folder has them.
    """
    from tellback import Summarizer
    from tellback.research.evaluation import analyses, systems
    from tellback.research.evaluation.minutes import references_of
    from tellback.research.forms import load_conversations
    from tellback.research.scoring import scorer_name
    from tellback.structure.analysis import Analyser

    if measure != "rouge":
        click.echo(json.dumps(analyses.measure(measure, corpora, split, next(iter(models), None))))
        return
    records = load_conversations(corpora, split)
    if not any(references_of(record)[0] for record in records):
        raise InputError(f"{split} has nothing to score against. Give its conversations `summaries` or `minutes`.")
    conversations = [Conversation.from_dict(record) for record in records]
    results = {str(path): systems.read_outputs(path, records) for path in outputs}
    for model in models:
        summarizer = Summarizer(model, wording=wording, length=length)
        results[model] = [found.to_dict() for found in summarizer.summarize_all(conversations)]
    for path in systems.published_outputs(corpora, split):
        results[f"published {path.name.partition('.')[0]}"] = systems.read_outputs(path, records)
    results |= dict(systems.baselines(corpora, split, records, results, extractive=textrank))
    if not results:
        raise click.UsageError("There is nothing to score. Give a file of outputs, --model or --textrank.")
    structures = map(Analyser().analyse, conversations) if by else ()
    sizes = [len(found.links if by == "edges" else found.triples) for found in structures]
    figures = systems.compare(records, results, sizes=sizes or None)
    if format == "json":
        click.echo(json.dumps({"scorer": scorer_name(), "split": split, "systems": figures}))
    else:
        click.echo(printable(f"{split}, {len(records)} conversations; {scorer_name()}\n\n{_table(figures)}"))


def _table(figures: Mapping[str, Mapping[str, Mapping[str, float]]]) -> str:
    def cell(values: Mapping[str, float] | None) -> str:
        if values is None:
            return ""
        layout = "{mean:.2f} ({low:.2f} to {high:.2f})" if "mean" in values else "P {precision} R {recall} F1 {f1}"
        return layout.format(**values)

    columns = list(dict.fromkeys(column for row in figures.values() for column in row))
    rows = [["system", *columns], *([name, *(cell(row.get(c)) for c in columns)] for name, row in figures.items())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
