"""How people ask to list or read files, as the simulator knows it."""

import re

from agent.simulator.wording.tasks import END, Wanted, match_whole
from knowledge.readers import FORMATS
from tools.list_doc_files import list_doc_files
from tools.read_file import read_file

_DOCS = r"(?:文[档檔件]|[资資]料)"
_THERE = r"(?:知[识識][库庫]|(?P<path>[^\s，,]+?)\s*(?:目[录錄]|文件[夹夾]|(?<=/)))"
_IN = rf"(?:{_THERE}\s*(?:[里裡中下][面]?)?的?)?"
_ALL = r"(?:一下|所有|全部|[现現]有|可用|你|我[们們]|都|[递遞][归歸]|的|\s)*"
_FILES = (
    r"(?:(?:me|all|of|the|my|your|our|available|knowledge|base|doc)\s+)*(?:documents|docs|files)"
)
_WHERE = (
    r"(?:\s+(?:in|under|inside)\s+(?:the\s+)?(?:knowledge(?: base| folder)?|(?:folder\s+)?"
    r"(?P<path>[^\s?]+?)(?:\s+(?:folder|directory))?))?(?:\s+recursively)?"
)
_QUOTES = "\"'“”《》「」`"
_PATH = rf"[{_QUOTES}]?(?P<path>[^{_QUOTES}]*?(?:\.[A-Za-z]\w{{0,7}}|/[\w.-]+))[{_QUOTES}]?"

LIST = (
    rf"{_ALL}(?:列出|列[举舉]?|查看|看看?|[显顯]示){_ALL}{_IN}{_ALL}{_DOCS}(?:列表|清[单單])?{END}",
    rf"(?:列出|查看|[显顯]示)\s*{_THERE}{END}",
    rf"{_ALL}{_IN}{_ALL}有(?:哪些|什[么麼]){_ALL}{_DOCS}{END}",
    rf"{_DOCS}(?:列表|清[单單]|都?有哪些){END}",
    rf"(?:list|show|display)\s+{_FILES}{_WHERE}{END}",
    rf"(?:what|which)\s+{_FILES}\s+(?:do (?:you|we|i) have|are there|are available|can i read|exist"
    rf"|are){_WHERE}{END}",
    rf"(?:ls|list)\s+(?:the\s+)?(?:folder\s+|(?=\S+/$|\S+ folder))(?P<path>\S+?)(?: folder)?{END}",
)
READ = (
    r"(?:[读讀]取?|[阅閱][读讀]|打[开開]|查看|看看?|[显顯]示|[总總][结結]|概括)(?:一下)?\s*"
    rf"{_DOCS}?[:：]?\s*{_PATH}\s*(?:[这這]?[个個份]?{_DOCS})?(?:的?(?:全部)?[内內]容|的?全文)?"
    rf"(?:\s*[，,并並].*)?{END}",
    rf"{_PATH}\s*(?:[里裡中]面?)?(?:[写寫说說讲講]了|有|的[内內]容是)什[么麼](?:[内內]容)?{END}",
    r"(?:read|open|show|display|print|cat|view|summari[sz]e|what(?:'s| is) in)"
    rf"(?:\s+(?:me|the|file|document|contents?|of|full|text))*:?\s+{_PATH}"
    rf"(?:\s+(?:file|for me))?(?:(?:,| and)\s.*)?{END}",
    rf"what does\s+{_PATH}\s+say{END}",
)

LONGEST_REQUEST = 300


def file_request(question: str) -> Wanted | None:
    # Most questions stop here, before any of the larger patterns is compiled.
    if not re.search(r"(?i)文[档檔件]|[资資]料|目[录錄]|doc|file|folder|\.[a-z]|/", question):
        return None
    if len(question) > LONGEST_REQUEST:
        return None
    if found := match_whole(LIST, question):
        deep = re.search(r"(?i)所有|全部|[递遞][归歸]|\ball\b|recursive", question)
        path = found.groupdict().get("path") or ""
        return list_doc_files.name, {"path": path, "recursive": bool(deep)}
    if found := match_whole(READ, question):
        path = found["path"].strip()
        # Without a document's suffix it may be node.js or TCP/IP, unless the verb is "read".
        surely = re.search(r"(?i)[读讀]|文件|\b(?:read|cat|file)\b|\s(?:\.\.)?/", question)
        if path.lower().endswith(sum(FORMATS.values(), ())) or (surely and " " not in path):
            return read_file.name, {"path": path}
    return None
