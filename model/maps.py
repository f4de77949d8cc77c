"""Whole attention matrices, in forms small enough to send to a page."""

import math

import numpy as np

from model.ops import Array
from model.trace import Trace, check_layer

THUMBNAIL = 32  # cells a side, at most


def triangle(trace: Trace, layer: int) -> Array:
    """One layer's exact weights without the masked half, row after row: [H, T * (T + 1) / 2]."""
    check_layer(trace.model, layer)
    return np.concatenate([row[layer] for row in trace.rows], axis=-1)


def thumbnails(trace: Trace) -> Array:
    """Every head as bytes from 0 to 255: [L, H, N, N].

    A cell keeps the largest weight that it covers; an average would fade a sharp line away.
    """
    config, tokens = trace.model.config, len(trace.rows)
    step = math.ceil(tokens / THUMBNAIL)
    side = math.ceil(tokens / step)
    bands = np.zeros((side, config.layers, config.heads, tokens), np.float32)
    for t, row in enumerate(trace.rows):
        band = bands[t // step, :, :, : t + 1]
        np.maximum(band, row, out=band)
    cells = np.maximum.reduceat(bands, np.arange(0, tokens, step), axis=-1)  # [N, L, H, N]
    return np.rint(255 * cells.transpose(1, 2, 0, 3)).astype(np.uint8)
