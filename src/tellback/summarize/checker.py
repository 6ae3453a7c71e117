"""The trained checker: how likely is it that these lines bear this item out?"""

import os
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tellback.runtime.store import Model
from tellback.summarize.claims import pair_tokens


class Judge(Protocol):
    """`thresholds` holds the least chance at which each kind of item passes, and at which an item is `standing`."""

    thresholds: dict[str, float]

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each premise and claim, the chance that the claim is right."""


class Checker:
    def __init__(self, model: str | os.PathLike[str] = "checker") -> None:
        loaded = Model(model)
        self.thresholds: dict[str, float] = loaded.settings["thresholds"]
        self._tokenizer, self._session = loaded.tokenizer(), loaded.session("checker")

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        rows = (np.array([pair_tokens(self._tokenizer, *pair)]) for pair in pairs)
        return [float(self._session.run(None, {"tokens": tokens})[0][0]) for tokens in rows]
