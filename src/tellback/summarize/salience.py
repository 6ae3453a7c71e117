"""What matters in one conversation, and which statements say the same."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from tellback.conversation import Utterance
from tellback.summarize.cast import personal_names
from tellback.summarize.words import content
from tellback.summarize.worth import shipped_worth, subject_words

# A statement's words, each weighted by its rarity, scaled to length one.
Vector = dict[str, float]

_CENTRALITY, _CENTRAL_WORDS = 0.25, 4
_OFTEN, _WORDS_A_MENTION = 4, 500
# A word remembers only its latest statements, which keeps the work linear.
_REMEMBERED = 30


class Salience:
    def __init__(self, utterances: Sequence[Utterance]) -> None:
        self._worth = shipped_worth()
        self._mentions: Counter[str] = Counter()
        speakers = {utterance.speaker for utterance in utterances if utterance.speaker}
        self._names = content(" ".join(name for speaker in speakers for name in personal_names(speaker)))
        self.spoken_words = 0
        for utterance in utterances:
            self._mentions.update(content(utterance.text))
            self.spoken_words += len(utterance.text.split())
        self._often = math.log(_OFTEN + self.spoken_words / _WORDS_A_MENTION)

    def of(self, said: str) -> float:
        """A statement's own worth, and how much the conversation dwells on its subject."""
        dwelt_on = sorted(map(self.dwelling, self.subject(said)))[-_CENTRAL_WORDS:]
        return self._worth.of(said) + _CENTRALITY * sum(dwelt_on)

    def subject(self, text: str) -> set[str]:
        """The stems that tell what a text is about, which the speakers' names do not."""
        return subject_words(text) - self._names

    def dwelling(self, word: str) -> float:
        """From 0 to 1: high for a stem that comes up often here and seldom in other conversations."""
        return self.rarity(word) * min(math.log(max(self._mentions[word], 1)) / self._often, 1)

    def rarity(self, word: str) -> float:
        """Stray letters of broken-off words are rare, but tell nothing."""
        return self._worth.rarity.get(word, 1.0) if len(word) > 2 or word.isdigit() else 0.1

    def vector(self, said: str) -> Vector:
        weights = {word: self.rarity(word) for word in sorted(subject_words(said))}
        size = math.hypot(*weights.values()) or 1
        return {word: weight / size for word, weight in weights.items()}


class Told:
    """The statements made so far."""

    def __init__(self) -> None:
        self._holders: dict[str, deque[tuple[int, float]]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        self._count = 0

    def add(self, vector: Vector) -> None:
        for word, weight in vector.items():
            self._holders[word].append((self._count, weight))
        self._count += 1

    def closeness(self, vector: Vector) -> float:
        """The cosine with the nearest of them."""
        products: dict[int, float] = defaultdict(float)
        for word, weight in vector.items():
            for number, other in self._holders.get(word, ()):
                products[number] += weight * other
        return max(products.values(), default=0.0)
