import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tellback.structure.words import MAX_WORDS, split_sentences


def forms(text):
    return [" ".join(word.form for word in sentence) for sentence in split_sentences(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't come. I won’t!", ["i can not come .", "i will not !"]),
        ("i cant, im busy and i dont care", ["i can not , i am busy and i do not care"]),
        ("We're gonna need Tom's car", ["we are going to need tom s car"]),
        ("its a pity its door is shut", ["it s a pity its door is shut"]),
        ("ill call u if he is ill", ["i will call you if he is ill"]),
        ("Dr. Li pays 3.50 at 10:30 a.m. today", ["dr. li pays 3.50 at 10:30 a.m. today"]),
        (
            "See https://example.org/a?b=1. Or ann@example.org",
            ["see https://example.org/a?b=1 .", "or ann@example.org"],
        ),
        ("Um, we we need uh a a kick-off", ["we need a kick - off"]),
        ("it's a it's a plan", ["it s a plan"]),
        ("done :) next one 👍 <file_gif> really?!", ["done", "next one", "really ?"]),
        ("first line\nsecond line", ["first line", "second line"]),
        ("Mm-hmm {vocalsound}", []),
        ("", []),
    ],
)
def test_splitting(text, expected):
    assert forms(text) == expected


def test_an_unpunctuated_monologue_is_cut_at_clauses_and_loses_no_word():
    text = "so we take the blue wire from the left box " * 500
    sentences = forms(text)
    assert " ".join(sentences) == text.strip()
    assert all(sentence.startswith("so ") and len(sentence.split()) <= MAX_WORDS for sentence in sentences)


@settings(derandomize=True, max_examples=200)
@given(st.text())
def test_any_text_gives_short_sentences_of_words(text):
    for sentence in split_sentences(text):
        assert 0 < len(sentence) <= MAX_WORDS
        assert all(word.form for word in sentence)
