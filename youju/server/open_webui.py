"""Open WebUI asks its chat model for titles, tags and the like. Those are no questions."""

import json
import re

TITLE_CHARACTERS = 40

_NOTHING: dict[str, object] = {"tags": [], "follow_ups": [], "queries": [], "text": ""}


def background_task_reply(message: str) -> str | None:
    """The JSON that such a prompt asks for, made without a model. None for any other message."""
    if not message.lstrip().startswith("### Task") or "</chat_history>" not in message:
        return None
    task, _, history = message.partition("<chat_history>")
    reply = {key: nothing for key, nothing in _NOTHING.items() if f'"{key}"' in task}
    if not reply:
        first = re.search(r"^USER: (.*)", history, re.MULTILINE)
        words = first[1] if first else history.partition("</chat_history>")[0]
        reply = {"title": " ".join(words.split())[:TITLE_CHARACTERS].strip()}
    return json.dumps(reply, ensure_ascii=False).encode(errors="replace").decode()
