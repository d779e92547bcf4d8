"""What a Word paragraph may hold besides letters: signs, symbols, check boxes and pictures."""

from xml.etree.ElementTree import Element

from knowledge.readers.blocks import UNREAD
from knowledge.readers.symbols import TICKED, UNTICKED, drawn
from knowledge.readers.word.elements import is_on, value

SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
LARGE = 25 * 360_000**2  # 25 cm², in the units of a drawing


def symbol(element: Element) -> str:
    code = int(element.get("char", "0"), 16)
    shown = drawn(chr(code), element.get("font", ""))
    return UNREAD if code < 0x20 else shown


def control(element: Element) -> str | None:
    """The state of a content control that is a check box."""
    box = element.find("sdtPr/checkbox")
    return None if box is None else TICKED if is_on(value(box, "checked")) else UNTICKED


def is_noticed(drawing: Element) -> bool:
    """Whether a picture or object stands in the text, or is too large to be a logo or ornament."""
    if drawing.tag == "object":
        return True
    if not any(it.tag in ("blip", "imagedata", "contentPart") for it in drawing.iter()):
        return False
    if (extent := drawing.find(".//anchor/extent")) is not None:
        behind = drawing.find(".//anchor[@behindDoc='1']") is not None
        return int(extent.get("cx", 0)) * int(extent.get("cy", 0)) > LARGE and not behind
    return True
