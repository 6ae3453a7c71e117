"""Two questions about each task and decision: is there one here at all, and is it worded rightly?"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto

from tellback.conversation import Utterance
from tellback.summarize.checker import Judge, log_odds
from tellback.summarize.claims import claim, grounds, premise
from tellback.summarize.cues import place_of
from tellback.summarize.drafts import Draft
from tellback.summarize.guards import (
    borrows,
    drops_a_negation,
    guesses_a_person,
    invents,
    is_for_its_owner,
    is_unsettled,
    misattributes,
)
from tellback.summarize.missed import is_covered, missed_questions, missed_tasks
from tellback.summarize.odds import CueModel
from tellback.summarize.passage import Passage
from tellback.summarize.promises import POINTS_BACK, SENTENCE_END
from tellback.summarize.words import content

_MOST_PROPOSALS, _MOST_PLAIN_WORDS = 4, 20
_OPENING = 20
_NEEDS_A_SPEAKER = re.compile(r"\b(?:i|me|my|mine|myself|we|us|our|you|your|it|this|that|these|those|them)\b", re.I)


class Standing(Enum):
    AS_WORDED = auto()
    IF_QUOTED = auto()
    DOUBTED = auto()


def sift(drafts: Sequence[Draft], passage: Passage, judge: Judge, cues: CueModel) -> list[tuple[Draft, Standing]]:
    """The tasks, decisions and questions among the drafts, then those that the drafts lack."""
    lines = passage.hidden
    mended = [_mended(draft, lines) for draft in drafts if draft.kind != "notes"]
    sifted = [(draft, _standing(draft, lines, judge, cues)) for draft in mended]
    tasks = [draft for draft, standing in sifted if draft.kind == "actions" and standing is not Standing.DOUBTED]
    found = list(_found_tasks(missed_tasks(drafts, passage, cues), tasks, lines, judge, cues.odds["needed"]))
    retold = {draft.lines[0] for draft in found}
    sifted = [(d, standing) for d, standing in sifted if standing is not Standing.DOUBTED or d.lines[0] not in retold]
    sifted += [(draft, Standing.AS_WORDED if _is_plain(draft) else Standing.IF_QUOTED) for draft in found]
    asked = missed_questions(drafts, passage)
    return sifted + [(d, Standing.IF_QUOTED) for d in asked if chance(d, lines, judge) >= judge.thresholds["questions"]]


def chance(draft: Draft, lines: Sequence[Utterance], judge: Judge) -> float:
    """That a draft is right: none if it breaks a rule, and otherwise what the checker makes of it."""
    behind = grounds(draft, lines)
    named = draft.text if draft.owner in (None, "Everyone") else f"{draft.text}, {draft.owner}"
    if invents(named, lines, [lines[number] for number in behind]) or misattributes(draft, lines):
        return 0
    return judge.verdict(premise(lines, behind), claim(draft)).right


def to_quote(draft: Draft, lines: Sequence[Utterance]) -> Draft:
    """What a task's quotation should hold: the promise itself, and the sentence that an "it" in it stands for."""
    if draft.kind != "actions" or not (place := place_of(draft, lines)).has_verb:
        return draft
    promise, antecedent = " ".join(place.after), ""
    if POINTS_BACK.match(promise):
        earlier = lines[place.line].text.partition(place.sentence[:_OPENING])[0]
        sentences = [s for text in (lines[max(0, place.line - 1)].text, earlier) for s in SENTENCE_END.split(text)]
        antecedent = next((sentence for sentence in reversed(sentences) if len(content(sentence)) >= 3), "")
    cited = tuple(dict.fromkeys((place.line, *draft.lines)))
    return replace(draft, text=f"{draft.text} {promise} {antecedent}", lines=cited)


def _standing(draft: Draft, lines: Sequence[Utterance], judge: Judge, cues: CueModel) -> Standing:
    is_nothing = is_unsettled(draft, lines) if draft.kind == "decisions" else is_for_its_owner(draft)
    if is_nothing or drops_a_negation(draft, lines):
        return Standing.DOUBTED
    right = chance(draft, lines, judge)
    if right == 0 or (draft.kind != "actions" and right < judge.thresholds[draft.kind]):
        return Standing.DOUBTED
    if draft.kind == "actions" and log_odds(right) + cues.prior(draft, lines) < cues.odds["needed"]:
        return Standing.DOUBTED
    holds = right >= judge.thresholds["wording"]
    if draft.kind == "actions":
        holds = (holds or not borrows(draft, lines)) and not guesses_a_person(draft, lines)
    return Standing.AS_WORDED if holds else Standing.IF_QUOTED


def _found_tasks(
    proposed: Sequence[tuple[Draft, float]], tasks: list[Draft], lines: Sequence[Utterance], judge: Judge, needed: float
) -> Iterator[Draft]:
    """The checker reads only the few proposals that its word could carry."""
    known, checks = list(tasks), 0
    for draft, prior in proposed:
        if checks == _MOST_PROPOSALS or prior + log_odds(1) < needed:
            break
        if not is_covered(draft, known):
            checks += 1
            if (right := chance(draft, lines, judge)) > 0 and log_odds(right) + prior >= needed:
                known.append(draft)
                yield draft


def _is_plain(promise: Draft) -> bool:
    """Whether the speaker's clause reads as a task by itself."""
    return len(promise.text.split()) <= _MOST_PLAIN_WORDS and not _NEEDS_A_SPEAKER.search(promise.text)


def _mended(draft: Draft, lines: Sequence[Utterance]) -> Draft:
    """A task goes to whoever says "I'll" do it, and has a deadline only if that was said, and then once."""
    if draft.kind != "actions":
        return draft
    if (place := place_of(draft, lines)).is_own_promise:
        draft = replace(draft, owner=lines[place.line].speaker)
    if not draft.due:
        return draft
    said = " ".join(lines[line].text for line in grounds(replace(draft, due=None), lines))
    if not content(draft.due) <= content(said):
        return replace(draft, due=None)
    deed = draft.text.removesuffix(f" {draft.due}").rstrip(", ")
    return replace(draft, text=deed) if deed and " " in draft.due else draft
