import gzip
import json
from pathlib import Path

import pytest
import stand_in
from click.testing import CliRunner

from tellback.batch.choice import WORDINGS, ModelChoice
from tellback.batch.engine import summarize_each
from tellback.batch.inputs import Entry
from tellback.batch.tally import Tally
from tellback.cli import main
from tellback.conversation import Conversation, Utterance
from tellback.runtime.store import SHIPPED
from tellback.summarize.jobs import Progress
from tellback.summarize.wording import Wording


def ids(lines):
    return [json.loads(line)["id"] for line in lines.splitlines()]


def test_one_file_goes_to_standard_output_and_nothing_else_is_said(summarize, write_files):
    write_files({"a.txt": "Hello."})
    result = summarize("a.txt")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "[ ] Ada: Send the plan" in result.stdout


@pytest.mark.parametrize(("name", "start"), [("m.docx", b"PK"), ("m.json", b'{"version"'), ("m.md", b"# ")])
def test_the_extension_chooses_the_format(summarize, write_files, name, start):
    write_files({"a.txt": "Hello."})
    assert summarize("a.txt", "-o", name).exit_code == 0
    assert Path(name).read_bytes().startswith(start)
    assert not list(Path().glob(".*"))


def test_standard_input_and_the_reading_options(summarize):
    result = summarize("-", "-f", "json", "--rename", "Ada=Eve", input="Ada: Hello.\nBen: Hi.\nAda: Bye.\n")
    assert json.loads(result.stdout)["actions"][0]["owner"] == "Eve"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "no such file"),
        (["empty.txt", "-o", "kept.md"], "empty"),
        (["empty.txt", "-o", "out/"], "empty"),
        (["nothing"], "no files in this folder"),
        (["a.txt", "-o", "a.txt"], "overwrite the input"),
        (["a.txt", "-o", "m.pdf"], "names no format"),
        (["a.txt", "-o", "nowhere/m.md"], "does not exist"),
        (["a.txt", "-o", "kept.md/"], "results cannot go here"),
        ([".", "-o", "."], "mixed with the input"),
    ],
)
def test_a_mistake_gets_one_message_before_the_model_loads(summarize, write_files, monkeypatch, arguments, cause):
    write_files({"a.txt": "Hello.", "empty.txt": "", "kept.md": "Mine."})
    Path("nothing").mkdir()
    monkeypatch.setattr(stand_in.StandInChoice, "load", lambda self: pytest.fail("the model was loaded"))
    result = summarize(*arguments)
    [message] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in message
    assert "Mine." in Path("kept.md").read_text()
    assert "Hello." in Path("a.txt").read_text()


def test_json_lines_come_out_in_order_past_every_kind_of_bad_one(summarize, write_chats):
    write_chats("in.jsonl", ["a", "b", "REFUSED", "c", "CRASH", "d", "e", "REFUSED", "REFUSED", "f"])
    Path("in.jsonl.gz").write_bytes(gzip.compress(Path("in.jsonl").read_bytes() + b'{"id": "cut\n'))
    result = summarize("in.jsonl.gz", "-f", "json")
    assert ids(result.stdout) == ["c0", "c1", "c3", "c5", "c6", "c9"]
    assert result.exit_code == 1
    for said in ("c2 does not seem", "c4: Tellback failed on it (IndexError", "line 11", "6 summarized, 5 failed."):
        assert said in result.stderr


def entries(count, drawn):
    for number in range(count):
        drawn.append(number)
        yield Entry(Conversation(str(number), [Utterance("Ada", "Hello.")]), "in", Path(str(number)))


def test_conversations_share_batches_and_are_read_only_a_few_ahead():
    drawn = []
    for done, _ in enumerate(summarize_each(stand_in.StandIn(), entries(50, drawn)), start=1):
        assert len(drawn) == min(50, done + stand_in.READ_AHEAD)


def test_a_broken_stream_is_not_taken_for_a_bad_conversation_or_for_the_end():
    def broken():
        yield from entries(2, [])
        raise OSError("the disk is full")

    outcomes = summarize_each(stand_in.StandIn(), broken())
    assert [next(outcomes)[1].conversation.id for _ in range(2)] == ["0", "1"]
    with pytest.raises(OSError, match="disk is full"):
        next(outcomes)


def test_progress_in_a_log_is_a_few_plain_lines(monkeypatch, capsys):
    clock = [0]
    monkeypatch.setattr("tqdm.std.time", lambda: clock[0])
    tally = Tally()
    for clock[0] in range(1, 601):
        tally.watch(Progress(clock[0], 600, None))
    tally.close()
    said = capsys.readouterr().err
    assert 4 <= len(said.splitlines()) <= 8
    assert "52%" in said
    assert "\r" not in said


def test_the_key_follows_the_content_of_the_weights_and_not_their_place():
    chat = Conversation("a", [Utterance("Ada", "Hello.")])
    for folder, weights in (("one", b"1"), ("copy", b"1"), ("other", b"2")):
        Path(folder).mkdir()
        Path(folder, "model.json").write_bytes((SHIPPED / "syntax" / "model.json").read_bytes())
        Path(folder, "weights.safetensors").write_bytes(weights)
    assert ModelChoice("one").key(chat) == ModelChoice("copy").key(chat) != ModelChoice("other").key(chat)


def test_help_states_the_limits_of_the_models():
    said = CliRunner().invoke(main, ["summarize", "--help"]).stdout
    assert "non-commercial" in said
    assert "only its own corpus" in said
    assert Wording.__args__ == WORDINGS
