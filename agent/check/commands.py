"""Whether what a reader would type or a program would run stands in the sources, to the letter."""

import re
from collections.abc import Iterator
from itertools import groupby

from agent.check.claims import Claim
from agent.check.comparison import Comparison
from agent.check.markdown_parser import is_code
from agent.check.sources import Source

# Outside code: a long option, a tag, and signs that a chat client would draw as struck-out text.
_LITERAL = r"(?<![\w-])--[a-z][\w-]*|<[A-Za-z/!?][^<>]{0,200}>?|~~"


def commands_hold(compared: Comparison) -> bool:
    claim, sources = compared.claim, compared.sources
    if claim.block.kind == "code":
        lines = command_lines(claim.text)
        if not all(any(_has_line(source, line) for source in sources) for line in lines):
            return False
    parts = [*claim.captions, *filter(None, [claim.header]), claim]
    return all(
        any(_has_words(source.spaced, literal) for source in sources)
        or (literal.isidentifier() and literal.lower() in compared.question.lower())
        for part in parts
        for literal in _literals(part)
    )


def command_lines(code: str) -> list[str]:
    """Without prompts and indentation, and with a continued line as one."""
    lines = re.sub(r"\\\n", " ", code).splitlines()
    return [" ".join(words) for line in lines if (words := line.strip().removeprefix("$ ").split())]


def _has_line(source: Source, line: str) -> bool:
    """A line of a block must be whole, since an option left out changes a command too."""
    blocks = [each.code for each in source.statements if each.code and line[:8] in each.code]
    lines = {line for code in blocks for line in command_lines(code)}
    if line in lines or line in {each.partition(" #")[0] for each in lines}:
        return True
    return not any(line in each for each in lines) and _has_words(source.spaced, line)


def _has_words(text: str, literal: str) -> bool:
    """Not as a part of a longer name, nor of a command that goes on with an option."""
    if " " not in literal and literal[0] != "-":
        text, literal = text.lower(), literal.lower()
    start = -1
    while (start := text.find(literal, start + 1)) >= 0:
        end = start + len(literal)
        edges = text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1]
        goes_on = " -" in literal and re.match(r" --?[A-Za-z]", text[end : end + 4])
        if not goes_on and not any(re.fullmatch(r"[\w-]{2}", edge, re.ASCII) for edge in edges):
            return True
    return False


def _literals(claim: Claim) -> Iterator[str]:
    block = claim.block
    if block.kind == "code":
        return
    at = claim.start
    for in_code, run in groupby(block.styles[at : claim.end], is_code):
        text = block.text[at : (at := at + len(list(run)))]
        found = [text] if in_code else re.findall(_LITERAL, text)
        yield from filter(None, (" ".join(each.split()) for each in found))
