"""Summaries to compare a model with: an extractive one, and two that never read the meeting."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from rouge_score.tokenizers import DefaultTokenizer

from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.summarize.ddams_text import SHORTEST_UTTERANCE, clean_words, split_sentences

_DAMPING, _ITERATIONS = 0.85, 50
_MEETING_TYPE = re.compile(r"[A-Z]{2}\d{4}([a-d])|(B[a-z]{2})\d{3}")


def textrank(conversation: Conversation, *, words: int) -> str:
    """The most central sentences, in their own order, up to the first that reaches `words` words."""
    sentences = list(dict.fromkeys(part for u in conversation.utterances for part in split_sentences(u.text)))
    bags = [{word for word in clean_words(sentence) if word[0].isalnum()} for sentence in sentences]
    ranks = _page_rank(bags)
    chosen, length = [], 0
    # Short sentences resemble one another without saying anything, so they come last.
    for index in sorted(range(len(bags)), key=lambda index: (len(bags[index]) < SHORTEST_UTTERANCE, -ranks[index])):
        if length < words:
            chosen.append(index)
            length += len(sentences[index].split())
    return " ".join(sentences[index] for index in sorted(chosen))


def _page_rank(bags: Sequence[set[str]]) -> np.ndarray:
    """Edges weigh shared words over the geometric mean of the two lengths.

    That similarity is a dot product, so ranks can pass through the words and no square matrix is built.
    """
    ids: dict[str, int] = {}
    entries = [(row, ids.setdefault(word, len(ids))) for row, bag in enumerate(bags) for word in sorted(bag)]
    rows, columns = np.array(entries, dtype=np.int64).reshape(-1, 2).T
    weights = np.array([len(bag) for bag in bags])[rows] ** -0.5

    def spread(values: np.ndarray) -> np.ndarray:
        own = values[rows] * weights
        from_others = np.bincount(columns, own)[columns] - own
        return np.bincount(rows, from_others * weights, len(bags))

    ranks = np.ones(len(bags))
    degrees = spread(ranks)
    degrees[degrees == 0] = 1
    for _ in range(_ITERATIONS):
        ranks = 1 - _DAMPING + _DAMPING * spread(ranks / degrees)
    return ranks


def fixed_template(training_summaries: Sequence[str], *, words: int) -> str:
    """One text for every meeting, of at most `words` words.

    It adds, again and again, the training sentence that gains most ROUGE-1 plus ROUGE-2 a word on the
    training summaries, and orders the sentences by where they stood.
    """
    places = {
        sentence: index / len(parts)
        for parts in map(split_sentences, training_summaries)
        for index, sentence in enumerate(parts)
    }
    sentences, tokenize = list(places), DefaultTokenizer(use_stemmer=True).tokenize
    candidates, references = list(map(tokenize, sentences)), list(map(tokenize, training_summaries))
    overlaps = [_Overlap(candidates, references, order) for order in (1, 2)]
    lengths = np.array([len(sentence.split()) for sentence in sentences])
    chosen: list[int] = []
    while True:
        available = lengths <= words - lengths[chosen].sum()
        available[chosen] = False
        if not available.any():
            return " ".join(sorted((sentences[index] for index in chosen), key=places.__getitem__))
        gains = sum(overlap.gains() for overlap in overlaps) / lengths
        chosen.append(int(np.where(available, gains, -np.inf).argmax()))
        for overlap in overlaps:
            overlap.add(chosen[-1])


class _Overlap:
    """ROUGE-n of a growing text against every reference, and what each candidate sentence would add."""

    def __init__(self, candidates: Sequence[list[str]], references: Sequence[list[str]], order: int) -> None:
        ids: dict[tuple[str, ...], int] = {}

        def counts(texts: Sequence[list[str]]) -> np.ndarray:
            grams = (Counter(zip(*(text[shift:] for shift in range(order)), strict=False)) for text in texts)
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


def wrong_meeting(ids: Sequence[str], summaries: Sequence[str]) -> list[str]:
    """For each meeting, the summary of the next one of its type: an AMI stage, an ICSI series, or else any.

    A meeting that is alone of its type takes the next meeting's.
    """
    if len(ids) < 2:
        raise InputError("The wrong-meeting baseline needs at least two meetings. Give it more, or leave it out.")
    groups = defaultdict(list)
    for index, name in enumerate(ids):
        known = _MEETING_TYPE.fullmatch(name)
        groups[known and known.groups()].append(index)
    others = {
        index: group[(place + 1) % len(group)] if len(group) > 1 else (index + 1) % len(ids)
        for group in groups.values()
        for place, index in enumerate(group)
    }
    return [summaries[others[index]] for index in range(len(ids))]
