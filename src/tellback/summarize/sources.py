"""S-BART's input: a few lines of conversation and their two graphs, as arrays."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from tellback.action_graph import action_graph
from tellback.conversation import RELATIONS, Structure
from tellback.runtime.beam import Search
from tellback.runtime.slots import MAX_SOURCE_TOKENS, Source

BEGIN, PAD, END = 0, 1, 2
START = (END, BEGIN)
# Edge labels: none, the relations, and a node's loop.
EDGE_KINDS = len(RELATIONS) + 2
_LOOP = EDGE_KINDS - 1
_WORD = re.compile(r"\w+")
_LABELS = {relation: label for label, relation in enumerate(RELATIONS, 1)}


def search_of(decoding: Mapping[str, Any]) -> Search:
    """The search that a recipe's `[decoding]` table describes."""
    limits = {"max_length": decoding["max_length"], "length_penalty": decoding.get("length_penalty", 1.0)}
    limits["margin"] = decoding.get("margin")
    return Search(START, END, decoding["beams"], min_length=1, forbid=lambda _, token: token in (BEGIN, PAD), **limits)


def encode_text(tokenizer: Tokenizer, texts: Sequence[str]) -> list[list[int]]:
    # A user's "</s>" is text, not a command to the model.
    tokenizer.encode_special_tokens = True
    return [tokenizer.encode(text, add_special_tokens=False).ids for text in texts]


@dataclass(frozen=True)
class SourceBuilder:
    """With `marked_lines`, as in the paper, a line is `<s> text </s>` and its node is the `<s>`.

    Otherwise lines are parted by line ends, and a node is the mean of its tokens.
    With a `shortlist`, a source also names the tokens beyond that id which a summary of it may need.
    """

    tokenizer: Tokenizer
    marked_lines: bool = False
    shortlist: int | None = None

    def line_tokens(self, lines: Sequence[str]) -> list[list[int]]:
        if self.marked_lines:
            return [[BEGIN, *tokens, END] for tokens in encode_text(self.tokenizer, lines)]
        return encode_text(self.tokenizer, [f"\n{line}" if number else line for number, line in enumerate(lines)])

    def build(self, lines: Sequence[str], structure: Structure, *, heading: str = "") -> Source | None:
        """None if the lines are more than the model can read at once."""
        pieces = self.line_tokens(lines)
        before = [] if self.marked_lines else [BEGIN, *encode_text(self.tokenizer, [heading])[0]]
        tokens = [*before, *chain(*pieces), *([] if self.marked_lines else [END])]
        if len(tokens) > MAX_SOURCE_TOKENS:
            return None

        discourse = np.eye(len(lines), dtype=np.int64) * _LOOP
        spans, relations = _spans(pieces, len(before)), np.zeros(len(tokens), np.int64)
        for link in structure.links:
            discourse[link.source, link.target] = discourse[link.target, link.source] = _LABELS[link.relation]
            relations[slice(*spans[link.target])] = _LABELS[link.relation]
        text = {"tokens": np.array(tokens), "token_relations": relations, "line_spans": self._nodes(spans)}
        if self.shortlist:
            text["rare_tokens"] = self._rare_tokens(" ".join(lines), tokens, self.shortlist)
        return {**text, "discourse_edges": discourse, **self._action_arrays(structure)}

    def _rare_tokens(self, text: str, tokens: Sequence[int], first: int) -> np.ndarray:
        """A copied word may change its case, or gain a space that it lacked after a bracket or a hyphen."""
        words = " " + " ".join(_WORD.findall(text))
        spellings = encode_text(self.tokenizer, [words, words.lower(), words.title()])
        return np.array(sorted({token for token in chain(tokens, *spellings) if token >= first}), np.int64)

    def _action_arrays(self, structure: Structure) -> Source:
        names, edges = action_graph(structure.triples)
        pieces = encode_text(self.tokenizer, [f" {name}" for name in names or ["nothing"]])
        pieces = [([BEGIN] * self.marked_lines + piece)[:MAX_SOURCE_TOKENS] for piece in pieces]
        # Nodes repeat names, so in rare cases they outgrow the text. The text itself is always read whole.
        pieces = pieces[: sum(end <= MAX_SOURCE_TOKENS for end in accumulate(map(len, pieces)))]
        adjacent = np.eye(len(pieces), dtype=np.int64)
        for first, second in edges:
            if max(first, second) < len(pieces):
                adjacent[first, second] = adjacent[second, first] = 1
        tokens = np.array(list(chain(*pieces)))
        return {"node_tokens": tokens, "node_spans": self._nodes(_spans(pieces, 0)), "action_edges": adjacent}

    def _nodes(self, spans: np.ndarray) -> np.ndarray:
        return spans[:, [0, 0]] + [0, 1] if self.marked_lines else spans


def _spans(pieces: Sequence[Sequence[int]], first: int) -> np.ndarray:
    bounds = np.cumsum([first, *map(len, pieces)])
    return np.stack([bounds[:-1], bounds[1:]], axis=1)
