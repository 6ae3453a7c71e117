"""A file of results for each conversation. Only a file that an earlier run wrote is ever replaced."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath

from tellback.batch.choice import ModelChoice
from tellback.batch.engine import Engine, successes
from tellback.batch.inputs import Entry
from tellback.batch.ledger import FOLDER_LEDGER, open_ledger
from tellback.batch.tally import Tally
from tellback.errors import InputError
from tellback.writers import FORMATS, render, write_atomically

_TABLES = """
CREATE TABLE IF NOT EXISTS written (name BLOB, digest TEXT, key TEXT, PRIMARY KEY (name, digest));
CREATE TEMP TABLE taken (name BLOB PRIMARY KEY);
"""
_PARTIAL = f".{'[0-9a-f]' * 16}.partial"


def prepare_folder(folder: Path, *, inputs: Iterable[str]) -> None:
    """Mark the folder as one of results, so that it is not read as input if it lies inside an input."""
    if folder.is_dir() and any(Path(path).is_dir() and folder.samefile(path) for path in inputs):
        raise InputError(
            f"{folder}: the results would be mixed with the input. Use a folder such as {folder}/minutes/."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FOLDER_LEDGER).touch(mode=0o600)
    except OSError as error:
        raise InputError(f"{folder}: results cannot go here ({error.strerror}). Choose another folder.") from error


def write_folder(
    entries: Iterable[Entry], folder: Path, *, format: str, engine: Engine, choice: ModelChoice, tally: Tally
) -> None:
    with open_ledger(folder / FOLDER_LEDGER, tables=_TABLES) as ledger:
        results = _Results(folder, ledger, tally)
        results.sweep()

        def undone() -> Iterator[Entry]:
            for entry in entries:
                name = results.claim(entry.name, FORMATS[format].extension)
                if results.is_due(name, choice.key(entry.conversation)):
                    yield replace(entry, name=name)

        for entry, minutes in successes(engine(undone()), tally):
            results.write(entry.name, choice.key(entry.conversation), render(minutes, format))


class _Results:
    """A file is noted, by the digest of its content, before it is written, so a kill in between does no harm."""

    def __init__(self, folder: Path, ledger: sqlite3.Connection, tally: Tally) -> None:
        self._folder, self._ledger, self._tally = folder, ledger, tally

    def sweep(self) -> None:
        """Remove what a killed run was writing, which can only be beside the last file that it noted."""
        for (name,) in self._ledger.execute("SELECT name FROM written ORDER BY rowid DESC LIMIT 1").fetchall():
            for partial in (self._folder / os.fsdecode(name)).parent.glob(_PARTIAL):
                partial.unlink()

    def claim(self, stem: PurePosixPath, extension: str) -> PurePosixPath:
        """A name that no other conversation of this run has, even on a disk that ignores case."""
        names = (f"{stem}{f' ({number})' * (number > 1)}{extension}" for number in count(1))
        take = "INSERT OR IGNORE INTO taken VALUES (?)"
        return PurePosixPath(next(n for n in names if self._ledger.execute(take, [os.fsencode(n.casefold())]).rowcount))

    def is_due(self, name: PurePosixPath, key: str) -> bool:
        """Whether to write this file. If not, the tally is told why."""
        path = self._folder / name
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            return True
        except OSError as error:
            self._tally.fail(f"{path}: a result cannot go here ({error.strerror}). Move what is in the way.")
            return False
        keys = dict(self._ledger.execute("SELECT digest, key FROM written WHERE name = ?", [os.fsencode(name)]))
        made_for = keys.get(hashlib.sha256(content).hexdigest())
        if not content or made_for not in (None, key):
            return True
        if made_for is None and key not in keys.values():
            self._tally.fail(f"{path}: kept, as it was edited or is not Tellback's. Move it to get new minutes.")
            return False
        if made_for is None:
            self._tally.tell(f"{path}: kept, though it has changed since it was written. Delete it to get it anew.")
        self._tally.skip()
        return False

    def write(self, name: PurePosixPath, key: str, content: bytes) -> None:
        row = os.fsencode(name), hashlib.sha256(content).hexdigest(), key
        self._ledger.execute("INSERT OR REPLACE INTO written VALUES (?, ?, ?)", row)
        (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self._folder / name, content)
