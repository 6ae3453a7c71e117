"""A corpus's upstream files: downloaded, or a copy that the user has."""

import json
import shutil
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

from tqdm import tqdm

from tellback.errors import InputError
from tellback.research.corpora import read_text

_TIMEOUT_SECONDS = 60
_TAR_ENDINGS = (".tar", ".tgz", ".tar.gz")


class Upstream:
    """Files found by the end of their path, however deep an archive has put them."""

    def __init__(self, folders: Iterable[Path]) -> None:
        paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
        # Archives made on a Mac hold a "._" twin of each file.
        self._paths = sorted(path for path in paths if not path.name.startswith("._"))
        self._by_name: dict[str, list[Path]] = {}
        for path in self._paths:
            self._by_name.setdefault(path.name, []).append(path)

    def all(self, pattern: str) -> list[Path]:
        return [path for path in self._paths if path.match(pattern)]

    def find(self, *endings: str) -> Path | None:
        """The file for the first of `endings` that any has. Of several, the least deep."""
        for ending in endings:
            if paths := [path for path in self._by_name.get(PurePosixPath(ending).name, []) if path.match(ending)]:
                return min(paths, key=lambda path: len(path.parts))
        return None

    def splits(self, **endings: Iterable[str]) -> dict[str, Path]:
        """The file of each split that is there."""
        return {split: path for split, names in endings.items() if (path := self.find(*names))}


def read_json(path: Path) -> Any:
    return json.loads(read_text(path))


def download(url: str, folder: Path) -> Path:
    path = folder / unquote(PurePosixPath(urlsplit(url).path).name)
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
            with tqdm.wrapattr(file, "write", total=response.length, desc=path.name, disable=None) as counted:
                shutil.copyfileobj(response, counted)
            if response.length:
                raise ConnectionError(f"the last {response.length} bytes never came")
    except (OSError, HTTPException) as error:
        raise InputError(
            f"{url}: cannot be downloaded ({error}). Fetch it yourself and give it with --from."
        ) from error
    return path


def unpack(source: Path, scratch: Path) -> Path:
    """A folder that holds the files of `source`, which is a folder, an archive or one file."""
    if source.is_dir():
        return source
    import py7zr

    scratch.mkdir()
    try:
        if source.suffix == ".7z":
            py7zr.unpack_7zarchive(source, scratch)
        elif source.suffix == ".zip":
            shutil.unpack_archive(source, scratch)
        elif source.name.endswith(_TAR_ENDINGS):
            shutil.unpack_archive(source, scratch, filter="data")
        else:
            shutil.copy(source, scratch)
    except Exception as error:  # Each format and each compression method has errors of its own.
        raise InputError(f"{source}: cannot be unpacked ({error}). Download it again.") from error
    return scratch
