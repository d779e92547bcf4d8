"""Measure the offline answers as a user gets them: through `local.py --batch`.

    python -m benchmarks.accuracy EVALUATION [options for local.py]

EVALUATION holds score.py, staff/ and sets/. The shipped weights were fitted on those sets, so
`fitting.answers --held-out` says more about other documents.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from fitting import labelled

LOCAL = Path(__file__).parent.parent / "local.py"


def results(folder: Path, options: list[str]) -> list[dict[str, object]]:
    with tempfile.TemporaryDirectory() as data:
        places = ["--batch", folder / "cases.jsonl", "--knowledge", labelled.documents(folder)]
        command = [sys.executable, LOCAL, *places, "--data-dir", data, *options]
        lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return list(map(json.loads, lines))


def main(evaluation: Path, options: list[str]) -> None:
    score = labelled.scorer(evaluation)
    kinds: dict[str, dict[str, list[Path]]] = {}
    for kind, group, folder in labelled.folders(evaluation):
        if not group.startswith("fit/"):
            groups = kinds.setdefault("own" if "/" in group else kind, {})
            groups.setdefault(group, []).append(folder)
    for groups in kinds.values():
        figures = {}
        for group, folders in groups.items():
            cases = [case for folder in folders for case in score.read(folder / "cases.jsonl")]
            answers = {r["id"]: r for folder in folders for r in results(folder, options)}
            figures[group] = score.score(cases, answers)
        print(labelled.table(figures), end="\n\n", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
