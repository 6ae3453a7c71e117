"""What is made of one passage."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tellback.summarize.drafts import Draft
from tellback.summarize.passage import Passage
from tellback.summarize.wording import Entry, Wordsmith


class Note:
    """A drafted note. Checking it takes time, so that is done once, and only if it is wanted."""

    def __init__(self, draft: Draft, passage: Passage, wordsmith: Wordsmith) -> None:
        self._draft, self._passage, self._wordsmith = draft, passage, wordsmith
        self.text, self.lines = passage.cast.reveal(draft.text), tuple(passage.span[line] for line in draft.lines)

    @functools.cached_property
    def entry(self) -> Entry:
        return self._wordsmith.note(self._draft, self._passage)

    @functools.cached_property
    def preview(self) -> Entry:
        """For minutes that are still growing, and may yet drop it: a quotation needs no check."""
        if self._wordsmith.wording != "checked":
            return self.entry
        return replace(self._wordsmith, wording="quotes", judge=None).note(self._draft, self._passage)


@dataclass(frozen=True, slots=True)
class Section:
    """`entries` have their final words, and `notes` wait for theirs."""

    span: range
    title: str
    entries: Sequence[Entry]
    notes: Sequence[Note] = ()
