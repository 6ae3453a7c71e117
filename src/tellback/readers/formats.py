"""The formats, in the order in which they are tried. A new reader is a module and a line here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tellback.conversation import Conversation
from tellback.readers import captions, corpus, plain
from tellback.readers.source import Source


@dataclass(frozen=True)
class Format:
    description: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Conversation]]
    is_json: bool = False


FORMATS = {
    "tellback": Format("Tellback's own JSON", corpus.recognises, corpus.read, is_json=True),
    "captions": Format("WebVTT or SRT captions", captions.recognises, captions.read),
    "text": Format("plain or Markdown text", lambda source: True, plain.read),
}
