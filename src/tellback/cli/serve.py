"""`tellback serve`: the local page and its JSON API."""

import functools
import os
import re
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from tellback.batch.choice import ModelChoice
from tellback.cli.options import report
from tellback.cli.summarize import length_option, model_option, wording_option
from tellback.errors import InputError
from tellback.readers.limits import MEGABYTE
from tellback.summarize.lengths import Length


@click.command("serve", context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Any but this machine's loopback needs a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8355, metavar="N", help="0 takes a free one.")
@model_option
@wording_option
@length_option
@click.option("--allow-host", "hosts", multiple=True, metavar="NAME", help="A name that others reach the server by.")
@click.option("--max-upload", type=click.IntRange(min=1), default=32, metavar="MB", help="The largest file taken.")
@click.option(
    "--queue", type=click.IntRange(min=1), default=16, metavar="N", help="Requests held before answering 429."
)
@click.option("--browser/--no-browser", default=True, help="Open the page.")
def command(
    host: str,
    port: int,
    model: str,
    wording: Any,
    length: Length,
    hosts: tuple[str, ...],
    max_upload: int,
    queue: int,
    browser: bool,
) -> None:
    """Open a page to write, check and correct minutes. Its API is described at /openapi.json.

    With --host or --allow-host, requests need a token: $TELLBACK_TOKEN, or else one that is made
    and printed. The server keeps no transcript.
    """
    import uvicorn

    from tellback.structure.analysis import Analyser
    from tellback.web.app import create_app
    from tellback.web.guard import Rules, is_loopback

    token = choose_token(is_shared=bool(hosts) or not is_loopback(host))
    rules = Rules(token=token, hosts=(host, *hosts), upload_bytes=max_upload * MEGABYTE, queue=queue)
    with _listen(host, port) as listener:
        report(f"Loading {model}...")
        summarizer, analyser = ModelChoice(model, wording).load(), functools.cache(Analyser)
        app = create_app(
            summarizer, lambda each: analyser().analyse(each), model=Path(model).name, length=length, rules=rules
        )
        link = page_link(*listener.getsockname()[:2], token=token)
        report(f"Tellback is at {link}  (Ctrl+C stops it)")
        if browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        # Uvicorn's own logging set-up would close every handler that the process already has.
        settings = uvicorn.Config(
            app, log_config=None, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=1
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(settings).run([listener])


def choose_token(*, is_shared: bool) -> str | None:
    token = os.environ.get("TELLBACK_TOKEN")
    if token and not re.fullmatch(r"[\w.~+/=-]{16,}", token, re.ASCII):
        raise InputError("TELLBACK_TOKEN must be at least 16 letters, digits or -_.~+/=. Change it, or unset it.")
    return token or (secrets.token_urlsafe(24) if is_shared else None)


def page_link(address: str, port: int, *, token: str | None) -> str:
    """The token follows a #, which browsers do not send, so that no proxy logs it."""
    host = "localhost" if address in ("0.0.0.0", "::") else f"[{address}]" if ":" in address else address
    return f"http://{host}:{port}/" + (f"#token={token}" if token else "")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port or --host."
        ) from error


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the server's terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
