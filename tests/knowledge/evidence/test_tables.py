import random
from datetime import date, timedelta
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


class Order(NamedTuple):
    id: str
    customer: str
    status: str
    quantity: int
    amount: int
    day: date


chance = random.Random(1)
ORDERS = [
    Order(
        f"A{1000 + n}",
        chance.choice(["Acme Ltd", "Birch", "Cobalt"]),
        "late" if n % 12 == 7 else chance.choice(["shipped", "not shipped"]),
        chance.randint(1, 12),
        amount,
        date(2025, 11, 1) + timedelta(days),
    )
    for n, (amount, days) in enumerate(
        zip(chance.sample(range(20, 9000), 200), chance.sample(range(210), 200), strict=True)
    )
]
SHEET = {
    "orders.csv": "Order,Customer,Status,Quantity,Amount,Order date\n"
    + "".join('{},{},{},{},"${:,}",{}\n'.format(*order) for order in ORDERS)
    + f'Total,,,,"${sum(order.amount for order in ORDERS):,}",\n'
}
LATE = [order for order in ORDERS if order.status == "late"]


@pytest.fixture(scope="module")
def orders(folder):
    return folder(SHEET)


def cited(found):
    return [order for order in ORDERS if any(order.id in quote.text for quote in found.citations)]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Which orders are late?", lambda o: o.status == "late"),
        ("late orders", lambda o: o.status == "late"),
        ("How many orders are shipped?", lambda o: o.status == "shipped"),
        ("how many orders are not shipped", lambda o: o.status == "not shipped"),
        ("Which orders are not late?", lambda o: o.status != "late"),
        ("How many orders aren't from Birch?", lambda o: o.customer != "Birch"),
        ("List all orders from Acme", lambda o: o.customer == "Acme Ltd"),
        ("Which Birch orders are shipped?", lambda o: o[1:3] == ("Birch", "shipped")),
        ("orders of Birch or Cobalt", lambda o: o.customer != "Acme Ltd"),
        ("Which orders are over $8,500?", lambda o: o.amount > 8500),
        ("How many orders are over 2000?", lambda o: o.amount > 2000),
        ("orders over $1,000 and up to $1,500", lambda o: 1000 < o.amount <= 1500),
        ("orders over $1,000 and under $1,500", lambda o: 1000 < o.amount < 1500),
        ("orders between $1k and $1,500", lambda o: 1000 <= o.amount <= 1500),
        ("orders with a quantity of at least 12", lambda o: o.quantity >= 12),
        (
            "Which orders have an amount over 8000 and a quantity under 6?",
            lambda o: o.amount > 8000 and o.quantity < 6,
        ),
        ("How many orders were placed in March 2026?", lambda o: o.day.month == 3),
        ("How many orders in 2025?", lambda o: o.day.year == 2025),
        ("Which orders were placed before 5 November 2025?", lambda o: o.day < date(2025, 11, 5)),
        ("orders after April 2026", lambda o: o.day.month == 5),
        ("orders since April 2026", lambda o: o.day.month in (4, 5)),
        (
            "orders from 2026-01-30 to 2026-02-03",
            lambda o: "2026-01-30" <= str(o.day) < "2026-02-04",
        ),
        ("How many orders were there in Q1 2026?", lambda o: o.day.month <= 3),
        ("How many orders last month?", lambda o: o.day.month == 5),
        ("Birch orders last year", lambda o: o.customer == "Birch" and o.day.year == 2025),
    ],
)
def test_rows_that_match_are_counted_over_the_whole_table(orders, question, wanted):
    matching, shown = list(filter(wanted, ORDERS)), orders.shown(question)
    rows = cited(orders.find(question))
    assert f"{len(matching)} of 200" in shown
    assert rows == matching[: len(rows)] != []
    assert (f"first {len(rows)}:" in shown) == (rows != matching)


