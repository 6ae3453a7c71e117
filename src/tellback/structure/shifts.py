"""The signs that a new subject starts at a line: discourse links, vocabulary, set phrases and who holds the floor."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tellback.conversation import Link, Utterance
from tellback.structure.vocabulary import Bag, similarity_across, weigh_words

Floats = NDArray[np.float64]

# Log-odds of a change of topic for each sign, from a logistic regression on AMI's training meetings.
WEIGHTS = {
    "links across": -0.7,
    "words shared nearby": -2.4,
    "words shared further off": -2.2,
    "same speakers": -1.3,
    "silence": 0.5,
    "fresh start": 0.6,
    "follows on": -0.3,
    "opening phrase": 0.8,
    "opening phrase soon": 0.4,
    "closing phrase before": 0.7,
}
_NEAR_WORDS, _FAR_WORDS = 120, 360
_PHRASE_LINES = 3
_FRESH_START = re.compile(r"\W*(?:(?:u[hm]+|and)\W+)*(?:ok(?:ay)?|(?:al+ ?)?right|so|now|anyway)\b", re.IGNORECASE)
_FOLLOW_ON = re.compile(r"\W*(?:u[hm]+\W+)*(?:and|but|or|because|cause|which|it|that|they|yeah|yes|no|mm)\b", re.I)
_OPENING = re.compile(
    r"\b(?:next|mov(?:e|ing) on|go(?:ing)? (?:on )?to the|agenda|let['’]?s|shall we|start with|first of all|finally"
    r"|(?:another|other|last|one more) (?:thing|item|point|topic)|any other business|by the way|now (?:we|for|to)"
    r"|talk about|present\w*|hi|hello|morning)\b",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"\b(?:thanks?|any(?:thing)? (?:else|(?:other |more )?questions)|that(?:['’]s| is| was) (?:it|all|me|about it))\b",
    re.IGNORECASE,
)


def shift_scores(signs: Mapping[str, Floats]) -> Floats:
    """For each line, how strongly the subject seems to change just before it."""
    return np.sum([WEIGHTS[name] * values for name, values in signs.items()], axis=0)


def read_signs(lines: Sequence[Utterance], links: Sequence[Link]) -> dict[str, Floats]:
    """Each sign's value at the gap before each line."""
    lengths = word_counts(lines)
    bags = weigh_words(lines)
    floors = [{line.speaker or "": length} for line, length in zip(lines, lengths, strict=True)]
    return {
        "links across": np.log1p(links_across(links, len(lines))),
        "words shared nearby": np.sqrt(_similarity(bags, lengths, _NEAR_WORDS)),
        "words shared further off": np.sqrt(_similarity(bags, lengths, _FAR_WORDS)),
        "same speakers": _similarity(floors, lengths, _FAR_WORDS),
        "silence": np.log1p([0.0, *(_silence(*pair) for pair in pairwise(lines))]),
        **_wording_signs(lines),
    }


def _wording_signs(lines: Sequence[Utterance]) -> dict[str, Floats]:
    opens = [bool(_OPENING.search(line.text)) for line in lines]
    closes = [bool(_CLOSING.search(line.text)) for line in lines]
    flags = {
        "fresh start": [bool(_FRESH_START.match(line.text)) for line in lines],
        "follows on": [bool(_FOLLOW_ON.match(line.text)) for line in lines],
        "opening phrase": opens,
        "opening phrase soon": [any(opens[gap : gap + _PHRASE_LINES]) for gap in range(len(lines))],
        "closing phrase before": [any(closes[max(gap - _PHRASE_LINES, 0) : gap]) for gap in range(len(lines))],
    }
    return {name: np.array(values, dtype=np.float64) for name, values in flags.items()}


def word_counts(lines: Sequence[Utterance]) -> list[int]:
    return [len(line.text.split()) for line in lines]


def links_across(links: Sequence[Link], count: int) -> Floats:
    """How many links a cut before each line would sever."""
    changes = np.zeros(count + 1)
    for link in links:
        changes[link.source + 1] += 1
        changes[link.target + 1] -= 1
    return changes.cumsum()[:count]


def _similarity(bags: Sequence[Bag], lengths: Sequence[int], reach: int) -> Floats:
    """At each gap, the similarity of the `reach` words before it to the `reach` words after it."""
    offsets = np.cumsum([0, *lengths])
    firsts = (offsets.searchsorted(offsets[:-1] - reach, "right") - 1).clip(min=0)
    stops = offsets.searchsorted(offsets[:-1] + reach)
    return np.array(list(similarity_across(bags, firsts.tolist(), stops.tolist())))


def _silence(before: Utterance, after: Utterance) -> float:
    """Seconds between two lines of a recording, or tens of minutes between two messages; at most ten."""
    pause = 0.0
    if before.end is not None and after.start is not None:
        pause = after.start - before.end
    elif before.sent and after.sent:
        earlier, later = (datetime.fromisoformat(sent).replace(tzinfo=None) for sent in (before.sent, after.sent))
        pause = (later - earlier).total_seconds() / 600
    return min(max(pause, 0.0), 10.0)
