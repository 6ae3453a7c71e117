"""Analyses of whole corpora, made on every core."""

import functools
import logging
import multiprocessing
import os
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from typing import Any

from tellback.conversation import Conversation, Link, Structure, Triple
from tellback.research.cache import ParseCache
from tellback.runtime.threads import usable_threads
from tellback.structure.analysis import Analyser

log = logging.getLogger(__name__)
_UTTERANCES_WORTH_A_POOL = 2000
_CHUNKS = 200
_analyser = functools.cache(Analyser)


class Analyses:
    def __init__(self) -> None:
        self._cache = ParseCache("analyses", "discourse", "syntax")

    def prepare(self, conversations: Iterable[Conversation]) -> None:
        """Make `analyse` quick for these, if there are many."""
        missing = self._cache.missing(conversations)
        if sum(len(conversation.utterances) for conversation in missing) < _UTTERANCES_WORTH_A_POOL:
            return
        log.info("Analysing %d conversations", len(missing))
        with ProcessPoolExecutor(usable_threads(), multiprocessing.get_context("spawn"), _use_one_thread) as pool:
            analyses = pool.map(_analysis, missing, chunksize=1 + len(missing) // _CHUNKS)
            for conversation, analysis in zip(missing, analyses, strict=True):
                self._cache.keep(conversation, analysis)

    def analyse(self, conversation: Conversation) -> Structure:
        links, triples = self._cache.get(conversation, _analysis)
        return Structure([Link(*link) for link in links], [Triple(*triple) for triple in triples])


def _use_one_thread() -> None:
    os.environ["TELLBACK_THREADS"] = "1"


def _analysis(conversation: Conversation) -> tuple[Any, ...]:
    return astuple(_analyser().analyse(conversation))
