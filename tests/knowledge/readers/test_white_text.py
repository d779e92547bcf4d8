"""Text in the colour of its ground is not quoted, and white text on any other ground is."""

from struct import pack

import docx
import pptx
import pytest
import xlsxwriter
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE

from tests.knowledge.readers.old_office import box, doc, options, ppt, sprm
from tests.knowledge.readers.test_more_formats import ENDS_ROW, IN_TABLE, opendocument

WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'


def paragraph(look=WHITE, own="", more=""):
    run = f"<w:r><w:rPr>{look}</w:rPr><w:t>Pay 90.</w:t></w:r>"
    return f"<w:p><w:pPr>{own}</w:pPr>{run}{more}</w:p>"


def table(cell="", own=""):
    row = f"<w:tr><w:tc><w:tcPr>{cell}</w:tcPr>{paragraph()}</w:tc></w:tr>"
    return f"<w:tbl><w:tblPr>{own}</w:tblPr>{row}</w:tbl>"


@pytest.mark.parametrize(
    ("body", "seen"),
    [
        (paragraph(), False),
        (paragraph('<w:color w:val="FEFEFA"/>'), False),
        (paragraph('<w:rStyle w:val="Ghost"/>'), False),
        (paragraph(own='<w:shd w:val="clear" w:fill="auto"/>'), False),
        (table(own='<w:tblStyle w:val="TableGrid"/>'), False),
        (paragraph(WHITE + NAVY), True),
        (paragraph(WHITE + '<w:highlight w:val="red"/>'), True),
        (paragraph(WHITE + "<w:outline/>"), True),
        (paragraph(own=NAVY), True),
        (paragraph(more='<w:r><w:drawing><w:anchor behindDoc="1"/></w:drawing></w:r>'), True),
        (
            f"<w:p><w:r><w:pict><w:txbxContent>{paragraph()}</w:txbxContent></w:pict></w:r></w:p>",
            True,
        ),
        (table(cell=NAVY), True),
        (table(own='<w:tblStyle w:val="DarkList"/>'), True),
    ],
    ids=lambda it: it if isinstance(it, bool) else "",
)
def test_docx(read, tmp_path, body, seen):
    document = docx.Document()
    document.styles.add_style("Ghost", 2).font.color.rgb = docx.shared.RGBColor(255, 255, 255)
    document.add_paragraph("Pay 7.")
    document.element.body.insert(-1, parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>")[0])
    document.save(tmp_path / "a.docx")
    found = read("a.docx")
    assert found.sentences == ["Pay 7.", *["Pay 90."] * seen]
    assert ["white text" in it for it in found.omitted] == [True] * (not seen)


ON_NAVY = b"\x0a" + bytes.fromhex("000000ff000080000000")
DOC = [
    ("Pay 7",),
    ("00", sprm(0x6870, b"\xff\xff\xff\0")),
    ("5.\r",),
    ("Banner.\r", sprm(0x2A42, b"\x08"), sprm(0xC64D, ON_NAVY)),
    ("Cell.\x07", sprm(0x2A42, b"\x08"), IN_TABLE),
    ("\x07", b"", ENDS_ROW + sprm(0xD608, b"\6\0\1\0\0\xe8\3") + sprm(0xD612, ON_NAVY)),
]
RTF = (
    r"{\rtf1{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}Pay 7{\cf1 00}5.\par"
    r"\pard\cbpat2{\cf1 Banner.}\par\pard\trowd\clcbpat2\cellx900\intbl{\cf1 Cell.}\cell\row\pard}"
)
ODT = (
    '<p>Pay 7<span style-name="w">00</span>5.</p><p style-name="b">Banner.</p><table><table-row>'
    '<table-cell style-name="c"><p><span style-name="w">Cell.</span></p></table-cell>'
    "</table-row></table>",
    '<style family="text" name="w"><text-properties color="#ffffff"/></style>'
    '<style family="paragraph" name="b"><paragraph-properties background-color="#000080"/>'
    '<text-properties color="#ffffff"/></style><style family="table-cell" name="c">'
    '<table-cell-properties background-color="#000080"/></style>',
)


@pytest.mark.parametrize("suffix", ["doc", "rtf", "odt"])
def test_the_other_word_processors(read, suffix):
    content = {"doc": doc(DOC), "rtf": RTF, "odt": opendocument("text", *ODT)}[suffix]
    found = read(f"a.{suffix}", content)
    assert found.sentences == ["Pay 7 5.", "Banner.", "Cell."]
    assert "white text" in found.omitted[0]


def paint(fill):
    fill.solid()
    fill.fore_color.rgb = RGBColor(0, 0, 128)


def band(slide, top=0):
    return slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, 0, top, 900, 900)


def band_on_master(slide):
    slide.slide_layout.slide_master.shapes.element.append(band(slide).element)


def paint_layouts_title(slide):
    paint(slide.slide_layout.placeholders[0].fill)


