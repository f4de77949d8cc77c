"""The formulas that a GPT is made of, one to a function.

Constants are Python floats: a NumPy float64 among them would turn every float32 into float64.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def linear(x: Array, weight: Array, bias: Array | None = None) -> Array:
    """Mix each token's numbers: [..., in] @ [in, out] -> [..., out]."""
    y = x @ weight
    if bias is not None:
        y += bias
    return y


def rms_norm(x: Array, gain: Array, epsilon: float) -> Array:
    """Scale each vector to a root mean square of 1, then apply a learned gain."""
    mean_square = np.vecdot(x, x)[..., None] / x.shape[-1]
    return x / np.sqrt(mean_square + epsilon) * gain


def layer_norm(x: Array, gain: Array, bias: Array, epsilon: float) -> Array:
    """Give each vector mean 0 and variance 1, then apply a learned gain and bias."""
    centred = x - x.sum(axis=-1, keepdims=True) / x.shape[-1]
    return rms_norm(centred, gain, epsilon) + bias


def gelu(x: Array) -> Array:
    """A smooth max(0, x), in the tanh form that GPT-2 uses."""
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


def silu(x: Array) -> Array:
    """x * sigmoid(x): another smooth max(0, x)."""
    with np.errstate(over="ignore"):  # far below 0, x / inf is the right answer
        return x / (1 + np.exp(-x))


def softmax(scores: Array) -> Array:
    """Turn each row of scores into positive weights that add up to 1."""
    weights = scores - scores.max(axis=-1, keepdims=True)  # same answer, and exp cannot overflow
    np.exp(weights, out=weights)
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def causal_mask(scores: Array, positions: Array) -> Array:
    """Hide from each query [T] the keys that come after it: softmax turns -inf into 0."""
    if len(positions) == 1:  # the newest token alone, so nothing comes after it
        return scores
    later = np.arange(scores.shape[-1]) > positions[:, None]  # [T, keys]
    return scores + np.where(later, np.float32(-np.inf), 0)


def rotate(x: Array, positions: Array, base: float) -> Array:
    """RoPE: turn each pair (x[j], x[j + D/2]) by an angle that grows with the position."""
    half = x.shape[-1] // 2
    cos, sin = turns(tuple(positions.tolist()), half, base)
    partners = np.concatenate([x[..., half:], x[..., :half]], axis=-1)
    return x * cos + partners * sin  # (a, b) -> (a cos - b sin, b cos + a sin)


@lru_cache(maxsize=8)
def turns(positions: tuple[int, ...], pairs: int, base: float) -> tuple[Array, Array]:
    """[T, D] each: (cos, cos) and (-sin, sin) of RoPE's angles, which all blocks have in common."""
    angles = np.array(positions)[:, None] * base ** (-np.arange(pairs) / pairs)  # [T, D/2]
    cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
    return np.concatenate([cos, cos], axis=-1), np.concatenate([-sin, sin], axis=-1)


def split_heads(x: Array, heads: int) -> Array:
    """[B, T, H * D] -> [B, H, T, D]"""
    batch, tokens, _ = x.shape
    return x.reshape(batch, tokens, heads, -1).swapaxes(1, 2)


def merge_heads(x: Array) -> Array:
    """[B, H, T, D] -> [B, T, H * D]"""
    batch, _, tokens, _ = x.shape
    return x.swapaxes(1, 2).reshape(batch, tokens, -1)


def per_head(a: Array, b: Array) -> Array:
    """a @ b in each head: [B, H, T, X] @ [B, K, X, Y] -> [B, H, T, Y].

    With fewer key/value heads than query heads, neighbouring heads of `a` share one head of `b`.
    """
    batch, heads, tokens, inner = a.shape
    if heads == b.shape[1]:
        return a @ b
    groups = a.reshape(batch, b.shape[1], -1, inner)  # [B, K, H / K * T, X]
    return (groups @ b).reshape(batch, heads, tokens, -1)


def keep_largest(x: Array, count: int) -> Array:
    """Set all but the `count` largest numbers of each row to 0."""
    rank = np.argsort(-x, kind="stable").argsort()
    return x * (rank < count)
