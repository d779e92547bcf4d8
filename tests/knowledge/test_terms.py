import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.evidence.concepts import concepts_asked, index_terms_of, probe, searchable
from knowledge.normalising import normalise
from knowledge.terms import compact_terms, count_terms, index_terms


def terms(text):
    return set(index_terms("", text).split())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("訂單滿ＮＴ＄５００", "订单满nt$500"),
        ("⻓期⼯作", "长期工作"),
        ("回覆", "回复"),
        ("申请退\n款", "申请退款"),
        ("Refunded items", "refunds ITEM"),
        ("1,500 café", "1500 cafe"),
        ("RTX‑210", "rtx210"),
        ("re\xadfund", "refund"),
    ],
)
def test_text_that_reads_the_same_has_the_same_terms(one, other):
    assert terms(one) == terms(other)


def test_chinese_gives_characters_and_pairs_within_a_run():
    assert terms("退款，好") == {"退", "款", "退款", "好"}


def test_neighbouring_codes_differ():
    assert terms("RTX-210") - terms("RTX-201") == {"210", "rtx210"}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("退款訂單的𠀀aé1,.- \n\tＡ\0\ud800") | st.characters(), max_size=30))
def test_a_text_is_found_by_each_of_its_own_concepts(text):
    normal = normalise(text)
    indexed = terms(text)
    for concept in concepts_asked(normal)[0]:
        assert set(index_terms_of(concept.key)) <= indexed
        assert probe(concept.key) in searchable(normal)


PIECES = [*"退款訂單妳𠀀⻓㈱のé1,.- \tＡ，´\0\u200b\u0301\ud800", "the", "PodName", "check-in"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_normalising_a_token_at_a_time_gives_the_terms_of_the_normalised_whole(text):
    written = sorted(index_terms("é", text).split())
    # A soft hyphen that stands alone adds no term, but has the text normalised as a whole.
    assert written == sorted(index_terms("é \xad", text).split())
    assert count_terms(*compact_terms("é", text)) == len(written)
