import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import stand_in
import uvicorn

from tellback.web.app import create_app
from tellback.web.guard import Rules


@contextmanager
def running(**rules):
    """A real server on a free loopback port, with the stand-in for a model."""
    app = create_app(stand_in.StandIn(), stand_in.analyse, model="stand-in", rules=Rules(**rules))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(
                base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=30, trust_env=False
            ) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def client():
    with running() as client:
        yield client


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda **rules: servers.enter_context(running(**rules))


@pytest.fixture
def gate(tmp_path, monkeypatch):
    """A conversation that says GATE is held before its last passage until this file exists."""
    monkeypatch.setenv("STAND_IN_GATE", str(tmp_path / "gate"))
    return tmp_path / "gate"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[offline, "--disable-quic"])


@pytest.fixture
def page(browser, client):
    """The start page in a fresh profile. A script error, or a request to anywhere else, fails the test."""
    context = browser.new_context(reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    page.goto(str(client.base_url))
    yield page
    context.close()
    assert not faults
