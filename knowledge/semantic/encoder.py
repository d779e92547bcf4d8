"""One model's files, from a folder or the Hugging Face hub, and the text that passes through it."""

import json
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from knowledge.errors import YoujuError
from knowledge.semantic.graph import Floats, session_of

NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
DESCRIPTIONS = ("config.json", "modules.json", "1_Pooling/config.json")
FAMILIES = ("bert", "roberta", "xlm-roberta")
MAX_TOKENS = 320  # a question and a passage; longer ones lose their ends


class Encoder:
    """Threads may share one. Only data is read from a model's folder, never code."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.folder = folder
        if missing := [name for name in NEEDED if not (folder / name).is_file()]:
            raise ValueError(f"it lacks {', '.join(missing)}")
        config = self.described("config.json")
        if config.get("model_type") not in FAMILIES or config.get("hidden_act") != "gelu":
            raise ValueError(f"only {', '.join(FAMILIES)} models with GELU are supported")
        self._file = cast("Any", safe_open(folder / "model.safetensors", "numpy"))  # untyped
        names = self._file.keys()
        self.names = {name.removeprefix("roberta.").removeprefix("bert."): name for name in names}
        self._session = session_of(config, self.weight, threads)
        # Most of the file is this table, so its rows are read only as they are needed.
        self._words = self._file.get_slice(self.names["embeddings.word_embeddings.weight"])
        self._segments = self.weight("embeddings.token_type_embeddings.weight")
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._positions = self.weight("embeddings.position_embeddings.weight")[first:]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(MAX_TOKENS, len(self._positions)))

    def described(self, name: str) -> Any:
        path = self.folder / name
        return json.loads(path.read_bytes()) if path.exists() else {}

    def weight(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(self.names[name]), np.float32)

    def states(self, text: str, paired: str | None = None) -> Floats:
        """The last state of each token of a text or a pair.

        There are no batches: rounding to 8 bits spans one, so a text would sway its neighbours.
        """
        tokens = self._tokenizer.encode(text, paired)
        words = np.concatenate([self._words[id : id + 1] for id in tokens.ids])
        segments = self._segments.take(tokens.type_ids, axis=0, mode="clip")
        embedded = words + segments + self._positions[: len(words)]
        states: Floats = self._session.run(None, {"embedded": embedded[None]})[0][0]
        return states


def folder_of(name: str, base: Path) -> Path:
    """The hub is asked only for a model that has not been downloaded before."""
    if (folder := base / Path(name).expanduser()).is_dir():
        return folder
    import huggingface_hub as hub

    try:
        kept = [hub.try_to_load_from_cache(name, file) for file in NEEDED]
        if all(isinstance(path, str) for path in kept):
            return Path(str(kept[0])).parent
        # Descriptions first, so that a download cut short never looks complete.
        hub.snapshot_download(name, allow_patterns=list(DESCRIPTIONS))
        return Path(hub.snapshot_download(name, allow_patterns=list(NEEDED)))
    except Exception as error:  # the hub's client lets those of its HTTP library through
        cause = type(error).__name__
        raise YoujuError(
            "MODEL_UNAVAILABLE",
            f"{name} is not a folder, and downloading it from the Hugging Face hub failed "
            f"({cause}). Check the name under [semantic] and the network, or name a folder.",
            f"{name} 不是文件夹，从 Hugging Face 下载也失败了（{cause}）。"
            "请检查 [semantic] 中的名称和网络，或改用本地文件夹。",
        ) from error
