"""Beam search for one source. The caller runs the network, for as many sources at once as it likes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

# A row's mean score may still rise. With no lead asked for, summaries lose their last sentence.
_CLEAR_LEAD = 0.05


@dataclass(frozen=True, slots=True)
class Search:
    """How to decode. Lengths count the tokens after `prefix`; `forbid(tokens, next)` vetoes a token.

    With a `margin`, a row is dropped once its log probability is that far behind the best row's, and the
    search stops once a finished hypothesis scores clearly better than any row has so far.
    """

    prefix: tuple[int, ...]
    end: int
    width: int
    max_length: int
    min_length: int = 0
    length_penalty: float = 1.0
    margin: float | None = None
    forbid: Callable[[Sequence[int], int], bool] | None = None


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """Tokens without prefix or end mark. `ended` is false where the length limit stopped them."""

    tokens: tuple[int, ...]
    score: float
    ended: bool


class Beam:
    """The `width` best continuations so far, each in a fixed row of the network's state."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.rows: list[tuple[int, ...]] = [search.prefix[:1]] * search.width
        self.finished: list[Hypothesis] = []
        self.done = False
        self._scores = np.full(search.width, -np.inf, np.float32)
        self._scores[0] = 0

    @property
    def position(self) -> int:
        """The position of `last_tokens`."""
        return len(self.rows[0]) - 1

    @property
    def last_tokens(self) -> list[int]:
        return [row[-1] for row in self.rows]

    @property
    def live(self) -> np.ndarray:
        """Which rows hold a hypothesis. What the network says of the others is ignored."""
        return self._scores > -np.inf

    def best(self) -> Hypothesis:
        return max(self.finished, key=lambda hypothesis: (hypothesis.ended, hypothesis.score))

    def advance(self, log_probabilities: np.ndarray, tokens: np.ndarray) -> list[int]:
        """Take each row's likeliest next tokens (both `[width, n]`) and return each new row's parent.

        A parent's best child keeps the parent's row, so only a row whose parent is another row
        needs its state copied, and always from a row that stays as it is.
        """
        search, written = self.search, len(self.rows[0]) - len(self.search.prefix)
        if written < 0:
            self.rows = [search.prefix[: self.position + 2]] * search.width
            return list(range(search.width))

        chosen = self._choose(self._scores[:, None] + log_probabilities, tokens, written)
        parents = list(range(search.width))
        children = {}
        spare = sorted(set(parents) - {parent for parent, _, _ in chosen})
        self._scores.fill(-np.inf)
        for parent, token, score in chosen:
            row = spare.pop() if parent in children else parent
            parents[row], children[row], self._scores[row] = parent, (*self.rows[parent], token), score
        self.rows = [children.get(row, (*old, search.end)) for row, old in enumerate(self.rows)]

        done = len(self.finished) >= search.width or not chosen or written + 1 >= search.max_length
        if search.margin is not None and self.finished and chosen:
            done |= self.best().score > chosen[0][2] / (written + 1) ** search.length_penalty + _CLEAR_LEAD
        if done and not self.finished:
            best = int(self._scores.argmax())
            self._finish(self.rows[best] if chosen else self.rows[best][:-1], float(self._scores[best]), ended=False)
        # Set last, since another thread may take the result as soon as it is.
        self.done = done
        return parents

    def _choose(self, scores: np.ndarray, tokens: np.ndarray, written: int) -> list[tuple[int, int, float]]:
        search, rank = self.search, 0
        chosen: list[tuple[int, int, float]] = []
        flat_scores, flat_tokens = scores.ravel().tolist(), tokens.ravel().tolist()
        for index in np.argsort(-scores, axis=None, kind="stable").tolist():
            parent, token, score = index // scores.shape[1], flat_tokens[index], flat_scores[index]
            if score == -np.inf or (chosen and score < chosen[0][2] - (search.margin or np.inf)):
                break
            too_short = token == search.end and written < search.min_length
            if too_short or (search.forbid and search.forbid(self.rows[parent], token)):
                continue
            if token != search.end:
                chosen.append((parent, token, score))
                if len(chosen) == search.width:
                    break
            elif rank < search.width:
                self._finish(self.rows[parent], score, ended=True)
            rank += 1
        return chosen

    def _finish(self, row: tuple[int, ...], score: float, *, ended: bool) -> None:
        tokens = row[len(self.search.prefix) :]
        self.finished.append(Hypothesis(tokens, score / (len(tokens) + 1) ** self.search.length_penalty, ended))
