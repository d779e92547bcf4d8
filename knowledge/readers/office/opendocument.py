"""The styles of an OpenDocument file, whether it is a text, a presentation or a workbook."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from knowledge.readers.office.colours import UNKNOWN
from knowledge.readers.office.model import Look

Properties = dict[str, str]

_SYNONYMS = {"text-line-through-type": "text-line-through-style"}  # a file may give either


class Styles:
    def __init__(self, defined: Iterable[Element] = ()) -> None:
        self._styles: dict[tuple[str, str | None], Element] = {}
        for style in defined:
            self.add(style)

    def add(self, style: Element) -> None:
        self._styles[style.get("family", style.tag), style.get("name")] = style

    def find(self, family: str, name: str | None) -> Element:
        """An empty one if there is none. The family of a list's style is "list-style"."""
        return self._styles.get((family, name), Element(""))

    def properties(self, family: str, name: str | None, kind: str = "*") -> Properties:
        """With those that it inherits. `kind` may be one such as "text-properties"."""
        found: Properties = {}
        for _ in range(10):  # a damaged file may base styles on each other
            style = self.find(family, name)
            own = (it for part in style.iterfind(kind) for it in part.items())
            found = {_SYNONYMS.get(key, key): it for key, it in own} | found
            if not (name := style.get("parent-style-name")):
                break
        return found


def look(style: Properties) -> Look:
    automatic = style.get("use-window-font-color") == "true"
    struck = style.get("text-line-through-style", "none") != "none"
    return Look(
        bold=style.get("font-weight") in ("bold", "700"),
        raised=not style.get("text-position", "0").startswith(("0", "-", "sub")),
        unseen=style.get("display") == "none" or struck,
        outlined=style.get("text-outline") == "true" or style.get("text-shadow", "none") != "none",
        ink="" if automatic else style.get("color", "")[1:],
        shading=fill(style),
    )


def fill(style: Properties) -> str:
    """Nothing if it is transparent."""
    if style.get("fill") in ("gradient", "bitmap", "hatch"):
        return UNKNOWN
    colour = style.get("fill-color" if style.get("fill") == "solid" else "background-color", "")
    return colour[1:] if colour.startswith("#") else ""
