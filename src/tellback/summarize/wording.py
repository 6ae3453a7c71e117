"""Choosing each item's words: the model's where they hold up, otherwise the speaker's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tellback.summarize.checker import Judge
from tellback.summarize.drafts import Draft, Style
from tellback.summarize.endings import with_ending
from tellback.summarize.guards import invents
from tellback.summarize.odds import shipped_cues
from tellback.summarize.passage import Passage
from tellback.summarize.quotes import quote
from tellback.summarize.sifting import Standing, chance, sift, to_quote
from tellback.summarize.words import content, covering, keywords

Wording = Literal["checked", "quotes", "prose"]


@dataclass(frozen=True, slots=True)
class Entry:
    """An item under the real names, citing the conversation's lines. `gist` is the model's sentence, shown or not."""

    kind: str
    text: str
    lines: tuple[int, ...]
    quoted: bool
    gist: Draft
    owner: str | None = None
    due: str | None = None


@dataclass(frozen=True)
class Wordsmith:
    """Without a judge, no draft is doubted."""

    wording: Wording
    judge: Judge | None

    @property
    def style(self) -> Style:
        return "free" if self.wording == "prose" else "close"

    def title(self, title: str, passage: Passage) -> str:
        if not title or (self.wording != "prose" and invents(title, passage.hidden, passage.hidden)):
            return keywords(" ".join(line.text for line in passage.lines))
        return passage.cast.reveal(title)

    def note(self, draft: Draft, passage: Passage) -> Entry:
        draft = _with_citations(draft, passage)
        if self.wording != "checked" or self.judge is None:
            return _entry(draft, passage, quoted=self.wording == "quotes")
        if chance(draft, passage.hidden, self.judge) < self.judge.thresholds["wording"]:
            return _entry(draft, passage, quoted=True)
        entry = _entry(draft, passage, quoted=False)
        return replace(entry, text=with_ending(entry.gist, passage))

    def outcomes(self, drafts: Sequence[Draft], passage: Passage) -> list[Entry]:
        """The tasks, decisions and questions, from all of a passage's drafts. A doubted one comes back as a note."""
        cited, quotes = [_with_citations(draft, passage) for draft in drafts], self.wording == "quotes"
        if self.wording == "prose" or self.judge is None:
            return [_entry(draft, passage, quoted=quotes) for draft in cited if draft.kind != "notes"]
        entries = []
        for draft, standing in sift(cited, passage, self.judge, shipped_cues()):
            entry = _entry(draft, passage, quoted=quotes or standing is not Standing.AS_WORDED)
            entries.append(
                replace(entry, kind="notes", owner=None, due=None) if standing is Standing.DOUBTED else entry
            )
        return entries


def quoted_note(passage: Passage, line: int) -> Entry:
    return _entry(Draft("notes", passage.hidden[line].text, (line,)), passage, quoted=True)


def _entry(draft: Draft, passage: Passage, *, quoted: bool) -> Entry:
    cast = passage.cast
    named = draft.reworded(cast.reveal)
    text, lines = quote(to_quote(draft, passage.hidden).reworded(cast.reveal), passage) if quoted else (named.text, [])
    owner = cast.speakers.get(draft.owner or "", named.owner)
    cited = tuple(passage.span[line] for line in dict.fromkeys([*lines, *draft.lines]))
    return Entry(draft.kind, text, cited, quoted, replace(named, owner=owner), owner, named.due)


def _with_citations(draft: Draft, passage: Passage) -> Draft:
    if draft.lines:
        return draft
    found = covering(content(draft.text), [content(line.text) for line in passage.hidden], 2)
    return replace(draft, lines=tuple(found or [0]))
