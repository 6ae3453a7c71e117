"""Clock times and dates as transcripts write them."""

import datetime
import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from tellback.conversation import Utterance
from tellback.readers.options import DATE_ORDERS
from tellback.readers.source import Source

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?:\s?[AaPp]\.?\s?[Mm]\b\.?)?"
NUMERIC_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}"
_DAY_SECONDS = 86_400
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


def seconds(clock: str, *, time_of_day: bool = False) -> float:
    """`1:02:03.5` in seconds. `9:15` is minutes and seconds, unless it is a time of day."""
    digits = re.split(r"[^\d:.,]", clock, maxsplit=1)[0]
    half = clock[len(digits) :].strip()[:1].lower()
    parts = [float(part) for part in digits.replace(",", ".").split(":")]
    if half or time_of_day:
        parts = [*parts, 0.0, 0.0][:3]
    if half:
        parts[0] = parts[0] % 12 + (12 if half == "p" else 0)
    return round(sum(part * 60**place for place, part in enumerate(reversed(parts))), 3)


def moment(day: str, clock: str) -> str:
    """An ISO 8601 day and a time of day, as one."""
    offset = datetime.timedelta(seconds=int(seconds(clock, time_of_day=True)))
    return (datetime.datetime.fromisoformat(day) + offset).isoformat()


def timestamp(value: str | float | None) -> str | None:
    """ISO 8601 to the second, from ISO 8601 or from seconds or milliseconds since 1970."""
    if not value:
        return None
    if isinstance(value, str):
        return datetime.datetime.fromisoformat(value).isoformat(timespec="seconds")
    since_1970 = value / 1000 if value > 10**11 else value
    return datetime.datetime.fromtimestamp(since_1970, datetime.UTC).isoformat(timespec="seconds")


def count_from_first(utterances: Iterable[Utterance]) -> None:
    """Turn starts that are times of day into seconds since the first of them, across midnight too."""
    previous, elapsed = None, 0.0
    for utterance in utterances:
        if utterance.start is not None:
            if previous is not None:
                step = utterance.start - previous
                elapsed += step + _DAY_SECONDS if step < -_DAY_SECONDS / 2 else step
            previous, utterance.start = utterance.start, max(elapsed, 0.0)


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
