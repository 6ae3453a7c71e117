import json

import pytest
from click.testing import CliRunner

from tellback.conversation import Link
from tellback.errors import InputError
from tellback.research.corpora import read_records, write_records
from tellback.research.evaluation.meetings import studies
from tellback.research.evaluation.meetings_rating import tally
from tellback.research.evaluation.meetings_studies import SHARES, random_share
from tellback.research.trainer import train


def run(*arguments):
    return CliRunner().invoke(studies, list(map(str, arguments)), catch_exceptions=False).stdout


def test_shares_of_links_are_nested():
    links = [Link(index, index + 1, "comment") for index in range(8)]
    kept = [random_share(links, share) for share in SHARES]
    assert [len(part) for part in kept] == [0, 2, 4, 6, 8]
    assert set(kept[1]) < set(kept[2]) < set(kept[3])
    assert kept[-1] == links


def test_studies_print_figures_and_draw_them(tiny_recipe, corpora, tmp_path):
    train(tiny_recipe("ami-no-pretraining"), corpora, tmp_path / "model")
    source = [tmp_path / "model", "ami/test", "--corpora", corpora]
    for study in ("shares", "relations"):
        (tmp_path / f"{study}.jsonl").write_text(run(study, *source))
        run("plot", tmp_path / f"{study}.jsonl", "-o", tmp_path / f"{study}.png")
    run("attention", *source, "-o", tmp_path / "attention.png")
    assert [path.read_bytes()[1:4] for path in tmp_path.glob("*.png")] == [b"PNG"] * 3
    scored = {row["relation"]: row["links"] for row in read_records(tmp_path / "relations.jsonl") if "rouge1" in row}
    assert scored == {"comment": 3, "question-answer-pair": 4}
    grid = map(json.loads, run("decoding", *source, "--min-length", 5).splitlines())
    assert [(row["min_length"], row["block"]) for row in grid] == [(5, 3), (5, 4)]

    write_records([{"id": f"test-{c}", "summary": "Rival text ."} for c in ("green", "teal")], tmp_path / "rival.jsonl")
    run("sheets", *source, "--against", tmp_path / "rival.jsonl", "--key", tmp_path / "key", "-o", tmp_path / "sheets")
    key, verdicts = read_records(tmp_path / "key"), []
    for entry in key:
        rival = f"# Summary {entry['letter']}\n\nRival text." in (tmp_path / f"sheets/{entry['id']}.txt").read_text()
        verdicts.append({**entry, "system": None, "relevance": 4 if rival else 1, "informativeness": 2})
    write_records(verdicts, tmp_path / "verdicts")
    difference = json.loads(run("tally", tmp_path / "key", tmp_path / "verdicts"))["model minus other"]
    assert (difference["relevance"]["mean"], difference["informativeness"]["mean"]) == (-3, 0)
    with pytest.raises(InputError, match="no verdict"):
        tally(key, verdicts[1:])
