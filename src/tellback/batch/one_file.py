"""All results in one file. They gather in a ledger beside it, and the file appears when it is whole."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from tellback.batch.choice import ModelChoice
from tellback.batch.engine import Engine, successes
from tellback.batch.inputs import Entry
from tellback.batch.ledger import open_ledger
from tellback.batch.tally import Tally
from tellback.readers import minutes_from_dict
from tellback.writers import render_all, write_atomically

_TABLES = """
CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, minutes TEXT);
CREATE TEMP TABLE wanted (position INTEGER PRIMARY KEY, key TEXT);
"""
_IN_ORDER = "SELECT minutes FROM wanted CROSS JOIN results USING (key) ORDER BY position"


def write_one_file(
    entries: Iterable[Entry], path: Path, *, format: str, engine: Engine, choice: ModelChoice, tally: Tally
) -> None:
    ledger_path = path.with_name(f".{path.name}.tellback-done")
    with open_ledger(ledger_path, tables=_TABLES) as ledger:

        def undone() -> Iterator[Entry]:
            for entry in entries:
                key = choice.key(entry.conversation)
                ledger.execute("INSERT INTO wanted (key) VALUES (?)", [key])
                if ledger.execute("SELECT 1 FROM results WHERE key = ?", [key]).fetchone():
                    tally.skip()
                else:
                    yield entry

        for entry, minutes in successes(engine(undone()), tally):
            row = choice.key(entry.conversation), json.dumps(minutes.to_dict())
            ledger.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", row)
        if has_results := tally.done + tally.skipped > 0:
            all_minutes = (minutes_from_dict(json.loads(text)) for (text,) in ledger.execute(_IN_ORDER))
            write_atomically(path, render_all(all_minutes, format))
        is_empty = not ledger.execute("SELECT 1 FROM results").fetchone()
    if is_empty or not tally.failed:
        ledger_path.unlink()
    elif has_results:
        tally.tell(f"{ledger_path} is kept, so that running this again redoes only what failed.")
