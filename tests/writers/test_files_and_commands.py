"""Writing files safely, and the `read` and `export` commands that do so."""

import json

import pytest
from click.testing import CliRunner
from reading_helpers import SAMPLES

from tellback.cli import export, read
from tellback.conversation import Conversation, Utterance
from tellback.errors import InputError
from tellback.minutes import Item, Minutes
from tellback.readers import load_minutes
from tellback.writers import FORMATS, render, write_atomically

MINUTES = Minutes(Conversation("vans", [Utterance("Zoë", "We go.")]), decisions=[Item("They go.", [0])])


def run(module, *arguments, **options):
    return CliRunner().invoke(module.command, list(map(str, arguments)), catch_exceptions=False, **options)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def pieces():
        yield b"new"
        raise InputError("bad record")

    (tmp_path / "out").write_bytes(b"old")
    with pytest.raises(InputError, match="bad record"):
        write_atomically(tmp_path / "out", pieces())
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "out").touch(0o600)
    write_atomically(tmp_path / "out", b"new")
    assert ((tmp_path / "out").stat().st_mode & 0o777, (tmp_path / "out").read_bytes()) == (0o600, b"new")


def test_an_input_is_never_overwritten_under_any_name(tmp_path):
    talk = tmp_path / "talk.txt"
    talk.write_bytes(b"Ada: Hi")
    (tmp_path / "soft").symlink_to(talk)
    (tmp_path / "hard").hardlink_to(talk)
    for target, source in ((talk, talk), (tmp_path / "soft", talk), (tmp_path / "hard", talk), (talk, tmp_path)):
        with pytest.raises(InputError, match="overwrite the input"):
            write_atomically(target, b"new", inputs=[source])
    assert talk.read_bytes() == b"Ada: Hi"


@pytest.mark.parametrize(("target", "cause"), [("", "is a folder"), ("absent/out", "does not exist")])
def test_places_that_cannot_be_written(tmp_path, target, cause):
    with pytest.raises(InputError, match=cause):
        write_atomically(tmp_path / target, b"new")


def test_read_takes_standard_input_and_renames():
    result = run(read, "-", "-f", "json", "--rename", "Speaker 1=Zoë", input="Speaker 1: Hi")
    assert json.loads(result.stdout) == {"id": "standard input", "utterances": [{"speaker": "Zoë", "text": "Hi"}]}
    assert run(read, "-", "--rename", "Zoë").exit_code == 2


def test_read_keeps_notices_apart_from_results():
    result = run(read, SAMPLES / "whatsapp_android_us.txt", "--since", "2025-03-04")
    assert result.stdout.splitlines()[-1] == "[2025-03-04 12:14] Ozzie 🌻: Works for me"
    assert "--date-order" in result.stderr


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"docx"}))
def test_export_goes_by_the_extension(tmp_path, format):
    saved, output = tmp_path / "saved.json", tmp_path / f"out{FORMATS[format].extension}"
    saved.write_bytes(render(MINUTES, "json"))
    run(export, saved, "-o", output)
    assert output.read_bytes() == render(MINUTES, format)
    assert load_minutes(saved) == MINUTES


def test_export_takes_a_line_for_each_conversation():
    assert run(export, "-", input=render(MINUTES, "json") * 2).stdout.count("They go.") == 2


@pytest.mark.parametrize("sample", ["otter.txt", "whisper.json", "slack_export.zip", "refuse_zero_bytes.txt"])
def test_export_of_a_transcript_points_to_summarize(sample):
    with pytest.raises(InputError, match="tellback summarize"):
        run(export, SAMPLES / sample)
