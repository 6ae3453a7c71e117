import numpy as np
import pytest

from tellback.conversation import Conversation, Utterance
from tellback.research.baselines import _page_rank, fixed_template, textrank, wrong_meeting


def test_textrank_quotes_the_central_sentences_in_order():
    texts = [
        "Lunch arrives around noon today.",
        "Our remote needs rubber buttons. Yeah.",
        "Rubber buttons raise the battery budget.",
        "The battery budget looks tight.",
    ]
    conversation = Conversation("x", [Utterance(None, text) for text in texts])
    assert textrank(conversation, words=6) == texts[2]
    assert textrank(conversation, words=7) == f"{texts[2]} {texts[3]}"


@pytest.mark.parametrize(("texts", "summary"), [([], ""), (["", "Okay."], "Okay."), (["hi", "hi"], "hi")])
def test_textrank_takes_any_conversation(texts, summary):
    assert textrank(Conversation("x", [Utterance("Ann", text) for text in texts]), words=20) == summary


def test_ranks_are_the_fixed_point_of_the_dense_graph():
    bags = [set("abc"), set("ab"), set("cde"), set("ae")]
    edges = np.array([[len(a & b) / (len(a) * len(b)) ** 0.5 * (a is not b) for b in bags] for a in bags])
    ranks = _page_rank(bags)
    np.testing.assert_allclose(ranks, 0.15 + 0.85 * edges @ (ranks / edges.sum(axis=0)), atol=1e-6)


def test_template_keeps_what_summaries_share_once_and_in_order():
    summaries = [
        f"The team met. {own} Costs were discussed." for own in ("Ann left early.", "Bo drew cats.", "Cy sang.")
    ]
    assert fixed_template(summaries, words=6) == "The team met. Costs were discussed."


def test_wrong_meeting_is_another_of_the_same_type_where_there_is_one():
    ids = ["ES2004a", "ES2004b", "IS1009a", "IS1009b", "Bed004", "Bro018", "Bed009"]
    assert wrong_meeting(ids, ids) == ["IS1009a", "IS1009b", "ES2004a", "ES2004b", "Bed009", "Bed009", "Bed004"]
    assert wrong_meeting(["x", "y", "z"], ["1", "2", "3"]) == ["2", "3", "1"]
