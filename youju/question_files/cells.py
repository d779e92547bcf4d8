"""What a cell or a JSON value says. Raises ValueError, with the reason, if that is unclear."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from math import isnan

from pydantic_core import from_json

from agent.result import Status
from knowledge.evidence.results import Turn
from knowledge.normalising import normalise

# What stands between the items of a cell. A table row is quoted as `Name: value | Name: value`,
# and evidence may be pasted with its line breaks.
ANSWERS = r"[|｜](?![^|\n:]+: )|\s/\s"
EVIDENCE = r"\n\s*\n|\|\|"
ITEMS = r"[\n|｜;；]"
TOOLS = r"[\s|｜;；,，、+]+"

BLANKS = {"", "-", "--", "—", "——", "/", "n/a", "#n/a", "null"}
NONE = {"none", "无"}
REFUSALS = {"无答案", "没有答案", "拒答", "no_evidence", "no_answer", "unanswerable"}
YES = {"right", "correct", "yes", "y", "true", "ok", "1", "对", "正确", "是", "✓", "✔", "√", "✅"}
NO = {"wrong", "incorrect", "no", "n", "false", "0", "错", "错误", "否", "✗", "✘", "×", "x", "❌"}
SPEAKER = r"(?i)\s*(?:(user|q|用[户戶]|[问問])|assistant|a|助手|客服|答)\s*[:：]\s*"


def text(value: object) -> str:
    if isinstance(value, list | dict):
        raise ValueError("must be text")
    if value is None or (isinstance(value, float) and isnan(value)):  # as pandas has an empty cell
        return ""
    return re.sub(r"\r\n?", "\n", str(value)).strip()  # a spreadsheet's line break may be CR LF


def identifier(value: object) -> str | int | None:
    """An id to hand back as it came."""
    return value if isinstance(value, str | int) and value != "" else None


def items(values: Sequence[object], separator: str) -> tuple[str, ...]:
    """The items of all these cells. Those of a JSON list are not split further."""
    found: list[str] = []
    for value in map(_unpacked, values):
        found += map(text, value if isinstance(value, list) else re.split(separator, text(value)))
    return tuple(dict.fromkeys(item for item in found if item.lower() not in BLANKS))


def cell_of(values: Sequence[str], separator: str, between: str) -> str:
    """The cell that `items` reads as these values."""
    joined = between.join(values)
    same = items([joined], separator) == tuple(values)
    return joined if same else json.dumps(values, ensure_ascii=False)


def is_none(item: str) -> bool:
    return _word(item) in NONE


def is_refusal(item: str) -> bool:
    return _word(item) in REFUSALS


def yes_or_no(value: object) -> bool | None:
    word = _word(text(value))
    if word in YES | NO:
        return word in YES
    if word in BLANKS:
        return None
    raise ValueError(f"{value!r} is neither right (对, yes) nor wrong (错, no)")


def status(value: object) -> Status | None:
    word = _word(text(value))
    if word in BLANKS:
        return None
    with suppress(ValueError):
        return Status.NO_EVIDENCE if word in REFUSALS else Status(word.upper())
    raise ValueError(f"{value!r} is none of {', '.join(Status)}")


def turns(value: object) -> tuple[Turn, ...]:
    """From JSON, or from lines such as `user: …` and `助手：…`. A bare line is the user's."""
    value = _unpacked(value)
    if isinstance(value, list):
        return tuple(map(_turn, value))
    said = text(value)
    if re.match(r"\[\s*\{", said):
        raise ValueError("is not valid JSON")
    if said.lower() in BLANKS or is_none(said):
        return ()
    found: list[Turn] = []
    named = False
    for line in filter(str.strip, said.split("\n")):
        if speaker := re.match(SPEAKER, line):
            found.append(Turn("user" if speaker[1] else "assistant", line[speaker.end() :]))
            named = True
        elif named:
            found[-1] = Turn(found[-1].role, f"{found[-1].content}\n{line}")
        else:
            found.append(Turn("user", line))
    return tuple(found)


def history_cell(history: Sequence[Turn]) -> str:
    """The cell that `turns` reads as this history."""
    lines = "\n".join(f"{role}: {content}" for role, content in history)
    same = turns(lines) == tuple(history)
    return lines if same else json.dumps([turn._asdict() for turn in history], ensure_ascii=False)


def _turn(value: object) -> Turn:
    match value:
        case str():
            return Turn("user", value)
        case {"role": str(role), "content": str(content)} if speaker := re.fullmatch(
            SPEAKER, f"{normalise(role)}:"
        ):
            return Turn("user" if speaker[1] else "assistant", content)
    raise ValueError("each turn needs a `role` (user or assistant) and a `content`")


def _unpacked(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError):
            return from_json(value)
    return value


def _word(item: str) -> str:
    return re.sub(r"(?<=[a-z])[ -](?=[a-z])", "_", normalise(item).strip(" .。!()[]【】\ufe0f"))
