"""`python -m tellback.research.evaluation.meetings`: the studies of a trained DDAMS."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from tellback.errors import TellbackError
from tellback.research.corpora import read_records, write_records
from tellback.research.evaluation import meetings_rating, meetings_studies
from tellback.research.tasks.ddams_data import Example, load_examples
from tellback.runtime.store import Model
from tellback.summarize.ddams import DdamsSummarizer

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(path_type=Path)


@click.group()
def studies() -> None:
    """Study a DDAMS MODEL on a SPLIT such as ami/test. Figures are printed as JSON Lines."""


def _on_split(function: Callable[..., None]) -> click.Command:
    corpora = click.option("--corpora", type=_OUTPUT, default="corpora", envvar="TELLBACK_CORPORA")
    return studies.command()(click.argument("model")(click.argument("split")(corpora(function))))


def _load(model: str, split: str, corpora: Path) -> tuple[DdamsSummarizer, list[Example]]:
    summarizer = DdamsSummarizer(Model(model))
    reading = {key: summarizer.settings[key] for key in ("parser", "join_sentences")}
    return summarizer, load_examples(corpora, split, **reading)


def _load_beam_only(**source: Any) -> tuple[DdamsSummarizer, list[Example]]:
    """Sampling would add more noise than the studies' effects."""
    summarizer, examples = _load(**source)
    summarizer.decoding = summarizer.decoding.beam_only()
    return summarizer, examples


def _print(rows: Iterable[object]) -> None:
    for row in rows:
        click.echo(json.dumps(row))


@_on_split
@click.option("--min-length", "min_lengths", type=int, multiple=True, required=True)
@click.option("--block", "blocks", type=click.IntRange(2), multiple=True, default=[3, 4])
def decoding(min_lengths: tuple[int, ...], blocks: tuple[int, ...], **source: Any) -> None:
    """Score every pair of a least length and a blocked run's length. Use a validation split."""
    _print(meetings_studies.by_decoding(*_load_beam_only(**source), min_lengths=min_lengths, blocks=blocks))


@_on_split
def shares(**source: Any) -> None:
    """Score with a random share of the links."""
    _print(meetings_studies.by_share(*_load_beam_only(**source)))


@_on_split
def relations(**source: Any) -> None:
    """Count each relation, and score with it alone."""
    _print(meetings_studies.by_relation(*_load_beam_only(**source)))


@_on_split
@click.option("-o", "--output", type=_OUTPUT, required=True)
def attention(output: Path, **source: Any) -> None:
    """Draw the utterance attention for the split's first meeting."""
    from tellback.research.evaluation.meetings_plots import plot_attention

    summarizer, (example, *_) = _load(**source)
    plot_attention(summarizer, example.meeting, example.links, output)


@studies.command()
@click.argument("figures", type=_FILE)
@click.option("-o", "--output", type=_OUTPUT, required=True)
def plot(figures: Path, output: Path) -> None:
    """Draw what `shares` or `relations` printed."""
    from tellback.research.evaluation.meetings_plots import plot_relations, plot_shares

    rows = read_records(figures)
    (plot_shares if "share" in rows[0] else plot_relations)(rows, output)


@_on_split
@click.option("--against", type=_FILE, required=True, help="Another system's summaries, as {id, summary} lines.")
@click.option("--key", type=_OUTPUT, required=True, help="Where to write which letter is which system.")
@click.option("-o", "--output", type=_OUTPUT, required=True)
def sheets(against: Path, key: Path, output: Path, **source: Any) -> None:
    """Write unnamed pairs of summaries for a judge."""
    summarizer, examples = _load(**source)
    systems = {"other": {record["id"]: record["summary"] for record in read_records(against)}}
    systems["model"] = {example.meeting.id: summarizer.write(example.meeting, example.links) for example in examples}
    write_records(meetings_rating.write_sheets(examples, systems, output), key)


@studies.command()
@click.argument("key", type=_FILE)
@click.argument("verdicts", type=_FILE)
def tally(key: Path, verdicts: Path) -> None:
    """Average a judge's verdicts on the sheets."""
    _print([meetings_rating.tally(read_records(key), read_records(verdicts))])


if __name__ == "__main__":
    try:
        studies()
    except TellbackError as error:
        raise SystemExit(f"Error: {error}") from error
