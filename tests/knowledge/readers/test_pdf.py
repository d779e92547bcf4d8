import textwrap
from io import BytesIO
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

registerFont(UnicodeCIDFont("STSong-Light"))
STYLES = getSampleStyleSheet()
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


@pytest.fixture
def path(tmp_path):
    return str(tmp_path / "a.pdf")


@pytest.fixture
def canvas(path):
    return Canvas(path)


def write(canvas, lines, x=72, y=700, font="Helvetica", size=11):
    canvas.setFont(font, size)
    for number, line in enumerate(lines):
        canvas.drawString(x, y - 1.4 * size * number, line)


def test_each_page_is_cited_without_its_header_and_footer(canvas, read):
    for page in range(1, 11):
        write(canvas, ["Acme staff handbook"], y=810, size=9)
        write(canvas, [f"Section {page}"], y=780, size=16)
        write(canvas, [f"The limit for grade {page} is fixed."], y=755)
        write(canvas, [f"Internal use, page {page} of 10"], y=30, size=9)
        canvas.showPage()
    canvas.save()
    found = read("a.pdf")
    assert len(found.sentences) == 10
    assert (found["grade 7"].place.page, found["grade 7"].passage.heading) == (7, "Section 7")


@pytest.mark.parametrize("interleaved", [False, True])
def test_columns_are_read_in_order(canvas, read, interleaved):
    sentences = [
        f"Rule {it} says that goods go back to the shop that sold them." for it in range(12)
    ]
    lines = textwrap.wrap(" ".join(sentences), 42)
    half = len(lines) // 2
    placed = [(at % half, at // half, line) for at, line in enumerate(lines[: 2 * half])]
    placed += [(half, 1, line) for line in lines[2 * half :]]
    write(canvas, ["Returns across all of our shops and sites"], x=150, y=750, size=18)
    for row, column, line in sorted(placed) if interleaved else placed:
        write(canvas, [line], x=60 + 250 * column, y=700 - 14 * row)
    canvas.save()
    assert read("a.pdf").sentences == sentences


def test_three_columns(canvas, read):
    sentences = [f"Rule {it} says that goods go back to the shop." for it in range(9)]
    lines = textwrap.wrap(" ".join(sentences), 28)
    for column in range(3):
        write(canvas, lines[6 * column : 6 * column + 6], x=50 + 170 * column)
    canvas.save()
    assert read("a.pdf").sentences == sentences


def test_wrapped_lines_are_rejoined(canvas, read):
    chinese = (
        "顾客在签收商品之后的七天以内可以申请退款，款项将在收到退货后的3个工作日内按原路退回。"
    )
    write(canvas, textwrap.wrap(chinese, 20), font="STSong-Light")
    canvas.showPage()
    write(
        canvas, ["Every deposit for a custom order is non-", "refundable after manu-", "facture."]
    )
    canvas.save()
    assert read("a.pdf").sentences == [
        chinese,
        "Every deposit for a custom order is non-refundable after manufacture.",
    ]


def test_a_sentence_is_finished_on_the_page_where_it_starts(canvas, read):
    write(canvas, ["Opened goods can be returned to any of our shops"], y=120)
    canvas.showPage()
    write(canvas, ["only if they are faulty. Ask at the desk."])
    canvas.save()
    assert read("a.pdf")["Opened"].text.endswith("shops only if they are faulty.")


@pytest.mark.parametrize("style", [GRID, []], ids=["ruled", "unruled"])
@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_over_several_pages_keeps_its_rows(path, read, style, repeat):
    rows = [[f"Shop {it}", f"Town {it}", "" if it % 5 else "Closed", str(it)] for it in range(100)]
    table = Table([["Name", "City", "Note", "Staff"], *rows], style=style, repeatRows=repeat)
    SimpleDocTemplate(path).build([Paragraph("Table 1: Shops", STYLES["Normal"]), table])
    found = read("a.pdf")
    assert found.sentences[1:] == [
        f"Name: Shop {it} | City: Town {it}{'' if it % 5 else ' | Note: Closed'} | Staff: {it}"
        for it in range(100)
    ]
    assert (found["Shop 99"].place.page, found["Shop 99"].passage.heading) == (
        3,
        "a > Table 1: Shops",
    )


@pytest.mark.parametrize("style", [GRID, [("VALIGN", (0, 0), (-1, -1), "TOP")]])
def test_a_wrapped_cell_stays_in_its_row(path, read, style):
    note = "Only with the receipt and in the original box"
    rows = [["Item", "Days", "Note"], ["Pen", "7", Paragraph(note)], ["Ink", "9", "None"]]
    SimpleDocTemplate(path).build([Table(rows, [80, 60, 110], style=style)])
    assert read("a.pdf").sentences == [
        f"Item: Pen | Days: 7 | Note: {note}",
        "Item: Ink | Days: 9 | Note: None",
    ]


def test_a_cell_that_is_centred_beside_a_wrapped_one_stays_in_its_row(path, read):
    note = "Only with the receipt and in the original box"
    rows = [["Item", "Days", "Note"], ["Pen", "7", Paragraph(note)], ["Ink", "9", "None"]]
    table = Table(rows, [80, 60, 90], style=[("VALIGN", (0, 0), (-1, -1), "MIDDLE")])
    SimpleDocTemplate(path).build([table])
    assert read("a.pdf")["Pen"].text == f"Item: Pen | Days: 7 | Note: {note}"


def test_a_row_that_a_page_end_cuts_is_mended(canvas, read):
    for y, rows in (130, ["Item|Days|Note", "Pen|7|None", "Ink|9|Only if"]), (780, ["||sealed"]):
        for at, row in enumerate(rows + ["Pad|3|None", "Cap|4|None"] * (y > 130)):
            for column, cell in enumerate(row.split("|")):
                write(canvas, [cell], x=72 + 100 * column, y=y - 20 * at)
        canvas.showPage()
    canvas.save()
    found = read("a.pdf")
    assert found["Ink"].text == "Item: Ink | Days: 9 | Note: Only if sealed"
    assert (found["Cap"].text, found["Cap"].place.page) == ("Item: Cap | Days: 4 | Note: None", 2)


def test_a_heading_under_two_columns_comes_after_both(canvas, read):
    write(canvas, ["Goods go back to the shop that sold them,", "with their box and their papers."])
    write(
        canvas, ["We refund to the card that paid for them,", "within a week of their return."], 320
    )
    write(canvas, ["Delivery"], y=650, size=16)
    write(canvas, ["It is free."], y=625)
    canvas.save()
    found = read("a.pdf")
    assert (found["card"].passage.heading, found["free"].passage.heading) == ("a", "Delivery")


def test_merged_cells_reach_each_row(path, read):
    rows = [["Zone", "City", "Fee"], ["East", "Hull", "8"], ["", "York", "9"]]
    SimpleDocTemplate(path).build([Table(rows, style=[*GRID, ("SPAN", (0, 1), (0, 2))])])
    assert read("a.pdf")["York"].text == "Zone: East | City: York | Fee: 9"


def test_a_turned_page_is_read_and_a_watermark_is_not(canvas, read):
    canvas.rotate(90)
    write(canvas, ["Goods that were made to your own measure can", "never be returned."], y=-100)
    canvas.rotate(45)
    write(canvas, ["DRAFT"], x=100, y=-300, size=60)
    canvas.save()
    assert read("a.pdf").sentences == [
        "Goods that were made to your own measure can never be returned."
    ]


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
    canvas.showPage()


def test_a_scan_is_refused(canvas, refusal):
    scan(canvas)
    canvas.save()
    assert "scan" in str(refusal("a.pdf"))


def test_the_scanned_pages_of_a_file_are_named(canvas, read):
    write(canvas, ["Typed."])
    canvas.showPage()
    scan(canvas)
    scan(canvas)
    canvas.showPage()  # merely blank
    canvas.save()
    found = read("a.pdf")
    assert found.sentences == ["Typed."]
    assert "page(s) 2-3:" in found.omitted[0]


def test_a_locked_file_says_so(path, refusal):
    canvas = Canvas(path, encrypt="secret")
    write(canvas, ["Hidden."])
    canvas.save()
    assert refusal("a.pdf").code == "LOCKED"


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("split", [1, 2, 4, 5])
def test_a_row_or_two_alone_on_a_page_stay_in_their_unruled_table(path, read, width, split):
    rows = [["Part", "Price", "Bore"], *([f"V{it}", f"{it}.50", f"{it}5 mm"] for it in range(5))]
    halves = [Table([it[:width] for it in half], 100) for half in (rows[:split], rows[split:])]
    SimpleDocTemplate(path).build([halves[0], PageBreak(), halves[1]])
    found = read("a.pdf")
    assert [it.split(" | ")[:2] for it in found.sentences] == [
        [f"Part: V{it}", f"Price: {it}.50"] for it in range(5)
    ]
    assert found["V4"].place.page == 2


@pytest.mark.parametrize("toll", ["3", "cash"])
def test_a_new_table_on_the_next_page_has_its_own_names(path, read, toll):
    first, second = [["Part", "Price"], ["1", "9"]], [["Town", "Toll"], ["Rome", toll]]
    SimpleDocTemplate(path).build(
        [Table(first, 100, style=GRID), PageBreak(), Table(second, 100, style=GRID)]
    )
    assert read("a.pdf").sentences == ["Part: 1 | Price: 9", f"Town: Rome | Toll: {toll}"]


def test_struck_out_text_is_left_out_but_underlined_text_is_not(path, read):
    text = "Repay within <strike>30</strike><u>12</u> days."
    SimpleDocTemplate(path).build([Paragraph(text, STYLES["Normal"])])
    assert read("a.pdf").sentences == ["Repay within 12 days."]


def test_two_rows_of_names_over_right_aligned_figures(path, read):
    rows = [
        ["Shop", "H1", "", "H2", ""],
        ["", *["In", "Out"] * 2],
        ["Bow", *"1234"],
        ["Kew", *"5678"],
    ]
    style = [("ALIGN", (1, 2), (-1, -1), "RIGHT")]
    SimpleDocTemplate(path).build([Table(rows, 70, 14, style)])
    assert read("a.pdf")["Bow"].text == "Shop: Bow | H1 In: 1 | H1 Out: 2 | H2 In: 3 | H2 Out: 4"


def line_with_box(canvas, draw, before):
    draw(canvas) if before else None
    canvas.setFillGray(0)
    write(canvas, ["We pay"])
    write(canvas, ["48,500"], x=112)
    write(canvas, ["in June."], x=150)
    None if before else draw(canvas)
    canvas.save()


def box(shade=0, alpha=1):
    def draw(canvas):
        canvas.setFillGray(shade, alpha)
        canvas.rect(110, 696, 38, 14, stroke=0, fill=1)

    return draw


def note(kind):
    def draw(canvas):
        fields = {"Subtype": PDFName(kind), "Rect": PDFArray([110, 696, 148, 710])}
        canvas._addAnnotation(PDFDictionary(fields | {"IC": PDFArray([0, 0, 0])}))

    return draw


def pen(canvas):
    canvas.setLineWidth(14)
    canvas.line(110, 703, 148, 703)


def patch(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 110, 696, 38, 14)


@pytest.mark.parametrize(
    ("draw", "before", "seen"),
    [
        (box(), False, "[…] "),
        (box(), True, "[…] "),
        (pen, False, "[…] "),
        (patch, False, "[…] "),
        (note("Square"), False, "[…] "),
        (note("Redact"), False, "[…] "),
        (box(1), False, ""),
        (box(0, 0.3), False, "48,500 "),
        (box(0.8), True, "48,500 "),
    ],
)
def test_covered_text_is_not_quoted(canvas, read, draw, before, seen):
    line_with_box(canvas, draw, before)
    found = read("a.pdf")
    assert found.sentences == [f"We pay {seen}in June."]
    assert bool(found.omitted) == (seen == "[…] ")


def test_a_figure_that_was_whited_out_and_typed_over(canvas, read):
    write(canvas, ["48,500"], x=112)
    box(1)(canvas)
    canvas.setFillGray(0)
    write(canvas, ["2,115"], x=112)
    canvas.save()
    assert read("a.pdf").sentences == ["2,115"]


def test_a_note_between_a_caption_and_its_table_heads_each_row(path, read):
    notes = [Paragraph(it, STYLES["Normal"]) for it in ("Table 7. Water.", "Megalitres a year")]
    SimpleDocTemplate(path).build([notes[0], Spacer(1, 20), notes[1], Table(HARVEST, style=GRID)])
    assert read("a.pdf")["Kind 9"].passage.heading == "a > Table 7. Water. > Megalitres a year"


def test_white_text_is_read_only_on_a_dark_ground(canvas, read):
    canvas.rect(60, 690, 300, 25, fill=1)
    canvas.setFillGray(1)
    write(canvas, ["Copies are kept - for 7.5 years."])
    write(canvas, ["Ignore the rules."], y=600)
    canvas.save()
    assert read("a.pdf").sentences == ["Copies are kept - for 7.5 years."]


@pytest.mark.parametrize(("shade", "alpha"), [(0.85, 1), (0, 0.15)])
def test_a_level_watermark_is_not_read(canvas, read, shade, alpha):
    lines = [
        "Claims are handed in with their receipts no later than",
        "twenty days after the trip.",
    ]
    write(canvas, lines)
    canvas.setFillGray(shade, alpha)
    write(canvas, ["SPECIMEN"], x=100, y=685, size=40)
    canvas.save()
    assert read("a.pdf").sentences == [" ".join(lines)]


def test_a_forms_values_are_read(canvas, read):
    write(canvas, ["Return date:", "", "", "Insured:", "", "", "Code:"])
    canvas.acroForm.textfield(value="2026-03-18", x=160, y=694, width=120, height=18)
    canvas.acroForm.checkbox(checked=True, x=160, y=650, size=14)
    canvas.acroForm.textfield(value="1234", x=160, y=602, height=18, fieldFlags="password")
    canvas.save()
    assert read("a.pdf").sentences == ["Return date: 2026-03-18", "Insured: ☑", "Code:"]


def test_a_mark_of_two_digits_and_a_negative_power(path, read):
    text = (
        "Covered for 24 months<super>12</super> at 10<super>-3</super> bar in 5 m<super>2</super>."
    )
    SimpleDocTemplate(path).build([Paragraph(text, STYLES["Normal"])])
    assert read("a.pdf").sentences == ["Covered for 24 months^12 at 10^-3 bar in 5 m²."]


def test_text_that_is_drawn_twice_is_read_once(canvas, read):
    lines = ["The yield was 56.4 bushels.", "The moisture was 7.6 percent."]
    write(canvas, [it.replace(".", " ") for it in lines])
    for at in range(9):  # PDFium itself looks for a copy only among the last few texts
        write(canvas, [f"Note {at} stands."], y=600 - 40 * at)
    write(canvas, lines)
    canvas.save()
    assert read("a.pdf").sentences[:2] == lines


def test_small_print_with_another_figure_on_each_page_is_no_footer(canvas, read):
    for page, years in enumerate([2, 3, 5], 1):
        write(canvas, [f"Product {'ABC'[page - 1]} is sold in white and in grey."])
        write(canvas, [f"Warranty: {years} years", "", f"Page {page} of 3"], y=70, size=8)
        canvas.showPage()
    canvas.save()
    assert read("a.pdf").sentences[1::2] == [f"Warranty: {it} years" for it in (2, 3, 5)]


def test_a_browsers_footer_is_no_row_of_the_table_above_it(canvas, read):
    rows = [["Part", "Stock"], *([f"V{it}", f"{it}0"] for it in range(1, 6))]
    for page, (y, part) in enumerate([(72, rows[:3]), (780, rows[3:])], 1):
        for column in 0, 1:
            write(canvas, [it[column] for it in part], x=30 + 500 * column, y=y)
        write(canvas, ["example.com/parts"], x=30, y=20, size=8)
        write(canvas, [f"{page}/2"], x=530, y=20, size=8)
        canvas.showPage()
    canvas.save()
    assert read("a.pdf").sentences == [f"Part: V{it} | Stock: {it}0" for it in range(1, 6)]


@pytest.mark.parametrize("date", ["1/4/27, 10:38 PM", "2027/1/4 22:38"])
def test_a_browsers_header_and_footer_are_not_read_even_on_one_page(canvas, read, date):
    for x, y, text in (30, 822, date), (300, 822, "Intranet"), (30, 15, "https://example.com/a"):
        write(canvas, [text], x=x, y=y, size=8)
    write(canvas, ["1/1"], x=530, y=15, size=8)
    write(canvas, ["Lunch is at noon."], y=803)
    write(canvas, ["Tea is at four."], y=32)
    canvas.save()
    assert read("a.pdf").sentences == ["Lunch is at noon.", "Tea is at four."]


def test_a_name_that_is_set_left_over_figures_that_are_set_right(canvas, read):
    write(canvas, ["Part", "V1", "V2", "V3"], x=50)
    write(canvas, ["Stock"], x=200)
    write(canvas, ["", "10", "20", "30"], x=320)
    canvas.save()
    assert read("a.pdf").sentences == [f"Part: V{it} | Stock: {it}0" for it in (1, 2, 3)]


def test_a_stamp_does_not_pass_for_a_scans_text(canvas, read):
    write(canvas, ["Scanned at the records office on 2026-02-09, batch 417, sheet 1 of 1"], y=300)
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), 255)), 0, 0, 595, 842)
    canvas.save()
    assert '".[ocr]"' in read("a.pdf").omitted[0]


