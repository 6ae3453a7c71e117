"""Join neighbouring passages that are on one subject into topics."""

import heapq
import math
from collections.abc import Sequence

import numpy as np

from tellback.conversation import Conversation, days
from tellback.structure.shifts import read_signs, shift_scores

MAX_PASSAGES = 4
_NEW_SUBJECT = -1.0  # in the units of `shift_scores`
_COST_OF_A_PASSAGE = 0.8
_FEWEST_SHARED = 0.25


def group_passages(conversation: Conversation, passages: Sequence[range], *, most: int | None = None) -> list[range]:
    """Ranges of passage indices. A topic of several passages lies within one day, and has at most `MAX_PASSAGES`.

    Where that makes more than `most` topics, the closest and shortest neighbours of one day are joined as well.
    """
    if len(passages) < 2:
        return [range(1)] if passages else []
    lines = conversation.utterances
    signs, day = read_signs(lines, []), days(lines)
    shifts = shift_scores(signs)
    # However smoothly the talk runs on, passages with hardly a word in common are not on one subject.
    scores = np.where(signs["words shared further off"] < _FEWEST_SHARED, np.inf, shifts)
    joins = sorted((scores[passages[index].start], index) for index in range(1, len(passages)))
    # The topics so far, by their first passage and by the passage after their last.
    stop_of = {index: index + 1 for index in range(len(passages))}
    first_of = {stop: first for first, stop in stop_of.items()}

    def can_join(index: int) -> bool:
        return len(set(day[passages[first_of[index]].start : passages[stop_of[index] - 1].stop])) == 1

    def join(index: int) -> None:
        first, stop = first_of[index], stop_of[index]
        stop_of[first], first_of[stop] = stop_of.pop(index), first_of.pop(index)

    def reluctance(index: int) -> float:
        return shifts[passages[index].start] + _COST_OF_A_PASSAGE * (stop_of[index] - first_of[index])

    # Topics of like length, or one of them would swallow several points of a brisk agenda.
    longest = min(max(math.ceil(len(passages) / most), 2), MAX_PASSAGES) if most else MAX_PASSAGES
    for score, index in joins:
        if score < _NEW_SUBJECT and stop_of[index] - first_of[index] <= longest and can_join(index):
            join(index)
    waiting = sorted((reluctance(index), index) for index in stop_of if index)
    while most is not None and len(stop_of) > most and waiting:
        before, index = heapq.heappop(waiting)
        if reluctance(index) > before:
            heapq.heappush(waiting, (reluctance(index), index))
        elif can_join(index):
            join(index)
    return [range(first, stop) for first, stop in stop_of.items()]
