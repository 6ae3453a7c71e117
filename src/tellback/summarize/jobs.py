"""Run many conversations through one generator, in shared batches and constant memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from tellback.minutes import Minutes
from tellback.runtime.beam import Hypothesis
from tellback.runtime.generator import Generator
from tellback.runtime.slots import Source


class Job(Protocol):
    """One conversation on its way to minutes: `parts` sources go out, and their results come back in order."""

    parts: int

    def sources(self) -> Iterator[Source]: ...

    def add(self, hypothesis: Hypothesis) -> None: ...

    def minutes(self) -> Minutes:
        """From the results so far."""


@dataclass(frozen=True, slots=True)
class Progress:
    """`done` of a conversation's `total` passages are finished, and `minutes()` puts them together."""

    done: int
    total: int
    minutes: Callable[[], Minutes]


Watcher = Callable[[Progress], object]


def run_jobs(jobs: Iterable[Job], generator: Generator, progress: Watcher | None = None) -> Iterator[Minutes]:
    """`progress` is called at every decoder step; an exception from it stops the work."""
    waiting: deque[Job] = deque()
    done = 0

    def sources() -> Iterator[Source]:
        for job in jobs:
            waiting.append(job)
            yield from job.sources()

    def finished() -> Iterator[Minutes]:
        nonlocal done
        while waiting and done == waiting[0].parts:
            done = 0
            yield waiting.popleft().minutes()

    def report() -> None:
        if progress and waiting:
            progress(Progress(done, waiting[0].parts, waiting[0].minutes))

    for hypothesis in generator.generate(sources(), report):
        yield from finished()
        waiting[0].add(hypothesis)
        done += 1
        report()
        yield from finished()
    yield from finished()
