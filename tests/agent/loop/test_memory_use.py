import gc
import weakref

from tests.youju.server.serving import until


def test_a_finished_run_is_freed_without_waiting_for_the_collector(simulator):
    simulator.write("parking.md", "Parking costs $5 a day.")
    calls = []
    gc.disable()
    try:
        result = simulator.ask(
            "What does parking cost?", lambda e: calls.append(weakref.ref(e.call))
        )
        assert result["tool_calls"] == 1
        until(lambda: calls[0]() is None)  # a thread lets go of its work just after it reports
    finally:
        gc.enable()
