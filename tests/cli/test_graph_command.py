import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tellback.cli import main

CHAT = [{"speaker": "Ann", "text": "Who pays?"}, {"speaker": "Bob", "text": "I will pay the rent."}]


def graph(*arguments):
    return CliRunner().invoke(main, ["graph", *map(str, arguments)])


@pytest.fixture
def chats(tmp_path):
    path = tmp_path / "chats.jsonl"
    records = [{"id": "one", "utterances": CHAT}, {"id": "empty", "utterances": []}, {"id": "two", "utterances": CHAT}]
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_json_lines_give_one_object_a_line(chats):
    records = [json.loads(line) for line in graph(chats, "-f", "json").stdout.splitlines()]
    assert [record["id"] for record in records] == ["one", "empty", "two"]
    assert [(link["source"], link["target"]) for link in records[0]["links"]] == [(0, 1)]
    assert [(t["who"], t["modality"], t["what"]) for t in records[0]["triples"]] == [("Bob", "will", "the rent")]


@pytest.mark.parametrize("format", ["svg", "graphml"])
def test_the_extension_chooses_the_format(chats, format):
    output = chats.with_suffix(f".{format}")
    assert graph(chats, "--channel", "two", "-o", output).exit_code == 0
    assert ElementTree.parse(output).getroot().tag.endswith(format)


@pytest.mark.parametrize(
    ("name", "message"), [("a.svg", "--channel"), ("a.png", "names no format"), ("chats.jsonl", "overwrite the input")]
)
def test_refusals_say_why_and_write_nothing(chats, name, message):
    before = chats.read_bytes()
    result = graph(chats, "-o", chats.with_name(name))
    assert result.exit_code == 1
    assert message in result.stderr
    assert (list(chats.parent.iterdir()), chats.read_bytes()) == ([chats], before)
