"""The rules, on trees written out as word/TAG/head/relation."""

import pytest

from tellback.action_graph import action_graph
from tellback.conversation import Conversation, Link, Triple, Utterance
from tellback.structure.addressees import addressees_by_turn
from tellback.structure.antecedents import Antecedents
from tellback.structure.subjects import Voice
from tellback.structure.tree import Word, annotate
from tellback.structure.triples import extract_triples

UPOS = {
    "NNP": "PROPN",
    "NN": "NOUN",
    "PR": "PRON",
    "WP": "PRON",
    "VB": "VERB",
    "IMP": "VERB",
    "MD": "AUX",
    ".": "PUNCT",
}


def tree(written):
    texts, tags, heads, relations = zip(*(word.split("/") for word in written.split()), strict=True)
    sentence = [Word(text, text.lower()) for text in texts]
    full = [f"{next((upos for start, upos in UPOS.items() if tag.startswith(start)), 'X')} {tag}" for tag in tags]
    annotate(sentence, full, list(map(int, heads)), relations)
    return sentence


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "Tom/NNP/4/nsubj will/MD/4/aux not/RB/4/advmod go/VB/0/root to/IN/6/case Paris/NNP/4/obl",
            [("Tom", "go to", "Paris", True, "will")],
        ),
        (
            "Tom/NNP/2/nsubj has/VBZ/0/root to/TO/4/mark pay/VB/2/xcomp rent/NN/4/obj",
            [("Tom", "pay", "rent", False, "must")],
        ),
        (
            "Tom/NNP/4/nsubj does/VBZ/4/aux not/RB/4/advmod have/VB/0/root to/TO/6/mark pay/VB/4/xcomp",
            [("Tom", "pay", "", True, "need")],
        ),
        (
            "Tom/NNP/4/nsubj can/MD/4/aux not/RB/4/advmod call/VB/0/root or/CC/6/cc write/VB/4/conj",
            [("Tom", "call", "", True, "can"), ("Tom", "write", "", True, "can")],
        ),
        (
            "Tom/NNP/4/nsubj did/VBD/4/aux not/RB/4/advmod call/VB/0/root but/CC/6/cc wrote/VBD/4/conj",
            [("Tom", "call", "", True, None), ("Tom", "wrote", "", False, None)],
        ),
        (
            "If/IN/3/mark Tom/NNP/3/nsubj pays/VBZ/6/advcl Ann/NNP/6/nsubj is/VBZ/6/cop glad/JJ/0/root",
            [("Tom", "pays", "", False, "if"), ("Ann", "is", "glad", False, None)],
        ),
        (
            "Ann/NNP/2/nsubj doubts/VBZ/0/root Tom/NNP/4/nsubj paid/VBD/2/ccomp",
            [("Ann", "doubts", "Tom paid", False, None)],
        ),
        (
            "the/DT/2/det man/NN/0/root who/WP/4/nsubj paid/VBD/2/acl:relcl",
            [("the man", "paid", "", False, None)],
        ),
        ("Did/VBD/3/aux Tom/NNP/3/nsubj pay/VB/0/root", []),
        ("Tom/NNP/2/nsubj paid/VBD/0/root ?/./2/punct", []),
        ("He/PRP/2/nsubj paid/VBD/0/root", []),
        ("Her/PRP$/2/nmod:poss boss/NN/3/nsubj paid/VBD/0/root", []),
        ("Call/IMP/0/root Ann/NNP/1/obj", [("Hearer", "call", "Ann", False, "should")]),
        ("Missed/VBD/0/root lunch/NN/1/obj", [("Speaker", "missed", "lunch", False, None)]),
        ("Sounded/VBD/0/root good/JJ/1/xcomp", []),
        ("Let/IMP/0/root us/PRP/1/obj eat/VB/1/xcomp", [("Group", "eat", "", False, "should")]),
        ("Thank/IMP/0/root you/PRP/1/obj", []),
    ],
)
def test_triples(written, expected):
    found = extract_triples(tree(written), Voice("Speaker", "Hearer", "Group"), 3)
    assert list(found) == [Triple(*slots, 3) for slots in expected]


def referents(*written):
    antecedents, sentences = Antecedents(), [tree(sentence) for sentence in written]
    for sentence in sentences:
        antecedents.resolve(sentence)
    return [word.referent for word in sentences[-1] if word.upos == "PRON"]


def test_pronouns_go_to_the_one_candidate_that_fits():
    met = "Kim/NNP/2/nsubj met/VBD/0/root the/DT/4/det waitress/NN/2/obj"
    assert referents(met, "He/PRP/2/nsubj likes/VBZ/0/root her/PRP/2/obj") == ["Kim", "the waitress"]


def test_an_object_is_not_its_own_subject():
    assert referents("Kim/NNP/2/nsubj saw/VBD/0/root him/PRP/2/obj") == [None]


def test_equal_candidates_leave_a_pronoun_unresolved():
    both = "Kim/NNP/4/nsubj and/CC/3/cc Sam/NNP/1/conj came/VBD/0/root"
    assert referents(both, "She/PRP/2/nsubj left/VBD/0/root") == [None]
    assert referents(both, "They/PRP/2/nsubj left/VBD/0/root") == ["Kim and Sam"]


def addressed(speakers, links=(), replies=None):
    utterances = [Utterance(name, "", reply_to=(replies or {}).get(index)) for index, name in enumerate(speakers)]
    return [found.name for found in addressees_by_turn(Conversation("c", utterances), links)]


def test_two_people_address_each_other():
    assert addressed("AAB") == ["B", "B", "A"]


def test_in_a_group_links_outweigh_the_neighbouring_turn():
    links = [Link(0, 1, "comment"), Link(0, 2, "question-answer-pair")]
    assert addressed("ABCB", links)[2] == "A"
    assert addressed("ABCB", [Link(0, 2, "comment")])[2] is None
    assert addressed("ABCB")[2] == "B"
    assert addressed("ABCA")[2] is None
    assert addressed("ABCB", replies={2: 0})[2] == "A"


def test_a_monologue_and_unnamed_speakers_have_no_addressee():
    assert addressed("AA") == [None, None]
    assert addressed([None, None]) == [None, None]


def test_the_graph_has_a_node_for_each_string_with_stance_in_the_verb():
    triples = [
        Triple("Tom", "call", "Ann", True, "will", 0),
        Triple("Ann", "is", "late", True, None, 1),
        Triple("Ann", "left", "", False, None, 1),
        Triple("Tom", "call", "Ann", True, "will", 2),
    ]
    nodes, edges = action_graph(triples)
    assert nodes == ["Tom", "will not call", "Ann", "is not", "late", "left"]
    assert edges == [(0, 1), (1, 2), (2, 3), (3, 4), (2, 5)]
    assert action_graph([]) == ([], [])
