"""Join neighbouring passages that are on one subject into topics."""

from collections.abc import Sequence

import numpy as np

from tellback.conversation import Conversation
from tellback.structure.shifts import days, read_signs, shift_scores

MAX_PASSAGES = 4
_NEW_SUBJECT = -1.0  # in the units of `shift_scores`
_FEWEST_SHARED = 0.25


def group_passages(conversation: Conversation, passages: Sequence[range]) -> list[range]:
    """Ranges of passage indices. A topic of several passages lies within one day, and has at most `MAX_PASSAGES`."""
    if len(passages) < 2:
        return [range(1)] if passages else []
    lines = conversation.utterances
    signs, day = read_signs(lines, []), days(lines)
    # However smoothly the talk runs on, passages with hardly a word in common are not on one subject.
    scores = np.where(signs["words shared further off"] < _FEWEST_SHARED, np.inf, shift_scores(signs))
    joins = sorted((scores[passages[index].start], index) for index in range(1, len(passages)))
    # The topics so far, by their first passage and by the passage after their last.
    stop_of = {index: index + 1 for index in range(len(passages))}
    first_of = {stop: first for first, stop in stop_of.items()}
    for score, index in joins:
        first, stop = first_of[index], stop_of[index]
        one_day = len(set(day[passages[first].start : passages[stop - 1].stop])) == 1
        if score < _NEW_SUBJECT and stop - first <= MAX_PASSAGES and one_day:
            stop_of[first], first_of[stop] = stop_of.pop(index), first_of.pop(index)
    return [range(first, stop) for first, stop in stop_of.items()]
