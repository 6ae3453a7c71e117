"""The files of a corpus in our layout."""

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from tellback.research.corpora import Record

# The name of each file in a corpus's folder, without ".gz", and its lines.
Files = Iterator[tuple[str, list[str]]]


def split_file(split: str, records: Iterable[Record]) -> tuple[str, list[str]]:
    return f"{split}.jsonl", [json.dumps(record, ensure_ascii=False) for record in records]


def utterance(speaker: str, text: str) -> Record:
    return {"speaker": speaker.strip(), "text": text.strip()}


def write_lines(path: Path, lines: list[str]) -> None:
    """Write a compressed file whole or not at all. The same lines always give the same bytes."""
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0))
    partial.replace(path)
