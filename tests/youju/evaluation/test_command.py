import csv
from datetime import date

import pytest

from knowledge.library import SAMPLES
from knowledge.readers import read_rows
from youju.app import App
from youju.evaluation.case_files import SAMPLE_CASES, read_cases
from youju.evaluation.label_checks import checked
from youju.evaluation.verdicts import Answer, holds_label, label_tells
from youju.server.records.marks import save_case

REFUND, WARRANTY, FREE = (
    "普通商品购买后多久可以申请退款？",
    "打印机的保修期多久？",
    "订单满多少免运费？",
)
UNKNOWN = "火星基地的食堂几点开门？"
HEADER = ("问题", "答案")
ROWS = [HEADER, (REFUND, "7天"), (WARRANTY, "7天"), (UNKNOWN, "无答案"), (FREE, "")]


def rights(report):
    return [row["attempts"]["simulated"][0]["right"] for row in report["cases"]]


def test_accuracy_is_right_rows_over_labelled_rows(evaluator):
    report = evaluator.report(evaluator.table(*ROWS))
    assert (report["accuracy"], report["labelled"], report["unlabelled"]) == (2 / 3, 3, 1)
    assert rights(report) == [True, False, True]


def test_the_shipped_cases_run_alone(youju):
    ran = youju("eval")
    assert ran.returncode == 0
    for shown in ("model-labelled", "simulated", "Conditions kept", "Tool choice", "report.html"):
        assert shown in ran.stdout
    assert "! " not in ran.stdout


def test_each_shipped_label_stands_in_the_source_that_it_names(tmp_path):
    cases = [case for case in read_cases(SAMPLE_CASES)[0] if case.wants_documents]
    with App(tmp_path) as app:
        documents = [
            each.source for each in app.library.view(frozenset(), date.today()).documents()
        ]
    for case in checked(cases, documents, [])[0]:
        texts = [(SAMPLES / source).read_text(encoding="utf-8") for source in case.sources]
        whole = Answer(texts)
        assert holds_label(whole.quoted, case) or not label_tells(case), case.id
        assert all(map(whole.keeps, (*case.evidence, *case.conditions))), case.id


def test_faulty_labels_are_reported_and_still_scored(evaluator):
    evaluator.product.write("hr/pay.md", "---\nreaders: [hr]\n---\n年终奖为两个月工资。")
    cases = evaluator.table(
        (*HEADER, "来源"), (REFUND, "7天", "POLICY.md"), (FREE, "99元", "policy, gone.md, pay.md")
    )
    report = evaluator.report(cases)
    assert report["accuracy"] == report["models"][0]["measures"]["citation_support"]["value"] == 1
    gone, forbidden = report["problems"]
    assert gone.startswith("row 3: the source gone.md is missing")
    assert forbidden == gone.replace("gone", "pay")


def test_cases_among_the_documents_are_reported(evaluator):
    report = evaluator.report(evaluator.table(*ROWS, name="docs/cases.csv"))
    assert "among the documents" in report["problems"][0]


def test_a_small_budget_is_named_as_the_cause(evaluator):
    report = evaluator.report(evaluator.table(*ROWS[:2]), "--budget", 5)
    assert report["models"][0]["misses"] == {"cut_by_budget": 1}


def test_no_user_data_is_read_or_written(evaluator):
    evaluator.product.ask("创建任务：买牛奶", approve=True)
    cases = evaluator.lines(
        {"question": "创建任务：写周报", "status": "APPROVAL_REQUIRED", "tools": ["create_task"]},
        {"question": "现在有多少个任务？", "answer": 0},
    )

    def files():
        paths = (path for path in evaluator.folder.rglob("*") if "index" not in path.parts)
        return {path: path.is_file() and path.read_bytes() for path in paths}

    before = files()
    assert evaluator.report(cases)["accuracy"] == 1
    assert files() == before


@pytest.mark.parametrize(("least", "status"), [("0.66", 0), ("67%", 1), ("80", 2), ("nan", 2)])
def test_min_accuracy_sets_the_exit_code(evaluator, least, status):
    ran = evaluator.run(evaluator.table(*ROWS), "--json", "--min-accuracy", least)
    assert ran.returncode == status
    assert status == 2 or ran.json["accuracy"] == 2 / 3


def test_a_file_without_labels_cannot_pass(evaluator):
    ran = evaluator.run(evaluator.table(HEADER, (FREE, "")))
    assert ran.returncode == 1 and "--sheet" in ran.stderr


