"""Our own labels on corpus passages. They are stored by reference, so that they hold none of the corpus's text.

In a stored text, `{3}` is the speaker of utterance 3 and `{3:10-25}` is characters 10 to 25 of what was said there;
`{3:10-25^}` also changes the case of its first letter.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from tellback.conversation import Utterance
from tellback.research.corpora import Record, read_records
from tellback.structure.lines import Lines
from tellback.summarize.drafts import KINDS, Draft
from tellback.summarize.words import content

RIGHT_VERDICTS = ("supported", "imprecise")
_REFERENCE = re.compile(r"\{(\d+)(?::(\d+)-(\d+)(\^?))?\}")
_WORD = re.compile(r"\w+")


def utterances_of(record: Record) -> list[Utterance]:
    return [Utterance.from_dict(utterance) for utterance in record["utterances"]]


def reference_drafts(record: Record) -> list[Draft]:
    """The items of a record's `minutes`."""
    return [draft_of({**item, "kind": kind}) for kind in KINDS for item in record["minutes"].get(kind, [])]


def draft_of(item: Record) -> Draft:
    return Draft(item["kind"], item["text"], tuple(item.get("evidence", ())), item.get("owner"), item.get("due"))


def cite_lines(draft: Draft, lines: Lines) -> Draft:
    """Labels cite utterances. Of the lines that a long one became, the item cites the likest."""
    wanted, cited = content(draft.text), []
    for utterance in draft.lines:
        own = [line for line, origins in enumerate(lines.origins) if utterance in origins]
        cited += sorted(own, key=lambda line: -len(wanted & content(lines.conversation.utterances[line].text)))[:1]
    return replace(draft, lines=tuple(dict.fromkeys(cited)))


def load_labels(paths: Iterable[str]) -> dict[str, list[Record]]:
    """The stored items of each passage, by its id."""
    labels: dict[str, list[Record]] = defaultdict(list)
    for record in (record for path in paths for record in read_records(Path(path))):
        labels[record["id"]] += record["items"]
    return dict(labels)


def restored(item: Record, utterances: Sequence[Utterance]) -> Draft:
    return draft_of(item).reworded(lambda text: resolve(text, utterances))


def stored(draft: Draft, utterances: Sequence[Utterance]) -> Record:
    fields = asdict(replace(draft.reworded(lambda text: refer(text, utterances)), lines=()))
    return {name: value for name, value in fields.items() if value} | {"evidence": list(draft.lines)}


def resolve(text: str, utterances: Sequence[Utterance]) -> str:
    def look_up(reference: re.Match[str]) -> str:
        utterance = utterances[int(reference[1])]
        if reference[2] is None:
            return utterance.speaker or ""
        copied = utterance.text[int(reference[2]) : int(reference[3])]
        return _other_case(copied) if reference[4] else copied

    return _REFERENCE.sub(look_up, text)


def refer(text: str, utterances: Sequence[Utterance]) -> str:
    """Replace every name, and every run of words that the passage has, by a reference to it."""
    parts, done = [], 0
    for word in _WORD.finditer(text):
        if word.start() >= done:
            length, reference = max(_copies(text[word.start() :], utterances), key=lambda c: c[0], default=(0, ""))
            # A short common word is no one's text, and is shorter than a reference.
            if length > 5 or (length and not word[0].islower()):
                parts += [_literal(text[done : word.start()]), reference]
                done = word.start() + length
    return "".join([*parts, _literal(text[done:])])


def _literal(text: str) -> str:
    """An empty reference breaks up what would otherwise read as one."""
    return re.sub(r"\{(?=\d)", "{{0:0-0}", text)


def _copies(text: str, utterances: Sequence[Utterance]) -> Iterator[tuple[int, str]]:
    """Each place where the text's opening words stand, with how many characters match."""
    ends = [word.end() for word in _WORD.finditer(text)]
    for number, utterance in enumerate(utterances):
        if utterance.speaker and text.startswith(utterance.speaker):
            yield len(utterance.speaker), f"{{{number}}}"
        for spelled, mark in ((text, ""), (_other_case(text), "^")):
            for end in ends:
                if (start := utterance.text.find(spelled[:end])) < 0:
                    break
                yield end, f"{{{number}:{start}-{start + end}{mark}}}"


def _other_case(text: str) -> str:
    return text[:1].swapcase() + text[1:] if text[:1].isascii() else text
