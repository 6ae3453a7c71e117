"""Tellback's own layout, which `tellback read -f json` prints and the research corpora use."""

import datetime
import math
from collections.abc import Iterator
from typing import Any

from tellback.conversation import Conversation, Utterance
from tellback.readers.source import Source


def recognises(source: Source) -> bool:
    return any(isinstance(record, dict) and "utterances" in record for record in _records(source)[:1])


def read(source: Source) -> Iterator[Conversation]:
    for record in _records(source):
        try:
            yield conversation_from_dict(record, default_id=source.id)
        except ValueError as error:
            raise source.error(f"{error}. Correct the record.") from error


def _records(source: Source) -> list[Any]:
    return source.json if isinstance(source.json, list) else [source.json]


def conversation_from_dict(record: dict[str, Any], *, default_id: str) -> Conversation:
    """The conversation with every utterance at its index. A ValueError says what is wrong with the record."""
    entries = record.get("utterances")
    if not isinstance(entries, list):
        raise ValueError('"utterances" must be a list')
    utterances = []
    for index, entry in enumerate(entries):
        try:
            utterances.append(_utterance(entry, len(entries)))
        except ValueError as error:
            raise ValueError(f"in utterance {index}, {error}") from error
    identifier, title, date = map(record.get, ("id", "title", "date"))
    return Conversation(
        default_id if identifier is None else _encodable(str(identifier)),
        utterances,
        _encodable(title) if isinstance(title, str) else None,
        _iso(date)[:10] if _is_iso(date) else None,
    )


def _utterance(entry: Any, count: int) -> Utterance:
    if not isinstance(entry, dict) or not isinstance(entry.get("text"), str):
        raise ValueError('"text" must be a string')
    speaker, sent, reply_to = map(entry.get, ("speaker", "sent", "reply_to"))
    if not isinstance(speaker, str | int | None):
        raise ValueError('"speaker" must be a name or null')
    if sent is not None and not _is_iso(sent):
        raise ValueError('"sent" must be an ISO 8601 time, such as 2025-03-04T10:00:00')
    if reply_to is not None and not (isinstance(reply_to, int) and 0 <= reply_to < count):
        raise ValueError('"reply_to" must be the index of an utterance')
    name = None if speaker is None else _encodable(str(speaker))
    times = _seconds(entry, "start"), _seconds(entry, "end")
    return Utterance(name, _encodable(entry["text"]), *times, sent and _iso(sent), reply_to)


def _seconds(entry: dict[str, Any], name: str) -> float | None:
    value = entry.get(name)
    if value is not None and not (isinstance(value, int | float) and math.isfinite(value)):
        raise ValueError(f'"{name}" must be a number of seconds')
    return value


def _is_iso(value: Any) -> bool:
    try:
        return bool(_iso(value))
    except (TypeError, ValueError):
        return False


def _iso(value: Any) -> str:
    """The time as written, unless it is in one of the compact forms of ISO 8601."""
    parsed = datetime.datetime.fromisoformat(value)
    return value if value.startswith(parsed.date().isoformat()) else parsed.isoformat()


def _encodable(text: str) -> str:
    """JSON can hold half of an emoji, which no tokenizer or file takes."""
    return text.encode(errors="replace").decode()
