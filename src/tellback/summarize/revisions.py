"""Finding tasks and decisions that were handed on, withdrawn or reversed later in the conversation."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tellback.conversation import Utterance
from tellback.summarize.cast import Cast, Roster
from tellback.summarize.changes import CHANGE, CLAIMING, RETRACTION, takers, undoes
from tellback.summarize.checker import Judge, log_odds
from tellback.summarize.claims import claim, premise
from tellback.summarize.drafts import Draft
from tellback.summarize.wording import Entry
from tellback.summarize.words import content

_MOST_MENTIONS, _MOST_CHECKS = 200, 3
# A word that so few lines have names a subject by itself.
_RARE = 6
_SAME_EXCHANGE = 6
# By how much, in log odds, later lines must lower the checker's belief in an item.
_LEAST_FALL, _LEAST_FALL_IF_NAMED = 2.5, 1.2


def later_pair(draft: Draft, lines: Sequence[Utterance], later: Sequence[Utterance], roster: Roster) -> tuple[str, str]:
    """What the checker reads: the item's own lines, then the later ones."""
    shown = [*(lines[line] for line in sorted(draft.lines)), *later]
    cast = Cast(shown, roster)
    hidden, own = cast.hide_lines(shown), len(shown) - len(later)
    parts = premise(hidden, range(own)), premise(hidden, range(own, len(shown)))
    return " Later: ".join(parts), claim(draft.reworded(cast.hide_name))


def _subject(entry: Entry) -> set[str]:
    """Where the model's words were doubted, those quoted may be the only ones to name the subject."""
    return content(f"{entry.gist.text} {entry.text}") - content(entry.owner or "")


class Revisions:
    """Words find the later lines that may change an item. The plainer they are, the less the checker must add."""

    def __init__(self, lines: Sequence[Utterance], roster: Roster, judge: Judge) -> None:
        self._lines, self._roster, self._judge = lines, roster, judge
        self._answers: dict[Entry, int | None] = {}
        self._mentions: dict[str, list[int]] = defaultdict(list)
        self._counts: Counter[str] = Counter()
        self._undoing = list(map(undoes, lines))
        cued = [bool(CHANGE.search(line.text)) for line in lines]
        for number, line in enumerate(lines):
            self._counts.update(said := content(line.text))
            for word in said if any(cued[max(0, number - 1) : number + 2]) else ():
                self._mentions[word].append(number)

    def overturning_line(self, entry: Entry) -> int | None:
        if entry.kind in ("actions", "decisions") and entry not in self._answers:
            self._answers[entry] = next((n for n in self._candidates(entry) if self._overturns(n, entry)), None)
        return self._answers.get(entry)

    def handed_on(self, entry: Entry, entries: Sequence[Entry]) -> Entry | None:
        """An overturned task under its last owner, unless it was simply dropped or `entries` have it so already."""
        if entry.kind != "actions" or (line := self.overturning_line(entry)) is None:
            return None
        offered = takers(self._later(line, entry), self._roster)
        if (taker := next((name for name in offered if name != self._owner(entry)), None)) is None:
            return None
        own = (other for other in entries if other.kind == "actions" and other.owner == taker)
        if any(max(other.lines) > max(entry.lines) and self._same_subject(entry, other) for other in own):
            return None
        gist = replace(entry.gist, owner=taker)
        task = Entry("actions", gist.text, (line, *entry.lines), False, gist, taker, entry.due)
        return task if self.overturning_line(task) is None else self.handed_on(task, entries)

    def _same_subject(self, first: Entry, second: Entry) -> bool:
        shared = content(first.gist.text) & content(second.gist.text)
        return len(shared) >= 2 or any(self._counts[word] <= _RARE for word in shared)

    def _later(self, line: int, entry: Entry) -> Sequence[Utterance]:
        return self._lines[max(line - 1, max(entry.lines) + 1) : line + 3]

    def _overturns(self, line: int, entry: Entry) -> bool:
        said, later, thresholds = self._lines[line].text, self._later(line, entry), self._judge.thresholds
        names_it = len(content(said) & _subject(entry)) >= 2
        others = (each for each in self._lines[line : line + 2] if each.speaker != self._owner(entry))
        is_claimed = entry.kind == "actions" and any(CLAIMING.search(each.text) for each in others)
        if names_it and (RETRACTION.search(said) or is_claimed):
            return True
        chance, is_plain = self._chance(entry, later), any(map(undoes, later))
        if chance >= thresholds["undone" if is_plain else "standing"]:
            return False
        # An item that its own lines hardly bear out gets a low chance whatever comes later.
        fall = log_odds(self._chance(entry, [replace(self._lines[line], text="Okay.")])) - log_odds(chance)
        return fall >= (_LEAST_FALL_IF_NAMED if names_it and self._undoing[line] else _LEAST_FALL)

    def _owner(self, entry: Entry) -> str | None:
        return self._roster.speakers.get(entry.owner or "", entry.owner)

    def _chance(self, entry: Entry, later: Sequence[Utterance]) -> float:
        draft = Draft(entry.kind, entry.gist.text, entry.lines[:3], entry.owner)
        return self._judge.verdict(*later_pair(draft, self._lines, later, self._roster)).right

    def _candidates(self, entry: Entry) -> list[int]:
        subject, last = _subject(entry), max(entry.lines)
        # An item that is itself a change of mind is followed by more words of change, which are about the old one.
        after = last + _SAME_EXCHANGE * any(self._undoing[max(0, min(entry.lines) - 1) : last + 1])
        shared: dict[int, list[int]] = defaultdict(list)
        for word in sorted(subject):
            mentions = self._mentions.get(word, [])
            first = bisect_right(mentions, after)
            for line in mentions[first : first + _MOST_MENTIONS]:
                shared[line].append(self._counts[word])
        weights = {}
        for line, counts in shared.items():
            is_plain = any(self._undoing[line - 1 : line + 2])
            if len(counts) >= 2 or (counts[0] <= _RARE and (is_plain or len(subject) <= 4)):
                weights[line] = (1 + is_plain + self._undoing[line]) * sum(1 / count for count in counts)
        return sorted(weights, key=lambda line: (-weights[line], line))[:_MOST_CHECKS]
