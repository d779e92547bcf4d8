"""Checks the labels, so that a wrong label is not taken for a wrong answer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from knowledge.normalising import normalise
from youju.evaluation.case import Case
from youju.evaluation.label_matching import only_echoes, polarity


class Names:
    """Finds documents as people name them: in any letter case, with more or less of the path."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._partly: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            self._whole[_plain(source)].append(source)
            for tail in _tails(_plain(source)):
                for name in {tail, tail.removesuffix(PurePosixPath(tail).suffix)}:
                    self._partly[name].append(source)

    def find(self, label: str) -> list[str]:
        name = _plain(label)
        without_place = re.sub(r"(\.[a-z]{2,8})[:#\s(》].*", r"\1", name)  # refund.md:12
        for each in (name, without_place):
            longer = (self._whole.get(tail) for tail in _tails(each))
            if found := self._whole.get(each) or self._partly.get(each):
                return found
            if found := next(filter(None, longer), None):
                return found
        return []


def checked(
    cases: Sequence[Case], documents: Iterable[str], tools: Sequence[str]
) -> tuple[list[Case], list[str]]:
    """The cases with their sources as the index names them, and what is amiss in their labels."""
    names = Names(documents)
    resolved, problems = [], []
    for case in cases:
        found = {name: names.find(name) for label in case.sources for name in _split(label, names)}
        resolved.append(replace(case, sources=tuple(s for each in found.values() for s in each)))
        missing = [name for name, each in found.items() if not each]
        problems += [f"{case.where}: {problem}" for problem in _problems(case, missing, tools)]
    return resolved, problems


def _problems(case: Case, missing: list[str], tools: Sequence[str]) -> Iterator[str]:
    for name in missing:
        yield f"the source {name} is missing from the documents that this user can read."
    for name in case.tools or ():
        if name not in tools:
            yield f"no tool named {name} is on offer. There are: {', '.join(tools) or 'none'}."
    if case.wants_refusal and case.answers:
        yield "there is both an answer and a refusal. Only a refusal was scored as right."
    if case.wants_documents and not case.evidence:
        if all(only_echoes(answer, case.question) for answer in case.answers):
            yield "the answer only repeats the question, so it cannot be scored. Add evidence."
        elif all(polarity(answer, alone=True) is not None for answer in case.answers):
            yield "a quote seldom says just yes or no. Add the sentence as evidence."


def _split(label: str, names: Names) -> list[str]:
    """A comma separates names, unless it is part of one."""
    parts = [part.strip() for part in re.split("[,，、]", label) if part.strip()]
    return parts if any(map(names.find, parts)) else [label]


def _plain(name: str) -> str:
    return normalise(name).replace("\\", "/").strip(" /《》\"'“”")


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]
