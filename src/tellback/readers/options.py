"""The options that every way of reading takes."""

import datetime
import warnings
from collections.abc import Callable, Mapping
from typing import TypedDict

from tellback.errors import InputError

DATE_ORDERS = ("dmy", "mdy", "ymd")


class ReadingOptions(TypedDict, total=False):
    """Keyword options of `read`, `read_all` and `read_bytes`. None always means the default."""

    format: str | None  # a key of FORMATS; by default it is recognised from the content
    channel: str | None  # the title or id of the one conversation wanted
    since: datetime.date | str | None  # the first day wanted
    until: datetime.date | str | None  # the last day wanted
    rename: Mapping[str, str] | None  # speakers' new names, by their names in the file
    date_order: str | None  # one of DATE_ORDERS, for dates such as 3/4/25
    encoding: str | None  # by default it is detected
    on_notice: Callable[[str], None] | None  # told what was assumed or left out; by default a ReadingWarning
    on_error: Callable[[InputError], None] | None  # told of a bad JSON Lines record, which is then skipped


class ReadingWarning(UserWarning):
    """Something was assumed about a file, or left out of it."""


def notify(options: ReadingOptions, message: str) -> None:
    if on_notice := options.get("on_notice"):
        on_notice(message)
    else:
        warnings.warn(message, ReadingWarning, stacklevel=2)
