"""What is held closed, for whom, and what is not."""

import random
import shutil
import textwrap
import time

import pytest

from knowledge.access.fingerprints import fingerprints, packed
from knowledge.errors import YoujuError
from knowledge.library import SAMPLES
from knowledge.readers import FORMATS
from knowledge.sync import SyncOptions
from tests.knowledge.access.accidents import REFUND, RULE, SALARY

NOTES = "Visitors sign in at the front desk, wear a badge, and hand it back when they leave."
LEAVE = "员工每年享有十天带薪年假，须提前一周向直属主管申请，未休完的年假可顺延至次年三月底。"


def rule(match, readers="hr", more=""):
    return f'[[documents]]\nmatch = "{match}"\nreaders = ["{readers}"]\n{more}\n'


@pytest.fixture
def closed(embedded):
    embedded.write({"hr/salary.md": SALARY, "refund.md": REFUND})
    embedded.rules(RULE)
    embedded.sync()
    return embedded


def held(shelf):
    return {each.source: each.readers for each in shelf.sync().held}


def release(shelf, *paths):
    shelf.open().sync(options=SyncOptions(opening=paths))


def test_fingerprints_are_as_stores_have_kept_them():
    assert packed(fingerprints(["name: Kim | pay: 9,000"]).kept).hex() == "53c23305d830ff3c"
    assert (
        packed(fingerprints(["Pay is ９ a day, 每月发放。"]).kept).hex()
        == "54d29529e7ccfb48a048df726128c4baf0bd9efc"
    )


def test_an_open_file_stays_open_when_it_is_copied_into_a_closed_folder(closed):
    closed.write({"hr/refund.md": REFUND})
    closed.sync()
    closed.lose_index()
    closed.move("refund.md", "money.md")
    closed.write({"again.md": REFUND})
    assert closed.sources() == ["again.md", "money.md"]


@pytest.mark.parametrize(
    ("first", "second", "held_after"),
    [
        ("hr/leave.md", "leave.md", {"leave.md": "hr"}),
        ("hr/salary.md", "leave.md", {"leave.md": "hr"}),
        ("leave.md", "hr/leave.md", {}),
    ],
)
def test_of_two_copies_since_the_last_sync_the_first_decides(closed, first, second, held_after):
    closed.write({first: LEAVE})
    time.sleep(0.02)  # past a tick of the file system's clock
    shutil.copy2(closed.folder / first, closed.folder / second)
    assert held(closed) == held_after


def test_a_wider_rule_lifts_no_hold(closed):
    for rules in ("", rule("**", "staff"), rule("**", "staff")):
        closed.rules(rules)
        assert "hr/salary.md" not in closed.sources("staff")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Who,Job,Pay\nZoe Marsh,analyst,73553\n欧阳明,司机,41200\nIna Voss,cook,39900"),
        (
            "a.csv",
            "wage;name;role\n39900;Ina Voss;cook\n73553;Zoe Marsh;analyst\n41200;欧阳明;司机",
        ),
        (
            "a.md",
            "| a | b | c |\n|-|-|-|\n| Zoe Marsh | analyst | 73553 |\n| 欧阳明 | 司机 | 41200 |",
        ),
        (
            "a.csv",
            'a,b,c\nZoe Marsh,analyst,"73,553.00"\n欧阳明,司机,¥41 200\nIna Voss,cook,3.99E4',
        ),
        ("a.csv", "name,wage\nZoe Marsh,73553\n欧阳明,41200\nIna Voss,39900"),
        ("a.txt", textwrap.fill(SALARY.partition("\n\n")[2], 24)),
    ],
    ids=["headers", "order", "format", "figures", "columns", "wrapped"],
)
def test_a_copy_in_another_layout_is_held(closed, name, text):
    rows = "Zoe Marsh,analyst,73553\n欧阳明,司机,41200\nIna Voss,cook,39900"
    closed.write({"hr/wages.csv": f"name,role,wage\n{rows}"})
    closed.sync()
    closed.write({name: text})
    assert held(closed) == {name: "hr"}


