"""Other ways to write a word, which follow from the word itself and need no dictionary entry."""

from knowledge import terms
from knowledge.evidence import lexicon
from knowledge.evidence.wording import GRAMMAR

# How surely each stands for the word.
CHARACTER, PAIR, ROOT, SLIP, NUMERAL = 0.25, 0.55, 0.7, 0.8, 0.9
RARE, COMMON = 2.8, 3.0  # on the lexicon's Zipf scale

_RESULTS = "好到完掉给上"  # after a verb, they say only that it was done: 修好, 寄到
_SOUND_ALIKE = {"c": "sk", "s": "cz", "k": "c", "z": "s"}
_NUMERALS = (
    "2 two 两", "3 three 三", "4 four 四", "5 five 五", "6 six 六", "7 seven 七", "8 eight 八",
    "9 nine 九", "10 ten 十", "15 fifteen 十五", "20 twenti 二十", "30 thirti 三十",
)  # fmt: skip
# The characters with which foreign names are written by their sound.
_SOUNDS = frozenset(
    "阿埃艾爱安奥巴邦保贝本比宾波伯博布达戴丹道德登迪蒂杜顿多厄恩尔法菲费芬冯夫弗福盖冈戈格古哈海汉豪赫亨胡华霍"
    "基吉加贾杰卡凯坎康柯科克肯库昆拉莱赖兰朗劳勒雷里利莉林琳隆卢鲁伦罗洛马玛迈麦曼梅蒙米姆莫默穆纳娜奈内尼妮宁纽"
    "诺欧帕潘培佩彭皮珀普齐奇乔切琼萨塞赛桑瑟森莎沙舍施史斯丝松苏索塔泰坦汤特提图托瓦威韦维温沃乌西希谢辛逊雅亚扬耶伊尤扎泽詹兹佐"
)


def is_by_sound(word: str) -> bool:
    return _SOUNDS.issuperset(word)


def other_forms(word: str, key: str, zipf: float) -> dict[str, float]:
    for spellings in _NUMERALS:
        if key in spellings and key in spellings.split():
            return dict.fromkeys(spellings.split(), NUMERAL)
    if terms.is_chinese(key):
        return _parts(key)
    return _slips(word) if zipf < RARE and 5 <= len(word) <= 16 and word.isalpha() else {}


def _parts(word: str) -> dict[str, float]:
    parts = dict.fromkeys(terms.pairs(word), PAIR if len(word) < 5 else CHARACTER)
    if len(word) < 4 and not is_by_sound(word):
        parts |= {character: CHARACTER for character in word if character not in GRAMMAR}
    if len(word) == 2 and word[1] in _RESULTS and word[0] not in GRAMMAR:
        parts[word[0]] = ROOT
    return parts


def _slips(word: str) -> dict[str, float]:
    """The common words that it may be a slip of the finger for."""
    slips = set()
    for head, tail in ((word[:at], word[at:]) for at in range(1, len(word))):
        slips |= {head + tail[1:], head + tail[1:2] + tail[0] + tail[2:], head + head[-1] + tail}
        slips |= {head + vowel + rest for vowel in "aeiou" for rest in (tail, tail[1:])}
        slips |= {head + alike + tail[1:] for alike in _SOUND_ALIKE.get(tail[0], "")}
    stems = sorted(map(terms.stem, slips))
    return {stem: SLIP for stem in stems if (entry := lexicon.find(stem)) and entry.zipf >= COMMON}
