"""The sentences that agree most with a set of texts, by ROUGE-1 plus ROUGE-2."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from tellback.summarize.ddams_text import split_sentences

_WORD = re.compile(r"\w+")


def consensus(drafts: Sequence[str], voters: Sequence[str], *, words: int) -> str:
    """At most `words` words of the drafts' whole sentences, agreeing with the voters and saying nothing twice."""
    whole = [[sentence for sentence in split_sentences(draft) if sentence.endswith(".")] for draft in drafts]
    return pick_sentences(whole, voters, words=words, tokenize=lambda text: _WORD.findall(text.lower()), fresh=True)


def pick_sentences(
    texts: Sequence[Sequence[str]],
    references: Sequence[str],
    *,
    words: int,
    tokenize: Callable[[str], list[str]],
    fresh: bool = False,
) -> str:
    """Add, again and again, the sentence of `texts` that gains most ROUGE a word against the references.

    The sentences are ordered by where they stood. With `fresh`, none repeats a trigram of its own, and at
    most half of its trigrams are in those chosen before it.
    """
    places = {sentence: index / len(text) for text in texts for index, sentence in enumerate(text)}
    sentences = list(places)
    candidates, wanted = list(map(tokenize, sentences)), list(map(tokenize, references))
    overlaps = [_Overlap(candidates, wanted, order) for order in (1, 2)]
    trigrams = [_grams(tokens, 3) for tokens in candidates]
    lengths = np.array([len(sentence.split()) for sentence in sentences])
    chosen: list[int] = []
    while True:
        available = lengths <= words - lengths[chosen].sum()
        available[chosen] = False
        if fresh:
            said = {gram for index in chosen for gram in trigrams[index]}
            available[[index for index, own in enumerate(trigrams) if _repeats(own, said)]] = False
        if not available.any():
            return " ".join(sorted((sentences[index] for index in chosen), key=places.__getitem__))
        gains = sum(overlap.gains() for overlap in overlaps) / lengths
        chosen.append(int(np.where(available, gains, -np.inf).argmax()))
        for overlap in overlaps:
            overlap.add(chosen[-1])


def _grams(tokens: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[shift:] for shift in range(order)), strict=False))


def _repeats(own: Counter[tuple[str, ...]], said: set[tuple[str, ...]]) -> bool:
    """A fragment without a trigram counts as a repeat too."""
    return not own or own.total() > len(own) or len(said.intersection(own)) > len(own) / 2


class _Overlap:
    """ROUGE-n of a growing text against every reference, and what each candidate sentence would add."""

    def __init__(self, candidates: Sequence[list[str]], references: Sequence[list[str]], order: int) -> None:
        ids: dict[tuple[str, ...], int] = {}

        def counts(texts: Sequence[list[str]]) -> np.ndarray:
            grams = (_grams(text, order) for text in texts)
            entries = [(row, ids.setdefault(g, len(ids)), n) for row, own in enumerate(grams) for g, n in own.items()]
            return np.array(entries, dtype=np.int64).reshape(-1, 3).T

        self.rows, self.grams, self.counts = counts(candidates)
        rows, grams, wanted = counts(references)
        self.unmatched = np.zeros((len(ids), len(references)), dtype=np.int64)
        self.unmatched[grams, rows] = wanted
        self.sizes = np.bincount(self.rows, self.counts, len(candidates))
        self.matched, self.both_sizes = np.zeros(len(references)), self.unmatched.sum(axis=0).clip(min=1.0)

    def gains(self) -> np.ndarray:
        hits = np.minimum(self.unmatched[self.grams], self.counts[:, None])
        added = np.stack([np.bincount(self.rows, column, len(self.sizes)) for column in hits.T], axis=1)
        after = (self.matched + added) / (self.both_sizes + self.sizes[:, None])
        return 2 * (after - self.matched / self.both_sizes).mean(axis=1)

    def add(self, candidate: int) -> None:
        own = self.rows == candidate
        hits = np.minimum(self.unmatched[self.grams[own]], self.counts[own, None])
        self.unmatched[self.grams[own]] -= hits
        self.matched += hits.sum(axis=0)
        self.both_sizes += self.sizes[candidate]
