from email.message import EmailMessage
from io import BytesIO
from struct import pack
from zipfile import ZipFile

import docx
import pytest
from docutils.parsers.rst.states import Inliner

from knowledge.errors import YoujuError
from knowledge.readers.many_files import read_documents
from tests.knowledge.readers.old_office import box, doc, ppt, sprm

IN_TABLE, ENDS_ROW = sprm(0x2416), sprm(0x2416) + sprm(0x2417)
DOC = [
    ("保管\r", b"", sprm(0x2640, b"\0")),
    ("厚度25",),
    ("(", sprm(0x6A09, pack("<2H", 0, 0xF0B1))),
    ("3，共10",),
    ("3", sprm(0x2A48)),
    ("隐藏", sprm(0x083C)),
    ("删除", sprm(0x0800)),
    ("划掉", sprm(0x0837)),
    ("件，见\x13 HYPERLINK x \x14附录\x15。\r",),
    ("印章\x07年限\x07", b"", IN_TABLE),
    ("\x07", b"", ENDS_ROW),
    ("公章\x0715\x07", b"", IN_TABLE),
    ("\x07", b"", ENDS_ROW),
]
RAISED = pack("<IHI", 6, 0, 0) + pack("<2I", 4, 0) + pack("<2Ih", 2, 0x80000, 30)
SLIDES = [
    ([box("Second", 4, 500), box("Wardens", 0), box("A 103", 1, 200, RAISED)], "Say 19%.", False),
    ([box("Draft", 1)], "", True),
    ([box("Last", 4)], "", False),
]


def zipped(parts):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def opendocument(kind, body, styles="", **more):
    content = (
        f"<document-content><automatic-styles>{styles}</automatic-styles>"
        f"<body><{kind}>{body}</{kind}></body></document-content>"
    )
    media = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": media, "content.xml": content} | more)


def epub(**more):
    package = (
        "<package><metadata><title>Guide</title></metadata><manifest>"
        '<item id="a" href="z%20z.xhtml" media-type="application/xhtml+xml"/>'
        '<item id="b" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
        '<spine><itemref idref="a"/><itemref idref="b"/></spine></package>'
    )
    first = '<head><title/><link rel="stylesheet" href="s.css"/></head><h1>Shifts</h1>'
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfile full-path="b/p.opf"/></c>',
            "b/p.opf": package,
            "b/s.css": ".old { display: none }",
            "b/z z.xhtml": first + '<p>Five<span class="old"> or six</span> hours.</p>',
            "b/a.xhtml": "<p>Then rest.</p>",
        }
        | more
    )


def seen(found):
    return [(it.passage.heading, it.text) for it in found.quotes]


@pytest.mark.parametrize("name", ["a.doc", "a.wps", "a.docx", "a.txt"])
def test_a_binary_word_file_under_any_suffix(read, name):
    assert seen(read(name, doc(DOC))) == [
        ("保管", "厚度25±3，共10^3件，见附录。"),
        ("保管", "印章: 公章 | 年限: 15"),
    ]


@pytest.mark.parametrize(("state", "sign"), [(1, "☑"), (0, "☐")])
def test_a_binary_word_files_check_box(read, state, sign):
    data = pack("<IH62xIH8xH", 0, 68, 0xFFFFFFFF, 1 | state << 2, 0)
    form = sprm(0x0806) + sprm(0x6A03, bytes(4))
    runs = [("\x13 FORMCHECKBOX ",), ("\x01", form), ("\x14\x15 Sea\r",)]
    assert read("a.doc", doc(runs, data=data)).sentences == [f"{sign} Sea"]


@pytest.mark.parametrize("name", ["a.ppt", "a.dps"])
def test_a_binary_presentation(read, name):
    found = read(name, ppt(SLIDES))
    assert [(it.passage.heading, it.text, it.place.page) for it in found.quotes] == [
        ("Wardens", "- A 10^3", 1),
        ("Wardens", "Second", 1),
        ("a", "Last", 3),
    ]
    assert "hidden slide(s) 2" in found.omitted[0]
    assert read(name, include=["notes"])["19%"].passage.heading == "Wardens > Speaker notes"


