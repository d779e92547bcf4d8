from datetime import date, datetime
from zipfile import ZipFile

import pytest
import xlsxwriter
import xlwt

from knowledge.readers import Sheet, read_rows

ROWS = ["地区: 华东 | 运费: 12", "地区: 华北 | 运费: 15"]


@pytest.fixture
def book(tmp_path):
    return xlsxwriter.Workbook(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        "地区,运费\n华东,12\n华北,15",
        "地区;运费;\r\n华东;12;\r\n华北;15;\r\n",
        "地区\t运费\n华东\t12\n华北\t15\n",
        "地区，运费\n华东，12\n华北，15\n",
        'sep=|\n"地区"|"运费"\n华东|12\n华北|15\n',
        "\n,,\n,地区, 运费\n\n,华东, 12\n,,\n,华北, 15\n",
        "运费表,\n\n地区,运费\n华东,12\n地区,运费\n华北,15\n",
    ],
)
def test_csv_as_people_save_it(read, text):
    assert read("a.csv", text.encode("utf-16")).sentences == ROWS


def test_a_sheet_saved_as_text_or_as_html_is_still_a_table(read):
    assert read("a.txt", "地区\t运费\n华东\t12\n华北\t15\n").sentences == ROWS
    page = "<table><tr><td>地区<td>运费<tr><td>华东<td>12<tr><td>华北<td>15</table>"
    assert read("a.xls", page).sentences == ROWS


def test_decimal_commas_are_not_separators(read):
    assert read("a.csv", "Item;Fee\nPen;1,5\nInk;2,5\n")["Ink"].text == "Item: Ink | Fee: 2,5"


def test_an_open_quotation_mark_is_named(refusal):
    assert "line 2" in str(refusal("a.csv", 'a,b\n"x,1\ny,2\n'))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("退款期限,7天\n客服,400-123\n", ["退款期限 | 7天", "客服 | 400-123"]),
        ("Pen,blue,3\nInk,red,2\n", ["Pen | blue | 3", "Ink | red | 2"]),
        ("Zone,1,2\nEast,8,8\n", ["Zone: East | 1: 8 | 2: 8"]),
        ("区,1kg价\n东,5\n南,6\n", ["区: 东 | 1kg价: 5", "区: 南 | 1kg价: 6"]),
        (
            "组,组,人\n甲,乙,多\n丙,丁,少\n",
            ["组: 甲 | 组: 乙 | 人: 多", "组: 丙 | 组: 丁 | 人: 少"],
        ),
        ("Item,Fee\n,%\nPen,5\n", ["Item: Pen | Fee %: 5"]),
        ("区,价格,\n,首重,续重\n东,8,2\n", ["区: 东 | 价格 首重: 8 | 价格 续重: 2"]),
        (",H1,,H2,\nAt,In,Out,In,Out\nBow,1,2,3,", ["At: Bow | H1 In: 1 | H1 Out: 2 | H2 In: 3"]),
        (",2025,,2026,\n店,进,出,进,出\n甲,1,,,4", ["店: 甲 | 2025 进: 1 | 2026 出: 4"]),
        ("Store,Net\nname,sales\nBow,3", ["Store name: Bow | Net sales: 3"]),
        (
            "项目名称,星河\n负责人,王敏\n周期,半年",
            ["项目名称 | 星河", "负责人 | 王敏", "周期 | 半年"],
        ),
        (
            "姓名,王,部门,财务\n职级,高,地点,东楼",
            ["姓名 | 王 | 部门 | 财务", "职级 | 高 | 地点 | 东楼"],
        ),
        (
            "甲方：,星河,乙方：,蓝海\n章：,有,款：,无",
            ["甲方：星河 | 乙方：蓝海", "章：有 | 款：无"],
        ),
        ("字段,说明\n姓名,必填\n部门,选填", ["字段: 姓名 | 说明: 必填", "字段: 部门 | 说明: 选填"]),
        (
            "Item,Qty,Fee\nPen,4,5\nCar,Seats,Day rate\nVan,7,95",
            ["Item: Pen | Qty: 4 | Fee: 5", "Car: Van | Seats: 7 | Day rate: 95"],
        ),
        (
            "姓名,岗位\n李,前台\n会议室,楼层\n泰山,三楼",
            ["姓名: 李 | 岗位: 前台", "会议室: 泰山 | 楼层: 三楼"],
        ),
        (
            "X,A,B\nDisk,5,9\nHelp,Email,Phone\nApps,3,9",
            ["X: Disk | A: 5 | B: 9", "X: Help | A: Email | B: Phone", "X: Apps | A: 3 | B: 9"],
        ),
        (
            "Who,Team,Job\nAl,Sales,Manager\nBo,IT,Clerk",
            ["Who: Al | Team: Sales | Job: Manager", "Who: Bo | Team: IT | Job: Clerk"],
        ),
        (
            "A,B\nx,1\n\n店,上年,\n,进,出\n甲,1,2",
            ["A: x | B: 1", "店: 甲 | 上年 进: 1 | 上年 出: 2"],
        ),
        ("Item,Fee\nPen,5\n\nCity,Days\nRome,3\n", ["Item: Pen | Fee: 5", "City: Rome | Days: 3"]),
        (
            "区,费\n东,5\n\n西藏,面议\n南,3\n",
            ["区: 东 | 费: 5", "区: 西藏 | 费: 面议", "区: 南 | 费: 3"],
        ),
    ],
)
def test_column_names_are_found_and_never_invented(read, text, rows):
    assert read("a.csv", text).sentences == rows


