"""What a converter yields."""

from collections.abc import Iterable, Iterator

from tellback.research.corpora import Record, record_lines

# The name of each file in a corpus's folder, without ".gz", and its lines.
Files = Iterator[tuple[str, list[str]]]


def split_file(split: str, records: Iterable[Record]) -> tuple[str, list[str]]:
    return f"{split}.jsonl", record_lines(records)


def utterance(speaker: str, text: str) -> Record:
    return {"speaker": speaker.strip(), "text": text.strip()}
