import re
from io import BytesIO

import docx
import pptx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

W = nsdecls("w") + ' xmlns:mc="urn:mc"'


@pytest.fixture
def document():
    return docx.Document()


@pytest.fixture
def saved(read, tmp_path):
    def saved(file, name="a.docx"):
        file.save(tmp_path / name)
        return read(name)

    return saved


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def add(document, inner):
    document.element.body.insert(-1, parse_xml(f"<w:p {W}>{inner}</w:p>"))


def picture():
    file = BytesIO()
    Image.new("RGB", (8, 8)).save(file, "png")
    return file


def test_word_headings_lists_and_pages(document, saved):
    document.add_heading("Refunds", 1)
    document.add_paragraph().add_run("Custom goods").bold = True
    document.add_paragraph("Bring these:")
    document.add_paragraph("Receipt", "List Number")
    document.add_paragraph("Box", "List Number")
    document.add_page_break()
    document.add_heading("Delivery", 1)
    document.add_paragraph("By post", "List Bullet")
    assert [(it.heading, it.text, it.place.page) for it in saved(document).passages] == [
        ("Refunds > Custom goods", "Bring these:\n1. Receipt\n2. Box", 1),
        ("Delivery", "- By post", 2),
    ]


def test_word_gives_no_page_that_it_cannot_know(document, saved):
    for number in range(200):
        document.add_paragraph(f"Rule {number} is this.")
    assert saved(document)["Rule 199"].place.page is None


def test_word_draws_automatic_article_numbers(document, saved):
    numbering = document.part.numbering_part.element
    level = '<w:numFmt w:val="chineseCountingThousand"/><w:lvlText w:val="第%1条"/>'
    design = f'<w:lvl w:ilvl="0"><w:start w:val="11"/>{level}</w:lvl>'
    numbering.append(parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{design}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for text in ("年假十天。", "病假五天。"):
        add(document, f'<w:pPr><w:numPr><w:numId w:val="90"/></w:numPr></w:pPr>{run(text)}')
    assert saved(document)["病假"].passage.heading == "第十二条"


def test_only_the_accepted_text_is_policy(document, saved):
    deleted = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
    unseen = (
        run("9", "<w:strike/>") + run("8", "<w:vanish/>") + f"<w:moveFrom>{run(5)}</w:moveFrom>"
    )
    add(document, f"{run('期限')}{deleted}{unseen}<w:ins>{run(7)}</w:ins>{run('天。')}")
    document.add_comment(document.paragraphs[0].runs[0], "改成15天？")
    document.sections[0].header.add_paragraph("内部资料")
    assert saved(document).sentences == ["期限7天。"]


def test_text_boxes_content_controls_and_footnotes(document, saved):
    note = f'<w:footnote w:id="2"><w:p>{run("Not on Sundays.")}</w:p></w:footnote>'
    notes = f"<w:footnotes {W}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    control = f"<w:sdt><w:sdtContent>{run('We ship daily')}</w:sdtContent></w:sdt>"
    add(document, f'{control}<w:r><w:footnoteReference w:id="2"/></w:r>')
    add(document, f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")
    assert saved(document).sentences == ["We ship daily[^1]", "[^1]: Not on Sundays.", "In a box."]


def test_word_tables_with_merged_cells(document, saved):
    table = document.add_table(0, 3)
    for row in (["地区", "城市", "运费"], ["华东", "上海", "8"], ["", "杭州", "9"]):
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert saved(document)["杭州"].text == "地区: 华东 | 城市: 杭州 | 运费: 9"


def test_a_word_file_of_pictures_is_reported(document, refusal, tmp_path):
    document.add_picture(picture())
    document.save(tmp_path / "a.docx")
    assert "OCR" in str(refusal("a.docx"))


def test_slides(saved):
    deck = pptx.Presentation()
    first, hidden, scan, last = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(4))
    first.shapes.title.text = "Refunds"
    first.placeholders[1].text = "Within a week"
    first.notes_slide.notes_text_frame.text = "Mention the fee."
    hidden.shapes.title.text = "Draft"
    hidden.element.set("show", "0")
    scan.shapes.add_picture(picture(), 0, 0)
    last.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped."
    table = last.shapes.add_table(2, 2, 0, 10, 99, 99).table
    for cell, text in zip(table.iter_cells(), ["Zone", "Fee", "East", "8"], strict=True):
        cell.text = text
    data = CategoryChartData(number_format="0%")
    data.categories = ["May"]
    data.add_series("Returns", [0.07])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 20, 99, 99, data)
    found = saved(deck, "a.pptx")
    assert [(it.text, it.place.page) for it in found.quotes] == [
        ("- Within a week", 1),
        ("Grouped.", 4),
        ("Zone: East | Fee: 8", 4),
        ("May | Returns: 7%", 4),
    ]
    assert found["week"].passage.heading == "Refunds"
    assert "slide(s) 3 hold only pictures" in found.omitted[0]
    assert "hidden slide(s) 2" in found.omitted[1]


