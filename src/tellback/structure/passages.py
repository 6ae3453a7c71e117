"""Cut a conversation into passages that the summarizer can read whole."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tellback.conversation import Conversation, Link, Utterance, days
from tellback.structure.shifts import Floats, links_across, read_signs, shift_scores, word_counts

MAX_WORDS = 560
MAX_LINES = 70
_FEWEST_WORDS, _MOST_WORDS = 280, 520
_FEWEST_LINES = MAX_LINES // 2

# Gains and costs, in the units of `shift_scores`.
_NEW_DAY = 9.0
_PARTED_ANSWER = 14.0
_EMPTY_PASSAGE = 24.0
_LONGEST_PASSAGE = 2.0
_CUT_QUANTILE = 0.98


def cut_passages(conversation: Conversation, links: Sequence[Link]) -> list[range]:
    """Ranges of lines that tile the conversation, cut where the subject changes.

    A passage aims at 280 to 520 words, and never exceeds `MAX_WORDS` or `MAX_LINES` unless it is a single line.
    """
    lines = conversation.utterances
    lengths = word_counts(lines)
    if sum(lengths) <= MAX_WORDS and len(lines) <= MAX_LINES:
        return [range(len(lines))] if lines else []
    return _best_tiling(_cut_gains(lines, links), lengths)


def _cut_gains(lines: Sequence[Utterance], links: Sequence[Link]) -> Floats:
    scores = shift_scores(read_signs(lines, links))
    answers = [link for link in links if link.relation == "question-answer-pair"]
    new_day = np.array([False, *(before != after for before, after in pairwise(days(lines)))])
    # Only the clearest signs make a cut worth having for its own sake.
    gains = scores - np.quantile(scores, _CUT_QUANTILE)
    gains = np.where(new_day, gains.clip(min=0) + _NEW_DAY, gains)
    return gains - _PARTED_ANSWER * (links_across(answers, len(lines)) > 0)


def _best_tiling(gains: Floats, lengths: Sequence[int]) -> list[range]:
    """Dynamic programming: `best[stop]` is the value of the best tiling of the lines before `stop`."""
    offsets = np.cumsum([0, *lengths])
    best = np.zeros(len(offsets))
    starts = [0]
    for stop in range(1, len(offsets)):
        earliest = max(int(offsets.searchsorted(offsets[stop] - MAX_WORDS)), stop - MAX_LINES)
        firsts = np.arange(min(earliest, stop - 1), stop)
        values = best[firsts] + gains[firsts] - _size_cost(offsets[stop] - offsets[firsts], stop - firsts)
        best[stop] = values.max()
        starts.append(int(firsts[values.argmax()]))
    passages = []
    stop = len(lengths)
    while stop:
        passages.append(range(starts[stop], stop))
        stop = starts[stop]
    return passages[::-1]


def _size_cost(words: np.ndarray, lines: np.ndarray) -> Floats:
    shortfall = (1 - np.maximum(words / _FEWEST_WORDS, lines / _FEWEST_LINES)).clip(min=0)
    excess = ((words - _MOST_WORDS) / (MAX_WORDS - _MOST_WORDS)).clip(0, 1)
    return _EMPTY_PASSAGE * shortfall + _LONGEST_PASSAGE * excess
