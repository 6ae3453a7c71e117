"""Summaries to compare a model with: an extractive one, and two that never read the meeting."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rouge_score.tokenizers import DefaultTokenizer

from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.summarize.ddams_consensus import pick_sentences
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
    """One text of at most `words` words for every meeting: the training sentences that score best on training."""
    tokenize = DefaultTokenizer(use_stemmer=True).tokenize
    texts = list(map(split_sentences, training_summaries))
    return pick_sentences(texts, training_summaries, words=words, tokenize=tokenize)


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
