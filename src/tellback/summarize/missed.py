"""Drafts for what the model passed over. It writes only so many items a passage, and a busy one has more."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tellback.summarize.drafts import Draft
from tellback.summarize.odds import CueModel
from tellback.summarize.passage import Passage
from tellback.summarize.promises import POINTS_BACK, promises
from tellback.summarize.words import content

_DEFERRAL = re.compile(
    r"\b(?:leave (?:that|it|this)(?: one)? open|come back to (?:that|it|this)(?: one)? (?:next|on|later|another)|"
    r"park (?:that|it|this)|take (?:that|it|this) offline|nobody knows)\b",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"(?:^|(?<=[.?!] ))[^.?!]+\?")
_LOOK_BACK = 7


def missed_tasks(drafts: Sequence[Draft], passage: Passage, model: CueModel) -> list[tuple[Draft, float]]:
    """Promises that say what they are about, each with its prior odds, the likeliest first."""
    # "Have a look at it" needs more words than "Book the room" to mean something.
    telling = (d for d in promises(passage.hidden) if len(content(d.text)) >= (4 if POINTS_BACK.match(d.text) else 2))
    priors = {draft: model.prior_of_proposed(draft, passage.hidden, drafts) for draft in telling}
    return sorted(priors.items(), key=lambda pair: -pair[1])


def is_covered(promise: Draft, tasks: Iterable[Draft]) -> bool:
    """Whether one of the tasks is most likely the same one in other words."""
    own = content(promise.text)
    for task in tasks:
        same_line, same_owner = promise.lines[0] in task.lines, promise.owner == task.owner
        shared = len(own & content(task.wording))
        if (same_line or same_owner) and (shared >= 2 or len(own) - shared < 2):
            return True
        if same_owner and ((same_line and shared) or POINTS_BACK.match(promise.text)):
            return True
    return False


def missed_questions(drafts: Sequence[Draft], passage: Passage) -> Iterator[Draft]:
    """The fullest question shortly before someone says that the matter is left open."""
    if any(draft.kind == "questions" for draft in drafts):
        return
    lines = passage.hidden
    for number, deferral in ((n, found) for n, line in enumerate(lines) if (found := _DEFERRAL.search(line.text))):
        before = {line: lines[line].text for line in range(max(0, number - _LOOK_BACK), number)}
        before[number] = deferral.string[: deferral.start()]
        asked = [(len(content(text)), line, text) for line, said in before.items() for text in _QUESTION.findall(said)]
        if asked and max(asked)[0] >= 3:
            yield Draft("questions", max(asked)[2], (max(asked)[1], number))
