import random
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tellback.conversation import Conversation, Link, Utterance
from tellback.structure.passages import MAX_LINES, MAX_WORDS, cut_passages
from tellback.structure.topics import MAX_PASSAGES, group_passages
from tellback.structure.vocabulary import similarity_across

BUDGET = ["budget", "invoice", "pounds", "quarter", "forecast", "spending", "payroll", "audit"]
GARDEN = ["hedge", "compost", "roses", "lawn", "seeds", "watering", "shed", "tulips"]


def talk(words, count, sent=None):
    """Lines of ten words on one subject."""
    chance = random.Random(count)
    return [Utterance("AB"[n % 2], " ".join(chance.choices(words, k=10)), sent=sent) for n in range(count)]


def cut(lines, links=()):
    return cut_passages(Conversation("c", lines), links)


def group(lines, size):
    passages = [range(first, first + size) for first in range(0, len(lines), size)]
    return group_passages(Conversation("c", lines), passages)


def test_nothing_has_no_passages_or_topics():
    assert cut([]) == []
    assert group([], 1) == []


def test_what_fits_is_one_passage():
    assert cut(talk(BUDGET, 28) + talk(GARDEN, 28)) == [range(56)]


@pytest.mark.parametrize("first", [31, 38, 47])
def test_the_cut_falls_where_the_words_change(first):
    assert cut(talk(BUDGET, first) + talk(GARDEN, 80 - first)) == [range(first), range(first, 80)]


def test_the_cut_falls_where_no_link_crosses():
    lines = [Utterance("A", "budget " * 10)] * 80
    links = [Link(n - 1, n, "comment") for n in range(1, 80) if n != 43]
    assert cut(lines, links) == [range(43), range(43, 80)]


def test_an_answer_stays_with_its_question():
    passages = cut(talk(BUDGET, 40) + talk(GARDEN, 40), [Link(38, 41, "question-answer-pair")])
    assert any(38 in passage and 41 in passage for passage in passages)


def test_a_new_day_beats_a_change_of_words():
    monday, tuesday = "2026-03-02T23:59:00", "2026-03-03T00:00:00"
    assert cut(talk(BUDGET, 33, monday) + talk(BUDGET, 10, tuesday) + talk(GARDEN, 37, tuesday))[0] == range(33)


def test_a_message_a_day_does_not_make_a_passage_a_day():
    lines = [line for day in range(1, 29) for line in talk(BUDGET, 3, f"2026-03-{day:02}T09:00:00")]
    assert all(len(passage) >= 15 and passage.start % 3 == 0 for passage in cut(lines))


def test_an_overlong_line_stands_alone():
    lines = [*talk(BUDGET, 30), Utterance("A", "word " * 900), *talk(GARDEN, 30)]
    assert cut(lines) == [range(30), range(30, 31), range(31, 61)]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(1, 400), st.sampled_from([0, 3, 60]), st.randoms(use_true_random=True))
def test_passages_and_topics_tile_within_their_limits(count, longest, chance):
    lengths = [chance.randint(0, longest) for _ in range(count)]
    lines = [Utterance(chance.choice(["A", None]), " ".join(chance.choices(BUDGET, k=n))) for n in lengths]
    links = [Link(chance.randrange(n), n, "question-answer-pair") for n in range(1, count) if chance.random() < 0.2]
    passages = cut(lines, links)
    assert list(chain(*passages)) == list(range(count))
    assert all(0 < len(p) <= MAX_LINES and sum(lengths[p.start : p.stop]) <= MAX_WORDS for p in passages)
    topics = group_passages(Conversation("c", lines), passages)
    assert list(chain(*topics)) == list(range(len(passages)))
    assert all(0 < len(topic) <= MAX_PASSAGES for topic in topics)


def test_passages_on_one_subject_become_one_topic():
    assert group(talk(BUDGET, 80) + talk(GARDEN, 120), 40) == [range(2), range(2, 5)]


def test_a_topic_stays_within_a_day():
    lines = talk(BUDGET, 80, "2026-03-02T23:59:00") + talk(BUDGET, 40, "2026-03-03T00:00:00")
    assert group(lines, 40) == [range(2), range(2, 3)]


def test_sliding_similarity_is_the_cosine_of_the_two_windows():
    bags = [{"a": 3, "b": 4}, {"a": 1}, {"c": 2}, {"a": 5}]
    assert list(similarity_across(bags, [0, 0, 1, 1], [1, 2, 3, 4])) == pytest.approx([0, 0.6, 0, 5**-0.5])


def test_too_many_topics_are_joined_evenly_but_never_across_days():
    lines = [line for _ in range(6) for subject in (BUDGET, GARDEN) for line in talk(subject, 40)]
    passages = [range(first, first + 40) for first in range(0, len(lines), 40)]
    topics = group_passages(Conversation("c", lines), passages, most=4)
    assert list(chain(*topics)) == list(range(12))
    assert len(topics) == 4 and max(map(len, topics)) <= 5
    days = talk(BUDGET, 40, "2026-03-02T09:00:00") + talk(BUDGET, 40, "2026-03-03T09:00:00")
    assert len(group_passages(Conversation("c", days), passages[:2], most=1)) == 2