@pytest.mark.parametrize("sentences", [5, 20, 200])
def test_mostly_means_the_same_for_short_and_long_files(closed, sentences):
    words = random.Random(sentences)

    def text(count):
        return [" ".join(f"W{words.getrandbits(20)}" for _ in range(9)) + "." for _ in range(count)]

    originals = [text(sentences) for _ in range(20)]
    closed.write({f"hr/{n}.md": " ".join(lines) for n, lines in enumerate(originals)})
    closed.sync()
    fifth = sentences // 5
    for n, lines in enumerate(originals):
        closed.write({f"edited/{n}.md": " ".join(lines[fifth:] + text(fifth))})
        closed.write({f"part/{n}.md": " ".join(lines[:fifth])})
        closed.write({f"quoting/{n}.md": " ".join(lines[:fifth] + text(sentences - fifth))})
    assert set(held(closed)) == {f"{kind}/{n}.md" for kind in ("edited", "part") for n in range(20)}


def test_another_table_of_the_same_people_is_open(closed):
    people = ["Zoe Marsh,sales", "欧阳明,sales", "Ina Voss,stores", "Kim Lee,stores"]
    for source, start in (("hr/wages.csv", 73553), ("phones.csv", 2101)):
        rows = (f"{person},{start + n}\n" for n, person in enumerate(people))
        closed.write({source: "name,team,number\n" + "".join(rows)})
        assert held(closed) == {}


def test_the_name_of_an_unreadable_closed_file_stays_closed(closed):
    closed.write({"hr/dismissal.bin": b"x"})
    closed.sync()
    closed.move("hr/dismissal.bin", "dismissal.bin")
    assert closed.view().skipped() == [] != closed.view("hr").skipped()
    closed.write({"dismissal.bin": b"other"})
    assert closed.view().skipped()


def test_an_open_file_may_move_while_a_rule_has_lost_its_folder(closed):
    closed.move("hr", "people")
    closed.move("refund.md", "public/refund.md")
    assert closed.sources() == ["public/refund.md"]


def test_an_emptied_folder_holds_no_file_that_arrives_elsewhere(closed):
    closed.move("hr/salary.md", "salary.md")
    closed.write({"notes.md": NOTES, "new/leave.md": LEAVE})
    assert held(closed) == {"salary.md": "hr"}


def test_a_file_that_is_closed_later_stays_closed(closed):
    closed.move("refund.md", "hr/refund.md")
    closed.sync()
    closed.move("hr/refund.md", "refund.md")
    assert held(closed) == {"refund.md": "hr"}


def test_files_that_were_indexed_before_the_first_rule_stay_open(embedded, parsed):
    embedded.write({"hr/salary.md": SALARY, "hr/refund.md": REFUND, "refund.md": REFUND})
    embedded.sync()
    assert not (embedded.data / "store.db").exists()
    embedded.rules(RULE)
    assert embedded.sync().changed == 2
    assert len(parsed) == 3
    embedded.move("hr", "people")
    assert embedded.sources() == ["refund.md"]


def test_front_matter_closes_for_good_too(embedded):
    embedded.write({"a.md": f"---\nreaders: [hr]\n---\n{SALARY}", "refund.md": REFUND})
    embedded.sync()
    embedded.lose_index()
    embedded.write({"a.md": "Wholly other words.", "b.txt": SALARY})
    assert held(embedded) == {"a.md": "hr", "b.txt": "hr"}
    release(embedded, "a.md")
    assert embedded.sources() == ["a.md", "refund.md"]


def test_mending_a_slip_in_front_matter_opens_the_file_again(closed):
    for top in ("---\nreader: x\n---\n", "readers: x\n", ""):
        closed.write({"refund.md": top + REFUND})
        assert closed.sources() == ([] if top else ["refund.md"])


def test_a_change_of_groups_holds_at_once_even_after_a_moment_without_rules(closed):
    closed.rules("")
    closed.sync()
    closed.rules(rule("hr/**", "legal"))
    assert closed.sources("legal") == ["hr/salary.md", "refund.md"]
    assert closed.sources("hr") == ["refund.md"]
    closed.write({"copy.md": SALARY})
    assert held(closed) == {"copy.md": "legal"}


