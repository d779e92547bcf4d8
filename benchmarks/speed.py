"""Time youju beside its peers, as whole processes in one run, and print the ratios.

    python -m benchmarks.speed [EVAL] [--documents N] [--seed N] [--peer NAME=PYTHON ...]

Without EVAL, benchmarks/corpus.py writes the documents, and the peer is bm25s_peer.py. EVAL is a
folder with public text in sets/, and a corpus.py and peer.py of its own. --peer names a peer, with
the interpreter that has it installed. bm25s always runs.
"""

import argparse
import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
YOUJU = Path(sys.executable).with_name("youju")
ROUNDS = 15

Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0


def start(command: Command) -> "subprocess.Popen[bytes]":
    return subprocess.Popen([str(part) for part in command], stdout=subprocess.PIPE)


def timed(command: Command, expect: bytes = b"") -> Cost:
    started = time.perf_counter()
    with start(command) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0 and expect in output, (command, output[-500:])
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def on_one_core(command: Command) -> Cost:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        return timed(command)
    finally:
        os.sched_setaffinity(0, cores)


def sampled(command: Command) -> Cost:
    """For a long run, with the peak of its processes' summed memory."""
    started, peak = time.perf_counter(), 0
    with start(command) as child:
        parent = psutil.Process(child.pid)
        while child.poll() is None:
            try:
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            except psutil.Error:
                continue
            time.sleep(0.1)
    assert child.returncode == 0, command
    return Cost(time.perf_counter() - started, peak / 2**20)


def in_turns(*trials: Callable[[int], Cost], rounds: int = ROUNDS) -> list[Cost]:
    """Each one's median time and peak memory. Taking turns spreads the machine's noise evenly."""
    costs = [[trial(number) for trial in trials] for number in range(rounds)]
    return [
        Cost(median(cost.seconds for cost in own), max(cost.megabytes for cost in own))
        for own in zip(*costs, strict=True)
    ]


def peer_batch(command: Command, number: int) -> Cost:
    return Cost(float(subprocess.check_output([str(part) for part in command])) / 1000)


def shown(cost: Cost) -> str:
    taken = f"{cost.seconds:.2f} s" if cost.seconds > 0.1 else f"{cost.seconds * 1000:.1f} ms"
    return taken + (f", {cost.megabytes:.0f} MB" if cost.megabytes else "")


def row(what: str, ours: Cost, peer: str, theirs: Cost, aim: str = "") -> None:
    ratio = ours.seconds / theirs.seconds
    print(f"| {what} | {shown(ours)} | {peer}: {shown(theirs)} | {ratio:.3g} | {aim} |", flush=True)


def written(path: Path, cases: Sequence[object]) -> Path:
    path.write_text("".join(f"{json.dumps(case)}\n" for case in cases))
    return path


def against_peers(work: Path, peers: dict[str, Command]) -> None:
    docs, batch = work / "docs", work / "questions.jsonl"
    questions = [json.loads(line)["question"] for line in batch.read_bytes().splitlines()]
    places = ["--knowledge", docs, "--data-dir", work / "data"]

    def ask(number: int) -> Cost:
        return timed([YOUJU, "ask", "--json", *places, "--", questions[number]], b'"error": null')

    def ask_after_change(number: int) -> Cost:
        with sorted(docs.iterdir())[number].open("a") as file:
            file.write(f"\nA line added in round {number}.\n")
        return ask(number)

    first_index = sampled([YOUJU, "index", *places])
    for name, peer in peers.items():
        store = work / name

        def peer_asks(number: int, peer: Command = peer, store: Path = store) -> Cost:
            return timed([*peer, "ask", store, questions[number]])

        main = name == "bm25s"
        rebuild = sampled([*peer, "index", docs, store])
        row("first index", first_index, name, rebuild, "0.35" * main)
        cold, theirs = in_turns(ask, peer_asks, rounds=ROUNDS if main else 3)
        row("cold answer", cold, name, theirs, "1.1" * main)
        shared, alone, each = in_turns(
            lambda _: timed([YOUJU, "ask", "--batch", batch, *places]),
            lambda _: on_one_core([YOUJU, "ask", "--batch", batch, *places]),
            partial(peer_batch, [*peer, "batch", store, batch]),
            rounds=5 if main else 1,
        )
        further = Cost((shared.seconds - cold.seconds) / (len(questions) - 1))
        row("each further answer in a batch", further, name, each, "3.5" * main)
        further = Cost((alone.seconds - cold.seconds) / (len(questions) - 1))
        row("the same in one process", further, name, each, "6" * main)
        [changed] = in_turns(ask_after_change, rounds=5)
        row("answer after one edit", changed, f"{name}'s rebuild", rebuild, "0.025" * main)


