"""Saying each thing once, though several passages came back to it."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace

from tellback.summarize.guards import is_negated, numbers
from tellback.summarize.wording import Entry
from tellback.summarize.words import content, likeness

_SAME = 0.75
# A word remembers only its latest items, which keeps the work linear.
_REMEMBERED = 30


def merge_repeats(entries: Iterable[Entry]) -> list[Entry]:
    """A repeat adds its evidence to the first telling. A note gives way to a task or decision that says the same."""
    kept: list[Entry] = []
    vocabularies: list[set[str]] = []
    holders: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    for entry in entries:
        own = content(entry.text) or {entry.text}
        near = sorted({place for word in own for place in holders[word] if likeness(own, vocabularies[place]) >= _SAME})
        if (place := next((place for place in near if _repeats(kept[place], entry)), None)) is not None:
            kept[place] = _merged(kept[place], entry)
            continue
        for word in own:
            holders[word].append(len(kept))
        kept.append(entry)
        vocabularies.append(own)
    return kept


def _repeats(first: Entry, second: Entry) -> bool:
    if first.kind != second.kind and ("notes" not in (first.kind, second.kind) or first.lines[0] not in second.lines):
        return False
    if first.kind == second.kind and first.owner != second.owner:
        return False
    # Items that differ in a name, a day, a number or a "not" are different items, however alike.
    return _particulars(first.text) == _particulars(second.text) and _one_holds_the_other(first, second)


def _particulars(text: str) -> tuple[set[str], bool]:
    return numbers(text), is_negated(text)


def _one_holds_the_other(first: Entry, second: Entry) -> bool:
    return content(first.text) <= content(second.text) or content(second.text) <= content(first.text)


def _merged(first: Entry, second: Entry) -> Entry:
    better = max(first, second, key=lambda entry: (entry.kind != "notes", len(content(entry.text)), not entry.quoted))
    lines = tuple(dict.fromkeys([*better.lines, *first.lines, *second.lines]))
    return replace(better, lines=lines, due=second.due or first.due)