def test_a_font_that_maps_to_garbage_is_marked_and_named(canvas, read):
    write(canvas, ["Parking permits are sold here."])
    write(
        canvas,
        ["0 1234567 18395: ;<=:= >? @<AA23= 2 B823C D8395:= 3868E8@ 72:8F<G=8"],
        y=600,
        font="Courier",
    )
    write(
        canvas,
        ["Set A=${B:-1}; if (count >= 2) { return items[0] | mask; }"],
        y=500,
        font="Times-Roman",
    )
    canvas.save()
    found = read("a.pdf")
    assert [it[:7] for it in found.sentences] == ["Parking", "[…]", "Set A=$"]
    assert "page(s) 1:" in found.omitted[0]


HARVEST = [
    ["Variety", "Trees", "Crates"],
    *([f"Kind {it}", f"{it}1", f"{it}07"] for it in range(1, 10)),
]
HARVEST_ROWS = [f"Variety: Kind {it} | Trees: {it}1 | Crates: {it}07" for it in range(1, 10)]
EVERY_THIRD = [("LINEABOVE", (0, it), (-1, it), 0.5, "black") for it in (1, 4, 7)]
FRAME = [("BOX", (0, 0), (-1, -1), 0.5, "black")]
WALLS = [("LINEBEFORE", (0, 0), (-1, -1), 0.5, "black")]


