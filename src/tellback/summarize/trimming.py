"""Speech made readable by deleting what says nothing. Negations, hedges, conditions and numbers always stay."""

import re

from tellback.summarize.guards import numbers

SUBJECT = r"(?:(?:i|we|you|they|he|she|it|there)(?:['’]\w+)?|that['’]s|this is|let['’]s)(?![\w'’-])"
# No clause can end on one of these.
NEEDS_MORE = r"(?:and|but|or|because|if|whether|the|an|(?-i:a)|my|our|your|their)"
PREPOSITION = r"(?:of|to|for|with|by|from|at|in|on|into|about)"
_JOINER = r"(?:and|but|so|or|because|if|when|unless|which|as|then)\b"
_NEW_PHRASE = rf"{SUBJECT}|{_JOINER}|(?:{PREPOSITION}|not?)\b|\w+,"
_BREAK = r"(?:…|\.\.\.| -)"
_EMPTY = r"(?:i|we|you|they|it|there|that|this|the|and|is|are|was|has|have|just|like)(?:['’](?:s|re|m|ve))?"
_START = r"(?:^|(?<=[.?!,…] ))"


def _rule(pattern: str, kept: str = "") -> tuple[re.Pattern[str], str]:
    return re.compile(pattern, re.IGNORECASE), kept


_RULES = (
    # Bullets, and the punctuation of hesitations that are gone.
    _rule(r"(?<=,),+|^(?:(?:[.,*•]|-+>) )+"),
    # Asides. Between two clauses one comma stays, or "it works, like, if you ask" would become a condition.
    _rule(rf"(?<=,) (?:you know|i mean|like|yeah),(?= (?:{SUBJECT}|{_JOINER}))"),
    _rule(r", (?:you know|like),(?= )"),
    _rule(r"(?:^|(?<=[.?!…] )|(?<=\band )|(?<=\bbut ))(?:you know|like), "),
    _rule(r"\b(the|an|(?-i:a)|own) you know\b,?(?! (?:who|what)\b)", r"\1"),
    _rule(r", (?:you know|ok|okay)\?", "."),
    # Abandoned starts: "We're - We sent it", "it's ur it's urgent", "the pro- proposal".
    _rule(rf"{_START}(?:{_EMPTY},? ){{0,2}}{_EMPTY}{_BREAK} (?={SUBJECT})"),
    _rule(rf"(?<=[.?!,]) (?:{_EMPTY},? ){{0,2}}{_EMPTY}{_BREAK}$"),
    _rule(r"(?<![\w'’])(the|it's|i|we) ([a-z]{1,3})(?<! no)(?<! not) (?=\1 \2[a-z]{3})"),
    _rule(r"(?<![\w-])([a-z]{1,12})- (?=\1[a-z])(?!and\b|or\b)"),
    # A pause in the middle of a phrase: "all the… latest", "tea and, coffee".
    _rule(r"\b(?:the|an|(?-i:a))[,…] (?=(?:the|this|a|an) )"),
    _rule(rf"\b(?:({NEEDS_MORE})…|({NEEDS_MORE}|by|from),)(?= (?!{_NEW_PHRASE}))", r"\1\2"),
)
_RESTART = re.compile(
    rf"(?<![\w'’-])([a-z'’]+(?:(?: [a-z'’]+){{1,5}}|(?={_BREAK})))(?:(?:,|{_BREAK})? \1(?![\w'’-]))+", re.IGNORECASE
)
_OPENER = (
    r"(?:so|well|i mean)(?:[,.…] | (?!as |that |far |many |much |long |done\b|it[.!]))"
    r"|(?:and|but|oh|ah|anyway)[,.…]? |(?:now|look|like|basically|actually|hey|you see)[,.] "
)
_ASSENT = r"(?:okay|ok|alright|all right)[,.…]? |(?:right|cool)[,.] |yeah[,.]? (?=(?:\S+ ){5})"
_OPENERS = re.compile(rf"^(?:{_OPENER})+", re.IGNORECASE)
_OPENERS_AND_ASSENT = re.compile(rf"^(?:{_OPENER}|{_ASSENT})+", re.IGNORECASE)
_TRAILING = re.compile(
    r"(?:[,…]? (?:and then|and so|and|so,? yeah)|[,…] (?:so|like|you know|i mean|yeah)){1,3}[,.…]?$", re.IGNORECASE
)
_CUT_SHORT = re.compile(rf"\b({NEEDS_MORE})\.$", re.IGNORECASE)
_PLAIN_WORD = re.compile(rf"{SUBJECT}|{_JOINER}|(?:{NEEDS_MORE}|{PREPOSITION}|this|that|what|no|yes)\b")


def without_debris(text: str) -> str:
    """Without asides, false starts and stutters."""
    text = _without_restarts(text)
    for pattern, kept in _RULES:
        text = pattern.sub(kept, text)
    return _without_restarts(text)


def trimmed(text: str, *, answers: bool = False) -> str:
    """Also without the words that only take or yield the floor. Where the text `answers`, an "okay" says more."""
    shorter = (_OPENERS if answers else _OPENERS_AND_ASSENT).sub("", without_debris(text))
    shorter = _CUT_SHORT.sub(r"\1 …", _TRAILING.sub(".", shorter)) or text
    # Only a plain word gains a capital: a name such as "iOS" keeps its spelling.
    opening = shorter.partition(" ")[0]
    capital = _PLAIN_WORD.match(shorter) or (text[:1].isupper() and opening.islower())
    return shorter[0].upper() + shorter[1:] if capital else shorter


def _without_restarts(text: str) -> str:
    return _RESTART.sub(lambda said: said[0] if numbers(said[0]) else said[1], text)
