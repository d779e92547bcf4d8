"""Text in the colour of its ground is not quoted, and white text on any other ground is."""

from io import BytesIO
from struct import pack

import docx
import pptx
import pytest
import xlsxwriter
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE

from tests.knowledge.readers.old_office import box, doc, options, ppt, record, sprm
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
        (paragraph(WHITE + "<w:textOutline><w:solidFill/></w:textOutline>"), True),
        (paragraph(WHITE + "<w:textOutline><w:noFill/></w:textOutline>"), False),
        (table().replace("<w:tr>", f"<w:tr><w:tblPrEx>{NAVY}</w:tblPrEx>"), True),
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


def turned_band(slide):
    band(slide, top=1000).rotation = 45


def thick_line(slide):
    slide.shapes.add_connector(1, 0, 5000, 900, 5000).line.width = 900_000


def paint_layouts_title(slide):
    paint(slide.slide_layout.placeholders[0].fill)


@pytest.mark.parametrize(
    ("change", "seen"),
    [
        (lambda slide: None, False),
        (lambda slide: band(slide, top=5000), False),
        (band, True),
        (band_on_master, True),
        (turned_band, True),
        (thick_line, True),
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


def white_odp(more=""):
    frames = "".join(
        f'<frame style-name="{name}" y="{top}cm" width="1cm" height="1cm">'
        f'<text-box><p style-name="w">{text}</p></text-box></frame>'
        for name, top, text in [("clear", 0, "Pay 90."), ("navy", 5, "Banner.")]
    )
    styles = (
        '<style family="paragraph" name="w"><text-properties color="#ffffff"/></style>'
        '<style family="graphic" name="clear"><graphic-properties fill="none"/></style>'
        '<style family="graphic" name="line"><graphic-properties fill="none" stroke-width="2cm"/>'
        '</style><style family="graphic" name="navy">'
        '<graphic-properties fill="solid" fill-color="#000080"/></style>'
    )
    return opendocument("presentation", f"<page>{frames}{more}</page>", styles)


@pytest.mark.parametrize(("name", "content"), [("a.ppt", white_ppt), ("a.odp", white_odp)])
def test_the_other_slides(read, name, content):
    found = read(name, content())
    assert found.sentences == ["Banner."]
    assert "white text" in found.omitted[0]


@pytest.mark.parametrize("more", ['style-name="navy" transform="rotate(1)"', 'style-name="line"'])
def test_a_turned_or_thick_shape_may_lie_anywhere(read, more):
    shape = f'<rect {more} x="9cm" width="1cm" height="1cm"/>'
    assert read("a.odp", white_odp(shape)).sentences == ["Pay 90.", "Banner."]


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
        ("<p class=w style='box-shadow: inset 0 0 0 9em navy'>{}</p>", True),
        ("<p class=w style='-webkit-text-stroke-width: 1px'>{}</p>", True),
        ("<p class=w style='margin-top: -9em'>{}</p>", True),
        ("<p class=w style='margin-top: 9em; text-transform: capitalize'>{}</p>", False),
        (r"<style>.md\:b {{ background: navy }}</style><p class='md:b w'>{}</p>", True),
        ("<style>div {{ background: navy; b {{ color: #fff }} }}</style><div><b>{}</b>", True),
        ("<link rel=stylesheet href=missing.css><p class=w>{}</p>", True),
        ("<style>video {{ z-index: -1 }}</style><p class=w>{}</p>", True),
        ("<p class=w style='grid-area: 1/1'>{}</p>", True),
        ("<script src=tailwindcss.js></script><p class=w>{}</p>", True),
        ("<style>@container (width > 0) {{ p {{ background: red }} }}</style><p class=w>{}", True),
        ("<table><col class=navy><tr><td class=w>{}<td></table>", True),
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


def test_each_part_of_a_cell_has_its_own_colour(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        red, white = (book.add_format({"font_color": it}) for it in ("red", "white"))
        book.add_worksheet().write_rich_string("A1", red, "Pay 7", white, "00", red, "5.", white)
    found = read("a.xlsx")
    assert found.sentences == ["Pay 7 5."]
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


WATERMARK = "PowerPlusWaterMarkObject1"


def docx_with_header(name):
    document, saved = docx.Document(), BytesIO()
    shape = f'<w:pict {nsdecls("w")}><w:shape id="{name}" style="z-index:-5"/></w:pict>'
    document.sections[0].header.paragraphs[0].add_run().element.append(parse_xml(shape))
    document.add_paragraph("Pay 7.")
    document.element.body.insert(-1, parse_xml(f"<w:b {nsdecls('w')}>{paragraph()}</w:b>")[0])
    document.save(saved)
    return saved.getvalue()


def rtf_with(shapes):
    return r"{\rtf1{\colortbl;\red255\green255\blue255;}" + shapes + r"Pay 7.\par\cf1 Pay 90.}"


def rtf_shape(name="", behind=r"{\sp{\sn fBehindDocument}{\sv 1}}"):
    return r"{\shp{\*\shpinst" + behind + r"{\sp{\sn wzName}{\sv " + name + "}}}}"


def doc_with(tables):
    return doc([("Pay 7.\r",), ("Pay 90.\r", sprm(0x2A42, b"\x08"))], tables=tables)


def doc_with_header(name):
    return doc_with({41: pack("<28xH4x", 0x4000), 50: name.encode("utf-16-le")})


def odt_with_header(name):
    common = (
        '<s><automatic-styles><style family="graphic" name="b"><g run-through="background"/>'
        f'</style></automatic-styles><header><frame name="{name}" style-name="b"/></header></s>'
    )
    body = '<p>Pay 7.</p><p><span style-name="w">Pay 90.</span></p>'
    return opendocument("text", body, ODT[1], **{"styles.xml": common})


@pytest.mark.parametrize("name", ["Cover", WATERMARK])
@pytest.mark.parametrize(
    ("suffix", "with_header"),
    [
        ("docx", docx_with_header),
        ("doc", doc_with_header),
        ("odt", odt_with_header),
        ("rtf", lambda name: rtf_with(r"{\header" + rtf_shape(name) + "}")),
    ],
)
def test_a_headers_picture_is_a_ground_but_a_watermark_is_not(read, suffix, with_header, name):
    found = read(f"a.{suffix}", with_header(name))
    assert found.sentences == ["Pay 7.", *["Pay 90."] * (name != WATERMARK)]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("rtf", rtf_with(rtf_shape())),
        ("rtf", rtf_with(rtf_shape(behind=r"\shpfblwtxt1 "))),
        ("rtf", rtf_with(r"{\*\background" + rtf_shape(behind="") + "}")),
        ("doc", doc_with({50: record(0xF00A, pack("<2I", 1, 0xE00)) + options({0x181: 128})})),
    ],
    ids=["behind", "below", "rtf page", "doc page"],
)
def test_a_shape_behind_the_text_or_a_pages_colour_is_a_ground(read, suffix, content):
    assert read(f"a.{suffix}", content).sentences == ["Pay 7.", "Pay 90."]


def test_a_sheets_background_picture_is_a_ground(read, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "b.png")
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.set_background(str(tmp_path / "b.png"))
        sheet.write("C3", "Pay 90.", book.add_format({"font_color": "white"}))
    assert read("a.xlsx").sentences == ["Pay 90."]
