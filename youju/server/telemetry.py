"""A span and metrics for each run: names, counts and outcomes, never a person's or model's text."""

import time
from collections.abc import Awaitable

from fastapi.telemetry import TelemetryConfig
from opentelemetry import metrics, trace

from agent.result import Result

# FastAPI sets up export if OTEL_EXPORTER_OTLP_ENDPOINT is set. Its log records would hold
# exceptions' messages, which can quote a question or a document.
CONFIG: TelemetryConfig = {"auto_configure": True, "logs": False, "operation_spans": False}

_tracer, _meter = trace.get_tracer("youju"), metrics.get_meter("youju")
_active = _meter.create_up_down_counter("youju.runs.active", "{run}", "Runs under way")
_duration = _meter.create_histogram(
    "youju.run.duration",
    "s",
    "Runs, by how they ended",
    explicit_bucket_boundaries_advisory=[0.005, 0.01, 0.05, 0.1, 0.5, 1, 2.5, 5, 10, 30, 60],
)


def hide_address() -> None:
    """A path can name a document, and a query can hold a search. The span keeps the route."""
    trace.get_current_span().set_attributes({"url.path": "REDACTED", "url.query": "REDACTED"})


async def observed(run: Awaitable[Result]) -> Result:
    started, labels = time.perf_counter(), {"youju.status": "CANCELLED"}
    _active.add(1)
    with _tracer.start_as_current_span(
        "youju.run", record_exception=False, set_status_on_exception=False
    ) as span:
        try:
            result = await run
            labels = _labels(result)
            span.set_attribute("youju.run.id", result["id"])  # as in the run log
            span.set_attribute("youju.tool_calls", result["tool_calls"])
            span.set_attribute("youju.citations", len(result["citations"]))
            if result["status"] == "FAILED":
                span.set_status(trace.StatusCode.ERROR)
            return result
        except Exception as error:
            labels = {"youju.status": "REJECTED", "error.type": type(error).__name__}
            raise
        finally:
            span.set_attributes(labels)
            _duration.record(time.perf_counter() - started, labels)
            _active.add(-1)


def _labels(result: Result) -> dict[str, str]:
    labels = {
        "youju.status": result["status"].value,
        "youju.mode": "fallback" if result["fallback"] else result["mode"],
    }
    return labels | {"error.type": result["error"]["code"]} if result["error"] else labels
