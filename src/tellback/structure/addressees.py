"""Work out whom each utterance is spoken to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tellback.conversation import Conversation, Link
from tellback.structure import lexicon
from tellback.structure.phrases import short_name
from tellback.structure.tree import Sentence, Word

_GREETINGS = lexicon.words("hi hey hello thanks dear morning sorry ok okay so and yes no")


@dataclass(frozen=True, slots=True)
class Addressee:
    """`certain` is false where the name is inferred from the flow of talk among several people."""

    name: str | None = None
    certain: bool = False


def addressees_by_turn(conversation: Conversation, links: Sequence[Link]) -> list[Addressee]:
    """For each utterance: the only other speaker, else the one replied to, else the one that the flow of talk shows."""
    speakers = [utterance.speaker for utterance in conversation.utterances]
    everyone = list(dict.fromkeys(speakers))
    if len(everyone) == 2:
        return [Addressee(everyone[speaker == everyone[0]], certain=True) for speaker in speakers]
    partners = _partners(speakers, links)
    turns = [list(run) for _, run in groupby(range(len(speakers)), key=speakers.__getitem__)]
    found: list[Addressee] = []
    for turn in turns:
        before = speakers[turn[0] - 1] if turn[0] else None
        after = speakers[turn[-1] + 1] if turn[-1] + 1 < len(speakers) else None
        for index in turn:
            replied = conversation.utterances[index].reply_to
            if replied is not None and replied in range(index) and speakers[replied] != speakers[index]:
                found.append(Addressee(speakers[replied], certain=True))
                continue
            # One sign alone is wrong too often. An answer is sign enough, and so are a link and the next turn.
            partner, is_answer = partners.get(index, (before, False))
            # In speech the next turn is no sign: it is whoever said "yeah".
            is_confirmed = partner == after and conversation.utterances[index].start is None
            found.append(Addressee(partner if is_answer or is_confirmed else None))
    return found


def _partners(speakers: Sequence[str | None], links: Sequence[Link]) -> dict[int, tuple[str | None, bool]]:
    """The other speaker that each utterance is linked with, and whether as question and answer."""
    partners: dict[int, tuple[str | None, bool]] = {}
    for link in links:
        if speakers[link.source] != speakers[link.target]:
            partners[link.target] = speakers[link.source], link.relation == "question-answer-pair"
        elif link.source in partners:
            partners[link.target] = partners[link.source][0], False
    answerers = defaultdict(set)
    for link in links:
        if link.relation == "question-answer-pair" and speakers[link.source] != speakers[link.target]:
            answerers[link.source].add(speakers[link.target])
    # A question that several answer was put to them all.
    return partners | {index: (names.pop() if len(names) == 1 else None, True) for index, names in answerers.items()}


def called_in(sentence: Sentence) -> Addressee | None:
    """Whom the sentence calls by name. A call to several ("you guys", "Tom and Ann") gives an addressee of no name."""
    calls = [word for word in sentence if _is_call(word, sentence)]
    if any(_addresses_group(word, sentence) for word in sentence):
        return Addressee(certain=True)
    if not calls:
        return None
    if len(calls) > 1 or calls[0].dependent("conj"):
        return Addressee(certain=True)
    return Addressee(short_name(calls[0]), certain=True)


def _is_call(word: Word, sentence: Sentence) -> bool:
    if word.relation == "vocative":
        return word.referent is not None or (word.upos == "PROPN" and word.text.istitle() and word.form != "god")
    if word.referent is None or word.upos == "PRON" or word.relation in ("conj", "appos"):
        return False
    # The parser misses some calls, but a speaker's name set off at the start is one: "Tom, ...", "Hi Tom!"
    opens = all(other.form in _GREETINGS or other.upos == "PUNCT" for other in sentence[: word.index])
    set_off = word is sentence[-1] or sentence[word.index + 1].form in (",", ":", "!", "?", "-")
    return opens and set_off and not word.dependent("appos", "acl:relcl")


def _addresses_group(word: Word, sentence: Sentence) -> bool:
    if word.form not in lexicon.GROUP_ADDRESS:
        return word.form in ("yourselves", "y'all")
    before = sentence[word.index - 1].form if word.index else ""
    of_you = [other.form for other in sentence[word.index + 1 : word.index + 3]] == ["of", "you"]
    return word.relation == "vocative" or of_you or before in ("you", "hi", "hey", "hello")
