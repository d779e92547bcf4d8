import json
import os
import shutil
import threading

import pytest

from knowledge import terms
from knowledge.errors import YoujuError


def test_only_what_changed_is_read(shelf, parsed):
    shelf.write({f"{name}.md": f"The {name} rule." for name in ("kept", "edited", "moved", "gone")})
    assert shelf.sync()[:4] == (4, 0, 0, 4)
    parsed.clear()
    os.utime(shelf.folder / "kept.md")
    assert shelf.sync()[:4] == (0, 0, 0, 4)
    shelf.write({"edited.md": "# One\n\nA rule.\n\n# Two\n\nAnother.", "sub/new.md": "New."})
    (shelf.folder / "moved.md").rename(shelf.folder / "sub/there.md")
    (shelf.folder / "gone.md").unlink()
    assert shelf.sync()[:4] == (2, 1, 2, 5)
    assert sorted(parsed) == ["edited.md", "sub/new.md", "sub/there.md"]
    assert shelf.sources() == ["edited.md", "kept.md", "sub/new.md", "sub/there.md"]


def test_an_edit_that_keeps_size_and_time_is_seen_and_so_is_a_deletion(shelf):
    shelf.write({"refund.md": "退款须在5天内申请。"})
    path = shelf.folder / "refund.md"
    before = path.stat()
    assert shelf.found("退款") == ["退款须在5天内申请。"]
    shelf.write({"refund.md": "退款须在9天内申请。"})
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert shelf.found("退款") == ["退款须在9天内申请。"]
    path.unlink()
    assert shelf.found("退款") == []


def test_a_file_edited_while_it_is_synced_is_read_again_even_if_put_back(shelf):
    shelf.write({"a.md": "Alpha.", "b.md": "Refund in 5 days."})
    shelf.open().sync(lambda done, total: done == 1 and shelf.write({"b.md": "Refund in 9 days."}))
    shelf.write({"b.md": "Refund in 5 days."})
    assert shelf.found("refund") == ["Refund in 5 days."]


def test_progress_counts_the_files_to_read(shelf):
    shelf.write({"a.md": "A.", "b.md": "B."})
    steps = []
    for _ in range(2):
        shelf.open().sync(lambda *step: steps.append(step))
    assert steps == [(1, 2), (2, 2)]


def test_many_files_go_through_workers_to_the_same_index(embedded):
    embedded.write({f"{n}.md": f"---\nreaders: [g{n % 2}]\n---\nRule {n}." for n in range(1700)})
    assert embedded.sync()[:4] == (1700, 0, 0, 1700)
    assert embedded.found("1234", "g0") == ["Rule 1234."]
    assert embedded.found("1234", "g1") == []


def test_each_folder_has_its_own_index(shelf, parsed):
    shelf.write({"a.md": "Refund in 5 days."})
    first = shelf.folder
    shelf.sync()
    shelf.folder = first.with_name("other")
    shelf.write({"a.md": "Refund in 9 days."})
    assert shelf.found("refund") == ["Refund in 9 days."]
    shelf.folder = first
    assert shelf.found("refund") == ["Refund in 5 days."]
    assert parsed == ["a.md", "a.md"]


def test_an_empty_folder_has_an_empty_index(shelf):
    assert shelf.sync()[:5] == (0, 0, 0, 0, [])
    assert shelf.found("refund") == []


def test_a_missing_folder_is_an_error_and_costs_the_index_nothing(shelf, parsed):
    shelf.write({"a.md": "Refund in 5 days."})
    library = shelf.open()
    library.sync()
    away = shelf.folder.rename(shelf.folder.with_name("away"))
    for attempt in (library.sync, lambda: shelf.view(library=library)):
        with pytest.raises(YoujuError, match="knowledge folder") as raised:
            attempt()
        assert raised.value.code == "NO_KNOWLEDGE"
    away.rename(shelf.folder)
    assert shelf.found("refund", library=library) == ["Refund in 5 days."]
    assert parsed == ["a.md"]


def test_the_fingerprint_follows_content_alone(embedded):
    embedded.write({"a.md": "One."})
    first = embedded.open().fingerprint()
    embedded.write({"a.md": "Two."})
    assert embedded.open().fingerprint() != first
    embedded.write({"a.md": "One."})
    assert embedded.open().fingerprint() == first


def test_another_version_or_other_encodings_rebuild_it(shelf, monkeypatch):
    shelf.write({"a.md": "Refund in 5 days."})
    shelf.sync()
    monkeypatch.setattr(terms, "VERSION", -1)
    assert shelf.sync()[:4] == (1, 0, 0, 1)
    assert shelf.open(encodings=["big5"]).sync()[:4] == (1, 0, 0, 1)


