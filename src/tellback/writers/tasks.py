"""The tasks as CSV, for a spreadsheet or a tracker's import."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator

from tellback.minutes import Minutes
from tellback.writers.outline import entry
from tellback.writers.safe_text import one_line

_COLUMNS = ("task", "owner", "due", "due_date", "evidence", "conversation")
_EXCERPT = 500


def render(all_minutes: Iterable[Minutes]) -> Iterator[bytes]:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(_COLUMNS)
    for minutes in all_minutes:
        conversation = minutes.conversation
        for action in minutes.actions:
            task = entry(action, conversation, with_day=True)
            evidence = " | ".join(f"{cited.source}: {cited.excerpt(task.text, _EXCERPT)}" for cited in task.evidence)
            title = conversation.title or conversation.id
            writer.writerow(map(_cell, (task.text, task.owner, action.due, action.due_date, evidence, title)))
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    yield table.getvalue().encode("utf-8-sig")


def _cell(text: str | None) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    cell = one_line(text or "")
    return "'" + cell if unicodedata.normalize("NFKC", cell[:1]).startswith(("=", "+", "-", "@")) else cell
