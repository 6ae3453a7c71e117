"""The rules on the shipped parser's trees."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tellback.action_graph import predicate
from tellback.conversation import Conversation, Link, Utterance
from tellback.structure.actions import find_actions
from tellback.structure.syntax import SyntaxParser


@pytest.fixture(scope="module")
def actions():
    parser = SyntaxParser()

    def find(*lines, links=(), start=None):
        utterances = [Utterance(speaker or None, text, start) for speaker, text in (s.split(": ", 1) for s in lines)]
        triples = find_actions(Conversation("c", utterances), links, parser.parse)
        return [f"{triple.who} | {predicate(triple)} | {triple.what}" for triple in triples]

    return find


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I won't sign your contract.", ["Ann | will not sign | Bob's contract"]),
        ("I WILL NOT PAY THE BILL", ["Ann | will not pay | THE BILL"]),
        ("im gonna call u i cant talk now", ["Ann | will call | Bob", "Ann | can not talk | now"]),
        ("Um, I I no longer use uh Slack.", ["Ann | not use | Slack"]),
        ("I don't think we can ship on Friday.", ["Ann and others | can not ship on | Friday"]),
        ("The budget wasn't approved by Sue.", ["The budget | was not approved by | Sue"]),
        ("I'll call you when I'm ready.", ["Ann | will call | Bob", "Ann | when is | ready"]),
        ("Don't touch my stuff.", ["Bob | should not touch | Ann's stuff"]),
        ("Could you send the slides?", ["Bob | should send | the slides"]),
        ("Let me check the logs.", ["Ann | will check | the logs"]),
        ("Missed the bus", ["Ann | missed | the bus"]),
        ("Miss you!", ["Ann | miss | Bob"]),
        ("Tom pays me.", ["Tom | pays | Ann"]),
        ("I saw Tom. He lost his job.", ["Ann | saw | Tom", "Tom | lost | Tom's job"]),
        ("I bought a laptop. It is slow.", ["Ann | bought | a laptop", "a laptop | is | slow"]),
        ("The budget is late. I'll do it.", ["The budget | is | late", "Ann | will do | it"]),
        ("Did you send the report?", []),
        ("did you send the report", []),
        ("He broke the build.", []),
        ("Yeah, thank you. Sounds good.", []),
    ],
)
def test_what_one_says_to_another(actions, text, expected):
    assert actions(f"Ann: {text}", "Bob: ok") == expected


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("Carl, you broke the build.", "Carl Diaz"),
        ("You broke the build, Carl.", "Carl Diaz"),
        ("carl you broke the build", "Carl Diaz"),
        ("@Carl Diaz you broke the build", "Carl Diaz"),
        ("Hi Carl! You broke the build.", "Carl Diaz"),
        ("You broke the build.", "Bob"),
    ],
)
def test_a_call_by_name_outweighs_the_neighbouring_turns(actions, text, who):
    assert actions("Carl Diaz: Hi", "Bob: Hi", f"Ann: {text}", "Bob: Oh") == [f"{who} | broke | the build"]


@pytest.mark.parametrize("text", ["You guys broke the build.", "Bob and Carl, you broke it.", "You press the button."])
def test_a_plural_or_generic_you_is_nobody(actions, text):
    assert actions("Carl: Hi", "Bob: Hi", f"Ann: {text}", "Bob: Oh") == []


def test_an_answer_is_spoken_to_whoever_asked(actions):
    lines = "Carl: What now?", "Bob: Hi", "Ann: You should call the bank."
    assert actions(*lines, links=[Link(0, 2, "question-answer-pair")]) == ["Carl | should call | the bank"]
    assert actions(*lines) == []


def test_a_caption_that_goes_on_gives_no_order(actions):
    assert actions("Ann: What I will do is", "Ann: send the report.", "Bob: Okay.", start=1.0) == []


def test_unnamed_speakers_never_become_a_name(actions):
    found = actions(": I will send you my notes. Call me.", ": We agreed on the plan. Tom pays me.")
    assert found == ["we | agreed on | the plan", "Tom | pays | me"]


@pytest.mark.parametrize("names", [("Ann", "Bob"), ("Will", "May"), ("Zoë Ng", "Mark"), ("#Person1#", "mn015")])
def test_results_do_not_depend_on_the_names(actions, names):
    one, other = names
    found = actions(f"{one}: Will you come? I will mark the tests in May.", f"{other}: You may keep my pen.")
    assert found == [f"{one} | will mark | the tests in May", f"{one} | may keep | {other}'s pen"]


@pytest.mark.parametrize("name", ["Carl", "Will", "Rose", "Xiaoling", "Speaker 3"])
def test_a_speaker_is_spoken_of_alike_under_any_name(actions, name):
    found = actions(f"{name}: Hi", f"Bob: {name} wrote the tests. She likes them.", "Ann: Oh")
    assert found == [f"{name} | wrote | the tests", f"{name} | likes | the tests"]


WORDS = "I you he it they Ann 's n't will not said think and if to let go the dog , ? . @ :) \u200b 你好 \ud83d"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=80).map(" ".join))
def test_no_jumble_of_words_gives_an_unresolved_subject(actions, text):
    subjects = {triple.split(" | ")[0].lower() for triple in actions(f"Ann: {text}", "Bob: ok")}
    assert subjects.isdisjoint({"", "i", "you", "he", "it", "they"})
