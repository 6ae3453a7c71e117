"""Plain text for a terminal or an e-mail."""

import textwrap
from collections.abc import Iterable, Iterator

from tellback.conversation import Conversation
from tellback.minutes import Minutes
from tellback.writers.evidence import time_of
from tellback.writers.outline import Entry, outline
from tellback.writers.safe_text import one_line

_WIDTH = 100
_EXCERPT = 150


def render(all_minutes: Iterable[Minutes]) -> Iterator[bytes]:
    for number, minutes in enumerate(all_minutes):
        yield b"\n" * bool(number) + _document(minutes)


def _document(minutes: Minutes) -> bytes:
    document = outline(minutes)
    if not document.sections:
        return ("\n\n".join(filter(None, (document.summary, document.omission))) + "\n").encode()
    blocks = ["\n".join([document.title, "=" * min(len(document.title), _WIDTH), *map(_wrap, document.details)])]
    if document.summary:
        blocks.append("\n".join(map(_wrap, document.summary.splitlines())))
    for section in document.sections:
        lines = [section.heading] if section.heading else []
        if section.heading and section.level == 1:
            lines.append("-" * len(section.heading))
        blocks.append("\n".join([*lines, *(line for entry in section.entries for line in _entry(entry))]))
    if document.omission:
        blocks.append(_wrap(document.omission))
    return ("\n\n".join(blocks) + "\n").encode()


def render_conversation(conversation: Conversation) -> bytes:
    """What was read: an utterance a line, under the title and date."""
    lines = [f"# {one_line(conversation.title or conversation.id)}"]
    lines += [f"Date: {conversation.date}"] if conversation.date else []
    for utterance in conversation.utterances:
        time = utterance.sent[:16].replace("T", " ") if utterance.sent else time_of(utterance, with_day=False)
        speaker = f"{utterance.speaker}: " if utterance.speaker else ""
        lines.append(one_line(f"[{time}] " * bool(time) + speaker + utterance.text))
    return ("\n".join(lines) + "\n").encode()


def _entry(entry: Entry) -> Iterator[str]:
    text = f"{entry.lead}: " * bool(entry.lead) + entry.text + f" — due {entry.due}" * bool(entry.due)
    if entry.evidence and not entry.printed_evidence:
        text += f" ({entry.citation})"
    yield _wrap(text, "[ ] " if entry.is_task else "- ")
    for evidence in entry.printed_evidence:
        yield _wrap(f"{evidence.source}: {evidence.excerpt(entry.text, _EXCERPT)}", "    > ")


def _wrap(text: str, mark: str = "") -> str:
    indent = " " * len(mark)
    return textwrap.fill(
        text, _WIDTH, initial_indent=mark, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
