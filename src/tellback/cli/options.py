"""What the commands share: the options for reading, and the way results go out."""

import functools
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

import click

from tellback.errors import InputError
from tellback.readers import FORMATS
from tellback.readers.options import DATE_ORDERS
from tellback.writers import printable, write_atomically

_READING = ("format", "channel", "since", "until", "rename", "date_order", "encoding")


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options for reading, and pass them on as `reading`: the keywords for `read_all`."""

    @functools.wraps(command)
    def with_reading(*args: Any, **given: Any) -> Any:
        reading = {name: given.pop(f"reading_{name}") for name in _READING}
        return command(*args, reading={**reading, "on_notice": report}, **given)

    known = f"Read the input as this, if it is misjudged: {', '.join(FORMATS)}."
    options = [
        click.option("--from", "reading_format", type=click.Choice(list(FORMATS)), metavar="FORMAT", help=known),
        click.option("--channel", "reading_channel", metavar="NAME", help="Only this channel, chat or mail thread."),
        click.option("--since", "reading_since", metavar="YYYY-MM-DD", help="Only messages from this day on."),
        click.option("--until", "reading_until", metavar="YYYY-MM-DD", help="Only messages up to this day's end."),
        click.option(
            "--rename",
            "reading_rename",
            metavar="OLD=NEW",
            multiple=True,
            callback=_new_names,
            help="Rename a speaker. Can be repeated.",
        ),
        click.option("--date-order", "reading_date_order", type=click.Choice(DATE_ORDERS), help="How to read 3/4/25."),
        click.option("--encoding", "reading_encoding", metavar="NAME", help="The text's encoding, if it is misjudged."),
    ]
    return functools.reduce(lambda decorated, option: option(decorated), reversed(options), with_reading)


def _new_names(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    names = {}
    for pair in pairs:
        old, _, new = (part.strip() for part in pair.partition("="))
        if not old or not new:
            raise click.BadParameter(f'write OLD=NEW, such as "Speaker 1=Ada", not "{printable(pair)}".')
        names[old] = new
    return names


def report(message: object) -> None:
    """Tell the user something, apart from the results."""
    click.echo(printable(str(message)), err=True)


def emit(
    data: bytes | Iterable[bytes],
    output: str | os.PathLike[str] | None,
    *,
    inputs: Iterable[str | os.PathLike[str]] = (),
) -> None:
    """Write to the file that -o named or, a piece at a time, to standard output."""
    if output is not None and os.fspath(output) != "-":
        write_atomically(output, data, inputs=inputs)
        return
    for piece in [data] if isinstance(data, bytes) else data:
        if piece.startswith(b"PK\x03\x04") and sys.stdout.isatty():
            raise InputError("A Word document cannot be shown in a terminal. Name a file for it: -o minutes.docx.")
        click.echo(piece, nl=False)
