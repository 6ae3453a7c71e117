"""A conversation and its structure, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

RELATIONS = (
    "acknowledgement",
    "alternation",
    "background",
    "clarification-question",
    "comment",
    "conditional",
    "continuation",
    "contrast",
    "correction",
    "elaboration",
    "explanation",
    "narration",
    "parallel",
    "question-answer-pair",
    "question-elaboration",
    "result",
)
_OPTIONAL_FIELDS = ("start", "end", "sent", "reply_to")


@dataclass(slots=True)
class Utterance:
    """One message, caption or turn.

    `start` and `end` are seconds into a recording. Messages have `sent` (ISO 8601) and
    `reply_to` (an index into the conversation) instead.
    """

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None
    sent: str | None = None
    reply_to: int | None = None

    def to_dict(self) -> dict[str, Any]:
        known = {name: value for name in _OPTIONAL_FIELDS if (value := getattr(self, name)) is not None}
        return {"speaker": self.speaker, "text": self.text, **known}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        return cls(record.get("speaker"), record["text"], *map(record.get, _OPTIONAL_FIELDS))


@dataclass(slots=True)
class Conversation:
    """What was said, in order. `date` (ISO 8601) is the day of a recording, where the file gives it."""

    id: str
    utterances: list[Utterance]
    title: str | None = None
    date: str | None = None

    @property
    def speakers(self) -> list[str]:
        """Everyone who speaks, in order of their first turn."""
        return list(dict.fromkeys(u.speaker for u in self.utterances if u.speaker is not None))

    def to_dict(self) -> dict[str, Any]:
        known = {name: value for name in ("title", "date") if (value := getattr(self, name))}
        return {"id": self.id, **known, "utterances": [u.to_dict() for u in self.utterances]}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        utterances = [Utterance.from_dict(u) for u in record["utterances"]]
        return cls(record["id"], utterances, record.get("title"), record.get("date"))


@dataclass(frozen=True, slots=True)
class Link:
    """A discourse relation from an earlier utterance (`source`) to the one that responds to it."""

    source: int
    target: int
    relation: str


@dataclass(frozen=True, slots=True)
class Triple:
    """Who does what, with pronouns resolved. `modality` is a word such as "will" or "might"."""

    who: str
    doing: str
    what: str
    negated: bool
    modality: str | None
    utterance: int


@dataclass(slots=True)
class Structure:
    """The discourse graph and the action graph of a conversation."""

    links: list[Link] = field(default_factory=list)
    triples: list[Triple] = field(default_factory=list)


def days(utterances: Sequence[Utterance]) -> list[str]:
    """The day of each, by its sender's clock. One without a date is on the last day seen, or on none if none has."""
    day = next((utterance.sent for utterance in utterances if utterance.sent), "")
    return [day := (utterance.sent or day)[:10] for utterance in utterances]
