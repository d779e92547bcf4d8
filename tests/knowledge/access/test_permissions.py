import shutil
import unicodedata
from datetime import date

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from knowledge.access.patterns import compile_pattern, fold_path
from knowledge.errors import YoujuError
from knowledge.sync import SyncOptions

OPEN, SECRET = "Salary is paid monthly.", "Salary of the chief: 90000."


def rule(match, readers='["hr"]'):
    return f"[[documents]]\nmatch = '{match}'\nreaders = {readers}\n"


def test_a_forbidden_document_leaves_no_trace(shelf):
    shelf.write({"hr/salary.md": SECRET, "hr/scan.png": b"x", "faq.md": OPEN})
    shelf.rules(rule("hr/**"))
    insider, outsider = shelf.view("hr", "staff"), shelf.view("staff")
    (passage,) = insider.read("hr/salary.md")
    assert SECRET in shelf.found("salary chief", "hr")
    assert insider.passage(passage.id) == passage
    assert insider.original("hr/salary.md").read_text() == SECRET
    assert [skipped.source for skipped in insider.skipped()] == ["hr/scan.png"]
    assert shelf.found("salary chief", "staff") == [OPEN]
    assert shelf.sources("staff") == ["faq.md"]
    assert outsider.read("hr/salary.md") == outsider.skipped() == []
    assert outsider.passage(passage.id) is outsider.original("hr/salary.md") is None


def test_forbidden_matches_do_not_crowd_out_allowed_ones(shelf):
    shelf.write({f"hr/{n}.md": "Salary salary." for n in range(80)} | {"faq.md": OPEN})
    shelf.rules(rule("hr/**"))
    assert shelf.found("salary") == [OPEN]


def test_a_user_who_may_read_nothing_finds_nothing(shelf):
    shelf.write({"a.md": SECRET})
    shelf.rules(rule("**"))
    assert shelf.found("salary") == shelf.view().read("a.md") == []


@pytest.mark.parametrize(
    "match",
    [
        *("hr/**", "hr/*", "hr/", "hr", "/hr", "./hr/**", "HR/**", "hr\\**", ".\\Hr\\", " hr/** "),
        *("ｈｒ／**", "hr//**", "hr/**/*", "hr/**/*.md", "hr/*.md", "**/hr/**", "{hr,legal}/**"),
        *("pay.md", "**/PAY.md", "2026", "hr/2026/pay.md", "h?/**", "[gh]r/**", "hr*"),
        *("docs/hr/**", "./docs/hr", "{folder}/hr/**"),
    ],
)
def test_every_spelling_of_a_pattern_closes(embedded, match):
    embedded.write({"Hr/2026/Pay.md": SECRET, "chr/faq.md": OPEN})
    embedded.rules(rule(match.replace("{folder}", str(embedded.folder))))
    assert embedded.sources() == ["chr/faq.md"]
    assert embedded.sources("hr") == ["Hr/2026/Pay.md", "chr/faq.md"]


@given(st.lists(st.text("aZé人 .[]{},*?+(ß", min_size=1), min_size=1, max_size=3))
@example(["[?", "[", "]"])
@example(["{[}", "]"])
def test_a_files_own_path_covers_it(names):
    names = [f"x{name[:6]}x" for name in names]
    assume(sum(map("".join(names).count, "[{")) <= 4)  # many more are refused as too many
    pattern = compile_pattern("\\".join(names), anywhere=False)
    assert pattern.match(fold_path(unicodedata.normalize("NFD", "/".join(names))))


def test_a_rule_holds_when_its_folder_is_the_knowledge_folder(embedded):
    embedded.write({"hr/pay.md": SECRET})
    embedded.rules(rule("hr/**"))
    embedded.folder /= "hr"
    assert (embedded.sources(), embedded.sources("hr")) == ([], ["pay.md"])


def test_a_rule_of_dates_that_covers_nothing_is_reported(embedded):
    embedded.write({"hr/pay.md": SECRET})
    embedded.rules("[[documents]]\nmatch = 'hrr/**'\nexpires = 2020-01-01\n" + rule("hr/**"))
    assert embedded.sync().idle_rules == embedded.sync().idle_rules == ["hrr/**"]


def test_a_rule_that_sets_no_limit_is_reported(embedded):
    embedded.write({"hr/pay.md": SECRET})
    embedded.rules("[[documents]]\nmatch = 'hr/**'\n")
    assert embedded.sync().idle_rules == ["hr/**"]


