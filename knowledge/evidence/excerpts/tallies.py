"""What code worked out over a table, in words."""

import re

from knowledge.evidence.results import Operation, Tally
from knowledge.language import Language, Message
from knowledge.verbatim import inline

RESULTS: dict[Operation, Message] = {
    "count": Message("Different values of {column}: {value}.", "不同的{column}：{value} 个。"),
    "sum": Message("Sum of {column}: {value}.", "{column}合计：{value}。"),
    "average": Message("Average of {column}: {value}.", "{column}平均：{value}。"),
    "largest": Message("Largest {column}: {value}.", "{column}最大：{value}。"),
    "smallest": Message("Smallest {column}: {value}.", "{column}最小：{value}。"),
    "earliest": Message("Earliest {column}: {value}.", "{column}最早：{value}。"),
    "latest": Message("Latest {column}: {value}.", "{column}最晚：{value}。"),
}
ALL_ROWS = Message("Rows in the table: {rows}.", "表中共 {rows} 行。")
MATCHING = Message(
    "Rows that match ({filters}): {matching} of {rows}.",
    "共 {rows} 行，其中 {matching} 行符合（{filters}）。",
)
BLANK = Message(" Left out for having no {column}: {blank}.", "有 {blank} 行未填{column}，未计入。")
TIED = Message(" Rows with that value: {tied}.", "有 {tied} 行是这个值。")
FIRST_ROWS = Message(" The first {shown}:", "前 {shown} 行如下：")


def tally_line(tally: Tally, shown: int, language: Language) -> str:
    """The figure asked for, in bold, then the rows that it is of. `shown` of them follow."""
    values = tally._asdict() | {
        "filters": inline("; ".join(tally.filters)),
        "column": inline(tally.column),
        "value": inline(tally.value),
        "shown": shown,
    }
    rows = (MATCHING if tally.filters else ALL_ROWS).say(language, **values)
    result = RESULTS[tally.operation].say(language, **values) if tally.operation else ""
    details = {
        BLANK: tally.blank,
        TIED: tally.tied > 1,
        FIRST_ROWS: shown < (tally.tied or tally.matching),
    }
    rest = "".join(detail.say(language, **values) for detail, holds in details.items() if holds)
    return (f"**{result}** {rows}{rest}" if result else f"**{rows}** {rest.lstrip()}").strip()


def worked_out_figure(answer: str) -> str:
    """The figure that an offline answer's tally line sets in bold, or nothing if it has none."""
    wanted = {**dict.fromkeys(RESULTS.values(), "value"), MATCHING: "matching", ALL_ROWS: "rows"}
    for message, field in wanted.items():
        for template in message:
            line = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(f"**{template}**"))
            if found := re.search(f"(?m)^{line}", answer):
                return found[field].replace("\\", "")
    return ""
