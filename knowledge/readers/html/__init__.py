"""HTML: what a reader sees of the page's own content, without its navigation."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import Block, Heading
from knowledge.readers.decoding import read_text
from knowledge.readers.html.parsing import Sheets, drop, parse
from knowledge.readers.html.walk import Walk
from knowledge.readers.options import Options

_AROUND = (
    "footer, aside, header, [role=banner], [role=contentinfo], [role=complementary],"
    "#footer, .footer, .breadcrumb, .breadcrumbs, .cookie-banner"
)
_MENUS = "ul, [class*=nav], [class*=menu], [class*=sidebar], [id*=nav], [id*=menu], [id*=sidebar]"
_NOTE = re.compile(r"(?i)warn|note|tip|caution|alert|callout|admonition|important|danger|notice")
_SIDEBAR = re.compile(r"(?i)side|widget|related|promo|newsletter|social|share|\bads?\b")


def read(path: Path, options: Options) -> Iterator[Block]:
    def beside(addresses: list[str]) -> Iterator[str]:
        """Only those in the page's own folder or below it, as a saved page has them."""
        folder = path.parent.resolve()
        for address in (it for it in addresses if re.fullmatch(r"[^:\0]*\.css(?:\?.*)?", it)):
            sheet = (folder / unquote(address.partition("?")[0]).replace("\0", "")).resolve()
            if sheet.is_relative_to(folder) and sheet.is_file():
                limits.TEXT_SIZE.check(sheet.stat().st_size)
                yield sheet.read_text("utf-8", "replace")

    return page(read_text(path, options.encodings), beside)


def page(markup: str, linked: Sheets) -> Iterator[Block]:
    tree, styled = parse(markup, 1, linked)
    root = tree.css_first("main, [role=main]")
    if root is None and (root := tree.body):
        own = {node.mem_id for node in root.css("article :is(header, footer, aside)")}
        drop([it for it in root.css(_AROUND) if it.mem_id not in own and not _is_content(it)])
        drop([node for node in root.css(_MENUS) if _is_menu(node)])
    if root is None:
        return
    blocks = list(Walk(styled, 1).page(root))
    title = tree.css_first("head > title")
    if title and blocks and not root.css_first("h1"):
        yield Heading(0, title.text(), Place(1))
    yield from blocks


def fragment(markup: str, line: int, linked: Sheets = lambda addresses: ()) -> Iterator[Block]:
    """HTML that stands in another format's file, from that line. All of it is content."""
    tree, styled = parse(markup, line, linked)
    return Walk(styled, line).page(tree.body) if tree.body else iter(())


def _is_content(node: LexborNode) -> bool:
    """Whether it holds the page's title, or is a note amid the text."""
    if node.tag != "aside":
        return bool(node.css_first("h1"))
    names = " ".join(node.attrs.get(it) or "" for it in ("class", "id", "role"))
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    amid = before is not None and before.tag in ("p", "ol", "ul", "table", "pre", "h1", "h2", "h3")
    return not _SIDEBAR.search(names) and not _is_menu(node) and (amid or bool(_NOTE.search(names)))


def _is_menu(node: LexborNode) -> bool:
    links = node.css("a[href]")
    linked = sum(len(link.text(strip=True)) for link in links)
    return len(links) > (node.tag == "ul") and linked > 0.8 * len(node.text(strip=True))
