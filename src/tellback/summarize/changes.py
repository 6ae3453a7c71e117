"""The words with which people change their minds, from the plainest to the faintest."""

import re
from collections.abc import Iterator, Sequence

from tellback.conversation import Utterance
from tellback.summarize.cast import Roster
from tellback.summarize.promises import SENTENCE_END


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})".replace("'", "['’]?"), re.IGNORECASE)


_CLAIMING = (
    r"give (?:it|that|this|them|those)(?: one)? to me|leave (?:it|that) (?:to|with) me|"
    r"tak(?:e|ing) (?:\w+ ){1,3}off (?:you\b|your)"
)
_OFFERING = (
    rf"{_CLAIMING}|give (?:me|us) (?:it|that|the)\b|"
    r"(?:I(?:'ll| will| can| could)|why don't I|let me|shall I) (?:just )?(?:take|pick|do (?:it|that|those|them)\b)"
)
_RETRACTING = (
    r"forget what (?:I|we) said|rescind|overturn|(?:scrap|scratch|strike)(?: out)? (?:that|the|my)\b|change of plan|"
    r"chang(?:e|ed|ing) (?:my|our) minds?|I take (?:that|it) back|don't bother"
)
_UNDOING = (
    r"instead|after all|no need|no longer|needn't|don't (?:need|have to|go ahead)|not (?:going ahead|needed)|"
    r"never ?mind|forget (?:it|that|about|the)|cancel|reconsider|withdraw|revers|undo\b|second thoughts|"
    r"tak(?:e|es|ing) (?:\w+ ){0,3}(?:over|off)\b|hand(?:s|ing)? (?:\w+ ){0,3}over|"
    r"off (?:my|your|the) (?:list|plate|hook)|"
    r"(?:it's|that's|they're)(?: all)? yours|then I won't|drop(?:ping)? (?:it|that|the|my)\b|hold off"
)
RETRACTION = _any_of(_RETRACTING)
CLAIMING = _any_of(_CLAIMING)
_PLAIN_CHANGE = _any_of(_RETRACTING, _UNDOING, _OFFERING)
CHANGE = _any_of(
    _RETRACTING,
    _UNDOING,
    _OFFERING,
    r"actually|don't|is off|is cut|pull|revert|shelv|scrub|correct|myself|nothing to|no point|reopen|stop",
    r"(?:^|(?<=[.,!?] ))then\b|call(?:ing)? (?:\w+ )?off",
    r"forget|scratch|scrap|drop|chang(?:e|ing) (?:of|my|our|that)|tak(?:e|ing) (?:\w+ ){0,3}(?:back|on)",
    r"hand|off (?:my|your)|leave|skip|not (?:going|gonna|doing)|won't|can't|(?:go|going|come|coming) back|revisit",
    r"rethink|swap|switch|stays?|keep|already|earlier|I(?:'ll| will| can) do|let's not|mov(?:e|ing)",
)
_OFFERS = _any_of(_OFFERING, r"I(?:'ll| will) .*\b(?:instead|myself)\b")
_GIVEN_TO = re.compile(
    r"\b([A-Z]\w+)(?:(?:['’]s| is| will| can|['’]ll|,)? (?:pick(?:s|ing)?|tak(?:es?|ing)|do(?:es|ing)?)\b|['’]s now\b)"
)


def undoes(line: Utterance) -> bool:
    """Whether a line has plain words of change. In a question they are only a proposal, unless they are an offer."""
    sentences = SENTENCE_END.split(line.text)
    return any((_OFFERS if sentence.endswith("?") else _PLAIN_CHANGE).search(sentence) for sentence in sentences)


def takers(lines: Sequence[Utterance], roster: Roster) -> Iterator[str]:
    """Whoever offers to take something over in these lines, or is said to, the latest first."""
    for line in reversed(lines):
        yield from (roster.speakers[name] for name in _GIVEN_TO.findall(line.text) if name in roster.speakers)
        if line.speaker is not None and _OFFERS.search(line.text):
            yield line.speaker
