"""Requests to list or read files.

Each must be the whole message, so that `Which documents must I bring?` is left to the documents.
"""

from agent.simulator.filler_words import ASKING, PLEASE, any_of, first_match, has, run_of
from agent.simulator.scripting import LONGEST_READ, Wanted
from knowledge.normalising import fold
from knowledge.readers import FORMATS
from tools.list_doc_files import list_doc_files
from tools.read_file import read_file

_END = r"\W*"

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
# Each shape above has one of these. They are slow to compile, which most messages are spared.
_CUE = f"{_FILES}|{_OPENING}|{_SAYS}|ls |list |列出"


def file_request(question: str) -> Wanted | None:
    question = " ".join(question.split())
    text = fold(question)
    if len(text) > LONGEST_READ or not has(_CUE, text):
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