def test_overlapping_rules_and_front_matter_only_narrow(shelf):
    shelf.write({"hr/pay.md": f"---\nreaders: [leads, staff]\n---\n{SECRET}", "hr/none.md": "No."})
    shelf.write({"hr/youju.toml": rule("pay.md", '["pay"]') + rule("none.md", "[]")})
    shelf.rules(rule("hr/**", '["hr", "legal"]') + "[[documents]]\nmatch = '**'\n")
    assert shelf.sources("legal", "pay", "staff") == ["hr/pay.md"]
    for groups in (["hr", "pay"], ["hr", "leads"], ["pay", "leads"], [""]):
        assert shelf.sources(*groups) == []


@pytest.mark.parametrize(
    ("name", "match"),
    [
        ("youju.toml", "hr/**"),
        ("YouJu.toml.txt", "hr"),
        ("hr/youju.toml", "**"),
        ("hr/youju.toml", "."),
        ("hr/.youju.toml", "hr/**"),
    ],
)
def test_rules_inside_the_folder_apply(embedded, name, match):
    embedded.write({"hr/pay.md": SECRET, "faq.md": OPEN, name: rule(match)})
    assert embedded.sources() == ["faq.md"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_rules_as_windows_saves_them(embedded, encoding):
    text = "# 人事部的文件只给人事部的同事阅读\n" + rule("人事/**", '["人事部"]')
    embedded.write(
        {"人事/工资.md": SECRET, "youju.toml": text.replace("\n", "\r\n").encode(encoding)}
    )
    assert (embedded.sources(), embedded.sources("人事部")) == ([], ["人事/工资.md"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rule("hr/**").replace("readers", "reader"), "reader: unknown key"),
        (rule("hr/**").replace("documents", "document"), "document: unknown key"),
        (rule("hr/**").replace("[[documents]]", "[documents]"), "double brackets"),
        (rule("hr/**", "[hr]"), "not valid TOML"),
        ('张伟 = ["hr"]', "Put quotes around a name"),
        (rule("hr/**", "[1]"), "readers"),
        (rule("../hr/**"), "under the knowledge folder"),
        (rule("!public/**"), "under the knowledge folder"),
        (rule(""), "under the knowledge folder"),
        ("[[documents]]\nreaders = ['hr']", "match"),
        (rule("hr/**") + "expires = '01/02/2026'", "could mean"),
        (rule("hr/**") + "effective = 2026-02-01\nexpires = 2026-01-01", "before it takes effect"),
    ],
)
@pytest.mark.parametrize("name", ["youju.toml", "docs/hr/youju.toml"])
def test_a_bad_rule_stops_all_answers(embedded, tmp_path, name, text, cause):
    embedded.write({"hr/pay.md": SECRET})
    embedded.rules("")
    library = embedded.open()
    library.sync()
    (tmp_path / name).write_text(text)
    for _ in range(2):
        with pytest.raises(YoujuError, match="need mending") as raised:
            embedded.found("salary", library=library)
        assert "hr" not in str(raised.value)
        with pytest.raises(YoujuError, match=cause):
            library.sync()


@pytest.mark.parametrize("name", ["youju.toml", "docs/youju.toml", "docs/hr/youju.toml", "matter"])
def test_a_change_of_permission_holds_on_the_next_question(shelf, tmp_path, name):
    shelf.write({"hr/pay.md": SECRET})
    shelf.rules("")
    library = shelf.open()
    assert shelf.found("salary", library=library) == [SECRET]
    if name == "matter":
        shelf.write({"hr/pay.md": f"---\nreaders: [hr]\n---\n{SECRET}"})
    else:
        (tmp_path / name).write_text(rule("pay.md"))
    assert shelf.found("salary", library=library) == []
    assert shelf.found("salary", "hr", library=library) == [SECRET]


def test_new_rules_hide_a_skipped_file_at_once(embedded):
    embedded.write({"hr/scan.png": b"x"})
    view = embedded.view()
    assert view.skipped()
    embedded.write({"hr/youju.toml": rule("**")})
    assert view.skipped() == []