def test_losing_the_narrower_of_two_rules_widens_nothing(closed):
    closed.rules(rule("**", "staff") + RULE)
    closed.sync()
    closed.rules(rule("**", "staff"))
    assert closed.sources("staff") == ["refund.md"]


def test_a_copy_in_another_closed_folder_needs_both_groups(closed):
    closed.write({"legal/pay.md": SALARY})
    closed.rules(RULE + rule("legal/**", "legal"))
    assert held(closed) == {"legal/pay.md": "hr and legal"}


def test_a_file_made_of_two_closed_ones_needs_both_groups(closed):
    closed.write({"legal/leave.md": LEAVE})
    closed.rules(RULE + rule("legal/**", "legal"))
    closed.sync()
    closed.write(
        {"both.md": f"{SALARY}\n# 年假\n\n{LEAVE}", "假.txt": LEAVE.replace("十天", "九天")}
    )
    assert held(closed) == {"both.md": "hr and legal", "假.txt": "legal"}


def test_an_earlier_version_of_a_closed_file_stays_closed_when_that_is_opened(closed):
    closed.write({"hr/salary.md": NOTES})
    closed.rules("")
    release(closed, "hr")
    closed.write({"restored.md": SALARY, "hr/new.md": LEAVE})
    assert held(closed) == {"restored.md": "hr"}


def test_what_was_opened_stays_open_and_opens_nothing_else(closed):
    closed.write({"a/one.md": SALARY, "ab/two.md": SALARY})
    closed.sync()
    release(closed, "a")
    closed.lose_index()
    closed.move("a/one.md", "three.md")
    assert closed.sources() == ["refund.md", "three.md"]


def test_a_form_that_was_filled_in_is_closed_though_the_blank_one_is_open(closed):
    form = "\n\n".join(
        f"Clause {n} binds both parties from day {n * 7} onwards." for n in range(60)
    )
    closed.write({"form.md": form, "hr/kim.md": f"{form}\n\n{SALARY}"})
    closed.sync()
    closed.write({"kim.md": f"Signed.\n\n{form}\n\n{SALARY}", "form 2027.md": f"{form}\n\n{NOTES}"})
    assert held(closed) == {"kim.md": "hr"}


def test_text_that_is_pasted_or_quoted_is_its_authors_to_publish(closed):
    quoting = f"{NOTES}\n\n{LEAVE}\n\n{SALARY.splitlines()[2]}"
    closed.write({"refund.md": REFUND + SALARY.removeprefix("# Pay"), "memo.md": quoting})
    assert closed.sources() == ["memo.md", "refund.md"]


def test_a_copy_that_is_first_seen_empty_is_held_once_it_has_text(closed):
    for text in ("", SALARY):
        closed.write({"copy.md": text})
        closed.sync()
    assert held(closed) == {"copy.md": "hr"}


def test_a_file_with_no_text_closes_nothing(closed):
    closed.write({"hr/empty.md": "", "hr/logo.bin": b"x"})
    closed.sync()
    closed.write({"empty.md": "", "logo.bin": b"x"})
    assert held(closed) == {}
    closed.write({"empty.md": NOTES})
    assert closed.sources() == ["empty.md", "refund.md"]


