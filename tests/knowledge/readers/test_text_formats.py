import codecs
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowledge.errors import YoujuError
from knowledge.readers.decoding import decode

NOTICE = "放假通知\n本公司十月一日至七日放假。\n期間訂單將於八日起陸續發貨。\n"


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-16", "utf-16-le", "utf-8-sig"])
def test_a_notice_reads_the_same_however_it_was_saved(read, encoding):
    saved = NOTICE.replace("\n", "\r\n").encode(encoding)
    assert read("a.TXT", saved).passages == read("a.TXT", NOTICE).passages


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('match = "财务/**"', "gbk"),
        ('match = "財務/**"', "big5"),
        ("id,name\n1,薪酬", "gbk"),
        ("Price,€5\nSize,10°C", "cp1252"),
    ],
)
def test_a_word_or_two_is_enough_to_tell_the_encoding(text, encoding):
    assert decode(text.replace("\n", "\r").encode(encoding)) == text


def test_only_a_document_is_guessed_at_when_two_encodings_fit(read):
    with pytest.raises(YoujuError, match="GBK or Big5"):
        decode('match = "机密/**"'.encode("gbk"))
    assert read("a.txt", "机密".encode("gbk")).sentences == ["机密"]


def test_a_setting_adds_an_encoding():
    text = "返品は商品の到着から七日以内にお申し込みください。"
    assert decode(text.encode("shift_jis"), ["shift_jis"]) == text


def test_what_is_not_text_is_refused(refusal):
    assert refusal("a.txt", bytes(range(256)) * 4 + b"\0\0\0").code == "NOT_TEXT"


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    "start",
    [
        b"---\nreaders: [hr]\n---\n",
        codecs.BOM_UTF8 + b"---\r\nreaders: [hr]\r\n---\r\n",
        b"\n  \n--- \nreaders: [hr]\n...\n",
        b"<!-- draft -->\n---\n# who\nreaders: [hr]\n---\n",
        b"+++\nreaders = ['hr']\n+++\n",
        "---\nreaders：hr\n---\n".encode(),
        b"---\rreaders: [hr]\r---\r",
    ],
)
def test_front_matter_is_never_missed(read, name, start):
    found = read(name, start + b"Pay is secret.")
    assert "readers" in found.document.front_matter
    assert found.sentences == ["Pay is secret."]
    assert found["Pay"].place.line == len(start.splitlines()) + 1


def test_unclosed_front_matter_opens_nothing(refusal):
    assert refusal("a.md", "---\nreaders: [hr]\n\nPay is secret.").code == "BAD_FRONT_MATTER"


def test_a_rule_at_the_top_is_no_front_matter(read):
    assert read("a.md", "---\n\nFirst.\n\n---\n\nSecond.").sentences == ["First.", "Second."]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("须在**7天**内，`A_1` 或 *B*", "须在7天内，A_1 或 B"),
        ("**注意：**不可退", "注意：不可退"),
        ("30*40*50，长*宽*高，7~8天或11~12天", None),
        ("138****0000 或 139****0000", None),
        ("期限 ~~30天~~7天<del>或9天</del><!-- 待定 -->", "期限 7天"),
        ("<!--\n旧规定\n\n30天\n-->\n现行", "现行"),
        ("[门户](https://a.example)和[附录](b.md)", "门户 (https://a.example)和附录"),
        ("输入 <order number> 即可", None),
        ("    本规定，自发布之日起施行。", "本规定，自发布之日起施行。"),
        ("<table><tr><th>城市<th>运费<tr><td>北京<td>8</table>", "城市: 北京 | 运费: 8"),
    ],
)
def test_markdown_reads_as_it_is_shown(read, written, seen):
    assert read("a.md", written).sentences == [seen or written]


def test_a_row_deep_in_a_table_keeps_its_names_heading_and_line(read):
    rows = "".join(f"| 城市{number} | {number}元 |\n" for number in range(1, 201))
    row = read("a.md", f"## 运费\n\n| 目的地 | 价格 |\n| --- | --- |\n{rows}")["城市180"]
    assert row.text == "目的地: 城市180 | 价格: 180元"
    assert (row.passage.heading, row.place.line) == ("运费", 184)


def test_headings_made_by_hand_are_found(read):
    found = read(
        "a.txt",
        "员工手册\n\n第一章 总则\n第一条 本办法适用于全体员工。\n"
        "第二条 应提交：\n1. 发票\n2. 单据\n"
        "第二章 休假\n一、年假\n每年十天。\n问：可以跨年吗？\n答：不可以。\n",
    )
    assert found["全体员工"].passage.heading == "员工手册 > 第一章 总则 > 第一条"
    assert "应提交" in found["2. 单据"].passage.text
    assert found["每年十天"].passage.heading == "员工手册 > 第二章 休假 > 一、年假"
    assert found["不可以"].passage.heading.endswith("问：可以跨年吗？")


def test_articles_on_neighbouring_lines_each_get_their_heading(read):
    assert read("a.md", "第一条 年假十天。\n第二条 病假五天。")["病假"].passage.heading == "第二条"


def test_a_numbered_statement_ends_the_heading_before_it(read):
    found = read("1.txt", "一、时间\n放假七天。\n二、值班：自行安排。\n三、注意\n关好门窗。")
    assert [it.heading for it in found.passages] == ["一、时间", "", "三、注意"]


def test_a_numbered_clause_ends_the_one_that_opened_a_list(read):
    clauses = "3.1 Paper goes to:", "(a) a shredder.", "3.2 Disks are wiped.", "3.3 Tapes burn."
    found = read("1.md", "\n\n".join(["# Rules", *clauses]))
    assert [it.heading for it in found.passages] == ["Rules > 3.1 Paper goes to:", "Rules"]


