"""What a Word field shows: its stored result, a form's state, a symbol or an old equation."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from knowledge.readers.blocks import UNREAD
from knowledge.readers.symbols import TICKED, UNTICKED, drawn
from knowledge.readers.word.elements import is_on, value

# Fields that show nothing, or whose result may rightly be empty.
_SILENT = re.compile(r"(?i)\s*(?:X[EA]|T[CAO]C?|RD|SET|ASK|ADVANCE|PRIVATE|FORMTEXT|IF|ADDIN|$)\b")


@dataclass
class _Field:
    instruction: str = ""
    computed: bool = False  # whether its result has begun
    shown: bool = False
    form: Element | None = None


@dataclass
class Fields:
    """The fields that are open. Word stores an instruction, and mostly what it gave."""

    open: list[_Field] = field(default_factory=list)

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

    def mark(self, mark: Element) -> str:
        kind = mark.get("fldCharType")
        if kind == "begin":
            self.open.append(_Field())
        if not self.open:
            return ""
        last = self.open[-1]
        last.form = mark.find("ffData") if last.form is None else last.form
        last.computed = last.computed or kind == "separate"
        if kind != "end":
            return ""
        self.open.pop()
        return "" if last.shown else self.text(result(last.instruction, last.computed, last.form))


def result(instruction: str, computed: bool = False, form: Element | None = None) -> str:
    """What Word shows for a field that stores no result."""
    if form is not None and (box := form.find("checkBox")) is not None:
        return TICKED if is_on(value(box, "checked") or value(box, "default")) else UNTICKED
    if form is not None and (entries := form.findall("ddList/listEntry")):
        chosen = int(value(form, "ddList/result") or value(form, "ddList/default") or 0)
        return entries[chosen].get("val", "") if chosen < len(entries) else UNREAD
    if found := re.match(r'(?i)\s*SYMBOL (\d{2,5}) (?:.*\\f "([^"]*))?', instruction):
        return drawn(chr(int(found[1])), found[2] or "")
    if re.match(r"(?i)\s*EQ\b", instruction):
        return _equation(instruction)
    if found := re.match(r"(?i)\s*MACROBUTTON +\S+ (.*)", instruction):
        return found[1].strip()
    silent = _SILENT.match(instruction) or not instruction.strip()
    return "" if silent or (computed and "EMBED" not in instruction) else UNREAD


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
