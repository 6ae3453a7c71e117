import pytest

from tellback.conversation import Link
from tellback.errors import InputError
from tellback.research.evaluation.links import attach_to_previous, link_figures
from tellback.research.evaluation.segments import fixed_windows, pk, segment_figures

UTTERANCES = [{"speaker": "A", "text": "hi"}] * 4


def test_f1_counts_roots_second_parents_and_backward_links():
    gold = [(0, 1, "comment"), (0, 1, "comment"), (0, 3, "result"), (1, 3, "result"), (3, 1, "result")]
    record = {"utterances": UTTERANCES, "links": [{"source": s, "target": t, "relation": r} for s, t, r in gold]}
    parse = [Link(0, 1, "comment"), Link(1, 2, "comment"), Link(1, 3, "contrast")]
    # Gold is four pairs and the roots 0 and 2. Of four predictions, the root and two links are right.
    assert link_figures([record], [parse]) == {"link": 60.0, "relation": 40.0}


def test_only_forward_adjacency_pairs_count():
    pairs = [{"source": source, "target": target} for source, target in [(0, 1), (0, 2), (3, 2)]]
    record = {"utterances": UTTERANCES, "adjacency_pairs": pairs}
    assert link_figures([record], [attach_to_previous(record)]) == {"forward_pairs": 50.0}


@pytest.mark.parametrize(("starts", "expected"), [([0, 6], 0), ([0], 3 / 9), ([0, 7], 2 / 9), (range(12), 6 / 9)])
def test_pk(starts, expected):
    assert pk([0, 6], starts, 12) == pytest.approx(expected)


def test_fixed_windows_hold_equally_many_words():
    assert fixed_windows([30, 10, 10, 10, 15, 15], 3) == [0, 1, 4]


def test_cuts_at_the_marked_topics_beat_fixed_windows():
    texts = ["budget invoice " * 5] * 30 + ["hedge roses " * 5] * 50
    record = {"id": "m", "utterances": [{"text": text} for text in texts], "topics": [{"start": 0}, {"start": 30}]}
    figures = segment_figures([record], lambda _: [])
    assert figures["pk_topics"]["mean"] == 0 < figures["pk_topics_windows"]["mean"]


def test_a_corpus_without_topics_is_refused():
    with pytest.raises(InputError, match="topics"):
        segment_figures([{"id": "c", "utterances": UTTERANCES}], lambda _: [])
