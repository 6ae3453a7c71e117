"""A Discord channel, as DiscordChatExporter saves it in JSON."""

import re
from collections.abc import Iterator
from typing import Any

from tellback.conversation import Conversation, Utterance
from tellback.readers.source import Source
from tellback.readers.times import timestamp
from tellback.readers.turns import link_replies

# The exporter writes the number of a type that it has no name for: 20 and 23 are commands' replies.
_SPOKEN_TYPES = ("default", "reply", "0", "19", "20", "23")
_MENTION = re.compile(r"<@!?(\d+)>")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w{1,64}:)\d+>")


def recognises(source: Source) -> bool:
    return isinstance(source.json, dict) and {"guild", "messages"} <= source.json.keys()


def read(source: Source) -> Iterator[Conversation]:
    messages = source.json["messages"]
    people = (person for m in messages for person in (m["author"], *(m.get("mentions") or ())))
    names = {person.get("id"): _name(person) for person in people}
    utterances = link_replies(
        (m.get("id"), (m.get("reference") or {}).get("messageId"), _utterance(m, names))
        for m in messages
        if str(m.get("type", "default")).strip().lower() in _SPOKEN_TYPES
    )
    yield source.conversation(utterances, title=(source.json.get("channel") or {}).get("name"))


def _name(person: Any) -> str:
    return person.get("nickname") or person["name"]


def _utterance(message: Any, names: dict[str, str]) -> Utterance:
    text = _MENTION.sub(lambda mention: f"@{names.get(mention[1], mention[1])}", message.get("content") or "")
    return Utterance(_name(message["author"]), _CUSTOM_EMOJI.sub(r"\1", text), sent=timestamp(message.get("timestamp")))
