"""Speech-to-text JSON beyond the samples, and JSON Lines."""

import gzip
import json

import pytest
from reading_helpers import SAMPLES, read_text, said, utterances

from tellback.errors import InputError
from tellback.readers import read_all


def sample(name):
    return json.loads((SAMPLES / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "transcript",
    [
        {"transcription": [{"timestamps": {}, "offsets": {"from": 1500, "to": 3000}, "text": " We met."}]},
        {"text": "We met.", "chunks": [{"timestamp": [1.5, None], "text": "We met."}]},
        {"segments": [{"start": "00:00:01.500", "end": "00:00:03", "text": "We met."}]},
        [{"start": 1.5, "end": 3, "text": "We met."}],
        {"data": {"sentences": [{"speaker_name": None, "start_time": 1.5, "text": "We met."}]}},
    ],
)
def test_other_transcribers(transcript):
    assert [(u.speaker, u.text, u.start) for u in utterances(transcript)] == [(None, "We met.", 1.5)]


def test_aws_without_speaker_labels():
    job = sample("aws_transcribe.json")
    del job["results"]["speaker_labels"]
    assert said(job) == [(None, job["results"]["transcripts"][0]["transcript"])]


def test_deepgram_with_words_alone():
    job = sample("deepgram.json")
    whole = said(job)
    del job["results"]["utterances"], job["results"]["channels"][0]["alternatives"][0]["paragraphs"]
    assert said(job) == whole


def test_assemblyai_without_utterances_or_not_yet_done():
    job = sample("assemblyai.json")
    assert said(job | {"utterances": None}) == said(job)
    assert utterances(job)[1].start == 2.54
    with pytest.raises(InputError, match='status "processing"'):
        read_text(job | {"status": "processing"})


def test_system_and_tool_messages_are_left_out_aloud():
    notices = []
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}]
    assert said(messages, on_notice=notices.append) == [("user", "Hi")]
    assert "1 system or tool message" in notices[0]


def test_json_edited_by_hand():
    text = '// checked\n{"utterances": [{"speaker": "Ada", "text": "See https://example.org, ]",},]}'
    assert said(text) == [("Ada", "See https://example.org, ]")]


def record(id, *texts):
    entries = [{"speaker": "A", "text": text, "act": "inform"} for text in texts]
    return json.dumps({"id": id, "utterances": entries, "summaries": ["x"], "segments": []}) + "\n"


def test_corpus_records_keep_every_index_and_their_place():
    first, empty = read_text(record("a", "", " Hi ") + "\n" + record("b"), "corpus.jsonl")
    assert [u.text for u in first.utterances] == ["", " Hi "]
    assert (empty.id, empty.utterances) == ("b", [])
    assert [c.id for c in read_text(record("b"), "corpus.jsonl")] == ["b"]


@pytest.mark.parametrize(
    "bad", ['{"utterances": [{"text": "cu', '{"utterances": [{"text": 5}]}', '{"id": "x"}', "oops"]
)
@pytest.mark.parametrize("place", [0, 1])
def test_a_bad_record_is_named_and_can_be_skipped(bad, place):
    lines = [record("a", "Hi"), record("b", "Hi")]
    lines.insert(place, bad + "\n")
    with pytest.raises(InputError, match=f"corpus.jsonl, line {place + 1}: "):
        read_text("".join(lines), "corpus.jsonl")
    errors = []
    assert [c.id for c in read_text("".join(lines), "corpus.jsonl", on_error=errors.append)] == ["a", "b"]
    assert len(errors) == 1


def test_json_lines_are_read_one_at_a_time(tmp_path):
    packed = gzip.compress("".join(record(str(n), f"Hello {n**5}") for n in range(20_000)).encode())
    (tmp_path / "cut.jsonl.gz").write_bytes(packed[:-100])
    conversations = read_all(tmp_path / "cut.jsonl.gz")
    assert next(conversations).id == "0"
    with pytest.raises(InputError, match="cut off"):
        list(conversations)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_json_lines_of_conversations_or_of_utterances(encoding):
    assert [c.id for c in read_text((record("a", "Hi") + record("b", "Hi")).encode(encoding), "c.jsonl")] == ["a", "b"]
    lines = '{"speaker": "Ada", "text": "Hi"}\n{"speaker": "Ben", "text": "Yo"}\n'
    assert said(lines.encode(encoding), "talk.jsonl") == [("Ada", "Hi"), ("Ben", "Yo")]
