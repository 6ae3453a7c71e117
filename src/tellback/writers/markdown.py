"""Markdown for GitHub and Obsidian: tasks are checkboxes and evidence is in footnotes."""

import re
from collections.abc import Iterable, Iterator

from tellback.minutes import Minutes
from tellback.writers.outline import Entry, outline

_EXCERPT = 400
_MARKUP = re.compile(r"[\\`*\[\]~|#$^]|(?<![^\W_])_|_(?![^\W_])|=(?==)|%(?=%)|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s|$)")
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")


def render(all_minutes: Iterable[Minutes]) -> Iterator[bytes]:
    footnotes: dict[str, int] = {}
    for number, minutes in enumerate(all_minutes):
        yield b"\n" * bool(number) + _document(minutes, footnotes)
    if footnotes:
        yield ("\n" + "".join(f"[^{number}]: {text}\n" for text, number in footnotes.items())).encode()


def _document(minutes: Minutes, footnotes: dict[str, int]) -> bytes:
    document = outline(minutes)
    blocks = [_escape(line.strip()) for line in document.summary.splitlines() if line.strip()]
    if document.sections:
        blocks = [f"# {_escape(document.title)}", " · ".join(map(_escape, document.details)), *blocks]
    for section in document.sections:
        if section.heading:
            blocks.append(f"{'#' * (section.level + 1)} {_escape(section.heading)}")
        blocks.append("\n".join(_entry(entry, footnotes) for entry in section.entries))
    blocks.append(document.omission and f"*{_escape(document.omission)}*")
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _entry(entry: Entry, footnotes: dict[str, int]) -> str:
    line = "- [ ] " if entry.is_task else "- "
    line += f"**{_escape(entry.lead)}:** " if entry.lead else ""
    line += _escape(entry.text)
    line += f" — due {_escape(entry.due)}" if entry.due else ""
    line += f" *({_escape(entry.citation)})*" if entry.evidence else ""
    for evidence in entry.evidence:
        footnote = f"{_escape(evidence.source)}: “{_escape(evidence.excerpt(entry.text, _EXCERPT))}”"
        line += f"[^{footnotes.setdefault(footnote, len(footnotes) + 1)}]"
    return line


def _escape(text: str) -> str:
    """Backslashes only where GitHub or Obsidian would see markup, so that the source stays readable."""
    text = _ENTITY.sub("&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
