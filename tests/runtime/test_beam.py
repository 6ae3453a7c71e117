import itertools
import math

import numpy as np
import pytest

from tellback.runtime.beam import Beam, Search

END, A, B, START = range(4)
WORKED = {(): [0.1, 0.5, 0.4], (A,): [0.4, 0.3, 0.3], (B,): [0.9, 0.05, 0.05]}


def decode(chances, *, prefix=(START,), **options):
    """Like a network, this keeps each row's past itself, and learns of changes only through the parents."""
    beam = Beam(Search(prefix, END, **options))
    pasts = [()] * len(beam.rows)
    while not beam.done:
        pasts = [(*past, token) for past, token in zip(pasts, beam.last_tokens, strict=True)]
        scores = np.log([chances(past[len(prefix) :]) for past in pasts])
        parents = beam.advance(scores, np.tile(np.arange(3), (len(pasts), 1)))
        for row, parent in enumerate(parents):
            assert parents[parent] == parent
            pasts[row] = pasts[parent]
    return beam


def worked(tokens):
    return WORKED.get(tokens, [0.8, 0.1, 0.1])


def random_chances(seed):
    return lambda tokens: np.random.default_rng([seed, len(tokens), *tokens]).dirichlet(np.ones(3))


@pytest.mark.parametrize(("width", "tokens", "chance"), [(1, (A,), 0.5 * 0.4), (2, (B,), 0.4 * 0.9)])
@pytest.mark.parametrize("prefix", [(START,), (END, START, A)])
def test_a_second_beam_finds_what_greedy_search_misses(width, tokens, chance, prefix):
    best = decode(worked, prefix=prefix, width=width, max_length=5).best()
    assert (best.tokens, best.ended) == (tokens, True)
    assert best.score == pytest.approx(math.log(chance) / 2)


@pytest.mark.parametrize("penalty", [0.0, 1.0, 2.0])
@pytest.mark.parametrize("seed", range(5))
def test_a_beam_wide_enough_equals_brute_force(seed, penalty):
    chances = random_chances(seed)

    def score(tokens):
        total = sum(math.log(chances(tokens[:at])[token]) for at, token in enumerate((*tokens, END)))
        return total / (len(tokens) + 1) ** penalty

    every = {tokens: score(tokens) for length in range(4) for tokens in itertools.product((A, B), repeat=length)}
    beam = decode(chances, width=24, max_length=4, length_penalty=penalty)
    assert {found.tokens: found.score for found in beam.finished} == pytest.approx(every, abs=1e-5)
    assert beam.best().tokens == max(every, key=every.get)


@pytest.mark.parametrize(("margin", "tokens"), [(0.3, (B,)), (0.2, (A,))])
def test_a_margin_drops_rows_that_fall_behind(margin, tokens):
    """B starts log(0.5 / 0.4) = 0.22 behind A."""
    assert decode(worked, width=2, max_length=5, margin=margin).best().tokens == tokens


def test_with_a_margin_the_search_stops_at_a_clear_winner():
    def chances(tokens):
        return [0.9, 0.05, 0.05] if tokens == (A,) else [0.001, 0.7, 0.299]

    patient, quick = (decode(chances, width=2, max_length=9, margin=margin) for margin in (None, 5.0))
    assert quick.best().tokens == (A,)
    assert quick.position == 2 < patient.position


def test_the_least_length_and_vetoes_hold():
    best = decode(worked, width=2, max_length=6, min_length=3, forbid=lambda _, token: token == A).best()
    assert best.tokens == (B, B, B)


def test_the_length_limit_is_reported():
    best = decode(lambda _: [0.01, 0.9, 0.09], width=2, max_length=3).best()
    assert (best.tokens, best.ended) == ((A, A, A), False)


def test_a_search_with_no_way_on_stops():
    best = decode(worked, width=2, max_length=5, forbid=lambda *_: True).best()
    assert (best.tokens, best.ended) == ((), False)
