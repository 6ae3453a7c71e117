"""Plain or Markdown text: `Name: speech` lines as Google Meet and people write them, or prose that names nobody."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from tellback.conversation import Conversation, Utterance
from tellback.readers.labels import find_speakers, is_field, looks_like_name, split_label
from tellback.readers.preamble import end_of_summary, is_meet_title, is_notice, is_summary_heading, under_preamble
from tellback.readers.source import Source
from tellback.readers.times import CLOCK, count_from_first, seconds
from tellback.readers.turns import Turn, ends_sentence, join_fragments

_TIME = rf"(?P<start>{CLOCK})(?: ?(?:-->|->|[-–]) ?(?P<end>{CLOCK}))?"
_LEADING_TIME = re.compile(rf"(?P<bracket>[\[(])?{_TIME}(?(bracket)[\])]:?|(?=\s|$))\s*+(?:[-–|]\s++)?")
_TIME_AFTER_NAME = re.compile(rf"(?P<name>[^:]{{1,100}}?) (?:[-–|] )?(?P<bracket>[\[(])?{_TIME}(?(bracket)[\])]):")
_BOLD_LABEL = re.compile(r"(?:\*\*|__)(?P<label>[^*]{1,100}?)(?:\*\*|__)")
_LINKED_TIME = re.compile(rf"(\[{CLOCK}\])\(http[^)\s]{{1,300}}\)")
_BULLET = re.compile(r"(?:[-*•–]|>{1,2}|\d{1,5}[.)])\s++")
_HEADING = re.compile(r"#{1,6}\s|[-=*_]{3,}$")
_ESCAPE = re.compile(r"\\([-\\`*_{}\[\]()#+.!<>|~=&])")
# A role in a title block names who held it; anywhere else it is the one who speaks.
_ROLES = ("chair", "facilitator", "host", "moderator", "note taker", "organiser", "organizer", "scribe", "secretary")


@dataclass(slots=True)
class _Line:
    text: str
    label: str | None = None
    speech: str = ""
    start: str | None = None
    end: str | None = None
    marked: bool = False
    heading: bool = False


def read(source: Source) -> Iterator[Conversation]:
    texts = [unmarked(line) for line in source.lines]
    above = end_of_summary(texts)
    lines = [_parse(text) for text in texts[above:] if not is_notice(text)]
    speakers = _speakers(lines)
    first = _first_speech(lines, speakers)
    utterances = _turns(lines[first:], speakers) if speakers else _paragraphs(lines[first:])
    if any(line.start and line.start.lower().endswith(("m", "m.")) for line in lines[first:]):
        count_from_first(utterances)
    yield under_preamble(source, [*texts[:above], *(line.text for line in lines[:first])], utterances)


def unmarked(line: str) -> str:
    """The line without the escapes and time links that saving as Markdown adds."""
    return _LINKED_TIME.sub(r"\1", _ESCAPE.sub(r"\1", line.strip()))


def count_labelled(lines: list[str]) -> int:
    """How many of the lines open with a speaker's name."""
    parsed = [_parse(unmarked(line)) for line in lines]
    speakers = _speakers(parsed)
    return sum(line.label in speakers and bool(line.speech) for line in parsed)


def _parse(text: str) -> _Line:
    line = _Line(text, heading=_HEADING.match(text) is not None)
    rest = text.lstrip("# ") if line.heading else text
    if bullet := _BULLET.match(rest):
        rest = rest[bullet.end() :]
    if time := _LEADING_TIME.match(rest):
        rest = rest[time.end() :]
        line.start, line.end = time["start"], time["end"]
        if time["bracket"] or not rest:
            line.text = rest
    if line.heading or is_meet_title(text):
        return line
    if bold := _BOLD_LABEL.match(rest):
        rest = bold["label"] + (rest[bold.end() :] or ("" if ":" in bold["label"] else ":"))
    if timed := _TIME_AFTER_NAME.match(rest):
        if timed["bracket"] or looks_like_name(timed["name"]):
            rest = f"{timed['name']}: {rest[timed.end() :].lstrip()}"
            line.start, line.end = timed["start"], timed["end"]
    line.label, line.speech = split_label(rest)
    line.marked = bool(line.start or (bold and line.speech))
    if line.label and line.label[0] + line.label[-1] == "[]":
        line.label = line.label[1:-1]
    if line.label is None and time and not time["bracket"] and rest:
        line.start = line.end = None
        if time["start"].count(":") == 2:
            line.text, line.start = rest, time["start"]
    return line


def _speakers(lines: list[_Line]) -> set[str]:
    spoken = [line for line in lines if line.text and not line.heading]
    marked = (line.label for line in spoken if line.label and line.marked)
    speakers = find_speakers([line.label for line in spoken], marked=marked)
    turns = [line for line in spoken if line.label in speakers]
    labels = [line.label for line in turns]
    for line in turns[: len(_ROLES)]:
        if (line.label or "").lower() not in _ROLES:
            break
        if labels.count(line.label) == 1 and looks_like_name(line.speech) and not ends_sentence(line.speech):
            speakers.discard(line.label or "")
    # Where speech follows the name on its line, a lone `Groceries:` heads a list.
    inline = {line.label for line in turns if line.speech}
    if 2 * sum(bool(line.speech) for line in turns) > len(turns):
        speakers &= inline
    # One label in the midst of prose is a turn of phrase.
    if len(turns) == 1 and any(ends_sentence(line.text) for line in spoken[: spoken.index(turns[0])]):
        return speakers if turns[0].marked else set()
    return speakers


def _first_speech(lines: list[_Line], speakers: set[str]) -> int:
    """Where the title block ends: at the first speaker, or before that at words that someone unnamed says."""
    summary = False
    for number, line in enumerate(lines):
        if line.label in speakers or (line.start and not line.text):
            return number
        summary = summary or (bool(speakers) and is_summary_heading(line.text))
        if line.text and not line.heading and not summary:
            is_title = (line.label and is_field(line.label)) or (len(line.text) < 120 and not ends_sentence(line.text))
            if not speakers or not is_title:
                return number
    return 0


def _turns(lines: list[_Line], speakers: set[str]) -> list[Utterance]:
    turns = [Turn(None)]
    pending = None
    for line in lines:
        if line.label in speakers:
            turns.append(Turn(line.label, [line.speech], _seconds(line.start or pending), _seconds(line.end)))
            # Meet gives a time every minute or so, and it is the best there is for each turn until the next.
        elif line.start and (line.heading or not line.text):
            pending = line.start
        elif line.start:
            turns.append(Turn(turns[-1].speaker, [line.text], _seconds(line.start), _seconds(line.end)))
        elif line.text and not line.heading:
            turns[-1].lines.append(line.text)
    return [turn.utterance() for turn in turns]


def _paragraphs(lines: list[_Line]) -> list[Utterance]:
    utterances: list[Utterance] = []
    pending = None
    for _, paragraph in groupby(lines, key=lambda line: bool(line.text or line.start)):
        fragments = []
        for line in paragraph:
            pending = line.start or pending
            text = line.text.lstrip("#=*_- ") if line.heading else line.text
            if text and not (line.heading and line.start):
                fragments.append(Utterance(None, text, _seconds(pending), _seconds(line.end)))
        utterances += join_fragments(fragments)
    return utterances


def _seconds(clock: str | None) -> float | None:
    return seconds(clock) if clock else None
