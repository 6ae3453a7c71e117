"""A line with a name and a time, and the speech under it: Teams, Otter, Zoom's saved captions, pasted chat."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tellback.conversation import Conversation
from tellback.readers.dates import NUMERIC_DATE, find_day
from tellback.readers.labels import could_be_handle, is_field, looks_like_name
from tellback.readers.plain import count_labelled, unmarked
from tellback.readers.preamble import LONGEST_TITLE_BLOCK, end_of_summary, is_notice, is_summary_heading, under_preamble
from tellback.readers.source import Source
from tellback.readers.times import CLOCK, count_from_first, seconds
from tellback.readers.turns import Turn, ends_sentence

_NAME = r"(?P<name>[^\s:](?:[^:\n]{0,98}?[^\s:])??)"
_TIME = rf"(?P<time>{CLOCK})(?: ?[-–] ?{CLOCK})?"
_LONGEST_HEADER = 160


@dataclass(frozen=True)
class _Layout:
    """A form of header. A `loose` one could be a line of speech, so its name has to look like a name."""

    pattern: re.Pattern[str]
    loose: bool = False
    time_of_day: bool = False
    lines: int = 1


_LAYOUTS = (
    _Layout(re.compile(rf"\[(?P<name>.{{1,100}})\]\s+{_TIME}"), time_of_day=True),
    _Layout(re.compile(rf"{_NAME}, \[{NUMERIC_DATE},? {_TIME}\]"), time_of_day=True),
    _Layout(re.compile(rf"{_NAME}(?:\s{{2,9}}|\t){_TIME}")),
    _Layout(re.compile(rf"{_NAME}:?\s+[\[(]{_TIME}[\])]:?")),
    _Layout(re.compile(rf"[\[(]{_TIME}[\])]\s+(?:[-–] )?{_NAME}:?"), loose=True),
    _Layout(re.compile(rf"@?{_TIME}\s+(?:[-–|] )?{_NAME}"), loose=True),
    _Layout(re.compile(rf"{_NAME}:?\s(?:[-–—|•] )?(?:(?:Today|Yesterday) at )?{_TIME}"), loose=True),
    _Layout(re.compile(rf"{_NAME}\n{_TIME}"), loose=True, lines=2),
    _Layout(re.compile(rf"{_TIME}\n{_NAME}"), loose=True, lines=2),
)
_HOLDS_TIME = re.compile(r"\d:\d\d")
# Teams spells the time out for screen readers, and copying its transcript pane brings that along.
_SPELT_TIME = re.compile(r"(?:\d+ hours? )?\d+ minutes?(?: \d+ seconds?)?")


def recognises(source: Source) -> bool:
    lines = _prepared(source.head)
    layout, headers = _headers(lines)
    first = min(headers, default=len(lines))
    above = count_labelled(lines[end_of_summary(lines) : first])
    is_mostly_above = first > max(LONGEST_TITLE_BLOCK, len(lines) / 2) and not any(
        map(is_summary_heading, lines[:first])
    )
    if first >= len(lines) - 1 or above > len(headers) or is_mostly_above:
        return False
    labelled = count_labelled([lines[number] for number in range(first, len(lines)) if number not in headers])
    if len(headers) == 1:
        return not (above or (labelled and (layout.loose or labelled > 2)) or any(map(ends_sentence, lines[:first])))
    return labelled < len(headers) * (1 if layout.loose else 3) and 40 * len(headers) > len(lines) - first


def read(source: Source) -> Iterator[Conversation]:
    lines = _prepared(source.lines)
    layout, headers = _headers(lines)
    if not headers:
        raise source.error("no line holds just a name and a time. Leave out --from, or name another format.")
    first = min(headers)
    turns: list[Turn] = []
    for number in range(first, len(lines)):
        if header := headers.get(number):
            turns.append(Turn(header["name"], start=seconds(header["time"], time_of_day=layout.time_of_day)))
        elif not (layout.lines == 2 and number - 1 in headers):
            turns[-1].lines.append(lines[number])
    utterances = [turn.utterance(separator=" ") for turn in turns]
    if layout.time_of_day or not headers[first]["time"][-1].isdigit():
        count_from_first(utterances)
    yield under_preamble(source, lines[:first], utterances)


def _prepared(lines: list[str]) -> list[str]:
    bare = (unmarked(line) for line in lines)
    bare = (_without_markup(line) if len(line) < _LONGEST_HEADER else line for line in bare)
    return [line for line in bare if line and not is_notice(line)]


def _without_markup(line: str) -> str:
    if _SPELT_TIME.match(line) and (clock := re.fullmatch(rf"{_SPELT_TIME.pattern}\s*({CLOCK})", line)):
        return clock[1]
    is_header = _HOLDS_TIME.search(line) or line.startswith("**")
    return line.replace("**", "").lstrip("# ") if is_header and not re.match(r"#\w", line) else line


def _headers(lines: list[str]) -> tuple[_Layout, dict[int, re.Match[str]]]:
    """The layout that most headers have, and those headers by line number."""
    above = end_of_summary(lines)
    timed = [n for n in range(above, len(lines)) if len(lines[n]) < _LONGEST_HEADER and _HOLDS_TIME.search(lines[n])]
    found = [(layout, _matching(layout, lines, timed)) for layout in _LAYOUTS]
    # A loose layout also fits speech that ends in a time, so it has to fit far more lines to win.
    return max(found, key=lambda pair: len(pair[1]) * (0.6 if pair[0].loose else 1))


def _matching(layout: _Layout, lines: list[str], timed: list[int]) -> dict[int, re.Match[str]]:
    starts = timed if layout.lines == 1 else sorted({start for n in timed for start in (max(n - 1, 0), n)})
    matches = {n: m for n in starts if (m := layout.pattern.fullmatch("\n".join(lines[n : n + layout.lines])))}
    counts = Counter(match["name"] for match in matches.values())
    if layout.time_of_day:
        return matches  # no speech is set out with such brackets
    names = {name for name in counts if not (is_field(name) or find_day(name))}
    names = {name for name in names if looks_like_name(name) or could_be_handle(name) or counts[name] > 2}
    if layout.loose:
        names = {name for name in names if looks_like_name(name) and (counts[name] > 1 or not ends_sentence(name))}
        if not any(counts[name] > 1 or " " in name for name in names) and len(names) < 2:
            return {}
    return {number: match for number, match in matches.items() if match["name"] in names}
