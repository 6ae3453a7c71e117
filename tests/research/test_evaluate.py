import gzip
import json
import re

import numpy as np
import pytest
from click.testing import CliRunner
from tiny_training import CHATS, PASSAGES, write_lines

from tellback.cli import main
from tellback.readers import read_all
from tellback.research.scoring import interval, roc_auc, rouge

pytestmark = pytest.mark.usefixtures("temporary_cache")
RIGHT = [{"id": str(number), "summary": chat["summaries"][0]} for number, chat in enumerate(CHATS, 1)]
WRONG = [output | {"summary": "Nothing happens."} for output in RIGHT]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TELLBACK_CORPORA", raising=False)
    contents = {"corpora/calls/test": CHATS, "passages": PASSAGES, "right": RIGHT[::-1], "wrong": WRONG}
    contents |= {"short": RIGHT[:2], "bare": [{"utterances": CHATS[0]["utterances"]}]}
    for name, records in contents.items():
        write_lines(tmp_path / f"{name}.jsonl", records)


def evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", *arguments])


def figures(*arguments):
    result = evaluate(*arguments, "-f", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_rouge_is_stemmed_f1_averaged_over_references():
    assert rouge(["the cats sat"], [["The cat sat down."]])[0] == pytest.approx([600 / 7, 80, 600 / 7])
    assert rouge(["yes"], [["yes", "no"]], ["rouge1"]).tolist() == [[50]]


def test_an_interval_is_near_the_normal_one():
    assert interval(np.array([0, 100] * 200)) == pytest.approx({"mean": 50, "low": 45.1, "high": 54.9}, abs=0.7)


def test_a_tie_counts_half_in_the_area_under_the_curve():
    assert roc_auc(np.array([1, 2, 2, 3]), np.array([False, False, True, True])) == 3.5 / 4


def test_systems_are_matched_by_id_and_compared_with_the_first(tmp_path):
    write_lines(tmp_path / "corpora/published-outputs/paper-calls-test.jsonl", RIGHT)
    systems = figures("calls/test", "right.jsonl", "wrong.jsonl", "--textrank")["systems"]
    means = {name: row["rouge1"]["mean"] for name, row in systems.items()}
    assert means["right.jsonl"] == means["published paper-calls-test"] == 100
    assert (means["wrong.jsonl"], means["wrong.jsonl minus right.jsonl"]) == (0, -100)
    assert 0 < means["TextRank"] < 100


def test_the_table_names_its_scorer():
    heading, _, columns, row = evaluate("calls/test", "right.jsonl").stdout.splitlines()
    assert heading.startswith("calls/test, 4 conversations; rouge-score ")
    assert columns.split() == ["system", "rouge1", "rouge2", "rougeL"]
    assert row.count("100.00 (100.00 to 100.00)") == 3


@pytest.mark.parametrize("size", ["edges", "triples"])
def test_a_split_is_scored_by_graph_size(size, tmp_path):
    longer = [chat | {"utterances": chat["utterances"] * times} for times, chat in enumerate(CHATS, 1)]
    write_lines(tmp_path / "longer.jsonl", longer)
    whole, *thirds = figures("longer.jsonl", "right.jsonl", "--by", size)["systems"]
    assert [name.partition(" (size ")[0] for name in thirds] == [whole] * 3


def test_thirds_of_the_same_size_are_all_shown():
    assert len(figures("calls/test", "right.jsonl", "--by", "edges")["systems"]) == 4


def test_a_task_matches_once_and_only_with_its_owner(tmp_path):
    [first], [second], *_ = (passage["minutes"]["actions"] for passage in PASSAGES)
    shown = [[first, first], [second | {"owner": "Bex"}], [], []]
    write_lines(tmp_path / "mine.jsonl", [{"id": str(n), "actions": actions} for n, actions in enumerate(shown, 1)])
    found = figures("passages.jsonl", "mine.jsonl")["systems"]["mine.jsonl"]
    assert found["actions"] == {"precision": 33.3, "recall": 25.0, "f1": 28.6}


@pytest.mark.parametrize("ids", [[{}] * 4, [{"id": number} for number in (7, 8, 9, 10)]])
def test_what_summarize_prints_is_matched_to_its_input(ids, tmp_path):
    path = write_lines(tmp_path / "my-calls.jsonl", [chat | own for chat, own in zip(CHATS, ids, strict=True)])
    printed = [right | {"id": chat.id} for right, chat in zip(RIGHT, read_all(path), strict=True)]
    write_lines(tmp_path / "printed.jsonl", printed[::-1])
    assert figures(path.name, "printed.jsonl")["systems"]["printed.jsonl"]["rouge1"]["mean"] == 100


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.jsonl", "{}".encode("utf-16"), "Save it as UTF-8"), ("a.jsonl.gz", gzip.compress(b"{}")[:-5], "cut off")],
)
def test_an_unreadable_split_is_named(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert re.search(f"{name}: .*{message}", evaluate(name, "right.jsonl").stderr)


def test_an_analysis_is_measured_by_name():
    found = figures("calls/test", "--measure", "coverage")
    assert (found["conversations"], found["with_a_triple"]) == (4, 100)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["calls/test"], "nothing to score"),
        (["calls/tset", "right.jsonl"], "neither a file nor a split"),
        (["calls/test", "short.jsonl"], "no output for 3 and 1 more"),
        (["bare.jsonl", "right.jsonl"], "nothing to score against"),
        (["calls/test", "--model", "nowhere"], "not a model"),
        (["calls/test", "--measure", "links"], "has no 'links'"),
        (["calls/test", "--measure", "topics"], "has `topics`"),
        (["right.jsonl", "--measure", "coverage"], "has no 'utterances'"),
    ],
)
def test_bad_input_gets_a_message(arguments, message):
    result = evaluate(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr
