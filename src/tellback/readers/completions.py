"""The `messages` of a chat-completion request: each has a `role` and `content`."""

from collections.abc import Iterator
from typing import Any

from tellback.conversation import Conversation, Utterance
from tellback.readers.source import Source

_UNSPOKEN_ROLES = ("system", "developer", "tool", "function")


def recognises(source: Source) -> bool:
    messages = _messages(source)
    first = messages[0] if isinstance(messages, list) and messages else None
    return isinstance(first, dict) and "role" in first and bool({"content", "parts"} & first.keys())


def read(source: Source) -> Iterator[Conversation]:
    messages = _messages(source)
    spoken = [message for message in messages if message["role"] not in _UNSPOKEN_ROLES]
    if left_out := len(messages) - len(spoken):
        source.notify(f"left out {left_out} system or tool message{'s' * (left_out > 1)}.")
    utterances = [Utterance(m.get("name") or m["role"], _text(m.get("content") or m.get("parts"))) for m in spoken]
    conversation = source.conversation(utterances)
    if isinstance(source.json, dict) and source.json.get("id") is not None:
        conversation.id = str(source.json["id"])
    yield conversation


def _messages(source: Source) -> Any:
    return source.json.get("messages", source.json.get("contents")) if isinstance(source.json, dict) else source.json


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    return _text(content.get("text") or content.get("value")) if isinstance(content, dict) else content or ""
