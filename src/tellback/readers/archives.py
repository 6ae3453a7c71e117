"""Zip files and folders: a Word document, a Slack export, or transcripts packed together."""

import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from tellback.errors import InputError
from tellback.readers.limits import MAX_UNPACKED_BYTES, check_size
from tellback.readers.options import ReadingOptions
from tellback.readers.source import Source
from tellback.readers.word import document_text

_SLACK_DAY = re.compile(r"(?:.*/)?\d{4}-\d\d-\d\d\.json")
_WHATSAPP_CHAT = re.compile(r"(?:.*/)?(?:_chat|[^/]*WhatsApp[^/]*)\.txt")
_TRANSCRIPT_SUFFIXES = (".txt", ".md", ".vtt", ".srt", ".json", ".csv", ".tsv", ".log", ".eml", ".mbox")
_DAY_FILES = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].json"


@dataclass
class Export:
    """The many files of a Slack export, by their paths inside it. Each is loaded only when asked for."""

    name: str
    sizes: dict[str, int]
    load: Callable[[str], bytes]
    options: ReadingOptions

    def day_files(self) -> list[str]:
        return sorted(filter(_SLACK_DAY.fullmatch, self.sizes))

    def sources(self, members: Collection[str]) -> Iterator[Source]:
        size = sum(self.sizes[member] for member in members)
        check_size(self.name, size, MAX_UNPACKED_BYTES, what="its unpacked text")
        return (Source(f"{self.name}/{member}", self.load(member), self.options) for member in members)


def is_export_folder(path: str | Path) -> bool:
    """Whether this folder is a Slack export, and so one input and not a batch of them."""
    folder = Path(path)
    has_index = any((folder / name).is_file() for name in ("users.json", "channels.json"))
    return has_index and any(folder.glob(f"*/{_DAY_FILES}"))


def folder_export(folder: Path, options: ReadingOptions) -> Export:
    if not is_export_folder(folder):
        raise InputError(
            f"{folder}: this folder is not a Slack export, which has users.json and a folder for each channel. "
            "Give the export's top folder, or one file."
        )
    files = [*folder.glob("*.json"), *folder.glob(f"*/{_DAY_FILES}")]
    sizes = {file.relative_to(folder).as_posix(): file.stat().st_size for file in files}
    return Export(str(folder), sizes, lambda member: _read_file(folder / member), options)


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the file's permissions.") from error


def unpack(stream: IO[bytes], name: str, options: ReadingOptions) -> Iterator[Source | Export]:
    damaged = InputError(f"{name}: the zip or Word file is cut off, damaged or encrypted. Download it again.")
    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise damaged from error

    def load(member: str) -> bytes:
        try:
            with archive.open(member) as file:
                # Asking for the declared size keeps a member that lies about it from being unpacked whole.
                return file.read(sizes[member] + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
            raise damaged from error

    sizes = {entry.filename: entry.file_size for entry in archive.infolist() if not _is_hidden(entry.filename)}
    export = Export(name, sizes, load, options)
    if "[Content_Types].xml" in sizes and any(member.startswith("word/") for member in sizes):
        check_size(name, sum(entry.file_size for entry in archive.infolist()), MAX_UNPACKED_BYTES, what="its content")
        yield Source(name, document_text(stream, name).encode(), options | {"encoding": "utf-8"})
    elif export.day_files():
        yield export
    elif members := _transcripts(sizes):
        for source in export.sources(members):
            yield Source(name, source.data, options) if len(members) == 1 else source
    else:
        raise InputError(
            f"{name}: this binary file is a zip archive or an office document with no transcript in it. "
            "Save a spreadsheet as CSV and a document as DOCX or text, or unpack the archive."
        )


def _transcripts(members: Collection[str]) -> list[str]:
    """A WhatsApp chat without the files sent in it, or else every text file."""
    chats = sorted(filter(_WHATSAPP_CHAT.fullmatch, members))
    return chats or sorted(member for member in members if member.lower().endswith(_TRANSCRIPT_SUFFIXES))


def _is_hidden(member: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(member).parts)
