"""The text that the minutes model reads and writes. It cites its lines before it words an item.

0 Casey: The venue put its price up again.          Venue price rise
1 Morgan: I'll ring them tomorrow.            ─▶    Note 0: Casey said the venue put its price up again.
                                                    Action 1: Morgan | Ring the venue | tomorrow
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from tellback.conversation import Utterance

# `close` keeps to the speaker's words, one speaker and one claim an item; `free` condenses as it likes.
Style = Literal["close", "free"]
KINDS = {"notes": "Note", "decisions": "Decision", "actions": "Action", "questions": "Question"}
_KIND_OF = {word: kind for kind, word in KINDS.items()}
_ITEM = re.compile(rf"({'|'.join(_KIND_OF)})((?: [0-9]{{1,4}})*): ?(\S.*)")


@dataclass(frozen=True, slots=True)
class Draft:
    """An item as the model wrote it: `kind` is a key of `KINDS`, and `lines` count from the passage's first."""

    kind: str
    text: str
    lines: tuple[int, ...]
    owner: str | None = None
    due: str | None = None

    @property
    def wording(self) -> str:
        return " ".join(filter(None, (self.owner, self.text, self.due)))

    def reworded(self, change: Callable[[str], str]) -> "Draft":
        owner, due = (field and change(field) for field in (self.owner, self.due))
        return Draft(self.kind, change(self.text), self.lines, owner, due)


def heading(style: Style) -> str:
    return "Verbatim notes\n" if style == "close" else "Summary\n"


def numbered(lines: Sequence[Utterance]) -> list[str]:
    # The space makes a line's number the very token that cites it.
    return [f" {number} {line.speaker}: {line.text}" for number, line in enumerate(lines)]


def write_drafts(title: str, drafts: Iterable[Draft]) -> str:
    rows = [title]
    for draft in drafts:
        text = f"{draft.owner or '?'} | {draft.text} | {draft.due or '-'}" if draft.kind == "actions" else draft.text
        rows.append(f"{KINDS[draft.kind]}{''.join(f' {line}' for line in draft.lines)}: {text}")
    return "\n".join(rows)


def read_drafts(text: str, line_count: int) -> tuple[str, list[Draft]]:
    """The title and the items. Citations of lines that do not exist are left out."""
    rows = [row.strip() for row in text.split("\n")]
    drafts = []
    for match in filter(None, map(_ITEM.fullmatch, rows)):
        lines = tuple(dict.fromkeys(line for line in map(int, match[2].split()) if line < line_count))
        kind, fields = _KIND_OF[match[1]], [field.strip() for field in match[3].split("|")]
        if kind == "actions" and len(fields) > 1 and fields[1]:
            owner, task, due = (*fields, "-")[:3]
            drafts.append(Draft(kind, task, lines, owner.strip("?") or None, due.strip("-") or None))
        else:
            drafts.append(Draft(kind, match[3], lines))
    return ("" if _ITEM.fullmatch(rows[0]) else rows[0]), drafts
