"""Turns a BERT-style model's own files into one ONNX model with 8-bit weights.

That spares users PyTorch and an export step, and runs three times as fast as full precision.
Only data is read from a model's folder, never code.
"""

import json
from hashlib import blake2b
from math import prod
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data
from safetensors import safe_open

from knowledge.semantic.vectors import Floats

FAMILIES = ("bert", "roberta", "xlm-roberta")
FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
LARGEST_WEIGHT = 63  # with all eight bits, sums overflow on processors without VNNI
INPUTS = ("ids", "segments", "positions")  # each [1, tokens]


def converted(folder: Path, path: Path, *, reranker: bool, stamp: str) -> dict[Path, bytes]:
    """The files of a model at `path`, which comes last.

    It gives a text's vector or, if it is a reranker, a pair's score.
    """
    graph = _Graph(folder)
    output = graph.score() if reranker else graph.vector()
    vocabulary = json.dumps(_described(folder, "tokenizer.json")["model"], sort_keys=True)
    # Most of a model is its table of words. From a file of its own, only the rows in use are read.
    table = path.with_suffix(".words")
    words = graph.detach_largest_constant(table.name)
    model = graph.serialised(
        output,
        stamp=stamp,
        vocabulary=blake2b(vocabulary.encode()).hexdigest(),
        max_tokens=str(len(graph.positions)),
        # By what it computes, so that moving a model keeps its vectors and replacing it does not.
        identity=graph.digest.hexdigest(),
    )
    return {table: words, path: model}


def _described(folder: Path, name: str) -> Any:
    path = folder / name
    return json.loads(path.read_bytes()) if path.exists() else {}


def _rounded(rows: Floats, largest: int) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and what one of them is worth in each row."""
    steps = np.abs(rows).max(axis=1).clip(min=1e-9) / largest
    scaled = rows / steps[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), steps


class _Graph:
    """Each method that adds nodes gives the name of their output."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._config = folder, _described(folder, "config.json")
        family = self._config.get("model_type")
        if family not in FAMILIES or self._config.get("hidden_act") != "gelu":
            raise ValueError(f"only {', '.join(FAMILIES)} models with GELU are supported")
        self._file = cast("Any", safe_open(folder / "model.safetensors", "numpy"))  # untyped
        names = self._file.keys()
        self._names = {name.removeprefix("roberta.").removeprefix("bert."): name for name in names}
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self.digest = blake2b(digest_size=8)
        first = 0 if family == "bert" else self._config["pad_token_id"] + 1
        self.positions = self._weight("embeddings.position_embeddings.weight")[first:]

    def vector(self) -> str:
        modules = _described(self._folder, "modules.json")
        dense = any(module["type"].endswith(".Dense") for module in modules)
        if dense or any(name.startswith("classifier.") for name in self._names):
            raise ValueError("an embedder must end in pooling, with no layer after it")
        pooling = _described(self._folder, "1_Pooling/config.json")
        by_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
        mean = self._node("ReduceMean", self._states(only_first=by_first), axes=[1])
        return self._node("LpNormalization", mean)

    def score(self) -> str:
        bert = "classifier.weight" in self._names
        inner, outer = (
            ("pooler.dense", "classifier") if bert else ("classifier.dense", "classifier.out_proj")
        )
        if f"{outer}.bias" not in self._names or len(self._weight(f"{outer}.bias")) != 1:
            raise ValueError("a reranker must be a cross-encoder that gives one score")
        pooled = self._node("Tanh", self._exact_linear(self._states(only_first=True), inner))
        return self._exact_linear(pooled, outer)

    def detach_largest_constant(self, file_name: str) -> bytes:
        """Gives its bytes, which the model then expects in that file."""
        largest = max(self._constants, key=lambda constant: prod(constant.dims))
        data = largest.raw_data
        set_external_data(largest, file_name, length=len(data))
        largest.ClearField("raw_data")
        return data

    def serialised(self, output: str, **metadata: str) -> bytes:
        inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, [1, "n"]) for n in INPUTS]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())

    def _states(self, *, only_first: bool) -> str:
        """The last state of each token. Where only the first is read, only it is worked out."""
        *layers, last = (f"encoder.layer.{n}" for n in range(self._config["num_hidden_layers"]))
        states = self._embedded()
        for name in layers:
            states = self._layer(states, states, name)
        wanted = self._node("Gather", states, np.array([0]), axis=1) if only_first else states
        return self._layer(wanted, states, last)

    def _embedded(self) -> str:
        table, steps = _rounded(self._weight("embeddings.word_embeddings.weight"), 127)
        rounded = self._node("Cast", self._node("Gather", table, "ids"), to=TensorProto.FLOAT)
        words = self._node("Mul", rounded, self._node("Gather", steps[:, None], "ids"))
        # RoBERTa has a single kind of segment, which then stands for both texts of a pair.
        kinds = self._weight("embeddings.token_type_embeddings.weight").take([0, 1], 0, mode="clip")
        segments = self._node("Gather", kinds, "segments")
        positions = self._node("Gather", self.positions, "positions")
        return self._normalised(self._node("Sum", words, segments, positions), "embeddings")

    def _layer(self, states: str, context: str, name: str) -> str:
        attended = self._node(
            "MultiHeadAttention",
            self._linear(states, f"{name}.attention.self.query"),
            self._linear(context, f"{name}.attention.self.key"),
            self._linear(context, f"{name}.attention.self.value"),
            domain=FUSED,
            num_heads=self._config["num_attention_heads"],
        )
        states = self._added(states, attended, f"{name}.attention.output")
        widened = self._linear(states, f"{name}.intermediate.dense")
        return self._added(states, self._node("Gelu", widened, domain=FUSED), f"{name}.output")

    def _added(self, states: str, change: str, name: str) -> str:
        total = self._node("Add", states, self._linear(change, f"{name}.dense"))
        return self._normalised(total, name)

    def _normalised(self, states: str, name: str) -> str:
        scale, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", states, scale, bias, epsilon=epsilon)

    def _linear(self, states: str, name: str) -> str:
        rounded, steps = _rounded(self._weight(f"{name}.weight"), LARGEST_WEIGHT)
        bias = self._weight(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", states, rounded.T, steps, "", bias, domain=FUSED)

    def _exact_linear(self, states: str, name: str) -> str:
        product = self._node("MatMul", states, self._weight(f"{name}.weight").T)
        return self._node("Add", product, self._weight(f"{name}.bias"))

    def _weight(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(self._names[name]), np.float32)

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        constant = numpy_helper.from_array(values, f"constant{len(self._constants)}")
        self._constants.append(constant)
        self.digest.update(constant.raw_data)
        return constant.name
