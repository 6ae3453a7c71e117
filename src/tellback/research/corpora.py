"""The files of corpora in our layout."""

import gzip
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tellback.errors import InputError
from tellback.writers import write_atomically

Record = dict[str, Any]


def read_text(path: Path) -> str:
    """UTF-8, unpacked if the name ends in .gz."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeError as error:
        raise InputError(f"{path}: it is not UTF-8 text. Save it as UTF-8.") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is cut off or damaged. Fetch or pack it again.") from error


def read_lines(path: Path) -> list[str]:
    return read_text(path).removesuffix("\n").split("\n")


def read_records(path: Path) -> list[Record]:
    records = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            records += [json.loads(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number}: not JSON ({error.msg}). Put one object on a line.") from error
    return records


def write_lines(lines: Iterable[str], path: Path) -> None:
    """Whole or not at all, and packed if the name ends in .gz. The same lines always give the same bytes."""
    content = "".join(f"{line}\n" for line in lines).encode()
    write_atomically(path, gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def record_lines(records: Iterable[Record]) -> list[str]:
    return [json.dumps(record, ensure_ascii=False) for record in records]


def write_records(records: Iterable[Record], path: Path) -> None:
    write_lines(record_lines(records), path)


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
