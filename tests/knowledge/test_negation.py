import re

import pytest

from agent.check.reading import read
from knowledge.negation import NEGATION


@pytest.mark.parametrize(
    ("text", "negates"),
    [
        *(
            (text, True)
            for text in ("不可退款", "尚未发货", "禁止吸烟", "it isn’t", "none of them")
        ),
        *(
            (text, False)
            for text in ("不同部门", "七天无理由退货", "无线网络", "a notice", "known")
        ),
    ],
)
def test_the_pattern_and_the_check_agree_on_what_negates(text, negates):
    assert bool(re.search(NEGATION, text)) == ("not" in read(text).qualifiers) == negates
