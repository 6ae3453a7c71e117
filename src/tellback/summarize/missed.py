"""Drafts for what the model passed over. It writes only so many items a passage, and a busy one has more."""

import re
from collections.abc import Iterator, Sequence

from tellback.summarize.drafts import Draft
from tellback.summarize.passage import Passage
from tellback.summarize.words import content

_PROMISE = re.compile(
    r"\bI(?:['’]ll| will| can) (?:also |just |then )*(?!not\b|be\b|say\b)([a-z].+?)(?=[.?!;](?: |$)|, |$)"
)
_DEADLINE = re.compile(
    r" ((?:by|before|until) (?:the )?(?:end of|next|this|tomorrow|noon|\d|[A-Z][a-z]+day\b).*|(?:on )?[A-Z][a-z]+day|"
    r"today|tonight|tomorrow(?: \w+)?|(?:this|next) (?:morning|afternoon|evening|week|month)|"
    r"(?:straight |right )?after (?:this|the) (?:call|meeting))$"
)
_DEFERRAL = re.compile(
    r"\b(?:leave (?:that|it|this)(?: one)? open|come back to (?:that|it|this)(?: one)? (?:next|on|later|another)|"
    r"park (?:that|it|this)|take (?:that|it|this) offline|nobody knows)\b",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"(?:^|(?<=[.?!] ))[^.?!]+\?")
_LOOK_BACK = 7


def missed_tasks(drafts: Sequence[Draft], passage: Passage) -> Iterator[Draft]:
    """Promises with a deadline that no drafted task covers. Of those without one, too many are no tasks."""
    tasks = [draft for draft in drafts if draft.kind == "actions"]
    for number, line in enumerate(passage.hidden):
        own = set().union(
            *(content(task.wording) for task in tasks if task.owner == line.speaker or number in task.lines)
        )
        for promise in _PROMISE.finditer(line.text):
            if deadline := _DEADLINE.search(promise[1]):
                text = promise[1][: deadline.start()]
                subject = content(text)
                if len(subject) >= 2 and len(subject - own) >= 2:
                    yield Draft("actions", text[0].upper() + text[1:], (number,), line.speaker, deadline[1])


def missed_questions(drafts: Sequence[Draft], passage: Passage) -> Iterator[Draft]:
    """The fullest question shortly before someone says that the matter is left open."""
    if any(draft.kind == "questions" for draft in drafts):
        return
    lines = passage.hidden
    for number in (number for number, line in enumerate(lines) if _DEFERRAL.search(line.text)):
        before = range(max(0, number - _LOOK_BACK), number + 1)
        asked = [(len(content(text)), line, text) for line in before for text in _QUESTION.findall(lines[line].text)]
        if asked and max(asked)[0] >= 3:
            yield Draft("questions", max(asked)[2], (max(asked)[1], number))
