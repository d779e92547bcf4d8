"""What a Word field shows: its stored result, a form's state, a symbol or an old equation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.readers.blocks import UNREAD
from knowledge.readers.symbols import TICKED, check_box, drawn

UNCHANGED = 25  # stands for a form field's default

# Fields that show nothing, or whose result may rightly be empty.
_SILENT = re.compile(r"(?i)\s*(?:X[EA]|T[CAO]C?|RD|SET|ASK|ADVANCE|PRIVATE|FORMTEXT|IF|ADDIN|$)\b")


@dataclass
class _Field:
    instruction: str = ""
    computed: bool = False  # whether its result has begun
    shown: bool = False
    state: str = ""  # of a check box or a drop-down list


class Fields:
    """The fields that are open. Word stores an instruction, and mostly what it gave."""

    def __init__(self) -> None:
        self.open: list[_Field] = []

    def text(self, text: str) -> str:
        """What is seen of it, which is nothing within an instruction."""
        for it in reversed(self.open):
            if not it.computed:
                it.instruction += text
                return ""
        for it in self.open:
            it.shown = it.shown or bool(text)
        return text

    def end_paragraph(self) -> None:
        """An instruction that is never closed must not swallow the rest of the document."""
        self.open = [it for it in self.open if it.computed]

    def mark(self, kind: str, state: str = "") -> str:
        """What is seen at a field's "begin", "separate" or "end". Any mark may give its state."""
        if kind == "begin":
            self.open.append(_Field())
        if not self.open:
            return ""
        last = self.open[-1]
        last.state, last.computed = last.state or state, last.computed or kind == "separate"
        if kind != "end":
            return ""
        self.open.pop()
        shown = last.state or result(last.instruction, last.computed)
        return "" if last.shown else self.text(shown)


def form(kind: int, chosen: int, default: int, entries: Sequence[str]) -> str:
    """The state of a check box (kind 1) or a drop-down list, as .doc and RTF number them."""
    chosen = default if chosen == UNCHANGED else chosen
    return check_box(chosen) if kind == 1 else choice(entries, chosen)


def choice(entries: Sequence[str], chosen: int) -> str:
    return entries[chosen] if 0 <= chosen < len(entries) else UNREAD * bool(entries)


def result(instruction: str, computed: bool = False) -> str:
    """What Word shows for a field that stores no result."""
    if found := re.match(r'(?i)\s*SYMBOL (\d{2,5}) (?:.*\\f "([^"]*))?', instruction):
        return drawn(chr(int(found[1])), found[2] or "")
    if re.match(r"(?i)\s*EQ\b", instruction):
        return _equation(instruction)
    if found := re.match(r"(?i)\s*MACROBUTTON +\S+ (.*)", instruction):
        return found[1].strip()
    silent = _SILENT.match(instruction) or not instruction.strip()
    drawn_only = re.search("EMBED|FORMCHECKBOX", instruction)  # so its result is never text
    return "" if silent or (computed and not drawn_only) else UNREAD


def _equation(instruction: str) -> str:
    """The old EQ field: a fraction, a reading aid, or one sign drawn over another."""
    if found := re.fullmatch(r"(?i)\s*EQ +\\f *\(([\w.]+)[,，;]([\w.]+)\)\s*", instruction):
        return f" {found[1]}/{found[2]} "
    if found := re.search(r"(?i)\\o *(?:\\a[cdlr] *)?\((.*)[,，;]([^,()]*)\)\s*$", instruction):
        under, over = found[1].strip(), found[2].strip()
        if under in ("□", "☐"):
            return {"√": TICKED, "✓": TICKED, "∨": TICKED, "×": "☒"}.get(over, f"[{over}]")
        return f"({over})" if under == "○" else over if under.startswith("\\s") else UNREAD
    return UNREAD
