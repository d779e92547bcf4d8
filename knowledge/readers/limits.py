"""How large a document may be, and the errors for one that cannot be read."""

from typing import NamedTuple

from knowledge.errors import YoujuError

MB = 1 << 20


class Limit(NamedTuple):
    most: int
    english: str
    chinese: str
    unit: int = 1

    def check(self, amount: float) -> None:
        if amount > self.most * self.unit:
            raise self.error()

    def error(self) -> YoujuError:
        return YoujuError(
            "TOO_LARGE",
            f"over the limit of {self.most:,} {self.english}; split it into smaller files",
            f"超过上限（{self.chinese.format(self.most)}），请拆分成较小的文件",
        )


FILE_SIZE = Limit(500, "MB for a file", "单个文件 {} MB", MB)
TEXT_SIZE = Limit(100, "MB of text", "文字 {} MB", MB)
UNPACKED_SIZE = Limit(1000, "MB unpacked", "解压后 {} MB", MB)
PAGES = Limit(5_000, "pages", "{} 页")
PIXELS = Limit(80, "million pixels", "{} 百万像素", 1_000_000)
CELLS = Limit(10_000_000, "cells", "{} 个单元格")
SECONDS = Limit(120, "seconds to read a file", "读取时间 {} 秒")
PAGE_SECONDS = Limit(120, "seconds to recognise a page", "识别一页的时间 {} 秒")
MEMORY = Limit(1500, "MB of memory to read a file", "读取所用内存 {} MB", MB)


def damaged() -> YoujuError:
    return YoujuError(
        "DAMAGED",
        "damaged, or not the format that its name says; open it and save it again",
        "文件已损坏，或格式与扩展名不符，请打开后重新保存",
    )


def locked() -> YoujuError:
    return YoujuError(
        "LOCKED",
        "locked with a password; save a copy without one",
        "文件有密码保护，请另存一份不带密码的副本",
    )
