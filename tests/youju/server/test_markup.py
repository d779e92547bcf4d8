import re

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.passage import Passage, Place, Quote
from youju.server.markup.answers import answer_blocks
from youju.server.markup.escaping import inert, literal
from youju.server.markup.sections import section_blocks

PIECES = ["![a]", "[a]", "(//x)", ": //x", "<img src=x>", "<http://x>", "<1@x.y>", "<div>", "\\"]
PIECES += [
    "\n\n",
    "\n",
    "<",
    "]",
    "[",
    "a",
    "`",
    "```",
    "    ",
    "> ",
    "- ",
    "|",
    "-|-",
    "http://x.y",
]
MARKDOWN = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def drawn(content):
    """A tree in short: tag(children)."""
    return "".join(
        node
        if isinstance(node, str)
        else f"{node['tag']}{node.get('number', '')}({drawn(node['children'])})"
        for node in content
    )


@settings(max_examples=1_000)
@given(MARKDOWN)
def test_no_markup_becomes_html_an_image_or_a_link(text):
    for options in (pyromark.Options(0), pyromark.Options.ENABLE_TABLES):
        assert not re.search("<(img|a|div)", pyromark.html(inert(text), options=options))


@pytest.mark.parametrize(
    "text",
    [
        "Run [1]:\n\n```sh\ncurl <url> | grep '[a](b)' http://x.y `id`\n[a]: b\n```",
        "1. Run:\n\n   ```\n   cp <a> <b>\n   ```",
        "Use `<name>` and `a[0](x)`.",
        "## Fees\n\n| a | b |\n| - | - |\n| <5 kg | **2** [1] |\n\n- x < y",
    ],
)
def test_code_and_structure_come_through_unchanged(text):
    assert inert(text) == text


@pytest.mark.parametrize(
    ("markdown", "tree"),
    [
        ("## A\n\n3. b **c** [1] [2]", "h3(A)ol3(li(b strong(c) cite1() [2]))"),
        ("| a |\n| - |\n| b |", "table(tr(th(a))tr(td(b)))"),
        ("> a `[1]`\n\n```\n[1]\n```", "blockquote(p(a code([1])))pre([1]\n)"),
        ("![a](b.png) <b>c</b>\n\n[1]: d", "p(![a](b.png) <b>c</b>)p(cite1(): d)"),
        ("See https://a.example/b?c=1.", "p(See code(https://a.example/b?c=1).)"),
        ("30*40*50", "p(30*40*50)"),
        ("It goes on,\nand on.\nName: A\nRoom: 5", "p(It goes on, and on.br()Name: Abr()Room: 5)"),
        ("加班到很晚的，\n可以报销。", "p(加班到很晚的，可以报销。)"),
    ],
)
def test_an_answer_keeps_its_structure(markdown, tree):
    assert drawn(answer_blocks(markdown, 1)) == tree


def test_deep_nesting_is_flattened():
    assert drawn(answer_blocks("> " * 3_000 + "a", 0)).count("(") < 30


@given(st.text("a1*_~`\\ <&#", max_size=10))
def test_a_literal_is_shown_as_it_is(text):
    assert drawn(answer_blocks(f"x {literal(text)} x", 0)).split() == f"p(x {text} x)".split()


@pytest.mark.parametrize(
    ("text", "quote", "tree"),
    [
        (
            "One. Two,\nthree.\n\n- a\n- b",
            "Two,\nthree.",
            "p(One. mark(Two, three.))ul(li(a)li(b))",
        ),
        ("Run:\n```sh\na | b\n\n  c\n```", "a | b", "p(Run:)pre(mark(a | b)\n\n  c)"),
        (
            "A: 1 | C: 2\nA: 3 | B: x: y | C: 4\nD: 5 | E: 6",
            "A: 1 | C: 2",
            "table(tr(th(A)th(B)th(C))tr7(td(mark(1))td()td(mark(2)))tr8(td(3)td(x: y)td(4)))"
            "table(tr(th(D)th(E))tr9(td(5)td(6)))",
        ),
        ("a | b\nc | d", "d", "table(tr7(td(a)td(b))tr8(td(c)td(mark(d))))"),
    ],
)
def test_a_section_keeps_its_structure_with_the_quote_marked(text, quote, tree):
    passage = Passage("p1", "a.md", "", text, Place(row=7), 0)
    marked = Quote(passage, text.index(quote), text.index(quote) + len(quote))
    assert drawn(section_blocks([passage], marked)) == tree
