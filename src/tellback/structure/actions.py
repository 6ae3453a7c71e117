"""From a conversation and its discourse links to who does what."""

from collections.abc import Callable, Iterator, Sequence

from tellback.conversation import Conversation, Link, Triple, Utterance
from tellback.structure import lexicon
from tellback.structure.addressees import Addressee, addressees_by_turn, called_in
from tellback.structure.antecedents import Antecedents
from tellback.structure.names import Names
from tellback.structure.pronouns import group_of, resolve_participants
from tellback.structure.subjects import Voice
from tellback.structure.tree import Sentence
from tellback.structure.triples import extract_triples
from tellback.structure.words import split_sentences

Parse = Callable[[Sequence[Sentence]], None]


def find_actions(conversation: Conversation, links: Sequence[Link], parse: Parse) -> list[Triple]:
    """The distinct triples of each utterance, in order. `parse` makes trees of sentences, in place."""
    names = Names(conversation.speakers)
    said = [
        [sentence for sentence in map(names.mask, split_sentences(utterance.text)) if _has_content(sentence)]
        for utterance in conversation.utterances
    ]
    sentences = [sentence for utterance in said for sentence in utterance]
    parse(sentences)
    for sentence in sentences:
        names.settle(sentence)
    return list(dict.fromkeys(_triples(conversation, links, said)))


def _has_content(sentence: Sentence) -> bool:
    """Backchannels are a third of a meeting's sentences, and not worth parsing."""
    return any(word.form not in lexicon.EMPTY_WORDS and word.form[0].isalnum() for word in sentence)


def _triples(conversation: Conversation, links: Sequence[Link], said: list[list[Sentence]]) -> Iterator[Triple]:
    antecedents = Antecedents()
    is_pair = len(conversation.speakers) == 2
    latest: dict[str | None, Utterance] = {}
    called: Addressee | None = None
    for index, inferred in enumerate(addressees_by_turn(conversation, links)):
        utterance = conversation.utterances[index]
        speaker = utterance.speaker
        # A call holds until the turn ends.
        if speaker is None or latest.get(speaker) is not conversation.utterances[index - 1]:
            called = None
        mid_sentence = _goes_on(utterance, latest.get(speaker))
        latest[speaker] = utterance
        for sentence in said[index]:
            # Between two people a call is only a pet name, or a joke.
            if not is_pair and (call := called_in(sentence)) and (call.name is None or call.name != speaker):
                called = call
            addressee = called or inferred
            resolve_participants(sentence, speaker, addressee)
            antecedents.resolve(sentence, speaker=speaker, addressee=addressee.name if addressee.certain else None)
            voice = (
                Voice(group=group_of(speaker)) if mid_sentence else Voice(speaker, addressee.name, group_of(speaker))
            )
            yield from extract_triples(sentence, voice, index)
            mid_sentence = False


def _goes_on(utterance: Utterance, before: Utterance | None) -> bool:
    """Whether a caption starts in the middle of a sentence, so that its verb's subject may lie in the one before."""
    is_caption = utterance.start is not None and not utterance.text[:1].isupper()
    return is_caption and before is not None and not before.text.endswith((".", "?", "!"))
