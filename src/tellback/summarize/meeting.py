"""The `minutes` model: a conversation of any length, passage by passage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tellback.conversation import Conversation, Structure
from tellback.minutes import Minutes
from tellback.runtime.beam import Hypothesis
from tellback.runtime.generator import Source
from tellback.structure.language import foreign_language
from tellback.structure.lines import split_lines
from tellback.structure.passages import cut_passages
from tellback.summarize.assembly import Section, assemble
from tellback.summarize.cast import Roster
from tellback.summarize.drafts import heading, numbered, read_drafts
from tellback.summarize.passage import Passage, Script, halves
from tellback.summarize.revisions import Revisions
from tellback.summarize.sources import SourceBuilder
from tellback.summarize.wording import Wordsmith, quoted_note
from tellback.summarize.words import central, keywords

_QUOTED_LINES = 4


@dataclass(frozen=True)
class MinutesWriter:
    analyse: Callable[[Conversation], Structure]
    builder: SourceBuilder
    wordsmith: Wordsmith

    def job(self, conversation: Conversation) -> "MinutesJob":
        return MinutesJob(self, conversation)


class MinutesJob:
    def __init__(self, writer: MinutesWriter, conversation: Conversation) -> None:
        self._writer, self._conversation, self._lines = writer, conversation, split_lines(conversation)
        spoken, judge = self._lines.conversation, writer.wordsmith.judge
        structure = writer.analyse(spoken)
        self._script, self._roster = Script(spoken.utterances, structure), Roster(conversation.speakers)
        self._revisions = Revisions(spoken.utterances, self._roster, judge) if judge else None
        self._sections: list[Section] = []
        self._waiting: list[range] = []
        for span in cut_passages(spoken, structure.links):
            self._plan(span)
        self.parts, self._done = len(self._waiting), 0

    def _plan(self, span: range) -> None:
        passage = self._passage(span)
        text = " ".join(line.text for line in passage.lines)
        if foreign_language(text):
            chosen = central([line.text for line in passage.lines], _QUOTED_LINES)
            self._sections.append(Section(span, keywords(text), [quoted_note(passage, line) for line in chosen]))
        elif self._source(passage) is None:
            for half in halves(span):
                self._plan(half)
        else:
            self._waiting.append(span)

    def _passage(self, span: range) -> Passage:
        return self._script.passage(span, self._roster)

    def _source(self, passage: Passage) -> Source | None:
        style = self._writer.wordsmith.style
        return self._writer.builder.build(numbered(passage.hidden), passage.structure, heading=heading(style))

    def sources(self) -> Iterator[Source]:
        # Built again as they are needed, so that a long meeting does not hold them all.
        return filter(None, (self._source(self._passage(span)) for span in self._waiting))

    def add(self, hypothesis: Hypothesis) -> None:
        passage, wordsmith = self._passage(self._waiting[self._done]), self._writer.wordsmith
        text = self._writer.builder.tokenizer.decode(hypothesis.tokens)
        title, drafts = read_drafts(text if hypothesis.ended else text.rpartition("\n")[0], len(passage.lines))
        entries = wordsmith.entries(drafts, passage)
        if not hypothesis.ended:
            # The model ran out of room, so the lines that it did not come to speak for themselves.
            rest = max((line for draft in drafts[-1:] for line in draft.lines), default=-1) + 1
            chosen = central([line.text for line in passage.lines[rest:]], _QUOTED_LINES)
            entries += [quoted_note(passage, rest + line) for line in chosen]
        self._sections.append(Section(passage.span, wordsmith.title(title, passage), entries))
        self._done += 1

    def minutes(self) -> Minutes:
        sections = sorted(self._sections, key=lambda section: section.span.start)
        if self._done == self.parts and sections and not any(section.entries for section in sections):
            passage = self._passage(sections[0].span)
            chosen = central([line.text for line in passage.lines], 1)
            sections[0] = Section(passage.span, sections[0].title, [quoted_note(passage, line) for line in chosen])
        return assemble(self._conversation, self._lines, self._roster, self._standing(sections))

    def _standing(self, sections: list[Section]) -> list[Section]:
        """An item that was overturned gives way to the words that overturned it, unless those are noted already."""
        if self._revisions is None:
            return sections
        revisions, entries = self._revisions, [entry for section in sections for entry in section.entries]
        standing = {entry for entry in entries if revisions.overturning_line(entry) is None}
        cited = {line for entry in standing for line in entry.lines}
        unnoted = {line for entry in entries if (line := revisions.overturning_line(entry)) is not None} - cited
        return [
            Section(
                section.span,
                section.title,
                [entry for entry in section.entries if entry in standing]
                + [
                    quoted_note(self._passage(section.span), n)
                    for n, line in enumerate(section.span)
                    if line in unnoted
                ],
            )
            for section in sections
        ]
