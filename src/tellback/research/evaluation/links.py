"""Scores for discourse links, counted as Shi and Huang (2019) count them."""

from collections.abc import Sequence

from tellback.conversation import Link
from tellback.research.corpora import Record
from tellback.research.scoring import percent
from tellback.structure.meeting_graph import chain_links

_ROOT = (-1, 0)


def link_figures(records: Sequence[Record], parses: Sequence[Sequence[Link]]) -> dict[str, float]:
    """Percentages: F1 for a corpus with links, and the share of pairs found for one with adjacency pairs."""
    if all("links" in record for record in records):
        return _f1(records, parses)
    found = total = 0
    for record, parse in zip(records, parses, strict=True):
        pairs = {(pair["source"], pair["target"]) for pair in record["adjacency_pairs"]}
        found += len(pairs & {(link.source, link.target) for link in parse})
        total += sum(source < target for source, target in pairs)
    return {"forward_pairs": percent(found, total, digits=2)}


def attach_to_previous(record: Record) -> list[Link]:
    return chain_links(len(record["utterances"]))


def _f1(records: Sequence[Record], parses: Sequence[Sequence[Link]]) -> dict[str, float]:
    """Micro F1. Gold has every distinct pair and a root link for each unit without a parent; a parse has one root."""
    linked = labelled = gold_and_predicted = 0
    for record, parse in zip(records, parses, strict=True):
        gold = {(link["source"], link["target"]): link["relation"] for link in record["links"]}
        orphans = set(range(len(record["utterances"]))) - {target for _, target in gold}
        gold |= {(-1, orphan): None for orphan in orphans}
        predicted = {_ROOT: None} | {(link.source, link.target): link.relation for link in parse}
        linked += len(gold.keys() & predicted.keys())
        labelled += len(gold.items() & predicted.items())
        gold_and_predicted += len(gold) + len(predicted)
    return {
        name: percent(2 * right, gold_and_predicted, digits=2)
        for name, right in (("link", linked), ("relation", labelled))
    }
