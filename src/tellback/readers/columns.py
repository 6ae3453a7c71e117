"""Rows with named columns, from a table or from JSON: which column is what, and the conversations in them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tellback.conversation import Conversation, Utterance
from tellback.readers.dates import NUMERIC_DATE, find_day, resolve_days
from tellback.readers.source import Source
from tellback.readers.times import CLOCK, moment, seconds, timestamp

# For each role, the names that its column goes by, the surest first.
_NAMES = {
    "text": "text utterance transcript transcription speech message content contents sentence dialogue dialog said "
    "whatwassaid body caption subtitle words comment statement quote line value msg "
    "nachricht texte texto mensaje testo tekst",
    "speaker": "speaker author sender participant from who person username user name character role talker spk nick "
    "saidby spokenby sprecher locuteur intervenant hablante orador spreker",
    "start": "start begin starts timecode offset onset in timestamp time datetime sent created createdat sentat ts "
    "when zeit heure hora",
    "end": "end ends stop finish out",
    "date": "date day datum fecha",
    "chat": "conversation channel chat meeting dialogue room session call",
}
_ROLE_NAMES = {role: names.split() for role, names in _NAMES.items()}
_QUALIFIER = re.compile(r"(?:name|label|id|text|body|content|time|timestamp|ms|s|secs?|seconds|milliseconds|utc)+")
_IDENTIFIER = re.compile(r"(?<!sa)id$|number$|^no$")
_NUMBER = re.compile(r"\d{1,13}(?:[.,]\d{1,20})?(?:e[+-]?\d\d?)?", re.IGNORECASE)
_CLOCK = re.compile(rf"{CLOCK}|\d+:\d\d?:\d\d?(?:[.,]\d+)?")
_MISSING = ("", "-", "n/a", "#n/a", "na", "nan", "null", "none")
_EPOCH_SECONDS = 10**9
_SLOWEST_SECONDS_A_WORD = 50


def find_columns(header: Sequence[str]) -> dict[str, int]:
    """The position of each role's column, as far as the names show it."""
    names = ["".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name[:60]).lower())) for name in header]
    columns: dict[str, int] = {}
    for role, known in _ROLE_NAMES.items():
        fits = [
            (bool(_IDENTIFIER.search(name)), rank, name != stem, position)
            for position, name in enumerate(names)
            for rank, stem in enumerate(known)
            if name.startswith(stem) and (name == stem or _QUALIFIER.fullmatch(name, len(stem)))
            if position not in columns.values() and not (role == "text" and _IDENTIFIER.search(name))
        ]
        if fits:
            columns[role] = min(fits)[-1]
    return columns


def conversations(
    source: Source, header: Sequence[str], rows: Sequence[Sequence[str]], *, title: str | None = None
) -> Iterator[Conversation]:
    columns = find_columns(header)
    rows = [row for row in rows if columns["text"] < len(row) and row[columns["text"]].strip()]

    def column(role: str) -> list[str]:
        at = columns.get(role)
        return [row[at].strip() if at is not None and at < len(row) else "" for row in rows]

    utterances = [Utterance(name or None, text) for name, text in zip(column("speaker"), column("text"), strict=True)]
    starts, ends = ([_without_digit_groups(cell) for cell in column(role)] for role in ("start", "end"))
    unit = _unit(header[columns["start"]] if "start" in columns else "", utterances, [*starts, *ends])
    _set_times(source, utterances, column("date"), starts, ends, unit)
    chats = defaultdict(list)
    for chat, utterance in zip(column("chat"), utterances, strict=True):
        chats[chat].append(utterance)
    # In a transcriber's table, `channel` is an audio channel, and each one is a side of the same call.
    if len(chats) < 2 or all(len({u.speaker for u in chat}) == 1 and name.isdigit() for name, chat in chats.items()):
        yield source.conversation(utterances, title=title)
    else:
        yield from (Conversation(name or "untitled", chat, name or None) for name, chat in chats.items())


def _set_times(
    source: Source, utterances: list[Utterance], dates: list[str], starts: list[str], ends: list[str], unit: float
) -> None:
    stamps = [f"{date} {start}".strip() for date, start in zip(dates, starts, strict=True)]
    numeric = [match[0] if (match := re.match(NUMERIC_DATE, stamp)) else None for stamp in stamps]
    days = resolve_days(source, dict.fromkeys(filter(None, numeric)))
    unread = []
    for utterance, stamp, written, start, end in zip(utterances, stamps, numeric, starts, ends, strict=True):
        day = days[written] if written else find_day(stamp) if len(stamp) > 9 else None
        if day and (iso := _iso_or_none(stamp)):
            utterance.sent = iso
        elif day:
            clock = _CLOCK.search(stamp)
            utterance.sent = moment(day, clock[0]) if clock else day
        elif _NUMBER.fullmatch(start) and _number(start) > _EPOCH_SECONDS:
            utterance.sent = timestamp(_number(start))
        else:
            utterance.start, utterance.end = _offset(start, unit), _offset(end, unit)
            if utterance.start is None and stamp.lower() not in _MISSING:
                unread.append(stamp)
    if unread:
        source.notify(f'times such as "{unread[0][:40]}" were not understood and are left out. Write them as 1:02:03.')


def _iso_or_none(stamp: str) -> str | None:
    try:
        return timestamp(stamp) if len(stamp) > len("2025-03-04") else None
    except ValueError:
        return None


def _without_digit_groups(cell: str) -> str:
    return "".join(cell.split()) if re.fullmatch(r"\d{1,3}(?:\s\d{3})+(?:[.,]\d+)?", cell) else cell


def _unit(name: str, utterances: list[Utterance], cells: list[str]) -> float:
    """Whisper's tables count milliseconds and others seconds. Only one of the two gives a human rate of speech."""
    if named := re.search(r"(?i:[\W_](ms|millisec\w*|s|sec\w*)\W*)$|[a-z](Ms)$", name[:60]):
        return 0.001 if (named[1] or named[2]).lower().startswith("m") else 1.0
    numbers = [_number(cell) for cell in cells if _NUMBER.fullmatch(cell)]
    words = sum(len(utterance.text.split()) for utterance in utterances)
    return 0.001 if numbers and max(numbers) - min(numbers) > _SLOWEST_SECONDS_A_WORD * words else 1.0


def _offset(cell: str, unit: float) -> float | None:
    cell = unicodedata.normalize("NFKC", cell).strip("[]()").removesuffix("s").strip()
    if _NUMBER.fullmatch(cell):
        return round(_number(cell) * unit, 3)
    return seconds(cell) if _CLOCK.fullmatch(cell) else None


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))
