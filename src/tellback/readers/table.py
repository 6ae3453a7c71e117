"""CSV and TSV, with whatever separator, title rows and column names a spreadsheet left in them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import product, zip_longest

from tellback.conversation import Conversation
from tellback.readers.columns import conversations, find_columns
from tellback.readers.limits import MAX_FILE_BYTES
from tellback.readers.plain import count_labelled
from tellback.readers.source import Source, beginning
from tellback.readers.times import CLOCK
from tellback.readers.turns import ends_sentence

_SEPARATORS = ("\t", ",", ";", "|")
_HEADER_ROWS = 20


def recognises(source: Source) -> bool:
    if _find_header(source):
        return True
    return source.name.lower().endswith((".csv", ".tsv")) and (
        "\t" in source.head[0] or 2 * count_labelled(source.head) < len(source.head)
    )


def read(source: Source) -> Iterator[Conversation]:
    if found := _find_header(source):
        separator, names = found
        # Rows above the header are titles, which need not be valid CSV.
        first = next(n for n, line in enumerate(source.lines) if _cells(beginning(line), separator) == names)
        header, *rows = _rows(source, first, separator)
    else:
        separator = max(_SEPARATORS, key=lambda each: sum(each in line for line in source.head))
        header, rows = _name_columns(source, [row for row in _rows(source, 0, separator) if "".join(row).strip()])
    rows = [row for row in rows if row != header and "".join(row).strip("-:| ")]
    width = max(position for position, name in enumerate(header) if name.strip()) + 1
    for row in rows:
        if "".join(row[width:]).strip():
            _rejoin_text(source, row, find_columns(header)["text"], width, separator)
    yield from conversations(source, header, rows)


def _find_header(source: Source) -> tuple[str, list[str]] | None:
    """The separator and the cells of the early row that names most columns, the text among them."""
    best, most = None, 1
    for line, separator in product(source.head[:_HEADER_ROWS], _SEPARATORS):
        names = _cells(line, separator)
        columns = find_columns(names) if len(names) > most else {}
        is_wordy = any(
            len(name.split()) > 5 or ": " in name or (len(name) > 5 and ends_sentence(name)) for name in names
        )
        if "text" in columns and len(columns) > most and not is_wordy:
            best, most = (separator, names), len(columns)
    return best


def _name_columns(source: Source, rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """A header for a table whose own is missing or unknown, going by what the columns hold."""
    columns = list(zip_longest(*rows[len(rows) > 1 : 200], fillvalue=""))
    timed = [
        n for n, cells in enumerate(columns) if all(re.fullmatch(rf"{CLOCK}|", cell) for cell in cells) and any(cells)
    ]
    worded = [n for n, cells in enumerate(columns) if any(map(str.isalpha, "".join(cells))) and n not in timed]
    text = max(worded, key=lambda n: sum(len(cell.split()) + ends_sentence(cell) for cell in columns[n]), default=0)
    named = [n for n in worded if n != text and all(len(cell.split()) < 6 for cell in columns[n])]
    if len(named) != 1:
        raise source.error(
            'no row names its columns in a way that is known. Put "speaker" and "text" above them, '
            'and "start" above any times.'
        )
    roles = {text: "text", named[0]: "speaker", **dict(zip(timed, ("start", "end"), strict=False))}
    first = [*rows[0], *[""] * len(columns)]
    is_row = first[named[0]] in columns[named[0]] or ends_sentence(first[text]) or len(first[text].split()) > 3
    has_header = len(rows) > 1 and not (is_row or any(re.fullmatch(CLOCK, first[n]) for n in timed))
    source.notify(
        f"took column {named[0] + 1} for the speaker and column {text + 1} for the text"
        f'{", under a header row" * has_header}. If that is wrong, head them "speaker" and "text".'
    )
    return [roles.get(n, "other") for n in range(len(columns))], rows[has_header:]


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _rows(source: Source, first: int, separator: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    lines = source.lines[first:]
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        if separator in "\t|":
            # Most programs never quote in TSV, so there a quotation mark is just a character.
            return [line.split(separator) for line in lines]
        raise source.error(
            f"a quotation mark is not closed or not doubled, by line {first + reader.line_num}. "
            "The file may be cut off. Correct it, or save it again from a spreadsheet."
        ) from error


def _rejoin_text(source: Source, row: list[str], text: int, width: int, separator: str) -> None:
    """A row typed by hand has separators in its text and no quotation marks around it."""
    if text != width - 1:
        raise source.error(
            f'the row "{separator.join(row)[:60]}" has more cells than there are columns. '
            "Put its text in quotation marks."
        )
    row[text:] = [f"{separator} ".join(row[text:]).rstrip(f"{separator} ")]
