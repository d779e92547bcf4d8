"""The labelled folders that answers are fitted and measured on. Each has docs/ and cases.jsonl."""

import importlib.util
import json
import shutil
from collections.abc import Iterable, Iterator
from itertools import cycle, product
from pathlib import Path
from statistics import fmean
from types import ModuleType
from typing import Any

from knowledge.library import SAMPLES
from youju.question_files.json_objects import read_objects

OWN = Path(__file__).parent / "cases"  # model-labelled: fit/ is fitted on, held-out/ never is
NO_ANSWER = {"answerable": False, "evidence": [], "conditions": []}

Label = dict[str, Any]


def scorer(evaluation: Path) -> ModuleType:
    """The score.py that comes with the public sets."""
    spec = importlib.util.spec_from_file_location("score", evaluation / "score.py")
    if not spec or not spec.loader:
        raise SystemExit(f"No score.py in {evaluation}")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def found_in(folder: Path) -> list[Path]:
    return [path.parent for path in sorted(folder.glob("*/cases.jsonl"))]


def documents(folder: Path) -> Path:
    """Questions on the sample documents need no copy of them."""
    return SAMPLES if folder.name == "samples" else folder / "docs"


def folders(evaluation: Path, scratch: Path | None = None) -> Iterator[tuple[str, str, Path]]:
    """Each with its kind, and the group that it is scored in. With `scratch`, also copies that are
    changed so that more questions have no answer."""
    for kind, name in (("staff", "staff"), ("public", "sets")):
        yield from ((kind, folder.name, folder) for folder in found_in(evaluation / name))
    yield from (("teams", folder.name, folder) for folder in found_in(OWN / "teams"))
    for part in ("fit", "held-out"):
        yield from ((_kind(f), f"{part}/{_kind(f)}", f) for f in found_in(OWN / part))
    if scratch:
        small, policies = (
            [folder for folder in found_in(OWN / "fit") if _kind(folder) == kind]
            for kind in ("small", "policies")
        )
        among = evaluation / "sets" / "mtrag" / "docs"
        yield from (("withheld", "withheld", f) for f in withheld(policies, scratch, among))
        yield from (("changed", "changed", f) for f in changed_topic(small, scratch))


def further_cases(folder: Path) -> Iterator[Label]:
    """More questions on an everyday set. Its text is not ours to keep, so their labels are spans:
    a file, and where in its characters the words start and stop."""

    def words(source: str, start: int, stop: int) -> str:
        return (folder / "docs" / source).read_text(encoding="utf-8")[start:stop]

    for number, case in enumerate(_read(OWN / "staff" / f"{folder.name}.jsonl")):
        spans = {name: case.get(name, []) for name in ("evidence", "conditions")}
        labels = {name: [words(*span) for span in some] for name, some in spans.items()}
        yield case | labels | {"id": f"further-{number}", "answerable": bool(case["evidence"])}


def _kind(folder: Path) -> str:
    return next((kind for kind in ("policies", "samples") if kind in folder.name), "small")


def withheld(folders: list[Path], into: Path, among: Path) -> Iterator[Path]:
    """Copies of folders that each lack a third of their documents, whose questions then have no
    answer. They are put `among` other documents, as in a large folder."""
    for folder, third in product(folders, range(3)):
        paths = sorted((folder / "docs").iterdir())
        kept = {path.name for at, path in enumerate(paths) if at % 3 != third}
        cases = [case for case in _cases(folder) if case["answerable"]]
        yield _write(
            into / f"{folder.name}-{third}",
            [*(path for path in paths if path.name in kept), *among.iterdir()],
            [case if kept.issuperset(case["sources"]) else case | NO_ANSWER for case in cases],
        )


def changed_topic(folders: list[Path], into: Path) -> Iterator[Path]:
    """Copies of folders in which one of their questions is followed by an unrelated one: another
    of their own, or one meant for another folder."""
    for at, folder in enumerate(folders):
        own, foreign = (
            [case for case in _cases(f) if case["answerable"] and "history" not in case]
            for f in (folder, folders[at - len(folders) // 2])
        )
        cases = [*own[::3], *(case | NO_ANSWER for case in foreign[::3])]
        turns = ([{"role": "user", "content": case["question"]}] for case in cycle(own[::-1]))
        yield _write(
            into / f"{folder.name}-changed",
            (folder / "docs").iterdir(),
            [case | {"history": turn} for case, turn in zip(cases, turns, strict=False)],
        )


def _cases(folder: Path) -> list[Label]:
    return _read(folder / "cases.jsonl")


def _read(path: Path) -> list[Label]:
    return [line.fields for line in read_objects(path)]


def _write(folder: Path, documents: Iterable[Path], cases: list[Label]) -> Path:
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    for path in documents:
        shutil.copyfile(path, folder / "docs" / path.name)
    (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    return folder


def table(figures: dict[str, dict[str, float]]) -> str:
    """One row for each set, and their mean."""
    columns = list(dict.fromkeys(name for row in figures.values() for name in row))
    mean = {name: fmean(row[name] for row in figures.values() if name in row) for name in columns}
    rows = figures | {"mean": mean}
    lines = [["set", *columns], ["---"] * (1 + len(columns))]
    lines += [
        [s, *(f"{row[c]:.3f}" if c in row else "" for c in columns)] for s, row in rows.items()
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
