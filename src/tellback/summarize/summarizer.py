"""Load a model once, and summarize one conversation or many."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

from tokenizers import Tokenizer

from tellback.conversation import Conversation
from tellback.errors import InputError, ModelError
from tellback.minutes import Minutes
from tellback.runtime.generator import OnnxGenerator
from tellback.runtime.store import Model
from tellback.structure.analysis import Analyser
from tellback.summarize.chat import ChatWriter
from tellback.summarize.checker import Checker
from tellback.summarize.ddams import DdamsSummarizer
from tellback.summarize.jobs import Job, Watcher, run_jobs
from tellback.summarize.lengths import Length, known_length
from tellback.summarize.meeting import MinutesWriter
from tellback.summarize.sources import SourceBuilder, search_of
from tellback.summarize.wording import Wording, Wordsmith


class Summarizer:
    """`model` is `minutes`, `chat`, `ddams-ami`, `ddams-icsi` or a trained folder.

    `wording` applies to models that write minutes: `checked` shows the model's sentence where
    the checker passes it and else the speaker's words; `quotes` and `prose` always show one of the two.
    So does `length`: `standard` fits an hour on two pages, `short` on one, and `full` leaves no note out.
    """

    def __init__(
        self, model: str | os.PathLike[str] = "minutes", *, wording: Wording = "checked", length: Length = "standard"
    ) -> None:
        if wording not in get_args(Wording):
            raise InputError(f"There is no wording {wording!r}. Choose one of {', '.join(get_args(Wording))}.")
        self._length, loaded = known_length(length), Model(model)
        if loaded.task not in ("minutes", "summary", "ranking", "ddams"):
            raise ModelError(f"{model} is a {loaded.task} model, which writes no summaries. Use minutes or chat.")
        self._ddams = DdamsSummarizer(loaded) if loaded.task == "ddams" else None
        if self._ddams is None:
            # This comes first, so that a first run's download and build can be interrupted.
            tokenizer = loaded.tokenizer()
            with ThreadPoolExecutor(1) as pool:
                generator = pool.submit(OnnxGenerator, loaded, search_of(loaded.settings["decoding"]))
                self._job, self._generator = _job_maker(loaded, tokenizer, wording), generator.result()

    def summarize(
        self,
        source: Conversation | str | os.PathLike[str],
        *,
        length: Length | None = None,
        progress: Watcher | None = None,
    ) -> Minutes:
        """Minutes of a conversation or a file. `progress` is called often with a `Progress`; raise in it to cancel."""
        [minutes] = self.summarize_all([source], length=length, progress=progress)
        return minutes

    def summarize_all(
        self,
        sources: Iterable[Conversation | str | os.PathLike[str]],
        *,
        length: Length | None = None,
        progress: Watcher | None = None,
    ) -> Iterator[Minutes]:
        """Minutes of each, in order. They share batches, and are read only a few ahead of the results.

        A `length` takes the place of the summarizer's own.
        """
        conversations, chosen = map(_conversation, sources), self._length if length is None else known_length(length)
        if self._ddams is not None:
            return map(self._ddams.summarize, conversations)
        return run_jobs((self._job(each, chosen) for each in conversations), self._generator, progress)


def _job_maker(model: Model, tokenizer: Tokenizer, wording: Wording) -> Callable[[Conversation, Length], Job]:
    analyse, shortlist = Analyser().analyse, model.settings["decoding"].get("shortlist")
    builder = SourceBuilder(tokenizer, model.settings["marked_lines"], shortlist)
    if model.task != "minutes":
        chat = ChatWriter(analyse, builder, model.settings["pronouns"])
        return lambda conversation, _: chat.job(conversation)
    return MinutesWriter(analyse, builder, Wordsmith(wording, None if wording == "prose" else Checker())).job


def _conversation(source: Conversation | str | os.PathLike[str]) -> Conversation:
    if isinstance(source, Conversation):
        return source
    from tellback.readers import read

    return read(source)