@pytest.mark.parametrize(
    ("change", "seen"),
    [
        (lambda slide: None, False),
        (lambda slide: band(slide, top=5000), False),
        (band, True),
        (band_on_master, True),
        (paint_layouts_title, True),
        (lambda slide: paint(slide.shapes.title.fill), True),
        (lambda slide: paint(slide.background.fill), True),
        (lambda slide: paint(slide.slide_layout.slide_master.background.fill), True),
        (lambda slide: slide.background.fill.gradient(), True),
    ],
)
def test_pptx(read, tmp_path, change, seen):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.placeholders[1].text = "Pay 7."
    title = slide.shapes.title
    title.text, title.left, title.top, title.width, title.height = "Fees", 0, 0, 900, 900
    title.text_frame.paragraphs[0].runs[0].font.color.theme_color = MSO_THEME_COLOR.BACKGROUND_1
    change(slide)
    deck.save(tmp_path / "a.pptx")
    found = read("a.pptx")
    assert found["Pay"].passage.heading == ("Fees" if seen else "a")
    assert ["white text" in it for it in found.omitted] == [True] * (not seen)


def white_ppt():
    white = pack("<IHI", 8, 0, 0) + pack("<2I4s", 8, 0x40000, b"\xff\xff\xff\xfe")
    clear, navy = options({0x1BF: 0x100000}), options({0x181: 0x800000})
    boxes = [box("Pay 90.", 4, 0, white, clear), box("Banner.", 4, 500, white, navy)]
    return ppt([(boxes, "", False)])


def white_odp():
    frames = "".join(
        f'<frame style-name="{name}" y="{top}cm" width="1cm" height="1cm">'
        f'<text-box><p style-name="w">{text}</p></text-box></frame>'
        for name, top, text in [("clear", 0, "Pay 90."), ("navy", 5, "Banner.")]
    )
    styles = (
        '<style family="paragraph" name="w"><text-properties color="#ffffff"/></style>'
        '<style family="graphic" name="clear"><graphic-properties fill="none"/></style>'
        '<style family="graphic" name="navy">'
        '<graphic-properties fill="solid" fill-color="#000080"/></style>'
    )
    return opendocument("presentation", f"<page>{frames}</page>", styles)


@pytest.mark.parametrize(("name", "content"), [("a.ppt", white_ppt), ("a.odp", white_odp)])
def test_the_other_slides(read, name, content):
    found = read(name, content())
    assert found.sentences == ["Banner."]
    assert "white text" in found.omitted[0]


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("<p class=w>{}</p>", False),
        ('<p style="COLOR: rgb(255, 255, 255) !important"><b>{}</b></p>', False),
        ("<font color=White>{}</font>", False),
        ("<div class=navy><p class=w style='background-color: #FFFFFF'>{}</p></div>", False),
        ("<link rel=stylesheet href=//fonts.example/css><p class=w>{}</p>", False),
        ("<div class=navy><p class=w>{}</p></div>", True),
        ("<div class=w><p class=navy>{}</p></div>", True),
        ("<div class=w><p style='color: var(--ink)'>{}</p></div>", True),
        ("<p class=w><a href=a>{}</a></p>", True),
        ("<p class=w style='background: #fff url(a.png)'>{}</p>", True),
        ("<div style='position: relative'><p class=w>{}</p></div>", True),
        ("<p class=w style='text-shadow: 0 0 2px black'>{}</p>", True),
        ("<link rel=stylesheet href=missing.css><p class=w>{}</p>", True),
        ("<style>video {{ z-index: -1 }}</style><p class=w>{}</p>", True),
        ("<table><tr bgcolor=navy><td class=w>{}<td></table>", True),
        ("<table><tr><td class=w>{}<td></table>", False),
    ],
)
def test_html(read, markup, seen):
    sheet = "<style>.w { color: #FFF } .navy { background: navy }</style>"
    found = read("a.html", f"{sheet}<p>Pay 7.</p>{markup.format('Pay 90.')}")
    assert found.sentences == ["Pay 7.", *["Pay 90."] * seen]
    assert ["white text" in it for it in found.omitted] == [True] * (not seen)


def test_a_pages_main_part_stands_on_the_ground_around_it(read):
    page = "<body style='background: #111; color: #fff'><main>Pay 7.</main>"
    assert read("a.html", page).sentences == ["Pay 7."]


def test_black_on_black_in_a_page_is_marked(read):
    page = "<p>Pay 7<span style='color: black; background: #000'>00</span>5."
    assert read("a.html", page).sentences == ["Pay 7[…]5."]


def test_xlsx(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet, white = book.add_worksheet(), book.add_format({"font_color": "white"})
        navy = book.add_format({"font_color": "white", "bg_color": "navy"})
        sheet.write_row(0, 0, ["Item", "Cost", "Price"], navy)
        sheet.write("A2", "Oak")
        sheet.write_row(1, 1, [317, 540], white)
        sheet.conditional_format("C2", {"type": "no_blanks", "format": navy})
    found = read("a.xlsx")
    assert found.sentences == ["Item: Oak | Price: 540"]
    assert "white text" in found.omitted[0]


def test_xls(read, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for column, (name, value, look) in enumerate(
        [
            ("Item", "Oak", ""),
            ("Cost", 317, "font: colour white"),
            ("Price", 540, "pattern: pattern solid, fore_colour black"),
        ]
    ):
        navy = xlwt.easyxf("font: colour white; pattern: pattern solid, fore_colour dark_blue")
        sheet.write(0, column, name, navy)
        sheet.write(1, column, value, xlwt.easyxf(look))
    book.save(tmp_path / "a.xls")
    assert read("a.xls").sentences == ["Item: Oak | Price: […]"]
