import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.evidence.excerpts.markdown import offline_answer
from knowledge.evidence.sections import sentences_of
from knowledge.passage import Passage, Place
from knowledge.verbatim import Cited, as_markdown, inline

FILLER = [f"Paragraph {n} tells of the history of our office, at some length." for n in range(80)]


def long_section(middle):
    return {"a.md": "\n\n".join(["# Office", *FILLER[:40], middle, *FILLER[40:]])}


def test_a_short_section_comes_whole_under_its_heading_with_the_answer_marked(shop):
    assert shop.shown("How long is the reset link valid?") == (
        "### Accounts and security > Resetting your password\n\n"
        "If you forget your password, choose Forgot Password on the sign-in page to reset it by "
        "email. **The reset link is valid for 30 minutes.** [1] [2]"
    )


def test_an_item_stands_under_its_heading(folder):
    page = "# Insurance\n\n## Covered\n\n- theft\n- fire\n\n## Not covered\n\n- flood\n- wear"
    docs = folder({"a.md": page})
    found = docs.find("Is flood covered?")
    assert docs.shown("Is flood covered?").startswith("### Insurance > Not covered\n\n- **flood**")
    assert offline_answer(found, "en", brief=True).text.startswith("Not covered\n\n- flood")


@pytest.mark.parametrize(
    ("middle", "question"),
    [
        (
            "To renew a parking permit:\n\n"
            + "\n".join(
                f"{n}. Take step {n}, and wait until a clerk has stamped it." for n in range(1, 31)
            ),
            "How do I renew a parking permit?",
        ),
        (
            "Restart the scheduler like this:\n\n```sh\n" + "echo one. Two\n\n" * 90 + "```",
            "How do I restart the scheduler?",
        ),
        (
            "Bicycles may be parked in the yard.\n\nHowever, "
            + "not on a market day, " * 40
            + "ever.",
            "Where may bicycles be parked?",
        ),
    ],
)
def test_a_long_section_is_cut_around_the_answer_but_never_through_it(folder, middle, question):
    docs = folder(long_section(middle))
    found = docs.find(question)
    [excerpt] = found.excerpts
    cited = " ".join(piece.quote.text for piece in excerpt.pieces)
    assert " ".join(middle.split()) in " ".join(cited.split())
    assert "Paragraph 0 " not in cited and "Paragraph 79" not in cited
    assert docs.shown(question).count("…") == 2


def test_the_clause_that_gives_the_figure_leads(folder):
    rule = (
        "本规定保护女职工的健康，" * 9
        + "应当遵守。难产的，另有照顾；女职工生育享受98天产假；多胞胎的另议。"
    )
    docs = folder({"a.md": f"# 规定\n\n{rule}"})
    assert docs.find("产假有多少天？").citations[0].text == "女职工生育享受98天产假；"
    lead, heading, section = docs.shown("产假有多少天？").split("\n\n")
    assert (lead, heading) == ("**女职工生育享受98天产假；** [1]", "### 规定")
    assert "难产" in section and "多胞胎" in section


@pytest.mark.parametrize(
    "note",
    [
        "This policy is withdrawn.",
        "DRAFT",
        "Status: superseded by the 2026 rules.",
        "This page applies only to staff in Canada.",
        "本制度已于2025年废止。",
        "仅适用于上海分公司。",
    ],
)
def test_a_note_that_governs_the_page_comes_first(folder, note):
    page = (
        f"# Cars\n\n{note}\n\n## Parking\n\nUse the yard.\n\n## Mileage\n\nThe rate is 45p a mile."
    )
    docs = folder({"a.md": page})
    first, *rest = docs.shown("What is the mileage rate?").split("\n\n")
    assert note in first and "45p" in rest[-1]
    assert [q.text for q in docs.find("mileage rate").citations] == [
        "The rate is 45p a mile.",
        note,
    ]


@pytest.mark.parametrize(
    "opening", ["Draft your claim first.", "Cash is withdrawn at the desk.", "过期的发票不能报销。"]
)
def test_an_ordinary_sentence_is_no_note(folder, opening):
    page = f"# Cars\n\n{opening}\n\n## Mileage\n\nThe rate is 45p a mile."
    assert not folder({"a.md": page}).find("What is the mileage rate?").notes


def test_of_a_long_table_only_the_row_asked_for_is_shown(folder):
    rows = "".join(f"| Room{n} | {n + 4} |\n" for n in range(10, 40))
    shown = folder({"a.md": f"# Rooms\n\n| Name | Seats |\n|-|-|\n{rows}"}).shown("Room23 seats")
    assert "27" in shown and "Room24" not in shown and shown.count("Room") == 2


