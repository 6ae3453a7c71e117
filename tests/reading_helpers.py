"""Short ways for tests to read a file that they spell out."""

import io
import json
import zipfile
from itertools import groupby
from pathlib import Path

from tellback.readers import read_bytes

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


def read_text(content, name="talk.txt", **options):
    """Every conversation in bytes, text or a value to be saved as JSON."""
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    data = content.encode() if isinstance(content, str) else content
    return list(read_bytes(data, name, **{"on_notice": lambda notice: None, **options}))


def read_one(*args, **options):
    (conversation,) = read_text(*args, **options)
    return conversation


def utterances(*args, **options):
    return read_one(*args, **options).utterances


def said(*args, **options):
    return turns(read_one(*args, **options))


def turns(conversation):
    """Each speaker's consecutive utterances as one, with white space collapsed."""
    by_speaker = groupby(conversation.utterances, lambda utterance: utterance.speaker)
    return [(speaker, " ".join(" ".join(u.text for u in group).split())) for speaker, group in by_speaker]


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in members.items():
            writer.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return archive.getvalue()
