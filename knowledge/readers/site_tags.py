"""Removes the tags of site generators from Markdown: Hugo, Jekyll, MDX, MkDocs and Docusaurus.

Every line keeps its number. What stands in code is left as it is.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO

from knowledge.readers.blocks import UNREAD

_ANY = re.compile(r"\{[{%:#/]|</[A-Z]|/>|\[[\[!]|:::|!!!|\?\?\?")  # far quicker than _TOKEN
_FENCED = (
    r"^[ \t>]*+(?:[-*+] |\d+\. )?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)"
    r"(?s:.*?)(?:\n[ \t>]*+(?P=fence)|\Z)"
)
_TOKEN = re.compile(
    rf"(?P<code>{_FENCED}|(?P<ticks>`++)[^\n]{{1,500}}?(?P=ticks))"
    r"|(?P<comment>\{%-? *comment *-?%\}(?s:.*?)(?:\{%-? *endcomment *-?%\}|\Z)"
    r"|\{/\*(?s:.{0,2000}?)\*/\}|\{:[ .#:][^{}\n]*\}"
    r"| ?(?:\{#[\w-]+\}|(?<=\S)\[\[[\w.-]+\]\])(?= *$))"
    r"|(?<=> )\[!(?P<alert>[A-Za-z]{3,9})\]"
    r"|(?:\{\{[<%]|\{%)-?\s*(?P<tag>/?[\w./-]+)(?P<arguments>[^{}]{0,2000}?)-?(?:[>%]\}\}|%\})"
    r"|(?P<value>\{\{-? *(?:site\.|page\.|\.Site\.|\.Page\.|[\"'])[^{}\n]*\}\})"
    r"|<(?P<component>/?[A-Z][\w.]*+)"
    r"(?P<attributes>(?:\"[^\"]*+\"|'[^']*+'|\{[^{}]*+\}|[^<>\"']){0,500}+)>"
    r"|^ *+(?P<callout>:{3,}+|(?:!!!|\?\?\?\+?)(?= \w)) *+(?:[\w-]++(?P<title>[^\n]*)|$)",
    re.MULTILINE,
)
_CAPTION = re.compile(r"""\b(?:text|title|label|caption|summary|name|alt)=(["'])(.*?)\1""")
_POSITIONAL = re.compile(r'(?:^|\s)"([^"]*)"')
_NO_TEXT = {"if", "elsif", "elif", "unless", "for", "case", "when", "assign", "set", "include"}
_LOOKED_UP = {"param", "ref", "relref", "link", "post_url"}  # their arguments only name something
_BLOCK_START, _BLOCK_END = "\x02", "\x03"  # stand for a tag on a line of its own, until `_dedent`


def strip(text: str) -> bytes:
    """As UTF-8, in which the copies of a large file take half the room or less."""
    if not _ANY.search(text):
        return text.encode()
    closed = set(re.findall(r"</([A-Z][\w.]*)>", text))
    stripped, done = BytesIO(), 0
    for token in _TOKEN.finditer(text):
        shown = _shown(token, closed)
        shown += "\n" * (token[0].count("\n") - shown.count("\n"))
        stripped.write(f"{text[done : token.start()]}{shown}".encode())
        done = token.end()
    stripped.write(text[done:].encode())
    stripped.seek(0)
    return _dedent(stripped)


def without_scripts(text: str) -> str:
    """MDX's imports and exports, each of which runs to the next empty line."""
    script = re.compile(rf"(?P<code>{_FENCED})|^(?:import|export) .*(?:\n.+)*", re.MULTILINE)
    return script.sub(lambda it: it["code"] or "\n" * it[0].count("\n"), text)


def _shown(token: re.Match[str], closed: set[str]) -> str:
    """What a reader of the built site sees in its place."""
    before = token.string[max(0, token.start() - 80) : token.start()].rpartition("\n")[2]
    after = token.string[token.end() : token.end() + 80].partition("\n")[0]
    name = token["tag"] or token["component"] or ""
    arguments = token["arguments"] or token["attributes"] or ""
    empty = arguments.endswith("/")
    if token["code"] or (token["component"] and not empty and name.lstrip("/") not in closed):
        return token[0]  # such as <Your name>
    if token["comment"] or re.search(r"""(?:\]\(|\]: |=["'])[^\s)"']*$""", before):
        return ""  # in an address
    if token["alert"]:
        return f"{token['alert'].capitalize()}:"
    if token["callout"]:
        indent = token[0][: token.start("callout") - token.start()]
        opening = _BLOCK_START if token["callout"][0] != ":" else ""
        return indent + opening + (token["title"] or "").strip(' "[]')
    if name.removeprefix("end").lstrip("/") == "highlight":
        return "```" + "".join(arguments.split()[:1]).strip('"')
    closing = name.startswith(("/", "end"))
    words = "" if name in _NO_TEXT or name in _LOOKED_UP else _words(arguments, before.strip())
    if before.strip() or after.strip():
        return UNREAD if token["value"] or name in _LOOKED_UP else words
    return _BLOCK_END if closing else words if empty else _BLOCK_START + words


def _words(arguments: str, inline: str) -> str:
    if captions := _CAPTION.findall(arguments):
        return str(captions[0][1])
    phrases = [it for it in _POSITIONAL.findall(arguments) if " " in it or "/" not in it]
    return phrases[-1] if phrases and (inline or " " in phrases[-1]) else ""


@dataclass
class _Open:
    indent: int  # of the tag, as written
    outer: int  # spaces taken from the tag's own line
    taken: int | None = None  # from each line inside it


def _dedent(lines: Iterable[bytes]) -> bytes:
    """Writers indent what stands inside a tag, and Markdown would take that for code."""
    dedented, opened = BytesIO(), list[_Open]()
    for line in map(bytes.decode, lines):
        if (body := line.lstrip(" ")) in ("", "\n"):
            dedented.write(line.encode())
            continue
        indent = len(line) - len(body)
        while opened and indent <= opened[-1].indent:
            opened.pop()
        if opened and opened[-1].taken is None:
            opened[-1].taken = opened[-1].outer + indent - opened[-1].indent
        taken = min(indent, opened[-1].taken or 0) if opened else 0
        if body[0] == _BLOCK_START:
            opened.append(_Open(indent, taken))
        dedented.write(line[taken:].replace(_BLOCK_START, "").replace(_BLOCK_END, "").encode())
    return dedented.getvalue()
