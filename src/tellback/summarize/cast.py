"""Stand-in names. The models never see what the speakers are called, so a name cannot change a result."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from tellback.conversation import Utterance
from tellback.structure.mentions import sole_bearers

# Each is one token, is given to people of any gender, and is no English word.
ALIASES = tuple(
    "Casey Morgan Riley Quinn Avery Jordan Taylor Cameron Dana Jesse Blake Jamie Robin Kelly Leslie Terry Tracy "
    "Sasha Shannon Kerry Logan Dylan Devon Kendall Peyton Parker Reese Ashton Bailey Harper Ellis Lindsay".split()
)
ALIAS = re.compile(rf"\b(?:{'|'.join(ALIASES)})\d*\b")

_TITLES = frozenset("mr mrs ms miss dr prof sir dame mayor councillor commissioner senator chair chairman hon".split())
# A label with one of these is a role or a place, whose single words do not name anyone.
_ROLES = frozenset(
    "the speaker unknown user guest host room team manager designer expert officer director engineer lead support "
    "customer service agent bot assistant admin office project product sales marketing conference meeting".split()
)
_NEVER_NAMES = frozenset("i me you we us he she it they a an so no ok all".split())
_ALSO_WORDS = frozenset("will may mark bill grant hope chase april june august can do an page drew pat rob sue".split())
_USED_AS_A_WORD = re.compile(
    r" (?:\d|(?:I|you|u|we|he|she|it|they|the|a|that|this|them|my|your|our|his|her|do|be|let|see|there|so)\b)"
)
_DATE_BEFORE = re.compile(r"(?:\b(?:in|of|until|since|early|late|mid|next|last|by)|\d(?:st|nd|rd|th)?)[ -]$")
_CALLED_BEFORE = re.compile(r"(?:@|\b(?:hi|hey|hello|thanks|thx|bye),? )$", re.IGNORECASE)
_PLACE_BEFORE = re.compile(r"\b(?:Saint|St\.?|San|Santa|King|Queen|Prince|Princess|Mount|Lake|Fort|Port|Camp) $")
_SURNAME_AFTER = re.compile(r" [A-Z][a-z]")


def personal_names(label: str) -> list[str]:
    """The words of a person's name, first name first: "Halloran, Bex (she/her)" gives Bex and Halloran."""
    name = re.split(r"[(\[|]| - ", label.lstrip("~ "))[0]
    words = " ".join(reversed(name.split(",", 1))).split()
    if any(word.lower() in _ROLES for word in words):
        return []
    return [word for word in words if word.lower().rstrip(".") not in _TITLES]


class Roster:
    """The ways in which a conversation's speakers may be mentioned. A form that two of them share names neither."""

    def __init__(self, speakers: Sequence[str]) -> None:
        self.speakers = sole_bearers({speaker: _forms(speaker) for speaker in speakers})
        self.speakers |= {speaker: speaker for speaker in speakers}
        self.forms: dict[str | None, list[str]] = {}
        for form, speaker in self.speakers.items():
            if len(form) > 1 and form.lower() not in _NEVER_NAMES:
                self.forms.setdefault(speaker, []).append(form)


def _forms(label: str) -> set[str]:
    names = personal_names(label)
    return {" ".join(names), *(name for name in names[:1] + names[-1:] if name[0].isupper())} - {""}


class Cast:
    """Aliases for the speakers of some lines, in order of their first turn."""

    def __init__(self, lines: Sequence[Utterance], roster: Roster) -> None:
        present = list(dict.fromkeys(line.speaker for line in lines))
        forms = {form: speaker for speaker in present for form in roster.forms.get(speaker, [])}
        self._mentions = {form.lower(): speaker for form, speaker in forms.items()} | forms
        self._written = forms.keys() - _ROLES - _ALSO_WORDS
        longest_first = sorted(self._mentions, key=len, reverse=True)
        self._mention = re.compile(rf"(?<![\w/.-])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![\w/@])")

        self.aliases: dict[str | None, str] = dict.fromkeys(present, "")
        taken = set(ALIAS.findall(" ".join(self.hide(line.text) for line in lines)))
        free = (alias for round_ in count() for name in ALIASES if (alias := f"{name}{round_ or ''}") not in taken)
        self.aliases = dict(zip(present, free, strict=False))
        self.speakers = {alias: speaker for speaker, alias in self.aliases.items()}

    def hide(self, text: str) -> str:
        return self._mention.sub(lambda m: self.aliases[self._mentions[m[0]]] if self._is_name(m) else m[0], text)

    def hide_name(self, name: str) -> str:
        return self.aliases.get(name) or self.hide(name)

    def hide_lines(self, lines: Iterable[Utterance]) -> list[Utterance]:
        return [replace(line, speaker=self.aliases[line.speaker], text=self.hide(line.text)) for line in lines]

    def reveal(self, text: str) -> str:
        """Put the real names back. Where the file names nobody, nobody is named."""
        if unnamed := self.aliases.get(None):
            bare = re.sub(rf"^{unnamed} (?:said|noted|reported|explained|announced)(?: that)? ", "", text)
            bare = re.sub(rf"(^|[.!?] )?\b{unnamed}\b", lambda m: "someone" if m[1] is None else f"{m[1]}Someone", bare)
            text = bare[:1].upper() + bare[1:] if bare != text else text
        return ALIAS.sub(lambda alias: self.speakers.get(alias[0]) or alias[0], text)

    def _is_name(self, mention: re.Match[str]) -> bool:
        form, start, end = mention[0], mention.start(), mention.end()
        before = mention.string[max(0, start - 12) : start]
        if _CALLED_BEFORE.search(before):
            return True
        if form not in self._written:
            return start == 0 and mention.string[end : end + 1] in (":", ",") and form not in _ALSO_WORDS
        if form.lower() in _ALSO_WORDS:
            opens = not before.strip() or before.rstrip()[-1] in ".!?"
            is_month = form in ("April", "May", "June", "August") and _DATE_BEFORE.search(before)
            if is_month or (
                _USED_AS_A_WORD.match(mention.string, end) and (opens or mention.string[end + 1].isdigit())
            ):
                return False
        # Sam Jones is not our Sam Patel, and nor is Saint Sam.
        in_another_name = _SURNAME_AFTER.match(mention.string, end) or _PLACE_BEFORE.search(before)
        return form == self._mentions[form] or not in_another_name
