"""One JSON line for each run, in one file a day: ids, hashes, sizes, durations and outcomes."""

import hashlib
import json
import os
from datetime import UTC, datetime
from pathlib import Path

from agent.result import Result
from agent.run import Run


def record_of(run: Run, result: Result) -> dict[str, object]:
    request = run.request
    return {
        "run": run.id,
        "request": fingerprint(request.request_id),
        "user": fingerprint(request.user),
        "profile": request.profile,
        "stage": request.stage,
        "mode": run.mode,
        "fallback": run.fallback is not None,
        "question": {"hash": fingerprint(request.question), "characters": len(request.question)},
        "answer": {"hash": fingerprint(result["answer"]), "characters": len(result["answer"])},
        "status": result["status"],
        "error": result["error"] and result["error"]["code"],
        "notices": [notice["code"] for notice in result["notices"]],
        "context": result["context_ids"],
        "cited": [citation["passage_id"] for citation in result["citations"]],
        "calls": [
            {
                "tool": call.tool and call.tool.name,  # an unknown name is a model's own text
                "outcome": call.outcome,
                "events": call.events,
                "approval": call.approval,
                "ms": round(call.seconds * 1000, 1),
            }
            for call in run.calls
        ],
        "usage": result["usage"],
        "ms": round(run.seconds * 1000, 1),
    }


def append(folder: Path, kind: str, *records: dict[str, object]) -> None:
    now = datetime.now(UTC)
    stamp = {"time": now.isoformat(timespec="milliseconds")}
    lines = "".join(json.dumps(stamp | each, allow_nan=False) + "\n" for each in records)
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    # One unbuffered write in append mode, so that lines from several processes do not mix.
    with (folder / f"{kind}-{now.date()}.jsonl").open("ab", buffering=0) as file:
        file.write(lines.encode())
        os.fsync(file.fileno())


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
