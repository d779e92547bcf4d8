import re

from knowledge.codes import CODE, SPACED, spelling


def test_a_code_is_found_whole():
    text = "At 3am, fan-1, db-01.prod and the 18V-55 failed. See 7.5, or RTX210."
    assert re.findall(CODE, text) == ["fan-1", "db-01.prod", "18V-55", "RTX210"]


def test_separators_count_only_between_digits():
    assert {spelling(code) for code in ("RTX-210", "rtx_210", "RTX 210")} == {"rtx210"}
    assert len({spelling(code) for code in ("v1.21", "v12.1", "v1-21", "v121")}) == 4


def test_a_word_before_a_time_or_a_sum_is_no_code():
    assert re.findall(SPACED, "RTX 210, Python 3.11. At 9:30, USD 1,000") == [
        ("RTX", "210"),
        ("Python", "3.11"),
    ]