@pytest.mark.parametrize("header", ["问题,答案\n", "Topic,Text\n", ""])
def test_questions_and_answers_give_the_answer_cell(read, header):
    found = read("faq.csv", f"{header}怎么退款？,在订单页申请。\n能开票吗？,可以\n")
    assert [(it.heading, it.text) for it in found.passages] == [
        ("怎么退款？", "在订单页申请。"),
        ("能开票吗？", "可以"),
    ]


def test_each_part_of_a_very_long_row_says_whose_it_is(read):
    found = read("a.csv", f"型号,说明\nRTX-210,{'很长的说明。' * 200}保修两年。\nRTX-201,无\n")
    assert (found["保修两年"].passage.heading, found["保修两年"].place.line) == ("型号: RTX-210", 2)
    assert "RTX-210" not in found["RTX-201"].passage.heading


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (6082, "#,##0.00", "6082"),
        (-697, "General", "-697"),
        (1234.56 - 1234.5, "General", "0.06"),
        (0.00002, "General", "0.00002"),
        (13800138000, "General", "13800138000"),
        (0.07, "0%", "7%"),
        (0.125, "0.0%", "12.5%"),
        (5, '0"%"', "5%"),
        (7, '0"天"', "7天"),
        (10 / 3, '_-"¥"* #,##0.00_-;[Red]-0', "¥3.33"),
        (0.125, "[$€-407]0.00", "€0.125"),
        (35000, '0.0,"k"', "35000"),
        (7, r"0\天", "7天"),
        (5, r"0\%", "5%"),
        (2.5, 'General"kg"', "2.5kg"),
        (42, '"CHF "#,##0', "CHF 42"),
        (42, '"A-"0000', "A-0042"),
        (35000, r'0\.0000"万"', "35000"),
        (202503, '0"年"00"月"', "202503"),
        (85, '0"㎡"', "85㎡"),
        (5, '[>10]0"箱";0"件"', "5"),
        (35000, "0.0E+00", "35000"),
        (123, "00000", "00123"),
        (date(2025, 1, 2), "d/m/yy", "2025-01-02"),
        (datetime(2025, 1, 2, 9, 30), "yyyy-mm-dd hh:mm", "2025-01-02 09:30"),
    ],
)
def test_values_read_as_they_are_meant(tmp_path, book, value, number_format, shown):
    book.add_worksheet("表").write("C2", value, book.add_format({"num_format": number_format}))
    book.close()
    old = xlwt.Workbook()
    old.add_sheet("表").write(1, 2, value, xlwt.easyxf(num_format_str=number_format))
    old.save(tmp_path / "a.xls")
    for name in ("a.xlsx", "a.xls"):
        assert read_rows(tmp_path / name) == [Sheet("表", [(2, [shown])])]


