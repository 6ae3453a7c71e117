"""Wrong graphs, to measure what the right ones are worth."""

import hashlib
import json
import random
from collections.abc import Callable, Iterable
from dataclasses import replace

from tellback.conversation import RELATIONS, Conversation, Link, Structure, Triple


def random_links(conversation: Conversation, links: Iterable[Link]) -> list[Link]:
    """As many links, between random lines and with random labels; the same ones each time."""
    spoken = json.dumps([(u.speaker, u.text, u.reply_to) for u in conversation.utterances])
    shuffler = random.Random(hashlib.sha256(spoken.encode()).hexdigest()[:24])
    pairs: set[tuple[int, ...]] = set()
    wanted = len({(link.source, link.target) for link in links})
    while len(pairs) < wanted:
        pairs.add(tuple(sorted(shuffler.sample(range(len(conversation.utterances)), 2))))
    return [Link(source, target, shuffler.choice(RELATIONS)) for source, target in sorted(pairs)]


def with_shuffled_graphs(analyse: Callable[[Conversation], Structure]) -> Callable[[Conversation], Structure]:
    """An analysis that gives random links, and the triples of the conversation before."""
    earlier: list[Triple] = []

    def shuffled(conversation: Conversation) -> Structure:
        found, last = analyse(conversation), len(conversation.utterances) - 1
        triples = [replace(triple, utterance=min(triple.utterance, last)) for triple in earlier if last >= 0]
        earlier[:] = found.triples
        return Structure(random_links(conversation, found.links), triples)

    return shuffled