def test_a_copy_of_an_unreadable_file_is_held_once_it_can_be_read(closed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(FORMATS, "text", ())
        for source in ("hr/notes.txt", "notes.txt"):
            closed.write({source: NOTES})
            closed.sync()
    closed.lose_index()
    assert held(closed) == {"notes.txt": "hr"}


def test_closed_text_is_known_in_another_knowledge_folder(closed):
    closed.write({"hr/refund.md": REFUND})
    closed.sync()
    closed.folder = shutil.copytree(closed.folder, closed.folder.with_name("moved"))
    closed.move("hr", "people")
    closed.rules("")
    assert closed.sources() == ["people/refund.md", "refund.md"]


def test_an_index_still_holds_its_paths_and_their_bytes_when_the_store_is_lost(closed):
    for file in closed.data.glob("store.db*"):
        file.unlink()
    closed.rules("")
    closed.write({"copy.md": SALARY})
    assert held(closed) == {"copy.md": "hr", "hr/salary.md": "hr"}


@pytest.mark.parametrize(
    "name",
    [
        *("salary (1).md", "salary(2).md", "salary - 副本.md", "salary - 副本 (2).md"),
        *("salary - Copy.md", "salary copy 2.md", "Copy of salary.md", "salary 2.md"),
        *("salary的副本.md", "副本salary.md", "Salary（1）.md", "salary [Conflict].md"),
        *("salary (conflicted copy 2026-05-01 1.2).md", "salary-DESKTOP-7Q2K.md"),
        *("salary.sync-conflict-20260501-101500-ABC.md", "salary_old.md", "salary (1) (1).md"),
    ],
)
def test_a_rule_for_one_file_covers_the_copies_beside_it(embedded, name):
    others = ["salary-bands.md", "salary/faq.md", "salarycopy.md", "x/salary (1).md"]
    embedded.write({source: f"About {n}." for n, source in enumerate(["salary.md", name, *others])})
    embedded.rules(rule("/salary.md"))
    assert embedded.sources() == others


def test_a_rule_covers_a_copy_of_its_folder(closed):
    closed.write({"hr - Copy/notes.md": NOTES, "hr (2)/notes (1).md": LEAVE})
    assert closed.sources() == ["refund.md"]


def test_a_rule_that_has_lost_its_folder_holds_new_files_until_it_is_mended(closed):
    closed.move("hr", "people")
    closed.write({"notes.md": NOTES, "refund.md": "Wholly rewritten, but the same open file."})
    assert closed.sync().lost_rules == ["hr/**"]
    assert held(closed) == {"notes.md": "hr", "people/salary.md": "hr"}
    closed.rules(rule("people/**"))
    closed.write({"leave.md": LEAVE})
    assert held(closed) == {"notes.md": "hr"}
    closed.rules(rule("people/**", "legal"))
    assert closed.sources("legal") == ["leave.md", "people/salary.md", "refund.md"]


@pytest.mark.parametrize("rules", ["", rule("hr/**", more="optional = true")])
def test_removing_a_lost_rule_stops_further_holds(closed, rules):
    shutil.rmtree(closed.folder / "hr")
    closed.write({"notes.md": NOTES})
    closed.sync()
    closed.rules(rules)
    closed.write({"leave.md": LEAVE})
    assert held(closed) == {"notes.md": "hr"}


def test_an_optional_rule_waits_for_its_folder_and_then_guards_it(embedded):
    embedded.write({"refund.md": REFUND})
    embedded.rules(rule("hr/**", more="optional = true"))
    assert embedded.sources() == ["refund.md"]
    embedded.write({"hr/salary.md": SALARY})
    embedded.sync()
    embedded.move("hr", "people")
    embedded.write({"people/notes.md": NOTES})
    assert embedded.sources() == ["refund.md"]


def test_an_empty_folder_is_a_match_and_the_samples_need_none(embedded):
    embedded.rules(RULE)
    with pytest.raises(YoujuError, match="folder is empty"):
        embedded.sync()
    (embedded.folder / "hr").mkdir()
    embedded.sync()
    embedded.folder = SAMPLES
    assert embedded.sources()


def test_deleting_the_index_does_not_forget_a_rules_file(closed):
    closed.config.unlink()
    closed.lose_index()
    with pytest.raises(YoujuError, match="was not found"):
        closed.sync()
    release(closed, "hr")
    assert closed.sources() == ["hr/salary.md", "refund.md"]


@pytest.mark.parametrize("as_config", [False, True])
@pytest.mark.parametrize("match", ["hr/**", "hr/2026/pay.md", "pay.md", "*/2026/**", "**"])
def test_rules_above_the_folder_apply_where_they_reach(embedded, match, as_config):
    embedded.write({"hr/2026/pay.md": SALARY, "legal/a.md": NOTES})
    embedded.write({"youju.toml": rule(match) + rule("legal/**", "legal")})
    config = embedded.folder / "youju.toml" if as_config else None
    embedded.folder /= "hr/2026"
    assert embedded.sources(library=embedded.open(config)) == []
    assert embedded.sources("hr", library=embedded.open(config)) == ["pay.md"]


def test_a_config_may_speak_of_the_folders_neighbours(embedded):
    embedded.write({"hr/pay.md": SALARY, "legal/a.md": NOTES})
    embedded.folder /= "hr"
    embedded.rules(RULE + rule("legal/**") + rule("docs/legal"))
    assert embedded.sources("hr") == ["pay.md"]
    embedded.rules(RULE + rule("lgal/**"))
    with pytest.raises(YoujuError, match="lgal"):
        embedded.sync()


def test_a_rule_above_stops_answers_only_if_it_names_something_in_the_folder(embedded):
    embedded.write({"public/a.md": NOTES, "youju.toml": rule("gone/**") + rule("*.xlsx")})
    above, embedded.folder = embedded.folder / "youju.toml", embedded.folder / "public"
    library = embedded.open()
    assert embedded.sources(library=library) == ["a.md"]
    above.write_text(rule("public/a.md"))
    assert embedded.sources(library=library) == []
    above.write_text(rule("public/b.md"))
    with pytest.raises(YoujuError, match=r"'public/b\.md'.*'a\.md'"):
        library.sync()
    above.unlink()
    with pytest.raises(YoujuError, match="was not found"):
        library.sync()


def test_a_user_learns_no_held_name_that_they_may_not_read(closed):
    closed.write({"pay.md": SALARY})
    assert closed.open().held(frozenset(["owners"])) == ([], 1)
    [[file], hidden] = closed.open().held(frozenset(["hr"]))
    assert (file.command, hidden) == ("youju index --open pay.md", 0)


def test_a_folder_with_nothing_to_read_says_so(embedded):
    assert "is empty" in embedded.open().lack().en
    embedded.write({"a.bin": b"x"})
    assert "no readable documents" in embedded.open().lack().en
    embedded.write({"a.md": NOTES})
    assert embedded.open().lack() is None


def test_a_folder_that_is_suddenly_empty_keeps_its_index(shelf, parsed):
    shelf.write({"hr/salary.md": SALARY, "refund.md": REFUND, "youju.toml": RULE})
    shelf.sync()
    away = shelf.folder.rename(shelf.folder.with_name("away"))
    shelf.folder.mkdir()
    with pytest.raises(YoujuError, match="suddenly empty"):
        shelf.view()
    shelf.folder.rmdir()
    away.rename(shelf.folder)
    assert shelf.sources() == ["refund.md"]
    assert len(parsed) == 2
    shutil.rmtree(shelf.folder)
    shelf.folder.mkdir()
    assert shelf.open().sync(options=SyncOptions(allow_empty=True)).removed == 2
    assert shelf.sync().lack


TRADITIONAL = "員工每年享有十天帶薪年假，須提前一週向直屬主管申請，未休完的年假可順延至次年三月底。"


@pytest.mark.parametrize(
    ("original", "copy"),
    [(LEAVE, TRADITIONAL), (TRADITIONAL, LEAVE), (LEAVE, TRADITIONAL.replace("年", "\u200b年"))],
    ids=["to traditional", "to simplified", "unseen marks"],
)
def test_a_copy_that_reads_the_same_is_held(closed, original, copy):
    closed.write({"hr/leave.md": original})
    closed.sync()
    closed.write({"leave.md": copy})
    assert held(closed) == {"leave.md": "hr"}


def test_a_rebuild_renews_fingerprints_before_it_judges_copies(closed, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("knowledge.access.fingerprints.normalise", str.lower)
        closed.write({"hr/leave.md": TRADITIONAL})
        closed.sync()
    closed.lose_index()
    closed.write({"leave.md": f"{TRADITIONAL}待定。"})
    assert held(closed) == {"leave.md": "hr"}
