"""Choosing each item's words: the model's where they hold up, otherwise the speaker's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tellback.summarize.checker import Judge
from tellback.summarize.claims import claim, grounds, premise
from tellback.summarize.drafts import Draft, Style
from tellback.summarize.endings import with_ending
from tellback.summarize.guards import invents, misattributes
from tellback.summarize.missed import missed_questions, missed_tasks
from tellback.summarize.passage import Passage
from tellback.summarize.quotes import quote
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
    worth: float = 0.5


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

    def entries(self, drafts: Sequence[Draft], passage: Passage) -> list[Entry]:
        return [self.note(draft, passage) for draft in drafts if draft.kind == "notes"] + self.outcomes(drafts, passage)

    def note(self, draft: Draft, passage: Passage) -> Entry:
        return self._worded(_with_citations(draft, passage), passage)

    def outcomes(self, drafts: Sequence[Draft], passage: Passage) -> list[Entry]:
        """The tasks, decisions and questions, from all of a passage's drafts. A doubted one comes back as a note."""
        cited = [_with_citations(draft, passage) for draft in drafts]
        entries = [self._worded(draft, passage) for draft in cited if draft.kind != "notes"]
        if self.wording == "prose":
            return entries
        missed = (*missed_tasks(cited, passage), *missed_questions(cited, passage))
        found = (self._checked(draft, passage, quoted=True) for draft in missed)
        return entries + [entry for entry in found if entry.kind != "notes"]

    def _worded(self, draft: Draft, passage: Passage) -> Entry:
        if self.wording == "prose":
            return _entry(draft, passage, quoted=False)
        return self._checked(_without_unsaid_deadline(draft, passage), passage, quoted=self.wording == "quotes")

    def _checked(self, draft: Draft, passage: Passage, *, quoted: bool) -> Entry:
        """Doubtful wording gives way to a quotation, and a doubtful task or decision is shown only as a note."""
        if self.judge is None or (quoted and draft.kind == "notes"):
            return _entry(draft, passage, quoted=quoted)
        lines, behind = passage.hidden, grounds(draft, passage.hidden)
        verdict = self.judge.verdict(premise(lines, behind), claim(draft))
        named = draft.text if draft.owner in (None, "Everyone") else f"{draft.text}, {draft.owner}"
        breaks_a_rule = invents(named, lines, [lines[number] for number in behind]) or misattributes(draft, lines)
        chance = 0 if breaks_a_rule else verdict.right
        entry = _entry(draft, passage, quoted=quoted or chance < self.judge.thresholds["wording"])
        if draft.kind == "notes" and not entry.quoted:
            entry = replace(entry, text=with_ending(entry.gist, passage))
        if draft.kind != "notes" and chance < self.judge.thresholds[draft.kind]:
            entry = replace(entry, kind="notes", owner=None, due=None)
        return replace(entry, worth=verdict.worth)


def quoted_note(passage: Passage, line: int) -> Entry:
    return _entry(Draft("notes", passage.hidden[line].text, (line,)), passage, quoted=True)


def _entry(draft: Draft, passage: Passage, *, quoted: bool) -> Entry:
    cast = passage.cast
    named = draft.reworded(cast.reveal)
    text, lines = quote(named, passage) if quoted else (named.text, [])
    owner = cast.speakers.get(draft.owner or "", named.owner)
    cited = tuple(passage.span[line] for line in dict.fromkeys([*lines, *draft.lines]))
    return Entry(draft.kind, text, cited, quoted, replace(named, owner=owner), owner, named.due)


def _with_citations(draft: Draft, passage: Passage) -> Draft:
    if draft.lines:
        return draft
    found = covering(content(draft.text), [content(line.text) for line in passage.hidden], 2)
    return replace(draft, lines=tuple(found or [0]))


def _without_unsaid_deadline(draft: Draft, passage: Passage) -> Draft:
    said = [passage.hidden[line] for line in grounds(replace(draft, due=None), passage.hidden)]
    unsaid = draft.due and not content(draft.due) <= content(" ".join(line.text for line in said))
    return replace(draft, due=None) if unsaid else draft
