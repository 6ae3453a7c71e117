"""The SQLite file in which a run notes what is done. A kill cannot damage it, and one run has it at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tellback.errors import InputError

FOLDER_LEDGER = ".tellback-done"


@contextmanager
def open_ledger(path: Path, *, tables: str) -> Iterator[sqlite3.Connection]:
    """Every statement is committed as it runs."""
    try:
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as ledger:
            ledger.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            ledger.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {tables}")
            yield ledger
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"{path}: another run is writing these results. Wait for it, or stop it.") from error
        raise InputError(
            f"{path}: this record of what is done is unusable ({error}). Free space, or delete it."
        ) from error
