from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.figures import Stated, contains, figures

quick = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def read(text):
    return [f"{figure.value} {figure.unit}".strip() for figure in figures(text)]


SPELLINGS = {
    "7 day": "7天|七天|７天|柒天|7 天|7日内|seven days|a 7-day limit|7 calendar days",
    "17 day": "十七天|1\u200b7天|1\u00ad7 days|1\ufe0f7天|١٧天|seventeen paid sick days",
    "5 business day": "5个工作日|五個工作天|5 个 工作日|five business days|5 working days",
    "2 year": "两年|兩年|2年|two years|2 yrs|two-year",
    "6 month": "半年|六个月|half a year|six months|0.5 years",
    "1.5 month": "一个半月|1.5个月|one and a half months|a month and a half|1½ months",
    "30 minute": "半小时|半个小时|三十分鐘|half an hour|30 min",
    "1 week": "一周|一個星期|有一周的时间|a single week|within a week|one week",
    "15000": "1.5万|一万五|一萬五千|1万5千|15,000|１５，０００|fifteen thousand|15k",
    "10005": "一万零五|ten thousand and five",
    "221 day": "二百二十一天|two hundred and twenty-one days|two hundred twenty one days",
    "120000000 CNY": "1.2亿元|一亿二千万元|120 million yuan|RMB 120m",
    "150 CNY": "壹佰伍拾元整|¥150|￥150.00|人民币150元|CNY150|150块钱|一百五十圓",
    "5 USD": "$5|US$5|5美元|five dollars|USD 5|$5.00 USD",
    "500 TWD": "NT$500|ＮＴ＄５００|新臺幣500元|NT$500元|$500 TWD",
    "20 %": "20%|２０％|百分之二十|百分之20|twenty per cent|两成|1/5|五分之一|one fifth",
    "0.5 %": "千分之五|百分之零点五|0.5%| .5 percent",
    "100 %": "百分百|百分之百",
    "8 折": "八折|8折|80折",
    "8.5 折": "八五折|85折|8.5折",
    "5 kg": "5千克|五公斤|5kg|5㎏|5 kilograms",
    "3.5 m": "三点五米|3.5公尺|3.5 metres",
    "-5 °c": "-5℃|零下5度|minus five degrees|−5°C",
    "18 years old": "18岁|十八周歲|an 18-year-old|18 years of age",
    "3 time": "三次|3遍|three times",
    "7 hour": "期限（小时）: 7|Limit (hours): 7|Response hours: 7|小时数：7",
    "50000 CNY": "金额（万元）: 5|5万元|价格/万元: 5",
    "2026-01-05": "2026-01-05|2026/1/5|2026.01.05|2026年1月5日|二〇二六年一月五日|2026 年 1 月 5 号"
    "|5 January 2026|January 5th, 2026|Jan. 5, 2026|5-Jan-2026|the 5th of January 2026",
    "2026-01-25": "25/01/2026|1/25/2026|25.1.2026",
    "2026-03": "2026年3月|March 2026|2026-03",
    "--05-01": "5月1日|五月一号|May 1|1st May",
    "1990": "1990年|in 1990|一九九〇年|the 1990s",
    "18:30": "18:30|１８：３０|下午6点半|晚上六點三十分|6:30 pm|6:30p.m.|18时30分",
    "09:00": "9:00|上午九点|9am|9 a.m.|九点整|9 o'clock",
    "00:00": "12 am|晚上12点|0:00",
    "friday": "周五|星期五|禮拜五|on Fridays",
    "rtx210": "RTX-210|rtx210|ＲＴＸ－２１０|RTX_210|型号RTX‑210的",
    "v1.2.3": "v1.2.3|V1.2.3.",
    "400-123-4567": "400-123-4567|致电400-123-4567。",
    "shop.example/a?b=1": "https://shop.example/a?b=1.|(www.shop.example/a?b=1)",
    "help@shop.example": "写信给Help@shop.example。",
}


@pytest.mark.parametrize("figure", SPELLINGS)
def test_every_spelling_is_one_figure(figure):
    spellings = SPELLINGS[figure].split("|")
    assert {text: read(text) for text in spellings} == {text: [figure] for text in spellings}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3至5个工作日", ["3 business day", "5 business day"]),
        ("between three and five days", ["3 day", "5 day"]),
        ("a 3-5 day wait", ["3 day", "5 day"]),
        ("两三天", ["2 day", "3 day"]),
        ("3-5万元", ["30000 CNY", "50000 CNY"]),
        ("500到1万元", ["500 CNY", "10000 CNY"]),
        ("$5-10", ["5 USD", "10 USD"]),
        ("5度-10度", ["5 °c", "10 °c"]),
        ("thirty (30) days", ["30 day", "30 day"]),
        ("满100，200元封顶", ["100", "200 CNY"]),
        ("下午2点至5点", ["14:00", "17:00"]),
        ("1月5日至10日", ["--01-05", "10 号"]),
        ("每月5日", ["5 号"]),
        ("每周三次", ["3 time"]),
        ("周一至周五", ["monday", "friday"]),
        ("$5 a month", ["5 USD"]),
        ("时效（天）: 3-5", ["3 day", "5 day"]),
        ("the Mariner 7 encounter five days later", ["7", "5 day"]),
        ("型号 500 十二米", ["500", "12 m"]),
        ("10²", ["10", "2"]),
        ("每人限购一件", ["1 item"]),
        ("up to 5 may be returned", ["5"]),
    ],
)
def test_ranges_and_neighbours(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "一般来说，一定要十分小心，万一统一日期不一致，千万不要一起退。",
        "三星、百度、四川和大陆人的零售业务，第一时间一次性处理，两者之一。",
        "这是一个规定，上半年有一点变化，同一天有数十人来。",
        "One of them may march in first, at once; no one waits a second for the two.",
        "1. 打开\n2) 点击\n（3）提交；4、等待\n五、完成 ⑥ 结束。（7）年假（万元）",
    ],
)
def test_words_and_numbering_are_no_figures(text):
    assert read(text) == []


