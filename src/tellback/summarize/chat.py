"""The `chat` model: a few sentences on a short conversation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tellback.conversation import Conversation, Structure, Utterance
from tellback.errors import InputError
from tellback.minutes import Minutes
from tellback.runtime.beam import Hypothesis
from tellback.runtime.slots import Source
from tellback.structure.language import foreign_language
from tellback.structure.lines import split_lines
from tellback.summarize.cast import Cast, Roster
from tellback.summarize.passage import Script, halves
from tellback.summarize.pronouns import fill_pronouns
from tellback.summarize.sources import SourceBuilder

_MOST_LINES = 200


def hidden_chat(conversation: Conversation) -> tuple[Conversation, Cast]:
    """The chat's lines under aliases. They are analysed in this form, so no step depends on a name."""
    cast = Cast(conversation.utterances, Roster(conversation.speakers))
    return split_lines(replace(conversation, utterances=cast.hide_lines(conversation.utterances))).conversation, cast


def chat_lines(lines: Sequence[Utterance]) -> list[str]:
    # The space makes a speaker's name the same token as in running text.
    return [f" {line.speaker}: {line.text}" for line in lines]


@dataclass(frozen=True)
class ChatWriter:
    analyse: Callable[[Conversation], Structure]
    builder: SourceBuilder
    pronouns: Mapping[str, str]

    def job(self, conversation: Conversation) -> "ChatJob":
        if language := foreign_language(" ".join(utterance.text for utterance in conversation.utterances)):
            raise InputError(
                f"{conversation.id} does not seem to be in English (it reads as {language!r}), and this model would "
                "misreport it. Use the default model, which quotes other languages."
            )
        return ChatJob(self, conversation)


class ChatJob:
    """A chat too long to read at once is summarized in parts, so that none of it is left out."""

    def __init__(self, writer: ChatWriter, conversation: Conversation) -> None:
        self._writer, self._conversation = writer, conversation
        hidden, self._cast = hidden_chat(conversation)
        self._script = Script(hidden.utterances, writer.analyse(hidden))
        self._sources = list(self._fit(range(len(hidden.utterances))))
        self._summaries: list[str] = []
        self.parts = len(self._sources)

    def _fit(self, span: range) -> Iterator[Source]:
        lines = chat_lines(self._script.lines[span.start : span.stop]) if len(span) <= _MOST_LINES else []
        if lines and (source := self._writer.builder.build(lines, self._script.structure(span))):
            yield source
        elif len(span) > 1:
            for half in halves(span):
                yield from self._fit(half)

    def sources(self) -> Iterator[Source]:
        return iter(self._sources)

    def add(self, hypothesis: Hypothesis) -> None:
        text = self._writer.builder.tokenizer.decode(hypothesis.tokens).strip()
        self._summaries.append(self._cast.reveal(fill_pronouns(text, self._cast, self._writer.pronouns)))

    def minutes(self) -> Minutes:
        return Minutes(self._conversation, " ".join(self._summaries))
