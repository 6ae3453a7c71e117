"""The odds that a draft is a task at all, before the checker has read it."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tellback.conversation import Utterance
from tellback.summarize.cues import cues_of, place_of
from tellback.summarize.drafts import Draft
from tellback.summarize.linear import load_linear

_IN_THE_MEETING = re.compile(
    r"\b(?:in a (?:few )?(?:minute|second|moment|bit|sec)s?|stand ?by|(?:the|in) chat|the floor|(?:my|the) screen)\b",
    re.IGNORECASE,
)
_REFRAINING = re.compile(r"(?:hold off|wait|leave (?:it|that))\b", re.IGNORECASE)


@dataclass(frozen=True)
class CueModel:
    """In log odds. `odds` is the `[decoding]` table of its recipe."""

    weights: Mapping[str, float]
    odds: Mapping[str, float]

    def prior(self, draft: Draft, lines: Sequence[Utterance]) -> float:
        cited = {lines[line].speaker for line in draft.lines}
        is_silent = draft.owner not in cited and any(line.speaker == draft.owner for line in lines)
        place = place_of(draft, lines)
        signs = {
            "said_by_another": lines[place.line].speaker != draft.owner,
            "silent_owner": is_silent,
            "in_the_meeting": bool(_IN_THE_MEETING.search(place.sentence)),
            "refraining": bool(_REFRAINING.match(draft.text)),
            "hypothetical": place.is_hypothetical,
        }
        return self._cued(draft, lines) + sum(self.odds[sign] for sign, applies in signs.items() if applies)

    def prior_of_proposed(self, draft: Draft, lines: Sequence[Utterance], drafted: Sequence[Draft]) -> float:
        """That the minutes model wrote no such task counts against one, and more so if it cites the line nowhere."""
        unnoticed = not any(draft.lines[0] in other.lines for other in drafted)
        return self.prior(draft, lines) + self.odds["proposed"] + self.odds["unnoticed"] * unnoticed

    def _cued(self, draft: Draft, lines: Sequence[Utterance]) -> float:
        return sum(self.weights.get(cue, 0) * strength for cue, strength in cues_of(draft, lines).items())


@functools.cache
def shipped_cues() -> CueModel:
    weights, settings = load_linear("cues", features="cues")
    return CueModel(weights, settings["odds"])
