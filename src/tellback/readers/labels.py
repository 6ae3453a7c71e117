"""Telling `Name: speech` from speech that merely holds a colon."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice

_LABEL = re.compile(r"(?P<label>[^:：\t]{1,100}?) ?(?::(?:\s+|$|(?=[^\W\d]{2}))|：\s*|\t+)")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\s[|/@–—-]\s.*|\b\w+/\w+\b")
# What people write before a colon in a title block, or in the middle of a turn.
_FIELD = re.compile(
    r"(?:(?:meeting|call|recording|start|end|key|next|open) )?"
    r"(?:date(?: ?(?:/|&|and) ?time)?|time|duration|location|venue|place|when|where|title|subject|topics?|re|to|cc"
    r"|from|sent|meeting|agenda|attendees|attendance|participants|present|absent|apologies|invited|speakers|purpose"
    r"|summary|overview|keywords|transcript|recording|recorded(?: by| on)?|exported(?: by| on)?|generated(?: by| on)?"
    r"|created|source|language|file|project|id|link|url|version|tags|notes?|nb|ps|p\.s\.|fyi|edit|update|example"
    r"|actions?(?: items?| points?)?|todo|to do|tasks?|resolved|resolution|agreed|decisions?|proposed|proposal|info"
    r"|steps?|points?|questions|deadline|due|owner|status|reminder|warning|error|important|total|cost|price|budget"
    r"|remember|tip|hint|reason|result|problem|issue|plan|goal|first|second|third|finally|also|https?|mailto"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:step|option|item|phase|part|chapter) \w{1,5})"
    r"|#(?:action|agreed|info|idea|link|topic|help|halp|accepted|rejected|startmeeting|endmeeting)\b.*",
    re.IGNORECASE,
)
_PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "el", "la", "le", "of", "van", "von"}
_SENTENCE_WORD = re.compile(
    r"\b(?:is|are|was|were|be|has|have|had|do|does|did|says?|said|this|that|these|it|we|you|they|I|to|for|as)\b"
    r"|^(?i:the|a|one|my|our|here|there|so|but|we|it|this|that|you|they|and|at|in|on|what|how)\b"
    r"|\b(?:at|by|from|till|until|around|before|after)$"
)
_NEARLY_ALL = 0.9
_HARDLY_ANY = 0.1
_OPENING_LINES = 5


def split_label(line: str) -> tuple[str | None, str]:
    """What stands before the line's colon, whether or not it is a name, and what follows."""
    match = _LABEL.match(line)
    if match is None:
        return None, line
    label = " ".join(match["label"].split())
    return label[1:-1] if re.fullmatch(r"\[[^\[\]]+\]", label) else label, line[match.end() :]


def is_field(label: str) -> bool:
    """Whether this heads a piece of information (`Date`, `ACTION`) and so is nobody's name."""
    return _FIELD.fullmatch(label) is not None


def looks_like_name(label: str) -> bool:
    words = _ASIDE.sub(" ", label).split() or label.split()
    return (
        0 < len(words) <= 7
        and len(label) <= 100
        and not is_field(label)
        and not label.endswith(("?", "!", ","))
        and not (len(words) > 1 and words[0] in ("I", "I'm", "I'll", "We", "At", "It's"))
        and (any(map(str.isalpha, label)) or label.startswith("+"))
        and not words[0][0].islower()
        and all(not word[0].islower() or word in _PARTICLES or not word.islower() for word in words)
    )


def find_speakers(labels: Collection[str | None], *, marked: Iterable[str] = ()) -> set[str]:
    """Which labels are people, given the label of every line (None where it has none).

    `marked` labels stand where only a name would: in bold, or beside a time.
    """
    counts = Counter(label for label in labels if label and not is_field(label))
    labelled = sum(label is not None for label in labels)
    dense = labelled >= _NEARLY_ALL * len(labels)
    trusted = set(marked)
    opens_with_name = any(label and looks_like_name(label) for label in islice(labels, _OPENING_LINES))
    is_stray = labelled < _HARDLY_ANY * len(labels) and max(counts.values(), default=0) < 2
    if is_stray and not trusted and not opens_with_name:
        return set()
    casual = [label for label in counts if could_be_handle(label)]
    lower_case_file = sum(counts[label] for label in casual if label.islower()) > max(1, counts.total() / 2)
    return {
        *(label for label in counts if looks_like_name(label) or (dense and counts[label] > 2)),
        *(
            label
            for label in casual
            if dense or label in trusted or counts[label] > 1 or (lower_case_file and " " not in label)
        ),
    }


def could_be_handle(label: str) -> bool:
    """Whether this may be a name typed without care for capitals, such as `keb42` or `Ann's laptop`."""
    core = _ASIDE.sub(" ", label)
    words = core.split()
    return 0 < len(words) <= 5 and not re.search(r"[?!]|//", core) and not (words[1:] and _SENTENCE_WORD.search(core))
