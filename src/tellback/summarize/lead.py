"""The summary: the main topics by their titles, then the items that matter most, word for word.

So it says nothing that the rest of the minutes don't.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from tellback.minutes import Action, Item, Minutes, Topic
from tellback.summarize.salience import Salience, Told
from tellback.summarize.worth import statement

_MOST_WORDS, _BUDGET_SHARE, _MOST_ITEMS = 100, 0.16, 4
_FEWEST_TOPICS, _MOST_TOPICS = 3, 4
# Gains and costs, in the units of `Salience.of`.
_DECISION, _TASK, _QUOTED, _ALREADY_TOLD = 0.8, 0.2, 0.7, 5.0
_SAME_TOPIC, _SAME_KIND, _REPEATING, _WORD = 0.5, 0.2, 2.0, 0.02


def lead_words(budget: int | None) -> int:
    return _MOST_WORDS if budget is None else min(round(_BUDGET_SHARE * budget), _MOST_WORDS)


def lead(minutes: Minutes, salience: Salience, *, most_words: int = _MOST_WORDS) -> str:
    """Items that `minutes.summary` already tells of keep their place, so that an edit changes no more than it must."""
    opening = _main_topics(minutes, salience, most_words=most_words // 3)
    chosen = _main_items(minutes, salience, most_words=most_words - len(opening.split()))
    ordered = sorted(chosen, key=lambda item: (isinstance(item, Action), min(item.evidence)))
    return " ".join(filter(None, [opening, *map(_sentence, ordered)]))


def _main_topics(minutes: Minutes, salience: Salience, *, most_words: int) -> str:
    """Those with the most to show for themselves, in their order."""
    topics = [topic for topic in minutes.topics if topic.notes and topic.title.strip()]
    if len(topics) < _FEWEST_TOPICS:
        return ""
    items = Counter(_topic_of(item, topics) for item in minutes.items())

    def weight(place: int) -> float:
        vector = salience.vector(topics[place].title)
        return items[place] * (1 + sum(salience.dwelling(word) * share for word, share in vector.items()))

    named: list[int] = []
    for place in sorted(range(len(topics)), key=weight, reverse=True)[:_MOST_TOPICS]:
        if len(named) < 2 or sum(len(topics[each].title.split()) for each in (*named, place)) <= most_words:
            named.append(place)
    return f"Main topics: {'; '.join(topics[place].title.rstrip('.') for place in sorted(named))}."


def _main_items(minutes: Minutes, salience: Salience, *, most_words: int) -> list[Item]:
    utterances, before = minutes.conversation.utterances, minutes.summary.lower()
    notes = [note for topic in minutes.topics for note in topic.notes]
    kinds: list[tuple[Sequence[Item], float]] = [
        (minutes.decisions, _DECISION),
        (minutes.actions, _TASK),
        ([*notes, *minutes.questions], 0),
    ]
    left = []
    for kind, (items, bonus) in enumerate(kinds):
        for item in items:
            said = statement(item.text, (utterances[index].speaker for index in item.evidence))
            worth = salience.of(said) + bonus - _QUOTED * item.quoted - _WORD * len(item.text.split())
            worth += _ALREADY_TOLD * (item.text.rstrip(".").lower() in before)
            left.append((worth, item, kind, _topic_of(item, minutes.topics), salience.vector(said)))

    chosen: list[Item] = []
    told = Told()
    in_topic: Counter[int] = Counter()
    of_kind: Counter[int] = Counter()
    while left and len(chosen) < _MOST_ITEMS:
        gains = [
            worth - _SAME_KIND * of_kind[kind] - _SAME_TOPIC * in_topic[topic] - _REPEATING * told.closeness(vector)
            for worth, _, kind, topic, vector in left
        ]
        _, item, kind, topic, vector = left.pop(gains.index(max(gains)))
        length = len(_sentence(item).split())
        # Stopping here keeps the last few words from going to a trifle.
        if chosen and length > most_words:
            break
        chosen.append(item)
        told.add(vector)
        most_words -= length
        in_topic[topic] += 1
        of_kind[kind] += 1
    return chosen


def _topic_of(item: Item, topics: Sequence[Topic]) -> int:
    return max(bisect_right(topics, item.evidence[0], key=lambda topic: topic.first) - 1, 0)


def _sentence(item: Item) -> str:
    text = item.text
    if isinstance(item, Action) and not item.quoted:
        task = text.rstrip(".") + (f" ({item.due})" if item.due else "")
        text = f"{item.owner} is to {task[0].lower()}{task[1:]}" if item.owner else f"To do: {task}"
    return text if text.endswith((".", "?", "!", "。")) else f"{text}."
