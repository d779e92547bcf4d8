"""Reads a TOML file as people save it."""

from pathlib import Path
from typing import Any

from knowledge.errors import YoujuError
from knowledge.readers.decoding import decode


def read_toml(path: Path, name: str | None = None) -> dict[str, Any]:
    """`name` is what an error calls the file."""
    import tomllib

    name = name or path.name
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise YoujuError(
            "BAD_CONFIG",
            f"Cannot read {name}: {error.strerror}.",
            f"无法读取 {name}：{error.strerror}。",
        ) from error
    except (YoujuError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise YoujuError(
            "BAD_CONFIG",
            f"{name} is not valid TOML: {error}. Use straight quotes, and / in paths. Put quotes "
            'around a name such as "张伟" or "ann@example.com".',
            f"{name} 不是有效的 TOML：{error}。请使用半角引号，路径用 / 分隔。"
            '"张伟"、"ann@example.com" 这样的名称要加引号。',
        ) from error
