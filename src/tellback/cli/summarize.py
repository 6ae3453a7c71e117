"""`tellback summarize`: minutes of one conversation, or of a whole batch."""

import os
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from tellback.batch.choice import WORDINGS, ModelChoice
from tellback.batch.engine import Engine, run_here, successes
from tellback.batch.folder import prepare_folder, write_folder
from tellback.batch.inputs import Entry, expected_conversations, find_inputs, is_batch_folder, read_entries
from tellback.batch.one_file import write_one_file
from tellback.batch.tally import Tally
from tellback.cli.options import emit, reading_options
from tellback.readers import ReadingOptions
from tellback.summarize.lengths import LENGTHS, Length
from tellback.writers import FORMATS, check_destination, format_of, render_all

_EPILOG = """\b
Models:
  minutes     Full minutes of a conversation of any length (the default).
  chat        Two or three sentences on a short chat in English.
              For non-commercial use only, like its training data.
  ddams-ami,  For research. Each knows only its own corpus, AMI or ICSI,
  ddams-icsi  and writes nothing true of any other meeting.

\b
Wording of each item, for the minutes model:
  checked     The model's sentence where the checker passes it,
              else the speaker's own words (the default).
  quotes      Always the speaker's own words.
  prose       Always the model's sentence, unchecked: for research.

\b
Length, for the minutes model. Only notes are ever left out:
  short       An hour's meeting on one page.
  standard    An hour's meeting on two pages (the default).
  full        Every note.

\b
Examples:
  tellback summarize standup.vtt -o minutes.docx
  tellback summarize transcripts/ -o minutes/
  tellback summarize chats.jsonl --model chat -o summaries.jsonl
"""
model_option = click.option(
    "--model", default="minutes", metavar="NAME|DIR", help="A model's name, or a trained folder."
)
wording_option = click.option("--wording", type=click.Choice(WORDINGS), default="checked", help="How items are worded.")
length_option = click.option(
    "--length", type=click.Choice(LENGTHS), default="standard", help="How many notes are kept."
)


@click.command("summarize", epilog=_EPILOG)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "-f",
    "--format",
    type=click.Choice(list(FORMATS)),
    help="Default: by -o's extension, markdown for a folder, else text.",
)
@click.option("-o", "--output", metavar="PATH", help="Write to this file or, a file each, to this FOLDER/.")
@model_option
@wording_option
@length_option
@reading_options
@click.option("--ray", "address", metavar="ADDRESS", help="Run on Ray: local, auto or a cluster's HOST:PORT.")
@click.option("--workers", type=click.IntRange(min=1), metavar="N", help="Ray workers, each with its own model.")
def command(
    paths: tuple[str, ...],
    format: str | None,
    output: str | None,
    model: str,
    wording: Any,
    length: Length,
    reading: ReadingOptions,
    address: str | None,
    workers: int | None,
) -> None:
    """Write minutes in which every item points to the lines it came from.

    PATH is a transcript, a chat export, a JSON Lines file, a folder of them, or - for standard input.
    JSON has one conversation a line. A bad one is reported and the rest finish. With -o, a run that
    was stopped goes on from where it was.
    """
    if workers and not address:
        raise click.UsageError("--workers needs --ray, as in: --ray local --workers 2.")
    output, choice = None if output == "-" else output, ModelChoice(model, wording, length)
    with closing(Tally()) as tally:
        engine = _engine(choice, tally, address=address, workers=workers)
        if output and _is_folder(output, paths):
            prepare_folder(Path(output), inputs=paths)
            entries = _entries(paths, reading, tally)
            write_folder(entries, Path(output), format=format or "markdown", engine=engine, choice=choice, tally=tally)
        else:
            format = format or (format_of(output) if output else "text")
            is_file = output is not None and not (Path(output).is_char_device() or Path(output).is_fifo())
            if output and is_file:
                check_destination(output, inputs=paths)
            entries = _entries(paths, reading, tally)
            first = list(islice(entries, 2 if is_file else 1))
            if output and len(first) > 1:
                write_one_file(
                    chain(first, entries), Path(output), format=format, engine=engine, choice=choice, tally=tally
                )
            else:
                results = (minutes for _, minutes in successes(engine(chain(first, entries)), tally))
                if some := list(islice(results, 1)):
                    emit(render_all(chain(some, results), format), output)
    if tally.count > 1 or tally.skipped:
        tally.tell(tally.account())
    if tally.failed:
        raise click.exceptions.Exit(1)


def _engine(choice: ModelChoice, tally: Tally, *, address: str | None, workers: int | None) -> Engine:
    if address is None:
        return partial(run_here, choice=choice, progress=tally.watch)
    from tellback.batch.cluster import run_on_ray

    return partial(run_on_ray, choice=choice, address=address, workers=workers)


def _is_folder(output: str, paths: tuple[str, ...]) -> bool:
    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        return True
    return not Path(output).suffix and not Path(output).exists() and any(map(is_batch_folder, paths))


def _entries(paths: tuple[str, ...], reading: ReadingOptions, tally: Tally) -> Iterator[Entry]:
    inputs = find_inputs(paths, tally)
    tally.expect(tally.failed + sum(map(expected_conversations, inputs)))
    return read_entries(inputs, reading, tally)