def test_a_baseline_lists_what_changed_whatever_the_order_of_rows(evaluator):
    baseline = evaluator.folder / "baseline.json"
    baseline.write_text(evaluator.run(evaluator.table(*ROWS), "--json").stdout, encoding="utf-16")
    evaluator.product.write(
        "shop/Policy.md", "普通商品购买后9天内可以申请退款。\n\n# 保修\n打印机的保修期为7天。"
    )
    cases = evaluator.table(HEADER, (FREE, "99元"), *ROWS[3:0:-1])
    change = evaluator.report(cases, "--baseline", baseline)["baseline"]
    assert [each["question"] for each in change["better"] + change["worse"]] == [WARRANTY, REFUND]
    assert (change["added"], change["relabelled"]) == (1, 0)
    assert list(change["versions"]) == ["documents"]
    assert "1 better, 1 worse" in evaluator.run(cases, "--baseline", baseline).stdout
    assert "is not a report" in evaluator.run(cases, "--baseline", cases).stderr


def test_the_tuned_line_gives_the_accuracy_that_it_promised(youju, tmp_path):
    config = tmp_path / "youju.toml"
    config.write_text("[search]\nthreshold = 1.0")
    tuning = youju("eval", "--json", "--tune", "--config", config).json["tuning"]
    assert tuning["gain"] > 0
    config.write_text(tuning["setting"])
    report = youju("eval", "--json", "--config", config).json
    searched = [
        r for r, row in zip(rights(report), report["cases"], strict=True) if row["id"][:4] != "tool"
    ]
    assert sum(searched) / len(searched) == tuning["accuracy_fitted"]


def test_tuning_needs_both_kinds_of_label(evaluator):
    ran = evaluator.run(evaluator.table(HEADER, *[ROWS[1]] * 12), "--tune")
    assert ran.returncode == 1 and "There are 12 and 0" in ran.stderr


def test_a_marked_sheet_is_fed_back(evaluator):
    questions = [FREE, REFUND, UNKNOWN, WARRANTY, "退款", "=1+1"]
    sheet = evaluator.folder / "marks.xlsx"
    cases = evaluator.table(["question"], *([question] for question in questions))
    assert evaluator.report(cases, "--sheet", sheet)["accuracy"] is None
    title, header, *rows = (cells for _, cells in read_rows(sheet)[0].rows)
    assert "simulated" in title[0]
    assert [row[1] for row in rows] == questions

    mark = header.index("人工判定")
    for row, verdict in zip(rows, ["对", "✓", "yes", "错", "", ""], strict=True):
        row[mark] = verdict
    rows[4][header.index("答案")] = "30天"
    marked = evaluator.table(title, header, *rows, name="marked.csv")
    report = evaluator.report(marked)
    assert (rights(report), report["unlabelled"]) == ([True, True, True, False, False], 1)

    # What was marked right stays the label. A new answer to what was marked wrong has none.
    evaluator.product.write(
        "shop/Policy.md", "订单满199元免运费。\n\n# 保修\n打印机的保修期为两年。"
    )
    assert rights(evaluator.report(marked)) == [False, False, True, None, False]


def test_answers_marked_wrong_in_the_page_are_wrong_until_they_change(evaluator, youju):
    marks = {REFUND: ("right", "7天"), WARRANTY: ("wrong", ""), FREE: ("wrong", "")}
    shown = {question: evaluator.product.ask(question)["answer"] for question in marks}
    with App(evaluator.product.data) as app:
        for question, (verdict, answer) in (marks | {UNKNOWN: ("wrong", "")}).items():
            label = {"verdict": verdict, "answer": answer, "source": None}
            save_case(app.store, "ann", question, [], label, shown=shown.get(question))
    cases = evaluator.folder / "marked.jsonl"
    exported = youju("feedback", "--data-dir", evaluator.product.data).stdout
    cases.write_text(exported, encoding="utf-8")
    report = evaluator.report(cases)
    assert (report["accuracy"], report["models"][0]["misses"]) == (0.25, {"marked_wrong": 3})

    policy = (evaluator.product.docs / "shop/Policy.md").read_text(encoding="utf-8")
    evaluator.product.write("shop/Policy.md", policy.replace("17天", "两年"))
    report = evaluator.report(cases)
    assert rights(report) == [True, None, False, False]
    assert "have a new answer" in report["problems"][0]


