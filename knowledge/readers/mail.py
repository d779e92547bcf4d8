"""An email, or a web page that was saved as one file in the same form (MHTML)."""

from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from pathlib import Path

from knowledge.line_breaks import one_line
from knowledge.passage import Place
from knowledge.readers import html, limits, text
from knowledge.readers.blocks import Block, Heading, Omission, Text, placed
from knowledge.readers.decoding import decode
from knowledge.readers.options import Options

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "iso-8859-1": "cp1252"}


def read(path: Path, options: Options) -> Iterator[Block]:
    data = path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    message: EmailMessage = message_from_bytes(data, policy=policy.default)
    if message.get_content_type() in _ENCRYPTED:
        raise limits.locked()
    if not (message["From"] or message["Subject"] or message["Content-Type"]):
        raise limits.damaged()
    if any("Boundary" in type(it).__name__ for it in message.defects):
        yield Omission("it is cut short, so its end is missing", "文件不完整，缺少结尾")
    body = message.get_body(("html", "plain"))
    content = _decoded(body, options) if body else ""
    sheets = [_decoded(it, options) for it in message.walk() if it.get_content_type() == "text/css"]
    if path.suffix.lower() != ".eml":
        blocks = html.page(content, lambda _: sheets)
    else:
        yield from _envelope(message)
        marked_up = body and body.get_content_subtype() == "html"
        blocks = html.fragment(content, 1) if marked_up else text.blocks(content)
    yield from (placed(block, Place()) for block in blocks)
    attached = (it for it in message.walk() if it.is_attachment())
    labels = (one_line(it.get_filename() or it.get_content_type())[:80] for it in attached)
    if names := ", ".join(labels):
        yield Omission(
            f"attachment(s) not read ({names}); save them as files of their own",
            f"附件未读取（{names}），请将其另存为单独的文件",
        )


def _envelope(message: EmailMessage) -> Iterator[Block]:
    yield Heading(0, _header(message, "Subject"), Place())
    for name in ("From", "To", "Cc", "Date"):  # but not Bcc, which its readers did not see
        if value := _header(message, name):
            yield Text(f"{name}: {value}", Place(), literal=True)


def _header(message: EmailMessage, name: str) -> str:
    return one_line(str(message.get(name, ""))).encode(errors="replace").decode()


def _decoded(part: MIMEPart, options: Options) -> str:
    data = part.get_payload(decode=True)
    data = data if isinstance(data, bytes) else b""
    limits.TEXT_SIZE.check(len(data))
    declared = part.get_content_charset("utf-8")
    try:
        return data.decode(_WIDER.get(declared, declared)).replace("\r\n", "\n")
    except (LookupError, ValueError):  # mail often declares the wrong one
        return decode(data, options.encodings, guess=True)