def test_titles_merged_cells_and_remarks(read, book):
    sheet = book.add_worksheet("运费")
    sheet.merge_range("B1:D1", "2025年价目表")
    sheet.write_row("B2", ["制表：张三", "", "单位：元"])
    sheet.merge_range("B4:B5", "地区")
    sheet.merge_range("C4:D4", "价格")
    sheet.write_row("C5", ["首重", "续重"])
    sheet.merge_range("B6:B7", "华东")
    sheet.write_row("C6", [8, 2])
    sheet.write_row("C7", [9, 3])
    sheet.write("B8", "注：偏远地区另计。")
    book.close()
    found = read("a.xlsx")
    row = found["9"]
    assert row.text == "地区: 华东 | 价格 首重: 9 | 价格 续重: 3"
    assert (row.passage.heading, row.place.sheet, row.place.row) == (
        "运费 > 2025年价目表 > 单位：元",
        "运费",
        7,
    )
    assert found["偏远"].text == "注：偏远地区另计。"


def test_a_stray_far_cell_costs_nothing(read, tmp_path):
    for name, value in ("a.xlsx", "x"), ("b.xlsx", None):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write("A1", "Open.")
            sheet.write("XFD1048576", value, book.add_format({"bg_color": "red"}))
    assert [(it.text, it.place.row) for it in read("a.xlsx").quotes] == [
        ("Open.", 1),
        ("x", 1048576),
    ]
    assert read("b.xlsx").sentences == ["Open."]


def test_rows_fall_under_their_unmerged_group(read):
    found = read("a.csv", "Item,Fee\nDomestic,\nLetter,2\nAbroad,\nLetter,5\n")
    assert [found[fee].passage.heading for fee in "25"] == ["a > Domestic", "a > Abroad"]


@pytest.mark.parametrize(
    ("saved", "total"), [("", ""), (0, ""), ("#DIV/0!", ""), (100, " | Total: 100")]
)
def test_a_formula_without_a_value_is_reported_and_never_read_as_zero(read, book, saved, total):
    sheet = book.add_worksheet("Orders")
    sheet.write_row("B2", ["Item", "Units", "Total"])
    sheet.write_row("B3", ["Pen", 4])
    sheet.write_formula("D3", "=C3*25", None, saved)
    book.close()
    found = read("a.xlsx")
    assert found.sentences == [f"Item: Pen | Units: 4{total}"]
    assert ["sheet Orders, row(s) 3" in it for it in found.omitted] == [True] * (not total)


def test_a_text_box_on_a_sheet_is_read(read, book):
    book.add_worksheet("Orders").insert_textbox("D4", "Orders close at noon.")
    book.close()
    assert read("a.xlsx")["noon"].place[2:] == ("Orders", 4)


def test_a_hidden_sheet_is_reported_and_not_read(read, book):
    book.add_worksheet().write("A1", "Open.")
    hidden = book.add_worksheet("Salaries")
    hidden.write("A1", "Secret.")
    hidden.hide()
    book.close()
    found = read("a.xlsx")
    assert found.sentences == ["Open."]
    assert "hidden sheet" in found.omitted[0]


def test_a_single_row_of_equal_values_keeps_its_names(read):
    found = read("a.csv", "周一,周二,周三\n开放,开放,开放\n")
    assert found.sentences == ["周一: 开放 | 周二: 开放 | 周三: 开放"]


def ods_cell(text, more="", kind="string"):
    start = f'<table:table-cell office:value-type="{kind}" {more}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def write_ods(path, rows, styles=""):
    spaces = " ".join(f'xmlns:{it}="urn:{it}"' for it in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}>{styles}<table:table table:name="Tax">{body}'
            "</table:table></office:document-content>",
        )


