"""How much two stretches of a conversation have in common, by the words that they use."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tellback.conversation import Utterance
from tellback.structure import lexicon

_WORD = re.compile(r"[^\W\d_]{3,}")
_STEM_LETTERS = 6
_EMPTY_WORDS = lexicon.words(
    """able about actually after again all already alright also always and another any anyone anything anyway are aren
    around ask back basically because been before being best better between big bit both but call came can cause come
    coming could couldn course day days did didn different does doesn doing don done down each eight either else end
    enough even every everybody everyone everything exactly far few find fine first five for four from get getting give
    goes going gonna good got great guess had half has have haven having her here him his hmm how huh idea into isn its
    just kay keep kind know last least less let like little long look looking lot made make makes making many may maybe
    mean might more most move much need needs never new next nice nine nobody not nothing now off okay once one ones
    only other our out over own part people please point pretty probably put question questions quite rather really
    right said same say saying says second see seems seven she should since six some somebody someone something sorry
    sort start still stuff sure take talk talking tell ten than thank thanks that the their them then there these they
    thing things think thinking this those though thought three through time today too try trying two under until use
    used using very wanna want wanted was wasn way week weeks well went were what whatever when where whether which
    while who whole why will with without won work working would wouldn yeah year years yep yes yet you your"""
)

_BEFORE, _AFTER = 0, 1

Bag = dict[str, int]


def weigh_words(utterances: Sequence[Utterance]) -> list[Bag]:
    """The content words of each utterance. A word counts for more the rarer it is in this conversation."""
    stems = [
        {word.removesuffix("s")[:_STEM_LETTERS] for word in _WORD.findall(u.text.lower()) if word not in _EMPTY_WORDS}
        for u in utterances
    ]
    uses = Counter(stem for line in stems for stem in line)
    return [{stem: round(10 * math.log1p(len(stems) / uses[stem]) ** 2) for stem in line} for line in stems]


def similarity_across(bags: Sequence[Bag], firsts: Iterable[int], stops: Iterable[int]) -> Iterator[float]:
    """At each gap, the cosine of `bags[first:gap]` and `bags[gap:stop]`. Both windows must only move forwards."""
    windows = _Windows()
    dropped = taken = 0
    for gap, (first, stop) in enumerate(zip(firsts, stops, strict=True)):
        for bag in bags[dropped:first]:
            windows.add(_BEFORE, bag, -1)
        for bag in bags[taken:stop]:
            windows.add(_AFTER, bag, 1)
        dropped, taken = first, stop
        yield windows.cosine()
        windows.add(_AFTER, bags[gap], -1)
        windows.add(_BEFORE, bags[gap], 1)


class _Windows:
    """Two sums of bags, with their product and lengths kept up to date. Whole numbers keep those exact."""

    def __init__(self) -> None:
        self._sums: tuple[Bag, Bag] = (defaultdict(int), defaultdict(int))
        self._squares = [0, 0]
        self._product = 0

    def add(self, side: int, bag: Bag, times: int) -> None:
        own, other = self._sums[side], self._sums[1 - side]
        for stem, weight in bag.items():
            change = times * weight
            self._product += change * other[stem]
            self._squares[side] += change * (2 * own[stem] + change)
            own[stem] += change

    def cosine(self) -> float:
        return self._product / math.sqrt(math.prod(self._squares)) if self._product else 0.0
