import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tellback.conversation import Conversation, Utterance
from tellback.research.corruptions import corrupt
from tellback.research.labels import refer, resolve, restored, stored
from tellback.research.pronoun_marks import learn_pronouns, mark_pronouns
from tellback.summarize.cast import Cast, Roster
from tellback.summarize.drafts import Draft
from tellback.summarize.pronouns import fill_pronouns

SAID = [Utterance("Ann Lee", "The venue wants 300 more."), Utterance("Tom", "I'll ring the café tomorrow.")]
CAST = Cast(SAID, Roster(Conversation("", SAID).speakers))
PIECES = ["Ann Lee", "Tom", "the venue", "The venue wants", "Ring the café", "300", " ", ".", "É", "ß", "{", "}", "1"]


def test_names_and_copied_words_become_references():
    text = "Ann Lee said the venue wants 300 more, so Tom will ring the café."
    assert refer(text, SAID) == "{0} said {0:0-24^}, so {1} will {1:5-18}."


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_comes_back_from_its_references(text):
    assert resolve(refer(text, SAID), SAID) == text


@pytest.mark.parametrize("text", ["Use {1} here", "Use {7:0-3^} here", "{Tom}"])
def test_text_that_looks_like_a_reference_comes_back(text):
    assert resolve(refer(text, SAID), SAID) == text


def test_a_stored_item_holds_none_of_the_passage():
    draft = Draft("actions", "Ring the café", (1, 0), "Tom", "tomorrow")
    item = stored(draft, SAID)
    assert item == {"kind": "actions", "text": "{1:5-18^}", "owner": "{1}", "due": "{1:19-27}", "evidence": [1, 0]}
    assert restored(item, SAID) == draft


def test_a_corruption_changes_the_owner_or_the_polarity():
    draft = Draft("actions", "Say it is booked", (1,), "Tom").reworded(CAST.hide_name)
    made = {corrupt(draft, [], CAST.hide_lines(SAID), random.Random(seed)).reworded(CAST.reveal) for seed in range(20)}
    assert {(false.owner, false.text) for false in made} == {("Ann Lee", draft.text), ("Tom", "Say it is not booked")}


def test_marked_pronouns_follow_the_speakers_names():
    summary, pronouns = "Tom will ring. He says his phone works.", {"Ann": "she", "Tom": "he"}
    marked = mark_pronouns(CAST.hide(summary), CAST, pronouns)
    assert CAST.reveal(fill_pronouns(marked, CAST, pronouns)) == summary
    assert CAST.reveal(fill_pronouns(marked, CAST, {"Tom": "she"})) == "Tom will ring. She says her phone works."


@pytest.mark.parametrize(("count", "pronoun"), [(1, None), (2, "she")])
def test_two_summaries_settle_an_unlisted_name(count, pronoun):
    record = {"utterances": [{"speaker": "Zorvath", "text": "Hi."}], "summaries": ["Zorvath lost her keys."]}
    assert learn_pronouns([record] * count).get("Zorvath") == pronoun
