"""Load a real `youju serve` on loopback: python -m benchmarks.server CORPUS [PART ...]

CORPUS holds docs/ and questions.jsonl; 1,000 documents from benchmarks.corpus are 10,000
passages. The parts are `load`, `waiting` and `kill`. It needs the `server` and `cloud` extras.
"""

import argparse
import asyncio
import itertools
import json
import os
import shutil
import socket
import statistics
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
import psutil
from aiohttp import web

from benchmarks.serving import serving
from stand_ins.model import response, write_az
from tools.store import Store, StoreSettings
from tools.store.preferences import remember
from youju.server.auth import tokens

USERS = [f"user{number}" for number in range(32)]
WAITING = 200
PRIVATE_QUESTION = "What is my locker password?"


class Bench:
    """Each user has a preference and a document of their own, so a crossed result would show."""

    def __init__(self, corpus, folder, session):
        self.folder, self.session = folder, session
        lines = (corpus / "questions.jsonl").read_bytes().splitlines()
        self.questions = [json.loads(line)["question"] for line in lines]
        self.questions += [PRIVATE_QUESTION] * (len(lines) // 10)
        shutil.copytree(corpus / "docs", folder / "docs")
        for user in USERS:
            text = f"---\nreaders: [{user}]\n---\nYour locker password is {user}-secret.\n"
            (folder / "docs" / f"{user}.md").write_text(text)
        (folder / "youju.toml").write_text("[users]\n" + "".join(f'{u} = ["{u}"]\n' for u in USERS))
        with closing(Store(folder / ".youju", StoreSettings(url=None))) as store:
            self.tokens = {user: tokens.issue(store, user) for user in USERS}
            for user in USERS:
                remember(store, user, user)

    @contextmanager
    def serving(self, *options, **environment):
        with serving(self.folder, *options, **environment) as (server, owner):
            self.url = str(owner.base_url)
            yield server

    async def send(self, user, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.tokens[user]}"}
        async with self.session.request(method, self.url + path, json=body, headers=headers) as r:
            return r.status, await r.json()

    async def ask_many(self, count, users, server, label):
        questions = itertools.islice(itertools.cycle(self.questions), count)
        times, wrong = [], Counter(errors=0, crossed=0)

        async def client(user):
            for question in questions:
                sent = time.perf_counter()
                status, result = await self.send(user, "POST", "/v1/ask", {"question": question})
                times.append(time.perf_counter() - sent)
                if status != 200 or result["error"] or result["fallback"]:
                    wrong["errors"] += 1
                else:
                    wrong["crossed"] += crossed(user, question, result)

        processes = [server, *server.children(), psutil.Process()]
        started, before = time.perf_counter(), [own_cpu(each) for each in processes]
        await asyncio.gather(*map(client, users))
        seconds = time.perf_counter() - started
        *servers, ours = (own_cpu(each) - cpu for each, cpu in zip(processes, before, strict=True))
        cores = " + ".join(f"{cpu / seconds:.2f}" for cpu in servers)
        percentiles = statistics.quantiles(times, n=100)
        print(
            f"{label:<20}{count / seconds:4.0f}/s  p50 {percentiles[49] * 1000:4.0f} ms  "
            f"p95 {percentiles[94] * 1000:4.0f} ms  CPU {sum(servers) / count * 1000:4.1f} ms each "
            f"on {cores} cores (client {ours / count * 1000:.1f} ms)  "
            f"{megabytes(server):4.0f} MB  {dict(wrong)}",
            flush=True,
        )


def own_cpu(process):
    return sum(process.cpu_times()[:2])


def megabytes(server):
    return sum(each.memory_info().rss for each in (server, *server.children())) / 2**20


def crossed(user, question, result):
    private = {hit["source"] for hit in result["candidates"] if hit["source"].startswith("user")}
    lost_own = question == PRIVATE_QUESTION and result["mode"] == "simulated" and not private
    return result["memory"] != [user] or bool(private - {f"{user}.md"}) or lost_own


async def load(bench, requests):
    with bench.serving() as server:
        step = requests // 5
        for done in range(step, requests + 1, step):
            await bench.ask_many(step, USERS, server, f"to {done:,} requests")


async def waiting(bench, requests):
    """The model is a stand-in, which holds some questions until it is told to answer."""
    held, release = [], asyncio.Event()

    async def model(request):
        text = await request.text()
        if "please-wait" in text:
            held.append(request)
            await release.wait()
        searched = "function_call_output" in text
        search = [("search_docs", '{"query": "locker password"}')]
        return web.json_response(response("NO_EVIDENCE" if searched else search))

    stand_in = web.Application()
    stand_in.router.add_post("/{path:.*}", model)
    runner, listener = web.AppRunner(stand_in), socket.create_server(("127.0.0.1", 0))
    await runner.setup()
    await web.SockSite(runner, listener, backlog=1024).start()
    write_az(bench.folder / "bin")
    environment = {
        "PATH": f"{bench.folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "FOUNDRY_PROJECT_ENDPOINT": f"http://127.0.0.1:{listener.getsockname()[1]}/api/projects/p",
        "FOUNDRY_MODEL": "stand-in",
    }
    with bench.serving("--model=foundry", "--timeout=600", **environment) as server:
        await bench.ask_many(20, USERS[:4], server, "warming up")
        await bench.ask_many(300, USERS[:4], server, "with none waiting")
        body = {"question": "please-wait"}
        slow = asyncio.gather(
            *(bench.send(USERS[-1], "POST", "/v1/ask", body) for _ in range(WAITING))
        )
        while len(held) < WAITING and not slow.done():
            await asyncio.sleep(0.1)
        await bench.ask_many(300, USERS[:4], server, f"with {len(held)} waiting")
        release.set()
        print("those then ended as", Counter((r["status"], r["mode"]) for _, r in await slow))
    await runner.cleanup()


async def kill(bench, requests):
    acknowledged, unanswered = [], []

    async def create(user, title):
        status, _ = await bench.send(
            user, "POST", "/v1/tasks", {"title": title, "request_id": title}
        )
        if status == 201:
            acknowledged.append(title)

    async def writer(user, turn):
        for number in itertools.count():
            try:
                await create(user, title := f"{user}-{turn}-{number}")
            except aiohttp.ClientError:
                unanswered.append((user, title))
                return

    for turn in range(5):
        with bench.serving() as server:
            writers = asyncio.gather(*(writer(user, turn) for user in USERS))
            await asyncio.sleep(3 + turn / 7)
            for process in (*server.children(), server):
                process.kill()
            await writers
    with bench.serving():
        print(f"5 kills: {len(acknowledged):,} acknowledged; {len(unanswered)} cut off and resent")
        for user, title in unanswered:
            await create(user, title)
        pages = [await bench.send(user, "GET", "/v1/tasks?limit=1000") for user in USERS]
    found = Counter(task["title"] for _, page in pages for task in page["tasks"])
    lost, doubled = set(acknowledged) - set(found), [t for t, n in found.items() if n > 1]
    print(f"{len(found):,} tasks found; {len(lost)} lost; {len(doubled)} doubled")


async def main():
    parts = {part.__name__: part for part in (load, waiting, kill)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--requests", type=int, default=10_000)
    options = parser.parse_args()
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        with TemporaryDirectory() as folder:
            bench = Bench(options.corpus, Path(folder), session)
            for name in options.parts:
                await parts[name](bench, options.requests)


if __name__ == "__main__":
    asyncio.run(main())
