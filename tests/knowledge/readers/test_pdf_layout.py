from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.readers.blocks import Table
from knowledge.readers.pdf import layout, recognised
from knowledge.readers.pdf.geometry import Layer, Piece, Rule, Space
from knowledge.readers.scan_cache import Scan
from knowledge.readers.tables.lines import flatten

CELLS = [
    "",
    "",
    "{}",
    "{}",
    "{}.5",
    "({})",
    "{} 7",
    "Name {}",
    "名称{}",
    "long words of item {}",
    "{}%",
]
SIGNS = ["—", "$", "2019", "Total:", "(1)", "Table 1"]
cells = st.tuples(st.sampled_from(CELLS * 2 + SIGNS), st.sampled_from([0, 0, 0, 12, 35]))
lines = st.tuples(st.lists(cells, min_size=4, max_size=4), st.sampled_from([7, 14, 14, 14, 30]))
rules = st.lists(st.tuples(st.integers(0, 12), st.integers(0, 2), st.integers(2, 4)), max_size=6)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(lines, max_size=12), rules, st.lists(st.integers(0, 4), max_size=5))
def test_however_a_page_is_laid_out_no_figure_is_lost(page, floors, walls):
    pieces, numbers, top = [], [], 200
    for line, pitch in page:
        top += pitch
        for column, (pattern, shift) in enumerate(line):
            if text := pattern.format(number := 300 + len(pieces)):
                left = 100 * column + shift
                spaces = [at for at, it in enumerate(text) if it == " "]
                spaces = tuple(Space(at, left + 4 * at, left + 4 * at + 4) for at in spaces)
                edges = (left, left + 4 * len(text), top, top + 10)
                pieces.append(Piece(*edges, text, 10, False, len(pieces), spaces))
                numbers += [str(number)] * ("{}" in pattern)
    level = [Rule(212 + 14 * at, 100 * start - 3, 100 * stop - 3) for at, start, stop in floors]
    upright = [Rule(100 * at - 3, 212, 380) for at in walls]
    blocks = layout.blocks([(1, [Layer(0, 900, pieces, sorted(level), sorted(upright))])])
    prose = (flatten(it) if isinstance(it, Table) else [it] for it in blocks)
    text = " ".join(it.text for part in prose for it in part)
    assert [it for it in numbers if it not in text] == []


def test_chinese_commas_that_stand_in_line_on_a_scan_part_no_columns():
    lines = [("单位招用职工的，", "应当订立合同"), ("并按期缴存的，", "由中心核定其")] * 2
    words = [
        (left, left + 100, 300 + 17 * row, 308 + 17 * row, text)
        for row, line in enumerate(lines)
        for left, text in zip((80, 188), line, strict=True)
    ]
    found = layout.blocks([(1, [recognised.layer_of(Scan("", 842, words))])])
    assert "".join(it.text for it in found) == "".join(map("".join, lines))
