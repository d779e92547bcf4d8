"""Requests to count or list tasks, and to list or read files.

Each must be the whole message, so that `How many tasks can a project hold?` is left to the
documents.
"""

from agent.simulator.filler_words import ASKING, PLEASE, any_of, first_match, has, run_of
from knowledge.normalising import fold
from knowledge.readers import FORMATS
from tools.list_doc_files import list_doc_files
from tools.read_file import read_file
from tools.task_tools import count_tasks, list_tasks
from tools.tool import Data

Wanted = tuple[str, Data]  # a tool, and its arguments

LONGEST = 300  # characters
_END = r"\W*"

_OPEN = "open|pending|unfinished|remaining|outstanding|left|未完成|没做?完成?|还|剩"
_DONE = "completed|finished|done|已完成"
_COUNT = "how many|count|number|统计|[是有]?多少[个条项]?|几[个条项]?|[总个]?数[量目]?"
_OF_TASKS = run_of(f"{ASKING}|{_OPEN}|{_DONE}|{_COUNT}|on|in|total|still|[一总]?共|列|看|查|[,，]")
_TASKS = [
    rf"{_OF_TASKS}(?:tasks?|to-?dos?|任务|待办(?:事项)?){_OF_TASKS}"
    rf"(?:(?:page |第 ?)(?P<page>\d{{1,6}})(?: ?页)?)?{_END}"
]

_ASK = run_of(f"{ASKING}|knowledge|base|doc|can i read|recursively|知识库[里中]?面?|递归")
_FOLDER = r"(?P<path>[^\s,]+?) ?(?:目录|文件夹|folder|directory|(?<=/))"
_FILES = "(?:documents|docs|files|文[档件]|资料)"
_LIST = [
    rf"{_ASK}{_FILES}{_ASK}(?:(?:in|under|inside) {_ASK}(?:folder ?)?(?P<path>[^\s?]*?)"
    rf"(?: folder| directory)?{_ASK})?{_END}",
    rf"{_ASK}{_FOLDER} ?(?:[里中下]面?)?{_ASK}{_FILES}{_ASK}{_END}",
    rf"{run_of(PLEASE)}(?:ls |list (?:the )?|列出 ?|查看 ?|显示 ?)(?:{_FOLDER}|知识库){_END}",
    r"(?:ls|list) (?:the )?folder (?P<path>\S+)",
]
_QUOTES = "\"'“”《》「」`"
_PATH = rf"[{_QUOTES}]?(?P<path>[^{_QUOTES}]*?(?:\.[A-Za-z]\w{{0,7}}|/[\w.-]+))[{_QUOTES}]?"
_OPENING = any_of(
    "read|open|show|display|print|cat|view|summari[sz]e|what's in|what is in"
    "|读取?|阅读|打开|查看|看看?|显示|总结|概括"
)
_BEFORE_PATH = run_of("me|the|file|document|contents?|of|full|text|一下|文[档件](?![一-鿿])|[:：]")
_AFTER_PATH = run_of("file|for me|please|这?[个份]?文[档件]|的?(?:全部)?内容|的?全文")
_LEAD = run_of(f"{PLEASE}|can you|could you|tell me|i (?:need|want) to|请问|我[想要]|[,，]")
_SAYS = "(?:say|(?:[里中]面?)?(?:[写说讲]了|有|的内容是)什么(?:内容)?)"
_READ = [
    rf"{_LEAD}{_OPENING}{_BEFORE_PATH}{_PATH}{_AFTER_PATH}(?:(?:,|and |并).*)?{_END}",
    rf"{_LEAD}(?:what does )?{_PATH} ?{_SAYS}{_END}",
]


def listing_of_tasks(question: str) -> Wanted | None:
    text = " ".join(fold(question).split())
    if len(text) > LONGEST or not (found := first_match(_TASKS, text)):
        return None
    if not has(any_of(_COUNT), text):
        return list_tasks.name, {"page": int(found["page"] or 1)}
    done = "done" if has(_DONE, text) else "all"
    return count_tasks.name, {"status": "open" if has(_OPEN, text) else done}


def file_request(question: str) -> Wanted | None:
    question = " ".join(question.split())
    text = fold(question)
    if len(text) > LONGEST:
        return None
    found = first_match(_LIST, text) or first_match(_READ, text)
    path = question[slice(*found.span("path"))].strip() if found else ""
    if found and found.re.pattern in _LIST:
        deep = has(r"所有|全部|递归|\ball\b|recursive", text)
        return list_doc_files.name, {"path": path, "recursive": deep}
    # Without a document's suffix it may be node.js or TCP/IP, unless the verb is "read".
    surely = has(r"读|文件|\b(?:read|cat|file)\b|\s(?:\.\.)?/", text) and " " not in path
    if found and (surely or path.lower().endswith(sum(FORMATS.values(), ()))):
        return read_file.name, {"path": path}
    return None
