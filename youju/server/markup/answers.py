"""An answer's Markdown as a tree."""

import re

from knowledge import sentences
from youju.server.markup.escaping import Event, events, inert
from youju.server.markup.nodes import Content, Node, Tag, joint, node

DEEPEST = 24

_TAGS: dict[str, Tag] = {
    "Paragraph": "p",
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "Item": "li",
    "Table": "table",
    "TableHead": "tr",
    "TableRow": "tr",
    "Strong": "strong",
    "Emphasis": "em",
}
_MARK = re.compile(r"\[(\d{1,4})\]")


def answer_blocks(markdown: str, citations: int) -> Content:
    """The marks from [1] to `citations` become nodes, except in code."""
    return _Tree(inert(markdown), citations).build()


class _Tree:
    def __init__(self, markdown: str, citations: int) -> None:
        self._events, self._source = events(markdown), markdown.encode()
        self._citations = citations
        self._open = [node("p")]
        self._in_header = False

    def build(self) -> Content:
        for event in self._events:
            parent = self._open[-1]
            if event.kind == "Start":
                self._open.append(self._started(event))
            elif event.kind == "End":
                self._end(event)
            elif event.kind == "Text" and parent["tag"] == "pre":
                parent["children"].append(event.value)
            else:
                parent["children"] += self._leaf(event)
        return self._open[0]["children"]

    def _started(self, event: Event) -> Node:
        if event.value in ("TableHead", "TableRow"):
            self._in_header = event.value == "TableHead"
        match event.value:
            case "Heading":
                return node("h3" if event.detail["level"] <= "H2" else "h4")
            case "List":
                return node("ul" if event.detail is None else "ol", number=event.detail)
            case "TableCell":
                return node("th" if self._in_header else "td")
        return node(_TAGS.get(event.value, "p"))

    def _end(self, event: Event) -> None:
        ended = self._open.pop()
        content: Content = [ended]
        before = self._source[max(0, event.start - 4) : event.start].decode(errors="ignore")
        if ended["tag"] == "em" and before[-1:].isalnum():  # 30*40*50
            content = ["*", *ended["children"], "*"]
        elif len(self._open) > DEEPEST:
            content = ended["children"]
        self._open[-1]["children"] += content

    def _leaf(self, event: Event) -> Content:
        match event.kind:
            case "Text":
                return self._with_marks(event.value)
            case "Code":
                return [node("code", event.value)]
            case "SoftBreak":
                return [self._line_break(event)]
        return [node("hr" if event.kind == "Rule" else "br")]

    def _with_marks(self, text: str) -> Content:
        content: Content = []
        done = 0
        for mark in _MARK.finditer(text):
            if 1 <= int(mark[1]) <= self._citations:
                content += [text[done : mark.start()], node("cite", number=int(mark[1]))]
                done = mark.end()
        return list(filter(None, [*content, text[done:]]))

    def _line_break(self, event: Event) -> Node | str:
        """A line that was only wrapped flows on. One that its writer ended stays a line."""
        source = self._source
        end = source.find(b"\n", event.end)
        above = source[source.rfind(b"\n", 0, event.start) + 1 : event.start].decode().strip("> ")
        below = source[event.end : end if end >= 0 else None].decode().strip("> ")
        lines = sentences.lines(f"{above}\n{_MARK.sub('', below)}")
        wrapped = len(list(lines)) == 1 and not re.search(r"\[\d+\]$", above)
        return joint(above, below) if wrapped else node("br")
