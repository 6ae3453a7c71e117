"""The dependency parser: tags, heads and relations for sentences of words."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from tellback.errors import ModelError
from tellback.runtime.store import Model
from tellback.structure.tree import Sentence, annotate

# The start of a word tells its part in the sentence, and a link could otherwise run to hundreds of pieces.
_PIECES_A_WORD = 4
_PIECES_A_BATCH = 512


@dataclass(frozen=True, slots=True)
class Pieces:
    """A sentence as the network reads it. `starts` has the place of the root, then of each word's first piece."""

    tokens: list[int]
    starts: list[int]


def to_pieces(sentences: Sequence[Sequence[str]], tokenizer: Tokenizer) -> list[Pieces]:
    """Sentences of plain forms, as `words.plain_forms` spells them."""
    first, unknown, last = tokenizer.encode("[UNK]").ids
    forms = {form for sentence in sentences for form in sentence}
    known = {form: tokenizer.encode(form[:40], add_special_tokens=False).ids[:_PIECES_A_WORD] for form in forms}
    encoded = []
    for sentence in sentences:
        tokens, starts = [first], [0]
        for form in sentence:
            starts.append(len(tokens))
            tokens += known[form] or [unknown]
        encoded.append(Pieces([*tokens, last], starts))
    return encoded


def best_tree(scores: np.ndarray) -> list[int]:
    """Each word's head, from `scores[word, head]`, where 0 is the root. The result is a tree with one root word.

    Every word takes its best head. While that leaves some cut off from the root, the one that loses least by
    moving into the rooted part is moved.
    """
    scores = scores.astype(np.float64)
    np.fill_diagonal(scores, -np.inf)
    root = 1 + int((scores[1:, 0] - scores[1:].max(axis=1)).argmax())
    scores[:, 0] = -np.inf
    heads = scores.argmax(axis=1)
    heads[[0, root]] = 0
    while True:
        ancestors = heads
        for _ in range(len(heads).bit_length()):
            ancestors = ancestors[ancestors]
        if not ancestors.any():
            return heads[1:].tolist()
        in_cycles, rooted = np.unique(ancestors[ancestors > 0]), np.flatnonzero(ancestors == 0)
        gains = scores[np.ix_(in_cycles, rooted)] - scores[in_cycles, heads[in_cycles], None]
        word, head = np.unravel_index(gains.argmax(), gains.shape)
        heads[in_cycles[word]] = rooted[head]


@dataclass(frozen=True, slots=True)
class Labels:
    tags: list[str]
    relations: list[str]

    def decode(self, sentence: Sentence, starts: list[int], outputs: Iterable[np.ndarray]) -> None:
        """Write the network's outputs for one sentence into its words."""
        tags, arcs, relations = outputs
        places = np.array(starts)
        heads = best_tree(arcs[places[:, None], places])
        chosen = zip(heads, relations[places[1:], places[heads]], strict=True)
        names = [self.relations[relation] if head else "root" for head, relation in chosen]
        annotate(sentence, [self.tags[tag] for tag in tags[places[1:]]], heads, names)


class SyntaxParser:
    """The shipped parser, or one trained from recipes/syntax.toml."""

    def __init__(self, model: str | os.PathLike[str] = "syntax") -> None:
        store = Model(model)
        if store.task != "syntax":
            raise ModelError(f"{model} is not a dependency parser. Use a folder trained from recipes/syntax.toml.")
        self._labels = Labels(**store.settings)
        self._tokenizer, self._session = store.tokenizer(), store.session("parser")

    def parse(self, sentences: Sequence[Sentence]) -> None:
        """Make a tree of each sentence, in place."""
        encoded = to_pieces([[word.form for word in sentence] for sentence in sentences], self._tokenizer)
        # Sentences of one length need no padding, so none's tree depends on the others.
        by_length = defaultdict(list)
        for sentence, pieces in zip(sentences, encoded, strict=True):
            by_length[len(pieces.tokens)].append((sentence, pieces))
        for length, alike in by_length.items():
            size = max(1, _PIECES_A_BATCH // length)
            for start in range(0, len(alike), size):
                batch = alike[start : start + size]
                outputs = self._session.run(None, {"tokens": np.array([p.tokens for _, p in batch], np.int64)})
                for (sentence, pieces), *rows in zip(batch, *outputs, strict=True):
                    self._labels.decode(sentence, pieces.starts, rows)
