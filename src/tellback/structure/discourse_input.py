"""The arrays that the discourse network reads, built the same way in training and in use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tellback.conversation import RELATIONS, Utterance
from tellback.structure.units import NOBODY, Unit, read_units

WINDOW = 20  # an utterance attaches to one of this many predecessors
SLOTS = 8  # speakers who have a structured state of their own at one time
ROOT = len(RELATIONS)  # the relation of the first utterance
PAGE_UNITS = 32
PAIR_FEATURES = WINDOW + 15
_PAGE_TOKENS = 192
_CONTEXT_TOKENS = 32
_HEAD_TOKENS, _TAIL_TOKENS = 20, 11
_LONG_WORD = re.compile(r"\w{4,}")

Integers = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class ParserInput:
    """A conversation of n utterances, as numbers.

    A page is a run of utterances that the encoder reads together. Its three rows hold each token's id, the place
    of its utterance on the page and its speaker's mark; the last two count from 1, and 0 is for padding or nobody.
    """

    pages: list[Integers]
    homes: Integers  # (n,): PAGE_UNITS * page + place - 1, where each utterance's vector is found
    slots: Integers  # (n,)
    candidates: Integers  # (n, WINDOW): possible parents, nearest first; negative before the start
    features: NDArray[np.bool_]  # (n, WINDOW, PAIR_FEATURES)


def prepare(utterances: Sequence[Utterance], tokenizer: Tokenizer, replies: Mapping[int, int]) -> ParserInput:
    """Turn one or more utterances into arrays. The known parents in `replies` are always among the candidates."""
    units = read_units(utterances)
    candidates = np.arange(len(units))[:, None] - np.arange(1, WINDOW + 1)
    for target, source in replies.items():
        candidates[target, min(target - source, WINDOW) - 1] = source
    pages, homes = _paginate(units, tokenizer)
    return ParserInput(pages, homes, _assign_slots(units), candidates, _pair_features(units, candidates))


def _paginate(units: Sequence[Unit], tokenizer: Tokenizer) -> tuple[list[Integers], Integers]:
    """Fill pages in order. Each begins with the end of the one before, so that a reply is read with its prompt."""
    separator = tokenizer.encode("[SEP]", add_special_tokens=False).ids[0]
    encodings = tokenizer.encode_batch_fast([unit.text for unit in units], add_special_tokens=False)
    tokens = [[separator, *e.ids[:_HEAD_TOKENS], *e.ids[_HEAD_TOKENS:][-_TAIL_TOKENS:]] for e in encodings]
    offsets = np.cumsum([0, *map(len, tokens)])
    pages: list[Integers] = []
    homes: list[int] = []
    while (new := len(homes)) < len(units):
        first = max(int(offsets.searchsorted(offsets[new] - _CONTEXT_TOKENS)), new - PAGE_UNITS // 4)
        stop = min(int(offsets.searchsorted(offsets[first] + _PAGE_TOKENS, "right")) - 1, first + PAGE_UNITS)
        homes += [PAGE_UNITS * len(pages) + index - first for index in range(new, stop)]
        pages.append(_page(units[first:stop], tokens[first:stop]))
    return pages, np.array(homes, dtype=np.int64)


def _page(units: Sequence[Unit], tokens: Sequence[list[int]]) -> Integers:
    marks = {NOBODY: 0}
    columns = []
    for place, (unit, ids) in enumerate(zip(units, tokens, strict=True), start=1):
        mark = marks.setdefault(unit.speaker, min(len(marks), SLOTS))
        columns += [(token, place, mark) for token in ids]
    return np.array(columns, dtype=np.int64).T.copy()


def _assign_slots(units: Sequence[Unit]) -> Integers:
    """A new speaker takes over the slot of whoever has been silent longest, so a crowd costs no more than a team."""
    holders: dict[int, int] = {}
    slots = []
    for unit in units:
        if unit.speaker in holders:
            slot = holders.pop(unit.speaker)
        else:
            slot = len(holders) if len(holders) < SLOTS else holders.pop(next(iter(holders)))
        holders[unit.speaker] = slot
        slots.append(slot)
    return np.array(slots, dtype=np.int64)


def _pair_features(units: Sequence[Unit], candidates: Integers) -> NDArray[np.bool_]:
    source, target = candidates.clip(min=0), np.arange(len(units))[:, None]
    speaker = np.array([unit.speaker for unit in units])
    mentioned = np.array([unit.mentioned for unit in units])
    asks = np.array(["?" in unit.text for unit in units])
    known = speaker != NOBODY
    turn = np.cumsum(np.diff(speaker, prepend=speaker[0]) != 0)
    spoke_last, speaks_next = _own_neighbours(units)
    words = [set(_LONG_WORD.findall(unit.text)) for unit in units]
    shared = np.array([[len(words[j] & words[i]) for i in row] for j, row in enumerate(source.tolist())])
    flags = [
        *((target - source).clip(max=WINDOW) == distance for distance in range(1, WINDOW + 1)),
        ~known[target],
        known[target] & (speaker[source] == speaker[target]),
        known[target] & (turn[source] == turn[target]),
        turn[source] + 1 == turn[target],
        spoke_last[target] == source,
        spoke_last[target] > source,
        speaks_next[source] >= target,
        speaks_next[source] == source + 1,
        known[source] & (mentioned[target] == speaker[source]),
        known[target] & (mentioned[source] == speaker[target]),
        mentioned[source] != NOBODY,
        asks[source],
        asks[target],
        shared > 0,
        shared > 1,
    ]
    return np.stack(np.broadcast_arrays(*flags), axis=-1)


def _own_neighbours(units: Sequence[Unit]) -> tuple[Integers, Integers]:
    """For each unit, its speaker's previous unit (or -1) and next unit (or n)."""
    before, after = np.full(len(units), -1), np.full(len(units), len(units))
    latest: dict[int, int] = {}
    for index, unit in enumerate(units):
        if unit.speaker in latest:
            before[index], after[latest[unit.speaker]] = latest[unit.speaker], index
        latest[unit.speaker] = index
    return before, after