def test_closest_sections_are_offered_only_if_they_are_close(shop):
    found = shop.find("退款要收多少手续费？")
    assert not found.enough
    assert 1 <= len({hit.passage.heading for hit in found.closest}) == len(found.closest) <= 3
    assert any("退款" in hit.passage.heading for hit in found.closest)
    assert shop.find("What is the weather on the moon?").closest == []


@pytest.mark.parametrize("budget", [60, 200, 700, 4000])
def test_every_citation_is_marked_in_the_text_and_from_the_context(folder, budget):
    found = folder(long_section("Bicycles may be parked in the yard.")).find(
        "park bicycles", budget=budget
    )
    if found.enough:
        text, quotes, _ = offline_answer(found, "en")
        assert all(f"[{n}]" in text for n in range(1, len(quotes) + 1))
        assert all(quote.passage in found.context for quote in quotes)
    assert found.enough or budget < 700


def events(markdown):
    return pyromark.events(
        markdown, options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    )


def plain(markdown):
    """The text that a page draws, and the kinds of element that it stands in."""
    text, kinds = "", set()
    for event in events(markdown):
        [(name, value)] = event.items() if isinstance(event, dict) else [(event, "")]
        if name in ("Text", "Code"):
            text += value
        elif name != "End":
            kinds.add(name if name != "Start" else value if isinstance(value, str) else min(value))
    return "".join(text.split()), kinds


SIGNS = [*"*_`~<>[]()!#&;\\|-=+:. a1中", "<b>", "[1]", "&amp;", "](http://a)", "```", "    "]
TEXTS = st.lists(st.sampled_from(SIGNS), min_size=1).map("".join).filter(str.strip)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(TEXTS)
def test_a_line_of_a_document_stays_text(text):
    for frame, kind in [("{}", "Paragraph"), ("### {}", "Heading")]:
        assert plain(frame.format(inline(text))) == ("".join(text.split()), {kind})


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(TEXTS | st.sampled_from(["", "- a", "  1. b", "a: 1 | b: 2"]), min_size=1)
    .map("\n".join)
    .filter(str.strip)
)
def test_no_passage_becomes_a_link_a_heading_or_html(text):
    sentences = sentences_of(Passage("p", "a.md", "", text, Place(), 0))
    markdown = as_markdown([Cited(quote, n, marked=n == 2) for n, quote in enumerate(sentences, 1)])
    allowed = {"Paragraph", "Strong", "List", "Item", "CodeBlock", "HardBreak"}
    assert {kind for kind in plain(markdown)[1] if not kind.startswith("Table")} <= allowed


def test_a_command_can_be_copied_from_a_terminal():
    assert inline(r"Run rm *.log in C:\Logs, as <user>, with max_age") == (
        r"Run rm `*.log` in C:\Logs, as `<user>,` with max_age"
    )


def test_a_mark_stands_on_the_line_that_it_cites(folder):
    page = (
        "# Gateway\n\n1. Drain the traffic.\n2. Restart the daemon.\n3. Check its health.\n\n"
        "| Host | Port |\n|-|-|\n| east | 80 |"
    )
    lines = folder({"a.md": page}).shown("restart the daemon").split("\n")
    assert lines[2:4] == ["1. Drain the traffic. [3]", "2. **Restart the daemon.** [1]"]
    assert lines[-1] == "| east | 80 | [2] |"


@pytest.mark.parametrize(("years", "days"), [(3, "5天"), (12, "10天"), (20, "15天")])
def test_of_several_tiers_the_askers_own_is_marked(folder, years, days):
    rule = (
        "累计工作满1年不满10年的，年休假5天；满10年不满20年的，年休假10天；满20年的，年休假15天。"
    )
    [marked] = folder({"a.md": f"# 年休假\n\n{rule}"}).find(f"工作满{years}年年休假多少天").marked
    assert marked.text.rstrip("；。").endswith(f"年休假{days}") and marked.text.count("天") == 1


def test_a_section_that_names_only_a_part_of_the_same_is_not_added(shop, folder):
    assert len(shop.find("How long does a custom item take to make?").excerpts) == 1
    page = "## Hotels\n\nThe hotel limit is $190.\n\n## Meals\n\nThe meal allowance is $55."
    found = folder({"a.md": page}).find("And meals?", "What is the hotel limit?")
    assert [excerpt.heading for excerpt in found.excerpts] == ["Meals"]


