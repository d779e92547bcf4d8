"""The words that name nothing, so that what is left of a phrase is a name."""

import re

from knowledge.names import AFTER, BEFORE
from knowledge.terms import HAN

TOKEN = rf"{BEFORE}[A-Za-z0-9]++(?:[-_.][A-Za-z0-9]++)*+"
CODE = rf"{BEFORE}(?=[A-Za-z][A-Za-z_.-]*[0-9]){TOKEN}"  # fan-1, but not 3am

_ENGLISH = (
    "a an the this that these those it its it's s my our your me us i we you there here is are "
    "was be been has have had do does doing did can could would will should must may please and or "
    "then also of for about on in at to into as by from with via using use uses used pass passing "
    "set what what's whats which how how's when if whether tell show give get fetch find look "
    "looking check checking query querying call calling see know want need like make write "
    "prepare create generate produce brief briefing report summary summarise summarize update "
    "status state health healthy condition current currently present latest live now right today "
    "real-time up down online offline ok okay running working still much many value reading result "
    "device devices model unit equipment api request parameter lookup quick short hi hello thanks "
    "registered assigned unique corresponding belongs "
    "queries lookups checks requests calls one-page one-line up-to-date follow-up"
)
_CHINESE = (
    "请问|请求|请|麻烦|帮我|帮忙|给我|告诉我|我想|我要|想知道|知道|了解|查询|查看|查一查|查查|查一下|查下"
    "|检查|核实|确认|看看|看一下|看下|获取|生成|整理|汇报|给出|写一|做一|出一|一下|一份|一个|关于|现在|当前"
    "|目前|实时|最新|此刻|今天|运行|工作|在线|离线|健康|状态|状况|情况|简报|报告|结果|是否|是不是|有没有"
    "|正常|怎么样|如何|怎样|什么|多少|然后|以及|设备|型号|这台|那台|这个|这款|本机|对应|使用|调用|接口"
    "|参数|传入|填写|需要|唯一|登记|分配|属于|用于|可以|通过|份|[的吗呢吧了是把将和与及它其该此那]"
    f"|(?<!{HAN})[查看写给为用在时本并再还]|[时还在为用](?!{HAN})"
)
FILLER = (
    rf"(?i:{BEFORE}(?:{'|'.join(_ENGLISH.split())})(?!')|(?<=')s){AFTER}"
    rf"|(?i:(?<=how )(?:full|high|busy|hot)\b)|{_CHINESE}"
)


def phrases(text: str) -> list[str]:
    """What is left between the fillers and the punctuation."""
    parts = re.split(rf"{FILLER}|[^\w\s#.-]|[.-](?![A-Za-z0-9])", text)
    return [part.strip() for part in parts if re.search(r"[A-Za-z0-9]|\w\w", part)]
