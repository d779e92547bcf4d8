import pytest


@pytest.mark.parametrize("words", ["thanks, that helps!", "Perfect, very helpful.", "懂了，谢谢"])
def test_thanks_are_not_looked_up(simulator, words):
    result = simulator.ask(words)
    assert (result["status"], result["tool_calls"]) == ("DONE", 0)


def test_a_question_after_thanks_is_looked_up(simulator):
    simulator.write("parking.md", "Parking costs $5 a day.")
    assert simulator.ask("Thanks, that helps! What does parking cost?")["tool_calls"] == 1
