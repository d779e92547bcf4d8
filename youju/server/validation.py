"""What is wrong with a request's fields, as sentences in both languages."""

from collections.abc import Mapping, Sequence
from typing import Any

from knowledge.errors import YoujuError
from knowledge.language import Message

MOST_TOLD = 5

_NOT_JSON = Message("The body is not valid JSON.", "请求体不是有效的 JSON。")
_INVALID = Message("{field} is not valid.", "{field}无效。")
_NUMBER = Message("{field} must be a whole number.", "{field}必须是整数。")
_DATE = Message("{field} must be a date, such as 2030-12-31.", "{field}必须是日期，如 2030-12-31。")
_SENTENCES = {
    "json_invalid": _NOT_JSON,
    "missing": Message("{field} is missing.", "缺少{field}。"),
    "extra_forbidden": Message("{field} is not known here.", "这里不接受{field}。"),
    "string_too_long": Message(
        "{field} is too long: it may have {max_length:,} characters.",
        "{field}太长，最多 {max_length} 个字符。",
    ),
    "string_too_short": Message("{field} must not be empty.", "{field}不能为空。"),
    "string_pattern_mismatch": Message(
        "{field} is empty, or holds a character that it may not.",
        "{field}为空，或含有不允许的字符。",
    ),
    "too_long": Message("{field} may have {max_length:,} items.", "{field}最多 {max_length} 项。"),
    "string_type": Message("{field} must be text.", "{field}必须是文字。"),
    "list_type": Message("{field} must be a list.", "{field}必须是列表。"),
    "int_type": _NUMBER,
    "int_parsing": _NUMBER,
    "literal_error": Message("{field} must be {expected}.", "{field}只能是 {expected}。"),
    "greater_than_equal": Message("{field} must be at least {ge}.", "{field}不能小于 {ge}。"),
    "less_than_equal": Message("{field} may be at most {le}.", "{field}不能大于 {le}。"),
    "date_type": _DATE,
    "date_from_datetime_parsing": _DATE,
    "timezone_aware": Message("{field} needs a time zone.", "{field}必须带时区。"),
}
# What people type on the page. A program's fields go by their own names.
_FIELDS = {
    "body": Message("The body", "请求体"),
    "question": Message("The question", "问题"),
    "answer": Message("The answer", "答案"),
    "title": Message("The title", "标题"),
    "text": Message("The text", "内容"),
    "note": Message("The note", "说明"),
    "source": Message("The source", "文件名"),
    "q": Message("The search", "搜索词"),
}


def explained(errors: Sequence[Mapping[str, Any]]) -> YoujuError:
    """From pydantic's errors."""
    english, chinese = zip(*map(_sentence, errors[:MOST_TOLD]), strict=True)
    return YoujuError("INVALID_REQUEST", " ".join(english), "".join(chinese))


def _sentence(error: Mapping[str, Any]) -> Message:
    name = ".".join(map(str, error["loc"][1:] or error["loc"]))[:100]
    field = Message(f"The field `{name}`", f"字段 `{name}` ")
    if error["type"] != "extra_forbidden":
        field = _FIELDS.get(name, field)
    sentence, values = _SENTENCES.get(error["type"], _INVALID), error.get("ctx", {})
    return Message(
        sentence.say("en", **values, field=field.en), sentence.say("zh", **values, field=field.zh)
    )