def test_every_row_is_listed_unless_a_budget_forbids_it(orders):
    assert cited(orders.find("Which orders are late?")) == LATE
    assert orders.shown("Which orders are late?").startswith(
        f"**Rows that match (Status = late): {len(LATE)} of 200.**\n\n### orders\n\n| Order |"
    )
    few = cited(orders.find("Which orders are late?", budget=2000))
    assert few == LATE[: len(few)] != LATE
    assert f"first {len(few)}:" in orders.shown("Which orders are late?", budget=2000)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("How many rows are in orders.csv?", "Rows in the table: 200."),
        ("How many orders are there in total?", "Rows in the table: 200."),
        ("How many customers are there?", "Different values of Customer: 3."),
        ("What is the total amount of all orders?", f"${sum(o.amount for o in ORDERS):,}."),
        ("total amount of the late orders", f"Sum of Amount: ${sum(o.amount for o in LATE):,}."),
        ("total quantity of late orders", f"Sum of Quantity: {sum(o.quantity for o in LATE)}."),
        ("average order amount", f"${round(sum(o.amount for o in ORDERS) / 200, 2):,}."),
    ],
)
def test_a_figure_is_worked_out_by_code_and_leads(orders, question, said):
    assert said in orders.shown(question).split("**")[1]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Which order is the largest?", max(ORDERS, key=lambda o: o.amount)),
        ("What is the most expensive order?", max(ORDERS, key=lambda o: o.amount)),
        ("Which order has the lowest amount?", min(ORDERS, key=lambda o: o.amount)),
        ("What is the cheapest late order?", min(LATE, key=lambda o: o.amount)),
        ("Which order is the oldest?", min(ORDERS, key=lambda o: o.day)),
        ("most recent late order", max(LATE, key=lambda o: o.day)),
    ],
)
def test_an_extreme_is_one_row_and_never_the_line_of_totals(orders, question, wanted):
    assert cited(orders.find(question)) == [wanted]


def test_a_follow_up_keeps_what_it_does_not_replace(orders):
    assert cited(orders.find("Which is the largest?", "Which orders are late?")) == [
        max(LATE, key=lambda order: order.amount)
    ]
    count = sum(order.customer == "Cobalt" for order in LATE)
    shown = orders.shown("And Cobalt?", "How many Birch orders are late?")
    assert f"(Status = late; Customer = Cobalt): {count} of 200" in shown


@pytest.mark.parametrize(
    "question",
    [
        "Which orders were never late?",
        "Which orders are cancelled?",
        "Which customer has the most orders?",
        "Which customer has the highest total amount?",
        "Which orders are late or over $8,000?",
        "Which orders are over 5 kg?",
        "Which orders are over €500?",
        "What are the 10 largest orders?",
        "How many orders were placed in March?",
        "Which orders were placed on 01/02/2026?",
        "Which orders were placed in the last month?",
        "How many orders are there per customer?",
        "What is the median amount of all orders?",
    ],
)
def test_what_code_cannot_work_out_over_a_table_is_refused(orders, question):
    assert orders.shown(question) is None


def test_a_chinese_table_with_a_column_of_yes_and_no(folder):
    rows = "".join(
        f"员工{n},{'销售部' if n % 3 else '财务部'},{'是' if n < 2 else '否'},"
        f"{n}00元,2026年{n % 5 + 1}月9日\n"
        for n in range(30)
    )
    docs = folder({"名单.csv": "姓名,部门,外派,补贴,入职日期\n" + rows})
    assert "共 30 行，其中 10 行" in docs.shown("财务部有多少人？")
    assert "其中 2 行" in docs.shown("哪些人外派？")
    assert "其中 28 行" in docs.shown("多少人没有外派？")
    assert "其中 12 行" in docs.shown("3月以后入职的有多少人？")
    assert "其中 5 行" in docs.shown("补贴2500元以上的有哪些人")
    assert "员工27" in docs.shown("财务部谁的补贴最高？")
    assert "补贴合计：13,500元" in docs.shown("财务部的补贴一共多少钱？")


