"""Checks that need no model: names and numbers may only be copied."""

import re
from collections import Counter
from collections.abc import Sequence

from text_to_num import alpha2digit

from tellback.conversation import Utterance
from tellback.summarize.cast import ALIAS
from tellback.summarize.cues import place_of
from tellback.summarize.drafts import Draft
from tellback.summarize.words import content, words

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_CAPITALISED = re.compile(r"(?<![\w'’])[^\W\d_a-z][^\W_]*")
# What a model's slip looks like, unless the speaker said it: a word twice, or a capital inside a word.
_SLIP = re.compile(r"\b(\w+) \1\b|\b\w*[a-z][A-Z]\w*")
_NEGATION = re.compile(
    r"\b(?:not|no|never|nobody|nothing|none|cannot|dont|cant|wont|without)\b|n['’]t\b", re.IGNORECASE
)
_THEY = re.compile(r"^They(?:['’]ll| will)? ")
_CONSIDERED = re.compile(
    rf"(?:They|{ALIAS.pattern})(?: are| is)? (?:consider(?:s|ing)?|might|propose[sd]?|suggest(?:s|ed)?|hope[sd]?)\b"
)
_MOTION = re.compile(
    r"\b(?:I (?:would |will |so )?move (?:to|that|we|approval)|^move to|motion (?:to|that)|so moved)\b", re.I
)
_VOTE = re.compile(
    r"\b(?:carrie[ds]|pass(?:es|ed)|fail(?:s|ed)|adopted|approved|agreed|unanimous\w*|ayes have|any opposed|opposed\?|"
    r"(?:without|no) objection|so ordered|in favou?r\?)",
    re.IGNORECASE,
)


def numbers(text: str) -> set[str]:
    """In digits, however they were given. A lone "one" is mostly a pronoun, and does not count."""
    plain = _THOUSANDS.sub("", re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text))
    return {number.lstrip("0") or "0" for number in _NUMBER.findall(f"{plain} {alpha2digit(plain, 'en', threshold=2)}")}


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def invents(text: str, passage: Sequence[Utterance], grounds: Sequence[Utterance]) -> bool:
    """Whether a text has a name or a slip that its passage lacks, or a number that the lines behind it lack."""
    known = {word for line in passage for word in words(f"{line.speaker} {line.text}")}
    names = (name[0] for name in _CAPITALISED.finditer(text) if name.start() or ALIAS.match(text))
    if any(name[0].isupper() and name.lower() not in known for name in names):
        return True
    spoken = " ".join(words(" ".join(line.text for line in passage)))
    if any(" ".join(words(slip[0])) not in spoken for slip in _SLIP.finditer(ALIAS.sub("", text))):
        return True
    said = " ".join(line.text for line in grounds)
    return not numbers(ALIAS.sub("", text)) <= numbers(said) | ({"1"} if "one" in words(said) else set())


def borrows(draft: Draft, lines: Sequence[Utterance]) -> bool:
    """Whether a task has words from outside its sentence. Nearly every wrong object is an "it" filled in wrongly."""
    return not _stems(ALIAS.sub("", draft.text)) <= _stems(place_of(draft, lines).sentence)


def _stems(text: str) -> Counter[str]:
    return Counter(stem for word in words(text) for stem in content(word))


def drops_a_negation(draft: Draft, lines: Sequence[Utterance]) -> bool:
    """Whether an item opens with words that are only ever said after a "not"."""
    opening = re.escape(" ".join(words(_THEY.sub("", draft.text))[:2]))
    negations = re.findall(
        rf"(\b(?:not|never|t|dont) )?\b{opening}\b", " ".join(words(" ".join(n.text for n in lines)))
    )
    return bool(negations) and all(negations) and not is_negated(draft.text)


def is_unsettled(draft: Draft, lines: Sequence[Utterance]) -> bool:
    """Whether a decision is only under consideration, or a motion on which the passage reaches no result."""
    if _CONSIDERED.match(draft.text):
        return True
    moved = next((line for line in sorted(draft.lines) if _MOTION.search(lines[line].text)), None)
    return moved is not None and not any(_VOTE.search(line.text) for line in lines[moved:])


def is_for_its_owner(draft: Draft) -> bool:
    """Whether a task is to get its owner something, who then is the one that asked for it."""
    return bool(re.match(rf"\w+ {re.escape(draft.owner or '?')} (?:the|an?|some|those|that|this)\b", draft.text))


def guesses_a_person(draft: Draft, lines: Sequence[Utterance]) -> bool:
    """Whether a task names someone who is neither in its sentence nor the one being answered."""
    place = place_of(draft, lines)
    speaker = lines[place.line].speaker
    answered = next((line.speaker for line in reversed(lines[: place.line]) if line.speaker != speaker), None)
    is_pair = len({line.speaker for line in lines}) <= 2
    return not is_pair and not set(ALIAS.findall(draft.text)) <= {speaker, answered, *ALIAS.findall(place.sentence)}


def misattributes(draft: Draft, passage: Sequence[Utterance]) -> bool:
    """Whether a note opens with a speaker who neither says nor is named in its lines."""
    subject, cited = ALIAS.match(draft.text), [passage[line] for line in draft.lines]
    if draft.kind != "notes" or subject is None:
        return False
    reports = draft.text[subject.end() :].startswith((" said", " asked", " suggested", " thinks"))
    return not any(line.speaker == subject[0] or (not reports and subject[0] in line.text) for line in cited)
