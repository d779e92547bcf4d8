"""A result in words, for a terminal or a chat client: its sources, checks and status."""

from collections.abc import Iterator

from agent.result import Citation, Located, Result, Status
from knowledge.language import Language, Message
from youju.terminal import BOLD, DIM, RED, YELLOW, indented, plain, print_json, styled

OPENING = 300  # bytes of a section that is no answer

REFUSED = 3  # the exit status when a guard stopped the command
EXIT_STATUSES = {
    Status.FAILED: 1,
    Status.APPROVAL_REQUIRED: REFUSED,
    Status.LIMIT_REACHED: REFUSED,
    Status.REJECTED: REFUSED,
}

SOURCES = Message("Sources", "来源")
SIMULATED = Message("simulated (offline, no model)", "simulated（离线模拟，未使用模型）")
CALLS = Message("tool calls: {count}", "工具调用 {count} 次")
CLOSEST = Message("Closest sections (not an answer)", "最接近的内容（不是答案）")
CHECKED = Message("Claims checked: {ways}", "已核对的说法：{ways}")
WAYS = {
    "exact_quote": Message("{count} as exact quotes", "{count} 处为原文"),
    "second_opinion": Message("{count} by code and a second opinion", "{count} 处经代码和模型复核"),
    "code": Message("{count} by code alone", "{count} 处仅由代码核对"),
    "replaced": Message("{count} replaced by the source's words", "{count} 处已换成原文"),
}
DETAILS = {
    "page": Message("page {value}", "第 {value} 页"),
    "sheet": Message("sheet {value}", "工作表 {value}"),
    "row": Message("row {value}", "第 {value} 行"),
    "version": Message("version {value}", "版本 {value}"),
    "effective": Message("from {value}", "{value} 起生效"),
    "expires": Message("until {value}", "有效期至 {value}"),
    "recognised": Message("read by OCR, so a figure may be misread", "OCR 识别，数字可能有误"),
}


def print_result(result: Result, language: Language, as_json: bool) -> int:
    """Gives the command's exit status."""
    if as_json:
        print_json(result)
    else:
        _draw(result, language)
    return EXIT_STATUSES.get(result["status"], 0)


def where(located: Located, language: Language) -> str:
    file = located["source"] + (f":{located['line']}" if located["line"] else "")
    values = dict(located)
    details = [text.say(language, value=values[k]) for k, text in DETAILS.items() if values[k]]
    return " · ".join(filter(None, [file, located["heading"], *details])).replace("\n", " ")


def verdict(result: Result, language: Language) -> str:
    mode = SIMULATED.say(language) if result["mode"] == "simulated" else result["mode"]
    return f"{result['status']} · {mode}"


def checks(result: Result, language: Language) -> str:
    """What was checked, and by what."""
    counts = result["checked"] or {}
    ways = [text.say(language, count=counts[way]) for way, text in WAYS.items() if counts.get(way)]
    return CHECKED.say(language, ways=" · ".join(ways)) if ways else ""


def _draw(result: Result, language: Language) -> None:
    failed = result["status"] == "FAILED"
    lines = [styled(result["answer"], RED) if failed else plain(result["answer"]), ""]
    counts = result["checked"] or {}
    is_reworded = counts.get("code") or counts.get("second_opinion")
    if result["citations"]:
        sources = _sources(result["citations"], language, with_quotes=bool(is_reworded))
        lines += [styled(SOURCES.say(language), BOLD), *sources, ""]
    if result["closest"]:
        lines.append(styled(CLOSEST.say(language), BOLD))
        for section in result["closest"]:
            lines.append(plain(f"  {where(section, language)}"))
            lines.append(styled(indented(opening(section["text"]), "      "), DIM))
        lines.append("")
    lines += [styled(f"! {notice['message']}", YELLOW) for notice in result["notices"]]
    if is_reworded or counts.get("replaced"):
        lines.append(styled(checks(result, language), DIM))
    calls = CALLS.say(language, count=result["tool_calls"])
    lines.append(styled(f"{verdict(result, language)} · {calls}", DIM))
    print("\n".join(lines), flush=True)


def _sources(citations: list[Citation], language: Language, with_quotes: bool) -> Iterator[str]:
    """The quotes are there so that a model's words can be held against the document's."""
    places: dict[str, dict[int, str]] = {}
    for number, citation in enumerate(citations, 1):
        places.setdefault(where(citation, language), {})[number] = citation["quote"]
    for place, quotes in places.items():
        yield plain("  " + "".join(f"[{number}]" for number in quotes) + f" {place}")
        if with_quotes:
            yield from (styled(indented(quote, "      "), DIM) for quote in quotes.values())


def opening(text: str) -> str:
    words = " ".join(text.split())
    cut = words.encode()[:OPENING].decode(errors="ignore")
    return words if cut == words else f"{cut}…"
