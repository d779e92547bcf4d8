"""The `[semantic]` table of youju.toml. Writing it, even empty, turns the extra on."""

from pydantic import Field

from knowledge.validation import Strict


class SemanticSettings(Strict):
    # Each is a folder, relative to youju.toml, or else a name on the Hugging Face hub.
    embedder: str = Field(default="ibm-granite/granite-embedding-107m-multilingual", min_length=1)
    reranker: str = Field(default="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", min_length=1)
    question_prefix: str = ""  # some embedders were trained with these, such as E5's "query: "
    passage_prefix: str = ""
    threads: int = Field(default=0, ge=0, le=256)  # 0: one for each core
