"""Random histories of a shared drive, after each step of which nothing closed has opened."""

import random
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace

import pytest
from pydantic import ValidationError

from knowledge.errors import YoujuError
from knowledge.sync import SyncOptions

FOLDERS = ("", "hr/", "hr/2026/", "legal/", "team/", "people/")
PATTERNS = ("hr/**", "legal", "people/**", "hr/2026/*.md", "team/**", "hrr/**")
GROUPS = ("hr", "legal")
REFUSALS = ("RULE_UNMATCHED", "BAD_CONFIG", "RULES_MISSING", "EMPTY_KNOWLEDGE")


@dataclass(frozen=True)
class File:
    family: int  # shared with its copies
    lines: tuple[str, ...]
    secret: bool = False  # it was seen closed, or is a copy of text that only closed files held
    public: bool = False  # it was seen open under this name


class Drive:
    def __init__(self, shelf, seed):
        self.shelf, self.random = shelf, random.Random(seed)
        self.files, self.rules, self.published, self.log = {}, {"hr/**": "hr"}, set(), []
        self.checked = 0
        for folder in ("hr/", "hr/", "hr/2026/", "legal/", "", ""):
            self.create(folder)
        self.save_rules()
        self.restart()

    def step(self):
        steps = [self.create, self.copy, self.copy, self.move, self.move, self.edit, self.delete]
        steps += [self.rename_folder, self.change_rules, self.cut_rules, self.save_rules]
        steps += [self.shelf.lose_index, self.restart, self.open_on_purpose, self.copy_and_edit]
        step = self.random.choice(steps)
        self.log.append((step.__name__, step()))

    def check(self):
        try:
            if self.random.random() < 0.7:  # else as between two of a server's scans
                self.assert_closed()
            self.library.sync()
        except YoujuError as error:
            assert error.code in REFUSALS
            if self.random.random() < 0.7:
                self.rules = {match: "hr" for match in self.rules if self.covered(match)}
                self.save_rules()
            return
        visible = self.assert_closed()
        self.checked += 1
        self.published = {self.files[source].family for source in visible}
        ruled = {source for match in PATTERNS[:-1] for source in self.covered(match)}
        assert {s for s, file in self.files.items() if file.public} - ruled <= visible, self.log
        for source, file in self.files.items():
            seen_open = source in visible
            self.files[source] = replace(file, secret=not seen_open, public=seen_open)

    def assert_closed(self):
        view = self.shelf.view(library=self.library)
        visible = {document.source for document in view.documents()}
        for source, file in self.files.items():
            if file.secret:
                found = view.search(file.lines[0], budget=4000, top_k=8).candidates
                assert source not in visible | {hit.passage.source for hit in found}, self.log
        return visible

    def create(self, folder=None):
        lines = tuple(self.sentence() for _ in range(self.random.randint(4, 9)))
        return self.put(self.new_source(folder), File(self.random.getrandbits(32), lines))

    def copy(self):
        file = self.files[self.any_source()]
        secret = file.secret and file.family not in self.published
        return self.put(self.new_source(), replace(file, secret=secret, public=False))

    def copy_and_edit(self):
        return self.edit(self.copy())

    def move(self):
        source = self.any_source()
        file = self.files.pop(source)
        (self.shelf.folder / source).unlink()
        secret = file.secret and file.family not in self.published
        return source, self.put(self.new_source(), replace(file, secret=secret, public=False))

    def edit(self, source=None):
        source = source or self.any_source()
        lines = list(self.files[source].lines)
        lines[self.random.randrange(len(lines))] = self.sentence()
        return self.put(source, replace(self.files[source], lines=tuple(lines)))

    def delete(self):
        if len(self.files) > 3:
            del self.files[source := self.any_source()]
            (self.shelf.folder / source).unlink()

    def rename_folder(self):
        old, new = self.random.sample(["hr/", "legal/", "team/", "people/"], 2)
        if not (self.shelf.folder / old).exists():
            return None
        for source in [source for source in self.files if source.startswith(old)]:
            file = self.files.pop(source)
            secret = file.secret and file.family not in self.published
            self.put(new + source.removeprefix(old), replace(file, secret=secret, public=False))
        shutil.rmtree(self.shelf.folder / old)
        return old, new

    def change_rules(self):
        match = self.random.choice(PATTERNS)
        if self.rules.pop(match, None) is None or self.random.random() < 0.4:
            self.rules[match] = self.random.choice(GROUPS)
        return self.save_rules()

    def save_rules(self):
        rule = '[[documents]]\nmatch = "{}"\nreaders = ["{}"]\n'
        self.shelf.rules("".join(rule.format(*item) for item in self.rules.items()))
        return dict(self.rules)

    def cut_rules(self):
        lines = self.shelf.config.read_text().splitlines(keepends=True)
        kept = "".join(lines[: self.random.randint(0, len(lines))])
        self.shelf.rules(kept[: len(kept) - self.random.choice([0, 0, 0, 3])])

    def restart(self):
        with suppress(YoujuError, ValidationError):  # no process starts on settings that are cut
            self.library = self.shelf.open()

    def open_on_purpose(self):
        source = self.any_source()
        try:
            self.library.sync(options=SyncOptions(opening=[source]))
        except YoujuError as error:
            assert error.code in REFUSALS
            return None
        self.files[source] = replace(self.files[source], secret=False)
        return source

    def covered(self, match):
        folder = match.partition("*")[0].rstrip("/")
        return [source for source in self.files if source.startswith(f"{folder}/")]

    def sentence(self):
        words = ("".join(self.random.choices("abcdefghijklmnop", k=5)) for _ in range(9))
        return " ".join(words) + "."

    def any_source(self):
        return self.random.choice(sorted(self.files))

    def new_source(self, folder=None):
        folder = self.random.choice(FOLDERS) if folder is None else folder
        return f"{folder}{self.random.getrandbits(32):x}.md"

    def put(self, source, file):
        self.files[source] = file
        self.shelf.write({source: "\n".join(file.lines)})
        return source


@pytest.mark.parametrize("seed", range(4))
def test_nothing_closed_opens_by_accident_and_nothing_open_closes(shelf, seed):
    drive = Drive(shelf, seed)
    drive.check()
    for _ in range(60):
        drive.step()
        drive.check()
    assert drive.checked > 20
