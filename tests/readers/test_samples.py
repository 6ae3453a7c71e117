"""The synthetic samples against their model-labelled readings, as they are and as people save them again."""

import gzip
import unicodedata

import pytest
from reading_helpers import EXPECTED, SAMPLES, read_one, said, turns

from tellback.errors import InputError
from tellback.readers import read
from tellback.writers import json_line

READABLE = [name for name, reading in EXPECTED.items() if "turns" in reading]
TEXTS = [name for name in READABLE if not name.endswith(("zip", "docx", "folder", "1252.srt", "utf16.txt"))]
RESAVED = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blank lines around": lambda text: f"\n\n{text}\n \n".encode(),
    "no-break spaces": lambda text: text.replace("e ", "e\xa0").encode() if "From " not in text else text.encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def expected_turns(name):
    return [tuple(turn) for turn in EXPECTED[name]["turns"]]


@pytest.mark.parametrize("name", READABLE)
def test_sample(name):
    conversation = read(SAMPLES / name, on_notice=lambda notice: None)
    assert turns(conversation) == expected_turns(name)
    assert conversation.speakers == EXPECTED[name]["speakers"]
    assert read_one(json_line(conversation.to_dict())) == conversation


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - READABLE))
def test_sample_to_refuse(name):
    with pytest.raises(InputError) as refusal:
        read(SAMPLES / name)
    assert EXPECTED[name]["error"].lower() in str(refusal.value).partition(name)[2].lower()


@pytest.mark.parametrize("name", TEXTS)
def test_sample_saved_again_under_a_meaningless_name(name):
    text = (SAMPLES / name).read_text(encoding="utf-8-sig")
    for way, save in RESAVED.items():
        assert said(save(text), "download") == expected_turns(name), way