def test_places_are_those_of_the_original_text():
    text = "…㎏\u200b訂單滿ＮＴ＄５００免運費，1\u200b7天"
    assert [text[f.start : f.end] for f in figures(text)] == ["ＮＴ＄５００", "1\u200b7天"]


@pytest.mark.parametrize(
    ("text", "claim", "stated"),
    [
        ("2026年1月5日", "in January 2026", True),
        ("2026年1月5日", "2026年1月6日", False),
        ("2026年1月", "2026年1月5日", False),
        ("2026年1月5日至2月10日", "10 February 2026", True),
        ("2025年2月10日、2026年1月5日", "10 February 2026", False),
        ("1/5/2026", "01/05/2026", True),
        ("1/5/2026", "5 January 2026", False),
        ("3 employees", "3人", True),
        ("3件", "3次", False),
        ("3件", "3箱", False),
        ("3天", "3 coupons", False),
        ("3 coupons for 5 orders", "5 coupons", False),
        ("7 business days", "7 days", False),
        ("NT$500", "$500", False),
        ("Price: 500", "500美元", False),
        ("单位：万元\n部门: 销售 | 预算: 5", "50,000元", True),
        ("RTX-210", "RTX 210", True),
        ("RTX 210", "rtx210", True),
        ("RTX-210", "210次", False),
        ("v1.21", "v12.1", False),
        ("第四大岛", "4次", False),
        ("7个自然日", "7天", True),
        ("3. 三星手机", "3次", False),
        ("每天更新，统一日期", "1天", False),
        ("you may return it", "5月", False),
        ("400-123-4567", "4001234567", True),
        ("https://shop.example/help", "shop.example", True),
        ("https://shop.example/help", "https://shop.example/pay", False),
    ],
)
def test_what_a_text_bears_out(text, claim, stated):
    wanted = figures(claim)
    assert wanted
    assert all(figure in Stated(text) for figure in wanted) is stated


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("须在七天内申请", "7天", True),
        ("within seven days", "7天", True),
        ("须在七天内申请", "7 天内申请。", True),
        ("须在17天内申请", "7天", False),
        ("须在十七天内申请", "七天内", False),
        ("7天半", "7天", False),
        ("7小时", "7天", False),
        ("17天可退，7天到账", "7天可退", False),
        ("7天", "7", True),
        ("1.7", "7", False),
        ("生于1990年3月", "1990年", True),
        ("訂單免運費", "免运费", True),
        ("The RTX-210  Pro", "rtx210 pro", True),
        ("The RTX-210", "rtx", True),
        ("Start here", "art", False),
        ("anything", " ", False),
    ],
)
def test_contains(text, label, expected):
    assert contains(text, label) is expected


@quick
@given(st.integers(1, 10**12), st.sampled_from(["{}", "{:,}", "{}.0"]), st.booleans())
def test_any_number_of_days_is_read(number, form, wide):
    digits = form.format(number)
    if wide:
        digits = "".join(chr(ord(digit) + 0xFEE0) for digit in digits)
    assert read(f"须在{digits}天内") == [f"{number} day"]


@quick
@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)))
def test_any_date_is_read(day):
    for text in (
        f"{day:%B} {day.day}, {day.year}",
        f"{day:%d %b %Y}",
        f"{day:%Y}年{day:%m}月{day:%d}日",
    ):
        assert read(text) == [day.isoformat()]


WORDS = [
    *"0159.,-/:() \n一两十百万亿零点半个月年日天分之成折第$%½²\u200b\0٣",
    "a",
    "one",
    "half",
    "k",
]
WORDS += ["and", "million", "may", "pm", "第", "单位:", "(万元): ", "RTX", "www.", "9" * 41]
texts = st.lists(st.sampled_from(WORDS), max_size=12).map("".join) | st.text(max_size=20)


@settings(quick, max_examples=1500)
@given(texts)
def test_any_text_states_its_own_figures_which_never_overlap(text):
    end = 0
    for figure in figures(text):
        assert end - 1 <= figure.start < figure.end <= len(text)  # ½ is one character
        end = figure.end
    assert all(figure in Stated(text) for figure in figures(text, doubtful=True))


def test_a_rate_is_no_second_amount():
    assert [f.value for f in figures("Staff get 15 days of annual leave a year.")] == ["15"]
    assert [f.value for f in figures("Staff get 15 days of leave after a year.")] == ["15", "1"]
