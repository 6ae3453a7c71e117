"""Putting the passages' items together as minutes that cite the user's own utterances."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tellback.conversation import Conversation
from tellback.minutes import Action, Item, Minutes, Topic
from tellback.structure.lines import Lines
from tellback.summarize.cast import Roster
from tellback.summarize.deadlines import due_date
from tellback.summarize.merging import merge_repeats
from tellback.summarize.salience import Salience
from tellback.summarize.sections import Section
from tellback.summarize.titles import topic_titles
from tellback.summarize.wording import Entry
from tellback.summarize.words import content, likeness


def assemble(
    conversation: Conversation,
    lines: Lines,
    roster: Roster,
    marked: Sequence[Item],
    groups: Sequence[Sequence[Section]],
    salience: Salience,
) -> Minutes:
    """Each group of sections is a topic. The summary is left to write."""
    minutes = Minutes(conversation)
    for item in marked:
        if isinstance(item, Action):
            minutes.actions.append(item)
        else:
            minutes.decisions.append(item)
    marked_words = {item.evidence[0]: content(item.text) for item in marked}

    sections, starts = [section for group in groups for section in group], [group[0].span.start for group in groups]
    topics = [
        Topic(title, lines.origins[group[0].span[0]][0], lines.origins[group[-1].span[-1]][-1])
        for group, title in zip(groups, topic_titles(groups, salience), strict=True)
    ]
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
    return minutes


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
