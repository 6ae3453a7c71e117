"""Saying each thing once, though several passages came back to it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tellback.summarize.guards import is_negated, numbers
from tellback.summarize.wording import Entry
from tellback.summarize.words import content, likeness

# A task is often gone over again in fewer words, and with another verb for doing it.
_SAME, _SAME_TASK = 0.75, 0.55
_DOING = content("make sort take finish prepare put look try work write start")
# A word remembers only its latest items, which keeps the work linear.
_REMEMBERED = 30


def merge_repeats(entries: Iterable[Entry]) -> list[Entry]:
    """A repeat adds its evidence to the first telling. A note gives way to a task or decision that says the same."""
    kept: list[Entry] = []
    vocabularies: list[set[str]] = []
    holders: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    for entry in _without_retellings(list(entries)):
        own, least = _subject(entry), _SAME_TASK if entry.kind == "actions" else _SAME
        near = sorted({place for word in own for place in holders[word] if likeness(own, vocabularies[place]) >= least})
        if (place := next((place for place in near if _repeats(kept[place], entry)), None)) is not None:
            kept[place] = _merged(kept[place], entry)
            continue
        for word in own:
            holders[word].append(len(kept))
        kept.append(entry)
        vocabularies.append(own)
    return kept


def _without_retellings(entries: list[Entry]) -> Iterator[Entry]:
    tasks: dict[int, list[Entry]] = defaultdict(list)
    for task in (entry for entry in entries if entry.kind == "actions"):
        for line in task.lines:
            tasks[line].append(task)
    return (entry for entry in entries if not any(_retells(entry, task) for task in tasks[entry.lines[0]]))


def _retells(entry: Entry, task: Entry) -> bool:
    """Whether a task on the same line says it all: it is the one "decided", or its quotation holds this one too."""
    if entry.kind == "decisions":
        is_owners = task.owner is not None and entry.text.startswith(f"{task.owner} ")
        return is_owners and len(content(entry.text) & content(task.gist.text)) >= 2
    is_held = task.quoted and not entry.quoted and content(entry.text) <= content(task.text)
    return entry.kind == "actions" and is_held and entry.owner == task.owner and entry.due in (None, task.due)


def _repeats(first: Entry, second: Entry) -> bool:
    if first.kind != second.kind and ("notes" not in (first.kind, second.kind) or first.lines[0] not in second.lines):
        return False
    if first.kind == second.kind and first.owner and second.owner and first.owner != second.owner:
        return False
    # Items that differ in a name, a day, a number or a "not" are different items, however alike.
    if _particulars(_told(first)) != _particulars(_told(second)):
        return False
    fewer, more = sorted((_subject(first), _subject(second)), key=len)
    return fewer <= more and (len(fewer) > 1 or fewer == more)


def _told(entry: Entry) -> str:
    """A quoted task has many words besides the task."""
    return entry.gist.text if entry.kind == "actions" else entry.text


def _subject(entry: Entry) -> set[str]:
    own = content(_told(entry))
    return (own - _DOING if entry.kind == "actions" and len(own - _DOING) > 1 else own) or {entry.text}


def _particulars(text: str) -> tuple[set[str], bool]:
    return numbers(text), is_negated(text)


def _merged(first: Entry, second: Entry) -> Entry:
    better = max(first, second, key=lambda entry: (entry.kind != "notes", len(_subject(entry)), not entry.quoted))
    lines = tuple(dict.fromkeys([*better.lines, *first.lines, *second.lines]))
    return replace(better, lines=lines, owner=first.owner or second.owner, due=second.due or first.due)
