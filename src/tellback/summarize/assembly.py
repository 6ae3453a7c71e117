"""Putting the passages' items together as minutes that cite the user's own utterances."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tellback.conversation import Conversation
from tellback.minutes import Action, Item, Minutes, Topic
from tellback.structure.lines import Lines
from tellback.structure.topics import group_passages
from tellback.summarize.cast import Roster
from tellback.summarize.deadlines import due_date
from tellback.summarize.lead import lead
from tellback.summarize.markers import marked_items
from tellback.summarize.merging import merge_repeats
from tellback.summarize.wording import Entry
from tellback.summarize.words import content, likeness


@dataclass(frozen=True, slots=True)
class Section:
    """What was made of one passage."""

    span: range
    title: str
    entries: list[Entry]


def assemble(conversation: Conversation, lines: Lines, roster: Roster, sections: Sequence[Section]) -> Minutes:
    minutes = Minutes(conversation)
    marked = list(marked_items(conversation, roster))
    for item in marked:
        if isinstance(item, Action):
            minutes.actions.append(item)
        else:
            minutes.decisions.append(item)
    marked_words = {item.evidence[0]: content(item.text) for item in marked}

    groups = [sections[g.start : g.stop] for g in group_passages(lines.conversation, [s.span for s in sections])]
    topics, starts = [_topic(group, lines) for group in groups], [group[0].span.start for group in groups]
    # An owner who is mentioned in a passage, but speaks only in another, still gets the file's name for them.
    entries = [replace(e, owner=roster.speakers.get(e.owner or "", e.owner)) for s in sections for e in s.entries]
    noted = set()
    for entry in merge_repeats(entries):
        evidence, topic = _evidence(entry, lines, conversation), bisect_right(starts, entry.lines[0]) - 1
        noted.add(topic)
        if any(likeness(content(entry.text), marked_words[index]) > 0.4 for index in evidence if index in marked_words):
            continue
        if entry.kind == "actions":
            day = due_date(entry.due, _day_of(entry, evidence, conversation))
            minutes.actions.append(Action(entry.text, evidence, entry.quoted, entry.owner, entry.due, day))
        else:
            items = topics[topic].notes if entry.kind == "notes" else getattr(minutes, entry.kind)
            items.append(Item(entry.text, evidence, entry.quoted))

    minutes.topics = [topic for number, topic in enumerate(topics) if number in noted]
    lists: list[list[Any]] = [minutes.decisions, minutes.actions, minutes.questions, *(t.notes for t in topics)]
    for listed in lists:
        listed.sort(key=lambda item: item.evidence[0])
    minutes.summary = lead(minutes, {entry.text: entry.worth for entry in entries})
    return minutes


def _topic(group: Sequence[Section], lines: Lines) -> Topic:
    """It takes the title that best fits the notes of all its passages."""
    said = [content(entry.text) for section in group for entry in section.entries]

    def fit(section: Section) -> float:
        return sum(likeness(content(section.title), words) for words in said) if section.entries else -1

    return Topic(max(group, key=fit).title, lines.origins[group[0].span[0]][0], lines.origins[group[-1].span[-1]][-1])


def _evidence(entry: Entry, lines: Lines, conversation: Conversation) -> list[int]:
    """Of the cues that were joined into a line, those that the item's words come from, best first."""
    wanted, best, others = content(f"{entry.text} {entry.due or ''}"), [], []
    for line in entry.lines:
        origins = lines.origins[line]
        shared = {i: len(wanted & content(conversation.utterances[i].text)) for i in origins if len(origins) > 1}
        ranked = sorted(shared, key=lambda index: -shared[index]) or origins
        best.append(ranked[0])
        others += [index for index in ranked[1:] if shared[index]]
    return list(dict.fromkeys(best + others))


def _day_of(entry: Entry, evidence: Sequence[int], conversation: Conversation) -> str | None:
    """The day on which the deadline was named, if there is no doubt of it."""
    days = {(conversation.utterances[index].sent or conversation.date or "")[:10] for index in evidence}
    return days.pop() if entry.due and len(days) == 1 else None
