import json
import re
import signal
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
import stand_in
from click.testing import CliRunner

from tellback.cli import main
from tellback.cli.serve import page_link
from tellback.web import schemas
from tellback.writers import FORMATS

CHAT = "Ada: Shall we ship?\nBen: Yes.\nAda: Good.\n"
TOKEN = "sixteen-letters-long"


def held(word="Hello"):
    return f"Ada: {word}.\nBen: GATE.\n" * 10


def queued(client):
    return client.get("/api/status").json()["queued"]


def test_a_file_becomes_minutes_and_edited_minutes_become_every_format(client):
    minutes = client.post("/api/minutes?name=ship.txt", content=CHAT).json()
    assert schemas.SavedMinutes(**minutes).id == "ship"
    minutes["actions"][0]["owner"] = "Grace"
    for name, known in FORMATS.items():
        answer = client.post(f"/api/export?format={name}", json=minutes)
        assert answer.headers["content-type"] == known.media_type
        assert answer.content.startswith(b"PK") if name == "docx" else "Grace" in answer.text
    assert "Grace is to send the plan" in client.post("/api/summary", json=minutes).json()["summary"]


def test_a_rebuilt_summary_keeps_the_items_that_it_told_of(client):
    decisions = [{"text": f"Plan {name} stands.", "evidence": [0]} for name in "ABCD"]
    minutes = {"version": 1, "utterances": [{"text": "Hi."}], "summary": "Plan D stands.", "decisions": decisions}
    assert "Plan D stands." in client.post("/api/summary", json=minutes).json()["summary"]


def test_read_and_graph_answer_as_documented(client):
    [conversation] = client.post("/api/read", content=CHAT).json()["conversations"]
    graphs = schemas.Graphs(**client.post("/api/graph", json=conversation).json())
    assert (len(graphs.links), graphs.predicates) == (2, ["will send"])


