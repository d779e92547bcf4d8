"""The names that people give to the columns of a sheet, or to the keys of a JSON line."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from knowledge.normalising import normalise

# The fields to look for beyond the names below, each with its header if that is known.
Columns = Mapping[str, str | None]

# Where a file has several names for one field, the earlier is used: an exported log may hold the
# label under `expected answer` and some product's reply under `answer`.
NAMES = {
    "id": "id, case id, question id, 编号, 序号, no, #",
    "question": "question, questions, 问题, 用户问题, 测试问题, 提问, query, 题目, 问, q",
    "answer": "expected answer, correct answer, gold answer, ground truth, 标准答案, 正确答案, "
    "期望答案, 预期答案, expected response, 期望回复, 标准回复, accepted answers, answers, "
    "reference answer, 参考答案, answer, 答案, 回答, 答, a",
    "answerable": "answerable, 可回答",
    "source": "expected source, source, sources, 来源, 来源文档, 来源文件, 出处, "
    "document, 文档, file",
    "evidence": "evidence, 证据, 依据, 原文",
    "conditions": "conditions, condition, 条件, 限制条件",
    "history": "history, 历史, 对话历史, 历史对话, 上文",
    "expected_status": "expected status, 期望状态, 预期状态",
    "status": "status, 状态",
    "tools": "expected tools, expected tool, 期望工具, 预期工具, tools, tool, 工具",
    "mark": "your mark, 人工判定, marked",
    "given_answer": "youju answer, 有据的回答",
    "given_quote": "youju quote, 有据的引文",
    "given_status": "youju status, 有据的状态",
}

# A header may also just hold the word, as 员工问题 does. Only these may follow it, since 问题类型
# and `answer source` are about a question and an answer.
WORDS = {
    "question": r"\b(?:questions?|query)\b|问题|提问|问句",
    "answer": r"\banswers?\b|答案|回答|答复",
}
AFTER = r"(?:内容|描述|文本|原文|要点|口径| text)? ?\d*(?:\(.*\))?| (?:asked|given|from)\b.*"
THE_LABEL = r"\b(?:expected|correct|right|gold(?:en)?|reference)\b|标准|正确|期望|预期|参考|标注"
A_MACHINE = r"bot\b|gpt|\b(?:ai|llm|model|system|actual|generated)\b|机器|模型|系统|智能|实际|生成"
LONGEST_HEADER = 60


def fields_of(headers: Sequence[str], chosen: Columns) -> dict[str, list[int]]:
    """The columns of each field. `answer 1` and `answer 2` are both the answer."""
    taken = {_words(header): (field, -1) for field, header in chosen.items() if header}
    names = (taken.get(_words(header)) or _known(header) for header in headers)
    best = dict(taken.values())
    fields: dict[str, list[int]] = {}
    for (field, rank), at in sorted((name, at) for at, name in enumerate(names) if name):
        if best.setdefault(field, rank) == rank:
            columns = fields.setdefault(field, [])
            columns.insert(0 if headers[at] == field else len(columns), at)  # `id` before `id2`
    return fields


def candidates(headers: Sequence[str], field: str) -> list[str]:
    """The headers of no known name that plainly hold the field's word."""
    found = []
    for header in headers:
        _, *after = re.split(WORDS[field], _words(header))
        plainly = after and re.fullmatch(AFTER, after[-1]) and len(header) <= LONGEST_HEADER
        if plainly and not _known(header) and not (field == "answer" and _is_by_a_machine(header)):
            found.append(header)
    return list(filter(_is_the_label, found)) or found


def choose(headers: Sequence[str], given: Columns) -> tuple[Columns, list[str]]:
    """The options' choice, and ours where a header only holds the word. Ours gets a note."""
    chosen, notes = dict(given), []
    for field, header in given.items():
        known = [headers[at] for at in fields_of(headers, chosen).get(field, ())]
        option = f"--{field}-column"
        if header:
            if not known:
                raise ValueError(f"{option} is {header!r}, but its headers are {listed(headers)}.")
            continue
        found = [each for each in candidates(headers, field) if each not in chosen.values()]
        if known:  # only what is plainly the label goes before a plain `answer`
            plain = field == "answer" and not _is_the_label(known[0])
            found = [each for each in found if plain and _is_the_label(each)]
        if len(found) > 1:
            raise ValueError(
                f"any of {listed(found)} could hold the {field}. Rename it to `{field}`, or "
                f"give it to `youju eval` as {option}."
            )
        if found:
            chosen[field] = found[0]
            notes.append(f"{found[0]!r} was read as the {field}. {option} names another column.")
    return chosen, notes


def listed(headers: Sequence[str]) -> str:
    named = [repr(header[:LONGEST_HEADER]) for header in headers if header.strip()]
    return ", ".join(named[:30]) + ", …" * (len(named) > 30)


def _is_the_label(header: str) -> bool:
    return bool(re.search(THE_LABEL, _words(header)))


def _is_by_a_machine(header: str) -> bool:
    """Scored against another product's replies, youju would only be measured for agreeing."""
    return bool(re.search(A_MACHINE, _words(header))) and not _is_the_label(header)


@lru_cache(maxsize=1024)
def _words(header: str) -> str:
    """`userQuestion` and `User_question` are both "user question"."""
    spaced = normalise(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    return " ".join(
        re.sub(r"[_*:./-]|(?<=[a-z])(?=[^ -~])|(?<=[^ -~])(?=[a-z])", " ", spaced).split()
    )


def _bare(name: str) -> str:
    return re.sub(r"\(.*?\)|[\s\d_*:.-]", "", name)


_RANKS = {
    _bare(name): (field, rank)
    for field, names in NAMES.items()
    for rank, name in enumerate(names.split(","))
}


@lru_cache(maxsize=1024)
def _known(header: str) -> tuple[str, int] | None:
    name = _bare(normalise(header))
    # A header in both languages, such as 问题/Question, has to say the same in each.
    halves = [_RANKS.get(half) for half in re.findall(r"[a-z]+|[^a-z/]+", name)]
    if len(halves) == 2 and halves[0] and halves[1] and halves[0][0] == halves[1][0]:
        return halves[0]
    known = _RANKS.get(name)
    return None if known and known[0] == "answer" and _is_by_a_machine(header) else known
