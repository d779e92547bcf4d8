import pytest

from stand_ins.model import Http

RUNBOOK = """# Runbook

## DiskFull

1. Delete logs older than 7 days.
2. Run the cleanup job.

If the disk is still full, page the storage team.

## 队列积压告警

先暂停批量任务，再扩容消费者。

## Contacts

The on-call contact for the database is the storage team, on extension 4100.

## 服务

支付网关的 service=pay-gw。

The service of the order database is db-07.
"""
SETTINGS = """
[[operations]]
name = "get_current_status"
url = "{url}/status/{{service}}"
parameters = {{ service = "^[a-z0-9-]+$"{more} }}
response = {{ status = "string" }}
"""


@pytest.fixture
def ops(simulator, api):
    simulator.write("runbook.md", RUNBOOK)
    simulator.configure(SETTINGS.format(url=api.url, more=""))
    return lambda question, **options: simulator.ask(question, profile="ops", **options)


def test_procedures_and_contacts_come_from_documents(ops, api, subtests):
    cases = [
        ("DiskFull", "Run the cleanup job.\n\nIf the disk"),
        ("DiskFull alarm", "Delete logs"),
        ("收到 DiskFull 告警，怎么处理？", "Delete logs"),
        ("DiskFull is firing on db-01. What should I do now?", "Delete logs"),
        ("队列积压", "暂停批量任务"),
        ("Who is the current on-call contact for the database?", "4100"),
    ]
    for question, words in cases:
        with subtests.test(question=question):
            result = ops(question)
            assert (result["status"], api.calls) == ("ANSWERED", [])
            assert words in result["answer"]


def test_a_present_value_comes_from_the_api(ops, api, subtests):
    cases = [
        ("db-01 现在的状态是什么？", "db-01", "user"),
        ("What is the current status of payments?", "payments", "user"),
        ("Is the checkout service up?", "checkout", "user"),
        ("How full is the disk on DB-01 right now?", "db-01", "user"),
        ("查一下当前状态，service=orders", "orders", "user"),
        ("disk-full 告警了，web-02 目前状态如何？", "web-02", "user"),
        ("payments 服务现在正常吗", "payments", "user"),
        ("支付网关当前状态怎么样？", "pay-gw", "document"),
        ("What is the current status of the order database?", "db-07", "document"),
    ]
    for question, service, origin in cases:
        with subtests.test(question=question):
            api.received.clear()
            result = ops(question)
            assert (result["status"], result["data"]) == ("DONE", {"status": "offline"})
            assert api.calls == [f"GET /status/{service}"]
            assert result["trace"][-1]["sources"]["service"]["from"] == origin


def test_a_value_and_its_procedure_take_several_rounds(ops, api):
    question = "What is the status of db-01 now, and how do I handle DiskFull?"
    result = ops(question)
    assert (result["status"], api.calls) == ("ANSWERED", ["GET /status/db-01"])
    assert "offline" in result["answer"] and "Delete logs" in result["answer"]
    assert ops(question, max_calls=1)["status"] == "LIMIT_REACHED"


def test_each_parameter_finds_its_word(ops, simulator, api):
    simulator.configure(SETTINGS.format(url=api.url, more=', metric = "^(cpu|memory)$"'))
    assert ops("web-02 现在的 CPU 是多少？")["status"] == "DONE"
    assert api.calls == ["GET /status/web-02?metric=cpu"]


def test_a_failed_call_is_not_covered_by_the_runbook(ops, api):
    api.replies = [Http(404)]
    assert ops("db-01 现在状态如何？DiskFull 怎么处理？")["status"] == "FAILED"


def test_nothing_is_guessed(ops, api, subtests):
    cases = [
        "现在状态如何？",
        "MoonPhase alarm",
        "CPU 告警的阈值是多少？",
        "How full is the disk now?",
    ]
    for question in cases:
        with subtests.test(question=question):
            assert (ops(question)["status"], api.calls) == ("NO_EVIDENCE", [])


@pytest.mark.parametrize(
    ("question", "calls"),
    [
        ("What is the current CPU usage?", []),
        ("现在 web-02 的 CPU 是多少？", []),
        ("What is the CPU of WEB-02 now?", ["GET /status/WEB-02"]),
    ],
)
def test_what_is_measured_is_never_sent_as_a_host(ops, simulator, api, question, calls):
    simulator.configure(SETTINGS.format(url=api.url, more="").replace("a-z", "A-Z"))
    ops(question)
    assert api.calls == calls


def test_an_open_parameter_for_the_metric_takes_it(ops, simulator, api):
    simulator.configure(SETTINGS.format(url=api.url, more=', metric = "^[a-z]+$"'))
    ops("What is the current latency of payments?")
    assert api.calls == ["GET /status/payments?metric=latency"]


@pytest.mark.parametrize(
    "question",
    [
        "When is the current maintenance window?",
        "Can I deploy on Friday now?",
        "How many days of logs do we delete?",
    ],
)
def test_a_rule_now_in_force_is_no_present_value(ops, simulator, api, question):
    rules = "The maintenance window is Sunday 02:00.\n\nYou can deploy on Friday until 15:00.\n"
    simulator.write("rules.md", rules)
    assert (ops(question)["status"], api.calls) == ("ANSWERED", [])


def test_a_model_that_only_reports_the_apis_reply_has_not_failed(foundry, script, api):
    foundry.configure(SETTINGS.format(url=api.url, more=""))
    foundry.write("runbook.md", RUNBOOK)
    call = ("call_api", {"operation": "get_current_status", "service": "db-01"})
    script.play([call], "db-01 is offline.")
    result = foundry.ask("What is the status of db-01 now?", profile="ops")
    assert (result["status"], result["notices"]) == ("DONE", [])
