"""Lines as clauses: the places where a quotation can begin and end, and how cleanly."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tellback.conversation import Utterance
from tellback.structure.lines import ends_sentence
from tellback.summarize.trimming import NEEDS_MORE, PREPOSITION, SUBJECT

_FEWEST_WORDS, _RUN_ON_WORDS = 4, 40
_LOOKBACK, _LOOKAHEAD = 12, 5

_LISTENING = re.compile(r"(?:(?:yeah|yep|yes|ok|okay|right|alright|sure)[,.]? ?){1,3}", re.IGNORECASE)
_GOES_ON = re.compile(r"(?:and|but|so|or|because|if|unless|which)\b")
_FALSE_STOP = re.compile(rf"{NEEDS_MORE}\.", re.IGNORECASE)
_OPEN_ENDED = re.compile(
    rf"(?:{NEEDS_MORE}|{PREPOSITION}|{SUBJECT}(?<!it)|so|then|that|what|which|where|when|how|why|as|than|since|unless"
    r"|until|once|before|after|while|like|is|are|was|were|be|have|has|had|do|does|did|can|could|will|would|should|not"
    r"|\w+n['’]t|maybe|perhaps|probably|hopefully|think|thought|guess|hope|believe|know|mean|sure|say|says|said)",
    re.IGNORECASE,
)
_CAPITAL_OPENING = re.compile(
    r"(?:And|But|So|Because|That|There|This|The|It|We|They|If|Yeah|OK)(?:['’]\w+)? (?:I|[a-z])"
)
_JOINED = re.compile(
    rf"(?:(?:and|but|so|okay|yeah|anyway),? )+{SUBJECT} |(?:but|so) (?:the|this) |and then ", re.IGNORECASE
)
_BARE = re.compile(r"(?:i|we|he|she|they)\b|(?:it|there|that)['’]s |there (?:is|are) ", re.IGNORECASE)
_SUBJECT = re.compile(SUBJECT, re.IGNORECASE)
_GOVERNS = re.compile(r"if|unless|when|whether|once|until|suppose|assuming|doubt|says?|said", re.IGNORECASE)
_NEW_THOUGHT = re.compile(r"(?:and )?(?:but|so|okay|anyway)\b", re.IGNORECASE)


class Joint(Enum):
    """What lies between a clause and the next, from the cleanest place for a cut to the worst."""

    SENTENCE = auto()
    PAUSE = auto()
    CONJUNCTION = auto()
    UNMARKED = auto()
    COMMA = auto()
    LINE = auto()


@dataclass(frozen=True, slots=True)
class Clause:
    speaker: str | None
    text: str
    lines: tuple[int, ...]
    end: Joint

    @property
    def length(self) -> int:
        return self.text.count(" ") + 1

    def touches(self, lines: Iterable[int]) -> bool:
        return not set(self.lines).isdisjoint(lines)


def clauses(lines: Sequence[Utterance]) -> list[Clause]:
    return [clause for turn in _turns(lines) for clause in _split(turn, lines)]


def breaks_off(text: str) -> bool:
    """Whether a text stops where its sentence cannot."""
    last = text.rpartition(" ")[2]
    return bool(
        last.endswith(("…", "-", "—")) or _FALSE_STOP.fullmatch(last) or _OPEN_ENDED.fullmatch(last.rstrip(","))
    )


def _turns(lines: Sequence[Utterance]) -> list[list[int]]:
    """A listener's "yeah" does not end the sentence that it falls into, and a message is a turn of its own."""
    turns: list[list[int]] = []
    floor: list[int] = []
    for number, line in enumerate(lines):
        if floor and line.sent is None and line.speaker == (last := lines[floor[-1]]).speaker:
            resumes = _GOES_ON.match(line.text) and not ends_sentence(last.text) and not breaks_off(last.text)
            if floor is turns[-1] or resumes:
                floor.append(number)
                continue
        turns.append([number])
        floor = floor if _LISTENING.fullmatch(line.text) else turns[-1]
    return turns


def _split(turn: Sequence[int], lines: Sequence[Utterance]) -> Iterator[Clause]:
    words = [word for number in turn for word in lines[number].text.split()]
    homes = [number for number in turn for _ in lines[number].text.split()]
    start, governed = 0, False
    for stop, word in enumerate(words, 1):
        ahead = " ".join(words[stop : stop + _LOOKAHEAD])
        governed = governed or bool(_GOVERNS.fullmatch(word)) or _denies(words[max(start, stop - 2) : stop])
        joint = _joint(words[max(start, stop - _LOOKBACK) : stop], ahead)
        # What follows an "if" or an "I don't think" is not asserted, so it must not be quoted alone.
        holds_on = stop - start < _FEWEST_WORDS or (governed and not _NEW_THOUGHT.match(ahead))
        if holds_on and joint is not Joint.SENTENCE:
            joint = None
        if joint is None and stop - start > _RUN_ON_WORDS and homes[stop] != homes[stop - 1]:
            joint = Joint.LINE
        if joint:
            text = " ".join(words[start:stop])
            yield Clause(lines[turn[0]].speaker, text, tuple(dict.fromkeys(homes[start:stop])), joint)
            start, governed = stop, False


def _denies(pair: Sequence[str]) -> bool:
    return pair[-1] in ("think", "believe", "sure", "know", "mean") and pair[0].endswith(("not", "n't", "n’t"))


def _joint(behind: Sequence[str], ahead: str) -> Joint | None:
    word = behind[-1]
    if not ahead or (ends_sentence(word) and not word.endswith("...") and not _FALSE_STOP.fullmatch(word)):
        return Joint.SENTENCE
    if word.endswith(("…", ".")):
        return Joint.PAUSE if _SUBJECT.match(ahead) or _JOINED.match(ahead) or _CAPITAL_OPENING.match(ahead) else None
    if _OPEN_ENDED.fullmatch(word.rstrip(",")):
        return None
    if word[-1].isalnum() and _CAPITAL_OPENING.match(ahead):
        return Joint.PAUSE
    if ahead.lower().startswith("and ") and word.istitle() and word.isalpha():
        return None  # "Tom and I will" is one subject.
    if _JOINED.match(ahead):
        return Joint.COMMA if word.endswith((",", ";")) else Joint.CONJUNCTION
    # Where a transcript has commas, or after "the plan", a bare "we" opens a relative clause.
    runs_on = word.isalnum() and not any(w.endswith(",") for w in behind) and {"the", "a"}.isdisjoint(behind[-3:])
    return Joint.UNMARKED if runs_on and _BARE.match(ahead) else None


def sentences(said: Sequence[Clause]) -> Iterator[list[Clause]]:
    sentence: list[Clause] = []
    for place, clause in enumerate(said, 1):
        sentence.append(clause)
        if clause.end is Joint.SENTENCE or place == len(said):
            yield sentence
            sentence = []