@pytest.mark.parametrize("first_sync", [True, False])
@pytest.mark.parametrize("moment", ["reading", "committing"])
def test_a_killed_sync_is_made_good(shelf, first_sync, moment):
    old = {f"{n}.md": f"Old rule {n}." for n in range(3)}
    shelf.write(old)
    if not first_sync:
        shelf.sync()
    shelf.write({"0.md": "New rule.", "1.md": "New rule.", "extra.md": "New rule."})
    code = {
        "reading": "library.sync(lambda done, total: done == 2 and os._exit(9))",
        # The passages are in, and the catalog that should name them is not.
        "committing": "from knowledge.index.catalog import Catalog\n"
        "Catalog.__bytes__ = lambda _: os._exit(9)\nlibrary.sync()",
    }
    assert shelf.process(code[moment]).wait() == 9
    shelf.write(old)
    (shelf.folder / "extra.md").unlink()
    assert sorted(shelf.found("rule")) == sorted(old.values())


def test_a_failed_sync_costs_only_its_own_work(shelf, parsed):
    shelf.write({"a.md": "Old rule.", "b.md": "Other."})
    library = shelf.open()
    library.sync()
    shelf.write({"a.md": "New rule."})
    with pytest.raises(ZeroDivisionError):
        library.sync(lambda done, total: 1 / 0)
    assert shelf.found("rule", library=library) == ["New rule."]
    assert parsed.count("b.md") == 1


def test_processes_that_sync_at_once_do_the_work_once(shelf):
    shelf.write({f"{n}.md": f"Rule {n}." for n in range(60)})
    # Processes that share OpenSearch have data folders of their own.
    folders = [shelf.data / str(n) if shelf.index else shelf.data for n in range(3)]
    children = [shelf.process("print(list(library.sync()[:4]))", data) for data in folders]
    reports = sorted(json.loads(child.stdout.read()) for child in children)
    assert reports == [[0, 0, 0, 60], [0, 0, 0, 60], [60, 0, 0, 60]]


def test_questions_are_answered_while_a_sync_runs(shelf):
    shelf.write({"a.md": "Refund in 5 days."})
    library, seen = shelf.open(), []
    library.sync()
    shelf.write({"b.md": "Refund by card."})

    def ask(done, total):
        asker = threading.Thread(target=lambda: seen.extend(shelf.found("refund", library=library)))
        asker.start()
        asker.join(30)

    library.sync(ask)
    assert seen == ["Refund in 5 days."]
    assert len(shelf.found("refund", library=library)) == 2


def rewrite(path, content):
    """As a new file, since this process may still have the old one mapped into its memory."""
    path.unlink()
    path.write_bytes(content)


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "cut short": lambda path: rewrite(path, path.read_bytes()[: path.stat().st_size // 2]),
    "overwritten": lambda path: rewrite(path, b"\xff" * path.stat().st_size),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["current", "stamps", "meta.json", ".managed.json", "*.idx", "*"])
def test_a_damaged_index_is_rebuilt(embedded, name, damage):
    embedded.write({"a.md": "Refund in 5 days."})
    embedded.sync()
    victims = [path for path in embedded.data.rglob(name) if path.is_file()]
    assert victims
    for path in victims:
        DAMAGE[damage](path)
    assert embedded.found("refund") == ["Refund in 5 days."]
    embedded.write({"a.md": "Refund in 9 days."})
    assert embedded.found("refund") == ["Refund in 9 days."]
    assert len(list(embedded.data.rglob("meta.json"))) == 1


def test_damage_that_keeps_size_and_time_costs_one_question(embedded):
    embedded.write({"a.md": "Refund in 5 days."})
    embedded.sync()
    (path,) = embedded.data.rglob("*.store")
    before = path.stat()
    path.write_bytes(b"\xff" * 40 + path.read_bytes()[40:])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    library = embedded.open()
    with pytest.raises(YoujuError, match="damaged"):
        embedded.found("refund", library=library)
    assert embedded.found("refund", library=library) == ["Refund in 5 days."]


def test_the_data_folder_may_be_deleted_under_a_running_library(shelf):
    shelf.write({"a.md": "Refund in 5 days."})
    library = shelf.open()
    library.sync()
    shutil.rmtree(shelf.data)
    shelf.write({"a.md": "Refund in 9 days."})
    assert shelf.found("refund", library=library) == ["Refund in 9 days."]


def test_an_unusable_data_folder_is_a_fault(embedded):
    embedded.data.write_text("a file")
    for data in (embedded.data, embedded.folder):
        with pytest.raises(YoujuError, match="--data-dir"):
            embedded.open(data=data).sync()


def test_a_sync_that_finds_no_change_keeps_the_open_index(shelf):
    shelf.write({"a.md": "The office opens at nine."})
    library = shelf.open()
    first = shelf.reader(library=library)
    library.sync()
    assert shelf.reader(library=library) is first
    shelf.write({"a.md": "The office opens at ten."})
    library.sync()
    assert shelf.found("office", library=library) == ["The office opens at ten."]