def test_a_bound_is_read_in_the_unit_of_its_column(folder):
    rows = "".join(f"项目{n},{n * 10}\n" for n in range(1, 21))
    docs = folder({"项目.csv": "项目,预算（万元）\n" + rows})
    assert "其中 5 行" in docs.shown("预算超过150万的项目有几个？")


def test_cells_without_a_value_are_told_of_and_mixed_units_are_never_added(folder):
    rows = "".join(f"Tool{n},{n if n else 'n/a'},{n} {'kg' if n % 2 else 'g'}\n" for n in range(21))
    docs = folder({"tools.csv": "Tool,Price,Weight\n" + rows})
    shown = docs.shown("average price of the tools")
    assert "10.5" in shown and "having no Price: 1" in shown
    assert docs.shown("total weight of all tools") is None


def test_likely_rows_never_pass_for_all_of_them(orders):
    found = orders.find("Birch late deliveries")
    assert not found.enough or "only some rows" in orders.shown("Birch late deliveries")


def test_a_word_with_un_is_a_negation_unless_the_table_has_it(folder):
    rows = "".join(
        f"B{n},{'Yes' if n % 4 else 'No'},{'' if n < 3 else 'un'}signed\n" for n in range(20)
    )
    docs = folder({"bills.csv": "Bill,Paid,State\n" + rows})
    assert "(Paid = No): 5 of 20" in docs.shown("Which bills are unpaid?")
    assert "(State = unsigned): 17 of 20" in docs.shown("Which bills are unsigned?")


def test_a_long_sheet_asked_for_by_name_shows_how_it_begins(orders):
    shown = orders.shown("What is in orders.csv?")
    assert "A1000" in shown and "A1050" not in shown and shown.endswith("…")


WORDS = """how many|total|average|largest|oldest|orders|late|not|or|and|between|over|to|before|Birch
    |amount|quantity|$500|2026|0|1e9|99999999999999999999999999999999|2026-02-30|Q1|last month
    |万|以上|3月|多少|第|条|-|、|section|4.2|下一条|(|²|９"""


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS.split("|")), max_size=7), min_size=1, max_size=2))
def test_any_question_on_a_table_cites_rows_that_it_counted(orders, turns):
    found = orders.find(*(" ".join(["orders", *map(str.strip, words)]) for words in turns))
    if found.enough and found.tally:
        assert 0 < len(found.citations) <= found.tally.matching <= found.tally.rows == 200


@pytest.mark.parametrize("question", ["max credit hours", "Who has credit hours?"])
def test_a_question_on_a_pages_prose_is_not_put_to_its_table(folder, question):
    page = "# Credit hours\n\nStaff can have up to 24.\n\n"
    page += "| Day | Hours |\n|-|-|\n| Mon | 9 |\n| Tue | 8 |"
    assert folder({"a.md": page}).find(question).tally is None


@pytest.mark.parametrize(
    ("questions", "wanted"),
    [
        (["How many of those are from Birch?"], lambda o: o.customer == "Birch"),
        (["Which of these orders are over $4,000?"], lambda o: o.amount > 4000),
        (
            ["Which of them are over $4,000?", "How many of those are from Birch?"],
            lambda o: o.customer == "Birch" and o.amount > 4000,
        ),
    ],
)
def test_a_follow_up_on_those_rows_narrows_them(orders, questions, wanted):
    last, *between = questions
    found = orders.find(last, "Which orders are late?", *between)
    assert found.tally.matching == sum(map(wanted, LATE))


STOCK = {
    "parts.csv": "Part,Maker,State,Price,Bought\n"
    "P1,Acme,new,$10,2026-01-05\nP2,Acme,worn,$20,2026-02-05\nP3,Birch,worn,$30,2026-02-09\n"
    "P4,Birch,worn,$35,2026-03-05\nP5,Cobalt,new,$50,2026-03-09\n"
}


