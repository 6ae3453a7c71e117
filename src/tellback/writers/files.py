"""Writing a file so that nothing is lost: all of it or none, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from tellback.errors import InputError

_Path = str | os.PathLike[str]


def check_destination(path: _Path, *, inputs: Iterable[_Path] = ()) -> None:
    """Raise if `path` cannot or must not be written. Worth calling before slow work, too."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"{path}: this is a folder. Give the name of a file to write.")
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {Path(path).parent} does not exist. Create it, or write elsewhere.")
    for source in map(Path, inputs) if target.exists() else ():
        if source.exists() and (target.samefile(source) or target.is_relative_to(source.resolve())):
            raise InputError(f"{path}: writing here would overwrite the input. Choose another name.")


def write_atomically(path: _Path, data: bytes | Iterable[bytes], *, inputs: Iterable[_Path] = ()) -> None:
    """Write beside `path`, then rename. If anything fails, what was there before is untouched."""
    chunks = [data] if isinstance(data, bytes) else data
    try:
        if Path(path).is_char_device() or Path(path).is_fifo():
            with Path(path).open("wb") as device:
                device.writelines(chunks)
        else:
            check_destination(path, inputs=inputs)
            _replace(Path(os.path.realpath(path)), chunks)
    except OSError as error:
        raise InputError(f"{path}: it cannot be written ({error.strerror}). Choose another place.") from error


def _replace(target: Path, chunks: Iterable[bytes]) -> None:
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
