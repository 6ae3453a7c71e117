"""Slow work, one piece at a time and off the event loop, for as long as its client stays."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from starlette.requests import ClientDisconnect, Request

from tellback.web.guard import busy

Event = dict[str, Any]
_POLL_SECONDS = 0.1


class Lane:
    """A thread with a queue of at most `capacity` requests, the running one included."""

    def __init__(self, *, capacity: int) -> None:
        self._capacity = capacity
        self.thread = ThreadPoolExecutor(1)
        self.line: list[Ticket] = []

    async def admit(self, request: Request) -> AsyncIterator["Ticket"]:
        """A FastAPI dependency, so the place is given up however the request ends."""
        if len(self.line) >= self._capacity:
            raise busy()
        self.line.append(ticket := Ticket(self, request))
        try:
            yield ticket
        finally:
            self.line.remove(ticket)
            ticket.abandon()


class Ticket:
    """A request's place in a lane. Its work says how far it is by setting `news`, and calls `check` often."""

    def __init__(self, lane: Lane, request: Request) -> None:
        self._lane, self._request, self._abandoned = lane, request, threading.Event()
        self._future: asyncio.Future[Any] | None = None
        self.news: Event | None = None

    def check(self) -> None:
        if self._abandoned.is_set():
            raise ClientDisconnect

    def abandon(self) -> None:
        self._abandoned.set()
        if self._future:
            self._future.cancel()

    async def follow(self, work: Callable[[], Any]) -> AsyncIterator[Event]:
        """The latest news whenever it changes, and last an event `done` with the work's result."""

        def start() -> Any:
            self.news = {"event": "started"}
            return work()

        future = self._future = asyncio.wrap_future(self._lane.thread.submit(start))
        told = None
        while not (await asyncio.wait([future], timeout=_POLL_SECONDS))[0]:
            if await self._request.is_disconnected():
                raise ClientDisconnect
            if (news := self.news or {"event": "queued", "ahead": self._lane.line.index(self)}) != told:
                yield (told := news)
        yield {"event": "done", "result": future.result()}

    async def result(self, work: Callable[[], Any]) -> Any:
        async for event in self.follow(work):
            last = event
        return last["result"]
