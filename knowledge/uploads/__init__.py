"""Documents that owners add: uploaded files and pinned answers. They live in the store."""

from knowledge.uploads.upload import EVERYONE, MAX_BYTES, Owner

__all__ = ["EVERYONE", "MAX_BYTES", "Owner"]
