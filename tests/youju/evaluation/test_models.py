"""Evaluating a real client, against the loopback stand-in."""

import json
import threading
import time

import pytest

from stand_ins.model import Http

pytestmark = pytest.mark.usefixtures("stand_in")

QUESTION = "多久可以申请退款？"
DOWN = Http(503, headers={"retry-after": "60"})


def replying(words):
    """A model that searches, and then says `words()` of the refund rule."""

    def step(seen):
        if not seen.results:
            return [("search_docs", {"query": QUESTION})]
        reply = words()
        return f"{reply} [{seen.id_of('七天')}]" if isinstance(reply, str) else reply

    return step


def cases(evaluator, count=1):
    return evaluator.lines(
        *({"question": "请问" * n + QUESTION, "answer": "7天"} for n in range(count))
    )


def test_side_by_side_with_samples_tokens_and_versions(evaluator, script):
    replies = iter(["7天内可以退款。", "30天内可以退款。", "可以申请退款。", "NO_EVIDENCE"])
    script.play(replying(lambda: next(replies)))
    evaluator.product.configure("[models]\ntemperature = 0.3")
    options = ("--model", "both", "--samples", 4, "--concurrency", 1)
    report = evaluator.report(cases(evaluator), *options)
    simulator, model = report["models"]
    assert (simulator["measures"]["accuracy"]["value"], report["accuracy"]) == (1, 0.5)
    assert model["spread"]["accuracies"] == [1, 0, 1, 0]
    assert model["measures"]["own_words"]["value"] == 0.25
    assert model["tokens"]["total_tokens"] == (4 * 2 + len(script.opinions_asked)) * 15
    assert len(report["side_by_side"][0]["worse"]) == 1
    assert "stand-in" in model["versions"]["model"] and "0.3" in model["versions"]["decoding"]


def test_what_the_guard_saves_is_not_to_the_model_s_credit(evaluator, script):
    script.play(replying(lambda: "30天内可以退款。"))
    [model] = evaluator.report(cases(evaluator), "--model", "foundry")["models"]
    assert model["measures"]["accuracy"]["value"] == model["measures"]["facts"]["value"] == 0
    assert model["misses"] == {"failed_check": 1}
    assert (model["guardrails"]["check_failed"], model["guardrails"]["rescued"]) == (1, 1)


def test_an_outage_is_never_the_simulator_s_answer_and_ends_the_asking(evaluator, script):
    script.play(DOWN)
    ran = evaluator.run(cases(evaluator, 30), "--model", "foundry", "--json")
    assert (ran.returncode, ran.json["accuracy"], ran.json["complete"]) == (1, 0, False)
    assert ran.json["models"][0]["misses"] == {"no_reply": 30}
    assert "503" in ran.json["problems"][0] and len(script.seen) < 12


def test_a_second_run_asks_only_what_the_first_did_not_get(evaluator, script):
    file, options = cases(evaluator, 4), ("--model", "foundry", "--concurrency", 1)
    replies = iter(["7天。", "7天。", "7天。", DOWN])
    script.play(replying(lambda: next(replies)))
    assert evaluator.run(file, *options).returncode == 1
    [journal] = evaluator.product.data.glob("eval/*.jsonl")
    journal.write_bytes(journal.read_bytes()[:-20])  # as if killed while writing

    script.play(replying(lambda: "7天。"))
    assert evaluator.report(file, *options)["accuracy"] == 1
    assert len(script.seen) == 2 * 2 and not journal.exists()


def test_replies_about_other_documents_are_not_resumed(evaluator, script):
    file, options = cases(evaluator, 2), ("--model", "foundry", "--concurrency", 1)
    replies = iter(["7天。", DOWN])
    script.play(replying(lambda: next(replies)))
    evaluator.run(file, *options)
    evaluator.product.write("new.md", "新的规定。")
    script.play("NO_EVIDENCE")
    assert evaluator.report(file, *options)["accuracy"] == 0


def test_concurrency_is_used_and_bounded(evaluator, script):
    together, waiting, most = threading.Barrier(3), [], []

    def step(seen):
        waiting.append(seen)
        together.wait(30)
        time.sleep(0.05)
        most.append(len(waiting))
        waiting.pop()
        return "NO_EVIDENCE"

    script.play(step)
    evaluator.report(cases(evaluator, 6), "--model", "openai", "--concurrency", 3)
    assert max(most) == 3


def test_a_model_that_is_not_set_up_fails_at_once(evaluator, monkeypatch):
    monkeypatch.delenv("FOUNDRY_MODEL")
    ran = evaluator.run(cases(evaluator), "--model", "both")
    assert (ran.returncode, ran.stdout) == (1, "") and "FOUNDRY_MODEL" in ran.stderr


def test_a_model_named_on_the_command_line_is_the_one_recorded(evaluator, script, stand_in):
    script.play("NO_EVIDENCE")
    named = ("--base-url", f"{stand_in.url}/v1", "--model-name", "other")
    [model] = evaluator.report(cases(evaluator), *named)["models"]
    assert (model["versions"]["model"], script.seen[0].body["model"]) == ("openai: other", "other")


FREE = {"id": "free", "question": "订单满多少免运费？", "answer": "买得多就包邮"}


@pytest.mark.parametrize(
    ("reply", "accuracy", "unsure"),
    [
        ('```json\n{"verdict": "right"}\n```', 1, []),
        ('{"verdict": "wrong"}', 0.5, []),
        ('{"verdict": "unsure"}', 0.5, ["free"]),
        ("Right, I think", 0.5, ["free"]),
        (DOWN, 0.5, ["free"]),
    ],
)
def test_a_model_judges_only_what_code_cannot(evaluator, script, reply, accuracy, unsure):
    script.play(reply)
    file = evaluator.lines(FREE, {"question": QUESTION, "answer": "7天"})
    report = evaluator.report(file, "--judge", "openai")
    assert (report["accuracy"], report["unsure"], len(script.seen)) == (accuracy, unsure, 1)
    judges = [row["attempts"]["simulated"][0]["judged_by"] for row in report["cases"]]
    assert judges == ["code" if unsure else "model", "code"]
    assert json.loads(script.seen[0].last)["labels"] == [FREE["answer"]]
    assert bool(report["problems"]) == ("verdict" not in str(reply))


def test_the_settings_real_model_is_the_judge_and_its_verdicts_say_so(evaluator, script):
    script.play('{"verdict": "right"}')
    file = evaluator.lines(FREE)
    assert (evaluator.report(file)["unsure"], script.seen) == (["free"], [])
    evaluator.product.configure('[models]\ndefault = "foundry"')
    assert evaluator.report(file, "--model", "simulated", "--judge", "none")["accuracy"] == 0
    ran = evaluator.run(file, "--model", "simulated")
    assert "Judged by a model (foundry: stand-in): 1 right, 0 wrong." in ran.stdout
    page = (evaluator.product.data / "eval/report.html").read_text(encoding="utf-8")
    assert "Right, says a model" in page


def test_a_model_cannot_shake_off_a_mark_by_rewording(evaluator, script):
    script.play(replying(lambda: "7天内可以退款。"))
    marked = {"id": "m", "question": QUESTION, "marked": "wrong", "youju_answer": "七天。[1]"}
    report = evaluator.report(evaluator.lines(marked), "--model", "openai")
    assert (report["accuracy"], report["unsure"]) == (0, ["m"])