def test_a_code_block_has_its_mark_on_the_line_that_leads_to_it(folder):
    page = "# Certificates\n\n1. Renew the certificate:\n   ```sh\n   certctl renew\n   ```"
    assert folder({"a.md": page}).shown("how to renew the certificate").endswith("renew\n```")


def test_another_places_rule_is_offered_as_closest_and_a_bare_name_is_not(folder):
    docs = folder(
        {
            "上海/福利.md": "# 福利\n\n## 住房补贴\n\n住房补贴每月900元。",
            "成都/福利.md": "# 福利\n\n## 午餐\n\n食堂免费供应。",
        }
    )
    found = docs.find("成都住房补贴多少")
    assert not found.enough and found.closest[0].passage.source == "上海/福利.md"
    assert docs.find("成都有班车吗").closest == []


@pytest.mark.parametrize(
    ("name", "title", "state"),
    [
        ("cars(已废止).md", "Cars", "已废止"),
        ("drafts/cars.md", "Cars", "drafts"),
        ("cars_draft.md", "Cars", "draft"),
        ("cars.md", "Cars [Superseded]", "superseded"),
        ("how-to-draft-a-claim.md", "Expired permits", None),
    ],
)
def test_a_state_in_a_pages_name_comes_first(folder, name, title, state):
    shown = folder({name: f"# {title}\n\nThe mileage rate is 45p."}).shown("mileage rate")
    assert f"“{state}”" in shown.split("\n")[0] if state else shown.startswith("###")


def test_a_section_on_scope_governs_its_page(folder):
    scope = "This benefit is available only to staff in Canada."
    page = f"Hi.\n\n## Aim\n\nHealth.\n\n## Scope\n\n{scope}\n\n## Sum\n\nThe subsidy is $40."
    assert scope in folder({"a.md": page}).shown("How much is the subsidy?").split("\n")[0]


@pytest.mark.parametrize("line", ["status: deprecated", "draft: true", 'status: "archived"'])
def test_a_state_in_front_matter_comes_first(folder, line):
    page = f"---\n{line}\n---\n# Cars\n\n## Mileage\n\nThe rate is 45p a mile."
    assert line in folder({"a.md": page}).shown("What is the mileage rate?").split("\n")[0]


def test_the_sentence_with_the_figure_is_marked_and_not_one_that_only_names_it(folder):
    rule = "竞业限制的范围、地域、期限由双方约定。\n\n离职以后的竞业限制期限，不得超过二年。"
    [marked] = folder({"a.md": f"# 合同\n\n{rule}"}).find("竞业限制最长期限").marked
    assert "二年" in marked.text


def test_a_feature_of_some_plans_says_so_first(folder):
    note = "This feature is part of the Team plan."
    page = f"# Regions\n\n{note}\n\n## Europe\n\nData can be stored in Frankfurt."
    assert note in folder({"a.md": page}).shown("Where can data be stored?").split("\n")[0]


def test_who_describes_a_symptom_and_asks_what_to_do_gets_the_steps(folder):
    page = "# Alert\n\n## Meaning\n\nA database volume is over 90% full.\n\n## Impact\n\n"
    docs = folder({"a.md": page + "Writes stop.\n\n## Mitigation\n\n1. Remove old logs.\n2. Wait."})
    found = docs.find("The database volume is full, what do I do?")
    assert [quote.text for quote in found.marked] == ["1. Remove old logs."]
    assert [excerpt.heading for excerpt in found.excerpts] == [
        "Alert > Mitigation",
        "Alert > Meaning",
    ]
    assert "90%" in docs.find("How full is the database volume?").marked[0].text


def test_the_figure_under_another_item_is_not_marked(folder):
    page = "# Parental leave\n\n- Birth parents\n  - 20 weeks at full pay\n"
    page += "  - a further 12 weeks unpaid\n- Other parents\n  - 6 weeks at full pay\n"
    docs = folder({"a.md": page + "- Adoptive parents\n  - 14 weeks at full pay"})
    assert "14 weeks" in docs.find("how many weeks for adoptive parents").marked[0].text


def test_a_follow_up_marks_what_the_question_before_asked_for(folder):
    part = "## {}\n\nThe battery lasts 6 hours. The warranty is {} months.\n\n".format
    docs = folder({"a.md": "# Scanners\n\n" + part("HS-410", 24) + part("HS-401", 12)})
    assert "12 months" in docs.find("and the 401?", "HS-410 warranty").marked[0].text
