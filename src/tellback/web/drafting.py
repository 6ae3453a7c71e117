"""Minutes for one request, told as they grow."""

import time
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from starlette.requests import ClientDisconnect

from tellback.conversation import Conversation
from tellback.errors import TellbackError
from tellback.summarize.lengths import Length
from tellback.web.guard import FAULT, log_fault
from tellback.web.lanes import Ticket
from tellback.writers import json_line

if TYPE_CHECKING:
    from tellback.summarize.jobs import Progress
    from tellback.summarize.summarizer import Summarizer

# Putting a draft together takes longer as a meeting grows. This keeps it to a twentieth of the work.
_PAUSE_FACTOR = 20


async def stream_minutes(
    summarizer: "Summarizer", conversation: Conversation, ticket: Ticket, *, length: Length, notices: list[str]
) -> AsyncIterator[bytes]:
    """A line of JSON for each event. The status is sent by now, so an error is an event too."""
    drafted, not_before = -1, 0.0

    def watch(progress: "Progress") -> None:
        nonlocal drafted, not_before
        ticket.check()
        if progress.done != drafted and (start := time.monotonic()) >= not_before:
            draft = progress.minutes().to_dict()
            del draft["utterances"]
            ticket.news = {"event": "progress", "done": progress.done, "total": progress.total, "draft": draft}
            drafted, not_before = progress.done, start + _PAUSE_FACTOR * (time.monotonic() - start)

    def work() -> dict[str, Any]:
        return summarizer.summarize(conversation, length=length, progress=watch).to_dict() | {"notices": notices}

    try:
        async for event in ticket.follow(work):
            yield json_line(event)
    except ClientDisconnect:
        return
    except TellbackError as error:
        yield json_line({"event": "error", "detail": str(error)})
    except Exception as error:
        log_fault(error)
        yield json_line({"event": "error", "detail": FAULT})