def test_rtf(read):
    text = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset134 SimSun;}"
        r"{\f2\fcharset2 Symbol;}}{\stylesheet{\s1 heading 1;}}{\info{\title Draft}}"
        r"{\header Top\par}\pard\s1 Caf\u233?\par\pard{\f1\'b7\'d1\'d3\'c3} \'a37{\v  or 5}"
        r"{\deleted  or 6}, 25{\f2\'b1}3, 10{\super 3}{\footnote Net.} or "
        r"{\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr 3}}}}} \u-10179?\u-8704?\par"
        r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}} Sea\par"
        r"\trowd\cellx900\cellx1800\intbl Item\cell Fee\cell\row Pen\cell 3\cell\row\pard}"
    )
    assert seen(read("a.rtf", text)) == [
        ("Café", "费用 £7, 25±3, 10^3[^1] or 1/3 😀"),
        ("Café", "[^1]: Net."),
        ("Café", "☑ Sea"),
        ("Café", "Item: Pen | Fee: 3"),
    ]


def test_a_form_field_whose_state_is_not_known_is_marked(read):
    rtf = r"{\rtf1 Take 25{\field{\*\fldinst FORMCHECKBOX}{\fldrslt}}7.}"
    odt = opendocument("text", '<p>Take 25<fieldmark type="FORMDROPDOWN"/>7.</p>')
    assert read("a.rtf", rtf).sentences == read("a.odt", odt).sentences == ["Take 25[…]7."]


def test_opendocument_text(read):
    styles = (
        '<style name="H" family="text"><p display="none"/></style>'
        '<style name="I" family="text" parent-style-name="H"/>'
        '<style name="U" family="text"><p text-position="super 58%"/></style>'
        '<list-style name="L"><l level="1" num-format="a" num-suffix=")"/></list-style>'
    )
    body = (
        '<tracked-changes><p>Old.</p></tracked-changes><h outline-level="1">Plots</h>'
        '<p>Rent<annotation><p>Too low</p></annotation> is<s/>10<span style-name="U">3</span>'
        '<span style-name="I"> or less</span>.</p><section display="none"><p>No.</p></section>'
        '<list style-name="L"><list-item><p>Dig</p></list-item><list-item><p>Sow</p></list-item>'
        "</list><table><table-row><table-cell><p>Plot</p></table-cell><table-cell><p>Rent</p>"
        "</table-cell></table-row><table-row><table-cell><p>Half</p></table-cell>"
        "<table-cell><p>52</p></table-cell></table-row></table>"
    )
    found = read("a.odt", opendocument("text", body, styles))
    assert found.sentences == ["Rent is 10^3.", "a) Dig", "b) Sow", "Plot: Half | Rent: 52"]
    assert found["Rent is"].passage.heading == "Plots"


def test_opendocument_pages_count_both_forced_and_natural_breaks(read):
    styles = '<style name="B" family="paragraph"><p break-before="page"/></style>'
    body = '<p>One.</p><p><soft-page-break/>Two.</p><p style-name="B">Three.</p>'
    found = read("a.odt", opendocument("text", body, styles))
    assert [it.place.page for it in found.quotes] == [1, 2, 3]


def test_opendocument_slides(read):
    def frame(kind, text):
        return f'<frame class="{kind}"><text-box><p>{text}</p></text-box></frame>'

    styles = '<style name="H" family="drawing-page"><p visibility="hidden"/></style>'
    shown = frame("title", "Fees") + frame("outline", "Pay 5.") + frame("footer", "Acme")
    body = (
        f'<page style-name="H">{frame("outline", "Draft.")}</page>'
        f"<page>{shown}<notes>{frame('notes', 'Or 4.')}</notes></page>"
    )
    found = read("a.odp", opendocument("presentation", body, styles))
    assert (seen(found), found["Pay"].place.page) == ([("Fees", "Pay 5.")], 2)
    assert read("a.odp", include=["notes"]).sentences == ["Pay 5.", "Or 4."]


