"""Word's formats, RTF and ODT. Each becomes the elements of a DOCX, which are read in one way."""

from collections.abc import Iterator
from pathlib import Path

from knowledge.readers.blocks import Block
from knowledge.readers.formats import embedded
from knowledge.readers.office import package
from knowledge.readers.options import Options
from knowledge.readers.word.elements import element
from knowledge.readers.word.walk import Source, blocks


def read(path: Path, options: Options) -> Iterator[Block]:
    if package.is_xml(path) and (root := package.parse_file(path)).tag == "wordDocument":
        body = element("", *root.findall("body"))  # as Word 2003 saved XML
        yield from blocks(Source(body, element("", *root.findall("styles/*"))))
        return
    with package.open_package(path) as archive:
        main = package.related(archive)["officeDocument"]
        related = package.related(archive, main)
        kinds = ("styles", "numbering", "footnotes", "endnotes")
        styles, numbering, footnotes, endnotes = (
            package.parse(archive, related.get(kind)) for kind in kinds
        )
        source = Source(
            package.parse(archive, main),
            styles,
            numbering,
            {(f"{note.tag}Reference", note.get("id")): note for note in [*footnotes, *endnotes]},
            lambda key: package.parse_optional(archive, related.get(key)),
            lambda key: embedded(archive.read(related[key]), related[key], options),
        )
        yield from blocks(source)
