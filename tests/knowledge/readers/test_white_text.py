"""Text in the colour of its ground is not quoted, and white text on any other ground is."""

import docx
import pytest
import xlsxwriter
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.knowledge.readers.old_office import doc, sprm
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
