"""The containers of Office and OpenDocument files: a zip of XML parts, or the older streams."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse, tostring
from zipfile import ZipFile

from knowledge.readers import limits

TRUE = ("1", "true")  # as an attribute may say it
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also what Office wraps an encrypted file in


def is_old_office(path: Path) -> bool:
    with path.open("rb") as file:
        old = file.read(4) == OLD_OFFICE
        if old and "EncryptedPackage".encode("utf-16-le") in file.read():
            raise limits.locked()
    return old


def is_xml(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(64).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<")


def contents(path: Path) -> tuple[list[str], bytes]:
    """The names in a zip or an old Office file, and the media type that it declares."""
    if is_old_office(path):
        import olefile

        with olefile.OleFileIO(str(path)) as file:
            return [name[0] for name in file.listdir() if len(name) == 1], b""
    with open_package(path) as archive:
        names = archive.namelist()
        return names, archive.read("mimetype") if "mimetype" in names else b""


def streams(path: Path, *names: str) -> dict[str, bytes]:
    """Those of an old Office file that it has."""
    import olefile

    with path.open("rb") as source, olefile.OleFileIO(source) as file:
        found = {name: file.openstream(name).read() for name in names if file.exists(name)}
        if any(len(data) < file.get_size(name) for name, data in found.items()):
            raise limits.damaged()
    return found


def _zipped(path: Path) -> ZipFile:
    """A package that was saved as one XML file."""
    archive = ZipFile(BytesIO(), "w")
    for part in parse_file(path).iterfind("part[xmlData]"):
        archive.writestr(part.attrib["name"].lstrip("/"), tostring(part.findall("xmlData/*")[0]))
    return archive


def open_package(path: Path) -> ZipFile:
    archive = _zipped(path) if is_xml(path) else ZipFile(path)
    parts, manifest = archive.infolist(), "META-INF/manifest.xml"
    try:
        if any(part.flag_bits & 1 for part in parts):
            raise limits.locked()
        limits.UNPACKED_SIZE.check(sum(part.file_size for part in parts))
        if manifest in archive.NameToInfo and b"encryption-data" in archive.read(manifest):
            raise limits.locked()
    except Exception:
        archive.close()
        raise
    return archive


def elements(archive: ZipFile, part: str) -> Iterator[Element]:
    """Each element as it ends, for a part that is too large to hold."""
    with archive.open(part) as file:
        yield from (_plain(element) for _, element in iterparse(file))


def _plain(element: Element) -> Element:
    """Without namespaces, which differ between editions. r:id sorts after id, and replaces it."""
    element.tag = _local(element.tag)
    if attributes := element.items():
        element.attrib = {_local(name): it for name, it in sorted(attributes)}
    return element


@lru_cache(4096)
def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _root(data: bytes) -> Element:
    root = fromstring(data)
    for element in root.iter():
        _plain(element)
    return root


def parse_file(path: Path) -> Element:
    limits.TEXT_SIZE.check(path.stat().st_size)
    return _root(path.read_bytes())


def parse(archive: ZipFile, part: str | None) -> Element:
    """A part's root, which is empty if no part is named."""
    if not part:
        return Element("")
    limits.TEXT_SIZE.check(archive.getinfo(part).file_size)
    return _root(archive.read(part))


def parse_optional(archive: ZipFile, part: str | None) -> Element:
    """The same, for a part that a sound file may lack."""
    return parse(archive, part if part in archive.NameToInfo else None)


def related(archive: ZipFile, part: str = "") -> dict[str, str]:
    """The parts that a part refers to, by id and by kind (such as "styles")."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    found = {}
    for link in parse_optional(archive, listing):
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        found[link.attrib["Id"]] = found[link.attrib["Type"].rpartition("/")[2]] = target
    return found


class Part(NamedTuple):
    """One XML file of a package, with the names of those that it refers to."""

    archive: ZipFile
    root: Element
    related: dict[str, str]

    def open(self, key: str) -> "Part":
        """By its id or kind. It is empty if this part refers to none such."""
        name = self.related.get(key)
        links = related(self.archive, name) if name else {}
        return Part(self.archive, parse(self.archive, name), links)


def main(archive: ZipFile) -> Part:
    name = related(archive)["officeDocument"]
    return Part(archive, parse(archive, name), related(archive, name))
