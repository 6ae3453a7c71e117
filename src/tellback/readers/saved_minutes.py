"""Minutes saved as JSON, checked on the way back in."""

import os
from collections.abc import Iterator
from typing import Any, TypeVar

from tellback.errors import InputError
from tellback.minutes import FORMAT_VERSION, Action, Item, Minutes, Topic
from tellback.readers.corpus import conversation_from_dict
from tellback.readers.opening import open_sources

_T = TypeVar("_T")
_KIND_NAMES = {str: "a string", int: "a whole number", list: "a list", bool: "true or false"}


def load_minutes(path: str | os.PathLike[str]) -> Minutes:
    """The minutes that `tellback summarize -f json` saved."""
    found = load_all_minutes(path)
    first = next(found)
    if next(found, None):
        raise InputError(f"{path}: it holds the minutes of several conversations. Use load_all_minutes.")
    return first


def load_all_minutes(path: str | os.PathLike[str]) -> Iterator[Minutes]:
    """The minutes on each line of a file. `-` is standard input."""
    for source in open_sources(path, {}):
        if not source.is_json:
            raise source.error("this is not JSON. Save minutes with `tellback summarize -f json` first.")
        for record in source.json if isinstance(source.json, list) and source.json else [source.json]:
            yield minutes_from_dict(record, name=source.name)


def minutes_from_dict(record: Any, *, name: str = "minutes") -> Minutes:
    """The inverse of `Minutes.to_dict`. `name` is what an InputError calls the record."""
    if not isinstance(record, dict) or "version" not in record or "summary" not in record:
        raise InputError(f"{name}: these are not saved minutes. Make them with `tellback summarize -f json`.")
    if record["version"] != FORMAT_VERSION:
        raise InputError(
            f"{name}: the minutes have format version {record['version']!r}, and this Tellback reads version "
            f"{FORMAT_VERSION}. Upgrade Tellback, or summarize the conversation again."
        )
    try:
        conversation = conversation_from_dict(record, default_id="minutes")
        count = len(conversation.utterances)
        return Minutes(
            conversation,
            _field(record, "summary", str),
            [_topic(entry, count) for entry in _field(record, "topics", list, [])],
            [_item(entry, count) for entry in _field(record, "decisions", list, [])],
            [_action(entry, count) for entry in _field(record, "actions", list, [])],
            [_item(entry, count) for entry in _field(record, "questions", list, [])],
            _count(record, "notes_left_out"),
        )
    except ValueError as error:
        raise InputError(f"{name}: the saved minutes are damaged: {error}. Correct them or summarize again.") from error


def _topic(entry: Any, count: int) -> Topic:
    first, last = (_index(_field(entry, key, int), count) for key in ("first", "last"))
    notes = [_item(note, count) for note in _field(entry, "notes", list, [])]
    return Topic(_field(entry, "title", str), first, last, notes)


def _item(entry: Any, count: int) -> Item:
    text = _field(entry, "text", str)
    evidence = [_index(index, count) for index in _field(entry, "evidence", list, [])]
    return Item(text, evidence, _field(entry, "quoted", bool, False))


def _action(entry: Any, count: int) -> Action:
    item = _item(entry, count)
    details = (None if entry.get(key) is None else _field(entry, key, str) for key in ("owner", "due", "due_date"))
    return Action(item.text, item.evidence, item.quoted, *details)


def _field(entry: Any, key: str, kind: type[_T], default: _T | None = None) -> _T:
    value = entry.get(key, default) if isinstance(entry, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f'"{key}" must be {_KIND_NAMES[kind]}')
    return value


def _count(entry: Any, key: str) -> int:
    if (count := _field(entry, key, int, 0)) < 0 or isinstance(count, bool):
        raise ValueError(f'"{key}" must be a count')
    return count


def _index(value: Any, count: int) -> int:
    if not isinstance(value, int) or not 0 <= value < count:
        raise ValueError(f"{value!r} is not the index of one of the {count} utterances")
    return value
