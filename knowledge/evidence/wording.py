"""What the form of a question says: which words are only grammar, and what kind of answer fits.

Patterns stay strings, which `re` compiles on first use, and are matched against normalised text.
"""

import re
from typing import NamedTuple

GRAMMAR = frozenset(
    """
    a about actually also am an and any anyone anything are aren as at be because been being btw
    but by can cannot could couldn d did didn do does doesn doing don else for from had has have
    having he hello her here hers hey hi him his hmm how i if in into is isn it its just kind ll m
    may me might mine must my myself now of oh ok okay on or our ours please re really s shall she
    should so some something sorry sort such t tell than thank thanks that the their them then
    there these they this those to too us ve very was wasn we well were what whats when where
    arent cant couldnt didnt doesnt dont hasn hasnt haven havent hes hows im isnt ive lets pls plz
    shes shouldn shouldnt thats theres theyre thx u ur vs wasnt weren werent wheres whos wont
    wouldn wouldnt youre gonna gotta wanna
    whether which who whom whose why will with won would yes you your yours
    的 地 得 了 着 过 吗 呢 吧 啊 呀 嘛 么 哦 啦 是 在 有 和 与 及 或 而 也 都 就 还 又 把 被 给 对
    从 向 于 以 为 之 其 所 由 将 会 能 可 要 该 请 个 些 这 那 此 我 你 您 他 她 它 谁 哪 几 啥 何
    咋 去 来 说 叫 我们 你们 他们 她们 它们 咱们 这个 那个 这些 那些 这样 那样 这种 那么 这么 一下
    一个 一些 一种 的话 什么 甚么 为什么 为何 什么样 怎么 怎样 怎么样 怎么办 如何 多少 多久 哪个
    哪些 哪里 哪儿 哪位 哪种 哪一个 那种 哪款 哪家 哪天 由于 因为 所以 然后 而且 若 呗 嘞 咱 俺
    想要 想问 怎么着 咋办 咋样 哪年 哪边 何时 何处 何地 何种 何人 几个 几点 几时 几天 几年 几次
    是否 能否 可否 是不是 有没有 能不能 可不可以 请问 你好 您好 谢谢 可以 能够 应该 需要 如果 但是
    还是 或者 以及 就是 还有 关于 对于 告诉 到底 究竟 时候 咋整
    咋弄 啥样 啥时 干啥 干嘛 干吗 要是 说说 讲讲 帮我
    """.split()  # noqa: SIM905
)

# Words that people ask with, and that an answer need not repeat.
LIGHT = frozenset(
    """
    able all allow allowed already always amount another ask available called come cost costs
    current currently day deadline each entitled exactly explain find get gets getting give given
    go going got happen happens help info information know length let like limit long look looking
    made make many mean means method methods more much name need needed needs new no not one other
    period policy possible price process put right rule rules said say see still take takes thing
    things think threshold time type types use used usually wait want way ways window work works
    docs handbook 手册
    政策 规定 规则 制度 办法 要求 情况 问题 信息 内容 方面 方式 方法 流程 标准 意思 影响 名字 名称
    介绍 知道 了解 相关 具体 主要 一般 通常 现在 目前 一直 已经 之后 以后 之前 之内 以内 进行 发生
    成为 称为 叫做 属于 一共 总共 大概 大约 才能 还要 还能 不能 不会 没有 拿到 得到 东西 自己 别人
    允许 支持 时间 期限 价格 价钱 费用 收费 金额 比例 开始 数量 最 花 收 钱 大 长 快 等 件 次 内 前
    完 好 行 加 想 做 办 用 算 弄 搞 拿 带 才 再 没 不 到 上 下 中 里 时 后 一 种 名 位 款 多 们 得
    """.split()  # noqa: SIM905
)

