"""A request's body as conversations or minutes. It is held in memory and never written anywhere."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, cast

from fastapi import Depends, HTTPException, Query, Request

from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.minutes import Minutes
from tellback.readers import FORMATS, ReadingOptions, minutes_from_dict, read_bytes
from tellback.readers.options import DATE_ORDERS
from tellback.readers.selection import listing


@dataclass(frozen=True)
class Upload:
    name: str
    conversations: list[Conversation]
    notices: list[str]

    def only(self) -> Conversation:
        if len(self.conversations) > 1:
            names = listing(each.title or each.id for each in self.conversations)
            raise InputError(f"{self.name}: it holds several conversations: {names}. Choose one with `channel`.")
        return self.conversations[0]


async def _body(request: Request) -> bytes:
    # The usual parser of multipart forms would spool the transcript to a temporary file.
    if request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise HTTPException(415, "Send the file itself as the body, not a form: curl --data-binary @FILE.")
    return await request.body()


def _upload(
    body: Annotated[bytes, Depends(_body)],
    name: Annotated[str, Query(description="The file's name, for the id and for messages.")] = "conversation",
    read_as: Annotated[
        str | None, Query(alias="from", description=f"If the format is misjudged: {', '.join(FORMATS)}.")
    ] = None,
    channel: Annotated[str | None, Query(description="Only this channel, chat or mail thread.")] = None,
    since: Annotated[str | None, Query(description="Only messages from this day on: YYYY-MM-DD.")] = None,
    until: Annotated[str | None, Query(description="Only messages up to this day's end.")] = None,
    date_order: Annotated[str | None, Query(description=f"How to read 3/4/25: {', '.join(DATE_ORDERS)}.")] = None,
    encoding: Annotated[str | None, Query(description="The text's encoding, if it is misjudged.")] = None,
) -> Upload:
    notices: list[str] = []
    given = {"channel": channel, "since": since, "until": until, "date_order": date_order, "encoding": encoding}
    options = cast(ReadingOptions, {**given, "format": read_as, "on_notice": notices.append})
    return Upload(name, list(read_bytes(body, name, **options)), notices)


def _minutes(body: Annotated[bytes, Depends(_body)]) -> Minutes:
    try:
        record = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise InputError("The body is not JSON. Send minutes as /api/minutes returns them.") from error
    return minutes_from_dict(record, name="The body")


def _body_schema(media_type: str, schema: dict[str, str]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


UploadedFile = Annotated[Upload, Depends(_upload)]
UploadedMinutes = Annotated[Minutes, Depends(_minutes)]
FILE_BODY = _body_schema("application/octet-stream", {"type": "string", "format": "binary"})
MINUTES_BODY = _body_schema("application/json", {"$ref": "#/components/schemas/SavedMinutes"})
