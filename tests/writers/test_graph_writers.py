import json
from xml.etree import ElementTree

import pytest

from tellback.conversation import Conversation, Link, Structure, Triple, Utterance
from tellback.errors import InputError
from tellback.writers.graph import render_graph

MARKUP = "<script>alert(1)</script> & so on"
CONVERSATION = Conversation(
    "c",
    [Utterance("Zoë", "Who pays?"), Utterance(None, f"{MARKUP}\x00\ud83d"), Utterance("Tom", "I won't pay the rent.")],
)
STRUCTURE = Structure(
    [Link(0, 1, "comment"), Link(0, 2, "question-answer-pair")], [Triple("Tom", "pay", "the rent", True, "will", 2)]
)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def pictures(conversation, structure):
    """The texts of the discourse picture and of the action picture, without their headings."""
    drawings = ElementTree.fromstring(render_graph(conversation, structure, "svg")).findall("{*}g/{*}g")
    return [texts(ElementTree.tostring(drawing)) for drawing in drawings]


def test_json_is_one_line_in_the_documented_shape():
    line = render_graph(CONVERSATION, STRUCTURE, "json")
    record = json.loads(line)
    assert line.count(b"\n") == 1
    assert Conversation.from_dict(record) == CONVERSATION
    assert record["links"][1] == {"source": 0, "target": 2, "relation": "question-answer-pair"}
    assert record["triples"] == [
        {"who": "Tom", "doing": "pay", "what": "the rent", "negated": True, "modality": "will", "utterance": 2}
    ]


def test_graphml_holds_both_graphs_and_declares_its_keys():
    root = ElementTree.fromstring(render_graph(CONVERSATION, STRUCTURE, "graphml"))
    labels = {node.get("id"): node.findtext("{*}data[@key='node-label']") for node in root.findall(".//{*}node")}
    edges = [(labels[edge.get("source")], labels[edge.get("target")]) for edge in root.findall(".//{*}edge")]
    assert edges == [
        ("Who pays?", MARKUP),
        ("Who pays?", "I won't pay the rent."),
        ("Tom", "will not pay"),
        ("will not pay", "the rent"),
        ("will not pay", "I won't pay the rent."),
    ]
    assert {data.get("key") for data in root.findall(".//{*}data")} <= {key.get("id") for key in root.findall("{*}key")}


def test_the_picture_is_both_pictures_and_markup_stays_text():
    discourse, actions = pictures(CONVERSATION, STRUCTURE)
    assert {"0. Zoë", MARKUP, "question-answer-pair"} <= set(discourse)
    assert actions == ["Tom", "will not pay", "2", "the rent"]


def test_a_long_utterance_is_wrapped_whole():
    text = "word " * 300 + "x" * 200
    (_, *lines), _ = pictures(Conversation("c", [Utterance("Tom", text)]), Structure())
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(len, lines)) < 70


def test_an_empty_conversation_is_drawn():
    assert "No actions were found." in texts(render_graph(Conversation("c", []), Structure(), "svg"))


def test_an_unknown_format_gets_the_known_ones():
    with pytest.raises(InputError, match="json, svg, graphml"):
        render_graph(CONVERSATION, STRUCTURE, "png")
