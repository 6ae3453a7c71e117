"""S-BART as the paper has it: a short conversation in, a few sentences out."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tellback.conversation import Conversation
from tellback.research.corpora import Record, require_fields
from tellback.research.pronoun_marks import learn_pronouns, mark_pronouns
from tellback.research.tasks.sbart import Analyse, Example, SBartTask
from tellback.runtime.store import Model
from tellback.summarize.chat import ChatJob, ChatWriter, chat_lines, hidden_chat
from tellback.summarize.jobs import Job


class SummaryTask(SBartTask):
    pronouns: dict[str, str]

    def examples(self, records: Sequence[Record], *, augment: bool) -> Iterator[Example]:
        require_fields(records, "summaries")
        if augment:
            self.pronouns = learn_pronouns(records) | self._inherited_pronouns()
        chats = [hidden_chat(Conversation.from_dict(record)) for record in records]
        self.analyses.prepare(hidden for hidden, _ in chats)
        for record, (hidden, cast) in zip(records, chats, strict=True):
            if hidden.utterances:
                source = self.builder.build(chat_lines(hidden.utterances), self.analyse(hidden))
                summary = cast.hide(" ".join(record["summaries"][0].split()))
                yield from self.example(source, mark_pronouns(summary, cast, self.pronouns))

    def _inherited_pronouns(self) -> dict[str, str]:
        start = self.recipe.training.start
        return Model(start).settings.get("pronouns", {}) if start and not Path(start).is_file() else {}

    def lines(self, conversation: Conversation) -> Conversation:
        return hidden_chat(conversation)[0]

    def jobs(self, conversations: Iterable[Conversation], analyse: Analyse) -> Iterator[Job]:
        writer = ChatWriter(analyse, self.builder, self.pronouns)
        return (ChatJob(writer, conversation) for conversation in conversations)

    def export(self, folder: Path) -> dict[str, Any]:
        return {**super().export(folder), "pronouns": self.pronouns}
