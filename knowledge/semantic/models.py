"""The two models: one places a text by its meaning, one judges a text against a question."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock
from onnxruntime import GraphOptimizationLevel, InferenceSession, SessionOptions
from tokenizers import Tokenizer

from knowledge.atomic_files import replace_file
from knowledge.errors import YoujuError
from knowledge.passage import Passage
from knowledge.semantic.model_files import DESCRIPTIONS, NEEDED, folder_of
from knowledge.semantic.settings import SemanticSettings
from knowledge.semantic.vectors import Floats

MAX_TOKENS = 320  # a question and a passage; longer ones lose their ends
LINK_ADDRESS = re.compile(r"\]\([^()\s]*\)")

Embed = Callable[[str], Floats]  # a vector of length 1
Rerank = Callable[[str, str], float]  # the log odds that a text answers a question


class Models(NamedTuple):
    embed: Embed
    rerank: Rerank
    identity: str  # of the embedder


@dataclass(frozen=True)
class Encoder:
    """Threads may share one."""

    session: InferenceSession
    tokenizer: Tokenizer

    def __call__(self, text: str, paired: str | None = None) -> Floats:
        """There are no batches: rounding to 8 bits spans one, so a text would sway the others."""
        tokens = self.tokenizer.encode(text, paired)
        inputs = {"ids": tokens.ids, "segments": tokens.type_ids, "positions": range(len(tokens))}
        arrays = {name: np.array([values], np.int64) for name, values in inputs.items()}
        output: Floats = self.session.run(None, arrays)[0].ravel()
        return output


def load(settings: SemanticSettings, base: Path, home: Path) -> Models:
    """`base` is where a relative folder starts, and `home` keeps the converted models."""
    # A large vocabulary takes longer to load than all else, and models of a family share theirs.
    tokenizers: dict[tuple[str, int], Tokenizer] = {}

    def encoder(name: str, *, reranker: bool) -> Encoder:
        folder = folder_of(name, base)
        with _blaming(name):
            session = _session(folder, home, settings.threads, reranker=reranker)
            facts = _metadata(session)
            key = facts["vocabulary"], (limit := min(MAX_TOKENS, int(facts["max_tokens"])))
            if key not in tokenizers:
                tokenizers[key] = Tokenizer.from_file(str(folder / "tokenizer.json"))
                tokenizers[key].no_padding()
                tokenizers[key].enable_truncation(limit)
            return Encoder(session, tokenizers[key])

    rerank = encoder(settings.reranker, reranker=True)
    embed = encoder(settings.embedder, reranker=False)
    identity = _metadata(embed.session)["identity"]
    return Models(embed, lambda question, text: rerank(question, text).item(), identity)


def headed(passage: Passage, text: str) -> str:
    """A passage or a part of it, as the models read it: a link's address only costs them time."""
    text = LINK_ADDRESS.sub("]", text)
    return f"{passage.heading}\n{text}" if passage.heading else text


def _session(folder: Path, home: Path, threads: int, *, reranker: bool) -> InferenceSession:
    """A model is converted once, and again when its files or the conversion change."""
    if missing := [name for name in NEEDED if not (folder / name).is_file()]:
        raise ValueError(f"it lacks {', '.join(missing)}")
    stats = [path.stat() for name in NEEDED + DESCRIPTIONS if (path := folder / name).exists()]
    recipe = Path(__file__).with_name("conversion.py").read_bytes()
    state = folder.resolve(), [(stat.st_size, stat.st_mtime_ns) for stat in stats]
    stamp = blake2b(recipe + ascii(state).encode()).hexdigest()
    path = home / ("reranker.onnx" if reranker else "embedder.onnx")
    with suppress(Exception):  # missing or damaged; ONNX Runtime's errors share no narrower class
        if _metadata(session := _started(path, threads))["stamp"] == stamp:
            return session
    from knowledge.semantic.conversion import converted  # importing onnx takes half a second

    files = converted(folder, path, reranker=reranker, stamp=stamp)
    with FileLock(path.with_suffix(".lock")):
        for file, content in files.items():
            (draft := path.with_suffix(".draft")).write_bytes(content)
            replace_file(draft, file)
        return _started(path, threads)


def _started(model: Path, threads: int) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = threads
    # The graph is fused already. The one further fusion, SkipLayerNormalization, is slower.
    options.graph_optimization_level = GraphOptimizationLevel.ORT_DISABLE_ALL
    # Idle threads of one model would otherwise take the cores from the other.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _metadata(session: InferenceSession) -> dict[str, str]:
    return dict(session.get_modelmeta().custom_metadata_map)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # tokenizers raises nothing narrower for a damaged file
        raise YoujuError(
            "BAD_MODEL",
            f"Cannot use the model {name} under [semantic]: {error}.",
            f"无法使用 [semantic] 中的模型 {name}：{error}。",
        ) from error
