"""Writes an Office equation on one line, so that 1/3 does not become 13."""

import re
from xml.etree.ElementTree import Element

from knowledge.readers.symbols import drawn


def linear(element: Element | None) -> str:
    if element is None or element.tag.endswith("Pr") or element.tag == "del":
        return ""

    def part(name: str) -> str:
        return linear(element.find(name))

    def sign(name: str, usual: str) -> str:
        found = element.find(f"{element.tag}Pr/{name}")
        return usual if found is None else found.get("val", "")

    def script(mark: str, name: str) -> str:
        return mark + _enclosed(text) if (text := part(name)) else ""

    match element.tag:
        case "t":
            return drawn(element.text or "")
        case "f":
            return f"{_enclosed(part('num'))}/{_enclosed(part('den'))}"
        case "sSub" | "sSup" | "sSubSup":
            return part("e") + script("_", "sub") + script("^", "sup")
        case "sPre":
            return f"{script('_', 'sub')}{script('^', 'sup')} {part('e')}"
        case "limLow" | "limUpp":
            return part("e") + script("_" if element.tag == "limLow" else "^", "lim")
        case "rad":
            return f"root({part('deg')}, {part('e')})" if part("deg") else script("√", "e")
        case "nary":
            return f"{sign('chr', '∫')}{script('_', 'sub')}{script('^', 'sup')} {part('e')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "d":
            inner = sign("sepChr", "|").join(map(linear, element.findall("e")))
            return sign("begChr", "(") + inner + sign("endChr", ")")
        case "acc" | "bar":
            return part("e") + sign("chr", "\u0302" if element.tag == "acc" else "\u0305")
        case "m" | "eqArr" | "mr" | "oMathPara":
            return (", " if element.tag == "mr" else "; ").join(filter(None, map(linear, element)))
    text, built = "", False
    for child in element:
        if more := linear(child):  # a figure beside a fraction or a power is another figure
            structured = child.tag not in ("r", "t")
            if text and (built or structured) and (text[-1] + more[0]).isalnum():
                text += " "
            text, built = text + more, structured
    return text


def _enclosed(text: str) -> str:
    return text if re.fullmatch(r"[\w.]*|\([^()]*\)", text) else f"({text})"