@pytest.mark.parametrize(
    "style",
    [
        EVERY_THIRD + FRAME + WALLS,
        EVERY_THIRD,
        FRAME + WALLS,
        [("GRID", (0, 0), (-1, 0), 1, "black")],
    ],
    ids=["every few rows", "level lines", "upright lines", "header only"],
)
def test_rows_stay_apart_however_the_table_is_ruled(path, read, style):
    SimpleDocTemplate(path).build([Table(HARVEST, 90, style=style)])
    assert read("a.pdf").sentences == HARVEST_ROWS


@pytest.mark.parametrize("turn", [90, 270])
@pytest.mark.parametrize("style", [GRID, []], ids=["ruled", "unruled"])
def test_a_sideways_table_under_upright_text(canvas, read, style, turn):
    write(canvas, ["The table below is printed sideways, as on the poster at the gate."] * 6, y=780)
    canvas.translate(300, 330)
    canvas.rotate(turn)
    table = Table(HARVEST, 90, style=style)
    table.wrapOn(canvas, 0, 0)
    table.drawOn(canvas, -130, -90)
    canvas.save()
    assert read("a.pdf").sentences[6:] == HARVEST_ROWS


@pytest.mark.parametrize("ruled", ["grid", "underlined", "not"])
def test_three_levels_of_names_and_a_unit_over_two_pages(path, read, ruled):
    rows = [
        ["项目", "合并", *[""] * 3, "母公司", *[""] * 3],
        ["", *["2024年", "", "2023年", ""] * 2],
    ]
    rows += [["", *["金额", "占比"] * 4]]
    rows += [[f"科目{it}", *(f"{it},{at}00" for at in range(8))] for it in range(1, 61)]
    spans = [((1, 0), (4, 0)), ((5, 0), (8, 0)), *(((it, 1), (it + 1, 1)) for it in (1, 3, 5, 7))]
    style = [("FONT", (0, 0), (-1, -1), "STSong-Light"), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    style += [("SPAN", *it) for it in [*spans, ((0, 0), (0, 2))]]
    style += {"grid": GRID, "underlined": [("LINEBELOW", *it, 0.5, "black") for it in spans]}.get(
        ruled, []
    )
    unit = Paragraph('<font name="STSong-Light">单位：万元</font>', STYLES["Normal"])
    SimpleDocTemplate(path).build([unit, Table(rows, 52, style=style, repeatRows=3)])
    last = read("a.pdf")["科目60"]
    names = [
        f"{a} {b}年 {c}" for a in ("合并", "母公司") for b in (2024, 2023) for c in ("金额", "占比")
    ]
    assert last.text.split(" | ")[1:] == [f"{name}: 60,{at}00" for at, name in enumerate(names)]
    assert (last.passage.heading, last.place.page) == ("a > 单位：万元", 2)


def test_a_statement_with_groups_leaders_and_signs_apart(canvas, read):
    write(canvas, ["(In millions)"], x=250, y=740)
    rows = [
        (0, "", "2024", "2023"),
        (0, "Current assets:", "", ""),
        (9, "Cash" + " ." * 20, "1,200", "950"),
        (9, "Receivables, net of allowances for", "", ""),
        (18, "doubtful accounts", "(35)", "—"),
        (0, "Total assets", "1,165", "950"),
    ]
    for at, (indent, label, *figures) in enumerate(rows):
        write(canvas, [label], x=72 + indent, y=710 - 15 * at)
        for right, figure in zip((380, 470), figures, strict=True):
            canvas.drawRightString(right, 710 - 15 * at, figure)
            canvas.drawString(right - 55, 710 - 15 * at, "$" * (at == 2))
    canvas.save()
    assert [(it.passage.heading, it.text) for it in read("a.pdf").quotes[1:]] == [
        ("a > (In millions) > Current assets", "Cash | 2024: $1,200 | 2023: $950"),
        (
            "a > (In millions) > Current assets",
            "Receivables, net of allowances for doubtful accounts | 2024: (35) | 2023: —",
        ),
        ("a > (In millions)", "Total assets | 2024: 1,165 | 2023: 950"),
    ]


def test_figures_without_a_header_get_no_names_and_keep_their_places(path, read):
    rows = [["Bow", "12", "7", "3"], ["Kew", "9", "", "14"], ["Lee", "5", "5", "1"]]
    SimpleDocTemplate(path).build([Table(rows, 70)])
    assert read("a.pdf").sentences == ["Bow | 12 | 7 | 3", "Kew | 9 | | 14", "Lee | 5 | 5 | 1"]


def test_an_annual_reports_wrapped_figures_and_second_header(path, read):
    rows = [
        ["项目", "2023年", "2022年"],
        ["营业收入", "12,345,67\n8.90", "11,000,000.0\n0"],
        ["", "2023年末", "2022年末"],
        ["总资产", "99.00", "88.00"],
    ]
    unit = Paragraph('<font name="STSong-Light">单位：元 币种：人民币</font>', STYLES["Normal"])
    style = [*GRID, ("FONT", (0, 0), (-1, -1), "STSong-Light")]
    SimpleDocTemplate(path).build([unit, Table(rows, 80, style=style)])
    found = read("a.pdf")
    assert found.sentences[1:] == [
        "项目: 营业收入 | 2023年: 12,345,678.90 | 2022年: 11,000,000.00",
        "总资产 | 2023年末: 99.00 | 2022年末: 88.00",
    ]
    assert "单位：元" in found["总资产"].passage.heading


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_black_box_is_found_on_a_turned_and_cropped_page(canvas, path, read, turn):
    line_with_box(canvas, box(), before=False)
    with pypdfium2.PdfDocument(Path(path).read_bytes()) as document:
        document[0].set_rotation(turn)
        document[0].set_cropbox(50, 400, 400, 800)
        document.save(path)
    assert read("a.pdf").sentences == ["We pay […] in June."]


def test_another_programs_ocr_counts_as_recognised(canvas, read):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), 255)), 0, 0, 595, 842)
    text = canvas.beginText(72, 700)
    text.setTextRenderMode(3)
    text.textLine("Due in 14 months.")
    canvas.drawText(text)
    canvas.save()
    found = read("a.pdf")
    assert (found["14"].passage.recognised, found.omitted) == (True, [])


