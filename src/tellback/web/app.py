"""The routes. Each only calls the library, and nothing outlives its request."""

from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.responses import FileResponse, JSONResponse, StreamingResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from tellback import readers, writers
from tellback.action_graph import predicate
from tellback.conversation import Conversation, Structure
from tellback.errors import InputError, TellbackError
from tellback.summarize.lead import lead
from tellback.summarize.lengths import LENGTHS, Length, known_length
from tellback.summarize.salience import Salience
from tellback.web import schemas
from tellback.web.drafting import stream_minutes
from tellback.web.guard import Guard, Rules
from tellback.web.lanes import Lane, Ticket
from tellback.web.uploads import FILE_BODY, MINUTES_BODY, UploadedFile, UploadedMinutes

if TYPE_CHECKING:
    from tellback.summarize.summarizer import Summarizer

_HERE = Path(__file__).parent
_EXAMPLE = "planning-meeting.vtt"
_LINES = "application/x-ndjson"


def create_app(
    summarizer: "Summarizer",
    analyse: Callable[[Conversation], Structure],
    *,
    model: str,
    rules: Rules,
    length: Length = "standard",
) -> FastAPI:
    """`model` is the name to show, and `length` is for requests that name none.

    FastAPI's own documentation pages are off, because they load from a CDN.
    """
    app = FastAPI(
        title="Tellback",
        version=version("tellback"),
        summary="Minutes in which every item points to the lines it came from.",
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Guard, rules=rules)
    app.add_exception_handler(TellbackError, _explain)
    # The guard checks the token. This dependency only names it in the OpenAPI document.
    shared: dict[str, Any] = {"prefix": "/api", "responses": schemas.PROBLEMS}
    shared["dependencies"] = [Depends(HTTPBearer(auto_error=False))] if rules.token else []
    app.include_router(_model_routes(summarizer, analyse, model=model, default_length=length, rules=rules), **shared)
    app.include_router(_plain_routes, **shared)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    app.add_api_route("/", lambda: FileResponse(_HERE / "static" / "index.html"), include_in_schema=False)
    return app


def _explain(request: Request, error: Exception) -> Response:
    return _json({"detail": str(error)}, 400 if isinstance(error, InputError) else 500)


def _json(record: Any, status: int = 200) -> Response:
    return Response(writers.json_line(record), status, media_type=JSONResponse.media_type)


def _model_routes(
    summarizer: "Summarizer",
    analyse: Callable[[Conversation], Structure],
    *,
    model: str,
    default_length: Length,
    rules: Rules,
) -> APIRouter:
    routes = APIRouter()
    # Two lanes, so that a graph does not wait behind other people's minutes.
    writing, parsing = Lane(capacity=rules.queue), Lane(capacity=rules.queue)

    def asked_length(length: Annotated[str, Query(json_schema_extra={"enum": [*LENGTHS]})] = default_length) -> Length:
        return known_length(length)

    @routes.get("/status")
    async def status() -> schemas.Status:
        """The model, the limits and the length of the queue."""
        return schemas.Status(
            version=version("tellback"),
            model=model,
            length=default_length,
            queued=len(writing.line),
            max_upload_bytes=rules.upload_bytes,
            reads={name: known.description for name, known in readers.FORMATS.items()},
        )

    @routes.post("/minutes", response_model=schemas.SavedMinutes, openapi_extra=FILE_BODY)
    async def minutes(
        length: Annotated[Length, Depends(asked_length)],
        ticket: Annotated[Ticket, Depends(writing.admit)],
        upload: UploadedFile,
    ) -> Response:
        """Minutes of the file in the body. Closing the connection stops the work."""
        conversation = upload.only()

        def work() -> Response:
            written = summarizer.summarize(conversation, length=length, progress=lambda _: ticket.check())
            return _json(written.to_dict() | {"notices": upload.notices})

        return await ticket.result(work)

    @routes.post(
        "/minutes/stream", response_class=Response, responses={200: {"content": {_LINES: {}}}}, openapi_extra=FILE_BODY
    )
    async def minutes_stream(
        length: Annotated[Length, Depends(asked_length)],
        ticket: Annotated[Ticket, Depends(writing.admit)],
        upload: UploadedFile,
    ) -> Response:
        """The same, as a JSON object a line. Its `event` is `queued` (with `ahead`), `started`, `progress` (with
        `done`, `total` and `draft`), and at last `done` (with `result`) or `error` (with `detail`)."""
        lines = stream_minutes(summarizer, upload.only(), ticket, length=length, notices=upload.notices)
        return StreamingResponse(lines, media_type=_LINES)

    @routes.post("/graph", response_model=schemas.Graphs, openapi_extra=FILE_BODY)
    async def graph(ticket: Annotated[Ticket, Depends(parsing.admit)], upload: UploadedFile) -> Response:
        """The discourse links and the who-does-what triples of the file in the body."""
        conversation = upload.only()

        def work() -> Response:
            structure = analyse(conversation)
            predicates = [predicate(triple) for triple in structure.triples]
            return _json(conversation.to_dict() | asdict(structure) | {"predicates": predicates})

        return await ticket.result(work)

    return routes


_plain_routes = APIRouter()


@_plain_routes.post("/read", response_model=schemas.Reading, openapi_extra=FILE_BODY)
def read(upload: UploadedFile) -> Response:
    """Every conversation in the file in the body. Each can be sent back, as JSON, wherever a file is taken."""
    return _json({"conversations": [each.to_dict() for each in upload.conversations], "notices": upload.notices})


@_plain_routes.post(
    "/export",
    response_class=Response,
    responses={200: {"content": {known.media_type: {} for known in writers.FORMATS.values()}}},
    openapi_extra=MINUTES_BODY,
)
def export(
    minutes: UploadedMinutes, format: Annotated[str, Query(json_schema_extra={"enum": [*writers.FORMATS]})] = "markdown"
) -> Response:
    """Minutes, edited or not, as a document."""
    document, known = writers.render(minutes, format), writers.FORMATS[format]
    headers = {"Content-Disposition": f'attachment; filename="minutes{known.extension}"'}
    return Response(document, headers=headers, media_type=known.media_type)


@_plain_routes.post("/summary", response_model=schemas.Summary, openapi_extra=MINUTES_BODY)
def summary(minutes: UploadedMinutes) -> Response:
    """The summary put together again from edited minutes, so that it says nothing that their items don't."""
    lists: list[list[Any]] = [minutes.decisions, minutes.actions, minutes.questions]
    for items in lists + [topic.notes for topic in minutes.topics]:
        items[:] = [item for item in items if item.evidence and item.text.strip(" .")]
    return _json({"summary": lead(minutes, Salience(minutes.conversation.utterances))})


@_plain_routes.get("/example", response_class=Response, responses={200: {"content": {"text/vtt": {}}}})
def example() -> Response:
    """A made-up planning meeting to try things on."""
    # A wheel has it in the package, and a checkout in examples/.
    path = _HERE / _EXAMPLE if (_HERE / _EXAMPLE).exists() else _HERE.parents[2] / "examples" / _EXAMPLE
    return FileResponse(path, media_type="text/vtt")
