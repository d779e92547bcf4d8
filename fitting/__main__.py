"""Refit everything that youju ships, in the order in which the parts depend on each other.

    python -m fitting EVALUATION CACHE [--lexicon WORDNET MODELS]

EVALUATION holds score.py, staff/, sets/ and claims/. CACHE is a folder that keeps what the semantic
models said, so only the first run is slow. With --lexicon, the lexicon is compiled first: see
fitting/lexicon for what that needs. Each step is also a command of its own, which says more.
"""

import argparse
import subprocess
import sys
from pathlib import Path


def run(step: str, *arguments: str | Path) -> None:
    """In a process of its own, since each step reads what the last one wrote as it starts."""
    subprocess.run([sys.executable, "-m", f"fitting.{step}", *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evaluation", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--lexicon", nargs=2, type=Path, metavar=("WORDNET", "MODELS"))
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    if options.lexicon:
        run("lexicon", options.cache / "words.npy", *options.lexicon)
    run("wording", options.evaluation / "claims", "--write")
    run("answers", options.evaluation)
    run("answers", options.evaluation, "--semantic", options.cache / "models.sqlite", "--cases=100")


if __name__ == "__main__":
    main()
