"""Whatever is said comes back whole, and whatever is damaged is read or refused but never crashes."""

import csv
import html
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading_helpers import EXPECTED, SAMPLES, read_text, said, turns

from tellback.conversation import Conversation, Utterance
from tellback.errors import InputError
from tellback.minutes import Item, Minutes
from tellback.readers import FORMATS
from tellback.writers import render

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
NAMES = st.sampled_from(["Ada", "Ben Ito", "Voss, Cy", "李明", "Zoë (she/her)", "Speaker 2", "Dr. O'Neil"])
WORDS = st.sampled_from(
    ["van", "Yes.", "9:30", "plan:", "R&D", '"so"', "é", "👍", "40", "a,b", "-", "https://a.example/"]
)
SPEECH = st.lists(WORDS, max_size=8).map(lambda words: " ".join(["we", *words]))
TALK = st.lists(st.tuples(NAMES, SPEECH), min_size=2, max_size=8)


def lines(template, opening=""):
    return lambda talk: (
        opening
        + "".join(
            template.format(n=n, name=name, text=text, escaped=html.escape(text))
            for n, (name, text) in enumerate(talk, 1)
        )
    )


def as_csv(talk):
    table = io.StringIO()
    csv.writer(table).writerows([("Text", "Speaker"), *((text, name) for name, text in talk)])
    return table.getvalue()


LAYOUTS = {
    "plain": lines("{name}: {text}\n"),
    "zoom": lines("{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {escaped}\n\n", "WEBVTT\n\n"),
    "teams": lines("00:00:0{n}.000 --> 00:00:0{n}.900\n<v {name}>{escaped}</v>\n\n", "WEBVTT\n\n"),
    "srt": lines("{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{name}: {text}\r\n\r\n"),
    "otter": lines("{name}  0:0{n}\n{text}\n\n"),
    "zoom chat": lines("00:00:0{n}\t{name}:\t{text}\r\n"),
    "whatsapp": lines("14/03/2025, 21:0{n} - {name}: {text}\n"),
    "irc": lines("21:0{n} <{name}> {text}\n"),
    "mail": lines(
        'From a Tue Mar  4 09:00:00 2025\nFrom: "{name}" <a@example.org>\nSubject: Van\n\n{text}\n\n',
    ),
    "csv": as_csv,
    "whisperx": lambda talk: {"segments": [{"speaker": name, "text": text} for name, text in talk]},
    "messages": lambda talk: [{"role": "user", "name": name, "content": text} for name, text in talk],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@seeded
@given(talk=TALK)
def test_speech_survives_every_layout(layout, talk):
    assert said(LAYOUTS[layout](talk)) == turns(Conversation("", [Utterance(*turn) for turn in talk]))


def assert_read_or_refused(data, **options):
    try:
        conversations = read_text(data, "upload", **options)
    except InputError as refusal:
        assert str(refusal).startswith("upload")
        return
    for conversation in conversations:
        count = len(conversation.utterances)
        assert all(u.reply_to is None or u.reply_to < count for u in conversation.utterances)
        assert render(Minutes(conversation, decisions=[Item("x", list(range(count)))]), "text")


@pytest.mark.parametrize("name", [name for name in EXPECTED if (SAMPLES / name).is_file()])
@settings(seeded, max_examples=20)
@given(at=st.floats(0, 1), cut=st.sampled_from([0, 1, 9, 10**6]), noise=st.binary(max_size=3))
def test_damaged_samples(name, at, cut, noise):
    data = (SAMPLES / name).read_bytes()
    position = int(at * len(data))
    assert_read_or_refused(data[:position] + noise + data[position + cut :])


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".json") and "refuse" not in name])
@seeded
@given(data=st.data(), value=st.sampled_from([None, 7, -1e300, "x", "", [], {}, [3], {"a": 1}, True, "\ud83d"]))
def test_json_with_one_wrong_value(name, data, value):
    node = root = json.loads((SAMPLES / name).read_bytes())
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5))):
            break
        node = node[key]
    node[key] = value
    assert_read_or_refused(root)


@pytest.mark.parametrize("format", FORMATS)
def test_any_sample_under_any_format_option(format):
    for name in EXPECTED:
        if (SAMPLES / name).is_file():
            assert_read_or_refused((SAMPLES / name).read_bytes(), format=format)
