"""The summary: the most important items, word for word, so that it says nothing that they don't."""

from collections import Counter
from collections.abc import Sequence

from tellback.minutes import Action, Item, Minutes
from tellback.summarize.words import content

_MOST_WORDS, _MOST_ITEMS = 70, 4


def lead(minutes: Minutes) -> str:
    """Two decisions, a task with an owner, then the notes that are closest to what was talked about most."""
    spoken = Counter(word for utterance in minutes.conversation.utterances for word in content(utterance.text))

    def ranked(items: Sequence[Item]) -> list[Item]:
        def weight(item: Item) -> tuple[bool, float]:
            own = content(item.text)
            return not item.quoted, sum(min(spoken[word], 12) for word in own) / (len(own) + 5)

        return sorted(items, key=weight, reverse=True)

    notes = ranked([best for topic in minutes.topics for best in ranked(topic.notes)[:1]])
    decisions = ranked(minutes.decisions)
    actions = sorted(
        ranked(minutes.actions), key=lambda task: not (isinstance(task, Action) and task.owner and task.due)
    )
    chosen: list[Item] = []
    for item in [*decisions[:2], *notes[:1], *actions[:1], *notes[1:3], *actions[1:2], *minutes.questions[:1]]:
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