@pytest.mark.parametrize(
    ("cell", "seen"),
    [
        (ods_cell("7天", 'office:value="7"', "float"), "7天"),
        (ods_cell("00042", 'office:value="42"', "float"), "00042"),
        (ods_cell("(1,250)", 'office:value="-1250"', "float"), "-1250"),
        (ods_cell("¥88.50", 'office:value="88.5"', "currency"), "¥88.50"),
        (ods_cell("36:00", 'office:time-value="PT36H00M00S"', "time"), "36:00"),
        (ods_cell('<text:span text:style-name="struck">50</text:span>30'), "30"),
        (ods_cell('10<text:span text:style-name="high">3</text:span><text:s/>m'), "10^3 m"),
    ],
    ids=lambda it: it[-7:],
)
def test_an_ods_cell_reads_as_it_is_shown(read, tmp_path, cell, seen):
    styles = (
        '<style family="text" name="struck"><t text-line-through-type="single"/></style>'
        '<style family="text" name="high"><t text-position="super 58%"/></style>'
    )
    write_ods(tmp_path / "a.ods", [cell], styles)
    assert read("a.ods").passages[0].text == seen


def test_ods_percentages_and_merged_cells(read, tmp_path):
    def share(value):
        return f'<table:table-cell office:value-type="percentage" office:value="{value}"/>'

    rows = [
        ods_cell("Zone") + ods_cell("Rate"),
        ods_cell("East", 'table:number-rows-spanned="2"') + share(0.05),
        "<table:covered-table-cell/>" + share(0.125),
    ]
    write_ods(tmp_path / "a.ods", rows)
    assert read("a.ods").sentences == ["Zone: East | Rate: 5%", "Zone: East | Rate: 12.5%"]


PRICES = [["Item", "Cost", "Price"], ["Oak", 317, 540], ["Old", 1, 2], ["Pine", 128, 265]]


def fill(sheet, rows, top=0, left=0, header=None):
    for at, row in enumerate(rows):
        sheet.write_row(top + at, left, row, None if at else header)
    return sheet


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls"])
def test_what_was_hidden_by_hand_is_read_only_when_asked_for(book, read, tmp_path, name):
    with book:
        sheet = fill(book.add_worksheet(), PRICES)
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column(1, 1, options={"hidden": True})
    old = xlwt.Workbook()
    sheet = old.add_sheet("Sheet1")
    for row, cells in enumerate(PRICES):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.row(2).hidden = sheet.col(1).hidden = True
    old.save(tmp_path / "a.xls")
    found = read(name)
    assert found.sentences == ["Item: Oak | Price: 540", "Item: Pine | Price: 265"]
    assert "hidden-cells" in found.omitted[0]
    found = read(name, include=["hidden-cells"])
    assert found["Pine"].text == "Item: Pine | Cost (hidden column): 128 | Price: 265"
    assert [found[it].passage.heading for it in ("Old", "Pine")] == ["a > Hidden row", "a"]


def test_a_row_behind_a_filter_is_read_but_not_one_that_the_filter_would_show(book, read):
    with book:
        sheet = fill(book.add_worksheet(), PRICES)
        sheet.autofilter(0, 0, 3, 2)
        sheet.filter_column_list(0, ["Oak", "Old"])
        for row in 2, 3:
            sheet.set_row(row, options={"hidden": True})
    assert [it.split(" | ")[0] for it in read("a.xlsx").sentences] == ["Item: Oak", "Item: Pine"]


def test_struck_raised_and_symbol_cells(book, read):
    with book:
        sheet = fill(book.add_worksheet(), [["Item", "Was", "Now", "Size", "Stock"], ["Pen"]])
        struck = book.add_format({"font_strikeout": True})
        sheet.write("B2", 12, struck)
        sheet.write_rich_string("C2", struck, "90", "80")
        sheet.write_rich_string("D2", "10", book.add_format({"font_script": 1}), "3")
        sheet.write("E2", "ü", book.add_format({"font_name": "Wingdings"}))
    assert read("a.xlsx").sentences == ["Item: Pen | Now: 80 | Size: 10^3 | Stock: ✓"]