def check_and_eval(work: Path) -> None:
    """They have no peer. The best passage for each question is its source, and its label."""
    places = ["--knowledge", work / "docs", "--data-dir", work / "data"]
    batch = work / "questions.jsonl"
    results = subprocess.check_output([YOUJU, "ask", "--batch", batch, *places]).splitlines()
    answers, labels = [], []
    for case, result in zip(batch.read_bytes().splitlines(), results, strict=True):
        if texts := [candidate["text"] for candidate in json.loads(result)["candidates"]]:
            question = json.loads(case)["question"]
            # With its middle left out, an answer is no exact quote, and takes the longest way.
            answer = texts[0][:100] + texts[0][110:]
            answers.append({"question": question, "answer": answer, "sources": texts})
            labels.append({"question": question, "answer": texts[0][:40]})
    print("\n| whole process | input | time |\n| --- | --- | --- |")
    for command, cases in ((["check", "--batch"], answers), (["eval", *places], labels)):
        for count in (1, len(cases)):
            whole = [YOUJU, *command, written(work / "cases.jsonl", cases[:count])]
            [cost] = in_turns(lambda _, whole=whole: timed(whole), rounds=3)
            print(f"| `youju {command[0]}` | {count} | {shown(cost)} |", flush=True)


def start_up() -> None:
    ours, theirs = in_turns(
        lambda _: timed([YOUJU, "--help"]), lambda _: timed([sys.executable, "-c", "pass"])
    )
    row("`youju --help`", Cost(ours.seconds), "`python -c pass`", Cost(theirs.seconds), "5")


def cloud(work: Path) -> None:
    # Imported last: a child's peak memory starts from its parent's.
    from stand_ins.model import Script, StandIn, write_az

    question, script = "How long do I have to ask for a refund?", Script()
    script.play(
        lambda seen: (
            f"See the refund policy. [{seen.passages[0]['id']}]"
            if seen.results
            else [("search_docs", {"query": question})]
        )
    )
    server = StandIn(script)
    write_az(work / "bin")
    os.environ.update(server.environment, PATH=f"{work / 'bin'}{os.pathsep}{os.environ['PATH']}")
    product = [sys.executable, ROOT / "cloud.py", question, "--json", "--data-dir", work / "cloud"]
    bare = [sys.executable, ROOT / "benchmarks/bare_foundry.py", question]
    ours, theirs = in_turns(
        lambda _: timed(product, b'"mode": "foundry"'), lambda _: timed(bare, b"refund policy")
    )
    server.close()
    row("`cloud.py`, instant stand-in", ours, "bare client", theirs, "1.25")


def compile_source() -> None:
    """Both sides run compiled, as they do once installed."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for package in ("agent", "knowledge", "tools", "youju"):
        compileall.compile_dir(ROOT / package, quiet=1)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", metavar="EVAL")
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000, 1_000_000))
    parser.add_argument("--peer", action="append", default=[])
    options = parser.parse_args()
    pythons = {"bm25s": sys.executable} | dict(peer.split("=", 1) for peer in options.peer)
    if options.folder:
        folder = options.folder.resolve()
        corpus = [folder / "corpus.py", folder / "sets"]
        peers = {name: [python, folder / "peer.py", name] for name, python in pythons.items()}
    elif len(pythons) == 1:
        corpus = ["-m", "benchmarks.corpus"]
        peers = {"bm25s": [pythons["bm25s"], "-P", ROOT / "benchmarks/bm25s_peer.py"]}
    else:
        parser.error("peers other than bm25s need EVAL")

    compile_source()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        timed([sys.executable, *corpus, work, options.documents, options.seed])
        os.chdir(work)  # away from any youju.toml
        print(f"{options.documents:,} documents, seed {options.seed}, {os.cpu_count()} cores\n")
        print("| whole process | youju | peer | ratio | aim |\n| --- | --- | --- | --- | --- |")
        against_peers(work, peers)
        start_up()
        cloud(work)
        check_and_eval(work)


if __name__ == "__main__":
    main()
