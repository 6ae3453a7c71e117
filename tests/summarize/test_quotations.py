"""What a quotation leaves out, where it starts and stops, and what it brings along."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tellback import Utterance
from tellback.conversation import Structure
from tellback.summarize.cast import Roster
from tellback.summarize.drafts import Draft
from tellback.summarize.endings import with_ending
from tellback.summarize.passage import Script
from tellback.summarize.quotes import quote
from tellback.summarize.speech import clauses
from tellback.summarize.trimming import trimmed
from tellback.summarize.words import words

RAMBLE = (
    "the drivers have been asking about the rota since the spring and nobody from the depot ever wrote back to them "
    "about the weekend shifts or the holiday cover or the broken heater in the yard office next to the main gate"
)


def passage(*turns):
    lines = [Utterance(*turn) for turn in turns]
    roster = Roster(list(dict.fromkeys(line.speaker for line in lines if line.speaker)))
    return Script(lines, Structure()).passage(range(len(lines)), roster)


def quoted(draft, cited, *turns, kind="notes"):
    return quote(Draft(kind, draft, cited), passage(*turns))[0]


@pytest.mark.parametrize(
    ("spoken", "shown"),
    [
        ("Yeah, so, we're - we sent the invoice to the depot, you know?", "We sent the invoice to the depot."),
        ("My worry… my worry is they don't… don't pay.", "My worry is they don't pay."),
        ("I think it's ur it's urgent, so.", "I think it's urgent."),
        ("We read all the… latest mail and, the pro- proposal and", "We read all the latest mail and the proposal."),
        ("It builds, like, if you want proof, ask Bo.", "It builds, if you want proof, ask Bo."),
        ("We have a full agenda, and… So, yeah.", "We have a full agenda."),
        ("We left it at the, you know,", "We left it at the …"),
        ("* the van is back", "The van is back"),
        ("And so far it holds.", "So far it holds."),
    ],
)
def test_debris_goes(spoken, shown):
    assert trimmed(spoken) == shown


@pytest.mark.parametrize(
    "spoken",
    [
        "It is on Tuesday, I mean, Wednesday.",
        "It affects all of… most of the vans.",
        "I don't… this is really an edge case.",
        "You could… have a second van.",
        "The code is two four two four.",
        "It is, sort of, finished.",
        "If you want to, call me.",
        "When you know the date, book it.",
        "We paid it, right?",
        "Plan b because it is cheaper.",
        "Well done to the night shift.",
        "It makes no sense to me to merge it.",
        "iOS is next.",
    ],
)
def test_what_only_looks_like_debris_stays(spoken):
    assert trimmed(spoken) == spoken


KEPT = ["not", "don't", "no", "never", "if", "unless", "maybe", "might", "think", "seven", "12"]
FILLING = [
    "so",
    "and",
    "we",
    "the",
    "it's",
    "you know,",
    "like,",
    "I mean,",
    "yeah,",
    "the…",
    "we…",
    "-",
    "van",
    "van,",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(KEPT + FILLING), min_size=1, max_size=14).map(" ".join))
def test_trimming_only_deletes_and_keeps_what_qualifies(spoken):
    shown, remaining = trimmed(spoken), iter(words(spoken))
    assert all(word in remaining for word in words(shown))
    assert set(KEPT) & set(spoken.split()) <= {word.strip(".,…") for word in shown.lower().split()}


def test_unpunctuated_speech_is_cut_between_clauses_and_not_at_a_line_end():
    lines = [("Ann", f"{RAMBLE} so we moved the delivery"), ("Ann", f"to friday morning so we heard {RAMBLE}")]
    text, cited = quote(Draft("notes", "Ann said they moved the delivery to Friday.", (0,)), passage(*lines))
    assert (text, cited) == ("Ann: We moved the delivery to friday morning …", [0, 1])


@pytest.mark.parametrize(
    "spoken",
    [
        "if the van comes back tonight and we get the permit we can open on friday",
        "i don't think the van comes back tonight and we open on friday",
        "The rota will be written by Tom and I think",
        "That was the delivery note we lost on friday",
    ],
)
def test_no_cut_parts_words_from_what_governs_them(spoken):
    assert [clause.text for clause in clauses([Utterance("Ann", spoken)])] == [spoken]


def test_a_listeners_yeah_does_not_end_the_sentence():
    turns = [("Ann", "We can open on Friday"), ("Bo", "Yeah."), ("Ann", "if the permit comes.")]
    assert (
        quoted("Ann said they can open on Friday.", (0,), *turns) == "Ann: We can open on Friday if the permit comes."
    )


def test_an_answer_comes_with_its_question_and_a_question_with_its_answer():
    turns = [("Ann", "Is the permit for the yard signed?"), ("Bo", "No, next week")]
    both = "Ann: Is the permit for the yard signed? — Bo: No, next week"
    assert quoted("Bo said the permit for the yard is not signed.", (1, 0), *turns) == both
    assert quoted("The permit for the yard is signed.", (0, 1), *turns) == both


def test_a_reply_runs_on_while_it_keeps_to_the_point():
    turns = [("Ann", "Please lock the yard gate."), ("Bo", "Okay, Ann. The gate is locked. Lunch now.")]
    shown = quoted("Lock the yard gate", (0, 1), *turns, kind="actions")
    assert shown == "Ann: Please lock the yard gate. — Bo: Okay, Ann. The gate is locked."


@pytest.mark.parametrize("spoken", [".", "so,", "…", "the"])
def test_a_line_of_nothing_but_debris_is_still_quoted(spoken):
    assert quoted("Nothing", (0,), (None, spoken))


def test_another_language_is_not_trimmed():
    spoken = "So können wir die Lieferung am Freitag nicht annehmen, ich rufe morgen beim Lager an, danke."
    assert quoted(spoken, (0,), ("Ann", spoken)) == f"Ann: {spoken}"


@pytest.mark.parametrize(
    ("rest", "ending"),
    [
        (", but only the small one has a permit.", ", “but only the small one has a permit”."),
        (" unless the garage finds more rust.", ", “unless the garage finds more rust”."),
        (", but the garage found rust and the", "."),
        (", although the garage found that—", "."),
        (", so there.", "."),
        (". But the garage found rust.", "."),
    ],
)
def test_a_note_gets_back_a_whole_ending_that_says_something(rest, ending):
    note = Draft("notes", "Ann said both vans are back on Friday.", (0,))
    said = f"Both vans are back on Friday{rest}"
    assert with_ending(note, passage(("Ann", said))) == f"Ann said both vans are back on Friday{ending}"
    assert with_ending(note, passage(("Bo", said))) == note.text
