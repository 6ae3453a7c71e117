"""How an utterance is cited: who, when, and the part of it that matters."""

import datetime
import re
from dataclasses import dataclass

from tellback.conversation import Conversation, Utterance
from tellback.writers.safe_text import one_line


@dataclass(frozen=True, slots=True)
class Evidence:
    index: int
    speaker: str | None
    when: str
    text: str

    @property
    def source(self) -> str:
        return f"{self.speaker}, {self.when}" if self.speaker else self.when

    def excerpt(self, about: str, length: int) -> str:
        """The text or, if it is longer than `length`, the stretch with most of the words of `about`."""
        if len(self.text) <= length:
            return self.text
        wanted = set(re.findall(r"\w{3,}", about.lower()))
        starts = [0]
        for gap in re.finditer(r"[.?!] | ", self.text):
            if gap[0] != " " or gap.end() - starts[-1] > length // 2:
                starts.append(gap.end())

        def closeness(start: int) -> float:
            # Words near the start count for a little more, so the stretch opens on what matters.
            words = re.findall(r"\w{3,}", self.text[start : start + length].lower())
            places = {word: place for place, word in reversed(list(enumerate(words))) if word in wanted}
            return sum(1 - place / length for place in places.values())

        start = max(starts, key=closeness)
        stretch = self.text[start : start + length]
        if start + length < len(self.text):
            stretch = stretch.rsplit(" ", 1)[0] + " …"
        return "… " * (start > 0) + stretch


def cite(conversation: Conversation, index: int, *, with_day: bool) -> Evidence:
    utterance = conversation.utterances[index]
    when = time_of(utterance, with_day=with_day) or f"turn {index + 1}"
    return Evidence(index, one_line(utterance.speaker or "") or None, when, one_line(utterance.text))


def time_of(utterance: Utterance, *, with_day: bool) -> str | None:
    if utterance.sent:
        sent = datetime.datetime.fromisoformat(utterance.sent)
        day = f"{sent.day} {sent:%b}"
        return day if len(utterance.sent) <= len("2025-03-04") else f"{day} " * with_day + f"{sent:%H:%M}"
    if utterance.start is None:
        return None
    minutes, seconds = divmod(max(int(utterance.start), 0), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def spell_day(iso: str) -> str:
    day = datetime.date.fromisoformat(iso[:10])
    return f"{day:%A} {day.day} {day:%B %Y}"
