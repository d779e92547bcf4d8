"""What stands behind a citation, as the caller may see it at this moment."""

from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from pydantic import Field

from agent.result import Located, located
from agent.threads import in_thread
from knowledge.errors import YoujuError
from knowledge.passage import Passage, Quote
from knowledge.view import View
from youju.server.api.dependencies import CallerDep, ServiceDep
from youju.server.errors import not_found
from youju.server.markup.nodes import Content
from youju.server.markup.sections import section_blocks
from youju.server.page_picture import page_picture
from youju.server.schemas import Body

AROUND = 60  # passages on each side of the cited one, since a sheet is one section
FOUND, FOUND_CHARACTERS = 5, 4_000
JPEG = "image/jpeg"

router = APIRouter(prefix="/passages", tags=["Documents"])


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


@router.get("")
def search_passages(
    q: Annotated[str, Query(min_length=1, max_length=1_000)], service: ServiceDep, caller: CallerDep
) -> list[Cited]:
    """The nearest few, whether or not they answer."""
    found = service.view(caller).search(q, budget=FOUND_CHARACTERS, top_k=FOUND)
    return [_cited(hit.passage) for hit in found.candidates[:FOUND]]


@router.get("/{id}")
def get_passage(id: str, service: ServiceDep, caller: CallerDep, source: str = "") -> Cited:
    """The passage behind a citation. With its `source`, a changed document is told apart."""
    return _cited(_passage(service.view(caller), id, source))


@router.post("/{id}/section")
def get_section(id: str, body: Citing, service: ServiceDep, caller: CallerDep) -> Section:
    """The section that holds a passage, with the quote marked."""
    view = service.view(caller)
    passage = _passage(view, id, body.source)
    section = view.section(passage)
    near = {each.id: each for each in section if abs(each.position - passage.position) <= AROUND}
    if passage.id not in near:
        raise not_found()
    quote = _found(body, passage)
    return {
        **located(passage, quote.place),
        "blocks": section_blocks(list(near.values()), quote),
        "more_above": section[0].id not in near,
        "more_below": section[-1].id not in near,
    }


@router.get("/{id}/original", response_class=FileResponse)
def download_original(id: str, service: ServiceDep, caller: CallerDep) -> Response:
    """The file that a passage is from, always as a download."""
    view = service.view(caller)
    source = _passage(view, id).source
    if (path := view.original(source)) is None:
        raise not_found()
    name = PurePosixPath(source).name
    return FileResponse(path, media_type="application/octet-stream", filename=name)


@router.get("/{id}/page", response_class=Response, responses={200: {"content": {JPEG: {}}}})
async def show_page(id: str, service: ServiceDep, caller: CallerDep) -> Response:
    """The page of a PDF that a passage is on, as a picture."""

    def draw() -> bytes:
        view = service.view(caller)
        passage = _passage(view, id)
        path, page = view.original(passage.source), passage.place.page
        if not path or not page or not passage.source.lower().endswith(".pdf"):
            raise not_found()
        return page_picture(path, page)

    async with service.drawing:
        return Response(await in_thread(draw), media_type=JPEG)


def _passage(view: View, id: str, source: str = "") -> Passage:
    if passage := view.passage(id):
        return passage
    if source and view.may_read(source):
        raise YoujuError(
            "DOCUMENT_CHANGED",
            "The document has changed since this answer was given.",
            "给出这个回答之后，文档已被修改。",
        )
    raise not_found()


def _cited(passage: Passage) -> Cited:
    return {"id": passage.id, "text": passage.text, **located(passage, passage.place)}


def _found(citing: Citing, passage: Passage) -> Quote:
    """An empty quote if it is not there. Lines above it may have been added since it was cited."""
    found: list[Quote] = []
    at = -1
    while citing.quote and (at := passage.text.find(citing.quote, at + 1)) >= 0:
        found.append(quote := Quote(passage, at, at + len(citing.quote)))
        if (quote.place.line, quote.place.row) == (citing.line, citing.row):
            return quote
    return found[0] if found else Quote(passage, 0, 0)
