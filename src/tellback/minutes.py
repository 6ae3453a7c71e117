"""Minutes as plain data: every item points to the utterances that it came from."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from tellback.conversation import Conversation

FORMAT_VERSION = 1


@dataclass(slots=True)
class Item:
    """A note, decision or open question.

    `evidence` indexes the conversation's utterances, best first. `quoted` is true where `text`
    is the speaker's own words; it then opens with `Speaker: ` if the file names the speaker.
    """

    text: str
    evidence: list[int]
    quoted: bool = False


@dataclass(slots=True)
class Action(Item):
    """A task. `due` is the deadline as spoken; `due_date` is its ISO date, where that is certain."""

    owner: str | None = None
    due: str | None = None
    due_date: str | None = None


@dataclass(slots=True)
class Topic:
    """The utterances from `first` to `last`, both included, and the notes on them."""

    title: str
    first: int
    last: int
    notes: list[Item] = field(default_factory=list)


@dataclass(slots=True)
class Minutes:
    """What a conversation came to. Models other than `minutes` fill in `summary` alone.

    `notes_left_out` counts the notes that did not fit the length that was asked for.
    """

    conversation: Conversation
    summary: str = ""
    topics: list[Topic] = field(default_factory=list)
    decisions: list[Item] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    questions: list[Item] = field(default_factory=list)
    notes_left_out: int = 0

    def items(self) -> Iterator[Item]:
        for topic in self.topics:
            yield from topic.notes
        yield from (*self.decisions, *self.actions, *self.questions)

    def to_dict(self) -> dict[str, Any]:
        sections = {
            name: [asdict(entry) for entry in getattr(self, name)]
            for name in ("topics", "decisions", "actions", "questions")
        }
        written = {"summary": self.summary, **sections, "notes_left_out": self.notes_left_out}
        return {"version": FORMAT_VERSION, **self.conversation.to_dict(), **written}
