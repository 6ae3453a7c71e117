"""The formats that minutes can be written in."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePath

from tellback.errors import InputError
from tellback.minutes import Minutes
from tellback.writers import markdown, page, tasks, terminal, word
from tellback.writers.safe_text import json_line


@dataclass(frozen=True)
class Format:
    extension: str
    media_type: str
    render: Callable[[Iterable[Minutes]], Iterator[bytes]]


FORMATS = {
    "text": Format(".txt", "text/plain; charset=utf-8", terminal.render),
    "markdown": Format(".md", "text/markdown; charset=utf-8", markdown.render),
    "html": Format(".html", "text/html; charset=utf-8", page.render),
    "docx": Format(".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", word.render),
    "json": Format(".json", "application/json", lambda many: (json_line(each.to_dict()) for each in many)),
    "csv": Format(".csv", "text/csv; charset=utf-8", tasks.render),
}
_EXTENSIONS = {known.extension: name for name, known in FORMATS.items()}
_OTHER_SPELLINGS = {".jsonl": ".json", ".htm": ".html", ".markdown": ".md"}


def render(minutes: Minutes, format: str) -> bytes:
    """The minutes as a file in one of `FORMATS`."""
    return b"".join(render_all([minutes], format))


def render_all(all_minutes: Iterable[Minutes], format: str) -> Iterator[bytes]:
    """The pieces of one file that holds the minutes of several conversations. JSON has a line for each."""
    if format not in FORMATS:
        raise InputError(f'There is no output format "{format}". Choose from: {", ".join(FORMATS)}.')
    return FORMATS[format].render(all_minutes)


def format_of(path: str | os.PathLike[str], extensions: Mapping[str, str] = _EXTENSIONS) -> str:
    """The format that a file name's extension stands for, by default among those of minutes."""
    suffix = PurePath(path).suffix.lower()
    if format := extensions.get(_OTHER_SPELLINGS.get(suffix, suffix)):
        return format
    raise InputError(f"{path}: its extension names no format. End it in {', '.join(extensions)}, or give -f.")
