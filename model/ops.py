"""The formulas that a GPT is made of, one to a function.

Constants are Python floats: a NumPy float64 among them would turn every float32 into float64.
"""

import math
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def linear(x: Array, weight: Array, bias: Array | None = None) -> Array:
    """Mix each token's numbers: [..., in] @ [in, out] -> [..., out]."""
    y = x @ weight
    return y if bias is None else y + bias


def rms_norm(x: Array, gain: Array, epsilon: float) -> Array:
    """Scale each vector to a root mean square of 1, then apply a learned gain."""
    mean_square = np.vecdot(x, x)[..., None] / x.shape[-1]
    return x / np.sqrt(mean_square + epsilon) * gain


def layer_norm(x: Array, gain: Array, bias: Array, epsilon: float) -> Array:
    """Give each vector mean 0 and variance 1, then apply a learned gain and bias."""
    centred = x - x.mean(axis=-1, keepdims=True)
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
    later = np.arange(scores.shape[-1]) > positions[:, None]  # [T, keys]
    return scores + np.where(later, np.float32(-np.inf), 0)


def rotate(x: Array, positions: Array, base: float) -> Array:
    """RoPE: turn each pair (x[j], x[j + D/2]) by an angle that grows with the position."""
    half = x.shape[-1] // 2
    angles = positions[:, None] * base ** (-np.arange(half) / half)  # [T, D/2]
    cos, sin = np.cos(angles.astype(x.dtype)), np.sin(angles.astype(x.dtype))
    a, b = x[..., :half], x[..., half:]
    return np.concatenate([a * cos - b * sin, b * cos + a * sin], axis=-1)


def split_heads(x: Array, heads: int) -> Array:
    """[B, T, H * D] -> [B, H, T, D]"""
    batch, tokens, _ = x.shape
    return x.reshape(batch, tokens, heads, -1).swapaxes(1, 2)


def merge_heads(x: Array) -> Array:
    """[B, H, T, D] -> [B, T, H * D]"""
    batch, _, tokens, _ = x.shape
    return x.swapaxes(1, 2).reshape(batch, tokens, -1)


def share_heads(x: Array, heads: int) -> Array:
    """[B, K, T, D] -> [B, H, T, D]: neighbouring query heads read the same key or value head."""
    return x if x.shape[1] == heads else x.repeat(heads // x.shape[1], axis=1)