def test_epub(read):
    assert seen(read("a.epub", epub())) == [
        ("Guide > Shifts", "Five hours."),
        ("Guide > Shifts", "Then rest."),
    ]


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_mail(read, subtype):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Bcc"] = "放假通知", "hr@a.example", "boss@a.example"
    mail.set_content("国庆放假七天。", subtype, charset="gb2312", cte="base64")
    mail.add_attachment(b"x", "application", "pdf", filename="值班表.pdf")
    found = read("a.eml", bytes(mail))
    assert seen(found) == [("放假通知", "From: hr@a.example"), ("放假通知", "国庆放假七天。")]
    assert "值班表.pdf" in found.omitted[0]


@pytest.mark.parametrize("name", ["a.mhtml", "a.doc", "a.xls"])
def test_a_web_archive(read, name):
    page = EmailMessage()
    page.set_content("<h1>发布</h1><p>周四<i>或周五</i>冻结。", "html", cte="quoted-printable")
    page.add_related("i { display: none }", "css")
    assert seen(read(name, bytes(page))) == [("发布", "周四冻结。")]


def test_mdx(read):
    text = "import A from './a'\nexport let b = {\n c }\n\n# Keys\n\n<A b={{c: 1}}>\nSend 6.\n</A>"
    found = read("a.mdx", text + "\n\n```js\nimport x from 'y'\n```")
    assert found.sentences == ["Send 6.", "```js\nimport x from 'y'\n```"]
    assert found["Send"].place.line == 8


def test_restructuredtext(read, tmp_path):
    (tmp_path / "other.txt").write_text("Secret.", encoding="utf-8")
    text = f"""\
.. _idle:

Idle
====

.. a comment

.. note:: See :ref:`limits <lim>` after ``90`` s, or 10\\ :sup:`3` for |name|.

.. |name| replace:: Acme

.. seealso::

   Ask us.

.. include:: {tmp_path / "other.txt"}

.. code-block:: sh
   :caption: Restart

   make up

.. list-table::
   :header-rows: 1

   * - Plan
     - Seats
   * - Team
     - 9
"""
    found = read("a.rst", text)
    assert [it.split() for it in found.sentences] == [
        it.split()
        for it in (
            "Note: See limits after 90 s, or 10^3 for Acme.",
            "Ask us.",
            "[…]",
            "```sh make up ```",
            "Plan: Team | Seats: 9",
        )
    ]
    assert [found[it].place.line for it in ("See", "Ask", "make", "Team")] == [8, 14, 21, 28]
    assert {it.heading for it in found.passages} == {"Idle"}


def test_asciidoc(read):
    text = """\
= Upgrades
:wait: 40

// check this
////
Old rule.
////
ifdef::internal[]
Internal only.
endif::[]
NOTE: Allow *{wait}* min [.line-through]#or 9#for a_b_c, see https://a.example[the plan].

. Stop
. Start

[source,sh]
----
make *up*
----

[cols="2*",options="header"]
|===
|Plan |Seats
.2+|Team
|9
|12
|===
"""
    found = read("a.adoc", text)
    assert found.sentences == [
        "NOTE: Allow 40 min for a_b_c, see the plan (https://a.example).",
        "1. Stop",
        "2. Start",
        "```sh\nmake *up*\n```",
        "Plan: Team | Seats: 9",
        "Plan: Team | Seats: 12",
    ]
    assert (found["Allow"].place.line, found["Allow"].passage.heading) == (11, "Upgrades")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.doc", "<html><p class=MsoNormal>Fee: 3"),
        ("a.doc", r"{\rtf1 Fee: 3}"),
        ("a.doc", "Fee: 3"),
        (
            "a.doc",
            '<w:wordDocument xmlns:w="w"><body><p><r><t>Fee: 3</t></r></p></body></w:wordDocument>',
        ),
        (
            "a.xls",
            '<Workbook><Worksheet><Table><Row><Cell><Data>Fee:</Data></Cell><Cell Index="3">'
            "<Data>3</Data></Cell></Row></Table></Worksheet></Workbook>",
        ),
        ("a.et", "Fee:\t3\n"),
        ("a.wps", None),
        ("a.pdf", None),
    ],
)
def test_the_content_decides_where_the_suffix_lies(read, name, content):
    document = docx.Document()
    document.add_paragraph("Fee: 3")
    document.save(file := BytesIO())
    assert read(name, content or file.getvalue()).sentences == ["Fee: 3"]


