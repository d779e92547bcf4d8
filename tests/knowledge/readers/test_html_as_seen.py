import pytest
from selectolax.lexbor import LexborHTMLParser

from knowledge.readers.html.parsing import MOST_OPEN, _prepared


@pytest.mark.parametrize(
    ("sheet", "attributes", "seen"),
    [
        (".a { display: none }", 'class="a"', False),
        ("p > #b, .z { visibility: hidden }", 'id="b"', False),
        (".a { text-decoration: red line-through }", 'class="a"', False),
        ("@media screen { .a { font-size: 0 } }", 'class="a"', False),
        (".a { display: none !important }", 'class="a" style="display: inline"', False),
        ("", 'style="TEXT-DECORATION-LINE:line-through"', False),
        ("", 'style="mso-hide:all"', False),
        ("@media print { .a { display: none } }", 'class="a"', True),
        ("/* .a { display: none } */", 'class="a"', True),
        ("p .a { display: inline } .a { display: none }", 'class="a"', True),
        (".a { display: none } .a.open { display: block }", 'class="a"', True),
        (".z { color: red; span { display: none } }", "", True),
        ("p { color: red; span { &.a { display: none } } }", 'class="a"', False),
        (".a { @media screen { display: none } }", 'class="a"', False),
        (r".a { display: none } .md\:inline { display: inline }", 'class="a md:inline"', True),
        (".a { @media (width < 48rem) { display: none } }", 'class="a"', True),
        (".a::after, .a:odd( { display: none }", 'class="a"', True),
    ],
)
def test_style_sheets_decide_what_is_seen(read, sheet, attributes, seen):
    found = read("a.html", f"<style>{sheet}</style><p>Pay <span {attributes}>89 or </span>64.")
    assert found.sentences == ["Pay 89 or 64." if seen else "Pay 64."]


def test_a_style_sheet_beside_the_page_applies_but_none_outside_its_folder(read, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/s.css").write_text("i { display: none }", encoding="utf-8")
    (tmp_path / "t.css").write_text("b { display: none }", encoding="utf-8")
    links = "".join(f'<link rel=stylesheet href="{it}">' for it in ("s.css?v=1", "../t.css"))
    assert read("site/a.html", f"{links}<p>Pay <i>9 </i><b>5</b>.").sentences == ["Pay 5."]


@pytest.mark.parametrize(
    ("cell", "seen"),
    [
        ('<img src=a.png alt="Yes">', "Yes"),
        ("<img src=a.png>", "[…]"),
        ('<i class="fa fa-check"></i>', "✓"),
        ('<svg aria-label="No"><path/></svg>', "No"),
        ("<input type=checkbox checked>", "☑"),
        ("<select><option>A<option selected>B</select>", "B"),
        ("2<sup>3</sup>/<sub>4</sub>", "2 3/4"),
        ("<font face=Wingdings>ü</font>", "✓"),
        ("<math><mfrac><mn>1</mn><mn>3</mn></mfrac></math>", "1/3"),
        ('10<span style="vertical-align: super">3</span>', "10^3"),
    ],
)
def test_a_cell_that_is_not_text(read, cell, seen):
    found = read("a.html", f"<table><tr><th>Plan<th>Audit<tr><td>Team<td>{cell}</table>")
    assert found.sentences == [f"Plan: Team | Audit: {seen}"]


def test_names_both_along_the_top_and_down_the_side(read):
    page = "<table><tr><td><th>Opens<th>Closes<tr><th>Monday<td>6:30<td>21:00</table>"
    assert read("a.html", page).sentences == ["Monday | Opens: 6:30 | Closes: 21:00"]


def test_a_hidden_cell_moves_no_other(read):
    page = "<table><tr><th>Item<th>Cost<th>Price<tr><td>Pen<td hidden>1<td>3</table>"
    assert read("a.html", page).sentences == ["Item: Pen | Price: 3"]


def test_an_aside_amid_the_text_stays_and_a_sidebar_does_not(read):
    page = "<div><p>Fill it.</p><aside>Unplug it.</aside></div><aside>Join us.</aside>"
    assert read("a.html", page).sentences == ["Fill it.", "Unplug it."]


@pytest.mark.parametrize("tags", ["<div>", "<ul><li>", "<table><tr><td>", "<font size=2><div><b>"])
def test_unclosed_tags_nest_no_deeper_than_a_bound(read, tags):
    page = "".join(f"{tags}Rule {it}. " for it in range(600))
    node, depth = LexborHTMLParser(_prepared(page, 1)).body, 0
    while node := node.last_child:
        depth += 1
    assert depth < 5 * MOST_OPEN
    assert sum(it.count("Rule") for it in read("a.html", page).sentences) == 600
