"""Minutes out: to the terminal, as documents to send, or as data."""

from tellback.writers.files import check_destination, write_atomically
from tellback.writers.formats import FORMATS, format_of, render, render_all
from tellback.writers.safe_text import json_line, printable

__all__ = [
    "FORMATS",
    "check_destination",
    "format_of",
    "json_line",
    "printable",
    "render",
    "render_all",
    "write_atomically",
]
