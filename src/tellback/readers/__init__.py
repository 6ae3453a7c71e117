"""Transcripts and chat exports in, conversations out. The format is recognised from the content."""

from tellback.readers.archives import is_export_folder
from tellback.readers.formats import FORMATS
from tellback.readers.limits import MAX_FILE_BYTES, MAX_NESTING, MAX_RECORD_BYTES, MAX_UNPACKED_BYTES
from tellback.readers.options import ReadingOptions, ReadingWarning
from tellback.readers.reading import read, read_all, read_bytes
from tellback.readers.saved_minutes import load_all_minutes, load_minutes, minutes_from_dict

__all__ = [
    "FORMATS",
    "MAX_FILE_BYTES",
    "MAX_NESTING",
    "MAX_RECORD_BYTES",
    "MAX_UNPACKED_BYTES",
    "ReadingOptions",
    "ReadingWarning",
    "is_export_folder",
    "load_all_minutes",
    "load_minutes",
    "minutes_from_dict",
    "read",
    "read_all",
    "read_bytes",
]
