"""How much is read before input is refused. A year of a busy group chat is about 20 MB."""

from tellback.errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 256 * MEGABYTE
MAX_UNPACKED_BYTES = 256 * MEGABYTE
MAX_RECORD_BYTES = 32 * MEGABYTE
MAX_NESTING = 200


def check_size(name: str, size: int, limit: int, *, what: str = "the file") -> None:
    if size > limit:
        raise InputError(
            f"{name}: {what} is larger than the limit of {limit // MEGABYTE} MB. "
            "Export a shorter period or fewer channels, or split it."
        )
