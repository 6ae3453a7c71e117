import pytest

from tellback.conversation import Utterance
from tellback.structure.units import NOBODY, read_units


def read(text, others=("Priya Nair",)):
    return read_units([*(Utterance(name, "hi") for name in others), Utterance("Zed", text)])[-1]


@pytest.mark.parametrize(
    ("corpus", "typed"),
    [
        ("i ca n't open URL", "I can’t open https://example.org/a?b=1"),
        ("try `` FILEPATH '' EMOJI", "Try “ /etc/apt/sources.list ” 🙂🙂"),
        ("Um, the T_V_ uh remote", "the TV remote"),
        ("well.. really?", "Well… really???"),
    ],
)
def test_corpus_and_typed_text_read_alike(corpus, typed):
    assert read(corpus).text.split() == read(typed).text.split()


def test_a_yes_that_looks_like_a_filler_stays():
    assert read("Uh-huh, the umbrella").text == "uh-huh, the umbrella"


@pytest.mark.parametrize("name", ["Priya Nair", "Priya", "priya", "@Priya", "Nair"])
def test_every_form_of_a_name_reads_alike(name):
    unit = read(f"{name}, is it done?")
    assert (unit.text, unit.mentioned) == ("name, is it done?", 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Ask Will.", "ask name."), ("we will ask", "we will ask"), ("Will you ask?", "will you ask?"), ("@will", "name")],
)
def test_a_name_that_is_also_a_word(text, expected):
    assert read(text, ["Will"]).text == expected


def test_part_of_a_role_is_no_name():
    assert read("the project manager has a project", ["Project Manager"]).text == "the name has a project"


def test_a_shared_first_name_is_hidden_but_points_to_nobody():
    unit = read("Thanks, Sam", ["Sam Ito", "Sam Roy"])
    assert (unit.text, unit.mentioned) == ("thanks, name", NOBODY)


def test_a_huge_utterance_keeps_both_ends():
    text = read("first " + "word " * 100_000 + "last?").text
    assert text.startswith("first") and text.endswith("last?") and len(text) < 1000
