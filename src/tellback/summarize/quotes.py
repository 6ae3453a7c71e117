"""The speaker's own words for an item: whole sentences, trimmed by deletion only."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tellback.conversation import Utterance
from tellback.structure.lines import ends_sentence
from tellback.summarize.drafts import Draft
from tellback.summarize.guards import numbers
from tellback.summarize.passage import Passage
from tellback.summarize.words import content

_MOST_WORDS, _MOST_CONTEXT_WORDS = 60, 35
_OPENERS = re.compile(
    r"^(?:(?:so|and|but|okay|ok|well|oh|ah|anyway|alright|all right|i mean|you know)[,.]? +"
    r"(?!as |that |far |many |much |long )"
    r"|(?:right|now|look|like|basically|actually)[,.] +)+",
    re.IGNORECASE,
)
_ASIDES = re.compile(r",? (?:you know|i mean|like|kind of|sort of),(?= )", re.IGNORECASE)
_RESTART = re.compile(r"\b((?:[A-Za-z']+ ){1,3}[A-Za-z']+),? \1\b", re.IGNORECASE)
_ANSWER = re.compile(r"(?:yes|yeah|yep|no|nope|sure|okay|ok|agreed|fine|will do|on it|done|correct)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(r"(?:it|that|they|these|those|this is|he|she|which|because|then)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Sentence:
    speaker: str | None
    text: str
    lines: tuple[int, ...]

    @property
    def length(self) -> int:
        return self.text.count(" ") + 1


def quote(draft: Draft, passage: Passage) -> tuple[str, list[int]]:
    """The words and their lines. `draft` has the real names, and cites at least one line."""
    sentences, wanted = list(_sentences(passage.lines)), content(draft.text)
    first, stop = max(_windows(sentences, draft.lines), key=lambda w: _fit(sentences[slice(*w)], wanted, draft))
    chosen = sentences[first:stop]
    before = _context(sentences, first, wanted - content(_joined(chosen)), passage, draft)
    if before and before.speaker == chosen[0].speaker:
        turns = [[before, *chosen]]
    else:
        turns = [[before], chosen] if before else [chosen]
    if draft.kind in ("actions", "decisions") and not before and (reply := _reply(sentences, stop, draft)):
        turns.append([reply])
    text = " — ".join(
        f"{turn[0].speaker}: " * (turn[0].speaker is not None) + _trimmed(_joined(turn)) for turn in turns
    )
    return text, list(dict.fromkeys(line for turn in (chosen, *turns) for part in turn for line in part.lines))


def _sentences(lines: Sequence[Utterance]) -> Iterator[_Sentence]:
    """A sentence may run over a line's end, unless it is too long already or the line was a message of its own."""
    spoken: list[str] = []
    numbers: dict[int, None] = {}
    for number, line in enumerate(lines):
        following = lines[number + 1] if number + 1 < len(lines) else None
        runs_on = following is not None and following.speaker == line.speaker and line.sent is None
        line_words = line.text.split()
        for place, word in enumerate(line_words, 1):
            spoken.append(word)
            numbers[number] = None
            if ends_sentence(word) or (place == len(line_words) and (not runs_on or len(spoken) > _MOST_WORDS // 2)):
                yield _Sentence(line.speaker, " ".join(spoken), tuple(numbers))
                spoken, numbers = [], {}


def _windows(sentences: Sequence[_Sentence], cited: Sequence[int]) -> Iterator[tuple[int, int]]:
    for first, sentence in enumerate(sentences):
        for stop in range(first + 1, min(first + 3, len(sentences)) + 1):
            window = sentences[first:stop]
            if window[-1].speaker != sentence.speaker or set(cited).isdisjoint(window[-1].lines):
                break
            if len(window) == 1 or sum(part.length for part in window) <= _MOST_WORDS:
                yield first, stop


def _fit(window: Sequence[_Sentence], wanted: set[str], draft: Draft) -> float:
    """Mostly how much of the draft a window holds; a little, how short it is and whether it was cited first."""
    held = len(wanted & content(_joined(window))) / (len(wanted) or 1)
    asks = draft.kind == "questions" and window[-1].text.endswith("?")
    return held - 0.004 * sum(part.length for part in window) + 0.05 * (draft.lines[0] in window[0].lines) + 0.2 * asks


def _context(
    sentences: Sequence[_Sentence], first: int, missing: set[str], passage: Passage, draft: Draft
) -> _Sentence | None:
    """The question that an answer needs, or the sentence that an opening "it" stands for."""
    opening = sentences[first]
    links = [link for link in passage.structure.links if link.target in opening.lines]
    related = {*draft.lines, *(link.source for link in links if link.relation == "question-answer-pair")}
    earlier = [s for s in sentences[:first] if s.speaker != opening.speaker and not related.isdisjoint(s.lines)]
    adjacent = sentences[max(0, first - 1) : first]
    answers = bool(_ANSWER.match(opening.text)) or opening.length < 8
    leans = answers or bool(_POINTS_BACK.match(_trimmed(opening.text))) or draft.kind == "actions"
    candidates = [s for s in (*earlier, *adjacent) if s.length <= _MOST_CONTEXT_WORDS]
    best = max(reversed(candidates), key=lambda s: len(missing & content(s.text)), default=None)
    if best and len(missing & content(best.text)) >= (1 if leans else 3):
        return best
    return next((s for s in reversed(earlier) if s in candidates and answers and s.text.endswith("?")), None)


def _reply(sentences: Sequence[_Sentence], stop: int, draft: Draft) -> _Sentence | None:
    """The cited words with which someone else takes a request on, or agrees."""
    others = (s for s in sentences[stop:] if s.speaker != sentences[stop - 1].speaker)
    reply = next((s for s in others if not set(draft.lines).isdisjoint(s.lines)), None)
    return reply if reply and reply.length <= _MOST_CONTEXT_WORDS else None


def _joined(sentences: Sequence[_Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def _trimmed(text: str) -> str:
    def once(restart: re.Match[str]) -> str:
        return restart[0] if numbers(restart[0]) else restart[1]

    trimmed = _RESTART.sub(
        once, _ASIDES.sub(lambda aside: "" if aside[0][0] == "," else aside[0], _OPENERS.sub("", text))
    )
    return trimmed[0].upper() + trimmed[1:] if trimmed and text[0].isupper() else trimmed or text
