"""Every example in the README and in docs/, found afresh at each run.

A page's shell blocks run in order in Bash, with the stand-in for a summarizer. Commands that need a corpus, a cluster
or training, and those quoted in a sentence, go only through the real argument parser. Python runs on the real models.
"""

import inspect
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import urlsplit

import click
import pytest
import stand_in
from markdown_it import MarkdownIt

import tellback
from tellback.cli import main
from tellback.readers import ReadingOptions
from tellback.research.evaluation.meetings import studies
from tellback.research.recipe import load_recipe
from tellback.web.app import create_app
from tellback.web.guard import Rules

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAMS = {"tellback": main, "tellback.research.evaluation.meetings": studies}


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def examples(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


def quoted(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def each_page(language=None):
    pages = [page for page in PAGES if language is None or examples(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder to run in, whose example meeting is cut to its first cues."""
    for folder in ("examples", "recipes"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    meeting = tmp_path / "examples" / "planning-meeting.vtt"
    meeting.write_text("\n\n".join(meeting.read_text("utf-8").split("\n\n")[:5]), "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def parse(monkeypatch):
    """Parses a command line and loads its recipe, but runs nothing. Files that other commands write need not exist."""

    def instead_of_running(command, context):
        if "recipe" in context.params:
            load_recipe(ROOT / context.params["recipe"], context.params["overrides"])

    monkeypatch.setattr(click.Command, "invoke", instead_of_running)
    monkeypatch.setattr(click.Path, "convert", lambda self, value, *_: Path(value))
    return lambda program, *arguments: PROGRAMS[program].main(arguments, standalone_mode=False)


@each_page("sh")
@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("curl")), reason="needs bash and curl")
def test_shell_examples_run(page, clone, parse):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    only_parsed, log = clone / ".only-parsed", clone / ".log"
    only_parsed.touch()
    settings = {"PYTHON": sys.executable, "STAND_IN": stand_in.__file__, "CURL": shutil.which("curl")}
    settings |= {"PORT": str(port), "ONLY_PARSED": str(only_parsed), "PATH": str(clone), "TELLBACK_TOKEN": ""}
    # Bash would overlook a failure before `&&`.
    lines = "".join(examples(page, "sh")).replace(".venv/bin/", "").replace(" && ", "\n")
    script = (ROOT / "tests" / "manual.sh").read_text() + lines
    with log.open("w") as output:
        command, streams = [shutil.which("bash"), "-c", script], {"stdout": output, "stderr": output}
        shell = subprocess.Popen(command, env=os.environ | settings, start_new_session=True, **streams)
    try:
        assert shell.wait(300) == 0, log.read_text(errors="replace")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)  # the server, if the page started one
    for line in only_parsed.read_text().splitlines():
        parse(*line.split("\0")[:-1])


@each_page("python")
def test_python_examples_run(page, clone):
    for program in examples(page, "python"):
        exec(compile(program, page.name, "exec"), {})


@each_page("json")
def test_json_examples_are_read(page, tmp_path):
    for record in map(json.loads, examples(page, "json")):
        if "utterances" in record:
            (tmp_path / "example.json").write_text(json.dumps(record))
            assert tellback.read(tmp_path / "example.json").speakers


@each_page()
def test_no_example_escapes_for_want_of_a_language(page):
    languages = {token.info for token in tokens(page) if token.type in ("fence", "code_block")}
    assert languages <= {"sh", "python", "json", "text", "mermaid"}


@each_page()
def test_commands_in_sentences_have_those_options(page, parse):
    for command in (text for text in quoted(page) if text.startswith("tellback ")):
        # A sentence may leave out an argument or an option's value.
        with suppress(click.MissingParameter, click.BadOptionUsage):
            parse(*shlex.split(command))


@each_page()
def test_the_paths_and_links_lead_somewhere(page):
    named = re.findall(r"(?<![\w/])(?:benchmarks|examples|labels|recipes|src|tests)/[\w./-]*", page.read_text("utf-8"))
    assert [path for path in named if not (ROOT / path.rstrip(".")).exists()] == []
    links = (urlsplit(token.attrs.get("href") or token.attrs.get("src", "")) for token in tokens(page) if token.attrs)
    for link in (link for link in links if not link.scheme):
        target = page.parent / link.path if link.path else page
        assert target.exists(), link.path
        if link.fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert link.fragment in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_python_reference_has_every_public_name_with_its_parameters():
    page = ROOT / "docs" / "python.md"
    calls = dict(re.findall(r"^\| `([\w.]+)\((.*?)\)`", page.read_text("utf-8"), re.MULTILINE))
    assert {*tellback.__all__, *ReadingOptions.__annotations__} <= {*calls, *quoted(page)}
    for name, documented in calls.items():
        found = getattr(tellback, name) if name in tellback.__all__ else resolve_name(f"tellback.{name}")
        parameters = [parameter for parameter in inspect.signature(found).parameters if parameter != "self"]
        assert re.findall(r"(?:^|, )\**(\w+)", documented) == parameters, name


def test_the_http_reference_has_every_route_with_its_parameters():
    routes = create_app(stand_in.StandIn(), stand_in.analyse, model="", rules=Rules()).openapi()["paths"]
    documented = {text.strip("?=") for text in quoted(ROOT / "docs" / "http.md")}
    for path, methods in routes.items():
        for method, route in methods.items():
            assert {f"{method.upper()} {path}", *(each["name"] for each in route.get("parameters", []))} <= documented