_NUMBER = r"(?:(?<![a-z0-9-])[0-9]+(?:[.,][0-9]+){0,4}|[一二两三四五六七八九十百千万半])"
_SPELT = (
    r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+[nrfxh]ty|half)\b"
)
_DAY = (
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)day|weekend|daily|nightly|weekly|monthly"
    r"|january|february|march|april|june|july|august|september|october|november|december|century)"
)
_DURATION = (
    rf"(?:{_NUMBER}|{_SPELT}|\ban? )[ -]?(?:个|多|working |business |calendar )*"
    r"(?:工作日|自然日|天|日|周|星期|月|年|小时|分钟|秒|(?:day|week|month|year|hour|minute|second)s?\b)"
    r"|期限|永久|终身|立即|当天|immediately|lifetime|never"
)
_SPAN = _DURATION + r"|[0-9] characters|\b(?:every|each|until)\b|每"
_MOMENT = (
    rf"[0-9]:[0-9]|[0-9] ?[ap]m\b|\b[12][0-9]{{3}}|{_DAY}|{_DURATION}"
    r"|[0-9] ?[时点号]|世纪|周[一二三四五六日末]|[前后时]"
    rf"|\b(?:at|by|from) {_SPELT}|\b(?:noon|midnight|morning|afternoon|evening)\b"
    r"|[一二两三四五六七八九十]点"
    r"|\b(?:before|after|when|once|until|during)\b"
)
_MONEY = (
    rf"[$£€¥] ?[0-9]|{_NUMBER} ?(?:[美欧日港]?元|块|折|%"
    r"|yuan|dollar|pound|euro|usd|rmb|cny|percent)"
    r"|百分之|免费|免收|不收|[费价][^:|]{0,8}: [0-9]"
    r"|\bfree\b|\bno (?:cost|charge|fee)|(?:price|cost|fee)[^:|]{0,12}: [0-9]"
)
# Numerals that count nothing: in a clause's number, an address or a set phrase.
_NO_FIGURE = (
    r"第[0-9一二三四五六七八九十百零]+[条款章节项方]|^\W?[0-9一二三四五六七八九十]{1,2}[.)、]|http[!-~]+"
    r"|[之统同任唯每这那另进]一(?![天日周月年小分])"
    r"|一[般方定致并起直旦切些律样]|\b(?:no|any|this|that) one\b"
)
_BRIEF = r"^(?=.{0,14}$|[ -~]{0,60}$)"
FIGURE = f"{_NUMBER}|{_SPELT}"
RULE = r"应当|可以|不得|有权|必须|支持|享[有受]|\b(?:must|shall|may|can|cannot|could|should)\b"


class Kind(NamedTuple):
    name: str
    asked: str  # how a question asks for it; these words are not searched for
    given: str = ""  # how a sentence gives it, where that shows

    def is_given_by(self, normal: str) -> bool:
        if not self.given or not re.search(self.given, normal):
            return False
        rest = re.sub(_NO_FIGURE, " ", normal) if self.name in FIGURE_KINDS else normal
        return rest == normal or bool(re.search(self.given, rest))


