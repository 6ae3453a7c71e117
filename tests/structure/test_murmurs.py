import pytest

from tellback.conversation import Conversation, Utterance
from tellback.structure.lines import split_lines


def lines_of(*turns, timed=True):
    times = [{"start": float(at), "end": at + 1.0} if timed else {} for at in range(len(turns))]
    utterances = [Utterance(*turn.split(": "), **time) for turn, time in zip(turns, times, strict=True)]
    return split_lines(Conversation("", utterances))


@pytest.mark.parametrize("murmur", ["Mm-hmm.", "Yeah, yeah.", "Oh, okay.", "Hmm.", "Ehm, ehm.", "But"])
def test_a_sentence_is_joined_across_a_murmur(murmur):
    lines = lines_of("Ann: The venue put", f"Bo: {murmur}", "Ann: its price up.")
    assert [line.text for line in lines.conversation.utterances] == ["The venue put its price up."]
    assert lines.origins == [[0, 2]]


@pytest.mark.parametrize(
    "turns",
    [
        ("Ann: Can you ring them?", "Bo: Mm-hmm.", "Ann: Thanks."),
        ("Ann: Could you do it? By Friday", "Bo: Yeah.", "Ann: at the latest."),
        ("Ann: Let's go with blue.", "Bo: Yeah.", "Ann: Next item."),
        ("Ann: The venue put", "Bo: No.", "Ann: its price up."),
        ("Ann: The venue put its price up", "Bo: Yeah.", "Cy: It did."),
        ("Ann: The venue put its price up", "Bo: Yeah."),
    ],
)
def test_an_answer_or_an_agreement_stays(turns):
    assert lines_of(*turns).origins == [[index] for index in range(len(turns))]


def test_a_typed_message_is_never_a_murmur():
    assert lines_of("Ann: ring them", "Bo: ok", "Ann: thanks", timed=False).origins == [[0], [1], [2]]
