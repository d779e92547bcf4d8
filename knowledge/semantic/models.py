"""The two models: one places a text by its meaning, one judges a text against a question."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from knowledge.errors import YoujuError
from knowledge.passage import Passage
from knowledge.semantic.encoder import Encoder, folder_of
from knowledge.semantic.graph import Floats
from knowledge.semantic.settings import SemanticSettings

T = TypeVar("T")
Embed = Callable[[str], Floats]
Rerank = Callable[[str, str], float]


class Models(NamedTuple):
    embed: Embed
    rerank: Rerank
    identity: str  # of the embedder


class Embedder:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        steps = {step["type"].rpartition(".")[2] for step in encoder.described("modules.json")}
        if "Dense" in steps or any(name.startswith("classifier.") for name in encoder.names):
            raise ValueError("an embedder must end in pooling, with no layer after it")
        pooling = encoder.described("1_Pooling/config.json")
        self._first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
        # By what it computes, so that moving a model keeps its vectors and replacing it does not.
        digest = blake2b(b"first" if self._first else b"mean", digest_size=8)
        for name in sorted(encoder.names):
            if name.endswith(".bias"):
                digest.update(encoder.weight(name).tobytes())
        self.identity = digest.hexdigest()

    def __call__(self, text: str) -> Floats:
        """A vector of length 1."""
        states = self._encoder.states(text)
        vector: Floats = states[0] if self._first else states.mean(axis=0)
        return vector / np.linalg.norm(vector)


class Reranker:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        bert = "classifier.weight" in encoder.names
        layers = (
            ("pooler.dense", "classifier") if bert else ("classifier.dense", "classifier.out_proj")
        )
        if (
            f"{layers[1]}.bias" not in encoder.names
            or len(encoder.weight(f"{layers[1]}.bias")) != 1
        ):
            raise ValueError("a reranker must be a cross-encoder that gives one score")
        self._head = [encoder.weight(f"{n}.{part}") for n in layers for part in ("weight", "bias")]

    def __call__(self, question: str, text: str) -> float:
        """The log odds that the text answers the question."""
        inner, inner_bias, outer, outer_bias = self._head
        pooled = np.tanh(inner @ self._encoder.states(question, text)[0] + inner_bias)
        return float((outer @ pooled + outer_bias)[0])


def load(settings: SemanticSettings, base: Path) -> Models:
    """`base` is where a relative folder starts."""
    embedder = _opened(Embedder, settings.embedder, base, settings.threads)
    reranker = _opened(Reranker, settings.reranker, base, settings.threads)
    return Models(embedder, reranker, embedder.identity)


def headed(passage: Passage, text: str) -> str:
    """A passage or a part of it, as the models read it."""
    return f"{passage.heading}\n{text}" if passage.heading else text


def _opened(kind: Callable[[Encoder], T], name: str, base: Path, threads: int) -> T:
    folder = folder_of(name, base)
    try:
        return kind(Encoder(folder, threads))
    except Exception as error:  # tokenizers raises nothing narrower for a damaged file
        raise YoujuError(
            "BAD_MODEL",
            f"Cannot use the model {name} under [semantic]: {error}.",
            f"无法使用 [semantic] 中的模型 {name}：{error}。",
        ) from error