def test_each_damaged_or_locked_file_costs_only_itself(tmp_path):
    cipher = {"META-INF/manifest.xml": "<encryption-data/>"}
    locked = {
        "doc": doc(DOC, flags=0x100),
        "ppt": ppt(SLIDES, token=0xF3D1C4DF),
        "odt": opendocument("text", "", **cipher),
        "odp": opendocument("presentation", "", **cipher),
        "epub": epub(**{"META-INF/encryption.xml": '<e><CipherReference URI="b/a.xhtml"/></e>'}),
        "eml": b"From: a@a.example\nContent-Type: application/pkcs7-mime\n\nAAAA",
    }
    damaged = {suffix: content[: len(content) // 8] for suffix, content in locked.items()}
    damaged |= dict.fromkeys(("eml", "mhtml", "png", "jpg", "tif", "wps", "et", "dps"), b"\1\2\3")
    damaged["doc"] = doc([("Long. " * 900 + "\r",)])[:-5000]
    damaged["rtf"] = rb"{\rtf1 Cut sh"
    files = {f"LOCKED.{suffix}": content for suffix, content in locked.items()}
    files |= {f"DAMAGED.{suffix}": content for suffix, content in damaged.items()}
    files |= {f"NOT_TEXT.{suffix}": b"\0\1\2\0\0\xff" * 9 for suffix in ("rst", "adoc", "mdx")}
    files["good.doc"] = doc(DOC)
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    outcomes = dict(read_documents([(tmp_path / name, name) for name in files]))
    assert outcomes.pop("good.doc").passages
    codes = {name: it.code for name, it in outcomes.items() if isinstance(it, YoujuError)}
    assert codes == {name: name.partition(".")[0] for name in files if name != "good.doc"}


def test_a_huge_restructuredtext_paragraph_reaches_docutils_in_stretches(read, monkeypatch):
    lengths, parse = [], Inliner.parse

    def measured(self, text, *context):
        lengths.append(len(text))
        return parse(self, text, *context)

    monkeypatch.setattr(Inliner, "parse", measured)
    sentences = [f"Rule {it} is *always in* force." for it in range(1000)]
    found = read("a.rst", " ".join(sentences))
    assert found.sentences == [it.replace("*", "") for it in sentences]
    assert max(lengths) < 3100


def test_an_odt_table_that_runs_over_pages(read):
    def row(*cells):
        inner = "".join(f"<table-cell><p>{it}</p></table-cell>" for it in cells)
        return f"<table-row>{inner}</table-row>"

    head = f"<table-header-rows>{row('Part', 'Stock')}</table-header-rows>"
    table = f"<table>{head}{row('Bolt', 5)}<soft-page-break/>{row('Nut', 7)}</table>"
    found = read("a.odt", opendocument("text", f"{table}<h>Returns</h><p>Keep the box.</p>"))
    assert [found[it].passage.place.page for it in ("Bolt", "Nut", "box")] == [1, 2, 2]


def test_a_drop_down_list_in_odt_shows_its_choice(read):
    stated = [("ListEntry", "Day"), ("ListEntry", "Night"), ("Selected", 1)]
    field = "".join(f'<param name="Dropdown_{name}" value="{it}"/>' for name, it in stated)
    found = read("a.odt", opendocument("text", f"<p>Shift: <fieldmark>{field}</fieldmark></p>"))
    assert found.sentences == ["Shift: Night"]


def test_a_bullet_in_rtf_that_names_no_font_is_still_a_bullet(read):
    found = read("a.rtf", r"{\rtf1{\listtext\u61623?\tab}\ls1 Keep the box.\par}")
    assert (found.passages[0].text, found.omitted) == ("• Keep the box.", [])
