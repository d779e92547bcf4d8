"""Finds a text file's front matter. It carries permissions, so it is found generously."""

import re
from itertools import islice

from knowledge.errors import YoujuError

_OPENING = re.compile(
    r"(?:[\s\ufeff\u200b]|<!--.*?-->)*+(?:(-{3,})(?:ya?ml)?|(\+{3}))[^\S\n]*\n", re.DOTALL
)
_CLOSING = re.compile(r"^(?:-{3,}|\.{3}|\+{3})[^\S\n]*$", re.MULTILINE)
_ANY_KEY = re.compile(r"""(?:\s|#.*)*+(?:\{|["']?[\w-]+["']? *(?::[\s\[]|=)|[a-z_]+：)""")
_RULE_KEY = re.compile(r"""(?im)^[ \t{"']*(?:readers?|effective|expires?)["' ]*[:：=]""")

TOP_LINES = 15  # that are not blank
_NAMES = r"""["']?[\w.@-]+["']?(?: *[,，、;；] *["']?[\w.@-]+["']?)*"""
# In small letters, or followed by a list and nothing else. "Readers: please note" is prose.
_READERS_LINE = re.compile(
    r"""(?:<!--|[\s\ufeff\u200b>#*_{"'+—–-])*+"""
    rf"""(?:readers["'*_ ]*[:：=]|(?i:readers?)["'*_ ]*[:：=][*_ ]*(?:[\[【]|(?:{_NAMES})?\s*$))"""
)


def split(text: str) -> tuple[str, str]:
    """The front matter, and the text with blank lines in its place so that lines keep count."""
    matter, body = _split(text)
    refuse_stray_readers(body)
    return matter, body


def refuse_stray_readers(text: str) -> None:
    """Whoever writes `readers:` at the top means to close the file, so it must not stay open."""
    top = text[:20_000].lstrip()
    if "eader" not in top and "EADER" not in top:
        return
    lines = islice(filter(str.strip, top.splitlines()), TOP_LINES)
    example = False  # a code block further down shows how the line is written
    for number, line in enumerate(lines):
        if number and line.lstrip().startswith(("```", "~~~")):
            example = not example and not top.startswith(("```", "~~~"))
        elif not example and _READERS_LINE.match(line):
            raise YoujuError(
                "BAD_FRONT_MATTER",
                "it has a `readers:` line that is not in its front matter, and so closes nothing; "
                "put it between two lines of --- at the very top of a Markdown file, or remove it "
                "and close the file with a rule",
                "其中的 `readers:` 行不在文件头（front matter）里，起不到限制作用；"
                "请把它放在 Markdown 文件最开头的两行 --- 之间，或删除该行并改用规则限制",
            )


def _split(text: str) -> tuple[str, str]:
    opening = _OPENING.match(text)
    if not opening:
        return "", text
    closing = _CLOSING.search(text, opening.end())
    matter = text[opening.end() : closing.start() if closing else None]
    has_rules = _RULE_KEY.search(matter)
    if closing and (has_rules or _ANY_KEY.match(matter)):
        return matter, "\n" * text.count("\n", 0, closing.end()) + text[closing.end() :]
    if has_rules:
        raise YoujuError(
            "BAD_FRONT_MATTER",
            "its front matter is never closed; end it with a line of ---",
            "文件头（front matter）没有结束，请在其后加一行 ---",
        )
    return "", text  # only a horizontal rule
