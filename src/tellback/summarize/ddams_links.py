"""Where a DDAMS model gets its discourse links."""

from collections.abc import Callable, Collection, Iterable

from tellback.conversation import Conversation, Link
from tellback.structure.meeting_graph import chain_links

CHAIN = "chain"


def load_parser(name: str) -> Callable[[Conversation], list[Link]]:
    """`name` is a discourse model, or "chain" to link each utterance to the one before."""
    if name == CHAIN:
        return lambda meeting: chain_links(len(meeting.utterances))

    from tellback.structure.discourse import DiscourseParser

    return DiscourseParser(name).parse


def without_relations(links: Iterable[Link], dropped: Collection[str]) -> list[Link]:
    return [link for link in links if link.relation not in dropped]
