"""Which words name which speaker.

The two parsers and the summarizers each learnt from names masked by rules of their own, in `names`, `units` and
`summarize.cast`. A change to those rules calls for training that model again. This is what they have in common.
"""

from collections import Counter
from collections.abc import Collection, Container, Hashable, Mapping
from typing import TypeVar

Form = TypeVar("Form", bound=Hashable)
Speaker = TypeVar("Speaker")
Words = tuple[str, ...]


def sole_bearers(forms: Mapping[Speaker, Collection[Form]]) -> dict[Form, Speaker]:
    """From each speaker's distinct forms of name, the speaker of each form. One that two share names neither."""
    bearers = Counter(form for own in forms.values() for form in own)
    return {form: speaker for speaker, own in forms.items() for form in own if bearers[form] == 1}


def name_at(words: Words, start: int, names: Container[Words], *, longest: int) -> Words:
    """The longest of `names` that begins at `words[start]`, or no words."""
    runs = (words[start : start + length] for length in range(longest, 0, -1))
    return next((run for run in runs if run in names), ())
