"""Short dialogues with summaries: SAMSum, DialogSum and ADSC."""

import json
import re

from tellback.research.corpora import Record, read_lines
from tellback.research.data.layout import Files, split_file, utterance
from tellback.research.data.upstream import Upstream, read_json

ADSC_FILES = ("AllDialogs_phase1_Formatted.json", "AllDialogs_phase_1_2_Formatted.json")
_DEBATE_TURN = re.compile(r"(S\d):\d+-")
_DEBATE_SUMMARY = re.compile(r"-{5,}\s*D\d+\s*-{5,}")


def samsum(upstream: Upstream) -> Files:
    for split, path in upstream.splits(train=["train.json"], validation=["val.json"], test=["test.json"]).items():
        yield split_file(split, map(_samsum_record, read_json(path)))


def dialogsum(upstream: Upstream) -> Files:
    paths = upstream.splits(
        train=["dialogsum.train.jsonl"], validation=["dialogsum.dev.jsonl"], test=["dialogsum.test.jsonl"]
    )
    for split, path in paths.items():
        yield split_file(split, (_dialogsum_record(json.loads(line)) for line in read_lines(path) if line))


def adsc(upstream: Upstream) -> Files:
    """The first phase is the benchmark. The file of both phases gives the rest, as `extra`."""
    first, both = map(upstream.find, ADSC_FILES)
    if first:
        test = [_adsc_record(debate) for debate in read_json(first)]
        yield split_file("test", test)
        if both:
            taken = {record["id"] for record in test}
            yield split_file(
                "extra", (_adsc_record(debate) for debate in read_json(both) if debate["key"] not in taken)
            )


def _samsum_record(chat: Record) -> Record:
    return {"id": chat["id"], "utterances": _turns(chat["dialogue"]), "summaries": [chat["summary"].strip()]}


def _dialogsum_record(chat: Record) -> Record:
    return {
        "id": chat["fname"],
        "utterances": _turns(chat["dialogue"]),
        "summaries": [text.strip() for key, text in chat.items() if key.startswith("summary")],
        "titles": [text.strip() for key, text in chat.items() if key.startswith("topic")],
    }


def _adsc_record(debate: Record) -> Record:
    _, *pieces = _DEBATE_TURN.split(debate["Dialog"])
    return {
        "id": debate["key"],
        "utterances": [utterance(*turn) for turn in zip(pieces[::2], pieces[1::2], strict=True)],
        "summaries": [" ".join(text.split()) for text in _DEBATE_SUMMARY.split(debate["Summary"]) if text.strip()],
    }


def _turns(dialogue: str) -> list[Record]:
    lines = (line.partition(":") for line in dialogue.split("\n"))
    return [utterance(speaker, text) for speaker, _, text in lines if speaker.strip() or text.strip()]
