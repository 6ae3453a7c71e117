"""JSON that is simply a list of utterances, under whatever names its maker gave the fields."""

from collections.abc import Iterator
from typing import Any

from tellback.conversation import Conversation
from tellback.readers.columns import conversations, find_columns
from tellback.readers.source import Source


def recognises(source: Source) -> bool:
    return bool(_records(source.json))


def read(source: Source) -> Iterator[Conversation]:
    records = _records(source.json)
    if not records:
        raise source.error('it has no list of objects with a "text" and a "speaker" or a "start". Name another format.')
    keys = _keys(records)
    rows = [[_cell(record.get(key)) for key in keys] for record in records]
    title = source.json.get("title") if isinstance(source.json, dict) else None
    yield from conversations(source, keys, rows, title=title if isinstance(title, str) else None)


def _records(value: Any) -> list[Any]:
    """The longest list of utterances, at the top or under a key or two."""
    candidates = [value]
    for _ in range(3):
        if lists := [each for each in candidates if isinstance(each, list) and _holds_utterances(each)]:
            return max(lists, key=len)
        candidates = [child for each in candidates if isinstance(each, dict) for child in each.values()]
    return []


def _holds_utterances(entries: list[Any]) -> bool:
    if not all(isinstance(entry, dict) for entry in entries):
        return False
    keys = _keys(entries)
    columns = find_columns(keys)
    if "text" not in columns or not {"speaker", "start"} & columns.keys():
        return False
    return all(isinstance(entry.get(keys[columns["text"]]), str | None) for entry in entries)


def _keys(records: list[Any]) -> list[str]:
    return list(dict.fromkeys(key for record in records[:1000] for key in record))[:200]


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    return "" if value is None else str(value)