def test_unsure_rows_are_listed_and_a_person_settles_them(evaluator):
    cases = evaluator.table(("id", *HEADER), ("a", REFUND, "一个星期"), ("b", FREE, "买得多就包邮"))
    sheet = evaluator.folder / "marks.xlsx"
    report = evaluator.report(cases, "--sheet", sheet)
    assert (report["accuracy"], report["unsure"], report["judging"]) == (0.5, ["b"], None)
    shown = evaluator.run(cases).stdout
    assert "perhaps in other words" in shown and "not counted as right: 1" in shown

    title, header, *rows = (cells for _, cells in read_rows(sheet)[0].rows)
    assert rows[1][header.index("自动评分")].startswith("Unsure")
    rows[1][header.index("人工判定")] = "对"
    report = evaluator.report(evaluator.table(title, header, *rows, name="marked.csv"))
    assert (report["accuracy"], report["unsure"]) == (1, [])
    assert report["cases"][1]["attempts"]["simulated"][0]["judged_by"] == "person"


def test_options_name_the_columns(evaluator):
    cases = evaluator.table(("内容", "回复"), (REFUND, "7天"))
    assert "'内容', '回复'" in evaluator.run(cases).stderr
    assert "--answer-column" in evaluator.run(cases, "--question-column", "内容").stderr
    both = ("--question-column", "内容", "--answer-column", "回复")
    assert evaluator.report(cases, *both)["accuracy"] == 1


def test_what_was_closed_stays_closed_though_the_store_is_a_scratch_one(evaluator, youju):
    product, question = evaluator.product, "年终奖是几个月工资？"
    product.write("hr/pay.md", "# 年终奖\n\n年终奖为两个月工资。")
    product.configure('[[documents]]\nmatch = "hr/**"\nreaders = ["hr"]')
    youju("index", *product.places)
    (product.docs / "hr").rename(product.docs / "people")
    ran = evaluator.run(evaluator.table(HEADER, (question, "NO_EVIDENCE")), "--json")
    assert ran.json["accuracy"] == 1 and "两个月" not in ran.stdout
    assert "people" in youju("doctor", "--model", "simulated", *product.places).stdout


def test_a_sheet_keeps_every_label(evaluator, youju, tmp_path):
    sheet = tmp_path / "marks.xlsx"
    before = youju("eval", "--json", "--sheet", sheet).json["cases"]
    after = youju("eval", sheet, "--json").json["cases"]
    for field in ("id", "key", "label"):
        assert [row[field] for row in after] == [row[field] for row in before]


def test_nothing_but_an_earlier_report_is_overwritten(evaluator):
    cases, sheet = evaluator.table(*ROWS), evaluator.folder / "marks.xlsx"
    sheet.write_bytes(b"someone's marks")
    assert "exists" in evaluator.run(cases, "--sheet", sheet).stderr
    assert "exists" in evaluator.run(cases, "--html", cases).stderr
    assert sheet.read_bytes() == b"someone's marks"
    assert next(csv.reader(cases.read_text(encoding="utf-8").splitlines())) == list(HEADER)
    page = evaluator.folder / "out" / "report.html"
    assert [evaluator.run(cases, "--html", page).returncode for _ in range(2)] == [0, 0]


def test_a_report_is_not_written_among_the_documents(evaluator):
    page = evaluator.product.docs / "report.html"
    assert "outside" in evaluator.run(evaluator.table(*ROWS), "--html", page).stderr
    assert not page.exists()


def test_text_cannot_steer_the_terminal(evaluator):
    case = {"id": "\x1b[2J", "question": "[red]a[/b]\x1b]0;", "answer": "\x9bb", "source": "\x1b"}
    ran = evaluator.run(evaluator.lines(case))
    assert "[red]a[/b]" in ran.stdout and not {"\x1b", "\x9b"} & set(ran.stdout)


def test_a_figure_that_code_works_out_is_scored_as_the_answer(evaluator, simulator):
    rows = "A,unpaid,$800\nB,paid,$50\nC,unpaid,$310\nD,paid,$5\nE,paid,$9\n"
    simulator.write("orders.csv", "Order,Status,Amount\n" + rows)
    total, count = "What is the total of unpaid orders?", "How many orders are unpaid?"
    cases = [(total, "$1,110"), (count, "2"), (f"{total} ", "$999"), (count.lower(), "5")]
    report = evaluator.report(evaluator.table(HEADER, *cases))
    assert rights(report) == [True, True, False, False]
