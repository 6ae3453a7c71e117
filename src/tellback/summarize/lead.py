"""The summary: the main topics by their titles, then the items that matter most, word for word.

So it says nothing that the rest of the minutes don't.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tellback.minutes import Action, Item, Minutes, Topic
from tellback.summarize.salience import Salience, Told, Vector
from tellback.summarize.titles import SEPARATOR
from tellback.summarize.worth import statement

_MOST_WORDS, _BUDGET_SHARE, _MOST_ITEMS = 100, 0.16, 4
_FEWEST_ITEMS, _LEAST_WORTH, _MOST_TOO_LONG = 2, 0.15, 3
_FEWEST_TOPICS, _MOST_TOPICS = 3, 5
_ALIKE = 0.5  # a cosine
# Gains and costs, in the units of `Salience.of`.
_DECISION, _TASK, _QUOTED, _ALREADY_TOLD = 1.0, 0.1, 1.0, 5.0
_SAME_TOPIC, _SAME_KIND, _REPEATING, _WORD = 0.2, 0.15, 2.0, 0.02


@dataclass(frozen=True, slots=True, eq=False)
class _Candidate:
    item: Item
    worth: float
    kind: int
    topic: int
    vector: Vector


def lead_words(budget: int | None) -> int:
    return _MOST_WORDS if budget is None else min(round(_BUDGET_SHARE * budget), _MOST_WORDS)


def lead(minutes: Minutes, salience: Salience, *, most_words: int = _MOST_WORDS) -> str:
    """Items that `minutes.summary` already tells of keep their place, so that an edit changes no more than it must."""
    opening = _main_topics(minutes, salience, most_words=most_words // 4)
    chosen = _main_items(minutes, salience, most_words=most_words - len(opening.split()))
    ordered = sorted(chosen, key=lambda item: (isinstance(item, Action), min(item.evidence)))
    return " ".join(filter(None, [opening, *map(_sentence, ordered)]))


def _main_topics(minutes: Minutes, salience: Salience, *, most_words: int) -> str:
    """In their order, the subjects of the titles whose items matter most."""
    topics = [topic for topic in minutes.topics if topic.notes and topic.title.strip()]
    if len(topics) < _FEWEST_TOPICS:
        return ""
    worths = [0.0] * len(topics)
    for item in minutes.items():
        worths[_topic_of(item, topics)] += max(salience.of(_said(item, minutes)), 0)
    mentions = Counter(word for item in minutes.items() for word in salience.subject(item.text))
    weights: dict[str, float] = {}
    for place, topic in enumerate(topics):
        subjects = topic.title.rstrip(".").split(SEPARATOR)
        for subject in subjects:
            spoken_of = sum(share * math.log1p(mentions[word]) for word, share in salience.vector(subject).items())
            weights[subject] = spoken_of + 2 * math.log1p(worths[place] / len(subjects))

    named: list[str] = []
    told = Told()
    for subject in sorted(weights, key=weights.__getitem__, reverse=True):
        vector, fits = salience.vector(subject), len(" ".join([*named, subject]).split()) <= most_words
        if not named or (fits and len(named) < _MOST_TOPICS and told.closeness(vector) < _ALIKE):
            named.append(subject)
            told.add(vector)
    return f"Main topics: {SEPARATOR.join(subject for subject in weights if subject in named)}."


def _candidates(minutes: Minutes, salience: Salience) -> Iterator[_Candidate]:
    notes = [note for topic in minutes.topics for note in topic.notes]
    kinds: list[tuple[Sequence[Item], float]] = [
        (minutes.decisions, _DECISION),
        (minutes.actions, _TASK),
        ([*notes, *minutes.questions], 0),
    ]
    before, later_decisions = minutes.summary.lower(), Told()
    for kind, (items, bonus) in enumerate(kinds):
        for item in reversed(items):
            said = _said(item, minutes)
            worth, vector = salience.of(said) + bonus - _QUOTED * item.quoted, salience.vector(said)
            worth += _ALREADY_TOLD * (item.text.rstrip(".").lower() in before) - _WORD * len(item.text.split())
            if items is minutes.decisions:
                # Of two decisions on one subject, the later has the last word.
                worth -= _REPEATING * later_decisions.closeness(vector)
                later_decisions.add(vector)
            yield _Candidate(item, worth, kind, _topic_of(item, minutes.topics), vector)


def _main_items(minutes: Minutes, salience: Salience, *, most_words: int) -> list[Item]:
    left, told, too_long = list(_candidates(minutes, salience)), Told(), 0
    chosen: list[_Candidate] = []

    def gain(candidate: _Candidate) -> float:
        alike = (_SAME_KIND * (c.kind == candidate.kind) + _SAME_TOPIC * (c.topic == candidate.topic) for c in chosen)
        return candidate.worth - sum(alike) - _REPEATING * told.closeness(candidate.vector)

    # Giving up early keeps the last few words from going to a trifle.
    while left and len(chosen) < _MOST_ITEMS and too_long < _MOST_TOO_LONG:
        left.remove(best := max(left, key=gain))
        length = len(_sentence(best.item).split())
        if chosen and length > most_words:
            too_long += 1
        else:
            chosen.append(best)
            told.add(best.vector)
            most_words -= length
        if len(chosen) >= _FEWEST_ITEMS:
            left = [other for other in left if other.worth >= _LEAST_WORTH or isinstance(other.item, Action)]
    return [candidate.item for candidate in chosen]


def _said(item: Item, minutes: Minutes) -> str:
    """A task has no full stop, but is not unfinished."""
    text = item.text if item.quoted else f"{item.text.rstrip('.')}."
    return statement(text, (minutes.conversation.utterances[index].speaker for index in item.evidence))


def _topic_of(item: Item, topics: Sequence[Topic]) -> int:
    return max(bisect_right(topics, item.evidence[0], key=lambda topic: topic.first) - 1, 0)


def _sentence(item: Item) -> str:
    text = item.text
    if isinstance(item, Action) and not item.quoted:
        task = text.rstrip(".") + (f" ({item.due})" if item.due else "")
        text = f"{item.owner} is to {task[0].lower()}{task[1:]}" if item.owner else f"To do: {task}"
    return text if text.endswith((".", "?", "!", "。")) else f"{text}."
