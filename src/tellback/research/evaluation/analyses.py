"""The measurements of the shipped parsers and rules, by name."""

from pathlib import Path
from typing import Any

from tellback.conversation import Conversation
from tellback.research.corpora import require_fields
from tellback.research.evaluation import actions, carb, pronouns, trees
from tellback.research.evaluation.links import attach_to_previous, link_figures
from tellback.research.evaluation.segments import segment_figures
from tellback.research.forms import load_conversations
from tellback.structure.analysis import Analyser
from tellback.structure.discourse import DiscourseParser
from tellback.structure.syntax import SyntaxParser


def measure(name: str, corpora: Path, split: str, model: str | None) -> dict[str, Any]:
    """`model` is a parser's folder, in place of the shipped one."""
    if name == "coverage":
        return actions.measure_coverage(corpora, Analyser().analyse, split=split)
    if name == "who":
        return actions.measure_who(corpora, Analyser().analyse, Path(split))
    if name in ("links", "topics"):
        records, parse = load_conversations(corpora, split), DiscourseParser(model or "discourse").parse
        if name == "topics":
            return segment_figures(records, parse)
        if not all("adjacency_pairs" in record for record in records):
            require_fields(records, "links")
        parses = [parse(Conversation.from_dict(record)) for record in records]
        rule = list(map(attach_to_previous, records))
        return {"parser": link_figures(records, parses), "attach to previous": link_figures(records, rule)}
    on_trees = {"syntax": trees.measure_parser, "carb": carb.measure_carb, "pronouns": pronouns.measure_pronouns}
    return on_trees[name](corpora, SyntaxParser(model or "syntax").parse, split=Path(split).name)
