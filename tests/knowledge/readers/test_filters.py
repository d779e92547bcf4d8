"""A row behind a filter is read. One that the filter would show was hidden by hand, and is not."""

from datetime import date
from struct import pack
from zipfile import ZipFile

import pytest
import xlsxwriter
import xlwt
from xlwt.BIFFRecords import ExternSheetRecord, InternalReferenceSupBookRecord

ROWS = [["Item", "Price"], ["Oak", 540], ["Old", 400], ["Pine", 265]]  # the last two are hidden
ONLY_PINE = ["Item: Oak | Price: 540", "Item: Pine | Price: 265"]


@pytest.mark.parametrize(
    ("column", "rule"),
    [(0, "x == O*"), (0, "x != Pine"), (1, "x > 300"), (1, "x >= 400 and x < 600")],
)
def test_xlsx(read, tmp_path, column, rule):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(ROWS):
            sheet.write_row(at, 0, row)
            sheet.set_row(at, options={"hidden": at > 1})
        sheet.autofilter(0, 0, 3, 1)
        sheet.filter_column(column, rule)
    assert read("a.xlsx").sentences == ONLY_PINE


def custom(comparison, bound):
    return f'<customFilters><customFilter operator="{comparison}" val="{bound}"/></customFilters>'


@pytest.mark.parametrize(
    ("column", "rule"),
    [
        (0, '<colorFilter dxfId="0"/>'),
        (1, custom("greaterThan", 300)),
        (1, '<top10 val="2" filterVal="400"/>'),
        (1, '<dynamicFilter type="aboveAverage" val="399"/>'),
        (2, '<filters><dateGroupItem year="2025" month="3" dateTimeGrouping="month"/></filters>'),
        (2, '<dynamicFilter type="thisMonth" val="45717" maxVal="45748"/>'),
        (2, custom("lessThan", 45748)),
    ],
)
def test_xlsx_by_colour_rank_or_date(read, tmp_path, column, rule):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "d/m/yy"}) as book:
        sheet, money = book.add_worksheet(), book.add_format({"num_format": "$0"})
        sheet.write_row(0, 0, [*ROWS[0], "Sold"])
        days = date(2025, 3, 1), date(2025, 3, 31), date(2025, 4, 1)
        for at, ((item, price), day) in enumerate(zip(ROWS[1:], days, strict=True), 1):
            sheet.write(at, 0, item, book.add_format({"bg_color": "yellow"} if at < 3 else {}))
            sheet.write(at, 1, price, money)
            sheet.write(at, 2, day)
            sheet.set_row(at, options={"hidden": at > 1})
        sheet.autofilter(0, 0, 3, 2)
    applied = f'C4"><filterColumn colId="{column}">{rule}</filterColumn></autoFilter><page'
    with ZipFile(tmp_path / "a.xlsx") as source, ZipFile(tmp_path / "b.xlsx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).decode().replace('C4"/><page', applied))
    found = read("b.xlsx")
    assert [it.split(" | ")[0] for it in found.sentences] == ["Item: Oak", "Item: Pine"]
    assert "hidden rows" in found.omitted[0]


def record(kind, *parts):
    return pack("<2H", kind, len(b"".join(parts))) + b"".join(parts)


def equals(text):
    return pack("<2B4xB3x", 6, 2, len(text))


def ticked(*texts):
    values = (record(0x087F, bytes(12), equals(it), b"\0", it) for it in texts)
    return record(0x087E, pack("<12xH12xI30x", 0, len(texts))) + b"".join(values)


OVER_300 = record(0x009E, pack("<2H2Bd10x", 1, 0, 4, 4, 300))
EITHER = record(0x009E, pack("<2H", 0, 1), equals("Oak"), equals("Old"), b"\0Oak\1O\0l\0d\0")
TOP_ONE = record(0x009E, pack("<2H2Bd10x", 1, 0xB0, 4, 6, 540))


@pytest.fixture
def filtered(read, tmp_path, monkeypatch):
    """An XLS file with this rule on its first rows. xlwt itself writes no filter."""

    def filtered(rule, last=3):
        area = pack("<B5H", 0x3B, 0, 0, last, 0, 1)
        name = record(0x0018, pack("<HBBHHH4x2B", 0x21, 0, 1, len(area), 0, 1, 0, 0x0D), area)
        links = InternalReferenceSupBookRecord(1).get() + ExternSheetRecord([(0, 0, 0)]).get()
        monkeypatch.setattr(xlwt.Workbook, "_Workbook__all_links_rec", lambda _: links + name)
        rest = record(0x009B) + rule + record(0x000A)
        monkeypatch.setattr(xlwt.Worksheet, "_Worksheet__eof_rec", lambda _: rest)
        book = xlwt.Workbook()
        sheet = book.add_sheet("Sheet1")
        for at, row in enumerate(ROWS):
            sheet.row(at).hidden = at > 1
            for column, value in enumerate(row):
                sheet.write(at, column, value)
        book.save(tmp_path / "a.xls")
        return read("a.xls")

    return filtered


@pytest.mark.parametrize(
    "rule", [OVER_300, EITHER, ticked(b"Oak", b"Old", b"Elm")], ids=["over", "either", "ticked"]
)
def test_xls(filtered, rule):
    found = filtered(rule)
    assert found.sentences == ONLY_PINE
    assert "hidden rows" in found.omitted[0]


def test_a_hidden_row_below_an_xls_filter_is_not_read(filtered):
    assert filtered(TOP_ONE, last=2).sentences[1:] == ["Item: Old | Price: 400"]


def test_all_rows_are_read_where_their_own_colours_do_not_explain_the_filter(filtered):
    by_colour = record(0x087E, pack("<12xH4xI38x", 0, 1))
    assert len(filtered(by_colour).sentences) == 3