def sym(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def field(instruction, form="", result=""):
    start = f'<w:r><w:fldChar w:fldCharType="begin">{form}</w:fldChar></w:r>'
    middle = result and f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}'
    end = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    return f"{start}<w:r><w:instrText>{instruction}</w:instrText></w:r>{middle}{end}"


def math(tag, **parts):
    inner = "".join(
        f"<m:{name}><m:r><m:t>{it}</m:t></m:r></m:{name}>" for name, it in parts.items()
    )
    return f'<m:oMath xmlns:m="urn:m"><m:{tag}>{inner}</m:{tag}></m:oMath>'


BOX = '<w:sdt><w:sdtPr><w:checkbox><w:checked w:val="{}"/></w:checkbox></w:sdtPr>{}</w:sdt>'
CHOICE = '<w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/>'


@pytest.mark.parametrize(
    ("inner", "seen"),
    [
        (sym("Symbol", "F0B1"), "±"),
        (run("\uf0b4", '<w:rFonts w:ascii="Symbol"/>'), "×"),
        (run("þ", '<w:rFonts w:ascii="Wingdings"/>'), "☑"),
        (sym("Wingdings 2", "00A3"), "☐"),
        (BOX.format(1, sym("Odd", "F001")), "☑"),
        (BOX.format(0, run("x")), "☐"),
        (field("FORMCHECKBOX", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), "☑"),
        (field("FORMDROPDOWN", f"<w:ffData><w:ddList>{CHOICE}</w:ddList></w:ffData>"), "B"),
        (field(r"EQ \o\ac(□,√)"), "☑"),
        (field("REF a", result="-"), "-"),
        (math("f", num="1", den="a+3"), " 1/(a+3)"),
        (math("sSup", e="2", sup="8"), " 2^8 "),
        (run("3", '<w:vertAlign w:val="superscript"/>'), "^3 "),
        (sym("Odd", "F041"), "[…]"),
        (field("DOCPROPERTY Price"), "[…]"),
        ("<w:r><w:object/></w:r>", "[…]"),
        (run("48", '<w:highlight w:val="black"/>'), "[…]"),
    ],
)
def test_nothing_between_two_figures_lets_them_fuse(document, saved, inner, seen):
    add(document, run("Take 25") + inner + run("7 now."))
    found = saved(document)
    assert found.sentences == [f"Take 25{seen}7 now."]
    assert bool(found.omitted) == (seen == "[…]")


@pytest.mark.parametrize("look", ["hidden", "strike"])
def test_what_a_style_hides_or_strikes_is_left_out(document, saved, look):
    for name, kind in ("Aside", 2), ("Draft", 1):
        setattr(document.styles.add_style(name, kind).font, look, True)
    document.styles.add_style("Derived", 2).base_style = document.styles["Aside"]
    document.add_paragraph("Pay 9").add_run(" or 7", "Derived")
    setattr(document.add_paragraph("Pay 5", "Draft").add_run("Ask.").font, look, False)
    assert saved(document).sentences == ["Pay 9", "Ask."]


