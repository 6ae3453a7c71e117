"""From a path or a stream to the sources in it, unpacking and keeping to the limits on the way."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from tellback.errors import InputError
from tellback.readers.archives import Export, folder_export, unpack
from tellback.readers.binary import refuse_binary
from tellback.readers.limits import MAX_FILE_BYTES, MAX_RECORD_BYTES, MAX_UNPACKED_BYTES, check_size
from tellback.readers.options import ReadingOptions
from tellback.readers.source import Source, stem

STANDARD_INPUT = "-"
_RECORD = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{(?=.*"(?:utterances|messages)"\s*:).*\}\s*+')
_NOT_A_RECORD = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*+(?:\[|```|//|\{\s*+$|\{(?!.*"(?:utterances|messages)").*"(?:text|content|message)")|[^\0]*+\0|.*\r.'
)
_SIGNATURE_BYTES = 8192


@dataclass
class Record(Source):
    """One line of a JSON Lines file."""

    file: str = ""
    line: int = 1

    @property
    def id(self) -> str:
        return f"{stem(self.file)}-{self.line}"


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def open_inputs(path: str | os.PathLike[str], options: ReadingOptions) -> Iterator[Source | Export]:
    name = name_of(path)
    try:
        if path == STANDARD_INPUT:
            yield from open_stream(sys.stdin.buffer, name, options)
        elif Path(path).is_dir():
            yield folder_export(Path(path), options)
        else:
            with Path(path).open("rb") as stream:
                yield from open_stream(stream, name, options)
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or str(error)).lower()}. Check the path.") from error


def open_sources(path: str | os.PathLike[str], options: ReadingOptions) -> Iterator[Source]:
    """As `open_inputs`, where a whole export is of no use."""
    for opened in open_inputs(path, options):
        if isinstance(opened, Export):
            raise InputError(f"{opened.name}: this is a chat export. Give it to `tellback summarize`.")
        yield opened


def open_stream(stream: IO[bytes], name: str, options: ReadingOptions) -> Iterator[Source | Export]:
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(cast(io.RawIOBase, stream))
    signature = buffered.peek(_SIGNATURE_BYTES)[:_SIGNATURE_BYTES]
    if signature.startswith(b"PK\x03\x04"):
        archive = buffered if buffered.seekable() else io.BytesIO(_rest(buffered, b"", name, seekable=False))
        yield from unpack(archive, name, options)
    elif signature.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(buffered) as unpacked:
                yield from _sources(cast(IO[bytes], unpacked), name, options, seekable=buffered.seekable())
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{name}: the gzip file is cut off or damaged. Download it again.") from error
    else:
        refuse_binary(name, signature)
        yield from _sources(buffered, name, options, seekable=buffered.seekable())


def _sources(stream: IO[bytes], name: str, options: ReadingOptions, *, seekable: bool) -> Iterator[Source]:
    first = stream.readline(MAX_RECORD_BYTES + 1)
    is_named_so = is_named_json_lines(name)
    is_whole_line = len(first) <= MAX_RECORD_BYTES
    if (is_whole_line and _RECORD.fullmatch(first)) or (is_named_so and first and not _NOT_A_RECORD.match(first)):
        yield from _records(stream, first, name, options)
    else:
        yield Source(name, _rest(stream, first, name, seekable=seekable), options)


def is_named_json_lines(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))


def _records(stream: IO[bytes], first: bytes, name: str, options: ReadingOptions) -> Iterator[Source]:
    lines = enumerate(chain([first], iter(lambda: stream.readline(MAX_RECORD_BYTES + 1), b"")), 1)
    filled = ((number, line) for number, line in lines if not line.isspace())
    opening = list(islice(filled, 2))
    if len(opening) == 1 and not is_named_json_lines(name):
        yield Source(name, first, options)
        return
    for number, line in chain(opening, filled):
        check_size(name, len(line), MAX_RECORD_BYTES, what=f"line {number}")
        yield Record(f"{name}, line {number}", line, options, name, number)


def _rest(stream: IO[bytes], first: bytes, name: str, *, seekable: bool) -> bytes:
    is_packed = isinstance(stream, gzip.GzipFile)
    limit, what = (MAX_UNPACKED_BYTES, "its unpacked text") if is_packed else (MAX_FILE_BYTES, "the file")
    if seekable:
        # Looking past the limit costs no memory, even in a gzip file.
        position = stream.tell()
        stream.seek(limit)
        check_size(name, limit + len(stream.read(1)), limit, what=what)
        stream.seek(position)
    data = first + stream.read(-1 if seekable else limit + 1 - len(first))
    check_size(name, len(data), limit, what=what)
    return data
