"""The discourse parser: which earlier utterance each one responds to, and how."""

import os
from collections.abc import Iterator, Mapping

import numpy as np

from tellback.conversation import RELATIONS, Conversation, Link
from tellback.errors import ModelError
from tellback.runtime.store import Model, Precision
from tellback.structure.discourse_input import PAGE_UNITS, ROOT, SLOTS, WINDOW, ParserInput, prepare


class DiscourseParser:
    """The Deep Sequential parser, by the name of a shipped model or the folder of a trained one."""

    def __init__(self, model: str | os.PathLike[str] = "discourse", *, precision: Precision = "int8") -> None:
        stored = Model(model, precision=precision)
        if stored.task != "discourse":
            raise ModelError(f"{model} is not a discourse parser. Use a folder trained from recipes/discourse.")
        self._tokenizer = stored.tokenizer()
        self._encode, self._contextualize = stored.session("encode"), stored.session("contextualize")
        self._score, self._advance = stored.session("score"), stored.session("advance")

    def parse(self, conversation: Conversation) -> list[Link]:
        """One link to each utterance after the first. Where `reply_to` names an earlier one, that is its source."""
        utterances = conversation.utterances
        if len(utterances) < 2:
            return []
        replies = {i: u.reply_to for i, u in enumerate(utterances) if u.reply_to is not None and 0 <= u.reply_to < i}
        arrays = prepare(utterances, self._tokenizer, replies)
        return list(self._decode(arrays, self._units(arrays), replies))

    def _units(self, arrays: ParserInput) -> np.ndarray:
        places = np.split(arrays.homes % PAGE_UNITS, np.flatnonzero(np.diff(arrays.homes // PAGE_UNITS)) + 1)
        pages = zip(arrays.pages, places, strict=True)
        return np.concatenate([self._encode.run(None, {"pages": page[:, None]})[0][own] for page, own in pages])

    def _decode(self, arrays: ParserInput, units: np.ndarray, replies: Mapping[int, int]) -> Iterator[Link]:
        (sources,), (targets,) = self._contextualize.run(None, {"units": units[None]})
        replied_to = set(replies.values())
        states = {0: self._step(np.zeros((SLOTS, units.shape[1]), np.float32), units[0], ROOT, arrays.slots[0])}
        for index in range(1, len(units)):
            candidates, slot = arrays.candidates[index], arrays.slots[index]
            window = candidates.clip(min=0).tolist()
            pair = {
                "sources": sources[window],
                "target": targets[index],
                "paths": np.array([states[source][slot] for source in window]),
                "features": arrays.features[index],
                "allowed": candidates == replies[index] if index in replies else candidates >= 0,
            }
            links, relations = self._score.run(None, pair)
            choice = links.argmax()
            parent, relation = window[choice], relations[choice].argmax()
            states[index] = self._step(states[parent], units[index], relation, slot)
            if index - WINDOW not in replied_to:
                states.pop(index - WINDOW, None)
            yield Link(parent, index, RELATIONS[relation])

    def _step(self, parent: np.ndarray, unit: np.ndarray, relation: int, slot: int) -> np.ndarray:
        inputs = {"parent": parent, "unit": unit, "relation": np.int64(relation), "slot": np.int64(slot)}
        return self._advance.run(None, {name: np.asarray(value)[None] for name, value in inputs.items()})[0][0]
