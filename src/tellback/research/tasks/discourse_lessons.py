"""What a corpus teaches the discourse parser: for some utterances, their parents and what the relations may be."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tellback.conversation import RELATIONS, Utterance
from tellback.research.corpora import Record

_ANSWER = frozenset({"question-answer-pair"})
_QUESTIONS = frozenset({"clarification-question", "question-elaboration"})
_STATEMENTS = frozenset(RELATIONS) - _ANSWER - _QUESTIONS
_MINOR_ACTS = ("backchannel", "stall", "fragment")
_EXCERPT_UNITS = 36
_TURN_WORDS = 40

Gold = dict[tuple[int, int], frozenset[str]]


@dataclass(frozen=True, slots=True)
class Lesson:
    """`gold` maps (source, target) to the relations that it may have. A target that it lacks teaches nothing."""

    utterances: list[Utterance]
    gold: Gold


def lessons(record: Record, *, continuations: bool) -> Iterator[Lesson]:
    """A dialogue with links is one lesson. A meeting gives excerpts, both as spoken and as a tidy transcript has it."""
    utterances = [Utterance(u["speaker"], u["text"]) for u in record["utterances"]]
    if "links" in record:
        yield Lesson(utterances, {(x["source"], x["target"]): frozenset({x["relation"]}) for x in record["links"]})
        return
    acts = [u.get("act", "") for u in record["utterances"]]
    pairs = [(pair["source"], pair["target"]) for pair in record["adjacency_pairs"]]
    gold = {(s, t): _ANSWER if _asks(acts[s]) else _not_an_answer(acts[t]) for s, t in pairs}
    if continuations:
        gold |= _continuations(utterances, acts, {target for _, target in pairs})
    spoken = Lesson(utterances, gold)
    yield from _excerpts(spoken)
    yield from _excerpts(_tidied(spoken, acts))


def _asks(act: str) -> bool:
    return act.startswith("elicit")


def _not_an_answer(act: str) -> frozenset[str]:
    return _QUESTIONS if _asks(act) else _STATEMENTS


def _continuations(utterances: list[Utterance], acts: list[str], responses: set[int]) -> Gold:
    """Adjacency pairs join different speakers. Taught those alone, the parser could not follow a monologue."""
    major = [index for index, act in enumerate(acts) if act not in _MINOR_ACTS]
    return {
        (source, target): _not_an_answer(acts[target])
        for source, target in pairwise(major)
        if target not in responses and utterances[source].speaker == utterances[target].speaker
    }


def _tidied(lesson: Lesson, acts: list[str]) -> Lesson:
    """Without backchannels and false starts, and with each speaker's run of acts joined into turns."""
    turns: list[Utterance] = []
    turn_of = {}
    for index, (utterance, act) in enumerate(zip(lesson.utterances, acts, strict=True)):
        if act in _MINOR_ACTS:
            continue
        if turns and turns[-1].speaker == utterance.speaker and len(turns[-1].text.split()) < _TURN_WORDS:
            turns[-1].text += f" {utterance.text}"
        else:
            turns.append(Utterance(utterance.speaker, utterance.text))
        turn_of[index] = len(turns) - 1
    kept = {pair: relations for pair, relations in lesson.gold.items() if turn_of.keys() >= set(pair)}
    return Lesson(turns, {(turn_of[source], turn_of[target]): value for (source, target), value in kept.items()})


def _excerpts(lesson: Lesson) -> Iterator[Lesson]:
    for first in range(0, len(lesson.utterances), _EXCERPT_UNITS):
        gold = {
            (source - first, target - first): relations
            for (source, target), relations in lesson.gold.items()
            if first <= source < target < first + _EXCERPT_UNITS
        }
        yield Lesson(lesson.utterances[first : first + _EXCERPT_UNITS], gold)
