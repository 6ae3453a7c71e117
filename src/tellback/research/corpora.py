"""Reading corpora in our layout."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tellback.errors import InputError

Record = dict[str, Any]


def read_records(path: Path) -> list[Record]:
    records = []
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                records += [json.loads(line)] if line.strip() else []
            except json.JSONDecodeError as error:
                raise InputError(f"{path}, line {number}: not JSON ({error.msg}). Put one object on a line.") from error
    return records


def write_records(records: Iterable[Record], path: Path) -> None:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
    path.write_bytes(gzip.compress(lines, mtime=0) if path.suffix == ".gz" else lines)


def load_split(corpora: Path, split: str) -> list[Record]:
    """The records of `corpus/split` under `corpora`, or of any JSON Lines file by its path."""
    for path in (corpora / f"{split}.jsonl.gz", corpora / f"{split}.jsonl", Path(split)):
        if path.is_file():
            return read_records(path)
    raise InputError(
        f"{split} is neither a file nor a split in {corpora}. Fetch it with `tellback data`, or set --corpora."
    )


def require_fields(records: Iterable[Record], *fields: str) -> None:
    for number, record in enumerate(records, 1):
        if missing := [field for field in fields if not isinstance(record, dict) or field not in record]:
            raise InputError(
                f"Conversation {number} of the data has no {missing[0]!r}. See docs/training.md for its form."
            )
