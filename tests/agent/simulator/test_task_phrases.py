import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.simulator.command_grammar import NotUnderstood
from agent.simulator.tasks import task_request

PHRASES = {
    ("create_task", "title", "复习"): [
        "创建任务：复习",
        "创建任务: 复习",
        "创建任务：复习，谢谢",
        "请帮我新建一个任务：复习",
        "添加待办：复习",
        "建立任務「复习」",
        "把复习加入任务列表",
        "创建一个名为复习的任务",
    ],
    ("create_task", "title", "call the bank"): [
        "Create a task: call the bank",
        "please add a new task called call the bank",
        'New task "call the bank"',
        "I need to add call the bank as a task",
        "add call the bank to my to-do list",
    ],
    ("complete_task", "task_id", "T2"): [
        "完成任务 T2",
        "完成任务：t2",
        "把 T2 标记为完成",
        "任务2已完成",
        "complete task T2",
        "Mark T2 as done.",
        "I finished T2",
        "Set T2 to done",
        "T2做完了，帮我勾掉",
    ],
    ("count_tasks", "status", "all"): [
        "现在有多少个任务？",
        "我有几个任务",
        "任务数量",
        "目前一共有多少任務?",
        "How many tasks do I have?",
        "count my tasks",
        "告诉我现在有多少个任务",
    ],
    ("count_tasks", "status", "open"): ["还有几个未完成的任务？", "How many tasks are left?"],
    ("list_tasks", "page", 1): [
        "列出任务",
        "我有哪些任务？",
        "任务列表",
        "Show my tasks",
        "list tasks",
        "Do I have any tasks?",
    ],
}


@pytest.mark.parametrize(
    ("phrase", "meaning"), [(phrase, key) for key, phrases in PHRASES.items() for phrase in phrases]
)
def test_usual_phrasings(phrase, meaning):
    tool, name, value = meaning
    assert task_request(phrase) == (tool, {name: value})


@pytest.mark.parametrize(
    "question",
    [
        "How do I create a task in the tracker?",
        "如何创建任务？",
        "创建任务需要什么权限？",
        "阿波罗计划有多少个任务？",
        "How many tasks can a project hold?",
        "T2 航站楼在哪里？",
        "Open task: T2",
    ],
)
def test_questions_about_tasks_are_left_to_the_documents(question):
    assert isinstance(task_request(question), NotUnderstood | None)


@given(
    st.text("ab 任务：:删除完成T1?", min_size=1).map(lambda text: " ".join(["a", *text.split()]))
)
def test_a_title_is_only_a_title(title):
    assert task_request(f"创建任务：{title}") == ("create_task", {"title": title})


@pytest.mark.parametrize("tool", ["count_tasks", "list_tasks"])
def test_a_model_may_count_with_either_tool(foundry, script, tool):
    script.play([(tool, {})], "You have 5.")
    result = foundry.ask("How many tasks do I have?")
    assert (result["status"], result["data"]["count"], result["notices"]) == ("DONE", 0, [])
    assert "5" not in result["answer"]


def test_a_question_that_only_sounds_like_a_task_is_answered(simulator):
    simulator.write("airport.md", "# T2 航站楼\n\nT2 航站楼的改造将在2028年完成。\n")
    assert "2028" in simulator.ask("T2 航站楼的改造什么时候完成？", approve=True)["answer"]


TELLING = "not don't if unless tomorrow later or ? T3 is 不要 别 如果 明天 吗 吧 没 还是 想"
AROUND = st.lists(st.sampled_from([*TELLING.split(), "please", "请", ","]), max_size=2)


@given(st.sampled_from([("mark T2", "done"), ("完成任务", "T2")]), AROUND, AROUND, AROUND)
def test_other_words_leave_the_same_write_or_none(command, before, inside, after):
    wanted = task_request(" ".join([*before, command[0], *inside, command[1], *after]))
    if not isinstance(wanted, NotUnderstood | None):
        assert wanted == ("complete_task", {"task_id": "T2"})
        assert not {*before, *inside, *after} & set(TELLING.split())
