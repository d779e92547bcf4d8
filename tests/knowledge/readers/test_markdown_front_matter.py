import pytest

from knowledge.readers import read_document


def headings(tmp_path, text):
    (path := tmp_path / "page.md").write_text(text, "utf-8")
    return [passage.heading for passage in read_document(path, path.name).passages]


@pytest.mark.parametrize(
    "matter",
    [
        "---\ntitle: Nurse's leave\n---",
        "---\nlayout: page\ntitle: Nurse's leave # draft\nsubtitle: Other\n---",
        '---\ntitle: "Nurse\'s leave"\n---',
        "---\ntitle: 'Nurse''s leave'\n---",
        "---\ntitle: >-\n  Nurse's\n  leave\nweight: 2\n---",
        '+++\ntitle = "Nurse\'s leave"\n+++',
    ],
)
def test_a_title_in_front_matter_is_the_outermost_heading(tmp_path, matter):
    found = headings(tmp_path, f"{matter}\n\nIt is paid.\n\n# Eligibility\n\nAll staff.")
    assert found == ["Nurse's leave", "Nurse's leave > Eligibility"]


def test_a_page_that_opens_with_its_own_title_keeps_that(tmp_path):
    assert headings(tmp_path, "---\ntitle: Short\n---\n# Leave\n\nIt is paid.") == ["Leave"]


def test_a_title_alone_is_no_passage(tmp_path):
    assert headings(tmp_path, "---\ntitle: Leave\n---\n") == []


def test_a_lead_in_loses_its_link_targets_in_the_heading(tmp_path):
    items = "".join(f"- Bring form number {n} to the front desk.\n" for n in range(60))
    found = headings(tmp_path, f"# Leave\n\nAs [the rules](https://example.com/a) say:\n\n{items}")
    assert found[-1] == "Leave > As the rules say:"


@pytest.mark.parametrize("opening", ["# Leave\n\n", ""])
@pytest.mark.parametrize("line", ["status: deprecated", "draft: true", "状态：已废止"])
def test_a_status_that_warns_opens_the_page_on_its_own_line(tmp_path, line, opening):
    (path := tmp_path / "a.md").write_text(
        f"---\ntitle: Leave\n{line}\n---\n{opening}It is paid.", "utf-8"
    )
    [passage] = read_document(path, path.name).passages
    lines = dict(enumerate(passage.text.split("\n"), passage.place.line))
    assert (passage.heading, lines[3], lines[7 if opening else 5]) == ("Leave", line, "It is paid.")


@pytest.mark.parametrize("line", ['status: "Published"', "draft: false", "status:"])
def test_any_other_status_is_left_out(tmp_path, line):
    (path := tmp_path / "a.md").write_text(f"---\ntitle: Leave\n{line}\n---\nIt is paid.", "utf-8")
    assert [it.text for it in read_document(path, path.name).passages] == ["It is paid."]
