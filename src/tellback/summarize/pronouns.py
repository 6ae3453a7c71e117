"""Pronouns for speakers in a chat summary.

The model does not see names, so it cannot know he from she. It writes the alias with a mark for
the pronoun's case, and the pronoun is chosen afterwards: by the first name where the training
summaries agree on it, and otherwise the name stands in its place.
"""

import re
from collections.abc import Mapping

from tellback.summarize.cast import ALIAS, Cast, personal_names

MARKS = SUBJECT, OBJECT, POSSESSIVE, REFLEXIVE = "^", "~", "`", "|"
FORMS = {"he": ("he", "him", "his", "himself"), "she": ("she", "her", "her", "herself")}
_MARKED = re.compile(rf"(^|[.!?] )?({ALIAS.pattern})([{re.escape(''.join(MARKS))}])")


def first_name(speaker: str | None) -> str:
    return next(iter(personal_names(speaker or "")), "").title()


def fill_pronouns(summary: str, cast: Cast, pronouns: Mapping[str, str]) -> str:
    """`pronouns` gives "he" or "she" for a first name. Aliases are left for the cast to reveal."""

    def fill(match: re.Match[str]) -> str:
        opening, alias, case = match[1], match[2], MARKS.index(match[3])
        pronoun = pronouns.get(first_name(cast.speakers.get(alias)), "")
        word = FORMS.get(pronoun, (alias, alias, f"{alias}'s", "themself"))[case]
        return word if opening is None else opening + word[0].upper() + word[1:]

    return _MARKED.sub(fill, summary)
