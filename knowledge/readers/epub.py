"""EPUB: its chapters in reading order, each a web page."""

import posixpath
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from knowledge.passage import Place
from knowledge.readers import html, limits
from knowledge.readers.blocks import UNREAD, Block, Heading, Text, placed
from knowledge.readers.decoding import decode
from knowledge.readers.office import package
from knowledge.readers.options import Options


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        container = package.parse(archive, "META-INF/container.xml")
        listing = container.findall(".//rootfile")[0].attrib["full-path"]
        book = package.parse(archive, listing)
        items = {it.get("id"): it for it in book.iterfind("manifest/item")}
        ciphers = package.parse_optional(archive, "META-INF/encryption.xml")  # maybe only of fonts
        locked = {unquote(it.get("URI", "")) for it in ciphers.iter("CipherReference")}
        yield Heading(0, book.findtext("metadata/title", ""), Place())
        for entry in book.iterfind("spine/itemref"):
            item = items[entry.get("idref")]
            name = _resolved(listing, item.attrib["href"])
            if name in locked:
                raise limits.locked()
            if "html" not in item.get("media-type", ""):
                yield Text(UNREAD, Place())
            elif "nav" not in item.get("properties", "").split():
                limits.TEXT_SIZE.check(archive.getinfo(name).file_size)
                markup = decode(archive.read(name), options.encodings, guess=True)
                chapter = html.fragment(markup, 1, partial(_sheets, archive, name))
                yield from (placed(block, Place()) for block in chapter)


def _resolved(base: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(address)))


def _sheets(archive: ZipFile, chapter: str, addresses: list[str]) -> Iterator[str]:
    names = (_resolved(chapter, it) for it in addresses)
    return (archive.read(it).decode(errors="replace") for it in names if it in archive.NameToInfo)
