"""How people ask for something to be done with their task list, as the simulator knows it.

Each phrase must be the whole message, so that `How do I create a task in Jira?` is left to the
documents. A write's phrase has no room for a question, a condition or a time.
"""

import re

from agent.simulator.wording.unclear import MISSING, Unclear, is_question
from knowledge.language import Message
from tools.task_tools import complete_task, count_tasks, create_task, list_tasks
from tools.tool import Data

Wanted = tuple[str, Data]  # a tool, and its arguments

CREATE_FORM = Message("Create a task: TITLE", "创建任务：标题")
COMPLETE_FORM = Message("Mark T1 as done", "完成任务 T1")

_TASK = "(?:任[务務]|待[办辦](?:事[项項])?)"
_PLEASE = (
    r"(?:(?:[请請][问問]?|麻[烦煩]你?|[帮幫给給替]我|我想|我要|告[诉訴]我|please|can you|could you"
    r"|tell me|i (?:need|want|would like) to|i'd like to)[,，]?\s*)*"
)
END = r"[\s?？。.!！呢吧啊了吗嗎]*(?:,?\s*please\W*)?"
_NOW = r"(?:我的?|[现現]在|目前|[当當]前|一共|[总總]共|共|[还還]|所有的?|全部的?|\s)*"
_OPEN = "(?:未完成|[没沒]做?完成?|open|pending|unfinished|remaining|outstanding)"
_DONE = "(?:已完成|completed|finished|done)"
_STATE = rf"(?:(?:{_OPEN}|{_DONE})的?\s*)?"
_TASKS = "(?:tasks?|to-?dos?)"
_MINE = r"(?:(?:me|all|of|my|the|current)\s+)*"
_ID = r"(?:t|#)?\s*(?P<number>\d{1,9})"

_TELLING = r"(?:(?:[请請]|麻[烦煩]你?|[帮幫给給替]我|hi|(?:(?:can|could) you )?please)[,，]?\s*)*"
_WISHING = rf"{_TELLING}(?:我[想要]|i (?:need|want|would like) to |i'd like to )?"  # not to finish
_TOLD = r"(?:一下|了)?(?:[,，]?\s*(?:please|pls|thanks|[谢謝]{2}))?[\s。.!！]*"
_NEW = (
    rf"(?:(?:[创創]建|新建|新增|添加|增加|建立|加|建|[记記][录錄]?)一?[个個条條项項]?新?的?{_TASK}"
    r"|(?:(?:create|add|make)\s+(?:an?\s+)?(?:new\s+)?|new\s+)(?:task|to-?do))"
)
_CALLED = r"\s*[:：]\s*|\s+(?:called|named|titled)\s+|[,，]?\s*(?:叫做?|[标標][题題]是)"
_BETWEEN = r"(?P<title>[^,，;；?？。]+?)"

