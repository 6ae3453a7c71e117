"""The three ways to read: one conversation, all of a file's, or those of bytes in memory."""

import io
import os
from collections.abc import Iterable, Iterator
from typing import Unpack

from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.readers.archives import Export
from tellback.readers.dispatch import conversations_in
from tellback.readers.formats import FORMATS
from tellback.readers.opening import Record, name_of, open_inputs, open_stream
from tellback.readers.options import DATE_ORDERS, ReadingOptions
from tellback.readers.selection import listing, select
from tellback.readers.source import Source


def read(path: str | os.PathLike[str], **options: Unpack[ReadingOptions]) -> Conversation:
    """The conversation in a file. If it holds several, the InputError lists them: choose with `channel`."""
    found = read_all(path, **options)
    first = next(found, None)
    if first is None:
        raise InputError(f"{name_of(path)}: none of its records could be read. Correct them.")
    if others := [(other.title, other.id) for other in found]:
        titles, ids = zip((first.title, first.id), *others, strict=True)
        names = titles if all(titles) and len(set(titles)) == len(titles) else ids
        raise InputError(
            f"{name_of(path)}: it holds {len(names)} conversations: {listing(names)}. "
            "Choose one as the channel, or use read_all."
        )
    return first


def read_all(path: str | os.PathLike[str], **options: Unpack[ReadingOptions]) -> Iterator[Conversation]:
    """Every conversation in a file or a Slack folder. `-` is standard input. See `ReadingOptions`.

    JSON Lines is read a record at a time. A bad record raises InputError, unless `on_error` is
    given: that is then called with the error, and reading goes on with the next line.
    """
    return _read(open_inputs(path, options), name_of(path), options)


def read_bytes(data: bytes, name: str, **options: Unpack[ReadingOptions]) -> Iterator[Conversation]:
    """As `read_all`, for a file called `name` that is in memory. Nothing touches the disk."""
    return _read(open_stream(io.BytesIO(data), name, options), name, options)


def _read(inputs: Iterable[Source | Export], name: str, options: ReadingOptions) -> Iterator[Conversation]:
    if unknown := options.keys() - ReadingOptions.__annotations__.keys():
        raise TypeError(f"unknown reading option: {', '.join(sorted(unknown))}")
    for value, known in ((options.get("format"), FORMATS), (options.get("date_order"), DATE_ORDERS)):
        if value is not None and value not in known:
            raise InputError(f'"{value}" is not one of: {", ".join(known)}.')
    return select(_conversations(inputs, name, options), name, options)


def _conversations(inputs: Iterable[Source | Export], name: str, options: ReadingOptions) -> Iterator[Conversation]:
    found = False
    for opened in inputs:
        if isinstance(opened, Record):
            found = True
            yield from _record(opened)
            continue
        for conversation in conversations_in(opened):
            if conversation.utterances:
                found = True
                yield conversation
    if not found:
        raise InputError(f"{name}: it is empty of speech: nobody says anything in it. Check the export.")


def _record(record: Record) -> list[Conversation]:
    """A record keeps its place even if nobody speaks in it, so that output lines match input lines."""
    try:
        return list(conversations_in(record))
    except InputError as error:
        if not (on_error := record.options.get("on_error")):
            raise
        on_error(error)
        return []
