"""Telling when a text is not English, which the models would misreport."""

import functools
import re
from typing import Any

# Common in English and rare as words of other languages.
_ENGLISH = frozenset(
    "the and you that this with have what are not but for will would can they there from be it of she your our "
    "just about how when yes yeah thanks please know think don at my did were got going see out up".split()
)
_SURELY_ENGLISH = 0.08
_SAMPLE = 4000
_CERTAIN = 0.9


def foreign_language(text: str) -> str | None:
    """The code of the text's language, if that is surely not English."""
    spoken = re.findall(r"[^\W_]+", text.lower())
    # Most text stops here, which spares it the half second that loading the identifier takes.
    if sum(word in _ENGLISH for word in spoken) >= _SURELY_ENGLISH * len(spoken):
        return None
    ranking = _identifier().rank(text[:_SAMPLE])
    english = sum(chance for language, chance in ranking if language in ("en", "pcm", "sco", "zxx"))
    return ranking[0][0] if 1 - english > _CERTAIN and ranking[0][1] > 0.3 else None


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
