"""What a document of minutes says and in what order. Each writer only decides how it looks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tellback.conversation import Conversation
from tellback.minutes import Action, Item, Minutes
from tellback.writers.evidence import Evidence, cite, spell_day
from tellback.writers.safe_text import one_line, printable

NOTHING_TO_REPORT = "Nothing to report: no notes, decisions, tasks or open questions were found."
_MOST_NAMED = 12


@dataclass(slots=True)
class Entry:
    """An item ready to show. A quotation is in quotation marks, with its `speaker` apart.

    A `brief` one is cited by the time of its best line alone, and those lines are not printed under it.
    """

    text: str
    evidence: list[Evidence]
    quoted: bool
    speaker: str | None = None
    is_task: bool = False
    owner: str | None = None
    due: str | None = None
    brief: bool = False

    @property
    def printed_evidence(self) -> list[Evidence]:
        """For formats that cannot fold evidence away. Where there is none, the citation stands for it."""
        return [] if self.quoted or self.brief else self.evidence

    @property
    def lead(self) -> str | None:
        """The name that the entry opens with: a task's owner, or who is quoted."""
        return self.owner if self.is_task else self.speaker

    @property
    def citation(self) -> str:
        """Who said it and when, without repeating the name of who is quoted."""
        if self.brief and self.evidence:
            return self.evidence[0].when
        cited, speaker = [], self.speaker
        for evidence in self.evidence:
            cited.append(evidence.when if evidence.speaker == speaker else evidence.source)
            speaker = evidence.speaker
        return "; ".join(cited)


@dataclass(slots=True)
class Section:
    heading: str | None
    level: int = 1
    entries: list[Entry] = field(default_factory=list)


@dataclass(slots=True)
class Outline:
    """With no sections, the summary is all there is to show. `omission` says what was left out, if anything."""

    title: str
    details: list[str]
    summary: str
    sections: list[Section]
    omission: str = ""


def outline(minutes: Minutes) -> Outline:
    conversation = minutes.conversation
    days = sorted({u.sent[:10] for u in conversation.utterances if u.sent})
    spans_days, shortened = len(days) > 1, minutes.notes_left_out > 0

    def entries(items: Iterable[Item]) -> list[Entry]:
        return [replace(entry(item, conversation, with_day=spans_days), brief=shortened) for item in items]

    outcomes = (("Decisions", minutes.decisions), ("Tasks", minutes.actions), ("Open questions", minutes.questions))
    sections = [Section(heading, 1, entries(items)) for heading, items in outcomes if items]
    topics = [topic for topic in minutes.topics if topic.notes]
    above = None
    for topic in topics:
        sent = conversation.utterances[topic.first].sent
        heading = (spell_day(sent) if sent else above) if spans_days else "Notes"
        if len(topics) == 1 and not spans_days:
            sections.append(Section(heading if sections else None, 1, entries(topic.notes)))
            continue
        if heading != above:
            sections.append(Section(above := heading))
        sections.append(Section(one_line(topic.title) or None, 2, entries(topic.notes)))
    summary = printable(minutes.summary).strip()
    if sections and _only_repeats(summary, list(minutes.items())):
        summary = ""
    title = one_line(conversation.title or conversation.id)
    summary = summary or ("" if sections or shortened else NOTHING_TO_REPORT)
    return Outline(title, _details(conversation, days), summary, sections, _omission(minutes.notes_left_out))


def entry(item: Item, conversation: Conversation, *, with_day: bool) -> Entry:
    evidence = [cite(conversation, index, with_day=with_day) for index in dict.fromkeys(item.evidence)]
    shown = Entry(one_line(item.text), evidence, item.quoted)
    if item.quoted:
        names = [cited.speaker for cited in evidence if cited.speaker]
        opening = next((name for name in names if shown.text.startswith(f"{name}: ")), None)
        words = set(shown.text.split())
        closest = max(evidence, key=lambda cited: len(words.intersection(cited.text.split())), default=None)
        shown.speaker = opening or (closest.speaker if closest else None)
        shown.text = f"“{shown.text.removeprefix(f'{opening}: ') if opening else shown.text}”"
        for name in dict.fromkeys(names):
            shown.text = shown.text.replace(f" — {name}: ", f"” — {name}: “")
    if isinstance(item, Action):
        shown.is_task, shown.owner = True, one_line(item.owner or "") or None
        if shown.speaker and shown.speaker != shown.owner:
            # After the owner's name, the words would pass for the owner's.
            shown.text = f"{shown.speaker} said {shown.text}"
        due = f"{item.due} ({item.due_date})" if item.due and item.due_date else item.due or item.due_date
        shown.due = one_line(due or "") or None
    return shown


def _omission(count: int) -> str:
    notes = "1 note was" if count == 1 else f"{count:,} notes were"
    return f"{notes} left out for length. To see every note, summarize with --length full." if count else ""


def _only_repeats(summary: str, items: list[Item]) -> bool:
    """Whether the summary is just the few items over again."""
    said = set(re.findall(r"\w+", summary.lower()))
    words = [re.findall(r"\w+", item.text.lower()) for item in items]
    return all(sum(word in said for word in item) >= 0.8 * len(item) for item in words)


def _details(conversation: Conversation, days: list[str]) -> list[str]:
    days = days or ([conversation.date] if conversation.date else [])
    when = [" to ".join(map(spell_day, dict.fromkeys([days[0], days[-1]])))] if days else []
    times = [time for u in conversation.utterances for time in (u.start, u.end) if time is not None]
    if times and (length := round((max(times) - min(times)) / 60)):
        when.append(f"{length} minute{'s' * (length > 1)}")
    speakers = [one_line(speaker) for speaker in conversation.speakers]
    names = ("; " if any("," in name for name in speakers) else ", ").join(speakers[:_MOST_NAMED])
    others = f" and {len(speakers) - _MOST_NAMED} more" if len(speakers) > _MOST_NAMED else ""
    return [line for line in (", ".join(when), names + others) if line]
