"""Comparing texts by their words."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
_COMMON = frozenset(
    "a about after all also am an and any are as asked at be because been before being but by can could d did do "
    "does for from get go going gonna got had has have he her here him his how i if in into is it its just know let "
    "like ll m me my now of oh ok okay on one or our out re really s said say she should so some t than that the "
    "their them then there these they thing things think thinks this those to up us ve very was we well were what "
    "when where whether which who will with would yeah yes you your".split()
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stem(word: str) -> str:
    return _ENDING.sub("", word)


def content(text: str) -> set[str]:
    """Rough stems of the words that carry meaning."""
    return {stem(word) for word in words(text) if word not in _COMMON}


def likeness(first: set[str], second: set[str]) -> float:
    """The Dice coefficient."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def covering(wanted: set[str], texts: Sequence[set[str]], most: int) -> list[int]:
    """Up to `most` of the texts, each adding the most wanted words that those before it lack."""
    chosen: list[int] = []
    while texts and len(chosen) < most:
        best = int(np.argmax([len(wanted & text) for text in texts]))
        if not wanted & texts[best]:
            break
        chosen.append(best)
        wanted = wanted - texts[best]
    return chosen


def keywords(text: str) -> str:
    """A title for want of a better one: the commonest long words."""
    counts = Counter(word for word in words(text) if 4 < len(word) < 25 and word not in _COMMON)
    return ", ".join(word for word, _ in counts.most_common(3)).capitalize() or "Conversation"


def central(texts: Sequence[str], most: int) -> list[int]:
    """In their order, up to `most` texts that between them hold the most of the longer words."""
    vocabularies = [{word for word in content(text) if len(word) > 3} for text in texts]
    return sorted(covering(set().union(*vocabularies), vocabularies, most)) or list(range(len(texts))[:1])
