"""Every place where someone may be taking on a task or handing one out. Most are not; `cues` tells which."""

import re
from collections.abc import Iterator, Sequence

from tellback.conversation import Utterance
from tellback.summarize.cast import ALIAS
from tellback.summarize.drafts import Draft

_ADVERBS = (
    r"(?:(?:also|just|then|still|now|probably|definitely|certainly|actually|quickly|maybe|basically|kind of|sort of|"
    r"like|you know|please|happily|personally|go ahead and),? )*"
)
_WILL = r"(?:['’]ll| will| shall|(?:['’](?:m|re|s)| am| are| is) (?:\w+ )?(?:going to|gonna|gon na))"
_OFFER = r"(?:happy|glad|willing|planning) to"
_OPENING = r"(?:^|(?<=[.?!:,] ))(?:(?:ok|okay|so|and|yes|yeah|yep|sure|then) )*"
_OWN = (
    rf"(?:I|we)(?: also| then| just)?(?:{_WILL}| can| could| should| (?:need|have|want|plan|intend|volunteer) to)|"
    rf"(?:I|we)(?:['’](?:m|re)| am| are|['’]d be| would be) (?:\w+ ){{0,2}}{_OFFER}|ill|let me|action me to|"
    rf"{_OPENING}(?:will|going to|gonna|{_OFFER})"
)
_ASKED = (
    r"(?:can|could|would|will) you|if you (?:can|could)|(?:like|want|need|ask)(?: for)? you to|please|"
    r"you(?:['’]ll| can| should| need to)"
)
_NAME = rf"(?-i:{ALIAS.pattern}|[A-Z][a-z]+)|everyone|everybody"
_CUE = re.compile(
    rf"(?<![\w'’])(?:(?P<own>{_OWN})|(?P<asked>{_ASKED})|(?P<named>{_NAME})"
    rf"(?:{_WILL}| to(?! the\b)|(?: has)? (?:volunteered|agreed|offered) to)),? {_ADVERBS}(?=[a-z])",
    re.IGNORECASE,
)
_NO_DEED = re.compile(
    r"(?:not|never|no|I|you|we|he|she|it|they|the|a|an|this|that|and|or|but|so|if|to|in|on|say|know|need|want)\b|"
    r"be\b|\w+ is\b|\w+\b(?:,|['’])|although|yeah",
    re.IGNORECASE,
)
_NO_NAME = frozenset(
    "it that this there they he she we you what which who these those how not just and but so or then happy going "
    "gonna need want have trying try nice good back up due sorry thanks welcome able glad yes yeah okay".split()
)
_SUBJECT = "I|we|you|it|that|they|he|she|there"
_CLAUSE_END = re.compile(
    r"[.?!;…]+(?= |$)(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)| [-–—]+ |"
    r",? (?:because|'?cause|since|but|although|(?:just )?so(?! far))\b|"
    rf",? (?:and|or)(?: then)?,? (?=(?:{_SUBJECT}|this|what|let|if|\w+ will)\b)|"
    rf", (?=(?:{_SUBJECT}|which|yes|yeah|okay|please|thanks|though)\b)|$",
    re.IGNORECASE,
)
_DEADLINE = re.compile(
    r",? ((?:by|before|until) (?:the )?(?:end of|next|this|tomorrow|noon|\d|[a-z]+day\b).*|(?:on )?[a-z]{3,6}day|"
    r"today|tonight|tomorrow(?: \w+)?|(?:later |early |for )?(?:this|next) (?:morning|afternoon|evening|week|month)|"
    r"(?:straight |right )?after (?:this|the) (?:call|meeting))(?:, before .*)?$",
    re.IGNORECASE,
)
POINTS_BACK = re.compile(r"\S+(?: \S+){0,4}? (?:it|that|this|them|those|these|him|her)\b", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=[.?!…]) +")
# "So I can", "what we'll do" and "if we could" promise nothing.
_SUBORDINATE = re.compile(r"\b(?:(?<=\w )so|so that|what|which|where|how|whether|if|wish|thank you) $")
_FILLER = re.compile(r",? (?:like|you know|I mean|kind of|sort of|basically),(?= )")
_REPLY_WITHIN = 3


def promises(lines: Sequence[Utterance]) -> Iterator[Draft]:
    """Tasks in the speaker's words: the clause after "I'll", "could you" or "Ann will", less its deadline."""
    for number, line in enumerate(lines):
        text = running_on(lines, number)
        for cue in _CUE.finditer(line.text):
            end = _CLAUSE_END.search(text, cue.end())
            deed = _FILLER.sub("", text[cue.end() : end.start() if end else None]).rstrip(", ")
            promises_nothing = _NO_DEED.match(deed) or _SUBORDINATE.search(text, max(0, cue.start() - 12), cue.start())
            if " " not in deed or promises_nothing or not (taken := _taker(cue, lines, number)):
                continue
            deadline = _DEADLINE.search(deed)
            deed = deed[: deadline.start()] if deadline else deed
            yield Draft("actions", deed[0].upper() + deed[1:], taken[1], taken[0], deadline[1] if deadline else None)


def running_on(lines: Sequence[Utterance], number: int) -> str:
    """A line's text, with the next line's if its last sentence goes on there."""
    line, following = lines[number], lines[number + 1 : number + 2]
    goes_on = following and following[0].speaker == line.speaker and not line.text.endswith((".", "?", "!"))
    return f"{line.text} {following[0].text}" if goes_on and not following[0].text[:1].isupper() else line.text


def _taker(cue: re.Match[str], lines: Sequence[Utterance], number: int) -> tuple[str | None, tuple[int, ...]] | None:
    """Whose task it would be, and the lines that say so."""
    speaker = lines[number].speaker
    if cue["own"]:
        return speaker, (number,)
    if name := cue["named"]:
        if name.lower() in _NO_NAME:
            return None
        return "Everyone" if name.lower().startswith("every") else name, (number,)
    after = range(number + 1, min(len(lines), number + 1 + _REPLY_WITHIN))
    replies = {lines[reply].speaker: reply for reply in reversed(after) if lines[reply].speaker != speaker}
    called = [name for name in ALIAS.findall(cue.string[max(0, cue.start() - 40) : cue.start()]) if name != speaker]
    owner = called[-1] if called else min(replies, key=replies.__getitem__, default=None)
    if owner is None:
        return None
    return owner, (number, replies[owner]) if owner in replies else (number,)
