"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator
from typing import Any

from tellback.conversation import Conversation, Utterance
from tellback.readers.source import Source
from tellback.readers.times import timestamp
from tellback.readers.turns import link_replies

_ACCOUNT_SECTIONS = ("chats", "left_chats")


def recognises(source: Source) -> bool:
    export = source.json
    if not isinstance(export, dict):
        return False
    if any(isinstance(export.get(section), dict) and "list" in export[section] for section in _ACCOUNT_SECTIONS):
        return True
    messages = export.get("messages")
    return isinstance(messages, list) and any(
        isinstance(message, dict) and message.get("type") in ("message", "service") and "date" in message
        for message in messages[:10]
    )


def read(source: Source) -> Iterator[Conversation]:
    if "messages" in source.json:
        yield source.conversation(_utterances(source.json), title=source.json.get("name"))
    for section in _ACCOUNT_SECTIONS:
        for chat in source.json.get(section, {}).get("list", ()):
            yield Conversation(str(chat["id"]), _utterances(chat), chat.get("name"))


def _utterances(chat: Any) -> list[Utterance]:
    return link_replies(
        (message.get("id"), message.get("reply_to_message_id"), _utterance(message))
        for message in chat.get("messages", ())
        if message.get("type") != "service"
    )


def _utterance(message: Any) -> Utterance:
    text = message.get("text") or (message.get("poll") or {}).get("question") or ""
    if isinstance(text, list):
        text = "".join(piece if isinstance(piece, str) else piece["text"] for piece in text)
    # A deleted account has no name, but its id still tells it from the others.
    return Utterance(message.get("from") or message.get("from_id"), text, sent=timestamp(message.get("date")))
