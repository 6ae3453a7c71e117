"""A Slack export: a conversation for each channel, with every thread's replies under its first message."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from tellback.conversation import Conversation, Utterance
from tellback.errors import InputError
from tellback.readers.archives import Export
from tellback.readers.selection import is_channel, listing
from tellback.readers.source import Source
from tellback.readers.turns import link_replies

_NOTICE = re.compile(
    r"(?:channel|group|bot|app_conversation)_(?!message)\w+|(?:un)?pinned_item|message_(?:changed|deleted)"
    r"|tombstone|reminder_add|huddle_thread|sh_room_\w+|joiner_notification\w*|tabbed_canvas_updated"
)
_REFERENCE = re.compile(r"<(?P<target>[^<>|\s]{1,2000})(?:\|(?P<label>[^<>]{0,500}))?>")


def recognises(source: Source) -> bool:
    first = source.json[0] if isinstance(source.json, list) and source.json else None
    return isinstance(first, dict) and "ts" in first and "type" in first


def read(source: Source) -> Iterator[Conversation]:
    """One day's file, out of its export."""
    yield source.conversation(_utterances(source.json, {}, datetime.UTC))


def read_export(export: Export) -> Iterator[Conversation]:
    users = _index(export, "users.json")
    names = {entry["id"]: entry["name"] for entry in _index(export, "channels.json")}
    names |= {user["id"]: _name(user.get("profile")) or _name(user) or user["id"] for user in users}
    # Direct messages are in folders named by id.
    titles = {chat["id"]: ", ".join(names.get(m, m) for m in chat["members"]) for chat in _index(export, "dms.json")}
    channels = defaultdict(list)
    for file in export.day_files():
        channels[PurePosixPath(file).parent.name or PurePosixPath(export.name).stem].append(file)
    wanted = export.options.get("channel")
    chosen = [channel for channel in channels if is_channel(wanted, channel, titles.get(channel))]
    if not chosen:
        known = listing(titles.get(channel, channel) for channel in channels)
        raise InputError(f'{export.name}: it has no channel "{wanted}". Choose from: {known}.')
    for channel in chosen:
        messages = [message for day in export.sources(channels[channel]) for message in day.json]
        yield Conversation(channel, _utterances(messages, names, _usual_zone(users)), titles.get(channel, channel))


def _index(export: Export, name: str) -> list[Any]:
    members = [member for member in export.sizes if PurePosixPath(member).name == name]
    return [entry for source in export.sources(members) for entry in source.json]


def _name(profile: Mapping[str, Any] | None) -> str | None:
    return next(filter(None, map((profile or {}).get, ("real_name", "display_name", "name"))), None)


def _usual_zone(users: list[Any]) -> datetime.tzinfo:
    """The time zone of most members, so that days begin when theirs do."""
    zones = Counter(user["tz"] for user in users if user.get("tz") and not user.get("is_bot"))
    try:
        return ZoneInfo(zones.most_common(1)[0][0]) if zones else datetime.UTC
    except ZoneInfoNotFoundError:
        return datetime.UTC


def _utterances(messages: list[Any], known: Mapping[str, str], zone: datetime.tzinfo) -> list[Utterance]:
    profiles = {m["user"]: name for m in messages if "user" in m and (name := _name(m.get("user_profile")))}
    names = {**profiles, **known}
    # A reply that was also sent to the channel can be in the export twice.
    said = {(m["ts"], m.get("user")): m for m in messages if not _NOTICE.fullmatch(m.get("subtype") or "")}
    threaded = sorted(said.values(), key=lambda m: (float(m.get("thread_ts") or m["ts"]), float(m["ts"])))
    return link_replies((m["ts"], m.get("thread_ts"), _utterance(m, names, zone)) for m in threaded)


def _utterance(message: Any, names: Mapping[str, str], zone: datetime.tzinfo) -> Utterance:
    user = message.get("user")
    speaker = names.get(user) or message.get("username") or _name(message.get("bot_profile")) or user
    text = message.get("text") or _block_text(message.get("blocks") or [])
    text = _REFERENCE.sub(lambda reference: _spell(reference, names), text)
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    sent = datetime.datetime.fromtimestamp(float(message["ts"]), zone)
    return Utterance(speaker, text, sent=sent.isoformat(timespec="seconds"))


def _block_text(blocks: list[Any]) -> str:
    """The words of a message that has only `blocks`, as those of some apps do."""
    pieces = []
    for block in blocks:
        text = block.get("text") or block.get("url") or (f"<@{block['user_id']}>" if "user_id" in block else "")
        pieces += [f"{text['text']}\n" if isinstance(text, dict) else text, _block_text(block.get("elements") or [])]
    return "".join(pieces)


def _spell(reference: re.Match[str], names: Mapping[str, str]) -> str:
    target, label = reference["target"], reference["label"]
    if target[0] in "@#":
        return target[0] + (names.get(target[1:]) or label or target[1:])
    if target[0] == "!":
        return label or f"@{target[1:]}"
    address = target.removeprefix("mailto:").removeprefix("tel:")
    return address if not label or label in address else f"{label} ({address})"
