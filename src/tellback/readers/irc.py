"""IRC logs from any client or meeting bot: some kind of time, then `<nick>` and the message."""

import re
from collections.abc import Iterator

from tellback.conversation import Conversation
from tellback.readers.dates import find_day
from tellback.readers.preamble import under_preamble
from tellback.readers.source import Source
from tellback.readers.times import count_from_first, moment, seconds
from tellback.readers.turns import Turn

_STAMP = re.compile(
    r"[\[(]?(?:[\w,./ -]{3,24}?[ T])??(?P<time>\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?)"
    r"(?:\.\d{1,6})?(?:Z|[+-]\d\d:?\d\d| UTC)?[\])]?\s*+"
)
_NICK = r"[@+%~&! ]?(?P<nick>[^\s<>@/][^<>\s@]{0,60}(?: [^<>\s@=]{1,30}){0,2})"
_MESSAGE = re.compile(rf"<{_NICK} ?>:?(?:\s++|$)")
_COLUMNS = re.compile(r"[@+%~&]?(?P<nick>[\w\[\]{}|^`\\][\w\[\]{}|^`\\.-]{0,40})\t")  # WeeChat
_ACTION = re.compile(r"\*\s+(?=(?P<nick>[^\s*]{1,60}) )")
_EVENT = re.compile(
    r"\b(?:has (?:joined|left|quit|kicked|changed)|(?:is|are) now known as|sets? (?:channel )?mode|Now talking"
    r"|Topic (?:for|is|set)|gives (?:channel|voice)|was kicked|changes topic|Disconnected)\b"
)
_NOTICE = re.compile(r"-!-|\*\*\*|---?\s|-->|<--|===|=!=|[→←⇐⇒—•]|\*{4} \w+ LOGGING|Session \w+:|-\S+- ")
_FORMATTING = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]")
_MEETING_BOT = re.compile(r"meet(?:ing)?bot|meetingology|zodbot|rrsagent|zakim|trackbot|openstack|opendevmeet", re.I)


def recognises(source: Source) -> bool:
    lines = [_split(line) for line in source.head]
    bracketed = sum(_MESSAGE.match(rest) is not None for _, rest in lines)
    notices = sum(bool(_NOTICE.match(rest) or _EVENT.search(rest)) for _, rest in lines)
    in_columns = sum(bool(stamp and stamp[0].endswith("\t") and _COLUMNS.match(rest)) for stamp, rest in lines)
    if in_columns and find_day(source.head[0]):
        return 2 * (in_columns + notices) > len(lines)
    # A busy channel's log may open with hundreds of joins.
    return (bracketed > 0 and 2 * (bracketed + notices) >= len(lines)) or notices > max(0.9 * len(lines), 100)


def read(source: Source) -> Iterator[Conversation]:
    preamble: list[str] = []
    turns: list[Turn] = []
    day = None
    lines = preamble
    for line in source.lines:
        stamp, rest = _split(line)
        said = _MESSAGE.match(rest) or (stamp and _COLUMNS.match(rest))
        if stamp and not said and not _EVENT.search(rest[:200]):
            said = _ACTION.match(rest)
        if said:
            speaker, text = said["nick"], rest[said.end() :]
            if re.search("bridge|relay", speaker, re.IGNORECASE) and (relayed := _MESSAGE.match(text)):
                speaker, text = relayed["nick"], text[relayed.end() :]
            turn = Turn(speaker, lines := [text])
            day = (stamp and len(stamp[0]) > 14 and find_day(stamp[0])) or day
            if stamp and day:
                turn.sent = moment(day, stamp["time"])
            elif stamp:
                turn.start = seconds(stamp["time"], time_of_day=True)
            turns += [] if _MEETING_BOT.fullmatch(speaker) else [turn]
        elif stamp or _NOTICE.match(rest) or (rest.startswith("* ") and _EVENT.search(rest[:200])):
            day = (None if stamp else find_day(rest)) or day
        else:
            lines.append(rest)
    utterances = [turn.utterance() for turn in turns]
    count_from_first(utterances)
    yield under_preamble(source, preamble, utterances)


def _split(line: str) -> tuple[re.Match[str] | None, str]:
    line = _FORMATTING.sub("", line).strip()
    stamp = None if _NOTICE.match(line) else _STAMP.match(line)
    return stamp, line[stamp.end() :] if stamp else line