def test_a_list_without_numbers_is_given_none(document, saved):
    for level in document.part.numbering_part.element.iterfind(".//{*}numFmt"):
        level.set(level.keys()[0], "none")
    for level in document.part.numbering_part.element.iterfind(".//{*}lvlText"):
        level.set(level.keys()[0], "%1")
    document.add_paragraph("Keys cost 15.", "List Number")
    assert saved(document).sentences == ["Keys cost 15."]


def test_a_chart_and_an_inner_document_are_read(document, saved):
    def attach(name, kind, content):
        part = Part(PackURI(f"/word/{name}"), "text/plain", content, document.part.package)
        return f'xmlns:r="urn:r" r:id="{document.part.relate_to(part, kind)}"'

    data = CategoryChartData()
    data.categories = ["North"]
    data.add_series("Parcels", [4180])
    chart = attach("c.xml", RELATIONSHIP_TYPE.CHART, data.xml_bytes(XL_CHART_TYPE.PIE))
    add(document, f"<w:r><w:drawing><mc:chart {chart}/></w:drawing></w:r>")
    chunk = attach("a.htm", RELATIONSHIP_TYPE.A_F_CHUNK, b"<p>Sent in 6 days.")
    document.element.body.insert(-1, parse_xml(f"<w:altChunk {W} {chunk}/>"))
    assert saved(document).sentences == ["North | Parcels: 4180", "Sent in 6 days."]


def test_a_slide_is_read_as_its_audience_sees_it(saved, read):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Terms"
    paragraph = slide.placeholders[1].text_frame.paragraphs[0]
    for text, look in (
        ("Up to 10", {}),
        ("3", {"baseline": "30000"}),
        (" 9", {"strike": "sngStrike"}),
    ):
        part = paragraph.add_run()
        part.text = text
        part.font._rPr.attrib.update(look)
    slide.shapes.add_textbox(-9000, 0, 100, 100).text = "Parked."
    slide.shapes.add_textbox(deck.slide_width, 0, 100, 100).text = "At the edge."
    hidden = slide.shapes.add_textbox(0, 0, 100, 100)
    hidden.text = "Hidden."
    hidden.element.find(".//{*}cNvPr").set("hidden", "1")
    slide.notes_slide.notes_text_frame.text = "Go to 19%."
    assert saved(deck, "a.pptx").sentences == ["- Up to 10^3"]
    assert read("a.pptx", include=["notes"])["19%"].passage.heading == "Terms > Speaker notes"


def test_nested_items_keep_their_indent_in_word(document, saved):
    document.add_paragraph("Bring these:")
    for text, style in ("Papers", ""), ("Visa", " 2"), ("Copy", " 3"), ("Keys", ""):
        document.add_paragraph(text, f"List Bullet{style}")
    text = "Bring these:\n- Papers\n    - Visa\n        - Copy\n- Keys"
    assert saved(document).passages[0].text == text


def test_items_under_one_that_is_a_heading_start_at_the_margin(document, saved):
    document.add_paragraph("Scope", "List Number")
    document.add_paragraph("All staff.", "List Bullet 2")
    assert [(it.heading, it.text) for it in saved(document).passages] == [
        ("1. Scope", "- All staff.")
    ]


def test_nested_items_keep_their_indent_on_a_slide(saved):
    deck = pptx.Presentation()
    body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
    body.text = "Papers\nVisa\nKeys"
    body.paragraphs[1].level = 2
    assert saved(deck, "a.pptx").passages[0].text == "- Papers\n    - Visa\n- Keys"


def test_a_slides_automatic_numbers(read, tmp_path):
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
    digit, letter = {"type": "arabicPeriod"}, {"type": "alphaLcParenBoth", "startAt": "2"}
    items = [(0, digit), (1, letter), (0, digit), (1, letter), (0, None), (0, digit)]
    for depth, number in items:
        line = frame.add_paragraph()
        line.text, line.level = "Go.", depth
        if number:
            own = line._p.get_or_add_pPr()
            own.append(own.makeelement(own.tag.replace("pPr", "buAutoNum"), number))
    deck.save(tmp_path / "a.pptx")
    labels = re.findall(r"(\S+) Go", read("a.pptx").passages[0].text)
    assert labels == ["1.", "(b)", "2.", "(b)", "-", "1."]
