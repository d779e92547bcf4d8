"""Time what the page loads, over HTTP: python -m benchmarks.page [URL of an empty database]

One user has 10,000 turns. The figures span a million runs in a year, 50,000 marks and 10,000
documents. The owners have 5,000 gaps.
"""

import random
import statistics
import sys
import time
from collections import Counter
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from agent.request import Request
from benchmarks.serving import cpu_seconds, serving
from tools.store import Store, StoreSettings
from youju.server.records import usage
from youju.server.records.conversations import DAY, Conversations

TURNS, LONG_CONVERSATION = 10_000, 2_000
RUNS, MARKS, DOCUMENTS, GAPS = 1_000_000, 50_000, 10_000, 5_000
THINGS = ["gym", "sauna", "canteen", "shuttle", "locker", "laptop", "badge", "visa", "pension"]


def write_documents(folder):
    for number in range(DOCUMENTS):
        path = folder / f"{number % 100}/{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        rules = "Guests sign in at the desk and wear a badge while they are inside. " * 6
        path.write_text(f"# Room R{number}\n\nRoom R{number} opens at {number % 12} am. {rules}\n")


def fill(store, result):
    conversations = Conversations(store, "local", 365, bool)
    for number in range(TURNS):
        id = "long" if number < LONG_CONVERSATION else f"c{number}"
        conversations.keep(id, Request(question=f"When does room N{number} open?"), result)

    days = [str(date.today() - timedelta(back)) for back in range(365)]
    statuses = random.choices(["ANSWERED", "NO_EVIDENCE", "DONE"], [8, 2, 1], k=RUNS)
    cited = (int(DOCUMENTS * 0.9 * random.random() ** 3) for _ in range(RUNS))
    runs = Counter(zip(random.choices(days, k=RUNS), statuses, strict=True))
    usage.add(store, runs, Counter(f"{number % 100}/{number}.md" for number in cited))

    now = time.time()
    with store.transaction() as db:
        db.execute_many(
            "INSERT INTO feedback (id, user_name, created, question, history, verdict, answer) "
            "VALUES (?, ?, ?, 'q', '[]', 'right', '')",
            ((str(n), f"user{n % 500}", now - n / MARKS * 364 * DAY) for n in range(MARKS)),
        )
        db.execute_many(
            "INSERT INTO gaps (id, user_name, created, question, topic) VALUES (?, 'ann', ?, ?, ?)",
            ((str(n), now, f"Where is {THINGS[n % 9]} {n}?", n + 1) for n in range(GAPS)),
        )


def report(server, client, method, path, body=None):
    seconds, cpu = [], cpu_seconds(server)
    for _ in range(21):
        started = time.perf_counter()
        client.request(method, path, json=body).raise_for_status()
        seconds.append((time.perf_counter() - started) * 1000)
    cpu = (cpu_seconds(server) - cpu) / len(seconds) * 1000
    print(
        f"{f'{method} {path}':<36}{' '.join(body or ()):<26}first {seconds[0]:4.0f} ms  "
        f"median {statistics.median(seconds[1:]):4.0f} ms  server's CPU {cpu:4.0f} ms"
    )


def main(folder, url):
    write_documents(folder / "docs")
    with (
        serving(folder, "--workers=1", YOUJU_STORE_URL=url) as (server, client),
        closing(Store(folder / ".youju", StoreSettings(url=url))) as store,
    ):
        question = {"question": "When does room R7 open?"}
        fill(store, client.post("/v1/ask", json=question).json())
        for path in (
            "conversations",
            "conversations?q=opens",
            "conversations?q=N4321",
            "conversations/long?limit=20",
            "stats",
            "stats?days=365",
            "gaps",
            "documents",
        ):
            report(server, client, "GET", f"/v1/{path}")
        report(server, client, "POST", "/v1/ask", question)
        report(server, client, "POST", "/v1/ask", {**question, "conversation_id": "long"})
        report(server, client, "POST", "/v1/gaps", {"question": "Is there a bicycle shed?"})


if __name__ == "__main__":
    random.seed(0)
    with TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1] if sys.argv[1:] else "")
