"""How runs and connections are shared out when many come at once."""

import asyncio
from contextlib import AsyncExitStack

from stand_ins.model import Http
from tests.youju.server.serving import ASK_REFUND, STREAM, until
from youju.server import run_queue
from youju.server.balancing import Balancer, loads_file, loads_in
from youju.server.records import usage
from youju.server.run_queue import AT_ONCE, RunQueue


async def settle():
    """Every task runs until it waits."""
    for _ in range(10):
        await asyncio.sleep(0)


def test_a_process_ends_connections_only_while_another_has_fewer_requests(tmp_path):
    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": scope["status"], "headers": []})

    def closes(here, other, status=200):
        """With so many further requests open; None for a process that is not serving."""

        async def send(message):
            headers.extend(message["headers"])

        headers = []
        loads_in(loads)[0] = 1 + here
        loads_in(loads)[1] = 0 if other is None else 1 + other
        asyncio.run(Balancer(app, loads, 0)({"status": status}, None, send))
        assert loads_in(loads)[0] == 1 + here
        return headers == [(b"connection", b"close")]

    with loads_file(2, tmp_path) as loads:
        assert closes(1, 0) and closes(17, 14)
        assert not any([closes(0, 0), closes(15, 16), closes(31, None), closes(31, 0, 413)])


def test_runs_begin_in_order_and_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(run_queue, "TURN_SECONDS", 3_600)

    async def main():
        queue, begun = RunQueue(), []

        async def run(number):
            async with queue.turn():
                begun.append(number)
                await asyncio.Future()

        runs = [asyncio.create_task(run(number)) for number in range(AT_ONCE + 3)]
        await settle()
        assert begun == list(range(AT_ONCE))
        runs[AT_ONCE].cancel()  # its client left while it waited
        runs[0].cancel()
        await settle()
        assert begun[AT_ONCE:] == [AT_ONCE + 1]

    asyncio.run(main())


def test_runs_that_are_stuck_give_up_their_places_once(monkeypatch):
    async def main():
        queue = RunQueue()
        monkeypatch.setattr(run_queue, "TURN_SECONDS", 0)
        async with AsyncExitStack() as stuck, asyncio.timeout(60):
            for _ in range(3 * AT_ONCE):
                await stuck.enter_async_context(queue.turn())
        monkeypatch.setattr(run_queue, "TURN_SECONDS", 3_600)
        turns = [queue.turn() for _ in range(2 * AT_ONCE)]
        entering = [asyncio.create_task(turn.__aenter__()) for turn in turns]
        await settle()
        assert sum(each.done() for each in entering) == AT_ONCE

    asyncio.run(main())


def test_a_run_is_counted_in_time_though_another_never_ends(site, script, stand_in):
    script.play(Http(delay=600))
    owner = site.start(model="foundry").user("local")
    with owner.stream("POST", "/v1/ask", json={"question": "slow"}, headers=STREAM):
        until(lambda: script.seen)
        script.play(Http(503, headers={"retry-after": 600}))
        owner.ask(ASK_REFUND)
        until(lambda: usage.citations(site.app.store) == {"refund.md": 1})
