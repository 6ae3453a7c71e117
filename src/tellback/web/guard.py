"""What every request passes first: who may ask, how much, and how many at once."""

import asyncio
import ipaddress
import logging
import re
import secrets
import traceback
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tellback.readers.limits import MEGABYTE

FAULT = "Tellback failed on this request. This is a bug: please report it, with the lines that the server printed."
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_MOST_UPLOADS = 64
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """With a token, a Host may be any IP address. A name other than localhost must be among `hosts`."""

    token: str | None = None
    hosts: tuple[str, ...] = ()
    upload_bytes: int = 32 * MEGABYTE
    queue: int = 16


def is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


def busy() -> HTTPException:
    return HTTPException(429, "Tellback is busy with other requests. Try again in a moment.", {"Retry-After": "10"})


def log_fault(error: BaseException) -> None:
    """Where it happened, but not the message, which may quote a transcript."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("tellback.web").error("%s at:\n%s", type(error).__name__, frames)


class Guard:
    def __init__(self, app: ASGIApp, rules: Rules) -> None:
        self._app, self._rules, self._uploads = app, rules, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_upload, received, has_answered = scope["method"] == "POST", 0, False

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            self._check_size(received := received + len(message.get("body", b"")))
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                has_answered = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        self._uploads += is_upload
        try:
            self._check(Headers(scope=scope), scope["path"])
            if is_upload and self._uploads > _MOST_UPLOADS:
                raise busy()
            await self._app(scope, receive_within_limit, send_with_headers)
        except (ClientDisconnect, asyncio.CancelledError):
            pass  # The client has gone, or the server is stopping: neither is worth a traceback.
        except Exception as error:
            if not isinstance(refusal := error, HTTPException):
                log_fault(error)
                refusal = HTTPException(500, FAULT)
            if not has_answered:
                response = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
                await response(scope, receive, send_with_headers)
        finally:
            self._uploads -= is_upload

    def _check(self, headers: Headers, path: str) -> None:
        host, token = headers.get("host", "").lower(), self._rules.token
        if not self._is_own(host):
            raise HTTPException(403, "This server does not go by that name. Use localhost, or give it --allow-host.")
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "Pages from other sites may not use this server.")
        given = headers.get("authorization", "").encode("latin-1")
        if token and path.startswith("/api/") and not secrets.compare_digest(given, f"Bearer {token}".encode()):
            cause = "This server needs its token. Open the link that it printed, or send Authorization: Bearer TOKEN."
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
        if (length := headers.get("content-length", "")).isdecimal():
            self._check_size(int(length))

    def _is_own(self, host: str) -> bool:
        name = (match[1] or match[2]) if (match := _HOST.fullmatch(host)) else ""
        is_listed = name in map(str.lower, self._rules.hosts)
        return is_listed or is_loopback(name) or (bool(self._rules.token) and _is_address(name))

    def _check_size(self, size: int) -> None:
        if size > self._rules.upload_bytes:
            limit = f"{self._rules.upload_bytes / MEGABYTE:g} MB"
            raise HTTPException(413, f"This is over the limit of {limit}. Use `tellback summarize`, or --max-upload.")


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
