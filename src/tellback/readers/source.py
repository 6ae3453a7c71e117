"""One input in memory, and the views of it that readers share: text, lines and JSON."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any

from tellback.conversation import Conversation, Utterance
from tellback.errors import InputError
from tellback.readers.limits import MAX_NESTING
from tellback.readers.loose_json import is_nested_too_deep, opens_like_json, parse_json
from tellback.readers.options import ReadingOptions, notify

# What Windows and macOS save text in. With every known code page on offer, short files are misjudged.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman"),
    *("cp932", "cp949", "gb18030", "big5"),
)
# IRC and terminals colour text with these control codes, which would pass for binary data.
_WITHOUT_STYLE_CODES = bytes.maketrans(b"\x02\x03\x0f\x16\x1b\x1d\x1f", b" " * 7)
_FENCED = re.compile(r"\s*+```\w*+ *\n(.*\n)```\s*+", re.DOTALL)
COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,32}m")
_HEAD_LINES = 400
_HEAD_WIDTH = 400


@dataclass
class Source:
    """The bytes of a file, an archive's member or a JSON Lines record. `name` is what messages call it."""

    name: str
    data: bytes
    options: ReadingOptions = field(default_factory=ReadingOptions)

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.name}: {problem}")

    def notify(self, notice: str) -> None:
        notify(self.options, f"{self.name}: {notice}")

    def conversation(
        self, utterances: list[Utterance], *, title: str | None = None, date: str | None = None
    ) -> Conversation:
        return Conversation(self.id, utterances, title, date)

    @property
    def id(self) -> str:
        """What a conversation is called that has no id of its own."""
        return stem(self.name)

    @cached_property
    def encoding(self) -> str:
        import chardet

        sample = self.data.translate(_WITHOUT_STYLE_CODES)
        encoding = (
            self.options.get("encoding")
            or chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1)["encoding"]
        )
        if encoding is None:
            raise self.error("this is binary data, not text. Give a transcript or a chat export.")
        return encoding

    @cached_property
    def text(self) -> str:
        """The text, with every kind of line end as a line feed."""
        try:
            text = self.data.decode(self.encoding)
        except (UnicodeError, LookupError) as error:
            raise self.error(f"it cannot be read as {self.encoding} text ({error}). Save it as UTF-8.") from error
        if not self.options.get("encoding") and not self.encoding.lower().startswith(("ascii", "utf")):
            self.notify(f"not UTF-8, so read as {self.encoding}. If letters look wrong, give --encoding.")
        text = COLOUR_CODE.sub("", text.lstrip("\ufeff"))
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text

    @cached_property
    def lines(self) -> list[str]:
        return [line.rstrip() for line in self.text.replace("\xa0", " ").split("\n")]

    @cached_property
    def head(self) -> list[str]:
        """The beginnings of the first lines that hold anything: enough to recognise a format by."""
        lines = self.text.lstrip().split("\n", _HEAD_LINES)[:_HEAD_LINES]
        return [beginning(line) for line in lines if line.strip()]

    @property
    def is_json(self) -> bool:
        return opens_like_json(self.text)

    @cached_property
    def json(self) -> Any:
        """The JSON value, or the list of them where several follow each other."""
        too_deep = self.error(f"its JSON is nested deeper than the limit of {MAX_NESTING} levels. No export is.")
        try:
            value = parse_json(self.text)
        except RecursionError as error:
            raise too_deep from error
        except ValueError as error:
            raise self.error(f"the JSON is cut off or damaged ({error}). Export or download it again.") from error
        if is_nested_too_deep(value):
            raise too_deep
        return value


def beginning(line: str) -> str:
    """A line as `Source.head` has it."""
    return line.lstrip()[:_HEAD_WIDTH].replace("\xa0", " ").rstrip()


def stem(path: str) -> str:
    """A file's name without its folder and extension, nor that of gzip."""
    return PurePath(path.removesuffix(".gz")).stem
