"""Small talk, and a preference for short answers."""

import re
from collections.abc import Sequence

LONGEST = 80  # characters

_SMALL_TALK = (
    r"(?i)\W*(?:(?:你们?好|您好|大家好|嗨|哈[喽囉]|在[吗嗎]|早安|(?:早上|上午|中午|下午|晚上)好|你是[谁誰]"
    r"|(?:请|請)?介[绍紹](?:一下)?你?自己|你能做什[么麼]|(?:非常|太|十分)?(?:[谢謝]{2}|感[谢謝]|多[谢謝])[你您]?"
    r"|辛苦|好的|明白|知道了|收到|再[见見]|拜拜"
    r"|(?:hello|hi|hey)(?: there)?|good (?:morning|afternoon|evening)"
    r"|who are you|how are you|what can you do|introduce yourself|(?:many )?thanks(?: a lot)?|thx"
    r"|thank you(?: (?:so|very) much)?|ok|okay|got it|great|cheers|bye|goodbye)[啊呀了啦哈]?\W*)+"
)
_BRIEF = r"(?i)[简簡][洁潔短要]|concise|brief|short"
_FULL = r"(?i)[详詳][细細]|detail|(不要|[别別]|不用|\bnot\b|n't).{0,8}([简簡]|concise|brief|short)"


def is_small_talk(message: str) -> bool:
    return len(message) <= LONGEST and bool(re.fullmatch(_SMALL_TALK, message))


def is_thanks(message: str) -> bool:
    return bool(
        re.search(
            r"(?i)[谢謝]|辛苦|好的|明白|知道|收到|再[见見]|拜|thank|thx|ok|got|great|cheers|bye",
            message,
        )
    )


def wants_brief(memory: Sequence[str]) -> bool:
    about_length = [text for text in memory if re.search(_BRIEF, text) or re.search(_FULL, text)]
    return bool(about_length) and not re.search(_FULL, about_length[-1])