@pytest.mark.parametrize(
    ("question", "part"),
    [
        ("Which parts are over $40?", "P5"),
        ("Which Acme parts are not new?", "P2"),
        ("Birch parts in March 2026", "P4"),
    ],
)
def test_the_one_row_that_code_picks_is_not_left_to_ranking(folder, question, part):
    [row] = folder(STOCK).find(question).citations
    assert part in row.text


@pytest.mark.parametrize(
    "question",
    [
        "total price by maker",
        "average price for each state",
        "parts except Acme and Birch",
        "How many parts did Birch repair?",
        "How many parts were stolen?",
    ],
)
def test_a_short_table_too_gives_no_figure_or_row_in_place_of_the_one_asked(folder, question):
    assert folder(STOCK).shown(question) is None


def test_the_most_of_a_group_is_not_that_of_a_row(folder):
    rows = "春熙店,成都,18\n高新店,成都,12\n西湖店,杭州,20\n"
    docs = folder({"门店.csv": "门店,城市,员工人数\n" + rows})
    assert docs.shown("哪个城市员工人数最多") is None
    assert "西湖店" in docs.shown("哪个门店员工人数最多")


STAFF = {
    "名册.csv": "工号,姓名,部门,月薪\nE101,张伟,研发部,42000\nE102,张伟明,销售部,23000\n"
    "E103,李娜,财务部,58000\nE104,王芳菲,人事部,14000\n"
}


@pytest.mark.parametrize(
    ("questions", "row"),
    [
        (["张伟的月薪是多少"], "E101"),
        (["E102的月薪是多少？"], "E102"),
        (["她是哪个部门的？", "张伟的月薪是多少？", "李娜呢？"], "E103"),
    ],
)
def test_a_row_that_is_asked_for_by_its_cell_is_the_one_marked(folder, questions, row):
    found = folder(STAFF).find(*questions)
    assert found.enough and [row in quote.text for quote in found.marked] == [True]


def test_code_picks_no_row_for_a_part_of_its_cell_or_for_its_negation(folder, orders):
    assert folder(STAFF).find("王芳的月薪是多少").layout != "exact"
    assert orders.find("orders other than A1000").layout != "exact"


def test_a_rota_counts_each_person_once_and_a_follow_up_goes_on_adding(folder):
    rows = "".join(
        f"2026-05-{n + 1:02},{'AB'[n % 2]}组,{['孙磊', '周敏', '吴昊', '郑洁'][n % 4]},"
        f"{'夜班' if n < 6 else '白班'},8\n"
        for n in range(24)
    )
    docs = folder({"值班.csv": "日期,小组,值班人,班次,时长\n" + rows})
    assert docs.find("B组有多少人？").tally.value == "2"
    assert docs.find("其中夜班呢？", "B组的时长合计是多少？").tally.value == "24"


def test_a_name_in_two_columns_is_read_in_the_one_that_is_meant(folder):
    rows = (
        "Ann Lee,4101,Tom Reed\nTom Reed,4103,Sue Park\nJon Smith,4105,Tom Reed\nSue Park,4104,\n"
    )
    docs = folder({"staff.csv": "Name,Extension,Manager\n" + rows})
    [marked] = docs.find("What is Tom Reed's extension?").marked
    assert "4103" in marked.text
    assert docs.find("List all staff with manager Tom Reed").tally.matching == 2


@pytest.mark.parametrize(
    ("questions", "count"),
    [
        (["王芳申请了几张报销单？"], 2),
        (["王芳审批的报销单有多少张？"], 3),
        (["李强呢？", "审批人是王芳的报销单有几张？"], 2),
    ],
)
def test_a_role_beside_a_name_picks_its_column(folder, questions, count):
    rows = ["王芳,李强"] * 2 + ["李强,王芳"] * 3 + ["赵敏,陈晨"] * 9
    table = "单号,申请人,审批人\n" + "".join(f"BX{100 + n},{row}\n" for n, row in enumerate(rows))
    assert folder({"报销单.csv": table}).find(*questions).tally.matching == count
