import json
import shutil
from pathlib import Path

import pytest
import stand_in


def results(folder="out"):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("[!.]*") if path.is_file())


def test_a_folder_is_mirrored_past_a_bad_file_and_no_two_results_share_a_name(summarize, write_files):
    write_files({name: name for name in ("in/a.txt", "in/a.md", "in/deep/b.txt", "in/.hidden", "more/deep/B.txt")})
    write_files({"in/bad.txt": "", "in/~$lock.docx": ""})
    result = summarize("in", "more", "-o", "out/")
    assert results() == ["a.md.md", "a.txt.md", "deep/B (2).md", "deep/b.md"]
    assert "more/deep/B.txt" in Path("out/deep/B (2).md").read_text()
    assert result.exit_code == 1
    assert "bad.txt: the file is empty" in result.stderr
    assert "4 summarized, 1 failed." in result.stderr


def test_a_file_of_many_gets_a_folder_which_no_id_can_leave(summarize):
    chats = (
        {"id": id, "utterances": [{"speaker": "Ada", "text": "Hi."}]} for id in ("../../x", "", "é" * 500, "a", "a")
    )
    Path("in.jsonl").write_text("\n".join(map(json.dumps, chats)))
    assert summarize("in.jsonl", "-o", "out/", "-f", "json").exit_code == 0
    assert results() == [f"in/{name}.json" for name in ("_.._x", "a (2)", "a", "conversation", "é" * 90)]


def test_a_slack_export_in_a_folder_is_one_input(summarize):
    shutil.copytree(Path(stand_in.__file__).parent / "samples" / "slack_export_folder", "in/slack")
    assert summarize("in", "-o", "out").exit_code == 0
    assert results() == ["slack.md"]


def test_results_inside_the_input_are_not_read_back(summarize, write_files):
    write_files({"in/a.txt": "Hello."})
    assert [summarize("in", "-o", "in/out/").exit_code for _ in range(2)] == [0, 0]
    assert results("in") == ["a.txt", "out/a.md"]


@pytest.mark.parametrize(
    ("change", "options", "redone"),
    [
        (lambda: None, [], []),
        (lambda: Path("in/a.txt").touch(), [], []),
        (lambda: Path("in/a.txt").write_text(Path("in/a.txt").read_text().replace("One", "Uno")), [], ["a"]),
        (lambda: Path("out/b.md").unlink(), [], ["b"]),
        (lambda: Path("out/b.md").write_text(""), [], ["b"]),
        (lambda: None, ["--model", "chat"], ["a", "b"]),
        (lambda: None, ["--wording", "quotes"], ["a", "b"]),
        (lambda: None, ["--length", "full"], ["a", "b"]),
        (lambda: None, ["--rename", "Ada=Eve"], ["a", "b"]),
        (lambda: None, ["-f", "html"], ["a", "b"]),
    ],
)
def test_only_what_is_truly_done_is_skipped(summarize, write_files, started, change, options, redone):
    write_files({"in/a.txt": "One.", "in/b.txt": "Two."})
    summarize("in", "-o", "out/")
    change()
    assert summarize("in", "-o", "out/", *options).exit_code == 0
    assert [id for _, id in started()] == redone


def test_an_edited_result_and_a_strangers_file_are_never_replaced(summarize, write_files):
    write_files({"in/a.txt": "One.", "in/b.txt": "Two.", "out/b.md": "Mine."})
    assert "b.md: kept" in summarize("in", "-o", "out/").stderr
    Path("out/a.md").write_text("Corrected.")
    assert "1 done before, 1 failed." in summarize("in", "-o", "out/").stderr
    assert "2 failed." in summarize("in", "-o", "out/", "--wording", "prose").stderr
    assert Path("out/a.md").read_text() == "Corrected."
    assert "Mine." in Path("out/b.md").read_text()


def test_a_killed_folder_run_goes_on_where_it_was(summarize, launch, write_files, started):
    write_files({f"in/{n}.txt": "GATE" if n == 3 else "Hello." for n in range(6)})
    process = launch("in", "-o", "out/")
    stand_in.wait_until(lambda: len(started()) == 4)
    assert "another run is writing" in summarize("in", "-o", "out/").stderr
    process.kill()
    process.wait()
    assert results() == ["0.md", "1.md", "2.md"]
    Path("out/.0123456789abcdef.partial").write_text("# Half")
    Path("gate").touch()
    assert "3 summarized, 3 done before." in summarize("in", "-o", "out/").stderr
    assert [id for _, id in started()] == ["3", "4", "5"]
    assert [path.name for path in Path("out").glob(".*")] == [".tellback-done"]


def test_a_killed_json_lines_run_leaves_no_file_and_goes_on_where_it_was(summarize, launch, write_chats, started):
    write_chats("in.jsonl", ["a", "b", "c", "GATE", "d"])
    process = launch("in.jsonl", "-o", "out.jsonl")
    stand_in.wait_until(lambda: len(started()) == 4)
    process.kill()
    process.wait()
    assert not Path("out.jsonl").exists()
    Path("gate").touch()
    assert summarize("in.jsonl", "-o", "out.jsonl").exit_code == 0
    assert [id for _, id in started()] == ["c3", "c4"]
    assert Path("out.jsonl").read_text() == summarize("in.jsonl", "-f", "json").stdout
    assert not list(Path().glob(".out*"))


def test_after_a_failure_only_the_corrected_line_is_redone_and_it_takes_its_place(summarize, write_chats, started):
    write_chats("in.jsonl", ["a", "REFUSED", "c"])
    assert summarize("in.jsonl", "-o", "out.jsonl").exit_code == 1
    write_chats("in.jsonl", ["a", "b", "c"])
    assert summarize("in.jsonl", "-o", "out.jsonl").exit_code == 0
    assert [id for _, id in started()] == ["c1"]
    assert [json.loads(line)["id"] for line in Path("out.jsonl").read_text().splitlines()] == ["c0", "c1", "c2"]
