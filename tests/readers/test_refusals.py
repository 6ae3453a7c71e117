"""Files that cannot be read get one message with the cause, and limits hold."""

import gzip
import io

import docx
import pytest
from reading_helpers import SAMPLES, read_text, said, zipped

from tellback.errors import InputError
from tellback.readers import MAX_FILE_BYTES, MAX_NESTING, archives, opening, read

REFUSED = {
    "blank": (b" \r\n\n", "empty"),
    "only a byte-order mark": (b"\xef\xbb\xbf", "empty"),
    "only notices": (b"14/03/2025, 21:05 - Ada: <Media omitted>", "empty of speech"),
    "only a header row": (b"speaker,text\n", "empty of speech"),
    "captions without cues": (b"WEBVTT\n\n", "no caption"),
    "cut-off captions": (b"WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nHi\n\n00:00:03.000 --> 00:0", "cut off"),
    "an impossible time": (b"WEBVTT\n\n00:00:61.000 --> 00:00:62.000\nHi", "more than 59"),
    "cut-off csv": (b'speaker,text\nAda,"Is the', "quotation mark"),
    "cut-off zip": ((SAMPLES / "slack_export.zip").read_bytes()[:700], "cut off"),
    "a damaged document": (zipped({"[Content_Types].xml": "<", "word/document.xml": "<"}), "Word document is damaged"),
    "a spreadsheet": (zipped({"xl/workbook.xml": "<a/>"}), "as CSV"),
    "mp3": (b"ID3\4\0\0\0\0\0\0" + bytes(range(256)), "MP3 audio.*Whisper"),
    "pdf": (b"%PDF-1.7\n1 0 obj", "PDF"),
    "noise": (bytes(range(256)) * 4, "binary"),
    "html": (b"<!DOCTYPE html><p>Ada: Hi", "HTML"),
    "other json": (b'{"name": "tellback"}', "JSON is in an unknown format"),
    "misshapen json": (b'{"segments": [{"start": 1}]}', "'text' is missing"),
    "nested json": (b"[" * (MAX_NESTING + 1) + b"]" * (MAX_NESTING + 1), "nested deeper"),
    "bottomless json": (b"[" * 100_000, "nested deeper"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusal(case):
    data, cause = REFUSED[case]
    with pytest.raises(InputError, match=f"^upload: .*{cause}"):
        read_text(data, "upload")


def test_paths_that_are_no_transcript(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "absent.vtt")
    with pytest.raises(InputError, match="not a Slack export"):
        read(tmp_path)


def test_a_file_past_the_limit(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.write(b"Ada: Hello\n" * 1000)
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MB"):
        read(tmp_path / "huge.txt")


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lambda data: zipped({"_chat.txt": data}),
        lambda data: zipped({"[Content_Types].xml": "", "word/document.xml": data}),
        lambda data: zipped({"vans/2025-03-04.json": data}),
    ],
)
def test_an_archive_that_unpacks_past_the_limit(pack, monkeypatch):
    for module in (archives, opening):
        monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_text(pack(b"Ada: Hello\n" * 100_000))


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("Zoë: It’s £40", "cp1252"),
        ("Søren: Hi", "cp1252"),
        ("Иван: Привет, как дела?", "cp1251"),
        ("Łucja: Zażółć gęślą jaźń", "cp1250"),
        ("Renée: Hi", "utf-16-le"),
        ("BMW Team: Hi", "utf-16-le"),
    ],
)
def test_encodings(line, encoding):
    assert said(f"{line}\nBen: Yes".encode(encoding))[0] == tuple(line.split(": "))


def test_an_option_names_the_encoding():
    assert said("Zoë: Hi".encode("cp850"), encoding="cp850") == [("Zoë", "Hi")]
    with pytest.raises(InputError, match="cannot be read as utf-8"):
        read_text("Zoë: Hi".encode("cp850"), encoding="utf-8")


def test_an_accent_far_into_a_file_is_still_utf_8():
    assert said("Ada: " + "word " * 60_000 + "\nZoë: Hi")[-1] == ("Zoë", "Hi")


def test_a_word_document_with_a_heading_and_a_table():
    document = docx.Document()
    document.add_heading("Van club")
    for row, cells in zip(document.add_table(2, 2).rows, [("Speaker", "Text"), ("Ada", "Hi,\nall")], strict=True):
        row.cells[0].text, row.cells[1].text = cells
    document.save(saved := io.BytesIO())
    assert said(saved.getvalue()) == [("Ada", "Hi, all")]
