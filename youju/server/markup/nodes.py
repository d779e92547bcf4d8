"""Text with its structure, as a tree that the page draws without parsing anything."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from knowledge.line_breaks import is_wide

Tag = Literal[
    "p", "h3", "h4", "blockquote", "ul", "ol", "li", "pre", "hr", "table", "tr", "th", "td",
    "strong", "em", "code", "br", "mark", "cite",
]  # fmt: skip


class Node(TypedDict):
    tag: Tag
    children: list["Node | str"]
    number: NotRequired[int]  # a list's first, a row's in its sheet, or a citation's


Content = list[Node | str]


def node(tag: Tag, *children: Node | str, number: int | None = None) -> Node:
    made: Node = {"tag": tag, "children": list(children)}
    if number is not None:
        made["number"] = number
    return made


def joint(above: str, below: str) -> str:
    """What stands for the break between two wrapped lines. Chinese has no spaces."""
    return "" if is_wide(above[-1:]) or is_wide(below[:1]) else " "
