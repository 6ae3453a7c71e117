"""The speaker's own words for an item: whole clauses, trimmed by deletion only."""

import re
from collections.abc import Iterator, Sequence

from tellback.structure.language import foreign_language
from tellback.summarize.drafts import Draft
from tellback.summarize.passage import Passage
from tellback.summarize.speech import Clause, Joint, breaks_off, clauses, sentences
from tellback.summarize.trimming import trimmed
from tellback.summarize.words import content

_EASY_WORDS, _MOST_WORDS, _MOST_CONTEXT_WORDS = 35, 65, 35
_MOST_CLAUSES = 6
# Costs are in shares of the draft's words: a cut is made only where it saves that much.
_CUT_COST = {
    Joint.SENTENCE: 0.0,
    Joint.PAUSE: 0.04,
    Joint.CONJUNCTION: 0.08,
    Joint.UNMARKED: 0.1,
    Joint.COMMA: 0.16,
    Joint.LINE: 0.25,
}
_ANSWER = re.compile(r"(?:yes|yeah|yep|no|nope|sure|agreed|fine|will do|on it|done|correct)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(r"(?:it|that|they|these|those|this|he|she|which|because|then)\b", re.IGNORECASE)
_CONTRAST = re.compile(r"but\b", re.IGNORECASE)


def quote(draft: Draft, passage: Passage) -> tuple[str, list[int]]:
    """The words and their lines. `draft` has the real names, and cites at least one line."""
    said = clauses(passage.lines)
    named = reported_speaker(draft, passage)
    wanted = content(draft.text) - content(" ".join({line.speaker or "" for line in passage.lines}))
    first, stop = max(_windows(said, draft), key=lambda window: _fit(said, window, wanted, draft, named))
    chosen = said[first:stop]
    turns = [chosen]
    if before := _context(said, first, wanted - content(_joined(chosen)), passage, draft):
        turns = [[*before, *chosen]] if before[0].speaker == chosen[0].speaker else [before, chosen]
    asks = chosen[-1].text.endswith("?") and draft.kind != "questions"
    needs_reply = asks or (draft.kind in ("actions", "decisions") and not before)
    if needs_reply and (reply := _reply(said, stop, wanted, draft)):
        turns.append(reply)
    # The words that are fillers in English are real words elsewhere.
    english = not foreign_language(" ".join(line.text for line in passage.lines))
    text = " — ".join(
        f"{turn[0].speaker}: " * (turn[0].speaker is not None)
        + (_readable(turn, answers=turn is not turns[0]) if english else " ".join(clause.text for clause in turn))
        for turn in turns
    )
    return text, list(dict.fromkeys(line for turn in (chosen, *turns) for clause in turn for line in clause.lines))


def reported_speaker(draft: Draft, passage: Passage) -> str | None:
    """The speaker of a cited line whose name the draft opens with."""
    speakers = filter(None, (passage.lines[line].speaker for line in draft.lines))
    return max((name for name in speakers if draft.text.startswith((f"{name} ", f"{name}'s "))), key=len, default=None)


def _length(run: Sequence[Clause]) -> int:
    return sum(clause.length for clause in run)


def _windows(said: Sequence[Clause], draft: Draft) -> Iterator[tuple[int, int]]:
    """One speaker's runs of clauses that touch a cited line."""
    for first, opening in enumerate(said):
        length, cited = 0, False
        for last in range(first, min(first + _MOST_CLAUSES, len(said))):
            length, cited = length + said[last].length, cited or said[last].touches(draft.lines)
            if said[last].speaker != opening.speaker or (last > first and length > _MOST_WORDS):
                break
            if cited:
                yield first, last + 1


def _fit(said: Sequence[Clause], span: tuple[int, int], wanted: set[str], draft: Draft, named: str | None) -> float:
    """Mostly how much of the draft a window holds; then whose it is, how short, and how cleanly it starts and stops."""
    first, stop = span
    window = said[first:stop]
    held = len(wanted & content(_joined(window))) / (len(wanted) or 1)
    credit = (
        0.05 * any(draft.lines[0] in clause.lines for clause in window)
        + 0.4 * (named is not None and window[0].speaker == named)
        + 0.2 * (draft.kind == "questions" and window[-1].text.endswith("?"))
    )
    length = _length(window)
    cost = (
        0.003 * length + 0.005 * max(0, length - _EASY_WORDS) + 0.08 * sum(not c.touches(draft.lines) for c in window)
    )
    cost += _CUT_COST[window[-1].end] + (_CUT_COST[said[first - 1].end] if first else 0)
    cost += 0.12 * breaks_off(window[-1].text) + 0.04 * sum(breaks_off(clause.text) for clause in window[:-1])
    if window[-1].end is not Joint.SENTENCE and _CONTRAST.match(said[stop].text):
        cost += 0.15
    return held + credit - cost


def _short_runs(said: Sequence[Clause]) -> Iterator[list[Clause]]:
    """Whole sentences, but a long one clause by clause."""
    for sentence in sentences(said):
        yield from [sentence] if _length(sentence) <= _MOST_CONTEXT_WORDS else ([clause] for clause in sentence)


def _context(said: Sequence[Clause], first: int, missing: set[str], passage: Passage, draft: Draft) -> list[Clause]:
    """The question that an answer needs, or the sentence that an opening "it" stands for."""
    opening, runs = said[first], list(_short_runs(said[:first]))
    links = [link for link in passage.structure.links if link.target in opening.lines]
    related = {*draft.lines, *(link.source for link in links if link.relation == "question-answer-pair")}
    earlier = [s for s in runs if s[0].speaker != opening.speaker and not related.isdisjoint(s[-1].lines)]
    answers = bool(_ANSWER.match(opening.text)) or (opening.length < 8 and opening.end is Joint.SENTENCE)
    leans = answers or bool(_POINTS_BACK.match(trimmed(opening.text))) or draft.kind == "actions"
    candidates = [s for s in (*earlier, *runs[-1:]) if _length(s) <= _MOST_CONTEXT_WORDS]
    best = max(reversed(candidates), key=lambda s: len(missing & content(_joined(s))), default=[])
    if len(missing & content(_joined(best))) >= (1 if leans else 3):
        return best
    return next((s for s in reversed(earlier) if s in candidates and answers and s[-1].text.endswith("?")), [])


def _reply(said: Sequence[Clause], stop: int, wanted: set[str], draft: Draft) -> list[Clause]:
    """The cited words with which someone else answers, takes a request on or agrees, while they keep to the point."""
    others = [c for c in said[stop:] if c.speaker != said[stop - 1].speaker and c.touches(draft.lines)]
    reply: list[Clause] = []
    for sentence in _short_runs(others):
        follows = not reply or (sentence[0].lines[0] == reply[-1].lines[-1] and wanted & content(_joined(sentence)))
        if not follows or _length([*reply, *sentence]) > _MOST_CONTEXT_WORDS:
            break
        reply += sentence
    return reply


def _joined(run: Sequence[Clause]) -> str:
    """A full stop parts two sentences that were sent or transcribed without one."""
    stops = ("." * (c.end in (Joint.SENTENCE, Joint.PAUSE) and c.text.rpartition(" ")[2].isalpha()) for c in run[:-1])
    return " ".join(clause.text + stop for clause, stop in zip(run, (*stops, ""), strict=False))


def _readable(turn: Sequence[Clause], *, answers: bool) -> str:
    """An ellipsis shows that the sentence went on."""
    text = trimmed(_joined(turn), answers=answers)
    goes_on = text.endswith((",", ";")) or (turn[-1].end is not Joint.SENTENCE and not text.endswith((".", "…")))
    return text.rstrip(",;") + " …" * goes_on
