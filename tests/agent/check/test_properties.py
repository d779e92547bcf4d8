import re

from hypothesis import given, settings
from hypothesis import strategies as st
from pyromark import Options, html

quick = settings(max_examples=300)

SENTENCES = {
    "p1": ["商品签收后7天内可退款。", "但已拆封的耳机不适用。", "定制商品不可以退款。", "不行。"],
    "p2": [
        "Orders arrive in 3 to 5 business days.",
        "Visitors cannot enter.",
        "Visitors can enter on Mondays.",
        "No.",
        "Use a_b and <order id> at https://shop.example/a?b=1.",
    ],
}
DOCUMENT = f"# 退款\n{''.join(SENTENCES['p1'])}\n# Visits\n{' '.join(SENTENCES['p2'])}"
BITS = [
    *"\n\n\n。.:： >|*`[]()<#\\\r\t\0⟦⟧\ue000\ue200\ud800甲",
    *("- ", "1. ", "    ", "```", "~~~", "**", "|-|", "|-|-|\n", "---", "[p1]", "[p2]", "[p9]"),
    *(
        "[3]",
        "【p2】",
        "NO_EVIDENCE",
        "NO_EVIDENCE: ",
        "![a](",
        "]: ",
        "&#57;",
        "<img ",
        "Sources:",
    ),
    *("退款", "Orders arrive ", "7天", " 864 ", "864天", "$864", "evil.example"),
]
replies = st.lists(st.sampled_from(BITS), max_size=30).map("".join)


@settings(max_examples=1500)
@given(replies, st.sampled_from([None, True]))
def test_no_reply_crashes_the_check_or_shows_what_no_source_has(check, reply, opinion):
    answer = check(reply, DOCUMENT, opinion=opinion)
    assert "864" not in answer.text and "evil.example" not in answer.text
    assert not re.search("<(img|a) ", html(answer.text, options=Options.ENABLE_TABLES))
    assert bool(answer.text) == bool(answer.quotes)
    places = [(q.passage.id, at) for q in answer.quotes for at in range(q.start, q.end)]
    assert len(places) == len(set(places))
    for number in range(1, len(answer.quotes) + 1):
        assert f"[{number}]" in answer.text


@st.composite
def quoting(draw):
    blocks = []
    for id in draw(st.lists(st.sampled_from(list(SENTENCES)), min_size=1, max_size=4)):
        chosen = draw(st.lists(st.sampled_from(SENTENCES[id]), min_size=1, max_size=3))
        lead, style = (
            draw(st.sampled_from(["", "- ", "> ", "1. "])),
            draw(st.sampled_from(["", "*"])),
        )
        blocks.append(f"{lead}{style}{' '.join(chosen)}{style} [{id}]")
    return "\n\n".join(blocks)


@quick
@given(quoting())
def test_a_reply_of_exact_quotes_arrives_unchanged_with_no_second_opinion(check, reply):
    answer = check(reply, DOCUMENT, opinion=False)
    assert re.sub(r" ?\[\d\]", "", answer.text) == re.sub(r" \[p\d\]", "", reply)
    assert (answer.notices, check.asked) == ({}, [])
