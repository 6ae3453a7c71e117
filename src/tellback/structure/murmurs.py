"""What listeners murmur while someone else speaks. It says nothing, and cuts the speaker's sentences into pieces."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from tellback.conversation import Utterance

_WORD = re.compile(r"[\w'’-]+")
_SOUNDS = frozenset("mm-hmm mhm uh-huh huh oh ah so well but and".split())
_ASSENTS = frozenset("yeah yep yes ok okay right alright".split())


def murmurs(utterances: Sequence[Utterance], spoken: Sequence[str], ends: Callable[[str], bool]) -> Iterator[int]:
    """Their indices, in a recording. `spoken` is each text without hesitations; `ends` tells if one ends a sentence.

    Whatever follows a question may be its answer, and a "yeah" after a whole sentence may be agreement. Those stay.
    """
    words = [set(_WORD.findall(text.lower())) for text in spoken]
    for empty, group in groupby(range(len(utterances)), key=lambda index: words[index] <= _SOUNDS | _ASSENTS):
        between = list(group)
        before, after = between[0] - 1, between[-1] + 1
        if not empty or before < 0 or after == len(utterances) or "?" in spoken[before]:
            continue
        speaker = utterances[before].speaker
        if speaker is not None and utterances[after].speaker == speaker:
            allowed = _SOUNDS if ends(spoken[before]) else _SOUNDS | _ASSENTS
            listening = (i for i in between if utterances[i].speaker != speaker and utterances[i].start is not None)
            yield from (index for index in listening if words[index] <= allowed)