KINDS = (
    Kind(
        "phone",
        _BRIEF + r"(?=.*(?:(?:电话|热线)(?:号码?)?(?:是|多少|\W*$)|\b(?:tele)?phone number))",
        r"[0-9][0-9 -]{2,}[0-9]",
    ),
    Kind(
        "duration",
        r"多久|多长时间|(?:多少|几)个?(?:工作日|天|小时|分钟|月(?![几份])|年|周)"
        r"|\bhow (?:long|soon|quickly|often)\b|\bhow many (?=\w+ days)"
        r"|\bhow many (?:day|week|month|year|hour|minute)s",
        _SPAN,
    ),
    Kind(
        "time",
        r"(?:什么|甚么|啥)时(?:候|间)|(?<![如任])何时|几点|几时|几号|(?:哪|何)一?(?:年|天|日)(?![代级])|几月"
        r"|(?:^|[,?] ?|\b(?:and|so|know|but) )when\b|\b(?:what|which) (?:time|year|date|day)\b",
        _MOMENT,
    ),
    Kind(
        "money",
        r"多少(?:钱|元|块)|几[块元]钱?|(?=(?:费|价格?|金|薪|工资)[^,?]{0,4}多少|多少[^,?]{0,4}[费金])"
        r"|\bhow much\b(?= (?:is|are|do|does|did|will|would|can|could|should|money|was|for)\b|\W*$)"
        r"|\bwhat\b(?=.{0,20}\b(?:cost|fee|price)s?\b)",
        _MONEY,
    ),
    Kind(
        "number",
        r"多少|(?<![好十])几(?![乎何十百千万])|多(?=[大高长重远宽深快厚])"
        r"|\bhow (?:many|much|(?=old|far|big|large|high|heavy|deep|fast))"
        r"|\bwhat (?=percent|proportion)",
        rf"{_NUMBER}|{_SPELT}|\b(?:once|twice|hundred|thousand|million)",
    ),
    # The same, asked for by a noun.
    Kind(
        "duration",
        _BRIEF + r"(?=.*(?:(?:期限|有效期|时限|周期|保修期)(?:是|\W*$)"
        r"|\b(?:period|window|duration|deadline)\b))",
        f"{_SPAN}|{FIGURE}",
    ),
    Kind("time", _BRIEF + r"(?=.*(?:时间|\b(?:hours|deadline|date|time))\W*$)", _MOMENT),
    Kind(
        "money",
        _BRIEF + r"(?=.*(?:(?:价格?|钱|费用?)[吗呢]?\W*$|\b(?:cost|price|fee)s?(?: for |\W*$)))",
        _MONEY,
    ),
    Kind(
        "number",
        _BRIEF
        + r"(?=.*(?:(?:上限|下限|限额|额度)\W*$|\b(?:max|maximum|minimum|limit|cap|amount)\b))",
        rf"{FIGURE}|\b(?:unlimited|no \w+ ?(?:limit|cap))|不限|无限",
    ),
    Kind(
        "person",
        r"谁|哪一?位|何人|什么人|(?:^|[,?] ?|\b(?:and|by|to) )who(?:m|se)?\b",
    ),
    Kind(
        "place",
        r"哪里|哪儿|(?<![如任])何[处地]|什么地方|在哪(?![一个些])|(?:^|[,?] ?|\band )where\b",
        r"位于|在|地址|于|\b(?:in|at|from|near|located)\b",
    ),
    Kind(
        "reason",
        r"为什么|为何|为甚么|什么原因|\bwhy\b",
        r"因|由于|为了|所以|导致|以便|\b(?:because|due to|since|so that|reason|in order)\b",
    ),
    Kind(
        "method",
        r"怎么|怎样|如何|咋|\bhow (?=do|can|to|should)|\bwhat (?=(?:do|should) i do|to do)",
    ),
    Kind("thing", r"什么|甚么|哪|何|啥|\b(?:what|which|how)\b"),
    Kind(
        "yes_no",
        r"吗|不\W*$|是否|能否|可否|(?=(.)[不没]\1)|^\W*(?=(?:is|are|am|can|could|do|does|did|will|would|may|must|should|was|has|have)\b)",
    ),
)
FIGURE_KINDS = ("duration", "time", "money", "number", "phone")
AMOUNT_KINDS = ("duration", "money", "phone")  # those that a sentence plainly gives or lacks
_UNITS = ("天|日|day", "小时|hour", "周|星期|week", "月|month", "年|year")
KEYWORDS = Kind("keywords", "")

# A question that only swaps one part of the last one, and one that points back to it.
SWAP = r"^\W*(?:那|还有|and\b|(?:what|how) about\b|what if\b)|(?<![么何少哪些久样办])呢\W*$"
POINTER = (
    r"[它他她]|这[个些种样款]|那[个些种样款]|上述|刚才"
    r"|\b(?:it|its|they|them|their|he|she|his|her|this|that|these|those|one|other|else|more)\b"
)


def kind_of(normal: str) -> tuple[Kind, tuple[int, int]]:
    """The kind of answer asked for, and where the words that ask for it stand."""
    for kind in KINDS:
        if match := re.search(kind.asked, normal):
            return kind, match.span()
    return KEYWORDS, (len(normal), len(normal))


def unit_of(normal: str) -> str:
    """A pattern for the unit of time in which a question asks, in either language; or nothing."""
    asked = (
        unit for unit in _UNITS if re.search(rf"(?:几个?|多少个?|how many )(?:{unit})", normal)
    )
    return next(asked, "")
