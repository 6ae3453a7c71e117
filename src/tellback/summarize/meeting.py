"""The `minutes` model: a conversation of any length, passage by passage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tellback.conversation import Conversation, Structure
from tellback.minutes import Minutes
from tellback.runtime.beam import Hypothesis
from tellback.runtime.slots import Source
from tellback.structure.language import foreign_language
from tellback.structure.lines import split_lines
from tellback.structure.passages import cut_passages
from tellback.structure.topics import group_passages
from tellback.summarize.assembly import assemble
from tellback.summarize.cast import Roster
from tellback.summarize.drafts import heading, numbered, read_drafts
from tellback.summarize.lead import lead, lead_words
from tellback.summarize.lengths import Length, most_topics, word_budget
from tellback.summarize.markers import marked_items
from tellback.summarize.passage import Passage, Script, halves
from tellback.summarize.revisions import Revisions
from tellback.summarize.salience import Salience
from tellback.summarize.sections import Note, Section
from tellback.summarize.shortening import Shortener
from tellback.summarize.sources import SourceBuilder
from tellback.summarize.wording import Entry, Wordsmith, quoted_note
from tellback.summarize.words import central, keywords

_QUOTED_LINES = 4


@dataclass(frozen=True)
class MinutesWriter:
    analyse: Callable[[Conversation], Structure]
    builder: SourceBuilder
    wordsmith: Wordsmith

    def job(self, conversation: Conversation, length: Length = "full") -> "MinutesJob":
        return MinutesJob(self, conversation, length)


class MinutesJob:
    def __init__(self, writer: MinutesWriter, conversation: Conversation, length: Length) -> None:
        self._writer, self._conversation, self._lines = writer, conversation, split_lines(conversation)
        spoken, judge = self._lines.conversation, writer.wordsmith.judge
        structure = writer.analyse(spoken)
        self._script, self._roster = Script(spoken.utterances, structure), Roster(conversation.speakers)
        self._revisions = Revisions(spoken.utterances, self._roster, judge) if judge else None
        self._marked, self._salience = list(marked_items(conversation, self._roster)), Salience(spoken.utterances)
        self._budget = word_budget(length, self._salience.spoken_words)
        self._sections: list[Section] = []
        self._waiting: list[range] = []
        for span in cut_passages(spoken, structure.links):
            self._plan(span)
        self.parts, self._done = len(self._waiting), 0
        spans = sorted([*self._waiting, *(section.span for section in self._sections)], key=lambda span: span.start)
        groups = group_passages(spoken, spans, most=most_topics(length, self._salience.spoken_words))
        self._topics = [spans[group.start : group.stop] for group in groups]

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
        entries = wordsmith.outcomes(drafts, passage)
        notes = [Note(draft, passage, wordsmith) for draft in drafts if draft.kind == "notes"]
        if self._budget is None:
            entries, notes = [note.entry for note in notes] + entries, []
        if not hypothesis.ended:
            # The model ran out of room, so the lines that it did not come to speak for themselves.
            rest = max((line for draft in drafts[-1:] for line in draft.lines), default=-1) + 1
            chosen = central([line.text for line in passage.lines[rest:]], _QUOTED_LINES)
            entries += [quoted_note(passage, rest + line) for line in chosen]
        self._sections.append(Section(passage.span, wordsmith.title(title, passage), entries, notes))
        self._done += 1

    def minutes(self) -> Minutes:
        sections, overturning = self._standing(self._something(self._sections))
        by_span = {section.span: section for section in sections}
        topics = [done for spans in self._topics if (done := [by_span[span] for span in spans if span in by_span])]
        left_out = 0
        if self._budget is not None:
            shortener = Shortener(self._script.lines, self._salience, self._marked, self._budget)
            share_done = self._done / self.parts if self.parts else 1
            topics, left_out = shortener.shorten(topics, overturning=overturning, share_done=share_done)
        minutes = assemble(self._conversation, self._lines, self._roster, self._marked, topics, self._salience)
        summary = lead(minutes, self._salience, most_words=lead_words(self._budget))
        return replace(minutes, summary=summary, notes_left_out=left_out)

    def _something(self, sections: list[Section]) -> list[Section]:
        """Where the model found nothing to note in the whole conversation, one line speaks for it."""
        if self._done < self.parts or not sections or any(section.entries or section.notes for section in sections):
            return sections
        passage = self._passage(sections[0].span)
        chosen = central([line.text for line in passage.lines], 1)
        return [replace(sections[0], entries=[quoted_note(passage, line) for line in chosen]), *sections[1:]]

    def _standing(self, sections: list[Section]) -> tuple[list[Section], dict[Entry, int]]:
        """An item that was overturned gives way to the words that overturned it, unless those are noted already.

        Also returns each such item with the line that overturned it.
        """
        if self._revisions is None:
            return sections, {}
        revisions, entries = self._revisions, [entry for section in sections for entry in section.entries]
        overturning = {entry: line for entry in entries if (line := revisions.overturning_line(entry)) is not None}
        cited = {line for entry in entries if entry not in overturning for line in entry.lines}
        cited |= {line for section in sections for note in section.notes for line in note.lines}
        unnoted = set(overturning.values()) - cited

        def standing(section: Section) -> Section:
            places = [place for place, line in enumerate(section.span) if line in unnoted]
            changes = [quoted_note(self._passage(section.span), place) for place in places]
            kept = (revisions.handed_on(e, entries) if e in overturning else e for e in section.entries)
            return replace(section, entries=[*filter(None, kept), *changes])

        return list(map(standing, sections)), overturning
