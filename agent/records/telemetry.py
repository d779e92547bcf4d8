"""The framework's own OpenTelemetry spans."""

from functools import cache

from agent_framework.observability import disable_instrumentation, enable_instrumentation
from opentelemetry import metrics, trace


@cache
def instrument_framework() -> None:
    """Settled at the first run, by when a server has set its providers."""
    # Until a provider is set, the API keeps every meter, and the framework makes some for each
    # run. Only the first provider that is set counts, so one that exports stays.
    metrics.set_meter_provider(metrics.NoOpMeterProvider())
    if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        disable_instrumentation()  # spans cost a millisecond a run even if nobody listens
    else:  # without text, whatever the environment says
        enable_instrumentation(enable_sensitive_data=False, force=True)
