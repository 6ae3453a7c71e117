"""Clock times as transcripts write them."""

import datetime
import re
from collections.abc import Iterable

from tellback.conversation import Utterance

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?:\s?[AaPp]\.?\s?[Mm]\b\.?)?"
_DAY_SECONDS = 86_400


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