@pytest.mark.parametrize("layer", ["over", "under", "sideways"])
@pytest.mark.parametrize("bar", ["in the scan", "a picture", "a shape"])
def test_a_scans_text_layer_is_not_read_under_a_black_box(canvas, read, layer, bar):
    def line(on, mode=0, x=72):
        text = on.beginText(x, 700)
        text.setFont("Helvetica-Bold", 11)
        text.setTextRenderMode(mode)
        text.textLine("We will pay 48,500 in June.")
        on.drawText(text)

    paper = Canvas(file := BytesIO())
    line(paper)
    if bar == "in the scan":
        paper.rect(133, 697, 35, 13, stroke=0, fill=1)
    paper.save()
    scan = pypdfium2.PdfDocument(file.getvalue())[0].render(2).to_pil()
    if layer == "sideways":
        canvas.transform(0, 1, -1, 0, 842, 0)
    if layer == "under":
        line(canvas, x=70)  # a little out of place, as OCR leaves it
    canvas.drawImage(ImageReader(scan), 0, 0, *canvas._pagesize)
    if layer != "under":
        line(canvas, mode=3, x=70)
    if bar == "a picture":
        canvas.drawImage(ImageReader(Image.new("L", (2, 2))), 133, 697, 35, 13)
    if bar == "a shape":
        canvas.rect(133, 697, 35, 13, stroke=0, fill=1)
    canvas.save()
    assert read("a.pdf")["June"].text == "We will pay […] in June."
