"""The shapes of the answers, for the OpenAPI document. The library's own data classes fill them."""

from typing import Any

from pydantic import BaseModel, Field

from tellback.conversation import Conversation, Link, Triple, Utterance
from tellback.minutes import Action, Item, Topic
from tellback.summarize.lengths import Length


class Problem(BaseModel):
    detail: str = Field(description="The cause and the way out, for a person to read.")


class Status(BaseModel):
    version: str
    model: str
    length: Length = Field(description="The length of minutes for a request that names none.")
    queued: int = Field(description="Requests for minutes that are running or waiting.")
    max_upload_bytes: int
    reads: dict[str, str] = Field(description="The values of `from`, with what each stands for.")


class Reading(BaseModel):
    conversations: list[Conversation]
    notices: list[str] = Field(description="What was assumed about the file, or left out of it.")


class _Spoken(BaseModel):
    id: str
    title: str | None = None
    date: str | None = None
    utterances: list[Utterance]


class SavedMinutes(_Spoken):
    """`evidence`, `first` and `last` index `utterances`."""

    version: int
    summary: str
    topics: list[Topic]
    decisions: list[Item]
    actions: list[Action]
    questions: list[Item]
    notes_left_out: int = Field(0, description="How many notes did not fit the length.")
    notices: list[str] = []


class Graphs(_Spoken):
    links: list[Link]
    triples: list[Triple]
    predicates: list[str] = Field(description="Each triple's verb with its modality and negation.")


class Summary(BaseModel):
    summary: str


PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        400: "The body or an option cannot be used.",
        401: "The token is missing or wrong.",
        403: "The Host or Origin header is foreign.",
        413: "The body is over the upload limit.",
        415: "The body is a multipart form, not the file itself.",
        429: "The queue is full. See Retry-After.",
    }.items()
}
PROBLEMS["default"] = {"model": Problem, "description": "A fault in the server or its model."}
