"""Turn the speakers' pronouns in reference summaries into the marks of `summarize.pronouns`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from importlib import import_module

from tellback.research.corpora import Record
from tellback.summarize.cast import Cast
from tellback.summarize.pronouns import FORMS, OBJECT, POSSESSIVE, REFLEXIVE, SUBJECT, first_name

_LOCALES = "en en_GB en_IE en_IN en_NZ en_US de_DE es_ES fr_FR it_IT nl_NL pl_PL pt_BR sv_SE".split()
# A list counts for as much as two summaries, which is the least that settles a name.
_LISTED = 2
_PRONOUN_OF = {form: pronoun for pronoun, forms in FORMS.items() for form in forms}
_CASES = {"he": SUBJECT, "she": SUBJECT, "him": OBJECT, "his": POSSESSIVE, "himself": REFLEXIVE, "herself": REFLEXIVE}
_OPENING_WORDS = ("An", "Will", "May", "In", "So", "My", "One", "Early", "Else", "Love")
_TOKEN = re.compile(r"[^\W\d_]+\d*|[.!?]")
_NOT_A_NOUN = re.compile(
    r"\s*(?:$|[^\w\s]|(?:to|a|an|the|that|about|with|for|in|on|at|up|out|and|but|if|as|because|some|when|from|of|by|"
    r"how|what|where|not|so|after|before|he|she|it|his|her|they|there|later|tomorrow|today|tonight|know|find|get)\b)"
)


def learn_pronouns(records: Iterable[Record]) -> dict[str, str]:
    """The first names for which Faker's lists and the summaries, while nobody else is named, keep to one pronoun."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for people in (import_module(f"faker.providers.person.{locale}").Provider for locale in _LOCALES):
        for pronoun, names in (("she", people.first_names_female), ("he", people.first_names_male)):
            for name in filter(str.isalpha, names):
                votes[name][pronoun] += _LISTED
    for record in records:
        speakers = {first_name(utterance.get("speaker")) for utterance in record["utterances"]} - {""}
        for sentence in re.split(r"(?<=[.!?]) (?!S?[Hh]e\b)", record["summaries"][0]):
            words = _TOKEN.finditer(sentence)
            subject = next(words, None)
            word = next((w for w in words if w[0].lower() in _PRONOUN_OF or w[0][0].isupper()), None)
            if word and subject and subject[0] in speakers and word[0].lower() in _PRONOUN_OF and _case(word) != OBJECT:
                votes[subject[0]][_PRONOUN_OF[word[0].lower()]] += 1
    winners = {name: (*count.most_common(1)[0], count.total()) for name, count in sorted(votes.items())}
    return {name: pronoun for name, (pronoun, won, total) in winners.items() if won >= max(_LISTED, 0.85 * total)}


def _case(pronoun: re.Match[str]) -> str:
    return _CASES.get(pronoun[0].lower()) or (
        OBJECT if _NOT_A_NOUN.match(pronoun.string, pronoun.end()) else POSSESSIVE
    )


def mark_pronouns(summary: str, cast: Cast, pronouns: Mapping[str, str]) -> str:
    """`summary` is under aliases. A pronoun that stands for anyone but a speaker is left as it is."""
    sentences: list[list[str]] = [[]]

    def pronoun_of(name: str) -> str | None:
        return pronouns.get(first_name(cast.speakers[name]) if name in cast.speakers else name)

    def mark(match: re.Match[str]) -> str:
        word = match[0]
        if word in ".!?":
            sentences.append([])
        elif word in cast.speakers or (word in pronouns and word not in _OPENING_WORDS):
            sentences[-1].append(word)
        elif word.lower() in _PRONOUN_OF:
            case = _case(match)
            # Subjects come first, in this sentence and then in those before; an object is not the last one named.
            people = [name for sentence in reversed(sentences) for name in sentence] + list(cast.speakers)
            people = [name for name in people if case != OBJECT or [name] != sentences[-1][-1:]]
            for wanted in [_PRONOUN_OF[word.lower()]] + [None] * (case != OBJECT):
                if meant := next((name for name in people if pronoun_of(name) == wanted), None):
                    named = any(meant in sentence for sentence in sentences)
                    sentences[-1].append(meant)
                    return meant + case if meant in cast.speakers and named else word
        return word

    return _TOKEN.sub(mark, summary)
