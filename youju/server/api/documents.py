"""The documents, and what stands behind a citation, as the caller may see it at this moment."""

from pathlib import PurePosixPath
from typing import Annotated, cast

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from pydantic import Field
from typing_extensions import TypedDict

from agent.result import Located, located
from agent.threads import in_thread
from knowledge.errors import YoujuError
from knowledge.passage import Passage, Quote
from knowledge.view import View
from youju.server.api.caller import CallerDep
from youju.server.errors import found
from youju.server.markup.nodes import Content
from youju.server.markup.sections import section_blocks
from youju.server.page_picture import page_picture
from youju.server.schemas import Body

AROUND = 60  # passages on each side of the cited one, since a sheet is one section
FOUND, FOUND_CHARACTERS = 5, 4_000
JPEG = "image/jpeg"
_PICTURE: dict[str, object] = {"content": {JPEG: {}}}

router = APIRouter(tags=["Documents"])


class Indexed(TypedDict):
    source: str
    passages: int
    version: str | None
    effective: str | None
    expires: str | None


class Skipped(TypedDict):
    source: str
    reason: str


class Held(Skipped):
    command: str  # with which the operator opens it


class Documents(TypedDict):
    indexed: list[Indexed]
    skipped: list[Skipped]
    # For owners: what stays closed though no rule says so any more, and how much more of it
    # there is that this owner may not read.
    held: list[Held]
    held_unnamed: int


class Cited(Located):
    id: str
    text: str


class Citing(Body):
    """Parts of a citation."""

    source: str = Field(default="", description="With it, a changed document is told apart.")
    quote: str = ""
    line: int | None = None  # these two tell apart words that stand twice in a passage
    row: int | None = None


class Section(Located):
    """Located by the quote, or without one by the passage."""

    blocks: Content
    more_above: bool
    more_below: bool


@router.get("/documents")
def list_documents(caller: CallerDep) -> Documents:
    """Those in force that the caller may read, and those that were wholly or partly skipped."""
    view, language = caller.view, caller.language
    held, unnamed = caller.service.app.library.held(caller.groups) if caller.is_owner else ([], 0)
    return {
        "indexed": [cast(Indexed, document._asdict()) for document in view.documents()],
        "skipped": [{"source": s, "reason": why.say(language)} for s, why in view.skipped()],
        "held": [
            {"source": each.source, "reason": each.reason.say(language), "command": each.command}
            for each in held
        ],
        "held_unnamed": unnamed,
    }


@router.get("/passages")
def search_passages(
    q: Annotated[str, Query(min_length=1, max_length=1_000)], caller: CallerDep
) -> list[Cited]:
    """The nearest few, whether or not they answer."""
    evidence = caller.view.search(q, budget=FOUND_CHARACTERS, top_k=FOUND)
    return [_cited(hit.passage) for hit in evidence.candidates[:FOUND]]


@router.get("/passages/{id}")
def get_passage(id: str, caller: CallerDep, source: str = "") -> Cited:
    """The passage behind a citation. With its `source`, a changed document is told apart."""
    return _cited(_passage(caller.view, id, source))


@router.post("/passages/{id}/section")
def get_section(id: str, body: Citing, caller: CallerDep) -> Section:
    """The section that holds a passage, with the quote marked."""
    passage = _passage(caller.view, id, body.source)
    section = caller.view.section(passage)
    near = {each.id: each for each in section if abs(each.position - passage.position) <= AROUND}
    found(passage.id in near)
    quote = _quote(body, passage)
    return {
        **located(passage, quote.place),
        "blocks": section_blocks(list(near.values()), quote),
        "more_above": section[0].id not in near,
        "more_below": section[-1].id not in near,
    }


@router.get("/passages/{id}/original", response_class=FileResponse)
def download_original(id: str, caller: CallerDep) -> Response:
    """The file that a passage is from, always as a download."""
    source = _passage(caller.view, id).source
    path, name = found(caller.view.original(source)), PurePosixPath(source).name
    return FileResponse(path, media_type="application/octet-stream", filename=name)


@router.get("/passages/{id}/page", response_class=Response, responses={200: _PICTURE})
async def show_page(id: str, caller: CallerDep) -> Response:
    """The page of a PDF that a passage is on, as a picture."""

    def draw() -> bytes:
        passage = _passage(caller.view, id)
        found(passage.source.lower().endswith(".pdf"))
        return page_picture(found(caller.view.original(passage.source)), found(passage.place.page))

    async with caller.service.drawing:
        return Response(await in_thread(draw), media_type=JPEG)


def _passage(view: View, id: str, source: str = "") -> Passage:
    passage = view.passage(id)
    if not passage and source and view.may_read(source):
        raise YoujuError(
            "DOCUMENT_CHANGED",
            "The document has changed since this answer was given.",
            "给出这个回答之后，文档已被修改。",
        )
    return found(passage)


def _cited(passage: Passage) -> Cited:
    return {"id": passage.id, "text": passage.text, **located(passage, passage.place)}


def _quote(citing: Citing, passage: Passage) -> Quote:
    """An empty quote if it is not there. Lines above it may have been added since it was cited."""
    quotes: list[Quote] = []
    at = -1
    while citing.quote and (at := passage.text.find(citing.quote, at + 1)) >= 0:
        quotes.append(quote := Quote(passage, at, at + len(citing.quote)))
        if (quote.place.line, quote.place.row) == (citing.line, citing.row):
            return quote
    return quotes[0] if quotes else Quote(passage, 0, 0)
