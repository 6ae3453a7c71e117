"""Dates as transcripts write them."""

import datetime
import re
from collections.abc import Collection
from itertools import pairwise

from tellback.readers.options import DATE_ORDERS
from tellback.readers.source import Source

NUMERIC_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_CERTAIN_DATES = [
    re.compile(rf"(?<![\d:]){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}",
        rf"\b{_MONTH} {_DAY},? (?:[\d:]{{8}} )?{_YEAR}",
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?=[-_]\d{{4}})",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<day>1[3-9]|[23]\d)[-/](?P<month>\d\d?)[-/]{_YEAR}",
        rf"(?P<month>\d\d?)[-/](?P<day>1[3-9]|[23]\d)[-/]{_YEAR}",
    )
]
_ORDER_NAMES = {"dmy": "day/month/year", "mdy": "month/day/year", "ymd": "year/month/day"}
_BUDDHIST_ERA = 543


def find_day(*texts: str) -> str | None:
    """The first date in the texts that can be read in only one way, in ISO 8601."""
    for text in texts:
        for pattern in _CERTAIN_DATES:
            if match := pattern.search(text[:300]):
                month = match["month"][:3].lower()
                number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
                if day := _date(int(match["year"]), number, int(match["day"])):
                    return day.isoformat()
    return None


def resolve_days(source: Source, written: Collection[str], *, likely: str = "dmy") -> dict[str, str]:
    """ISO days for a file's numeric dates. The whole file settles their order, or the user is told what was assumed."""
    given = source.options.get("date_order")
    readings = {}
    for order in [given] if given else sorted(DATE_ORDERS, key=lambda order: order != likely):
        days = [day for date in written if (day := _read_date(date, order))]
        if len(days) == len(written):
            readings[order] = days
    if not readings:
        raise source.error(
            f"its dates, such as {next(iter(written))}, are not all real dates in one order of day, month and year. "
            "Correct them, or check --date-order."
        )
    if len(readings) > 1 and all(len(re.split(r"\D", date)[0]) < 4 for date in written):
        # Two-digit years come first in so few places that it takes the option to read them so.
        readings.pop("ymd", None)
        if all("." in date for date in written) and "dmy" in readings:
            readings.pop("mdy", None)
    order = min(readings, key=lambda order: sum(abs((b - a).days) for a, b in pairwise(readings[order])))
    if any(days != readings[order] for days in readings.values()):
        source.notify(
            f"dates such as {next(iter(written))} can be read two ways and were read as {_ORDER_NAMES[order]}. "
            "Give --date-order dmy or mdy to be sure."
        )
    return {date: day.isoformat() for date, day in zip(written, readings[order], strict=True)}


def _read_date(written: str, order: str) -> datetime.date | None:
    numbers = re.findall(r"\d+", written)
    fields = dict(zip("ymd" if len(numbers[0]) == 4 else order, map(int, numbers), strict=True))
    year = fields["y"]
    year += 2000 if year < 100 else -_BUDDHIST_ERA if year > 2400 else 0
    return _date(year, fields["m"], fields["d"])


def _date(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None
