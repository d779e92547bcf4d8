"""Turns the layers of a document's pages into blocks, whether they were typed or recognised."""

from collections import Counter
from collections.abc import Iterable, Iterator

from knowledge.passage import Place
from knowledge.readers.blocks import Block, Text
from knowledge.readers.pdf import paragraphs, reading_order
from knowledge.readers.pdf.geometry import Grid, Layer, Piece, Region, Rule, cell_text
from knowledge.readers.pdf.running_lines import running_lines, with_whole_footer
from knowledge.readers.pdf.tables import continued, ruled


def blocks(pages: Iterable[tuple[int, list[Layer]]]) -> Iterator[Block]:
    regions: list[Region] = []
    margins: list[tuple[int, Layer]] = []
    sizes: Counter[float] = Counter()
    asides: dict[str, int] = {}
    for number, layers in pages:
        for layer in _with_turned_cells(layers):
            layer = with_whole_footer(_with_typed_rules(layer))
            items = ruled.with_tables(layer.pieces, layer.level, layer.upright)
            found = list(reading_order.regions(items, ruled.merged(layer.level, 1), layer.upright))
            if layer.turn and len(layer.pieces) < 4:  # a note in the margin, often on each page
                asides.setdefault(cell_text(layer.pieces), number)
                continue
            for piece in layer.pieces:
                sizes[piece.size] += len(piece.text)
            regions += [Region(number, it, layer.recognised) for it in found]
            lines = [item for region in found for item in region if isinstance(item, Piece)]
            margins.append((number, layer._replace(pieces=lines, level=[], upright=[])))
    body_size = max(sizes, key=sizes.__getitem__, default=1)
    running = running_lines(margins, body_size)
    for number, items, _ in regions:
        items[:] = [it for it in items if isinstance(it, Grid) or (number, it) not in running]
    yield from (Text(text, Place(page=number), literal=True) for text, number in asides.items())
    yield from _joined(regions, body_size)


def _joined(regions: list[Region], body_size: float) -> Iterator[Block]:
    """The paragraphs and tables of these regions, which are in reading order."""
    parts: continued.Parts = []
    for region in regions:
        edge = max((item.right for item in region.items if isinstance(item, Piece)), default=0)
        for at, item in enumerate(region.items):
            if isinstance(item, Grid):
                continued.add_grid(parts, item, region)
            elif not continued.add_stray_line(parts, item, region):
                line = paragraphs.Paragraph(region.page, region.recognised, [item], edge)
                if not paragraphs.add_line(parts, line, at == 0, body_size):
                    parts.append(line)
    words = paragraphs.vocabulary(it for it in parts if isinstance(it, paragraphs.Paragraph))
    for part in parts:
        if isinstance(part, paragraphs.Paragraph):
            yield from paragraphs.blocks(part, words, body_size)
        else:
            yield continued.table_of(part)


def _with_typed_rules(layer: Layer) -> Layer:
    typed = {it for it in layer.pieces if len(it.text) > 7 and not it.text.strip("-=—─━")}
    level = layer.level + [Rule(it.middle, it.left, it.right) for it in typed]
    pieces = [it for it in layer.pieces if it not in typed] if typed else layer.pieces
    return layer._replace(pieces=pieces, level=sorted(level))


def _with_turned_cells(layers: list[Layer]) -> list[Layer]:
    """Turned text in a table of upright text, such as its columns' names, is part of that table."""
    main, turned = layers[0], [it for it in layers if it.turn]
    items = ruled.with_tables(main.pieces, main.level, main.upright) if turned else []
    frames = [it for it in items if isinstance(it, Grid)]
    for layer in turned:
        outside: list[Piece] = []
        for piece in layer.pieces:
            upright = _upright(piece, layer.turn)
            inside = any(ruled.holds(frame, upright) for frame in frames)
            (main.pieces if inside else outside).append(upright if inside else piece)
        layer.pieces[:] = outside
    return [layer for layer in layers if layer.pieces]


def _upright(piece: Piece, turn: int) -> Piece:
    """A point where it stands in the main layer."""
    x, y = piece.centre, piece.middle
    x, y = {90: (y, -x), 180: (-x, -y), 270: (-y, x)}[turn]
    return piece._replace(left=x - 1, right=x + 1, top=y - 1, bottom=y + 1, spaces=(), turned=True)