def test_openapi_describes_every_route_and_its_references_resolve(client):
    document = client.get("/openapi.json")
    names = {part.partition('"')[0] for part in document.text.split("#/components/schemas/")[1:]}
    assert names <= document.json()["components"]["schemas"].keys()
    manual = (Path(__file__).parents[2] / "docs" / "http.md").read_text()
    for path, methods in document.json()["paths"].items():
        assert f" {path}`" in manual
        assert "get" in methods or "requestBody" in methods["post"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/api/minutes?name=a.txt", b"", "a.txt: the file is empty"),
        ("/api/minutes/stream", b"RIFF\0\0\0\0WAVEfmt ", "binary"),
        ("/api/minutes", b'{"id": "a", "utterances": [{"text": "Hi"}]}\n' * 2, "several conversations"),
        ("/api/minutes", CHAT + "Ben: REFUSED", "English"),
        ("/api/read?from=pdf", CHAT, "is not one of"),
        ("/api/read?since=May", CHAT, "is not a day"),
        ("/api/export", b"[" * 100_000, "not JSON"),
        ("/api/export", b"{}", "not saved minutes"),
        ("/api/export?format=pdf", b'{"version": 1, "summary": "", "utterances": []}', "no output format"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_400_and_its_cause(client, path, body, cause):
    answer = client.post(path, content=body)
    assert (answer.status_code, queued(client)) == (400, 0)
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:9000", "Origin": "http://[::1]:9000"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9001"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.post("/api/read", content=CHAT, headers=headers).status_code == status
    assert client.get("/", headers=headers).status_code == status


def test_a_token_is_needed_for_the_api_and_opens_only_the_listed_names(serve):
    client, right = serve(token=TOKEN, hosts=("minutes.example",)), {"Authorization": f"Bearer {TOKEN}"}
    attempts = [{}, {"Authorization": "Bearer é".encode()}, right]
    attempts += [right | {"Host": host} for host in ("minutes.example", "192.0.2.1:80", "other.example")]
    assert [client.get("/api/status", headers=each).status_code for each in attempts] == [401, 401, 200, 200, 200, 403]


def test_uploads_are_limited_whether_or_not_they_state_their_length(serve):
    client = serve(upload_bytes=1000)
    assert client.post("/api/read", content=CHAT * 30).status_code == 413
    assert client.post("/api/minutes", content=iter([CHAT.encode()] * 30)).status_code == 413
    assert client.post("/api/read", files={"file": CHAT}).status_code == 415


def test_no_transcript_reaches_the_disk_or_the_log_even_in_a_fault(client, caplog, monkeypatch):
    def fail(self, conversation, *, length, progress):
        raise KeyError(conversation.utterances[0].text)

    monkeypatch.setattr(tempfile, "_get_candidate_names", lambda: pytest.fail("a temporary file was made"))
    monkeypatch.setattr(stand_in.StandIn, "summarize", fail)
    body = f"Ada: {'Confidential. ' * 100_000}\n{CHAT}"
    assert client.post("/api/minutes", content=body).status_code == 500
    assert json.loads(client.post("/api/minutes/stream", content=body).text.splitlines()[-1])["event"] == "error"
    assert caplog.text.count("KeyError at") == 2
    assert "Confidential" not in caplog.text


def test_topics_are_streamed_before_the_end(client, gate):
    with client.stream("POST", "/api/minutes/stream", content=held()) as answer:
        events = map(json.loads, answer.iter_lines())
        progress = next(event for event in events if event.get("done") == 2)
        assert (progress["total"], len(progress["draft"]["topics"])) == (3, 2)
        gate.touch()
        assert len(list(events)[-1]["result"]["topics"]) == 3


def test_twenty_clients_are_queued_or_told_429_and_each_gets_its_own(client, gate):
    with ThreadPoolExecutor(20) as clients:
        calls = [clients.submit(client.post, "/api/minutes", content=held(f"Client {n}")) for n in range(20)]
        stand_in.wait_until(lambda: sum(call.done() for call in calls) == 4)
        assert queued(client) == 16
        assert client.post("/api/graph", content=CHAT).status_code == 200
        gate.touch()
    answers = [call.result() for call in calls]
    assert sorted(answer.status_code for answer in answers) == [200] * 16 + [429] * 4
    for n, answer in enumerate(answers):
        assert "retry-after" in answer.headers or answer.json()["summary"].endswith(f"Client {n}.")


@pytest.mark.parametrize("path", ["/api/minutes", "/api/minutes/stream"])
def test_dropped_clients_work_stops_or_never_starts(client, gate, path, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("STAND_IN_LOG", str(log := tmp_path / "log"))

    def ask(name):
        connection = socket.create_connection((client.base_url.host, client.base_url.port))
        head = f"POST {path}?name={name} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(held())}\r\n\r\n"
        connection.sendall((head + held()).encode())
        return connection

    with ask("running"):
        stand_in.wait_until(log.exists)
        with ask("waiting"):
            stand_in.wait_until(lambda: queued(client) == 2)
        stand_in.wait_until(lambda: queued(client) == 1)
    # The gate never opens, so this is answered only if the first was stopped.
    assert client.post("/api/minutes?name=next", content=CHAT).status_code == 200
    assert log.read_text().split()[1::2] == ["running", "next"]
    assert "ERROR" not in caplog.text


@pytest.fixture
def start(monkeypatch):
    """Runs `tellback serve` up to where it would answer, on loopback whatever it is told."""
    bind, asked = socket.create_server, []
    monkeypatch.delenv("TELLBACK_TOKEN", raising=False)
    monkeypatch.setattr("tellback.cli.serve.ModelChoice", stand_in.StandInChoice)
    monkeypatch.setattr(
        "socket.create_server", lambda address, family: asked.append(address[0]) or bind(("127.0.0.1", 0))
    )
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: None)
    return lambda *options, env=None: (
        CliRunner().invoke(main, ["serve", "--no-browser", *options], env=env).stderr,
        asked,
    )


def test_the_command_listens_on_loopback_and_makes_a_token_anywhere_else(start):
    said, asked = start()
    assert (asked, "token" in said) == (["127.0.0.1"], False)
    assert "#token=" in start("--host", "0.0.0.0")[0]
    assert "#token=" in start("--allow-host", "minutes.example")[0]
    assert f"#token={TOKEN}" in start(env={"TELLBACK_TOKEN": TOKEN})[0]
    assert "at least 16" in start(env={"TELLBACK_TOKEN": "short"})[0]
    assert page_link("::1", 80, token=None) == "http://[::1]:80/"


def test_ctrl_c_stops_a_busy_server_without_a_traceback(gate):
    command = [sys.executable, stand_in.__file__, "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = next(match[0] for line in server.stderr if (match := re.search(r"http://\S+", line)))
            with httpx.stream("POST", f"{link}api/minutes/stream", content=held(), timeout=30, trust_env=False):
                server.send_signal(signal.SIGINT)
                assert server.wait(30) == 0
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()


def test_a_port_in_use_is_explained(client):
    result = CliRunner().invoke(main, ["serve", "--port", str(client.base_url.port)])
    assert result.exit_code == 1
    assert "Choose another --port" in result.stderr


def test_a_request_may_name_its_length(client):
    assert client.get("/api/status").json()["length"] == "standard"
    assert client.post("/api/minutes", content=CHAT).json()["notes_left_out"] == 0
    assert client.post("/api/minutes?length=short", content=CHAT).json()["notes_left_out"] == 3
    streamed = client.post("/api/minutes/stream?length=short", content=CHAT).text.splitlines()[-1]
    assert json.loads(streamed)["result"]["notes_left_out"] == 3
    refused = client.post("/api/minutes/stream?length=long", content=CHAT)
    assert (refused.status_code, "short, standard, full" in refused.json()["detail"]) == (400, True)
