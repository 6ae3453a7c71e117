"""Pseudo corpora for pretraining: a question summarizes the discussion that follows it."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from tellback.conversation import Conversation, Link
from tellback.research.tasks.ddams_data import Example
from tellback.structure.syntax import SyntaxParser
from tellback.structure.words import split_sentences
from tellback.summarize.ddams_text import tokenize

WH_WORDS = frozenset({"how", "what", "when", "where", "which", "who", "whom", "whose", "why"})
CONTENT_TAGS = frozenset({"NOUN", "PROPN", "ADJ"})
# From texts to the parts of speech in each.
Tagger = Callable[[list[str]], list[list[str]]]


def linked_questions(example: Example) -> list[int]:
    """DDADA's questions: the utterances that head a question-answer link."""
    return sorted({link.source for link in example.links if link.relation == "question-answer-pair"})


def ruled_questions(example: Example) -> list[int]:
    """RbDA's questions: the utterances that open with a WH-word or end in a question mark."""
    return [
        index
        for index, utterance in enumerate(example.meeting.utterances)
        if utterance.text.split()[0].partition("'")[0] in WH_WORDS or utterance.text.endswith("?")
    ]


QUESTION_FINDERS = {"ddada": linked_questions, "rbda": ruled_questions}


def pseudo_corpus(examples: Iterable[Example], *, method: str, span: int, tag: Tagger) -> list[Example]:
    """Pair each question that has a noun or an adjective with the `span` utterances after it."""
    pairs = []
    for example in examples:
        utterances = example.meeting.utterances
        questions = [index for index in QUESTION_FINDERS[method](example) if index + 1 < len(utterances)]
        for question, tags in zip(questions, tag([utterances[index].text for index in questions]), strict=True):
            if not CONTENT_TAGS.isdisjoint(tags):
                pairs.append(_discussion_of(example, question, span))
    return pairs


def _discussion_of(example: Example, question: int, span: int) -> Example:
    first, utterances = question + 1, example.meeting.utterances
    inside = range(first, first + span)
    links = [
        Link(link.source - first, link.target - first, link.relation)
        for link in example.links
        if link.source in inside and link.target in inside
    ]
    discussion = Conversation(f"{example.meeting.id}:{question}", utterances[first : first + span])
    return Example(discussion, links, [utterances[question].text])


def corpus_sizes(examples: Sequence[Example]) -> dict[str, float]:
    """The number of examples, and the mean tokens of a meeting and of a summary."""
    meetings = [sum(len(u.text.split()) for u in example.meeting.utterances) for example in examples]
    summaries = [len(tokenize(summary)) for example in examples for summary in example.summaries]
    return {"examples": len(examples), "meeting_tokens": fmean(meetings), "summary_tokens": fmean(summaries)}


def load_tagger(name: str) -> Tagger:
    parser = SyntaxParser(name)

    def tag(texts: list[str]) -> list[list[str]]:
        split = [split_sentences(text) for text in texts]
        parser.parse([sentence for sentences in split for sentence in sentences])
        return [[word.upos for sentence in sentences for word in sentence] for sentences in split]

    return tag
