"""Codes, such as RTX-210 or db-01.prod: where one stands in a text, and its one spelling."""

import re

# Around something that stands whole: sensor-a1 does not in sensor-a10, nor in sensor-a1.old.
BEFORE = r"(?<![A-Za-z0-9_])(?<![A-Za-z0-9][-.])"
AFTER = r"(?![A-Za-z0-9_]|[-.][A-Za-z0-9])"

TOKEN = r"[A-Za-z0-9]++(?:(?:[-_]|(?<=[0-9])\.(?=[0-9]))[A-Za-z0-9]++)*+"  # a word, or v1.21
DOTTED = rf"{BEFORE}{TOKEN}(?:\.{TOKEN})*+"  # also the name of a host or a file
CODE = rf"{BEFORE}(?=[0-9]*+[A-Za-z][A-Za-z_.-]*[0-9]){DOTTED}"  # fan-1 and 18V-55, but not 3am
# RTX 210 may be the code RTX-210, or only a word and a number.
SPACED = r"(?<![A-Za-z0-9])([A-Za-z]++) ([0-9]++(?:\.[0-9]+)*+[A-Za-z]?)(?![A-Za-z0-9]|[,:][0-9])"


def spelling(code: str) -> str:
    """Without separators, which people type as they please. One between two digits is kept, or
    v1.21 would equal v12.1."""
    return re.sub(r"[_ ]|(?<![0-9])-|-(?![0-9])", "", code.lower())


def joined_codes(normal: str) -> list[str]:
    """Letters with the digits after them, so that RTX-210 and rtx210 are one term."""
    return ["".join(code) for code in re.findall("(?<![a-z])([a-z]+)[-_]?([0-9]+)", normal)]
