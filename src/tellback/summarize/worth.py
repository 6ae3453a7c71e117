"""What a sentence is worth to someone who missed the meeting: a linear model, cheap enough to run before any check."""

import functools
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from tellback.summarize.linear import load_linear
from tellback.summarize.words import content, stem, words

# What the model is shown in place of a speaker's name.
_SOMEONE = "Speaker"
_OPENING = re.compile(rf"^{_SOMEONE}(?: said|:) ")
_NUMBER = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|[mb]illion|percent)\b",
    re.IGNORECASE,
)
_NAME = re.compile(rf"(?<=[\w,] )(?!I\b|{_SOMEONE})[A-Z]")
_POINTER = re.compile(r"\b(?:it|this|that|these|those|them|he|she|him|her|here|there|ones?|things?|stuff)\b", re.I)
_OPENING_WORDS = 4
# Single words are too rare to learn much about, so those of one kind are counted together.
_KINDS = {
    kind: {stem(word) for word in listed.split()}
    for kind, listed in {
        "procedure": "agenda slide slides present presentation welcome thank thanks introduce introduction mute hear "
        "chat link share speak talk discuss question questions apologies minutes today start begin move item sorry "
        "explain show page call folder whiteboard draw join meeting session",
        "problem": "problem issue concern risk fail failure broke broken bug delay late blocked missing lack worse "
        "difficult expensive cannot wrong complain complaint worried shortage pressure",
        "result": "result found improve improvement increase reduce rose fell dropped better higher lower finished "
        "completed released merged approved passed shows average total rate growth",
        "stakes": "cost price budget profit revenue euro euros dollars pounds funding deadline target goal aim "
        "requirement priority main important key biggest",
        "proposal": "should must need needs propose proposal recommend suggest suggested plan want wants prefer "
        "agree agreed decide decided instead will",
        "reason": "because since therefore due means",
        "vagueness": "maybe something somehow kind sort guess whatever bit probably anyway just like mean",
        "address": "i me my you your",
        "asking": "asked wondered wondering",
    }.items()
}
# Labels were given beside the passage. A note in short minutes stands alone, so these faults cost it more.
_FAULTS = {
    "hangs on earlier words": (
        re.compile(
            rf"^(?:{_SOMEONE} (?:\w+s|doesn't think) )?(?:(?:and|but|so|yeah|no|well|then),? )*"
            r"(?:it(?!['’]s \w+ (?:to|that))|this|that(?! (?:the|they|an?)\b)|these|those|he|she|or|because|which|"
            r"the (?:other|first|second|last) one)\b",
            re.IGNORECASE,
        ),
        0.4,
    ),
    "broken words": (re.compile(r"(?<!\S)[b-hj-z](?= )|\b(\w+) \1\b"), 0.3),
    "unfinished": (re.compile(r"(?:[a-z,…]|\b(?:the|a|and|to|of)\.)$"), 0.3),
    "procedure": (
        re.compile(
            r"\b(?:mov(?:e|ing) on|agenda|(?:item|paper to note) \d|next (?:item|slide|topic)|hear (?:me|you|us)|"
            r"(?:shar\w+|see) (?:my|their|your|the) (?:screen|slides?)|on mute|apologies|welcomed?|thanks?)\b",
            re.IGNORECASE,
        ),
        0.5,
    ),
}


def statement(text: str, speakers: Iterable[str | None]) -> str:
    """What an item says, without who said it."""
    for speaker in sorted(filter(None, set(speakers)), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(speaker)}(?!\w)", _SOMEONE, text) if speaker in text else text
    return _OPENING.sub("", text)


def subject_words(said: str) -> set[str]:
    """The stems that tell what a statement is about."""
    return content(said.replace(_SOMEONE, ""))


def features(said: str, rarity: Mapping[str, float]) -> list[str]:
    """Of a statement. Only words in `rarity` are named, so the model cannot learn one corpus's subject matter."""
    stems = [stem(word) for word in words(said)]
    tokens = [word if word in rarity else "RARE" for word in stems]
    rarities = [rarity.get(word, 1.0) for word in subject_words(said)]
    scales = {
        "length": min(len(stems) // 4, 10),
        "substance": min(int(sum(rarities)), 10),
        "rare words": min(sum(value > 0.7 for value in rarities), 5),
        "density": min(int(20 * sum(rarities) / (len(stems) + 1)), 8),
        "numbers": min(len(_NUMBER.findall(said)), 2),
        "names": min(len(_NAME.findall(said)), 3),
        "pointers": min(len(_POINTER.findall(said)), 4),
        "early pointers": min(len(_POINTER.findall(" ".join(words(said)[:_OPENING_WORDS]))), 1),
        "questions": min(said.count("?"), 1),
    } | {kind: min(len(listed.intersection(stems)), 2) for kind, listed in _KINDS.items()}
    found = [f"{name} > {step}" for name, steps in scales.items() for step in range(steps)]
    return list(dict.fromkeys([*found, *tokens, *map(" ".join, pairwise(["START", *tokens, "END"]))]))


class Worth:
    """`rarity` runs from 0, for a word that every meeting uses, to 1, which is also that of any word not listed."""

    def __init__(self, weights: Mapping[str, float], rarity: Mapping[str, float]) -> None:
        self._weights, self.rarity = weights, rarity

    def of(self, said: str) -> float:
        """In log-odds, up to a constant."""
        learnt = sum(self._weights.get(feature, 0.0) for feature in features(said, self.rarity))
        return learnt - sum(cost for pattern, cost in _FAULTS.values() if pattern.search(said))


@functools.cache
def shipped_worth() -> Worth:
    weights, settings = load_linear("worth", features="features")
    return Worth(weights, settings["rarity"])
