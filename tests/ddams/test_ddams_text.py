import pytest

from tellback.conversation import Conversation, Utterance
from tellback.summarize.ddams_consensus import consensus
from tellback.summarize.ddams_inputs import END, SPECIAL_WORDS, START, UNKNOWN, Vocabulary, encode_meeting
from tellback.summarize.ddams_search import repetition_guard
from tellback.summarize.ddams_text import LONGEST_UTTERANCE, clean_meeting, clean_words, tag_summary, untag_summary


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Um, yeah, I want a T_V_ remote.", "want tv remote ."),
        ("You know, the the case is, uh, kind of round?", "the case is , round ?"),
        ("Mankind often umpires well-known games", "mankind often umpires well-known games"),
        ("So I I tried the P Z M {vocalsound} at 12.50", "so tried the pzm at 12.50"),
        ("Mm-hmm. Okay.", ""),
        ("It’s <t> fine", "it's fine"),
    ],
)
def test_cleaning(text, cleaned):
    assert " ".join(clean_words(text)) == cleaned


def test_sentences_are_rejoined_across_interruptions_and_short_ones_dropped():
    said = [("Ann", "The case should"), ("Bo", "Yes. Make it very round."), ("Ann", "be yellow. Or green?")]
    conversation = Conversation("x", [Utterance(*parts) for parts in said])
    joined = clean_meeting(conversation, join_sentences=True).utterances
    assert joined == [Utterance("Ann", "the case should be yellow ."), Utterance("Bo", "make it very round .")]
    apart = clean_meeting(conversation, join_sentences=False).utterances
    assert [u.text for u in apart] == ["make it very round .", "be yellow . or green ?"]


def test_a_monologue_is_read_in_pieces_and_loses_no_word():
    words = [f"word{number}" for number in range(2 * LONGEST_UTTERANCE + 1)]
    pieces = clean_meeting(Conversation("x", [Utterance(None, " ".join(words))]), join_sentences=True).utterances
    assert [len(piece.text.split()) for piece in pieces] == [LONGEST_UTTERANCE, LONGEST_UTTERANCE, 1]


def test_summaries_keep_their_case_and_survive_tagging():
    summary = "It costs 12.50 Euros (at most). The LCD isn't user-friendly, Bo said."
    tagged = tag_summary(summary)
    assert tagged[:4] == ["<t>", "It", "costs", "12.50"]
    assert tagged.count("</t>") == 2
    assert untag_summary(tagged) == summary


def test_rare_words_can_only_be_copied_and_strangers_share_a_slot():
    known = Conversation("a", [Utterance("Ann", "red red case"), Utterance("Bo", "blue")])
    vocabulary = Vocabulary.build([known], [["case"]], size=100, speaker_slots=2)
    assert vocabulary.words == [*SPECIAL_WORDS, "red", "case"]
    meeting = Conversation("b", [Utterance("Ann", "blue case"), Utterance("Cy", "kiwi blue")])
    encoded = encode_meeting(meeting, [], vocabulary, layout="meeting")
    assert encoded.words.tolist() == [8, 7, 9, 8]
    assert encoded.speakers.tolist() == [1, 0]
    assert encoded.text_of([9, 7], vocabulary) == "kiwi case"


@pytest.mark.parametrize(
    ("written", "word", "forbidden"),
    [
        ("<t> the red case and The red", "Case", True),
        ("<t> the red case and the red", "and", False),
        ("<t> the red case . </t> <t> the", "red", False),
        ("<t> the red", SPECIAL_WORDS[END], True),
        ("<t> the red . </t>", SPECIAL_WORDS[END], False),
        ("<t>", SPECIAL_WORDS[UNKNOWN], True),
    ],
)
def test_repeats_are_blocked_whatever_their_case(written, word, forbidden):
    words = [*SPECIAL_WORDS, "the", "The", "red", "case", "Case", "and", "."]
    assert repetition_guard(words, 3)([START, *map(words.index, written.split())], words.index(word)) == forbidden


def test_consensus_keeps_what_drafts_agree_on_and_says_it_once():
    drafts = [
        ["The team met today.", "The case will be red.", "Bo drew a cat."],
        ["The team met today.", "The case will be red again.", "The case will be the case will be red."],
        ["Ann sang a song.", "The case will be red."],
    ]
    texts = [" ".join(draft) for draft in drafts]
    assert consensus(texts, texts, words=10) == "The team met today. The case will be red."
    assert consensus(texts, texts, words=100).count("case") == 1
    assert consensus(["", "no full stop"], [""], words=10) == ""
