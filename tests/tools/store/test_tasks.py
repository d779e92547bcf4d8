import pytest

from knowledge.errors import YoujuError
from tools.store.tasks import MAX_TITLE, Task, complete_task, count_tasks, create_task, list_tasks


def test_each_user_has_their_own_numbers(store):
    assert count_tasks(store, "ann") == (0, 0)
    assert create_task(store, "ann", "r1", "复习") == Task("T1", "复习", False)
    assert create_task(store, "ann", "r2", "复习").id == "T2"
    assert create_task(store, "bob", "r1", "复习").id == "T1"
    assert count_tasks(store, "ann") == (2, 2)


def test_a_repeated_request_gives_the_same_task_and_another_title_another(store):
    first = create_task(store, "ann", "r", "review")
    assert create_task(store, "ann", "r", " review ") == first
    assert create_task(store, "ann", "r", "Review").id == "T2"
    complete_task(store, "ann", "T1")
    assert create_task(store, "ann", "r", "review") == first._replace(done=True)


def test_the_longest_title_and_a_long_request_id_are_kept(store):
    title = "".join(chr(0x4E00 + i * 7) for i in range(MAX_TITLE))
    assert create_task(store, "ann", title * 3, title).title == title


@pytest.mark.parametrize("title", ["", " \u3000\n", "x" * (MAX_TITLE + 1)], ids=len)
def test_a_blank_or_overlong_title_is_refused(store, title):
    with pytest.raises(YoujuError, match="title"):
        create_task(store, "ann", "r", title)
    assert count_tasks(store, "ann").total == 0


def test_tasks_are_listed_in_pages_in_numeric_order(store):
    for number in range(12):
        create_task(store, "ann", "r", f"task {number}")
    assert [task.id for task in list_tasks(store, "ann", 3, 8)] == ["T9", "T10", "T11"]
    assert list_tasks(store, "ann", 5, 10**9) == list_tasks(store, "bob", 5) == []


def test_only_ones_own_task_is_completed(store):
    create_task(store, "ann", "r", "review")
    assert not complete_task(store, "bob", "T1")
    assert not complete_task(store, "ann", "T999999999")
    assert count_tasks(store, "ann") == (1, 1)
    assert complete_task(store, "ann", "T1") and complete_task(store, "ann", "T1")
    assert count_tasks(store, "ann") == (1, 0)


def test_eight_processes_on_a_new_store_make_each_task_once(store, race):
    results = race(
        8,
        "result = [tasks.create_task(store, 'ann', 'same', title).id"
        " for title in ('shared', f'a{me}', f'b{me}')]",
    )
    assert {shared for shared, *_ in results} == {"T1"}
    assert {id for ids in results for id in ids} == {f"T{n}" for n in range(1, 18)}
    assert count_tasks(store, "ann").total == 17


def test_every_acknowledged_task_survives_a_kill(store, processes):
    code = "for n in range(10**6): print(tasks.create_task(store, 'ann', 'r', str(n)).id, flush=1)"
    with processes(1, code) as [child]:
        acknowledged = [child.stdout.readline().strip() for _ in range(30)]
        child.kill()
        acknowledged += child.stdout.read().split()
    again = [create_task(store, "ann", "r", str(n)).id for n in reversed(range(len(acknowledged)))]
    assert again[::-1] == acknowledged
    assert count_tasks(store, "ann").total - len(acknowledged) in (0, 1)
