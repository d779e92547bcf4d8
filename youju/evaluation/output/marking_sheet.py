"""A workbook of the product's answers, for a person to mark and feed back as cases."""

from io import BytesIO
from statistics import mode

from xlsxwriter import Workbook

from knowledge.errors import YoujuError
from knowledge.language import Message, language_of
from youju.evaluation.output.phrases import outcome
from youju.evaluation.report import Report, Row
from youju.question_files import cells

CELL_CHARACTERS = 32_767

# Each header is a name that `question_files.columns` knows, but for the source and the score.
QUESTION = Message("question", "问题")
MARK = Message("your mark", "人工判定")
ANSWER = Message("answer", "答案")
COLUMNS = {
    Message("id", "编号"): 12,
    QUESTION: 36,
    Message("youju answer", "有据的回答"): 60,
    MARK: 12,
    ANSWER: 24,
    Message("youju score", "自动评分"): 18,
    Message("youju source", "有据的来源"): 28,
    Message("history", "对话历史"): 30,
    Message("source", "来源"): 20,
    Message("evidence", "证据"): 40,
    Message("conditions", "条件"): 24,
    Message("expected status", "期望状态"): 20,
    Message("expected tools", "期望工具"): 16,
    Message("youju status", "有据的状态"): 20,
    Message("youju quote", "有据的引文"): 60,
}
RIGHT, WRONG = Message("right", "对"), Message("wrong", "错")
TITLE = Message(
    "Answers by {model}. Mark each right or wrong. Where one is wrong, write the answer, or "
    "NO_EVIDENCE if the documents have none. Then give this file to `youju eval`.",
    "以下回答来自 {model}。请逐条判定对或错；错的请填写答案，文档中没有答案的填“无答案”。"
    "然后把本文件交给 `youju eval`。",
)


def sheet_of(report: Report) -> bytes:
    language = mode(language_of(row.question) for row in report.cases)
    marks = {True: RIGHT.say(language), False: WRONG.say(language), None: ""}
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("youju")
        # The text format keeps what is typed later, such as 3-5 or =, from becoming anything else.
        text = {"num_format": "@", "text_wrap": True, "valign": "top"}
        to_fill_in = {**text, "bg_color": "#FFF8DC", "border": 1, "border_color": "#D9D9D9"}
        bold = book.add_format({"bold": True, "bottom": 1})
        sheet.write_string(0, 0, TITLE.say(language, model=report.model))
        for column, (header, width) in enumerate(COLUMNS.items()):
            look = book.add_format(to_fill_in if header in (MARK, ANSWER) else text)
            sheet.set_column(column, column, width, look)
            sheet.write_string(1, column, header.say(language), bold)
        for number, row in enumerate(report.cases, 2):
            for column, cell in enumerate(_cells(row, report.model, marks)):
                if len(cell) > CELL_CHARACTERS:
                    raise YoujuError(
                        "TOO_LARGE", f"Case {row.id} has more text than a cell can hold."
                    )
                if cell:
                    sheet.write_string(number, column, cell)
        last, mark = len(report.cases) + 1, list(COLUMNS).index(MARK)
        choice = {"validate": "list", "source": [marks[True], marks[False]]}
        sheet.data_validation(2, mark, last, mark, choice)
        sheet.autofilter(1, 0, last, len(COLUMNS) - 1)
        sheet.freeze_panes(2, list(COLUMNS).index(QUESTION) + 1)
    return file.getvalue()


def _cells(row: Row, model: str, marks: dict[bool | None, str]) -> list[str]:
    label, attempt = row.label, row.attempts[model][0]
    refusal = label.status == "NO_EVIDENCE"  # stands as the answer, where it is easy to change
    plainly_so = not attempt.lost and attempt.judged_by != "model"
    return [
        row.id,
        row.question,
        attempt.answer,
        marks[label.mark.right if label.mark and attempt.judged_by == "person" else None],
        cells.cell_of(["NO_EVIDENCE"] if refusal else label.answers, cells.ANSWERS, " | "),
        marks[attempt.right] if plainly_so else outcome(attempt),
        "\n".join(dict.fromkeys(cited.where for cited in attempt.citations)),
        cells.history_cell(row.history),
        cells.cell_of(label.sources, cells.ITEMS, "\n"),
        cells.cell_of(label.evidence, cells.EVIDENCE, "\n\n"),
        cells.cell_of(label.conditions, cells.ITEMS, "\n"),
        "" if refusal else label.status or "",
        "" if label.tools is None else ", ".join(label.tools) or "none",
        attempt.status,
        attempt.citations[0].quote if attempt.citations else "",
    ]