def test_changing_or_lifting_rules_parses_nothing_again(shelf, parsed):
    shelf.write({"hr/pay.md": SECRET, "hr/scan.png": b"x"})
    shelf.rules(rule("hr") + "expires = 2020-01-01")
    library = shelf.open()
    library.sync()
    shelf.rules(rule("hr", '["legal"]'))
    assert shelf.found("salary", "hr", library=library) == []
    assert shelf.found("salary", "legal", library=library) == [SECRET]
    shelf.rules("")
    library.sync(options=SyncOptions(opening=["hr"]))
    assert shelf.found("salary", library=library) == [SECRET]
    assert sorted(parsed) == ["hr/pay.md", "hr/scan.png"]


@pytest.mark.parametrize("name", ["youju.toml", "docs/youju.toml", "docs/hr/youju.toml"])
def test_an_index_built_under_rules_refuses_without_them(shelf, tmp_path, name, monkeypatch):
    shelf.write({"hr/pay.md": SECRET})
    (tmp_path / name).write_text(rule("pay.md"))
    running = shelf.open()
    running.sync()
    (tmp_path / name).unlink()
    monkeypatch.setattr("knowledge.terms.VERSION", -1)  # not even a rebuild forgets them
    for library in (running, shelf.open(), shelf.open()):
        with pytest.raises(YoujuError, match=r"youju\.toml, which was not found"):
            library.sync()
        with pytest.raises(YoujuError, match="need mending") as raised:
            shelf.view(library=library)
        assert raised.value.code == "RULES_MISSING"
    (tmp_path / name).write_text(rule("pay.md"))
    assert shelf.sources("hr") == ["hr/pay.md"]


def test_another_config_must_speak_of_the_same_documents(shelf, tmp_path):
    shelf.write({"hr/pay.md": SECRET})
    shelf.rules(rule("hr/**"))
    shelf.sync()
    other = tmp_path / "other.toml"
    other.write_text(rule("legal/**"))
    for config in (None, other):
        with pytest.raises(YoujuError, match="--config"):
            shelf.open(config).sync()
    other.write_text(rule("hr/**", '["legal"]'))
    assert shelf.sources("legal", library=shelf.open(other)) == ["hr/pay.md"]


def test_rules_may_leave_or_move_with_their_folder(embedded):
    embedded.write({"hr/pay.md": SECRET, "hr/youju.toml": rule("**"), "faq.md": OPEN})
    embedded.sync()
    moved = (embedded.folder / "hr").rename(embedded.folder / "people")
    assert embedded.sources() == ["faq.md"]
    shutil.rmtree(moved)
    assert embedded.sources("hr") == ["faq.md"]


@pytest.mark.parametrize("matter", ["reader: [hr]\n---", "readers: [hr\n---", "readers: [hr]"])
def test_unreadable_front_matter_closes_the_file_and_its_name(embedded, matter):
    embedded.write({"pay.md": f"---\n{matter}\n{SECRET}"})
    ((source, reason),) = embedded.sync().skipped
    assert source == "pay.md" and "front matter" in reason.en
    assert embedded.sources() == embedded.sources("hr") == embedded.view().skipped() == []


def test_a_document_is_evidence_from_its_first_day_to_its_last(shelf):
    new = "---\neffective: 2026年1月1日\nversion: 2.10\n---\nThe rate is 6%."
    shelf.write({"old/rate.md": "The rate is 5%.", "rate.md": new})
    shelf.rules("[[documents]]\nmatch = 'old'\neffective = '1 Jan 2025'\nexpires = 2025-12-31")
    rates = {"2024-12-31": [], "2025-01-01": [5], "2025-12-31": [5], "2026-01-01": [6]}
    for day, wanted in rates.items():
        found = shelf.found("rate", day=date.fromisoformat(day))
        assert found == [f"The rate is {rate}%." for rate in wanted]
    view = shelf.view()
    (passage,) = view.read("rate.md")
    assert (passage.version, passage.effective, passage.expires) == ("2.10", "2026-01-01", None)
    assert view.documents() == [("rate.md", 1, "2.10", "2026-01-01", None)]
    assert view.read("old/rate.md") == []


def test_a_bare_name_dates_only_the_file_that_it_spells_out(embedded):
    embedded.write({"rate.md": "5%.", "new/rate.md": "6%."})
    embedded.rules("[[documents]]\nmatch = 'rate.md'\nexpires = 2025-12-31")
    assert embedded.sources() == ["new/rate.md"]
