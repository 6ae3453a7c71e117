"""Analyses of whole corpora: made on every core, and kept for the next run."""

import functools
import hashlib
import json
import logging
import multiprocessing
import os
import random
import sqlite3
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from pathlib import Path

from tellback import structure
from tellback.conversation import RELATIONS, Conversation, Link, Structure, Triple
from tellback.runtime.store import SHIPPED, cache_root
from tellback.runtime.threads import usable_threads
from tellback.structure.analysis import Analyser

log = logging.getLogger(__name__)
_WORTH_A_POOL = 200
_analyser = functools.cache(Analyser)


class Analyses:
    """The cache is named after the parsers and the rules, so that a change in either starts a new one."""

    def __init__(self) -> None:
        files = [*Path(structure.__file__).parent.glob("*.py")]
        files += [SHIPPED / parser / "weights.safetensors" for parser in ("discourse", "syntax")]
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()[:16]
        cache_root().mkdir(parents=True, exist_ok=True)
        self._store = sqlite3.connect(cache_root() / f"analyses-{digest}.sqlite", timeout=600)
        self._store.execute("CREATE TABLE IF NOT EXISTS analyses (key TEXT PRIMARY KEY, analysis TEXT)")

    def prepare(self, conversations: Iterable[Conversation]) -> None:
        known = {key for (key,) in self._store.execute("SELECT key FROM analyses")}
        missing = {key: conversation for conversation in conversations if (key := _key(conversation)) not in known}
        if sum(len(conversation.utterances) for conversation in missing.values()) < 10 * _WORTH_A_POOL:
            self._keep(zip(missing, map(_analysis, missing.values()), strict=True))
            return
        log.info("Analysing %d conversations", len(missing))
        with ProcessPoolExecutor(usable_threads(), multiprocessing.get_context("spawn"), _use_one_thread) as pool:
            analyses = pool.map(_analysis, missing.values(), chunksize=1 + len(missing) // _WORTH_A_POOL)
            self._keep(zip(missing, analyses, strict=True))

    def analyse(self, conversation: Conversation) -> Structure:
        key = _key(conversation)
        if (row := self._store.execute("SELECT analysis FROM analyses WHERE key = ?", [key]).fetchone()) is None:
            row = [_analysis(conversation)]
            self._keep([(key, row[0])])
        links, triples = json.loads(row[0])
        return Structure([Link(*link) for link in links], [Triple(*triple) for triple in triples])

    def _keep(self, analyses: Iterable[tuple[str, str]]) -> None:
        rows = list(analyses)
        with self._store:
            self._store.executemany("INSERT OR REPLACE INTO analyses VALUES (?, ?)", rows)


def random_links(conversation: Conversation, links: Iterable[Link]) -> list[Link]:
    """As many links, between random lines and with random labels; the same ones each time."""
    shuffler, lines = random.Random(_key(conversation)), range(len(conversation.utterances))
    pairs: set[tuple[int, ...]] = set()
    wanted = len({(link.source, link.target) for link in links})
    while len(pairs) < wanted:
        pairs.add(tuple(sorted(shuffler.sample(lines, 2))))
    return [Link(source, target, shuffler.choice(RELATIONS)) for source, target in sorted(pairs)]


def _key(conversation: Conversation) -> str:
    spoken = [(u.speaker, u.text, u.reply_to) for u in conversation.utterances]
    return hashlib.sha256(json.dumps(spoken).encode()).hexdigest()[:24]


def _use_one_thread() -> None:
    os.environ["TELLBACK_THREADS"] = "1"


def _analysis(conversation: Conversation) -> str:
    found = _analyser().analyse(conversation)
    return json.dumps([list(map(astuple, found.links)), list(map(astuple, found.triples))])
