from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.sentences import spans

WRAPPED = (
    "Orders that are placed before noon on a working day leave our\nBerlin warehouse that day."
)
LINKED = f"Before you leave, read what it says in our new Travel\nGuide (https://{'x' * 99})."


@pytest.mark.parametrize(
    ("separator", "sentences"),
    [
        ("", ["可以退款。", "但耳机不适用！", "他说：“好。”", "真的吗？"]),
        ("", ["第一款是这样；第二款是那样。", "《可以退吗？》一文有说明。"]),
        (" ", ["Ask Dr. Lee, e.g. by mail.", "It costs $3.50 at a.example.", "Why?"]),
        (" ", ["See No. 5 from Acme Inc. for more.", "Bring pens etc.", "Then go."]),
        ("\n", ["需要：", "1. 发票", "2. 单号", "- 原件", "（一）其他"]),
        ("\n", ["Item: Pen | Note: Blue. Not red.", "Item: Ink | Note: none"]),
        ("\n", ["通知", "退款须在7天内申请", "客服电话 400-123"]),
        ("\n", [WRAPPED, "商品签收之后七天以内，如果包装完好无损，可以申请退\n款。"]),
        ("\n", ["Run this,", "```sh\nps | wc. Then\n\n\tgo\n```", "and wait."]),
        ("\n", ["````\n```\nA. B.\n```\n````", "``` opens a block.", "So."]),
        (" ", ["You are paid on a Friday.", "For the dates, please see the\nPayroll Calendar."]),
        ("\t", ["in the app", "or by mail"]),
        (" ", ["Log in to the host.", "Never restart more than\n2 replicas at the same time."]),
        (" ", ["> The Pro plan, as it is sold now, costs\n> $30 a month.", "It has 500 GB."]),
        (
            "",
            [
                "定制商品和已拆封的软件产品不\n支持无理由退货。",
                "基础版每月99\n元，含15个工\n作日。",
            ],
        ),
        (
            "\n",
            [LINKED],
        ),
        ("\n", ["一线城市住宿每晚600元", "二线城市住宿每晚400元", "超出部分自理。"]),
        ("\n", ["max_retries = 5", "timeout_seconds = 30", "log_level = warning"]),
        ("\n", ["附件：暂无", "请查收。", "无", "节点失败时停止。"]),
        ("\n", ["Annual leave", "25 days are given each year, and five may be kept."]),
    ],
)
def test_sentences_end_where_a_reader_would_stop(separator, sentences):
    text = separator.join(sentences)
    assert [text[start:end] for start, end in spans(text)] == sentences


@settings(derandomize=True, deadline=None)
@given(st.text("aA1 .!。”，|:-`\n\t\u3000退"))
def test_spans_hold_all_the_text_once_and_in_order(text):
    found = spans(text)
    parts = [text[start:end] for start, end in found]
    assert all(part and part == part.strip() for part in parts)
    assert all(first[1] <= second[0] for first, second in pairwise(found))
    assert "".join("".join(parts).split()) == "".join(text.split())
