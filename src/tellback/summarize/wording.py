"""Choosing each item's words: the model's where they hold up, otherwise the speaker's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tellback.summarize.checker import Judge, Verdict
from tellback.summarize.claims import claim, grounds, premise
from tellback.summarize.drafts import Draft, Style
from tellback.summarize.guards import invents, misattributes
from tellback.summarize.passage import Passage
from tellback.summarize.quotes import quote
from tellback.summarize.words import content, covering, keywords

Wording = Literal["checked", "quotes", "prose"]
_UNJUDGED = Verdict(right=1, worth=0.5)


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
    worth: float = _UNJUDGED.worth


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
        cited = [draft if draft.lines else _with_citations(draft, passage) for draft in drafts]
        if self.wording == "prose":
            return [_entry(draft, passage, quoted=False) for draft in cited]
        entries = (self._checked(_without_unsaid_deadline(draft, passage), passage) for draft in cited)
        return [entry for entry in entries if entry.kind != "notes" or entry.worth >= self._least("worth")]

    def _checked(self, draft: Draft, passage: Passage) -> Entry:
        """What fails is quoted, as a note: a doubtful task or decision is not shown as one."""
        lines, behind = passage.hidden, grounds(draft, passage.hidden)
        verdict = _UNJUDGED
        if self.judge is not None and (self.wording == "checked" or draft.kind != "notes"):
            verdict = self.judge.verdict(premise(lines, behind), claim(draft))
        named = draft.text if draft.owner in (None, "Everyone") else f"{draft.text}, {draft.owner}"
        breaks_a_rule = invents(named, lines, [lines[number] for number in behind]) or misattributes(draft, lines)
        passes = verdict.right >= self._least(draft.kind) and not breaks_a_rule
        entry = replace(_entry(draft, passage, quoted=self.wording == "quotes" or not passes), worth=verdict.worth)
        return entry if passes else replace(entry, kind="notes", owner=None, due=None)

    def _least(self, name: str) -> float:
        return self.judge.thresholds[name] if self.judge else 0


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
    found = covering(content(draft.text), [content(line.text) for line in passage.hidden], 2)
    return replace(draft, lines=tuple(found or [0]))


def _without_unsaid_deadline(draft: Draft, passage: Passage) -> Draft:
    said = [passage.hidden[line] for line in grounds(replace(draft, due=None), passage.hidden)]
    unsaid = draft.due and not content(draft.due) <= content(" ".join(line.text for line in said))
    return replace(draft, due=None) if unsaid else draft
