"""The formats, in the order in which they are tried. A new reader is a module and a line here."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from tellback.conversation import Conversation
from tellback.readers.source import Source


class Reader(Protocol):
    """What a reader's module defines."""

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Iterator[Conversation]: ...


@dataclass(frozen=True)
class Format:
    description: str
    module: str
    is_json: bool = False

    @property
    def reader(self) -> Reader:
        """Imported on first use, as compiling every reader's patterns would slow each start."""
        return import_module(f"tellback.readers.{self.module}")


FORMATS = {
    "assemblyai": Format("AssemblyAI's JSON", "assemblyai", is_json=True),
    "tellback": Format("Tellback's own JSON", "corpus", is_json=True),
    "aws": Format("AWS Transcribe's JSON", "aws", is_json=True),
    "deepgram": Format("Deepgram's JSON", "deepgram", is_json=True),
    "whisper": Format("Whisper's JSON", "whisper", is_json=True),
    "discord": Format("a Discord export", "discord", is_json=True),
    "telegram": Format("a Telegram export", "telegram", is_json=True),
    "slack": Format("a Slack export", "slack", is_json=True),
    "messages": Format("a list of chat-completion messages", "completions", is_json=True),
    "records": Format("a JSON list of utterances", "records", is_json=True),
    "mail": Format("e-mail", "mail"),
    "captions": Format("a WebVTT or SRT file", "captions"),
    "zoom-chat": Format("a Zoom chat", "zoom_chat"),
    "irc": Format("an IRC log", "irc"),
    "whatsapp": Format("a WhatsApp export", "whatsapp"),
    "table": Format("a CSV or TSV table", "table"),
    "blocks": Format("a Teams, Otter or Zoom text transcript", "blocks"),
    "text": Format("plain or Markdown text", "plain"),
}
