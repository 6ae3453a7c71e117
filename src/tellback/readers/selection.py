"""Choosing by channel and day, and renaming speakers."""

import datetime
from collections.abc import Iterable, Iterator

from tellback.conversation import Conversation, days
from tellback.errors import InputError
from tellback.readers.options import ReadingOptions, notify
from tellback.readers.turns import keep

_MOST_LISTED = 12


def listing(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _MOST_LISTED} more" if len(distinct) > _MOST_LISTED else ""
    return ", ".join(distinct[:_MOST_LISTED]) + more


def is_channel(wanted: str | None, *names: str | None) -> bool:
    return wanted is None or wanted.lstrip("#").casefold() in {n.lstrip("#").casefold() for n in names if n}


def select(conversations: Iterable[Conversation], name: str, options: ReadingOptions) -> Iterator[Conversation]:
    """The wanted part of each wanted conversation. If that is nothing, the error says what there is."""
    channel, rename = options.get("channel"), options.get("rename") or {}
    since, until = _day(options.get("since"), "0001-01-01"), _day(options.get("until"), "9999-12-31")
    if since > until:
        raise InputError(f"--since {since} is after --until {until}. Swap them.")
    others: list[str] = []
    seen: set[str] = set()
    unused, found = set(rename), False
    for conversation in conversations:
        if not is_channel(channel, conversation.title, conversation.id):
            others.append(conversation.title or conversation.id)
            continue
        if options.get("since") or options.get("until"):
            spoken = _days(conversation, name)
            seen.update(spoken)
            conversation.utterances = keep(conversation.utterances, [since <= day <= until for day in spoken])
            if not conversation.utterances:
                continue
        for utterance in conversation.utterances if rename else ():
            if utterance.speaker and utterance.speaker in rename:
                unused.discard(utterance.speaker)
                utterance.speaker = rename[utterance.speaker]
        found = True
        yield conversation
    if not found and seen:
        raise InputError(f"{name}: nothing was said on those days. It runs from {min(seen)} to {max(seen)}.")
    if not found and others:
        raise InputError(f'{name}: it has no channel "{channel}". Choose from: {listing(others)}.')
    if unused:
        notify(options, f"{name}: nobody is called {listing(sorted(unused))}. `tellback read` shows the names.")


def _days(conversation: Conversation, name: str) -> list[str]:
    found = [day or (conversation.date or "")[:10] for day in days(conversation.utterances)]
    if not all(found):
        raise InputError(f"{name}: it gives no dates to choose by. Leave out --since and --until.")
    return found


def _day(value: datetime.date | str | None, default: str) -> str:
    try:
        return datetime.datetime.fromisoformat(str(value or default)).date().isoformat()
    except ValueError as error:
        raise InputError(f'"{value}" is not a day. Write it as year-month-day, such as 2025-03-04.') from error
