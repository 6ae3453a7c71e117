"""Plain or Markdown text: `Name: speech` lines as Google Meet and people write them, or prose that names nobody."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, groupby, islice, takewhile

from tellback.conversation import Conversation, Utterance
from tellback.readers.labels import find_speakers, is_field, looks_like_name, split_label
from tellback.readers.preamble import (
    LONGEST_TITLE_BLOCK,
    end_of_summary,
    is_meet_title,
    is_notice,
    is_summary_heading,
    under_preamble,
)
from tellback.readers.source import Source
from tellback.readers.times import CLOCK, count_from_first, seconds
from tellback.readers.turns import Turn, ends_sentence, join_fragments

_TIME = rf"(?P<start>{CLOCK})(?: ?(?:-->|->|[-–]) ?(?P<end>{CLOCK}))?"
_LEADING_TIME = re.compile(rf"(?P<bracket>[\[(])?{_TIME}(?(bracket)[\])]:?|(?=\s|$))\s*+(?:[-–|]\s++)?")
_TIME_AFTER_NAME = re.compile(
    rf"(?P<name>[^:]{{1,100}}?) (?:[-–|] )?(?P<bracket>[\[(])?{_TIME}(?(bracket)[\])]):(?!\d)"
)
_BOLD_LABEL = re.compile(r"(?:\*\*|__)(?P<label>[^*]{1,100}?)(?:\*\*|__)")
_LINKED_TIME = re.compile(rf"(\[{CLOCK}\])\(http[^)\s]{{1,300}}\)")
_BULLET = re.compile(r"(?:[-*•–]|>{1,2}|\d{1,5}[.)])\s++")
_HEADING = re.compile(r"#{1,6}\s|[-=*_]{3,}$")
_ESCAPE = re.compile(r"\\([-\\`*_{}\[\]()#+.!<>|~=&])")
# A role in a title block names who held it; anywhere else it is the one who speaks.
_ROLES = ("chair", "facilitator", "host", "moderator", "note taker", "organiser", "organizer", "scribe", "secretary")
_TITLE_FIELD = re.compile(r"(?:meeting )?(?:date|attendees|participants|present|location|duration)\b", re.IGNORECASE)


@dataclass(slots=True)
class _Line:
    text: str
    label: str | None = None
    speech: str = ""
    start: str | None = None
    end: str | None = None
    marked: bool = False
    heading: bool = False
    bulleted: bool = False


def recognises(source: Source) -> bool:
    """Text that is nothing else is plain text."""
    return True


def read(source: Source) -> Iterator[Conversation]:
    texts = [unmarked(line) for line in source.lines]
    above = end_of_summary(texts)
    lines = [_parse(text) for text in texts[above:] if not is_notice(text)]
    _mark_title_block(lines)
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
        rest, line.bulleted = rest[bullet.end() :], True
    if time := _LEADING_TIME.match(rest):
        rest = rest[time.end() :]
        line.start, line.end = time["start"], time["end"]
        if time["bracket"] or not rest:
            line.text = rest
    if line.heading:
        return line
    if bold := _BOLD_LABEL.match(rest):
        rest = bold["label"] + (rest[bold.end() :] or ("" if ":" in bold["label"] else ":"))
    if (timed := _TIME_AFTER_NAME.match(rest)) and (timed["bracket"] or looks_like_name(timed["name"])):
        rest = f"{timed['name']}: {rest[timed.end() :].lstrip()}"
        line.start, line.end = timed["start"], timed["end"]
    line.label, line.speech = split_label(rest)
    line.marked = bool(line.start or (bold and line.speech))
    if line.label is None and time and not time["bracket"] and rest:
        line.start = line.end = None
        if time["start"].count(":") == 2:
            line.text, line.start = rest, time["start"]
    return line


def _mark_title_block(lines: list[_Line]) -> None:
    """Take the labels off opening lines such as `Chair: Ada` or `Project: Vans`, where they are no one's turn."""
    counts = Counter(line.label for line in lines)
    opening = list(islice(dropwhile(lambda line: not line.text, lines), LONGEST_TITLE_BLOCK))
    block = list(takewhile(lambda line: line.text, opening))
    is_set_apart = len(block) < len(opening) - 1 and any(_TITLE_FIELD.match(line.label or "") for line in block)
    for number, line in enumerate(opening):
        if line.label is None or is_field(line.label):
            continue
        is_role = line.label.lower() in _ROLES and looks_like_name(line.speech)
        is_detail = counts[line.label] == 1 and (is_role or (is_set_apart and number < len(block)))
        if not is_meet_title(line.text) and (not is_detail or ends_sentence(line.speech)):
            return
        line.label, line.heading = None, True


def _speakers(lines: list[_Line]) -> set[str]:
    spoken = [line for line in lines if line.text and not line.heading]
    marked = (line.label for line in spoken if line.label and line.marked)
    speakers = find_speakers([line.label for line in spoken], marked=marked)
    turns = [line for line in spoken if line.label in speakers]
    # Where speech follows the name on its line, a lone `Groceries:` heads a list.
    if 2 * len(inline := [line.label for line in turns if line.speech]) > len(turns):
        speakers &= set(inline)
    # And where turns have no bullets, `- Milk: two pints` is an entry in one.
    if len(unbulleted := [line.label for line in turns if not line.bulleted]) > 1 and not turns[0].bulleted:
        speakers &= set(unbulleted)
    # One label in the midst of prose is a turn of phrase.
    if len(turns) == 1 and any(ends_sentence(line.text) for line in spoken[: spoken.index(turns[0])]):
        return speakers if turns[0].marked else set()
    return speakers


def _first_speech(lines: list[_Line], speakers: set[str]) -> int:
    """Where the title block ends: at the first speaker, or before that at words that someone unnamed says."""
    summary = False
    unpunctuated = []
    for number, line in enumerate(lines):
        if line.label in speakers or (line.start and not line.text):
            return number
        summary = summary or (bool(speakers) and is_summary_heading(line.text))
        if line.text and not line.heading and not summary:
            is_title = (line.label and is_field(line.label)) or (len(line.text) < 120 and not ends_sentence(line.text))
            if not speakers or not is_title:
                return number
            if not line.label:
                unpunctuated.append(number)
            if len(unpunctuated) > LONGEST_TITLE_BLOCK // 2:
                return unpunctuated[0]
    return 0


def _turns(lines: list[_Line], speakers: set[str]) -> list[Utterance]:
    turns = [Turn(None)]
    pending = None
    for line in lines:
        if line.label in speakers:
            turns.append(Turn(line.label, [line.speech], _seconds(line.start or pending), _seconds(line.end)))
        elif line.start and (line.heading or not line.text):
            # Meet gives a time every minute or so, which is the best there is for each turn until the next.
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
            if not line.heading:
                fragments.append(Utterance(None, line.text, _seconds(pending), _seconds(line.end)))
        utterances += join_fragments(fragments)
    return utterances


def _seconds(clock: str | None) -> float | None:
    return seconds(clock) if clock else None
