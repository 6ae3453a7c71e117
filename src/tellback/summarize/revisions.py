"""Finding tasks and decisions that were handed on, withdrawn or reversed later in the conversation."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tellback.conversation import Utterance
from tellback.summarize.cast import Cast, Roster
from tellback.summarize.checker import Judge
from tellback.summarize.claims import claim, premise
from tellback.summarize.drafts import Draft
from tellback.summarize.wording import Entry
from tellback.summarize.words import content

_CHANGE = re.compile(
    r"\b(?:instead|actually|after all|no need|no longer|don['’]?t (?:need|bother|worry|have to)|never ?mind|forget|"
    r"scratch|scrap|cancel|drop|withdraw|revers|undo|chang(?:e|ing) (?:of|my|our|that)|second thoughts|tak(?:e|ing) "
    r"(?:\w+ ){0,3}(?:over|off|back|on)|hand|off (?:my|your)|leave|hold off|skip|not (?:going|gonna|doing|needed)|"
    r"won['’]?t|can['’]?t|(?:go|going|come|coming) back|revisit|rethink|swap|switch|stays?|keep|already|earlier|"
    r"i(?:['’]ll| will| can) (?:do|take)|let['’]?s not|mov(?:e|ing))",
    re.IGNORECASE,
)
_MOST_MENTIONS, _MOST_CHECKS = 200, 2


def later_pair(draft: Draft, lines: Sequence[Utterance], later: Sequence[Utterance], roster: Roster) -> tuple[str, str]:
    """What the checker reads: the item's own lines, then the later ones."""
    shown = [*(lines[line] for line in sorted(draft.lines)), *later]
    cast = Cast(shown, roster)
    hidden, own = cast.hide_lines(shown), len(shown) - len(later)
    parts = premise(hidden, range(own)), premise(hidden, range(own, len(shown)))
    return " Later: ".join(parts), claim(draft.reworded(cast.hide_name))


class Revisions:
    """Words find the later lines that may change an item; the checker decides whether they do."""

    def __init__(self, lines: Sequence[Utterance], roster: Roster, judge: Judge) -> None:
        self._lines, self._roster, self._judge = lines, roster, judge
        self._answers: dict[Entry, int | None] = {}
        self._mentions: dict[str, list[int]] = defaultdict(list)
        cued = [bool(_CHANGE.search(line.text)) for line in lines]
        for number, line in enumerate(lines):
            for word in content(line.text) if any(cued[max(0, number - 1) : number + 2]) else ():
                self._mentions[word].append(number)

    def overturning_line(self, entry: Entry) -> int | None:
        if entry.kind in ("actions", "decisions") and entry not in self._answers:
            self._answers[entry] = next(self._overturning_lines(entry), None)
        return self._answers.get(entry)

    def _overturning_lines(self, entry: Entry) -> Iterator[int]:
        draft = Draft(entry.kind, entry.gist.text, entry.lines[:3], entry.owner)
        for line in self._candidates(content(draft.text), max(entry.lines)):
            later = self._lines[max(line - 1, max(entry.lines) + 1) : line + 3]
            verdict = self._judge.verdict(*later_pair(draft, self._lines, later, self._roster))
            if verdict.right < self._judge.thresholds["standing"]:
                yield line

    def _candidates(self, subject: set[str], after: int) -> list[int]:
        shared: Counter[int] = Counter()
        weight: dict[int, float] = defaultdict(float)
        for word in sorted(subject):
            mentions = self._mentions.get(word, [])
            first = bisect_right(mentions, after)
            for line in mentions[first : first + _MOST_MENTIONS]:
                shared[line] += 1
                weight[line] += 1 / len(mentions)
        alike = [line for line, count in shared.items() if count >= 2 or (len(subject) <= 4 and weight[line] >= 0.3)]
        return sorted(alike, key=lambda line: (-weight[line], line))[:_MOST_CHECKS]
