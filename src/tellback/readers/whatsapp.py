"""WhatsApp's chat export, from iOS or Android, in any of the phone's languages."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tellback.conversation import Conversation
from tellback.readers.dates import NUMERIC_DATE, resolve_days
from tellback.readers.plain import count_labelled
from tellback.readers.preamble import under_preamble
from tellback.readers.source import Source
from tellback.readers.turns import Turn
from tellback.readers.whatsapp_notices import is_notice_without_sender, spoken

_DATE = rf"(?P<date>{NUMERIC_DATE})\.?"
_TIME = r"(?P<time>[^\d\[\]]{0,14}?\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?[^\d\[\]:,-]{0,18}?)"
_HEADERS = (
    re.compile(rf"{_DATE}{_TIME}\s[-–]\s"),  # Android
    re.compile(rf"\[{_DATE}{_TIME}\]\s"),  # iOS
    re.compile(rf"\[{_TIME}, {_DATE}\]\s"),  # copied from WhatsApp Web
    re.compile(rf"{_DATE}{_TIME}:\s"),  # iOS, in old exports
    re.compile(rf"{_DATE}(?P<time>[ T]\d\d?:\d\d(?::\d\d)?(?:\s[AP]M)?)\s(?=[^:]{{1,60}}: )"),  # other chat logs
)
_OPENING_MARKS = "\u200e\u202a\u202b\u202c"
_AFTERNOON = re.compile(
    r"p\.?\s?m|nachm|abends|mittags|afternoon|evening|tarde|noche|noite|下午|晚上|傍晚|中午|午後|오후|م|μ\.?μ|ÖS|\bCH\b"
    r"|\bPTG\b|दोपहर|शाम",
    re.IGNORECASE,
)
_MORNING = re.compile(
    r"a\.?\s?m|vorm|morgens|morning|mañana|manhã|madrugada|上午|凌晨|清晨|早上|午前|오전|ص|π\.?μ|ÖÖ|\bSA\b|\bPG\b|सुबह",
    re.IGNORECASE,
)
_NIGHT = re.compile(r"night|nachts|रात", re.IGNORECASE)
_TITLE = re.compile(
    r"WhatsApp.Chat (?:with|mit|-) (.+)|(?:Chat de|Conversa do|Discussion) WhatsApp (?:con|com|avec) (.+)"
)


def recognises(source: Source) -> bool:
    return _layout(source) is not None


def read(source: Source) -> Iterator[Conversation]:
    layout = _layout(source)
    if layout is None:
        raise source.error("no line opens with a date and a time, as WhatsApp's do. Name another format.")
    preamble: list[str] = []
    turns: list[Turn] = []
    stamps: list[tuple[str, str]] = []
    lines = preamble
    for line in source.lines:
        bare = _without_marks(line)
        if not (header := layout.match(bare)):
            lines.append(line)
            continue
        name, colon, text = f"{bare[header.end() :]} ".partition(": ")
        lines = [text[:-1]]
        if colon and not is_notice_without_sender(name):
            turns.append(Turn(name, lines))
            stamps.append((header["date"], header["time"]))
    written = dict.fromkeys(date for date, _ in stamps)
    is_american = bool(stamps) and "/" in stamps[0][0] and stamps[0][1].endswith(("AM", "PM"))
    days = resolve_days(source, written, likely="mdy" if is_american else "dmy")
    utterances = [turn.utterance() for turn in turns]
    for utterance, (date, time) in zip(utterances, stamps, strict=True):
        utterance.text, utterance.sent = spoken(utterance.text), f"{days[date]}T{_clock(time)}"
    conversation = under_preamble(source, preamble, utterances)
    if named := _TITLE.fullmatch(conversation.id):
        conversation.title = named[1] or named[2]
    yield conversation


def _without_marks(line: str) -> str:
    """Right-to-left marks stand even inside a date. A left-to-right one after the name marks a notice, and stays."""
    return line.replace("\u200f", "").replace("\u061c", "").lstrip(_OPENING_MARKS)


def _layout(source: Source) -> re.Pattern[str] | None:
    """The form of the first header. Any other form in the file is a message that someone pasted."""
    for line in source.head[:8]:
        bare = _without_marks(line)
        for layout in _HEADERS:
            # A title such as `4/3/2025 10:00 - Weekly sync` has the form of a header too.
            if layout.match(bare) and _names_senders(layout, source.head):
                return layout
    return None


def _names_senders(layout: re.Pattern[str], lines: list[str]) -> bool:
    bare = [_without_marks(line) for line in lines]
    rests = [line[header.end() :] for line in bare if (header := layout.match(line))]
    if len(rests) == 1 and count_labelled(lines) > 2:
        return False
    return len(rests) > 2 or any(": " in rest or "WhatsApp" in rest for rest in rests)


@lru_cache(maxsize=2**17)
def _clock(time: str) -> str:
    hour, minute, second = [*map(int, re.findall(r"\d+", time)), 0][:3]
    if _AFTERNOON.search(time) or (_NIGHT.search(time) and 6 <= hour < 12):
        hour = hour % 12 + 12
    elif _MORNING.search(time) or _NIGHT.search(time):
        hour %= 12
    if hour > 24 or minute > 59 or second > 59:
        raise ValueError(f"{time.strip(', ')} is not a time of day")
    return f"{hour % 24:02}:{minute:02}:{second:02}"
