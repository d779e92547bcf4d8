"""Markdown that no renderer turns into HTML, an image or a live link. Code is left as it is."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyromark import Markdown, Options

from knowledge.verbatim import fence_for

PASSES = 4

_PARSER = Markdown(options=Options.ENABLE_TABLES)
_ACTIVE = re.compile(
    r"(?P<definition>^[ \t>*+\-\d.)]*+\[(?:\\.|[^\[\]\\])*+\]):"
    r"|(?P<bracket>\\?\]\()"
    r"|(?P<angle>\\?<(?![\s=]|\d[\d.,]*+(?![!-;=?-~])))"
    r"|\\[!-/:-@\[-`{-~]"
    r"|(?P<tick>`)"
    # Many renderers link a bare address, though CommonMark does not.
    r"|(?P<address>(?i:(?:https?|ftp)://|www\.|(?<![\w.+-])[\w.+-]++@(?=[\w-]+\.\w))"
    r"[\w\-.~:/?#@!$&*+,;=%]*[\w/=#-])",
    re.ASCII | re.MULTILINE | re.DOTALL,
)


class Event(NamedTuple):
    kind: str  # Start, End, Text, Code, SoftBreak and so on
    value: Any  # text, or the name of what starts or ends
    detail: Any
    start: int  # in bytes
    end: int


def events(markdown: str) -> Iterator[Event]:
    parsed: Iterator[tuple[Any, Any]] = _PARSER.events_with_range(markdown, merge_text=True)
    for event, where in parsed:
        kind, value = (event, None) if isinstance(event, str) else event.popitem()
        value, detail = value.popitem() if isinstance(value, dict) else (value, None)
        yield Event(kind, value, detail, where["start"], where["end"])


def inert(markdown: str) -> str:
    """Escaping can change what counts as code, so it is repeated until nothing is left to do."""
    text = markdown.encode(errors="replace").decode()
    for _ in range(PASSES):
        text, before = _escape_outside_code(text), text
        if text == before and not any(map(_is_live, events(text))):
            return text
    return code_block(markdown)


def code_block(text: str) -> str:
    fence = fence_for(text)
    return f"{fence}\n{text.encode(errors='replace').decode()}\n{fence}"


def literal(text: str) -> str:
    """Plain text on one line, for `inert`, with the signs of emphasis kept as they are."""
    return re.sub(r"[\\`*~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _escape_outside_code(text: str) -> str:
    source, parts, done = text.encode(), [], 0
    for event in events(text):
        if event.kind == "Code" or event[:2] == ("Start", "CodeBlock"):
            parts += [_escape(source[done : event.start]), source[event.start : event.end].decode()]
            done = event.end
    return "".join([*parts, _escape(source[done:])])


def _escape(prose: bytes) -> str:
    def replacement(found: re.Match[str]) -> str:
        return {
            "definition": f"{found['definition']}&#58;",
            "bracket": "]&#40;",
            "angle": "&lt;",
            "tick": "\\`",
            "address": f"`{found[0]}`",
        }.get(found.lastgroup or "", found[0])

    return _ACTIVE.sub(replacement, prose.decode())


def _is_live(event: Event) -> bool:
    return "Html" in event.kind or (event.kind == "Start" and event.value in ("Link", "Image"))
