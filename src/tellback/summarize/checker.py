"""The trained checker: do these lines bear this item out?"""

import math
import os
from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from tellback.runtime.store import Model
from tellback.summarize.claims import pair_tokens

# The checker's log odds mean little beyond these chances.
_LEAST_CHANCE, _MOST_CHANCE = 0.02, 0.99


class Verdict(NamedTuple):
    """The chance that an item is right."""

    right: float


def log_odds(right: float) -> float:
    bounded = min(max(right, _LEAST_CHANCE), _MOST_CHANCE)
    return math.log(bounded / (1 - bounded))


class Judge(Protocol):
    """`thresholds` is the `[decoding]` table of the checker's recipe."""

    thresholds: Mapping[str, float]

    def verdict(self, premise: str, claim: str) -> Verdict: ...


class Checker:
    def __init__(self, model: str | os.PathLike[str] = "checker") -> None:
        loaded = Model(model)
        self.thresholds: Mapping[str, float] = loaded.settings["thresholds"]
        self._tokenizer, self._session = loaded.tokenizer(), loaded.session("checker")

    def verdict(self, premise: str, claim: str) -> Verdict:
        tokens = np.array([pair_tokens(self._tokenizer, premise, claim)])
        # Some graphs, the shipped one among them, give a second number that is not used.
        return Verdict(self._session.run(None, {"tokens": tokens})[0].item(0))
