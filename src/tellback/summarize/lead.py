"""The summary: the most important items, word for word, so that it says nothing that they don't."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tellback.minutes import Action, Item, Minutes
from tellback.summarize.words import content

_MOST_WORDS, _MOST_ITEMS = 80, 4
_OFTEN = 12


def lead(minutes: Minutes, worth: Mapping[str, float]) -> str:
    """Decisions first, then notes from different topics and a task. `worth` is the checker's, by an item's text."""
    spoken = Counter(word for utterance in minutes.conversation.utterances for word in content(utterance.text))

    def importance(item: Item) -> float:
        own = content(item.text)
        much_discussed = sum(min(spoken[word], _OFTEN) for word in own) / (_OFTEN * (len(own) + 5))
        # Only marked items have no worth, and a participant has vouched for those.
        return worth.get(item.text, 2) + much_discussed / 2 - item.quoted / 2

    def ranked(items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=importance, reverse=True)

    notes = ranked([best for topic in minutes.topics for best in ranked(topic.notes)[:1]])
    decisions, actions = ranked(minutes.decisions), ranked(minutes.actions)
    chosen: list[Item] = []
    for item in [*decisions[:2], *notes[:1], *actions[:1], *notes[1:4], *actions[1:2], *minutes.questions[:1]]:
        length = sum(len(_sentence(part).split()) for part in (*chosen, item))
        if not chosen or (length <= _MOST_WORDS and len(chosen) < _MOST_ITEMS):
            chosen.append(item)
    return " ".join(map(_sentence, sorted(chosen, key=lambda item: (isinstance(item, Action), min(item.evidence)))))


def _sentence(item: Item) -> str:
    text = item.text
    if isinstance(item, Action) and not item.quoted:
        task = text.rstrip(".") + (f" ({item.due})" if item.due else "")
        text = f"{item.owner} is to {task[0].lower()}{task[1:]}" if item.owner else f"To do: {task}"
    return text if text.endswith((".", "?", "!", "。")) else f"{text}."
