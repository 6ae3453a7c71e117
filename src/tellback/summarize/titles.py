"""A title for each topic: those parts of its passages' titles that tell of the items shown."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tellback.summarize.salience import Salience, Told, Vector
from tellback.summarize.sections import Section

SEPARATOR = "; "
# Two subjects of two words or more: not "terms and conditions", "HE and FE" or "animals and drawing them".
_TWO_SUBJECTS = re.compile(r"([^\s,]+ [^,]*?(?<![A-Z])) and (?!.*\b(?:it|its|them|their)\b)(?:the |an? )?(\S+ .+)")
_ALIKE = 0.6  # a cosine
_MOST_SUBJECTS, _MOST_WORDS = 3, 10
# How much of an item a subject tells of, from 0 to 1: for being its passage's, and at least, to be added to a title.
_OWN_PASSAGE, _WORTH_ADDING = 0.15, 0.45


@dataclass(frozen=True, slots=True)
class _Subject:
    """`shares` says how much of each of the topic's items it tells of."""

    text: str
    title: str
    vector: Vector
    shares: list[float]


def topic_titles(topics: Sequence[Sequence[Section]], salience: Salience) -> Iterator[str]:
    """No two are the same, and a subject that an earlier one named is used only for want of another."""
    told = Told()
    uses: Counter[str] = Counter()
    spread = Counter(
        word for group in topics for word in salience.subject(" ".join(e.text for s in group for e in s.entries))
    )
    for sections in topics:
        subjects = list(_subjects(sections, salience, spread))
        if not subjects or len(topics) == len(sections) == 1:
            yield sections[0].title
            continue
        chosen = _covering(subjects, told)
        texts = [s.title if sum(other.title == s.title for other in chosen) > 1 else s.text for s in chosen]
        title = SEPARATOR.join(dict.fromkeys(map(_capitalised, texts)))
        uses[title.lower()] += 1
        yield title if uses[title.lower()] == 1 else f"{title}, part {uses[title.lower()]}"


def _subjects(sections: Sequence[Section], salience: Salience, spread: Counter[str]) -> Iterator[_Subject]:
    """Notes count for more than other items, since it is they that stand under the title.

    A word counts for less the more topics it is `spread` over.
    """
    items = [(section, entry, salience.subject(entry.text)) for section in sections for entry in section.entries]
    for title in dict.fromkeys(section.title for section in sections if section.entries):
        halves = _TWO_SUBJECTS.fullmatch(title)
        # With nothing to choose between the halves by, the whole is the safer title.
        is_borne_out = any(not said.isdisjoint(salience.subject(title)) for _, _, said in items)
        for text in halves.groups() if halves and is_borne_out else [title]:
            vector, shares = salience.vector(text), []
            for section, entry, said in items:
                shared = sum(weight / math.sqrt(spread[word]) for word, weight in vector.items() if word in said)
                share = min(shared + _OWN_PASSAGE * (section.title == title), 1)
                shares.append(share if entry.kind == "notes" else share / 2)
            yield _Subject(text, title, vector, shares)


def _capitalised(text: str) -> str:
    """But not "iPad"."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text


def _covering(subjects: Sequence[_Subject], told: Told) -> list[_Subject]:
    """In their order, a few that between them tell of the most. They are added to `told`."""
    chosen: list[_Subject] = []
    covered = [0.0] * len(subjects[0].shares)

    def adds(subject: _Subject) -> float:
        more = sum(max(share - before, 0) for share, before in zip(subject.shares, covered, strict=True))
        return more / 10 if told.closeness(subject.vector) >= _ALIKE else more

    for _ in range(_MOST_SUBJECTS):
        best = max(subjects, key=adds)
        if chosen and (adds(best) < _WORTH_ADDING or sum(len(s.text.split()) for s in (*chosen, best)) > _MOST_WORDS):
            break
        chosen.append(best)
        told.add(best.vector)
        covered = list(map(max, covered, best.shares))
    return [subject for subject in subjects if subject in chosen]