def test_a_question_on_its_own_line_heads_its_answer(read):
    found = read("a.txt", "PAYMENT\nHow do I pay?\nBy card.\n\nIs it safe?\nYes.")
    assert found["Yes"].passage.heading == "PAYMENT > Is it safe?"


def test_a_text_file_may_hold_a_markdown_table(read):
    found = read("a.txt", "| To | Fee |\n|---|---|\n| Rome | 5 |")
    assert found.sentences == ["To: Rome | Fee: 5"]


def test_a_bold_line_is_a_heading_and_its_figure_can_be_quoted(read):
    found = read("a.md", "**7天无理由退货**\n\n须包装完好。\n\n**换货**\n\n免运费。")
    assert found["7天"].passage == found["包装"].passage
    assert found["免运费"].passage.heading == "换货"


def test_html_keeps_the_content_and_its_lines(read):
    found = read(
        "a.html",
        """<title>Shop</title><script>var a = "<p>";</script>
        <nav>Home</nav><ul><li><a href=a>Cart</a><li><a href=b>Help</a></ul>
        <h1>Refunds</h1><p>Within <del>30</del> <b>7</b>
        days.<!-- or 9 --><p hidden>Old.<p>退款原路
        退回。</p>
        <ol start=3><li>Pack<li>Send</ol><div class="answer" style="display:none">Folded.</div>
        <div class=top-menu><a href=c>Log in</a></div>
        <aside>Offers</aside><footer>Copyright</footer>""",
    )
    assert found.sentences == ["Within 7 days.", "退款原路退回。", "3. Pack", "4. Send", "Folded."]
    assert [it.place.line for it in found.quotes] == [3, 4, 6, 6, 6]
    assert found["Send"].passage.heading == "Refunds"


def test_html_tables_keep_their_caption_and_merged_cells(read):
    found = read(
        "a.htm",
        """<table><tr><td><table><caption>Rates</caption>
        <tr><th rowspan=2>Zone<th colspan=2>Price<tr><th>First<th>Next
        <tr><td rowspan=2>East<td>8<td>2<tr><td>9<td>3</table></table>""",
    )
    assert found["9"].text == "Zone: East | Price First: 9 | Price Next: 3"
    assert found["9"].passage.heading == "a > Rates"


def test_html_may_nest_without_end(read):
    assert read("a.html", "<font>" * 5000 + "Deep.").sentences == ["Deep."]


def test_json_keys_become_headings_and_columns(read):
    data = {
        "退款": {"期限": "7天", "渠道": ["网站", "门店"]},
        "商品": [{"名称": "耳机", "价格": {"元": 1.50}, "在售": True, "备注": None}],
        "faq": [{"question": "能开票吗？", "answer": "可以。"}],
    }
    found = read("a.json", json.dumps(data, indent=1))
    assert (found["期限: 7天"].passage.heading, found["期限"].place.line) == ("退款", 3)
    assert found["门店"].passage.heading == "退款 > 渠道"
    assert found["耳机"].text == "名称: 耳机 | 价格.元: 1.5 | 在售: true"
    assert found["可以"].passage.heading == "faq > 能开票吗？"


def test_json_lines_and_half_characters(read):
    found = read("a.jsonl", '{"a": "x", "b": 1}\n{"a": "y\\ud83d", "b": 2}\n')
    assert (found["b: 2"].text, found["b: 2"].place.line) == ("a: y\ufffd | b: 2", 2)


def test_broken_json_names_the_place(refusal):
    assert "line 2" in str(refusal("a.json", '{"a": 1,\nb}'))


MARKUP = ["# ", "- ", "1. ", "> ", "**", "*", "~~", "`", "|", "|-|-|", "[a](b://c)", "[^1]", ": "]
MARKUP += ["<del>", "</del>", "<table><tr><td>", "<td colspan=2>", "<tr>", "<li>", "<ol>", "<h2>"]
MARKUP += ["\n", "\n\n", " ", "\t", ",", "第一条", "一、", "问：", "字", "7", "?", "。"]


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.html", "a.csv"])
@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(MARKUP), max_size=40).map("".join))
def test_any_text_can_be_read_and_cited(read, name, text):
    for quote in read(name, text).quotes:
        assert 1 <= quote.place.line <= text.count("\n") + 1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("RX-200の保証期間は購入日から三年間です。", "shift_jis"),
        ("RX-200の保証期間は購入日から三年間です。", "euc_jp"),
        ("제품의 보증 기간은 구입일로부터 삼 년입니다.", "euc_kr"),
        ("Гарантия на товар составляет три года.", "cp1251"),
    ],
)
def test_another_countrys_encoding_does_not_pass_for_chinese(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "1. Check:\n   * limits\n2. Wait."),
        ("a.html", "<ol><li>Check:\n<ul><li>limits</ul>\n<li>Wait.</ol>"),
        ("a.adoc", ". Check:\n* limits\n. Wait."),
        ("a.rst", "1. Check:\n\n   * limits\n2. Wait."),
    ],
)
def test_a_nested_list_keeps_its_indent(read, name, text):
    lines = read(name, text).passages[0].text.split("\n")
    assert list(filter(None, lines)) == ["1. Check:", "    - limits", "2. Wait."]


def test_a_stray_zero_byte_costs_a_document_nothing(read):
    text = "Zone,Fee\nFar\0East,8\nWest,9\n"
    assert read("a.csv", text)["East"].text == "Zone: Far East | Fee: 8"
