"""Choosing the notes that fit a length. A note is checked only once it is about to be shown."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tellback.summarize.salience import Salience, Told

_REPEAT, _UNRELATED = 0.55, 0.15  # cosines
# Costs, in the units of `Salience.of`.
_REPEATING, _CROWDED_TOPIC, _CROWDED_PASSAGE, _WORD, _QUOTED = 1.5, 0.35, 0.1, 0.022, 0.2
# Below this a note is not worth its room, even where there is some.
_LEAST_WORTH = 0.0
_HEADING_WORDS = 5
_SPARE_CHECKS, _SPARE_SHARE = 3, 0.25


@dataclass(frozen=True, slots=True)
class Offer:
    """A note that could be shown: its `statement`, its length as shown, and where it belongs."""

    said: str
    words: int
    quoted: bool
    passage: int
    topic: int


def choose(
    offers: Sequence[Offer],
    reword: Callable[[int], Offer],
    *,
    budget: float,
    topic_sizes: Sequence[int],
    told: Told,
    salience: Salience,
) -> list[int]:
    """The places of the offers to show, best first, which are added to `told`.

    Each turn goes to the note that adds most: one that matters, is new, and is from a topic that has had few so far.
    `reword` gives an offer its final words. If those are worth less it waits its turn again, but only a few do.
    """
    current = list(offers)
    worths, vectors = [salience.of(offer.said) for offer in offers], [salience.vector(offer.said) for offer in offers]
    chosen: list[int] = []
    in_topic: Counter[int] = Counter()
    in_passage: Counter[int] = Counter()
    usual_size = sum(topic_sizes) / (len(topic_sizes) or 1)

    def gain(place: int) -> float:
        offer, closeness = current[place], told.closeness(vectors[place])
        if closeness >= _REPEAT or (chosen and worths[place] < _LEAST_WORTH):
            return -math.inf
        crowding = math.log1p(in_topic[offer.topic] * usual_size / topic_sizes[offer.topic])
        costs = _REPEATING * max(closeness - _UNRELATED, 0) + _WORD * offer.words + _QUOTED * offer.quoted
        return worths[place] - costs - _CROWDED_TOPIC * crowding - _CROWDED_PASSAGE * in_passage[offer.passage]

    # Gains only fall as notes are chosen, so one that is still the best when reckoned afresh is the best of all.
    heap = sorted((-gain(place), place) for place in range(len(offers)))
    worded: set[int] = set()
    while heap:
        _, place = heapq.heappop(heap)
        offer, adds = current[place], gain(place)
        cost = offer.words + _HEADING_WORDS * (not in_topic[offer.topic])
        if adds == -math.inf:
            continue
        can_wait = place not in worded or len(worded) - len(chosen) <= _SPARE_CHECKS + _SPARE_SHARE * len(chosen)
        if can_wait and heap and -adds > heap[0][0]:
            heapq.heappush(heap, (-adds, place))
        elif chosen and cost / 2 > budget:
            break
        elif place not in worded:
            worded.add(place)
            current[place] = final = reword(place)
            worths[place], vectors[place] = min(worths[place], salience.of(final.said)), salience.vector(final.said)
            heapq.heappush(heap, (-adds, place))
        else:
            chosen.append(place)
            told.add(vectors[place])
            budget -= cost
            in_topic[offer.topic] += 1
            in_passage[offer.passage] += 1
    return chosen
