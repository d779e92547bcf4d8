import threading
from concurrent.futures import ThreadPoolExecutor

from agent.check import Check, sources
from agent.check.sources import Source


def supported(text):
    check = Check("Parking is $5 a day.", "", {"1": Source.of_text("1", text)}, numbered=True)
    return check.answer({}).claims[0].verdict.supported


def test_a_check_does_not_wait_for_another_that_is_reading_its_source(monkeypatch):
    reading, released, spans = threading.Event(), threading.Event(), sources.spans

    def slow_spans(text):
        if "long" in text:
            reading.set()
            released.wait()
        return spans(text)

    monkeypatch.setattr(sources, "spans", slow_spans)
    with ThreadPoolExecutor(2) as pool:
        try:
            long = pool.submit(supported, "This one is long. Parking costs $5 a day.")
            assert reading.wait(60)
            assert pool.submit(supported, "Parking costs $5 a day.").result(60)
        finally:
            released.set()
    assert long.result()
