"""Split speech and chat into sentences and UD's words, leaving out fillers, stutters and emoticons."""

import re
from collections.abc import Iterator

from tellback.structure.tree import Sentence, Word

# The parser's cost grows with the square of a sentence's length, so longer runs of words are cut.
MAX_WORDS = 60

_TOKEN = re.compile(
    r"""
      (?P<noise>   <[\w/ ]{1,30}> | \{\w{1,20}\} | \[(?:inaudible|crosstalk|laugh\w*|music|noise|applause)\]
                 | (?<![\w'-])(?:u+[hm]+|erm?|hm+|mm+)(?:-(?:hm+|huh|mm))?(?![\w'-]),?
                 | \b(?:you\ know|i\ mean), | \*+ )
    | (?P<stop>    \n | (?<!\w):[a-z_]{3,30}: | [:;=]['-]?[()|*/\\dpo]+(?!\w) | <3 | \bxd+\b | \^_?\^
                 | [\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff] )
    | (?P<whole>   (?:https?://|www\.)\S*[\w/] | \w[\w.+-]{0,63}@\w[\w-]{0,63}(?:\.\w+)+ | \#\w+\#
                 | (?:mrs?|ms|dr|prof|st|vs|approx)\. | (?:[a-z]\.){2,} | (?-i:(?<=[a-z]\ )[A-HJ-Z]\.(?=\ [A-Z]))
                 | v?\d+(?:[.,:/]\d+)+\w* | \w+\.(?:com|org|net|io|pdf|docx?|xlsx?|csv|json|txt|py|js|md)\b )
    | (?P<word>    (?:(?:e|re|co|pre|non|anti|mid|semi)-)?\w[\w\u0300-\u036f]*(?:['&]\w+)* )
    | (?P<end>     [.!?…]+ )
    | (?P<mark>    --+ | \S )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_APOSTROPHES = str.maketrans("’‘´`", "''''")
_CLITIC = re.compile(
    r"""(.+)(n't|'s|'m|'re|'ve|'ll|'d)
    | (do|does|did|ca|wo|is|are|was|were|has|have|had|could|would|should|must|ai)(nt)
    | (i)(m|ve) | (you|they)(re|ve|ll|d) | (that|there|what|he|she)(s) | (can)(not) | (gon|wan)(na) | (got)(ta)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Spellings that are one word or two according to what follows: "its a pity", "ill be late", "lets go".
_DOUBTFUL_CLITIC = re.compile(
    r"""(it)(s)\ (?:a|an|the|not|so|too|just|ok|okay|fine|all|my|your|been|going|gonna|really|very|like|in|on|at)\b
    | (i)(ll)\ (?:be|do|go|get|have|take|try|see|send|call|ask|check|let|make|bring|tell|come|look|give|just)\b
    | (let)(s)\ (?:go|do|meet|see|get|have|make|try|talk|just|not|say|start|keep)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PLAIN = {
    "n't": "not", "nt": "not", "'m": "am", "'re": "are", "'ve": "have", "ve": "have", "'ll": "will", "ll": "will",
    "'s": "s", "'d": "d", "u": "you", "r": "are", "ya": "you", "ur": "your", "pls": "please", "plz": "please",
    "gon": "going", "na": "to", "ta": "to", "cuz": "because", "coz": "because",
    "``": '"', "''": '"', "“": '"', "”": '"',
}  # fmt: skip
_PLAIN_BEFORE_CLITIC = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is", "wan": "want"}
_PLAIN_CLITIC = {"m": "am", "re": "are"}
_STUTTERED = frozenset(
    {"i", "you", "we", "they", "he", "she", "it", "that", "this", "there", "what", "the", "a", "an", "our", "my"}
    | {"your", "and", "but", "or", "so", "if", "to", "of", "in", "on", "for", "with", "is", "can", "just", "not"}
    | {"are", "was", "were", "will", "would", "could", "should", "has", "have", "from", "because"}
)
_CLAUSE_OPENERS = ({",", ";", ":", "so", "but", "because", "okay"}, {"and", "then"}, {"i", "we", "they", "he", "she"})


def plain_forms(texts: list[str]) -> list[str]:
    """One spelling for each word, so that "can't", "cant" and "cannot" look alike to the parser."""
    forms = [text.lower() if text in _PLAIN else text.translate(_APOSTROPHES).lower() for text in texts]
    forms = [_PLAIN.get(form, form) for form in forms]
    for index in range(len(forms) - 1):
        if forms[index + 1] in ("not", "to"):
            forms[index] = _PLAIN_BEFORE_CLITIC.get(forms[index], forms[index])
        if forms[index] in ("i", "you", "we", "they"):
            forms[index + 1] = _PLAIN_CLITIC.get(forms[index + 1], forms[index + 1])
    return forms


def split_sentences(text: str) -> list[Sentence]:
    """The sentences of an utterance, none longer than `MAX_WORDS`."""
    sentences: list[Sentence] = []
    # Some exports hold half an emoji, which is not text that a tokenizer accepts.
    for words in _runs(text.translate(_APOSTROPHES).encode(errors="ignore").decode()):
        for word, form in zip(words, plain_forms([word.text for word in words]), strict=True):
            word.form = form
        sentences.extend(_cut(_without_stutters(words)))
    return sentences


def _runs(text: str) -> Iterator[Sentence]:
    """The words between one sentence end and the next."""
    words: Sentence = []
    previous_end = -1
    for match in _TOKEN.finditer(text):
        kind, token = match.lastgroup, match.group()
        if kind == "end":
            token = "?" if "?" in token else token[0]
        if kind not in ("noise", "stop"):
            parts = _split_clitic(text, match) if kind == "word" else [token]
            words.append(Word(parts[0], "", glued=match.start() == previous_end))
            words.extend(Word(part, "", glued=True) for part in parts[1:])
            previous_end = match.end()
        if kind in ("end", "stop") and words:
            yield words
            words = []
    if words:
        yield words


def _split_clitic(text: str, word: re.Match[str]) -> list[str]:
    found = _CLITIC.fullmatch(word.group()) or _DOUBTFUL_CLITIC.match(text, word.start())
    # In capitals these are abbreviations: IM, ITS.
    if found is None or (word.group().isupper() and "'" not in word.group() and len(word.group()) < 4):
        return [word.group()]
    return [part for part in found.groups() if part]


def _without_stutters(words: Sentence) -> Sentence:
    """Keep the last try of "we we can" and "it's a it's a"."""
    forms = [word.form for word in words]
    kept, index = [], 0
    while index < len(words):
        lengths = (1, 2, 3) if forms[index] in _STUTTERED else ()
        repeat = next((n for n in lengths if forms[index : index + n] == forms[index + n : index + 2 * n]), 0)
        if not repeat:
            kept.append(words[index])
        index += repeat or 1
    return kept


def _cut(words: Sentence) -> Iterator[Sentence]:
    """Cut an overlong run where a clause is likeliest to start."""
    start = 0
    while len(words) - start > MAX_WORDS:
        places = range(start + MAX_WORDS, start + MAX_WORDS // 3, -1)
        end = next((at for openers in _CLAUSE_OPENERS for at in places if words[at].form in openers), places[0])
        yield words[start:end]
        start = end
    yield words[start:]
