"""The engine that runs on Ray Data. Only this process reads and writes files, so workers need no shared disk."""

import logging
import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar, cast
from unittest.mock import patch

from tellback.batch.choice import ModelChoice
from tellback.batch.engine import Outcome, summarize_each
from tellback.batch.inputs import Entry
from tellback.errors import ModelError, TellbackError
from tellback.runtime.threads import usable_threads

if TYPE_CHECKING:
    from tellback.summarize.summarizer import Summarizer

_T = TypeVar("_T")
# A parcel is one worker's turn: enough text to fill its batches, and little to redo if it dies.
_PARCEL_CHARACTERS = 12_000
_ENTRY_CHARACTERS = 300
# Ray Data takes no stream as input, so it is given this much at a time.
_ROUND_BYTES = 64 * 2**20
_MOST_THREADS = 4


def run_on_ray(
    entries: Iterable[Entry], *, choice: ModelChoice, address: str, workers: int | None
) -> Iterator[Outcome]:
    """Ray is started or joined only once there is something to summarize."""
    parcels = map(pickle.dumps, _groups(entries, _characters, _PARCEL_CHARACTERS))
    if first := next(parcels, None):
        weights = choice.weights
        with _connected(address):
            for group in _groups(chain([first], parcels), len, _ROUND_BYTES):
                yield from _run_round(group, choice, weights, workers)


def _characters(entry: Entry) -> int:
    return _ENTRY_CHARACTERS + sum(len(utterance.text) for utterance in entry.conversation.utterances)


def _groups(things: Iterable[_T], size_of: Callable[[_T], int], size: int) -> Iterator[list[_T]]:
    group, filled = [], 0
    for thing in things:
        group.append(thing)
        if (filled := filled + size_of(thing)) >= size:
            yield group
            group, filled = [], 0
    if group:
        yield group


@contextmanager
def _connected(address: str) -> Iterator[None]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == "local":
        # Despite its name, this keeps Ray on the loopback interface on every system. It is read on import.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    try:
        with ExitStack() as starting:
            if address == "local":
                # Ray's API server calls the cloud providers' metadata addresses, even with the dashboard
                # and usage statistics off, and no setting stops it. Nothing here needs that server.
                starting.enter_context(patch("ray._private.node.Node.start_api_server"))
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise TellbackError(f"No Ray cluster answers at {address} ({error}). Check it, or use --ray local.") from error
    try:
        yield
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise TellbackError(
            f"The Ray workers failed: {cause}\nCheck that every node has this version of Tellback and memory "
            "for the model. With -o, running the command again goes on from here."
        ) from error
    finally:
        ray.shutdown()


def plan_workers(node_cores: list[int], *, workers: int | None, threads: int | None) -> tuple[int, int]:
    """How many workers the nodes have room for, at least one, and the cores of each."""
    share = sum(node_cores) // workers if workers else _MOST_THREADS
    threads = threads or max(1, min(share, _MOST_THREADS, max(node_cores) or _MOST_THREADS))
    return max(1, sum(cores // threads for cores in node_cores)), threads


def _run_round(parcels: list[bytes], choice: ModelChoice, weights: str, workers: int | None) -> Iterator[Outcome]:
    import pyarrow
    import ray

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)

    node_cores = [int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]]
    chosen = usable_threads() if os.environ.get("TELLBACK_THREADS") else None
    room, threads = plan_workers(node_cores, workers=workers, threads=chosen)
    most = min(workers or room, len(parcels))
    dataset = ray.data.from_arrow([pyarrow.table({"parcel": [parcel]}) for parcel in parcels]).map(
        _Worker,
        fn_constructor_args=(choice, weights, threads),
        compute=ray.data.ActorPoolStrategy(min_size=min(room, most), max_size=most),
        num_cpus=threads,
    )
    for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        for parcel in cast(Any, batch["parcel"]).to_pylist():
            if isinstance(outcomes := pickle.loads(parcel), ModelError):
                raise outcomes
            yield from outcomes


class _Worker:
    """Holds one model. If it dies, Ray starts another and gives it the parcels that were lost."""

    def __init__(self, choice: ModelChoice, weights: str, threads: int) -> None:
        os.environ["TELLBACK_THREADS"] = str(threads)
        self._choice, self._weights = choice, weights
        self._summarizer: Summarizer | None = None

    def __call__(self, row: dict[str, Any]) -> dict[str, bytes]:
        try:
            self._summarizer = self._summarizer or self._load()
            return {"parcel": pickle.dumps(list(summarize_each(self._summarizer, pickle.loads(row["parcel"]))))}
        except ModelError as error:
            return {"parcel": pickle.dumps(error)}

    def _load(self) -> "Summarizer":
        # A copy, because the choice that was sent remembers the sender's weights.
        if replace(self._choice).weights != self._weights:
            raise ModelError(f"A worker has other weights for {self._choice.model}. Install the same on every node.")
        return self._choice.load()
