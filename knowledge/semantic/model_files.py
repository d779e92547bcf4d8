"""Finds a model's files: in a folder, or on the Hugging Face hub."""

from pathlib import Path

import huggingface_hub as hub

from knowledge.errors import YoujuError

NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
DESCRIPTIONS = ("config.json", "modules.json", "1_Pooling/config.json")


def folder_of(name: str, base: Path) -> Path:
    """The hub is asked only for a model that has not been downloaded before."""
    if (folder := base / Path(name).expanduser()).is_dir():
        return folder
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
