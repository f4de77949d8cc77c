"""Hugging Face's GPT-2 layout. Matrices are already [in, out]; query, key and value are one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from model.config import Config, classic
from model.ops import Array

OUTER = {
    "tokens": "wte.weight",
    "positions": "wpe.weight",
    "final_norm.gain": "ln_f.weight",
    "final_norm.bias": "ln_f.bias",
}
BLOCK = {
    "attention_norm": "ln_1",
    "mix": "attn.c_proj",
    "feed_forward_norm": "ln_2",
    "up": "mlp.c_fc",
    "down": "mlp.c_proj",
}
FUSED = ["query", "key", "value"]


def read_config(stored: dict[str, Any]) -> Config:
    sizes = ("vocab_size", "n_positions", "n_embd", "n_layer", "n_head")
    config = classic(*(stored[size] for size in sizes))
    return replace(
        config,
        hidden=stored["n_inner"] or config.hidden,
        norm_epsilon=stored["layer_norm_epsilon"],
    )


def read_array(name: str, tensor: Callable[[str], Array]) -> Array:
    """The array that we call `name`, out of the file's tensors."""
    if name in OUTER:
        return tensor(f"transformer.{OUTER[name]}")
    _, layer, part, kind = name.replace("gain", "weight").split(".")
    if part in FUSED:
        fused = tensor(f"transformer.h.{layer}.attn.c_attn.{kind}")
        return np.split(fused, 3, axis=-1)[FUSED.index(part)]
    return tensor(f"transformer.h.{layer}.{BLOCK[part]}.{kind}")
