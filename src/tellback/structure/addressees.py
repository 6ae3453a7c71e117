"""Work out whom each utterance is spoken to."""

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
    """For each utterance: the only other speaker, else the one replied to, linked to, or talking on both sides."""
    speakers = [utterance.speaker for utterance in conversation.utterances]
    everyone = list(dict.fromkeys(speakers))
    if len(everyone) == 2:
        return [Addressee(everyone[speaker == everyone[0]], certain=True) for speaker in speakers]
    sources = {link.target: link.source for link in links}
    answers = {link.source: link.target for link in reversed(links) if link.relation == "question-answer-pair"}
    turns = [list(run) for _, run in groupby(range(len(speakers)), key=speakers.__getitem__)]
    found: list[Addressee] = []
    for number, turn in enumerate(turns):
        before = speakers[turn[0] - 1] if number else None
        after = speakers[turn[-1] + 1] if number + 1 < len(turns) else None
        for index in turn:
            speaker, replied = speakers[index], conversation.utterances[index].reply_to
            source = sources.get(index)
            if replied is not None and replied in range(index) and speakers[replied] != speaker:
                found.append(Addressee(speakers[replied], certain=True))
            elif index in answers and speakers[answers[index]] != speaker:
                found.append(Addressee(speakers[answers[index]]))
            elif source is not None and speakers[source] != speaker:
                found.append(Addressee(speakers[source]))
            elif source is not None and source in range(turn[0], index):
                found.append(found[source])
            else:
                found.append(Addressee(before if before == after else None))
    return found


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
    return word.relation == "vocative" or before in ("you", "hi", "hey", "hello")
