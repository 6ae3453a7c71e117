"""Finding the reader for a source, and tidying what it returns."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.readers.archives import Export
from tellback.readers.formats import FORMATS, Format
from tellback.readers.opening import Record
from tellback.readers.source import Source
from tellback.readers.times import find_day
from tellback.readers.turns import keep

# Control codes, marks that only steer the direction of text, and halves of emoji.
_UNSPOKEN = re.compile(
    r"\x1b\[[\d;]{0,32}m|[\0-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_MARKUP = re.compile(r"<(?:!doctype|html|\?xml|head|body)\b|\{\\rtf", re.IGNORECASE)
# What walking a record raises when it has the marks of a format and not its shape.
_SHAPE_ERRORS = (LookupError, TypeError, AttributeError, ValueError, ArithmeticError, RecursionError)


def conversations_in(opened: Source | Export) -> Iterator[Conversation]:
    if isinstance(opened, Export):
        from tellback.readers.slack import read_export

        name, found = "slack", read_export(opened)
    else:
        name = _format_of(opened)
        found = FORMATS[name].reader.read(opened)
    try:
        for conversation in found:
            yield conversation if name == "tellback" else _tidy(conversation, opened.name)
    except InputError:
        raise
    except _SHAPE_ERRORS as error:
        raise _misshapen(opened.name, FORMATS[name], error) from error


def _misshapen(name: str, expected: Format, error: Exception) -> InputError:
    cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:120]
    return InputError(
        f"{name}: it is not laid out as {expected.description} should be ({cause}). "
        "Export it again, or name its format with --from."
    )


def _format_of(source: Source) -> str:
    if not source.data or not source.head:
        raise source.error("the file is empty. Export or save the conversation again.")
    if given := source.options.get("format"):
        return given
    is_json = isinstance(source, Record) or source.is_json
    if _MARKUP.match(source.head[0]):
        raise source.error("HTML, XML and RTF are unknown formats. Export the conversation as text, JSON or DOCX.")
    for name, candidate in FORMATS.items():
        if candidate.is_json == is_json and candidate.reader.recognises(source):
            return name
    raise source.error(
        'this JSON is in an unknown format. The simplest that is read is {"utterances": [{"speaker": …, "text": …}]}.'
    )


def _tidy(conversation: Conversation, name: str) -> Conversation:
    """The conversation without empty messages or invisible characters, and dated by its file's name if need be."""
    for utterance in conversation.utterances:
        utterance.text = _clean(utterance.text)
        utterance.speaker = _clean_name(utterance.speaker)
        if not math.isfinite((utterance.start or 0) + (utterance.end or 0)):
            utterance.start = utterance.end = None
    conversation.utterances = keep(conversation.utterances, [u.text for u in conversation.utterances])
    conversation.id, conversation.title = _clean(conversation.id), _clean_name(conversation.title)
    if conversation.date is None and not any(u.sent for u in conversation.utterances):
        conversation.date = find_day(re.split(r"[/\\]", name)[-1])
    return conversation


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _UNSPOKEN.sub("", text)).replace("\xa0", " ").strip()


@lru_cache(maxsize=1024)
def _clean_name(name: str | None) -> str | None:
    return " ".join(_clean(name or "").split()) or None
