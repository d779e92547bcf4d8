"""The limits that a Markdown file sets on itself.

Front matter is shared with other programs, so a key that is not ours is left alone, even if it is
bad YAML. One that looks like a slip for ours is an error, since ignoring it would lift a limit.
"""

import re
import textwrap
from functools import lru_cache

from knowledge.access.limits import NO_LIMITS, NOBODY, Limits, audience_of
from knowledge.dates import parse_date
from knowledge.errors import YoujuError
from knowledge.normalising import normalise, squashed

MAX_VALUE = 50_000  # characters
_RESEMBLING = {
    "readers": r"^reader|(?<!proof)readers$|^read(able)?by$|^读者$|^可见范围$",
    "effective": r"^effective(?!ness)|^生效",
    "expires": r"^expir|^失效|^到期|^有效期至$",
}
_OTHER_WORDS = r"(header|leader|render|trader|grader|loader|reorder|effect|expert|expres)s?"
_ENTRY = r"""["']?([\w-][\w -]*)["']?\s*[:：=](.*)"""
# A key at any depth, or a word that starts a line and lacks its colon.
_ANY_KEY = r"""(?m)(?:^|[{,.])[ \t\u3000-]{0,99}["']?(\w[\w -]{0,40})["']?\s?[:：=]|^(\w+)"""


def declared_limits(front_matter: str) -> tuple[Limits, YoujuError | None]:
    """With an error the file is left out; the limits then say who may be told of that."""
    if not front_matter:
        return NO_LIMITS, None
    limits = Limits(NOBODY)
    text = textwrap.dedent(front_matter)
    try:
        readers = _value(text, "readers")
        if readers == "":
            raise _unreadable("readers")
        names = [readers] if isinstance(readers, str) else readers
        limits = Limits(() if names is None else audience_of(names))
        effective, expires = _day(text, "effective"), _day(text, "expires")
        return Limits(limits.audience, effective, expires, _version(text)).checked(), None
    except YoujuError as error:
        return limits, error


def _day(text: str, key: str) -> str | None:
    value = _value(text, key)
    return parse_date(value).isoformat() if value else None


def _version(text: str) -> str | None:
    try:
        value = _value(text, "version")
    except YoujuError:
        return None  # only a label, and other programs give the key other shapes
    return value[:80] if value and isinstance(value, str) else None


def _value(text: str, key: str) -> str | list[str] | None:
    """None if the key is absent, and "" if it is left blank."""
    found = []
    for entry in re.split(r"\n(?=[^\s#\]-])", text):
        parts = re.fullmatch(_ENTRY, entry, re.DOTALL)
        if parts and normalise(parts[1]).strip() == key:
            found.append(parts[2])
        elif key in _RESEMBLING:
            _refuse_slips(entry, key)
    if len(found) > 1:
        raise _unreadable(key)
    return _parse(found[0], key) if found else None


def _parse(source: str, key: str) -> str | list[str]:
    import yaml

    if len(source) > MAX_VALUE or source.count("[") + source.count("{") > 20:
        raise _unreadable(key)
    try:  # BaseLoader keeps every scalar as it was typed: version 1.10, a group called "no"
        value = yaml.load(f"value: {source.expandtabs()}", yaml.BaseLoader)["value"]
    except (yaml.YAMLError, RecursionError):
        raise _unreadable(key) from None
    if isinstance(value, str):
        return "" if value in ("~", "null") else value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return value
    raise _unreadable(key)


def _refuse_slips(entry: str, key: str) -> None:
    for match in re.finditer(_ANY_KEY, entry):
        word = (match[1] or match[2]).strip()[:40]
        if _resembles(word, key):
            raise YoujuError(
                "BAD_FRONT_MATTER",
                f"Its front matter has {word!r}. If that means '{key}:', write it so, at the "
                "start of a line; if not, rename it.",
                f"文件头里有 {word!r}。如果指的是“{key}:”，请照此写在行首；否则请改名。",
            )


@lru_cache(maxsize=1024)
def _resembles(word: str, key: str) -> bool:
    import difflib

    letters = re.sub(r"\d", "", squashed(word))
    if re.fullmatch(_OTHER_WORDS, letters):
        return False
    similarity = difflib.SequenceMatcher(None, letters, key).ratio()
    return similarity >= 0.8 or bool(re.search(_RESEMBLING[key], letters))


def _unreadable(key: str) -> YoujuError:
    example = "[hr, finance]" if key == "readers" else "2026-01-31"
    return YoujuError(
        "BAD_FRONT_MATTER",
        f"'{key}' in its front matter cannot be read. Write it once, as in: {key}: {example}",
        f"文件头里的“{key}”无法解析。请只写一次，格式如：{key}: {example}",
    )