# A title is marked off, by a colon, quotes or the words around it.
CREATE = (
    rf"{_NEW}(?:{_CALLED})?\s*[“「\"'](?P<title>[^”」\"]+)[”」\"']{_TOLD}",
    rf"{_NEW}(?:{_CALLED})(?P<title>.+)",
    rf"(?:[创創]建|新建|新增|添加)一?[个個条條项項](?:名[为為叫]|叫做?){_BETWEEN}的{_TASK}{_TOLD}",
    rf"(?:把|[将將]){_BETWEEN}(?:添?加入?到?|[记記]到|[设設][为為])(?:我的)?{_TASK}"
    rf"(?:列表|清[单單])?[里裡中]?{_TOLD}",
    rf"(?:add|put)\s+{_BETWEEN}\s+(?:(?:to|on)\s+my|as\s+a(?: new)?)\s+{_TASKS}(?:\s+list)?{_TOLD}",
)
COMPLETE = (
    rf"(?:我?已?[经經]?完成了?|做完了?|[关關][闭閉])\s*(?:{_TASK}\s*[:：]?|(?=t))\s*{_ID}{_TOLD}",
    rf"(?:把|[将將]|[标標][记記])?\s*(?:{_TASK}|(?=t))\s*{_ID}\s*{_TASK}?"
    rf"(?:[标標][记記]|[标標设設])?[为為成]?已?[经經]?(?:完成|做完){_TOLD}",
    rf"(?:complete|finish|close|mark|(?:check|tick) off|i(?: have|'ve)? {_DONE})\s+"
    rf"(?:task\s*[:：]?|(?=t))\s*{_ID}"
    rf"(?:\s+(?:as\s+)?(?:{_DONE}|complete))?{_TOLD}",
    rf"(?:task|(?=t))\s*{_ID}\s+(?:is\s+)?{_DONE}{_TOLD}",
    rf"set\s+(?:task|(?=t))\s*{_ID}\s+(?:to|as)\s+{_DONE}{_TOLD}",
)
_AN_ID = rf"(?<![a-z])(?:t|(?:task|{_TASK})\s*[t#]?)\d+(?![\w-]{{0,9}}[a-z])"
_FINISHING = rf"完成|做完|\b(?:complete|finish|mark|{_DONE})\b"
COUNT = (
    rf"{_NOW}[有剩]?(?:多少|[几幾])[个個条條项項]?{_STATE}{_TASK}{_STATE}{END}",
    rf"(?:[统統][计計]|查[询詢看]?)?(?:一下)?{_NOW}{_STATE}{_TASK}的?"
    rf"(?:[总總个個]?[数數][量目]?(?:[是有]多少)?|{_NOW}有(?:多少|[几幾])[个個条條项項]?){END}",
    rf"(?:[统統][计計]|[数數])(?:一下)?{_NOW}{_STATE}{_TASK}{END}",
    rf"how many\s+{_STATE}{_TASKS}(?:\s+(?:do|i|we|have|got|are|there|exist|right|now|currently"
    rf"|left|still|in|total|on|my|list|{_OPEN}|{_DONE}))*{END}",
    rf"(?:count|number of)\s+{_MINE}{_STATE}{_TASKS}{END}",
    rf"(?:what(?:'s| is)\s+)?{_MINE}task count{END}",
)
LIST = (
    rf"(?:列出|列|查看|看看?|[显顯]示|查[询詢])?(?:一下)?{_NOW}{_STATE}{_TASK}"
    rf"(?:列表|清[单單]|都?有哪些)?(?:\s*第\s*(?P<page>\d{{1,6}})\s*[页頁])?{END}",
    rf"{_NOW}都?有(?:哪些|什[么麼]){_STATE}{_TASK}{END}",
    rf"(?:(?:list|show|display|view|what are|what(?:'s| is) on)\s+|(?=my\b)){_MINE}{_STATE}{_TASKS}"
    rf"(?:\s+list)?(?:,?\s+page\s+(?P<page>\d{{1,6}}))?{END}",
    rf"(?:{_NOW}有{_STATE}{_TASK}[吗嗎]|do i have any\s+{_STATE}{_TASKS}){END}",
    rf"(?:what|which)\s+{_TASKS}\s+(?:do i have|are there){END}",
)


def task_request(question: str) -> tuple[Wanted | None, Unclear | None]:
    """The call that it asks for, and what kept it from being a write."""
    # Most questions stop here, before any of the larger patterns is compiled.
    if not re.search(rf"(?i){_TASK}|{_TASKS}|(?<![a-z])t\d", question):
        return None, None
    if found := match_whole(CREATE, question, _WISHING):
        title = re.sub(r"(?i)[,，.。]\s*(?:thanks|[谢謝]{2})\W*$", "", found["title"].strip())
        title = re.sub(r"""^[“「"'](.*)[”」"'][。.]?$""", r"\1", title)
        return (create_task.name, {"title": title}), None
    if found := match_whole(COMPLETE, question, _TELLING):
        return (complete_task.name, {"task_id": f"T{int(found['number'])}"}), None
    if match_whole(COUNT, question):
        done = "done" if re.search(f"(?i){_DONE}", question) else "all"
        status = "open" if re.search(rf"(?i){_OPEN}|left|[还還剩]", question) else done
        return (count_tasks.name, {"status": status}), None
    if found := match_whole(LIST, question):
        return (list_tasks.name, {"page": int(found.groupdict().get("page") or 1)}), None

    asks = is_question(question)
    if match_whole((rf"{_NEW}[:：]?{_TOLD}",), question, _WISHING):
        return None, Unclear("title", CREATE_FORM, MISSING)
    if re.search(_AN_ID, question, re.IGNORECASE) and re.search(f"(?i){_FINISHING}", question):
        return (list_tasks.name, {}), Unclear(question, COMPLETE_FORM, asks=asks)
    if re.search(rf"(?i){_NEW}(?![a-z])", question):
        return None, Unclear(question, CREATE_FORM, asks=asks)
    return None, None


def match_whole(
    phrases: tuple[str, ...], question: str, lead: str = _PLEASE
) -> re.Match[str] | None:
    text = " ".join(question.split())
    matches = (re.fullmatch(lead + phrase, text, re.IGNORECASE) for phrase in phrases)
    return next(filter(None, matches), None)
