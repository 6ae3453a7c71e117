"""Fitting minutes to a length: tasks, decisions and questions all stay, and notes compete for the words left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tellback.conversation import Utterance
from tellback.minutes import Item
from tellback.summarize.choosing import Offer, choose
from tellback.summarize.lead import lead_words
from tellback.summarize.merging import merge_repeats
from tellback.summarize.salience import Salience, Told
from tellback.summarize.sections import Note, Section
from tellback.summarize.wording import Entry
from tellback.summarize.worth import statement

# However many tasks there are, the notes get this much of the budget.
_LEAST_SHARE = 0.45
_CITATION_WORDS, _FRAME_WORDS = 1, 35


@dataclass(frozen=True)
class Shortener:
    """`marked` are the items that participants marked, which take their room like any other task."""

    lines: Sequence[Utterance]
    salience: Salience
    marked: Sequence[Item]
    budget: int

    def shorten(
        self, topics: Sequence[Sequence[Section]], *, overturning: Mapping[Entry, int], share_done: float
    ) -> tuple[list[list[Section]], int]:
        """The same sections with only their chosen notes, as entries, and how many notes were left out.

        `overturning` has the line that overturned each item. Notes on that line stay; those that repeat the item go.
        """
        needed_lines = set(overturning.values())

        def worded(note: Note | Entry) -> Entry:
            return note if isinstance(note, Entry) else note.entry if share_done == 1 else note.preview

        kept: dict[int, list[Entry]] = {}
        optional: list[Note | Entry] = []
        offers: list[Offer] = []
        for topic, sections in enumerate(topics):
            for section in sections:
                own = kept[section.span.start] = []
                candidates: list[Note | Entry] = [*section.entries, *section.notes]
                for item in candidates:
                    is_outcome = isinstance(item, Entry) and item.kind != "notes"
                    if is_outcome or any(line in needed_lines for line in item.lines):
                        own.append(worded(item))
                    else:
                        optional.append(item)
                        offers.append(self._offer(item, section.span.start, topic))

        fixed = merge_repeats(entry for entries in kept.values() for entry in entries)
        chosen = choose(
            offers,
            lambda place: self._offer(worded(optional[place]), offers[place].passage, offers[place].topic),
            budget=self._room(fixed, share_done),
            topic_sizes=[len(sections) for sections in topics],
            told=self._told([*fixed, *overturning]),
            salience=self.salience,
        )
        for place in sorted(chosen):
            kept[offers[place].passage].append(worded(optional[place]))
        shortened = [[replace(s, entries=kept[s.span.start], notes=()) for s in sections] for sections in topics]
        return shortened, len(offers) - len(chosen)

    def _said(self, text: str, lines: Sequence[int]) -> str:
        return statement(text, (self.lines[line].speaker for line in lines))

    def _offer(self, note: Note | Entry, passage: int, topic: int) -> Offer:
        words, quoted = len(note.text.split()) + _CITATION_WORDS, isinstance(note, Entry) and note.quoted
        return Offer(self._said(note.text, note.lines), words, quoted, passage, topic)

    def _told(self, entries: Sequence[Entry]) -> Told:
        told = Told()
        said = (self._said(text, entry.lines) for entry in entries for text in (entry.text, entry.gist.text))
        for text in dict.fromkeys([*(item.text for item in self.marked), *said]):
            told.add(self.salience.vector(text))
        return told

    def _room(self, fixed: Sequence[Entry], share_done: float) -> float:
        texts = [*(item.text for item in self.marked), *(f"{e.owner or ''} {e.text} {e.due or ''}" for e in fixed)]
        taken = sum(len(text.split()) + _CITATION_WORDS for text in texts)
        room = share_done * (self.budget - lead_words(self.budget) - _FRAME_WORDS)
        return max(room - taken, _LEAST_SHARE * share_done * self.budget)
