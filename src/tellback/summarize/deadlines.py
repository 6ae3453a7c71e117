"""A deadline as a date, only where the words can mean just one day."""

import re
from contextlib import suppress
from datetime import date, timedelta

from text_to_num import alpha2digit

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = tuple("january february march april may june july august september october november december".split())
_PADDING = re.compile(
    r"\b(?:by|on|at|the|of|for|end|day|close|later|first thing|latest|eod|noon|midday|lunchtime|"
    r"morning|afternoon|evening|night|\d{1,2}(?:[:.]\d\d)? ?[ap]m)\b|[,.]"
)
_HALF_A_YEAR = timedelta(days=183)


def due_date(due: str | None, spoken_on: str | None) -> str | None:
    """People mean different days by "next Friday", and by "Friday" on a Friday, so those get no date."""
    if not due or not spoken_on:
        return None
    try:
        today = date.fromisoformat(spoken_on[:10])
    except ValueError:
        return None
    phrase = re.sub(r"this (?:morning|afternoon|evening)|tonight|end of (?:the )?day$", "today", due.lower())
    day = _day(list(dict.fromkeys(_PADDING.sub(" ", alpha2digit(phrase, "en", threshold=0)).split())), today)
    return day.isoformat() if day else None


def _day(parts: list[str], today: date) -> date | None:
    match parts:
        case ["today"]:
            return today
        case ["tomorrow"]:
            return today + timedelta(days=1)
        case [weekday] | ["this", weekday] if weekday in _WEEKDAYS:
            ahead = _WEEKDAYS.index(weekday) - today.weekday()
            return today + timedelta(days=ahead % 7) if ahead and (ahead > 0 or len(parts) == 1) else None
        case [first, second] if first in _MONTHS or second in _MONTHS:
            month, number = (first, second) if first in _MONTHS else (second, first)
            for year in (today.year, today.year + 1):
                with suppress(ValueError):
                    day = date(year, _MONTHS.index(month) + 1, int(re.sub(r"(st|nd|rd|th)$", "", number)))
                    if today <= day <= today + _HALF_A_YEAR:
                        return day
    return None
