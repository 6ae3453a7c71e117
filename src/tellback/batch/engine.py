"""Running a stream of conversations through a model, so that one that fails takes no other with it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from tellback.batch.choice import ModelChoice
from tellback.batch.inputs import Entry
from tellback.batch.tally import Tally
from tellback.conversation import Conversation
from tellback.errors import InputError, ModelError
from tellback.minutes import Minutes

if TYPE_CHECKING:
    from tellback.summarize.jobs import Watcher
    from tellback.summarize.summarizer import Summarizer


@dataclass(frozen=True, slots=True)
class Failure:
    cause: str


Outcome = tuple[Entry, Minutes | Failure]
# One outcome for each entry, in order.
Engine = Callable[[Iterable[Entry]], Iterator[Outcome]]


def run_here(entries: Iterable[Entry], *, choice: ModelChoice, progress: "Watcher") -> Iterator[Outcome]:
    """The engine of this process. It loads the model only once there is something to summarize."""
    remaining = iter(entries)
    if first := next(remaining, None):
        yield from summarize_each(choice.load(), chain([first], remaining), progress=progress)


def successes(outcomes: Iterable[Outcome], tally: Tally) -> Iterator[tuple[Entry, Minutes]]:
    """Reports the failures. A success is counted once the caller has dealt with it."""
    for entry, result in outcomes:
        if isinstance(result, Failure):
            tally.fail(f"{entry.label}: {result.cause}")
        else:
            tally.clear()
            yield entry, result
            tally.finish()


def summarize_each(
    summarizer: "Summarizer", entries: Iterable[Entry], *, progress: "Watcher | None" = None
) -> Iterator[Outcome]:
    """The entries share batches. When a batch fails, those that were in it are tried one by one."""
    remaining, unfinished = iter(entries), deque[Entry]()
    interruptions: list[Exception] = []

    def conversations() -> Iterator[Conversation]:
        try:
            for entry in remaining:
                unfinished.append(entry)
                yield entry.conversation
        except Exception as error:
            # The stream itself broke, and no conversation must be blamed for it.
            interruptions.append(error)

    while True:
        try:
            for minutes in summarizer.summarize_all(conversations(), progress=progress):
                yield unfinished.popleft(), minutes
            break
        except Exception as error:
            if isinstance(error, ModelError) or not unfinished:
                raise
            if len(unfinished) == 1:
                yield unfinished.pop(), _failure(error)
        while unfinished:
            yield from summarize_each(summarizer, [unfinished.popleft()], progress=progress)
    if interruptions:
        raise interruptions[0]


def _failure(error: Exception) -> Failure:
    if isinstance(error, InputError):
        return Failure(str(error))
    return Failure(f"Tellback failed on it ({type(error).__name__}: {error}). This is a bug: please report it.")
