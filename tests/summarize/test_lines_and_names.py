import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tellback import Conversation, Utterance
from tellback.structure.lines import split_lines, spoken_words
from tellback.summarize.cast import Cast, Roster
from tellback.summarize.pronouns import fill_pronouns


def cast_of(*turns):
    lines = [Utterance(*turn) for turn in turns]
    return Cast(lines, Roster(Conversation("", lines).speakers))


def test_fillers_and_stutters_go_but_real_repeats_stay():
    spoken = spoken_words("Um, the the T_V_ is {vocalsound} very very big, uh, two two")
    assert " ".join(spoken) == "the TV is very very big, two two"


def test_cues_of_one_speaker_join_and_keep_their_origins():
    cues = [("Ann", "We move the", 0, 1), ("Ann", "release.", 1, 2), ("Bo", "Um.", 2, 3), ("Bo", "Fine.", 30, 31)]
    lines = split_lines(Conversation("", [Utterance(*cue) for cue in cues]))
    assert [line.text for line in lines.conversation.utterances] == ["We move the release.", "Fine."]
    assert lines.origins == [[0, 1], [3]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["word", "end.", "so", "comma,", "長" * 140, "x" * 400]), max_size=300))
def test_no_text_is_lost_and_every_line_fits(words):
    text = " ".join(words)
    lines = split_lines(Conversation("", [Utterance(None, text)])).conversation.utterances
    assert "".join(line.text for line in lines).replace(" ", "") == "".join(words)
    assert all(0 < len(line.text.encode()) <= 640 and len(line.text.split()) <= 64 for line in lines)


def test_names_come_back_as_the_file_gave_them():
    cast = cast_of(("Halloran, Bex", "Hi."), ("SPEAKER_00", "Bex, can you ask Casey?"))
    assert cast.hide("Bex, can you ask Casey?") == "Morgan, can you ask Casey?"
    assert cast.reveal("Riley asked Morgan about Casey.") == "SPEAKER_00 asked Halloran, Bex about Casey."


def test_a_first_name_that_two_people_share_names_neither():
    cast = cast_of(("Sam Patel", "Hi."), ("Sam Jones", "Hi."))
    assert cast.hide("Sam said Sam Jones would.") == "Sam said Morgan would."


@pytest.mark.parametrize(
    ("speaker", "text", "hidden"),
    [
        ("Will Ames", "Will you ask Will?", "Will you ask Casey?"),
        ("May", "May left in May, on May 3.", "Casey left in May, on May 3."),
        ("Sam Patel", "Sam knows Sam Jones.", "Casey knows Sam Jones."),
        ("Dr David Blaney", "David works at Trinity Saint David.", "Casey works at Trinity Saint David."),
        ("Marketing Expert", "Marketing is hard.", "Marketing is hard."),
        ("kleber", "ask kleber", "ask Casey"),
        ("Tom", "thanks tom, see tom.example/Tom", "thanks Casey, see tom.example/Tom"),
    ],
)
def test_only_real_mentions_are_hidden(speaker, text, hidden):
    assert cast_of((speaker, text)).hide(text) == hidden


def test_nobody_is_named_where_the_file_names_nobody():
    cast = cast_of((None, "Hello."))
    assert cast.reveal("Casey said that the roof leaks.") == "The roof leaks."
    assert cast.reveal("Casey thinks it is for Casey.") == "Someone thinks it is for someone."


def test_more_speakers_than_aliases_stay_apart():
    names = [f"P{number}" for number in range(70)]
    cast = cast_of(*((name, "Hi.") for name in names))
    assert [cast.reveal(cast.aliases[name]) for name in names] == names


def test_a_pronoun_is_used_only_for_a_name_that_settles_it():
    cast, summary = cast_of(("Ann Lee", "Hi."), ("Xq", "Hi.")), "Casey^ lost Casey` keys. Morgan^ lost Morgan` hat."
    assert cast.reveal(fill_pronouns(summary, cast, {"Ann": "she"})) == "She lost her keys. Xq lost Xq's hat."
