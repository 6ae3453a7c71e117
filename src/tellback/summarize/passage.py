"""A stretch of lines as the models see it: speakers under aliases, and its share of the graphs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tellback.conversation import Link, Structure, Utterance
from tellback.summarize.cast import Cast, Roster


@dataclass(frozen=True, slots=True)
class Passage:
    """`lines` are as spoken and `hidden` under aliases; `structure` is under aliases and counts from the first line."""

    span: range
    lines: Sequence[Utterance]
    hidden: Sequence[Utterance]
    structure: Structure
    cast: Cast


class Script:
    """A conversation's lines and structure, from which passages are cut."""

    def __init__(self, lines: Sequence[Utterance], structure: Structure) -> None:
        self.lines = lines
        self._by_line = [Structure() for _ in lines]
        for link in structure.links:
            self._by_line[link.target].links.append(link)
        for triple in structure.triples:
            self._by_line[triple.utterance].triples.append(triple)

    def structure(self, span: range) -> Structure:
        """The links and triples within a span, counted from its first line."""
        first, parts = span.start, self._by_line[span.start : span.stop]
        links = [link for part in parts for link in part.links if link.source in span]
        return Structure(
            [Link(link.source - first, link.target - first, link.relation) for link in links],
            [replace(triple, utterance=triple.utterance - first) for part in parts for triple in part.triples],
        )

    def passage(self, span: range, roster: Roster) -> Passage:
        lines, structure = self.lines[span.start : span.stop], self.structure(span)
        cast = Cast(lines, roster)
        triples = [replace(t, who=cast.hide_name(t.who), what=cast.hide_name(t.what)) for t in structure.triples]
        return Passage(span, lines, cast.hide_lines(lines), Structure(structure.links, triples), cast)


def halves(span: range) -> tuple[range, range]:
    return span[: len(span) // 2], span[len(span) // 2 :]
