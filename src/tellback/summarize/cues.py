"""The words around a task, as the features of a linear model that says whether it is one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tellback.conversation import Utterance
from tellback.summarize.cast import ALIAS
from tellback.summarize.drafts import Draft
from tellback.summarize.promises import SENTENCE_END, running_on
from tellback.summarize.words import content, stem

Cues = dict[str, float]

_TOKEN = re.compile(r"\+1|n't|'?[^\W_]+?(?=n't)|'?[^\W_]+|\?")
_SAME_AS = {"'ll": "will", "shall": "will", "'m": "am", "'re": "are", "'ve": "have", "n't": "not", "ok": "okay"}
_SAME_AS |= dict.fromkeys(("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"), "DAY")
_PADDING = frozenset("also just then still actually basically definitely certainly really like ahead".split())
_MODALS = frozenset("will to gonna can could should 'd me you please".split())
_OWN_PROMISE = re.compile(r"\b(?:i (?:will|can|am gonna|(?:am going|am happy|want|plan|need) to)|action me to)$")
_HYPOTHETICAL = re.compile(r"\b(?:i|we) (?:'d|would)(?: (?:have|need) to)?$")
_MOST_WORDS, _NEAR = 16, 3


@dataclass(frozen=True, slots=True)
class Place:
    """A sentence of a line, cut before the word that a task starts from."""

    line: int
    sentence: str
    before: list[str]
    after: list[str]
    has_verb: bool = False

    @property
    def lead(self) -> list[str]:
        return [word for word in self.before if word not in _PADDING]

    @property
    def is_own_promise(self) -> bool:
        return bool(_OWN_PROMISE.search(" ".join(self.lead)))

    @property
    def is_hypothetical(self) -> bool:
        """As in "I'd have to", or the polite "let me know if"."""
        is_politeness = self.has_verb and self.after[:3:2] == ["let", "know"] and "if" in (*self.before, *self.after)
        return is_politeness or bool(_HYPOTHETICAL.search(" ".join(self.lead)))


def cues_of(draft: Draft, lines: Sequence[Utterance]) -> Cues:
    """Of a task that cites at least one line."""
    place = place_of(draft, lines)
    groups = _wording(draft, place, lines) | _setting(place, lines)
    # A long group of cues weighs no more than a short one.
    return {f"{name} {cue}": len(cues) ** -0.5 for name, cues in groups.items() for cue in sorted(cues)}


def place_of(draft: Draft, lines: Sequence[Utterance]) -> Place:
    """Where a task's verb is said with most of its other words, or else the sentence that has most of them."""
    wanted, verb = content(draft.text), [stem(word) for word in _tokens(draft.text)[:1]]

    def fit(place: Place) -> float:
        held = len(wanted & content(" ".join(place.after[:_MOST_WORDS] if place.has_verb else place.after)))
        led_up_to = not _MODALS.isdisjoint(place.before[-2:])
        return held + 1.5 * place.has_verb + 1.5 * led_up_to + 0.1 * (place.line == draft.lines[0])

    places = []
    for line in draft.lines:
        for sentence in SENTENCE_END.split(running_on(lines, line)):
            said = _tokens(sentence, draft.owner)
            places.append(Place(line, sentence, [], said))
            verbs = (at for at, word in enumerate(said) if [stem(word)] == verb)
            places += [Place(line, sentence, said[:at], said[at:], has_verb=True) for at in verbs]
    return max(places, key=fit)


def _wording(draft: Draft, place: Place, lines: Sequence[Utterance]) -> dict[str, set[str]]:
    role = "own" if draft.owner == lines[place.line].speaker else _role(draft.owner)
    lead = ["^", *place.lead]
    deed, later = _tokens(draft.text)[:_MOST_WORDS], lines[place.line + 1 : place.line + 1 + _NEAR]
    answers = [line for line in later if line.speaker == draft.owner and role != "own"]
    cited = [lines[line] for line in draft.lines if line != place.line and lines[line].speaker == draft.owner]
    return {
        "role": {role},
        "size": {str(min(len(content(draft.text)), 5))},
        "lead": {f"{role} {' '.join(lead[-size:])}" for size in (1, 2, 3)} if place.has_verb else set(),
        "unsaid": set() if place.has_verb else {role, *(f"{role} {pair}" for pair in _pairs(place.after))},
        "before": set(place.before[-_MOST_WORDS:]),
        "verb": {" ".join(deed[:size]) for size in (1, 2)},
        "deed": {*deed[1:], *place.after[1:_MOST_WORDS]},
        "phrases": _pairs(place.after[:_MOST_WORDS]),
        "answer": set() if role == "own" else _opening([*cited, *answers]),
        "due": {"named"} if draft.due else set(),
    }


def _setting(place: Place, lines: Sequence[Utterance]) -> dict[str, set[str]]:
    speaker = lines[place.line].speaker
    earlier, later = lines[max(0, place.line - _NEAR) : place.line], lines[place.line + 1 : place.line + 1 + _NEAR]
    prompts = [line for line in earlier[-2:] if line.speaker != speaker]
    return {
        "bias": {""},
        "prompt": {word for line in prompts[-1:] for word in _tokens(line.text)[-_MOST_WORDS:]} or {"nobody"},
        "reply": _opening(line for line in later[:2] if line.speaker != speaker),
        "earlier": {word for line in earlier for word in _tokens(line.text)},
        "later": {word for line in later for word in _tokens(line.text)},
    }


def _role(owner: str | None) -> str:
    return "nobody" if owner is None else "all" if owner == "Everyone" else "other" if ALIAS.match(owner) else "absent"


def _opening(lines: Iterable[Utterance]) -> set[str]:
    line = next(iter(lines), None)
    return {"nobody"} if line is None else {*(said := _tokens(line.text)[:6]), *_pairs(["^", *said])}


def _pairs(tokens: Sequence[str]) -> set[str]:
    return set(map(" ".join, pairwise(tokens)))


def _tokens(text: str, owner: str | None = None) -> list[str]:
    return list(_plain(_TOKEN.findall(text.replace("’", "'")), owner))


def _plain(tokens: Iterable[str], owner: str | None) -> Iterator[str]:
    for token in tokens:
        if token == owner or ALIAS.fullmatch(token):
            yield "OWNER" if token == owner else "NAME"
        else:
            yield "0" if token.isdigit() else _SAME_AS.get(token.lower(), token.lower())
