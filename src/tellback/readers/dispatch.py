"""Finding the reader for a source, and running it."""

import re
from collections.abc import Iterator

from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.readers.archives import Export
from tellback.readers.formats import FORMATS, Format
from tellback.readers.opening import Record
from tellback.readers.source import Source
from tellback.readers.tidying import tidy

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
            yield conversation if name == "tellback" else tidy(conversation, opened.name)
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
