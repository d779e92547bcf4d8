"""What a tool is told by the application, and a model cannot choose."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from knowledge.evidence.results import Evidence, Turn
from knowledge.language import Message
from knowledge.library import Library
from knowledge.passage import Passage
from knowledge.view import View
from tools.store import Store


@dataclass
class Context:
    user: str
    groups: frozenset[str]
    request_id: str
    history: Sequence[Turn]
    as_of: date
    budget: int | None  # characters of context for the whole run; None leaves it to each tool
    deadline: float  # on the monotonic clock
    output_folder: Path | None
    overwrite: bool
    store: Store
    _library: Library
    searches: list[Evidence] = field(default_factory=list)
    shown: dict[str, Passage] = field(default_factory=dict)  # all that may be cited, by id
    with_sections: bool = True  # a model reads around a hit; the simulator has no need to
    _view: View | None = None

    @property
    def documents(self) -> View:
        # Not `cached_property`, whose one lock on Python 3.11 would make all runs wait for one.
        self._view = self._view or self._library.view(self.groups, self.as_of)
        return self._view

    @property
    def knowledge_dir(self) -> Path:
        return self._library.folder.absolute()

    @property
    def output_dir(self) -> Path:
        return (self.output_folder or self.store.data_dir / "output").resolve()

    @property
    def best_search(self) -> Evidence | None:
        return max(self.searches, key=lambda found: found.confidence, default=None)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def lack(self) -> Message | None:
        """Why there are no documents at all, if there are none."""
        return self._library.lack()

    def room(self, default: int) -> int:
        """How many more characters of passages the model may be shown."""
        if self.budget is None:
            return default
        return self.budget - sum(len(passage.text) for passage in self.shown.values())

    def show(self, passage: Passage) -> dict[str, object]:
        """A passage as a model sees it. From now on it may be cited."""
        self.shown[passage.id] = passage
        known = {
            "heading": passage.heading,
            "version": passage.version,
            "effective": passage.effective,
        }
        return {
            "id": passage.id,
            "source": passage.source,
            **{name: value for name, value in known.items() if value},
            "text": passage.text,
        }
