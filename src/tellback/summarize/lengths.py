"""How long minutes may be."""

from typing import Literal, get_args

from tellback.errors import InputError

Length = Literal["short", "standard", "full"]
LENGTHS: tuple[Length, ...] = get_args(Length)

_HOUR = 9500  # spoken words
_FEWEST_WORDS, _WORDS_AN_HOUR, _GROWTH = 500, 350, 0.9
_SHORT_SHARE = 0.45
_NEVER_SHORTENED = 1200
_WORDS_A_TOPIC, _SPOKEN_WORDS_A_TOPIC = 120, 1100


def known_length(length: str) -> Length:
    for known in LENGTHS:
        if length == known:
            return known
    raise InputError(f"There is no length {length!r}. Choose one of {', '.join(LENGTHS)}.")


def word_budget(length: Length, spoken_words: int) -> int | None:
    """The words that the minutes should come to in all, or None where nothing is to be left out."""
    if length == "full" or (length == "standard" and spoken_words <= _NEVER_SHORTENED):
        return None
    standard = _FEWEST_WORDS + _WORDS_AN_HOUR * (spoken_words / _HOUR) ** _GROWTH
    return round(min(standard, spoken_words / 4) * _SHORT_SHARE if length == "short" else standard)


def most_topics(length: Length, spoken_words: int) -> int:
    if (budget := word_budget(length, spoken_words)) is None:
        return max(8, round(spoken_words / _SPOKEN_WORDS_A_TOPIC))
    return 2 + budget // _WORDS_A_TOPIC
