"""Test-time studies of a trained DDAMS: other links or other decoding, with the same weights."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import product
from typing import Any

from tellback.conversation import RELATIONS, Link
from tellback.research.scoring import rouge, rouge_intervals
from tellback.research.tasks.ddams_data import Example
from tellback.summarize.ddams import DdamsSummarizer

SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
Row = dict[str, Any]


def score(
    summarizer: DdamsSummarizer, examples: Sequence[Example], keep: Callable[[list[Link]], list[Link]] = list
) -> Row:
    summaries = [summarizer.write(example.meeting, keep(example.links)) for example in examples]
    return rouge_intervals(rouge(summaries, [example.summaries for example in examples]))


def random_share(links: Sequence[Link], share: float) -> list[Link]:
    """A smaller share is part of every larger one."""
    kept = set(random.Random(0).sample(links, len(links))[: round(share * len(links))])
    return [link for link in links if link in kept]


def by_share(summarizer: DdamsSummarizer, examples: Sequence[Example]) -> Iterator[Row]:
    def row(share: float) -> Row:
        return {"share": share, **score(summarizer, examples, lambda links: random_share(links, share))}

    return map(row, SHARES)


def by_relation(summarizer: DdamsSummarizer, examples: Sequence[Example]) -> Iterator[Row]:
    """Keep one relation at a time. One that the parser never gave has a count and no scores."""
    counts = Counter(link.relation for example in examples for link in example.links)

    def scores(relation: str) -> Row:
        return score(summarizer, examples, lambda links: [link for link in links if link.relation == relation])

    return ({"relation": name, "links": counts[name], **(scores(name) if counts[name] else {})} for name in RELATIONS)


def by_decoding(
    summarizer: DdamsSummarizer, examples: Sequence[Example], *, min_lengths: Iterable[int], blocks: Iterable[int]
) -> list[Row]:
    own, rows = summarizer.decoding, []
    try:
        for min_length, block in product(min_lengths, blocks):
            summarizer.decoding = replace(own, min_length=min_length, block=block)
            rows.append(asdict(summarizer.decoding) | score(summarizer, examples))
    finally:
        summarizer.decoding = own
    return rows