def test_a_part_of_a_cell_has_the_cells_font_unless_it_has_its_own(book, read):
    with book:
        sheet, own = fill(book.add_worksheet(), [["Item", "Now", "Note"], ["Pen"]]), book.add_format
        sheet.write_rich_string("B2", "90", own({"italic": True}), "80", own({"font_strikeout": 1}))
        sheet.write_rich_string("C2", "· ", own({"italic": 1}), "New", own({"font_name": "Symbol"}))
    assert read("a.xlsx").sentences == ["Item: Pen | Now: 80 | Note: • New"]


@pytest.mark.parametrize(("top", "left"), [(0, 3), (4, 0)], ids=["beside", "below"])
def test_two_tables_on_a_sheet_keep_their_own_names(book, read, top, left):
    with book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        fill(sheet, [["Plant", "Soil"], ["Fern", "Peat"], ["Iris", "Clay"]], header=bold)
        fill(sheet, [["Pest", "Cure"], ["Aphid", "Soap"], ["Slug", "Tape"]], top, left, bold)
    assert read("a.xlsx").sentences[1:3] == ["Plant: Iris | Soil: Clay", "Pest: Aphid | Cure: Soap"]


def test_an_empty_column_amid_figures_parts_nothing(read):
    found = read("a.csv", "Shop,In,,Out,Net\nBow,5,,3,2\nKew,9,,1,8")
    assert found["Kew"].text == "Shop: Kew | In: 9 | Out: 1 | Net: 8"


@pytest.mark.parametrize("bold", [True, False])
def test_names_down_the_side(book, read, bold):
    with book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Code", "Name", "Price"], book.add_format({"bold": bold}))
        fill(sheet, [["KT-17", "TS-42"], ["Kettle", "Toaster"], [35, 48]], left=1)
    assert read("a.xlsx")["Toaster"].text == "Code: TS-42 | Name: Toaster | Price: 48"


@pytest.mark.parametrize(
    ("above", "below", "unit"),
    [
        ("预算表\n单位：万元\n数据未经审计。\n", "", "万元"),
        ("本表金额单位均为万元。\n", "", "万元"),
        ("", "注：金额单位为万元。\n", "万元"),
        ("Budget\nAll amounts are in thousands of euros.\n", "", "thousands of euros"),
    ],
)
def test_a_late_row_has_its_tables_unit(read, above, below, unit):
    rows = "".join(f"工程{it},{it}5\n" for it in range(90))
    assert unit in read("a.csv", f"{above}项目,预算\n{rows}{below}")["工程70"].passage.heading


def test_a_row_with_a_cell_too_many_gets_no_names(read):
    found = read("a.csv", "Item,Price,Stock\nLamp,60,14\nDesk, walnut,420,3\nRack,35,22")
    assert found.sentences[1:] == ["Desk | walnut | 420 | 3", "Item: Rack | Price: 35 | Stock: 22"]
    assert "line(s) 3 " in found.omitted[0]


def test_the_two_sides_of_a_balance_sheet_are_two_tables(read):
    found = read("a.csv", "单位：元\n资产,期末,年初,负债,期末,年初\n存货,5,4,借款,3,2\n现金,7,6,,,")
    assert found.sentences[-2:] == [
        "资产: 现金 | 期末: 7 | 年初: 6",
        "负债: 借款 | 期末: 3 | 年初: 2",
    ]
    assert "单位：元" in found["借款"].passage.heading


def test_a_form_is_known_by_its_mixed_values(read):
    text = "单位名称,恒通厂,法人,祁望\n注册资本,860万元,成立于,2011年\n开户行,农商银行,经理,段禾"
    assert read("a.csv", text)["860"].text == "注册资本 | 860万元 | 成立于 | 2011年"


def test_an_unmerged_name_over_two_columns(read):
    found = read("a.csv", "Details,Values,\nItem,Price,Stock\nLamp,60,14")
    assert found.sentences == ["Details Item: Lamp | Values Price: 60 | Values Stock: 14"]


def test_an_error_without_its_formula_is_reported(book, read, tmp_path):
    with book:
        fill(book.add_worksheet(), PRICES)
    with ZipFile(tmp_path / "a.xlsx") as source, ZipFile(tmp_path / "b.xlsx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"><v>317<", b' t="e"><v>#N/A<'))
    assert "row(s) 2" in read("b.xlsx").omitted[0]
