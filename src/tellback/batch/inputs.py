"""From the paths that were given to a stream of conversations."""

import gzip
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from tellback.batch.ledger import FOLDER_LEDGER
from tellback.batch.tally import Tally
from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.readers import ReadingOptions, is_export_folder, read_all
from tellback.readers.opening import STANDARD_INPUT, is_named_json_lines, name_of
from tellback.readers.source import stem

# What systems and editors leave beside people's files.
_LITTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini", re.DOTALL)
_NAME_BYTES = 180


@dataclass(frozen=True, slots=True)
class Input:
    """A file or an export. `name` is where its result goes in a folder of results, without an extension."""

    path: str
    name: PurePosixPath


@dataclass(frozen=True, slots=True)
class Entry:
    """A conversation. `label` is what messages call it, and `name` is as in `Input`."""

    conversation: Conversation
    label: str
    name: PurePosixPath


def is_batch_folder(path: str) -> bool:
    return path != STANDARD_INPUT and Path(path).is_dir() and not is_export_folder(path)


def find_inputs(paths: Iterable[str], tally: Tally) -> list[Input]:
    """The paths in the order given, each folder replaced by the files under it in the order of their names."""
    found = []
    for path in paths:
        if not is_batch_folder(path):
            named = Path(path).resolve() if Path(path).is_dir() else Path("stdin" if path == STANDARD_INPUT else path)
            found.append(Input(path, PurePosixPath(_stem(named))))
        elif inside := list(_walk(Path(path), PurePosixPath(), tally)):
            found += inside
        else:
            tally.fail(f"{path}: there are no files in this folder. Check the path.")
    return found


def _walk(folder: Path, name: PurePosixPath, tally: Tally) -> Iterator[Input]:
    try:
        children = sorted(child for child in folder.iterdir() if not _LITTER.fullmatch(child.name))
    except OSError as error:
        tally.fail(f"{folder}: {error.strerror}. Check the folder's permissions.")
        return
    stems = Counter(_stem(child).casefold() for child in children)
    for child in children:
        if not is_batch_folder(str(child)):
            if child.is_fifo() or child.is_socket() or child.is_char_device():
                tally.tell(f"{child}: left out, as it is not an ordinary file.")
            else:
                yield Input(str(child), name / (_stem(child) if stems[_stem(child).casefold()] == 1 else child.name))
        elif child.is_symlink():
            tally.tell(f"{child}: left out, as links to folders are not followed. Name it as a path of its own.")
        elif (child / FOLDER_LEDGER).exists():
            tally.tell(f"{child}: left out, as it is a folder of results.")
        else:
            yield from _walk(child, name / child.name, tally)


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else stem(path.name)


def expected_conversations(found: Input) -> int:
    """A guess for the progress bar: the lines of a JSON Lines file, and otherwise one."""
    name = found.path.lower()
    if not is_named_json_lines(name) or not Path(found.path).is_file():
        return 1
    opener: Callable[..., gzip.GzipFile] = gzip.open if name.endswith(".gz") else open  # type: ignore[assignment]
    try:
        with opener(found.path, "rb") as file:
            return max(1, sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b"")))
    except (OSError, EOFError, zlib.error):
        return 1  # Reading it will say what is wrong.


def read_entries(inputs: Iterable[Input], reading: ReadingOptions, tally: Tally) -> Iterator[Entry]:
    """Every conversation that can be read. The others are reported as they are met."""
    for found in inputs:
        conversations, label = _conversations(found.path, reading, tally), name_of(found.path)
        first = list(islice(conversations, 2))
        if len(first) == 1:
            yield Entry(first[0], label, found.name)
            continue
        for each in chain(first, conversations):
            yield Entry(each, f"{label}, {each.id}", found.name / _file_name(each.id))


def _conversations(path: str, reading: ReadingOptions, tally: Tally) -> Iterator[Conversation]:
    try:
        yield from read_all(path, **(reading | {"on_error": tally.fail, "on_notice": tally.tell}))
    except InputError as error:
        tally.fail(error)


def _file_name(identifier: str) -> str:
    """An id comes from the file, so it may hold anything, such as `../`."""
    plain = re.sub(r"[^\w#@+. -]+", "_", identifier)
    return os.fsencode(plain)[:_NAME_BYTES].decode(errors="ignore").strip(". ") or "conversation"
