"""Right items made false in the ways in which the minutes model goes wrong, to train the checker on."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tellback.conversation import Utterance
from tellback.summarize.cast import ALIAS
from tellback.summarize.drafts import Draft

Corruption = Callable[[Draft, Sequence[Draft], Sequence[Utterance], random.Random], Draft | None]
_NEGATION = re.compile(r" not\b| never\b|(?<!\bwo)(?<!\bca)n't\b")
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|will|would|should|could)\b(?! not|n't)")
_HEDGE = re.compile(r"\b(?:might|may|could)\b(?! not)")
_NUMBER = re.compile(r"\b(?:\d[\d,.]*\d|\d|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|twenty|fifty)\b")
_JOINT = re.compile(r"(?= (?:because|so|but|which|that|to|is|are|was|were|will|has|have|for|with|if|when) )")
_PROPOSAL = re.compile(rf"{ALIAS.pattern} (?:suggested|proposed)(?: that)? (.+)")


def corrupt(draft: Draft, others: Sequence[Draft], lines: Sequence[Utterance], shuffler: random.Random) -> Draft | None:
    """`draft`, `others` (the passage's other items) and `lines` are under aliases."""
    ways: list[Corruption] = [_other_speaker, _flipped, _fused, _fused, _other_number, _promoted]
    tries = (way(draft, others, lines, shuffler) for way in shuffler.sample(ways, len(ways)))
    return next((false for false in tries if false and false != draft), None)


def _other_speaker(
    draft: Draft, _: Sequence[Draft], lines: Sequence[Utterance], shuffler: random.Random
) -> Draft | None:
    names = ALIAS.findall(draft.wording)
    # A note's opening name is checked by rule, so those inside it teach more.
    if not names or (draft.kind == "notes" and len(names) == 1 and shuffler.random() < 0.7):
        return None
    name, near = names[-1], lines[max(0, min(draft.lines) - 2) : max(draft.lines) + 3]
    others = sorted({line.speaker or "" for line in near} - {name})
    other = shuffler.choice(others) if others else name
    return draft.reworded(lambda text: ALIAS.sub(lambda m: {name: other, other: name}.get(m[0], m[0]), text))


def _flipped(draft: Draft, *_: object) -> Draft | None:
    for pattern, replacement in ((_NEGATION, ""), (_HEDGE, "will"), (_AUXILIARY, r"\g<0> not")):
        if pattern.search(draft.text) and draft.kind != "questions" and "whether" not in draft.text:
            return replace(draft, text=pattern.sub(replacement, draft.text, count=1))
    return None


def _fused(draft: Draft, others: Sequence[Draft], _: Sequence[Utterance], shuffler: random.Random) -> Draft | None:
    """This item's opening with another's ending, joined at a word that both have."""
    joins = [
        (draft.text[: cut.start()] + other.text[start.start() :], other)
        for other in others
        for cut in _JOINT.finditer(draft.text, 20)
        for start in _JOINT.finditer(other.text, 20)
        if draft.text[cut.start() :].split()[0] == other.text[start.start() :].split()[0]
    ]
    if not joins:
        return None
    text, other = shuffler.choice(joins)
    return replace(draft, text=text, lines=tuple(dict.fromkeys(draft.lines + other.lines[:1])))


def _other_number(
    draft: Draft, _: Sequence[Draft], lines: Sequence[Utterance], shuffler: random.Random
) -> Draft | None:
    own = _NUMBER.findall(draft.text)
    said = sorted({number for line in draft.lines for number in _NUMBER.findall(lines[line].text)} - set(own[:1]))
    return replace(draft, text=_NUMBER.sub(shuffler.choice(said), draft.text, count=1)) if own and said else None


def _promoted(draft: Draft, *_: object) -> Draft | None:
    """A mere proposal, given as a decision."""
    proposal = _PROPOSAL.fullmatch(draft.text) if draft.kind == "notes" else None
    return Draft("decisions", proposal[1][0].upper() + proposal[1][1:], draft.lines) if proposal else None
