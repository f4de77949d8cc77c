"""The KV cache: keys and values of tokens already read, so that only new ones need computing."""

from dataclasses import dataclass

import numpy as np

from model.ops import Array


@dataclass
class BlockCache:
    """One block's keys and values. The arrays are never written to, so caches may share them."""

    keys: Array | None = None  # [B, K, tokens so far, D]
    values: Array | None = None

    @property
    def length(self) -> int:
        return 0 if self.keys is None else int(self.keys.shape[2])

    def extend(self, keys: Array, values: Array) -> tuple[Array, Array]:
        """Add the new tokens' keys and values, and return those of all tokens."""
        if self.keys is not None and self.values is not None:
            keys = np.concatenate([self.keys, keys], axis=2)
            values = np.concatenate([self.values, values], axis=2)
        self.keys, self.values = keys, values
        return keys, values

    def first(self, count: int) -> "BlockCache":
        """A cache of the first tokens alone. Later tokens never changed them."""
        if self.keys is None or self.values is None:
            return BlockCache()
        return BlockCache(self.keys[:, :, :count], self.values[:, :, :count])


Cache = list[BlockCache]


def empty_cache(layers: int) -> Cache:
    return [BlockCache() for _ in range(layers)]
