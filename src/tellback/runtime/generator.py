"""S-BART on ONNX Runtime: many sources decoded together, each leaving the batch when it is done."""

import ctypes
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import chain, islice
from typing import Protocol

from onnxruntime import InferenceSession

from tellback.runtime.beam import Beam, Hypothesis, Search
from tellback.runtime.slots import Slots, Source
from tellback.runtime.store import Model
from tellback.runtime.threads import usable_threads

# Matrix products gain little beyond this many sources at once, and every source costs memory.
_SLOTS = 16
# Two threads do best with a batch each, though each then reads all the weights at every step.
_LANES, _FEWEST_FOR_LANES = 2, 6


class Generator(Protocol):
    def generate(self, sources: Iterable[Source], on_step: Callable[[], object] = bool) -> Iterator[Hypothesis]:
        """Each source's best hypothesis, in the order of the sources, which are drawn as they are needed."""


class OnnxGenerator:
    """Safe to share between threads: each call keeps its own state."""

    def __init__(self, model: Model, search: Search) -> None:
        self._model, self._search = model, search
        self._lock, self._sessions = threading.Lock(), dict[int, list[InferenceSession]]()
        self._sessions_for(1)

    def generate(self, sources: Iterable[Source], on_step: Callable[[], object] = bool) -> Iterator[Hypothesis]:
        waiting = iter(sources)
        first = list(islice(waiting, _FEWEST_FOR_LANES))
        lanes = _LANES if usable_threads() == _LANES and len(first) == _FEWEST_FOR_LANES else 1
        waiting, layout = chain(first, waiting), self._model.settings["memories"]
        idle = [Slots(self._sessions_for(lanes), layout, self._search, _SLOTS // lanes) for _ in range(lanes)]
        busy: dict[Future[None], Slots] = {}
        unreported: deque[Beam] = deque()
        with ThreadPoolExecutor(lanes) as pool:
            while idle or busy:
                for slots in idle:
                    if not slots.full and (source := next(waiting, None)):
                        unreported.append(Beam(self._search))
                        busy[pool.submit(slots.admit, source, unreported[-1])] = slots
                    elif slots.beams:
                        busy[pool.submit(slots.advance)] = slots
                on_step()
                while unreported and unreported[0].done:
                    yield unreported.popleft().best()
                finished = wait(busy, return_when=FIRST_COMPLETED).done
                idle = [busy.pop(future) for future in finished]
                for future in finished:
                    future.result()

    def _sessions_for(self, lanes: int) -> list[InferenceSession]:
        """A session's threads are fixed when it is opened. Keeping two sets would double the memory."""
        with self._lock, ThreadPoolExecutor() as pool:
            if lanes not in self._sessions:
                self._sessions.clear()
                _return_freed_memory()
                session = partial(self._model.session, threads=usable_threads() // lanes)
                self._sessions[lanes] = list(pool.map(session, ("encoder", "decoder")))
            return self._sessions[lanes]


def _return_freed_memory() -> None:
    """glibc would keep a closed session's memory for the thread that opened it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
